"""py3langid's model of 140 languages, without the half second that its own loading takes."""

from functools import cache

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from gleanery.text.unpacked import Arrays, unpacked

_PARTS = ("weights", "priors", "languages", "moves", "rows", "features")


def _unpack() -> Arrays:
    return dict(zip(_PARTS, map(np.asarray, load_model(MODEL_DIR / MODEL_FILE)), strict=True))


@cache
def language_identifier() -> LanguageIdentifier:
    weights, priors, languages, moves, rows, features = map(unpacked("py3langid", "model", _unpack).__getitem__, _PARTS)
    # It walks these tables byte by byte, and a memoryview gives plain numbers much faster than an array.
    return LanguageIdentifier(weights, priors, languages.tolist(), moves.data, features.data, tk_row=rows.data)
