"""Mappings as SSSOM TSV. A free term has no identifier, so it is a literal subject."""

import csv
import io
import json
import re
import uuid
from datetime import date
from urllib.parse import quote

from gleanery import __version__
from gleanery.export.iris import absolute
from gleanery.mapping import Answer
from gleanery.text.words import tidy
from gleanery.thesaurus import Thesaurus

LICENSE = "https://w3id.org/sssom/license/unspecified"  # it is the user's to choose
_COLUMNS = "subject_type subject_label predicate_id object_id object_label mapping_justification confidence comment"
_PREDICATES = {"same": "skos:exactMatch", "broader": "skos:broadMatch"}
_JUSTIFICATIONS = {"exact": "semapv:LexicalMatching", "reviewed": "semapv:ManualMappingCuration"}
_BUILT_IN = {
    "http://www.w3.org/2004/02/skos/core#": "skos",
    "https://w3id.org/semapv/vocab/": "semapv",
    "https://w3id.org/sssom/": "sssom",
}


def as_sssom(answers: list[Answer], thesaurus: Thesaurus) -> str:
    """Every claim, suggestions too. "No term found" is only said of a term that a reviewer rejected."""
    prefixes = dict(_BUILT_IN)
    name = re.sub(r"[^a-z0-9]", "", thesaurus.name.lower().partition(".")[0])
    stem = name if name[:1].isalpha() and name not in (*prefixes.values(), "owl", "rdf", "rdfs", "xsd") else "concept"

    def curie(iri: str) -> str:
        namespace, local = re.findall(r"^(.*[/#:])(.+)", absolute(iri))[0]
        number = len(prefixes) - len(_BUILT_IN) + 1
        return (
            f"{prefixes.setdefault(namespace, stem if number == 1 else f'{stem}{number}')}:{quote(local, safe='%/#()')}"
        )

    rows: list[list[object]] = []
    for answer in answers:
        why = _JUSTIFICATIONS.get(answer.status, "semapv:CompositeMatching")
        subject = ["rdfs literal", tidy(answer.term)]
        comment = f"{answer.status}; context: {tidy(answer.context)}" if answer.context else answer.status
        if choice := answer.choice:
            claim = [_PREDICATES[choice.relation], curie(choice.iri), choice.label]
            rows.append([*subject, *claim, why, choice.confidence, comment])
        elif answer.status == "reviewed":
            rows.append([*subject, _PREDICATES["same"], "sssom:NoTermFound", "", why, 1.0, comment])
    metadata = {
        "mapping_set_id": f"https://w3id.org/sssom/mappings/{uuid.uuid4()}",
        "license": LICENSE,
        "mapping_set_title": f"Terms mapped to {tidy(thesaurus.name)}",
        "mapping_tool": "gleanery",
        "mapping_tool_version": __version__,
        "mapping_date": date.today().isoformat(),
    }
    text = io.StringIO()
    text.write("# curie_map:\n")
    for namespace, prefix in prefixes.items():
        text.write(f"#   {prefix}: {json.dumps(namespace, ensure_ascii=False)}\n")
    for key, value in metadata.items():
        text.write(f"# {key}: {json.dumps(value, ensure_ascii=False)}\n")
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([_COLUMNS.split(), *rows])
    return text.getvalue()
