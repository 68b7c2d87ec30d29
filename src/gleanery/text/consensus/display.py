"""A consensus line by line, for showing it with its disputes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from gleanery.text.consensus.result import Consensus, Dispute


@dataclass(frozen=True)
class AnnotatedLine:
    parts: list[tuple[str, bool]]  # text, and whether it is disputed
    disputes: list[Dispute]  # those that start in this line, and the passages that do


def annotated_lines(voted: Consensus) -> Iterator[AnnotatedLine]:
    text, start = voted.text or "", 0
    words, passages = deque(voted.disputed), deque(voted.passages)
    for line in text.split("\n"):
        parts, disputes, done, end = [], [], start, start + len(line)
        while passages and passages[0].start <= end:
            disputes.append(passages.popleft())
        while words and words[0].start <= end:
            disputes.append(dispute := words.popleft())
            parts += [(text[done : dispute.start], False), (text[dispute.start : min(dispute.end, end)], True)]
            done = min(dispute.end, end)
        yield AnnotatedLine([*parts, (text[done:end], False)], disputes)
        start = end + 1


def doubt(voted: Consensus) -> str:
    """Why it is not confirmed."""
    return "there is only one independent source" if len(voted.agreement) < 2 else "the versions have little in common"
