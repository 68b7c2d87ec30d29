import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import Aligner, InputError, Version, consensus
from gleanery.text.consensus.alignment import align
from gleanery.text.consensus.transcript import Transcript

VERSES = [
    "The ferry leaves at break of day,\nWith lanterns on the rail;\nThe gulls are crying in the bay\nTo chase a paper sail.",
    "My brother keeps a copper bell\nBeneath his winter coat,\nAnd no one living there can tell\nWho built the little boat.",
    "So sing it low, and sing it slow,\nUntil the morning comes;\nWe left our boots in last year's snow\nAmong the broken drums.",
    "When autumn turns the orchard brown\nI'll walk the river road,\nAnd bring a basket into town\nWhere once the barley glowed.",
]
SONG = "\n\n".join(VERSES)
texts = st.text(st.sampled_from("ab c,.\n-'’1é水ก\u0e31 "), max_size=60)


def song(*order):
    return "\n\n".join(VERSES[number] for number in order)


def test_each_version_has_its_own_errors():
    voted = consensus(
        [
            Version("a", SONG.replace("ferry", "fairy").replace("copper ", "")),
            Version("b", SONG.replace("paper sail", "pay per sale")),
            Version("c", SONG.replace("orchard", "old orchard")),
        ]
    )
    assert (voted.text, voted.confirmed) == (SONG, True)
    ferry = voted.disputed[0]
    assert (SONG[ferry.start : ferry.end], ferry.text) == ("ferry", "ferry")
    assert [(one.text, one.sources) for one in ferry.readings] == [("ferry", ["b", "c"]), ("fairy", ["a"])]
    assert [[one.text for one in dispute.readings] for dispute in voted.disputed[1:]] == [
        ["paper sail", "pay per sale"],
        ["copper", ""],
        ["", "old"],
    ]


@pytest.mark.parametrize(
    "orders",
    [
        [(0, 1, 2, 3), (0, 2, 3), (0, 1, 3), (1, 2, 3)],
        [(0, 1), (0,), (0, 1), (0, 1, 2, 3), (0, 1, 2, 3)],
        [(3, 2, 1, 0), (0, 1, 2, 3), (0, 1, 2, 3), (0, 2, 1, 3)],
        [(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)],
        [(0, 1, 2, 3), (0, 3)],
    ],
)
def test_missing_and_reordered_verses(orders):
    assert consensus([song(*order) for order in orders]).text == SONG


def test_a_moved_verse_still_votes():
    voted = consensus([SONG.replace("copper", "silver"), SONG.replace("gulls", "girls"), song(2, 3, 0, 1)])
    assert voted.text == SONG
    assert voted.disputed[1].readings[0].sources == ["2", "3"]


def test_a_passage_of_one_version_is_dropped_and_shown():
    advert = "Download this ringtone now and win a brand new phone today"
    voted = consensus([SONG, f"{song(0, 1)}\n\n{advert}\n\n{song(2, 3)}", song(0, 1, 2)])
    assert voted.text == SONG
    assert [[(one.text, one.sources) for one in passage.readings] for passage in voted.passages] == [
        [("", ["1", "3"]), (advert, ["2"])],
        [(VERSES[3][:-1], ["1", "2"]), ("", ["3"])],
    ]


def test_previews_do_not_cut_the_text_short():
    assert consensus([SONG, song(0)[:-1] + "...", song(0)[:-1] + "…"]).text.endswith(VERSES[3])
    assert consensus([SONG, SONG, *[song(0)] * 5]).text == SONG


def test_unrelated_texts_are_not_mixed():
    for count in (2, 3):
        voted = consensus(VERSES[:count])
        assert voted.text in VERSES and not voted.confirmed


def test_layout_comes_from_the_versions_that_have_one():
    flat = " ".join(Transcript(SONG).words)
    assert consensus([flat.lower(), flat.upper(), SONG, flat.lower()]).text == SONG
    assert consensus([SONG.replace("\n", "\n\n"), SONG.replace("\n\n", "\n"), SONG]).text == SONG


@pytest.mark.parametrize(
    ("versions", "wanted"),
    [
        (
            [
                "春の小川は静かに流れる\n岸の花が咲く",
                "春の小河は静かに流れる\n岸の花が咲く",
                "春の小川は静かに流れる\n岸の鼻が咲く",
            ],
            0,
        ),
        (["น้ำใสไหลเย็น", "น้ำใสไหลเยน", "นำใสไหลเย็น"], 0),
        (["नदी बहती है धीरे", "नदी बहता है धीरे", "नदि बहती है धीरे"], 0),
        (["an ever lasting laugh", "an everlasting laugh", "an everlasting laugh"], 1),
        (["we wait by the rivver tonight", "we wait by the river tonight"], 1),
        (["Wir warten am Flusz auf den Morgen", "Wir warten am Fluss auf den Morgen"], 1),
        (["Pay 1,250.50 by 10:30", "Pay 1,260.50 by 10:30", "Pay 1,250.50 by ten thirty"], 0),
        (["the con-\nsidered view", "the considered\nview", "the considered\nview"], 1),
        (["it is -5 degrees", "it is 5 degrees", "it is 5 degrees"], 1),
        (["one.\n\n" * 7 + "two."] * 2, 0),
        (["zorb the quillet", "sort the quilt", "zorb the quillet"], 0),
    ],
)
def test_scripts_spellings_and_numbers(versions, wanted):
    assert consensus(versions).text == versions[wanted]


