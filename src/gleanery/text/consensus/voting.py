"""The steps from versions to their consensus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gleanery.errors import InputError
from gleanery.limits import MAX_ALIGNED_CHARACTERS, MAX_VERSIONS
from gleanery.network import Array, Network
from gleanery.parallel import chunks, one_blas_thread
from gleanery.text.consensus.ballots import Poll
from gleanery.text.consensus.choosing import choose, shipped_networks
from gleanery.text.consensus.features import Readings
from gleanery.text.consensus.frequency import Frequencies, frequencies
from gleanery.text.consensus.layout import Layout
from gleanery.text.consensus.reputation import Reputation, habits
from gleanery.text.consensus.result import Consensus, Version, disputes, passages
from gleanery.text.consensus.transcript import read_together
from gleanery.text.language import guess_language, primary_language

LOOK_AHEAD = 1_000_000  # words that are aligned before the first vote, to get to know their sources
VOTED_AT_ONCE = 100  # texts
LANGUAGE_SAMPLE = 400  # characters


@dataclass(frozen=True)
class Aligned:
    poll: Poll
    sources: list[str]
    tracked: list[str]  # the sources again; empty for a bare text
    words: Frequencies
    shown: Array  # the habits of the versions


class Aligner:
    """It learns how reliable each source is from all the texts that it is given.

    `lang` names the word frequencies to use. By default it is guessed for each text; "none" uses none.
    """

    def __init__(self, lang: str | None = None, *, networks: Sequence[Network] | None = None) -> None:
        self._lang, self._networks = primary_language(lang), networks
        self.reputation = Reputation()

    def align(self, versions: Iterable[Version | str]) -> Consensus:
        """Versions without a word are left out. A bare text is named by its number, from 1."""
        return self.vote(self.prepare(versions))

    def align_many(self, texts: Iterable[Iterable[Version | str] | InputError]) -> Iterator[Consensus | InputError]:
        """The consensus of each text's versions, or what is wrong with them, in order."""
        waiting: list[Aligned | InputError | None] = []
        size = 0
        for versions in texts:
            try:
                waiting.append(versions if isinstance(versions, InputError) else self.prepare(versions))
            except InputError as error:
                waiting.append(error)
            size += sum(map(len, waiting[-1].poll.transcripts)) if isinstance(waiting[-1], Aligned) else 100
            if size > LOOK_AHEAD:
                yield from self._vote_all(waiting)
                waiting, size = [], 0
        yield from self._vote_all(waiting)

    def _vote_all(self, waiting: list[Aligned | InputError | None]) -> Iterator[Consensus | InputError]:
        for chunk in chunks(waiting, VOTED_AT_ONCE):
            with one_blas_thread():  # the tables are so small that more threads only spin
                voted = [one if isinstance(one, InputError) else self.vote(one) for one in chunk]
            yield from voted

    def prepare(self, versions: Iterable[Version | str]) -> Aligned | None:
        if isinstance(versions, str):
            raise InputError("give several versions of the text, in a list")
        given = list(versions)
        named = [Version(str(n), one) if isinstance(one, str) else one for n, one in enumerate(given, 1)]
        if len(named) > MAX_VERSIONS or sum(len(one.text) for one in named) > MAX_ALIGNED_CHARACTERS:
            raise InputError(f"the limit is {MAX_VERSIONS:,} versions of {MAX_ALIGNED_CHARACTERS:,} characters in all")
        read = {number: text for number, text in enumerate(read_together([one.text for one in named])) if len(text)}
        if not read:
            return None
        poll = Poll(list(read.values()))
        is_open = any(ballot.rivals for ballot in poll.kept)
        sample = " ".join(ballot.leader for ballot in poll.kept[:LANGUAGE_SAMPLE])[:LANGUAGE_SAMPLE]
        words = frequencies((self._lang or guess_language(sample)) if is_open else None)
        tracked = ["" if isinstance(given[number], str) else named[number].source for number in read]
        aligned = Aligned(poll, [named[number].source for number in read], tracked, words, habits(poll, words))
        self.reputation.record(tracked, aligned.shown)
        return aligned

    def vote(self, aligned: Aligned | None) -> Consensus:
        if aligned is None:
            return Consensus()
        poll, sources = aligned.poll, aligned.sources
        chosen, confidence = [ballot.leader for ballot in poll.kept], [1.0] * len(poll.kept)
        if any(ballot.rivals for ballot in poll.kept):
            known = self.reputation.elsewhere(aligned.tracked, aligned.shown)
            readings = Readings(poll, aligned.words, aligned.shown, known)
            chosen, confidence = choose(poll, readings, self._networks or shipped_networks())
        text, spans = Layout(poll).write(chosen)
        backers = [ballot.readings[key] for ballot, key in zip(poll.kept, chosen, strict=True) if key]
        shared = Counter(version for versions in backers for version in versions)
        return Consensus(
            text,
            confirmed=2 * sum(any(sources[one] != sources[versions[0]] for one in versions) for versions in backers)
            > len(backers),
            disputed=list(disputes(poll, sources, chosen, confidence, text, spans)),
            passages=list(passages(poll, sources, text, spans)),
            agreement={
                source: round(2 * shared[version] / (len(backers) + len(poll.transcripts[version])), 3)
                for version, source in enumerate(sources)
            },
        )


def consensus(versions: Iterable[Version | str], lang: str | None = None) -> Consensus:
    """The text that the versions agree on, and where they differ."""
    return Aligner(lang).align(versions)
