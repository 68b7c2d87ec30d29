"""What the search results say about each candidate, for the second stage of ranking."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from gleanery.arrays import Array, Linked, pick
from gleanery.mapping.encoder import Encoder
from gleanery.mapping.features import Candidates, Features, as_family, log_share, products
from gleanery.mapping.likeness import Terms
from gleanery.mapping.poll import Poll
from gleanery.mapping.research import SIGNALS, Findings, Snippet
from gleanery.mapping.space import Space
from gleanery.network import softmax
from gleanery.text.embeddings import unit
from gleanery.text.language import Language
from gleanery.text.phrases import parse_phrase
from gleanery.text.tokens import MARKS

CONTEXTS = 6
DEFINITIONS = 2
CONTEXT_TOKENS = 13  # on either side of the term
DEFINITION_TOKENS = 16
GENUS_WORDS = 3
_FROM_FIRST_STAGE = (
    *("centre", "centre top", "centre best child", "as family", "as parent", "surroundings"),
    *("children", "leaf", "head word", "words top", "term known", "term words"),
)


@dataclass(frozen=True)
class Heard:
    """What a batch's snippets say, with a row for each term."""

    mentions: dict[str, Array]  # for each signal, how strongly each concept was mentioned
    vectors: dict[str, Array]  # of the term's contexts, its definitions, and the noun that those start with
    likeness: dict[str, Array]  # of those vectors to each concept
    amounts: Features

    def boost(self, space: Space) -> Array:
        """How much each concept deserves a place among the candidates."""
        said = self.mentions
        boost = said["synonym pattern"] + said["hyponym pattern"] + said["definition"] + 0.1 * said["nearby"]
        boost += 0.5 * said["enumeration"] @ space.parents
        for scores in self.likeness.values():
            boost += 0.7 * scores * np.exp(20 * (scores - scores.max(axis=1, keepdims=True)))
        return np.asarray(boost)

    def inform(self, terms: Terms) -> Terms:
        """The terms, with their vectors moved towards what was said about them."""
        said = 0.5 * self.vectors["definition"] + 0.6 * self.vectors["context"]
        return replace(terms, vectors=unit(terms.vectors + said))


def listen(findings: Sequence[Findings], terms: Terms, encoder: Encoder, language: Language, space: Space) -> Heard:
    strength = np.zeros((len(SIGNALS), len(findings), len(space.allowed)), np.float32)
    for number, found in enumerate(findings):
        for mention in found.mentions:
            distance = mention.distance if mention.signal in ("definition", "nearby") else 0
            strength[SIGNALS.index(mention.signal), number, mention.concept] += 1 / (1 + distance / 3)

    def as_terms(texts: list[str]) -> Array:
        return encoder.terms(texts, [parse_phrase(text, language) for text in texts])[0]

    contexts = [[_context(snippet) for snippet in found.snippets[:CONTEXTS]] for found in findings]
    definitions = [[_definition(snippet) for snippet in found.snippets[:DEFINITIONS]] for found in findings]
    genera = [[_genus(snippet, language) for snippet in found.snippets[:CONTEXTS]] for found in findings]
    vectors = {
        "context": _mean_vectors(contexts, terms, encoder.prose),
        "definition": _mean_vectors(definitions, terms, encoder.prose),
        "genus": _mean_vectors(genera, terms, as_terms),
    }
    amounts = {
        "pages": np.log1p([[found.pages] for found in findings]),
        "snippets": np.log1p([[len(found.snippets)] for found in findings]),
        "defined": np.array([[any(texts)] for texts in definitions]),
        "own page": np.array([[any(snippet.own_page for snippet in found.snippets)] for found in findings]),
    }
    return Heard(
        mentions=dict(zip(SIGNALS, np.log1p(strength) * space.allowed, strict=True)),
        vectors=vectors,
        likeness={name: values @ space.centres.T for name, values in vectors.items()},
        amounts=amounts,
    )


def _context(snippet: Snippet) -> str:
    start, end = snippet.term or (CONTEXT_TOKENS, CONTEXT_TOKENS)
    return snippet.tokens.cut(start - CONTEXT_TOKENS, max(end, CONTEXT_TOKENS) + CONTEXT_TOKENS)


def _definition(snippet: Snippet) -> str:
    start = snippet.definition
    return "" if start is None else snippet.tokens.cut(start, start + DEFINITION_TOKENS)


def _genus(snippet: Snippet, language: Language) -> str:
    """The "wading bird" of "is a wading bird of marshes"."""
    if snippet.definition is None:
        return ""
    words = snippet.tokens.lower[snippet.definition :][: GENUS_WORDS + 1]
    words = words[1:] if words and words[0] in language.stop_words else words[:GENUS_WORDS]
    return " ".join(takewhile(lambda word: word not in MARKS and language.is_content(word), words))


def _mean_vectors(texts: list[list[str]], terms: Terms, encode: Callable[[list[str]], Array]) -> Array:
    """Texts that are close to the term count most: the others are often about another sense of it."""
    rows = [number for number, own in enumerate(texts) for text in own if text]
    total = np.zeros_like(terms.vectors)
    if rows:
        vectors = encode([text for own in texts for text in own if text])
        closeness = (vectors * terms.vectors[rows]).sum(axis=1, keepdims=True)
        np.add.at(total, rows, vectors * np.exp(5 * closeness))
    return unit(total)


def search_features(heard: Heard, poll: Poll, candidates: Candidates, space: Space) -> Features:
    concepts, children = candidates.concepts, candidates.children
    features = {name: candidates.features[name] for name in _FROM_FIRST_STAGE} | heard.amounts
    # A word in passing says little; one that also resembles the term is likely its sibling.
    resemblance = poll.likeness.views["centre"].clip(0)
    for signal, strength in heard.mentions.items():
        features[signal] = pick(strength, concepts)
        if signal in ("enumeration", "nearby", "definition", "title"):
            features[f"children {signal}"] = np.log1p(3 * children.sum(strength * resemblance))
    features["parent nearby"] = Linked(space.parents, concepts).max(heard.mentions["nearby"] * resemblance)
    centres = space.centres[concepts]
    for name, scores in heard.likeness.items():
        vectors, top = heard.vectors[name], scores.max(axis=1, keepdims=True)
        features |= {
            f"{name} likeness": pick(scores, concepts),
            f"{name} top": top,
            f"{name} fits term": (vectors * poll.terms.vectors).sum(axis=1, keepdims=True),
            f"{name} best child": children.max(scores),
            f"{name} vote": log_share(children.sum(softmax(scores * 20))) * (top > 0),
            f"{name} as family": as_family(scores, space, concepts, children),
            f"{name} as parent": products(unit(vectors @ space.to_parent), centres),
        }
    return features