def test_a_batch_teaches_which_sources_are_reliable():
    def versions(right, wrong, number):
        names = [("careful", "other", "third"), ("hasty", "deaf")]
        return [Version(name, right) for name in names[0][:number]] + [
            Version(name, text) for name, text in zip(names[1], wrong, strict=False)
        ]

    lessons = [versions(verse, [verse.replace("e ", "a "), verse.replace("n", "m")], 3) for verse in VERSES * 5]
    for right, wrong in (("cold", "gold"), ("gold", "cold")):
        tie = versions(f"it was a {right} day in town", [f"it was a {wrong} day in town"], 1)
        assert right in list(Aligner().align_many([*lessons, tie]))[-1].text


def test_a_long_text_with_errors_and_a_moved_chapter():
    draw = random.Random(1)
    words = [f"w{draw.randrange(3000)}" for _ in range(12_000)]
    versions = [[word if place % 30 != 7 * number else "x" for place, word in enumerate(words)] for number in range(3)]
    versions[2] = versions[2][5000:7000] + versions[2][:5000] + versions[2][7000:]
    assert consensus(map(" ".join, versions), "none").text == " ".join(words)


def test_limits():
    with pytest.raises(InputError, match="1,000 versions"):
        consensus(["a"] * 1001)
    assert consensus(["", " ?! "]).text is None


@given(st.lists(texts, min_size=1, max_size=5))
def test_every_word_has_one_column_and_offsets_hold(versions):
    transcripts = [text for text in map(Transcript, versions) if len(text)]
    columns, _ = align(transcripts)
    for number, text in enumerate(transcripts):
        assert sorted(column.places[number] for column in columns if number in column.places) == list(range(len(text)))
    voted = consensus(versions, "none")
    assert (voted.text is None) == (not transcripts)
    assert voted.text is None or voted.text.strip()
    for dispute in voted.disputed + voted.passages:
        assert voted.text[dispute.start : dispute.end] == dispute.text == dispute.readings[0].text


@given(texts, st.integers(1, 4))
def test_equal_versions_give_their_words(text, count):
    voted = consensus([text] * count, "none")
    assert Transcript(voted.text or "").words == Transcript(text).words
    assert not voted.disputed


@given(st.randoms(use_true_random=False))
def test_errors_that_no_two_versions_share_are_outvoted(draw):
    words = SONG.split(" ")
    versions = [list(words) for _ in range(5)]
    for place in draw.sample([place for place, word in enumerate(words) if word.isalpha()], 15):
        draw.choice(versions)[place] = draw.choice(["", "la", f"{words[place]} oh", words[place][::-1]])
    assert consensus(map(" ".join, versions)).text == SONG


def test_the_command_with_files(run, write, tmp_path):
    paths = [
        write("a.txt", SONG.replace("ferry", "<b>fairy</b>").replace("\n", "\r\n").encode("utf-16")),
        write("b.srt", SONG),
        write("c.txt", SONG.replace("bell", "ball")),
    ]
    done = run("align", *paths)
    assert done.status == 0 and done.out.startswith(SONG)
    assert (
        f"In “My brother keeps a copper bell”:\n  “bell” ({paths[0]}, {paths[1]})  against “ball” ({paths[2]})"
        in done.out
    )
    assert run("align", *paths, "-o", tmp_path / "out.txt").status == 0
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == SONG + "\n"
    run("align", *paths, "-o", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<mark>bell</mark>" in page and "<b>" not in page
    assert "Unconfirmed" in run("align", paths[1]).out
    assert run("align", *paths, "-o", paths[0]).status == 2
    missing = run("align", paths[1], tmp_path / "missing.txt")
    assert missing.status == 1 and SONG in missing.out and "missing.txt" in missing.err


def test_the_command_with_many_texts(run, write):
    versions = [
        {"source": name, "text": text}
        for name, text in zip("abc", ["a red fox", "a red box", "a red fox"], strict=True)
    ]
    lines = [
        json.dumps({"id": 7, "versions": versions}),
        "{broken",
        '{"id": "x", "versions": [3]}',
        "",
        '{"id": "y", "versions": []}',
    ]
    done = run("align", "--input", "-", "--format", "jsonl", stdin="\n".join(lines).encode("utf-8-sig"))
    assert done.status == 1
    assert [(row["id"], row["text"], bool(row["error"])) for row in done.rows] == [
        (7, "a red fox", False),
        (None, None, True),
        ("x", None, True),
        ("y", None, False),
    ]
    table = write("texts.csv", "Round one\nID;Source;Text\n1;a;a red fox\n2;a;hello\n1;b;a red box\n1;c;a red fox\n")
    assert [row["text"] for row in run("align", "-i", table, "--format", "jsonl").rows] == ["a red fox", "hello"]


def test_unrelated_versions_do_not_pile_up():
    unrelated = [" ".join(f"{number}x{word}" * 2 for word in range(40)) for number in range(60)]
    columns, _ = align([Transcript(text) for text in unrelated])
    assert len(columns) <= 11 * 40
    voted = consensus(unrelated, "none")
    assert (voted.confirmed, len(voted.agreement)) == (False, 60)
    versions = [SONG.replace("ferry", "fairy"), *[SONG] * 30]
    assert consensus(unrelated + versions, "none").text == SONG
