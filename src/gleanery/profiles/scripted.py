"""Recognising a page that is empty until JavaScript fills it."""

import re

from gleanery.profiles.layout import Layout

ADVICE = (
    "JavaScript must fill this page. Open it in a browser, wait until the entries show, save it with Ctrl+S as "
    '"Webpage, complete", and give that file'
)
NEARLY_EMPTY, SHORT = 200, 1500  # characters outside the header, menus and footer
_PLACEHOLDER = re.compile(r"\{\{ ?[\w.$]{1,60}[^{}]{0,60}\}\}")
_MOUNTS = "#root, #app, #__next, #__nuxt, app-root, [ng-view], [ui-view]"


def needs_javascript(layout: Layout) -> bool:
    """For a page on which no profile was found."""
    tree = layout.document.tree
    if not tree.css_first('script:not([type*="json" i])'):
        return False
    text = " ".join(piece.text for piece in layout.pieces)
    if len(text) >= SHORT:
        return False
    is_unmounted = any(node.first_child is None for node in tree.css(_MOUNTS))
    is_waiting = layout.wording.loading.search(text) or _PLACEHOLDER.search(text)
    return bool(is_unmounted or is_waiting or (len(text) < NEARLY_EMPTY and len(layout.pieces) < 4))
