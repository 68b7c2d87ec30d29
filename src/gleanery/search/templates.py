"""Queries as pattern files write them: words, "phrases", -site:, allintitle: and allinanchor:."""

import re
from collections.abc import Mapping
from dataclasses import replace

from gleanery.search.engine import Field, Query

_PART = re.compile(r'"([^"]*)"|-site:(\S+)|allin(title|anchor):|(\S+)')
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_FIELDS: dict[str, Field] = {"title": "title", "anchor": "anchor"}


def from_template(template: str, values: Mapping[str, str], base: Query) -> Query:
    """The template is parsed before it is filled in, so that no value can act as an operator."""

    def filled(kind: int) -> tuple[str, ...]:
        texts = (_PLACEHOLDER.sub(lambda name: values.get(name[1], name[0]), part[kind]) for part in parts)
        return tuple(filter(None, texts))

    parts = _PART.findall(template)
    field = next(map(_FIELDS.get, filled(2)), None)
    return replace(base, phrases=filled(0), not_sites=filled(1), field=field, words=filled(3))
