import pytest

from gleanery.lyrics.chords import is_chord_line

VERSE = "the night is long and cold<br>we walk along the road<br>and sing of days of old<br>to ease the heavy load<br>"


@pytest.mark.parametrize("line", ["A11 C13 Bm7b5 E7#9 D7(b9) G6/9 F/C", "| Am | N.C. | G (let ring)", "(C) (G7) x2"])
def test_chords(line):
    assert is_chord_line(line)


def test_lyrics_do_not_backtrack(capped, write):
    word = "A1" * 200_000
    page = (
        f'<title>Ann - Road lyrics</title><h2>{word}</h2><div class="{"a" * 400_000}">{VERSE}<br>{VERSE}{"A11 " * 40}z'
    )
    done = capped("lyrics", "Ann", "Road", "--page", write("a.html", page), "--format", "jsonl")
    assert done.rows[0]["text"].startswith("the night is long")
