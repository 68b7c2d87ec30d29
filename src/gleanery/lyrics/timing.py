"""The consensus with an upload's timings, in LRC."""

import re
from collections import defaultdict

from rapidfuzz import fuzz

from gleanery.text.consensus.alignment import align
from gleanery.text.consensus.transcript import Transcript

SAME_LINE = 60  # per cent of equal letters
MIN_FIT = 0.6  # of the timed lines
_TIME = re.compile(r"\[(\d{1,3}):(\d\d(?:\.\d{1,3})?)\]")
_WORD_TIME = re.compile(r"<\d+:\d\d(?:\.\d+)?>")


def timed_lines(lrc: str) -> list[tuple[float, str]]:
    """In the order of time. A line with several times is sung at each."""
    found = [
        (60 * int(minutes) + float(seconds), " ".join(_WORD_TIME.sub("", _TIME.sub("", line)).split()))
        for line in lrc.splitlines()
        for minutes, seconds in _TIME.findall(line)
    ]
    return sorted(found, key=lambda entry: entry[0])


def with_timings(text: str, lrc: str, duration: float) -> str | None:
    """None if the timings are for other words or a longer recording. A line that the text lacks stays as it is."""
    timed = timed_lines(lrc)
    lines = [Transcript(line) for _, line in timed]
    if not any(lines) or max(time for time, line in timed if line) > duration:
        return None
    ours, theirs = Transcript(text), Transcript("\n".join(line for _, line in timed if line))
    line_of = [number for number, line in enumerate(lines) for _ in line.words]
    places: dict[int, list[int]] = defaultdict(list)
    for column in align([theirs, ours])[0]:
        if len(column.places) == 2:
            places[line_of[column.places[0]]].append(column.places[1])
    matched = {number: _line(ours, min(found), max(found) + 1, lines[number]) for number, found in places.items()}
    if sum(map(bool, matched.values())) < MIN_FIT * sum(map(bool, lines)):
        return None
    stamps = (divmod(round(100 * time), 6000) for time, _ in timed)
    return "".join(
        f"[{minutes:02}:{hundredths / 100:05.2f}]{matched.get(number) or timed[number][1]}\n"
        for number, (minutes, hundredths) in enumerate(stamps)
    )


def _line(text: Transcript, start: int, end: int, timed: Transcript) -> str:
    """The words from `start` to `end`, if they are that line."""
    if fuzz.ratio(" ".join(text.keys[start:end]), " ".join(timed.keys)) < SAME_LINE:
        return ""
    before = text.joints[start].rpartition("\n")[2] if text.breaks[start] or not start else timed.joints[0]
    after = text.joints[end].partition("\n")[0] if text.breaks[end] or end == len(text) else timed.joints[-1]
    return " ".join(f"{before}{text.cut(list(range(start, end)))}{after}".split())
