import json
import wave

import pytest
from mutagen.id3 import TALB, TIT2, TPE1
from mutagen.wave import WAVE

from gleanery import LocalIndex, LyricsFinder, MusicFolder, Page, Query, Searcher
from gleanery.search.syntax import render
from gleanery.search.templates import from_template

WANTED = ("The Tin Herons", "Paper Sail")
OTHER = "\n".join(
    f"Another song has {word} of its own" for word in ["lines", "rhymes", "chimes", "times", "dimes", "limes"]
)


def page(site, text, title="The Tin Herons - Paper Sail Lyrics"):
    lines = text.replace("\n", "<br>")
    return Page(f"https://{site}", title, text, f"<title>{title}</title><div>{lines}</div>")


def timed(text):
    return "\n".join(f"[00:{2 * number:02}.50] {line}" for number, line in enumerate(text.splitlines()))


@pytest.fixture
def indexed(tmp_path):
    def index_pages(*pages):
        index = LocalIndex(tmp_path / "index", create=True)
        index.add(pages)
        return index

    return index_pages


def test_copies_are_one_voice_and_outliers_none(song):
    wrong = song.replace("ferry", "fairy")
    pages = [page(f"copy{number}.test", wrong) for number in range(2)] + [page("part.test", wrong.upper()[:200])]
    pages += [
        page("a.test", song.replace("bell", "ball")),
        page("b.test", song.replace("rail", "trail")),
        page("c.test", OTHER),
    ]
    answer = LyricsFinder("none").find(*WANTED, pages=pages)
    assert (answer.text, answer.lang, answer.confirmed) == (song, "en", True)
    assert [len(source.copies) for source in answer.sources] == [2, 0, 0]
    assert [one.url for one in answer.rejected] == ["https://c.test"]
    assert not LyricsFinder("none").find(*WANTED, pages=pages[:2]).confirmed


def test_lrclib_is_one_voice_among_pages(song, lrclib, indexed):
    wrong = song.replace("ferry", "fairy")
    server = lrclib(
        *({"plainLyrics": wrong + "!" * number} for number in range(4)),
        {"plainLyrics": OTHER, "artistName": "Copper Owls"},
        {"plainLyrics": OTHER, "trackName": "Paper Sail Two"},
    )
    index = indexed(
        page("a.test/1", song.replace("bell", "ball")),
        page("www.a.test/2", song.replace("bell", "bill")),
        page("b.test", song.replace("rail", "trail"), "Paper Sail"),
        page("c.test", OTHER, "Copper Owls - Paper Sail Lyrics"),
    )
    answer = LyricsFinder([index]).find("The Tin Hérons feat. Owl", "Paper Sail (Remastered 2011)")
    assert answer.text == song
    assert [source.name for source in answer.sources] == ["lrclib", "a.test", "b.test"]
    assert server.visits[0].params == {"track_name": "Paper Sail", "artist_name": "Tin Hérons"}


def test_a_page_that_does_not_name_the_artist_is_not_enough(song, indexed):
    answer = LyricsFinder([indexed(page("b.test", song, "Paper Sail"))], lrclib=False).find(*WANTED)
    assert (answer.text, answer.error, answer.rejected[0].reason) == (None, None, "it does not name the artist")


def test_the_duration_chooses_the_recording(song, lrclib, indexed):
    long = f"{song}\n\n{OTHER}"
    lrclib(*[{"plainLyrics": long, "duration": 300}] * 20, {"plainLyrics": song, "syncedLyrics": timed(song)})
    finder = LyricsFinder([indexed(page("a.test", long + "!"), page("b.test", long + "?"))])
    assert finder.find(*WANTED).text.startswith(long)
    answer = finder.find(*WANTED, duration=201)
    assert answer.text == song and answer.synced.startswith("[00:00.50]The ferry leaves")
    assert finder.find(*WANTED, duration=250).synced is None


def test_timings_carry_the_voted_words(song, lrclib, indexed):
    wrong = song.replace("a paper sail", "a pay per sale")
    lrclib({"plainLyrics": None, "syncedLyrics": timed(wrong)})
    index = indexed(page("a.test", song.replace("bell", "ball")), page("b.test", song.replace("rail", "trail")))
    assert LyricsFinder([index]).find(*WANTED, duration=200).synced == timed(song).replace("] ", "]") + "\n"


