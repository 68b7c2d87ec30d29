from pathlib import Path

import pytest
from hypothesis import strategies as st

PIECES = [
    *("Java", "C", "C++", ".NET", "Go", "Node", "JS", "HTML5", "Zorbix", "QuilDB", "Javakenntnisse", "Python"),
    *("experience with ", "manage a team", "operate forklifts", " and ", "https://x.example/", "a@b.example"),
    *(" ", " ", ", ", ". ", "/", "-", "(", ";", "\n", "\r\n", " " * 25, "\xa0", "e\u0301", "İ", "ß", "😀", "\0"),
]


@pytest.fixture(scope="session")
def trades():
    return Path(__file__).parent / "trades.ttl"


@pytest.fixture(scope="session")
def texts():
    """A strategy for untidy texts that are rich in skills."""
    return st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