def test_answers_and_failures_of_the_command(run, song, lrclib, write, tmp_path):
    server = lrclib({"plainLyrics": song}, {"trackName": "Quiet Water", "instrumental": True})
    thesaurus = write("things.csv", "label,broader\nvessel,\nferry,vessel\ngull,\nairship,\n")
    done = run("lyrics", *WANTED, "-t", thesaurus)
    assert done.status == 0 and song in done.out and "Unconfirmed" in done.out and "Topics: gull, ferry\n" in done.out
    run("lyrics", *WANTED, "--offline", "-o", tmp_path / "view.html")
    assert "Unconfirmed" in (tmp_path / "view.html").read_text(encoding="utf-8") and len(server.visits) == 1
    assert run("lyrics", WANTED[0], "Quiet Water", "--format", "jsonl").rows[0]["instrumental"]
    for arguments in ([], ["--offline"]):
        done = run("lyrics", WANTED[0], f"Unheard {len(arguments)}", *arguments, "--format", "jsonl")
        assert (done.status, done.rows[0]["text"], done.rows[0]["sources"]) == (0, None, [])
    for reply in ((403, "blocked"), "<html>a portal</html>", json.dumps([3])):
        server.routes["/api/search"] = reply
        done = run("lyrics", WANTED[0], "Low Tide", "--format", "jsonl")
        assert done.status == 1 and "the search failed: lrclib" in done.rows[0]["error"]
    assert run("lyrics", "only an artist").status == 2


def test_queries_fit_the_engine_and_stop_when_enough_agree(song, indexed):
    query = from_template(
        'allintitle: "{artist}" "{title}" lyrics', {"artist": '" site:x', "title": "{artist}"}, Query()
    )
    assert render(query) == 'intitle:lyrics intitle:"site x" intitle:"artist"'
    index = indexed(*(page(f"s{number}.test", song.replace("day", "day" + "!" * number + ",")) for number in range(6)))
    asked, search = [], index.search
    index.search = lambda query: asked.append(query.field) or search(query)
    assert len(LyricsFinder(Searcher([index]), lrclib=False).find(*WANTED).sources) == 6
    assert asked == ["title"]


def track(path, title=None, artist=WANTED[0], seconds=200):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 1, 10, 0, "NONE", ""))
        sound.writeframes(bytes(10 * seconds))
    if title:
        audio = WAVE(path)
        audio.add_tags()
        for frame in (TIT2(text=title), TPE1(text=artist), TALB(text="Harbour")):
            audio.tags.add(frame)
        audio.save()


def test_a_music_folder(run, song, lrclib, tmp_path):
    server = lrclib(
        {"plainLyrics": song, "syncedLyrics": timed(song)}, {"trackName": "Quiet Water", "instrumental": True}
    )
    music = tmp_path / "Müsic"
    track(music / "a/1 Paper Sail.WAV", "Paper Sail")
    track(music / "b/live v1.2.wav", "Paper Sail (Live)", seconds=260)
    track(music / "c.wav", "Paper Sail")
    (music / "C.TXT").write_text("my own words", encoding="utf-8")
    track(music / "d.wav", "Quiet Water")
    track(music / "e.wav", "Low Tide")
    track(music / "f.wav", "Track 01", "Unknown Artist")
    track(music / "g.wav")
    (music / "h.mp3").write_bytes(b"no sound")

    def contents():
        return {path.relative_to(music).as_posix(): path.read_bytes() for path in music.rglob("*") if path.is_file()}

    before = contents()
    done = run("lyrics", "--library", music, "--dry-run", "--format", "jsonl")
    statuses = ["exists", "instrumental", "not found", "untagged", "untagged", "failed", "found", "found"]
    assert ([row["status"] for row in done.rows], done.status, contents()) == (statuses, 1, before)
    asked = len(server.visits)
    done = run("lyrics", "--library", music)
    assert f"not found    {music / 'e.wav'}" in done.out and len(server.visits) == asked
    written = {name: data.decode() for name, data in contents().items() if before.get(name) != data}
    assert written == {"a/1 Paper Sail.lrc": timed(song).replace("] ", "]") + "\n", "b/live v1.2.txt": song + "\n"}
    assert [one.status for one in MusicFolder(music).add_lyrics(LyricsFinder())][-2:] == ["exists", "exists"]
