import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import LyricsFinder, Page
from gleanery.lyrics.sections import Sections
from gleanery.lyrics.song import Song
from gleanery.lyrics.wording import Wording

A = [
    "The ferry leaves at break of day",
    "With lanterns on the rail",
    "The gulls are crying in the bay",
    "To chase a paper sail",
]
B = [
    "So sing it low, and sing it slow",
    "Until the morning comes",
    "We left our boots in last year's snow",
    "Among the drums",
]
C = [
    "My brother keeps a copper bell",
    "Beneath his winter coat",
    "And no one living there can tell",
    "Who built the boat",
]
STANZAS = [A, B, C]
SONG = "\n\n".join(map("\n".join, STANZAS))
OTHER = [
    f"Another song has {word} of its own tonight" for word in ["lines", "rhymes", "chimes", "times", "dimes", "limes", "climbs"]
] * 2
GERMAN = [
    [
        "Die Fähre geht bei Tagesanbruch",
        "Mit Laternen an der Reling",
        "Die Möwen schreien in der Bucht",
        "Und jagen ein Segel",
    ],
    [
        "So sing es leise, sing es langsam",
        "Bis der Morgen kommt",
        "Wir ließen die Stiefel im Schnee",
        "Zwischen den Trommeln",
    ],
    [
        "Mein Bruder hat eine Glocke",
        "Unter seinem Wintermantel",
        "Und niemand dort kann sagen",
        "Wer das Boot gebaut hat",
    ],
]
WORDING = Wording()


def each(form, items, between=""):
    return between.join(form.format(item) for item in items)


def broken(stanzas=STANZAS):
    return "<br><br>".join(map("<br>".join, stanzas))


def stanzas(form="<p>{}</p>", between="", text=STANZAS):
    return each(form, map("<br>".join, text), between)


def page(body, title="The Tin Herons - Paper Sail Lyrics | Songs"):
    menu = each('<li><a href="/x">{}</a></li>', ["Home", "New songs of this week", "All the artists from A to Z"])
    return (
        f"<title>{title}</title><ul>{menu}</ul>{body}<footer>All lyrics belong to their owners<br>Write to us</footer>"
    )


@pytest.fixture(scope="module")
def extract():
    finder = LyricsFinder("none")
    return lambda html, title="Paper Sail", artist="The Tin Herons": (
        finder.find(artist, title, pages=[Page("p", html=html)]).text
    )


COMMENTS = each('<div class="comment"><p>{}</p></div>', ["<br>".join(OTHER)] * 2)
LAYOUTS = {
    "line breaks": f"<div>{broken()}</div>",
    "body": f"<h1>Paper Sail</h1>{broken()}",
    "preformatted": f"<pre>{SONG}</pre>",
    "paragraphs": f"<article><p>A song that the band wrote on a boat.</p><div>{stanzas()}</div></article>",
    "an element a line": each("<div>{}</div>", (each('<p class="l">{}</p>', lines) for lines in STANZAS)),
    "empty elements": "<div>" + "<div><br></div>".join(each("<div>{}</div>", lines) for lines in STANZAS) + "</div>",
    "list items": each('<ul class="lyrics">{}</ul>', (each("<li>{}</li>", lines) for lines in STANZAS)),
    "inline tags": "<div>"
    + broken().replace("ferry", "<i>fer</i>ry").replace("copper", '<a href="/c">copper</a>')
    + "</div>",
    "annotations": stanzas('<div class="Lyrics_x"><a href="/note"><span>{}</span></a></div>'),
    "adverts": "<div>"
    + stanzas("{}", '<div class="ad-box"><h4>Offer</h4><p>Buy two and get a third one free</p></div>')
    + "</div>",
    "containers": stanzas('<div class="text">{}</div>', "<aside><h3>You may like</h3><p>Some other song</p></aside>"),
    "a chorus set off": f"<div><p>{'<br>'.join(A)}</p><blockquote>{'<br>'.join(B)}</blockquote><p>{'<br>'.join(C)}</p></div>",
    "a chorus by class": f'<div>{stanzas("<p class=verse>{}</p>", text=[A, B])}<p class="chorus">{"<br>".join(C)}</p></div>',
    "verse headings": "<div>"
    + "".join(f"<h3>Verse {n}</h3><p>{'<br>'.join(s)}</p>" for n, s in enumerate(STANZAS, 1))
    + "</div>",
    "credits": f"<div><b>Paper Sail</b><br><br>{broken()}<br><br>Written by A. Heron<br>© 2001 Tin Music<br><br>"
    "Thanks to a reader for correcting these lyrics</div>",
    "comments": f"<div>{broken()}</div>{COMMENTS}",
    "comments by heading": f"<div>{broken()}</div><h2>2 comments</h2><div>{'<br>'.join(OTHER * 2)}</div>",
    "chord lines": "<pre>Capo: 2\n\n"
    + "\n\n".join(each("G   D/F#  Em7\n{}", lines, "\n") for lines in STANZAS)
    + "</pre>",
    "chords in brackets": "<pre>" + SONG.replace("the ", "[Am]the ").replace("fer", "fer[G7]") + "</pre>",
    "chords in spans": "<div>" + broken().replace("the ", '<span class="chord">Am</span>the ') + "</div>",
    "translation by heading": f"<div><h2>Translation</h2><p>{broken(GERMAN)}</p></div><h2>Lyrics</h2><div>{broken()}</div>",
    "translation in a column": f"<div class=col>{stanzas()}</div><div class=col>{stanzas(text=GERMAN)}</div>",
    "translation in cells": "<table>"
    + "".join(
        f"<tr><td>{'<br>'.join(a)}</td><td>{'<br>'.join(b)}</td></tr>" for a, b in zip(STANZAS, GERMAN, strict=True)
    )
    + "</table>",
    "translation line by line": "".join(
        "<div>"
        + "".join(f'<p class="o">{a}</p><p class="translated">{b}</p>' for a, b in zip(*pair, strict=True))
        + "</div>"
        for pair in zip(STANZAS, GERMAN, strict=True)
    ),
    "printed twice": f"<div>{broken()}</div><div>{broken()}</div>",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(extract, name):
    assert extract(page(LAYOUTS[name])) == SONG
    assert extract(page(LAYOUTS[name]), "", "") == SONG
    assert extract(page(LAYOUTS[name]), "Copper Kettle") is None


@pytest.mark.parametrize("heading", ["<h3>{}</h3>", "<br><br><b>{}</b><br>", "<br><br>{}<br><br>"])
@pytest.mark.parametrize("album", ["Harbour", "Paper Sail", "Quiet Water"])
def test_the_wanted_song_of_an_album(extract, heading, album):
    tracks = {"1. Low Tide": "<br>".join(OTHER), "2. Paper Sail": broken(), "3. Quiet Water": "[Instrumental]"}
    tracks["4. Paper Sail, Part 2"] = "<br>".join(OTHER * 2)
    body = "".join(heading.format(title) + text for title, text in tracks.items())
    html = page(f"<h1>{album}</h1><div>{body}</div>", f"The Tin Herons - {album} lyrics")
    assert extract(html) == SONG
    assert extract(html, "Quiet Water") is None


@pytest.mark.parametrize(
    "body",
    [
        "<p>This song is an instrumental.</p>" + COMMENTS,
        '<div class="lyrics">[Instrumental]</div>',
        '<div class="lyrics">We are sorry,<br>but we are not licensed to show these lyrics.<br>Come back soon</div>',
        "<div>" + each("{}. A track of the album that is long", range(1, 13), "<br>") + "</div>",
        "<div>" + each("Walking Down the River Road {}", "ABCDEFGHIJKL", "<br>") + "</div>",
        "<h2>Tracklist</h2><div>" + "<br>".join(OTHER[:7]) + "</div>",
        "<div>" + each('<a href="/s">{}</a>', OTHER, "<br>") + "</div>",
        each(
            "<p>{}, and the critics had a great deal to say about that, as they do about all that the band has done.</p>",
            OTHER,
        ),
    ],
)
def test_pages_without_lyrics(extract, body):
    assert extract(page(body)) is None


def test_error_pages_other_songs_and_other_artists(extract):
    body = f"<div>{broken()}</div>"
    assert extract(page(body, "404 Not Found"), "", "") is None
    assert extract(page(body), "Paper") is None
    assert extract(page(body), "Paper Sail", "Copper Owls") is None
    assert extract(page(body, "The Tin Herons - Not Found Lyrics"), "Not Found") == SONG
    assert (
        extract(page(f'<a href="/s">Paper Sail</a><div>{"<br>".join(OTHER)}</div>', "The Tin Herons - Tide Lyrics"))
        is None
    )
    assert extract(page(body, "Hymn 12"), "The Ferry Leaves") == SONG


def test_a_script_without_spaces_with_readings(extract):
    lines = ["春の小川は静かに流れる", "岸の花が風に揺れている", "遠い山から鳥が帰る", "今日も一日が暮れてゆく"]
    body = "<p>作詞：某</p><div>" + "<br>".join(lines).replace("春", "<ruby>春<rt>はる</rt></ruby>") + "</div>"
    assert extract(page(body, "小川の歌 歌詞 - 鷺楽団"), "小川の歌", "鷺楽団") == "\n".join(lines)


@pytest.mark.parametrize(
    ("given_title", "heading", "wanted"),
    [
        ("Paper Sail (Remastered 2011)", "Paper Sail Lyrics", True),
        ("Paper Sail - 2011 Remaster", "TIN HERONS LYRICS - Paper Sail", True),
        ("Paper Sail (feat. Owl)", "Paroles Paper Sail par The Tin Herons", True),
        ("Café de Nuit", "Tin Herons – Cafe De Nuit (Live) Lyrics", True),
        ("Don't Wait & See", "Dont Wait and See lyrics", True),
        ("(I Can't Find) My Boat", "My Boat Lyrics", True),
        ("Live and Learn", "Live And Learn Lyrics", True),
        ("The Long Road, Pt. 1", "The Long Road Part 1 Lyrics", True),
        ("The Long Road (Part 1)", "The Long Road (Part 2) Lyrics", False),
        ("The Long Road", "The Long Road Home Lyrics", False),
        ("Sail", "The Tin Herons - Paper Sail Lyrics", False),
    ],
)
def test_titles(given_title, heading, wanted):
    assert Song("The Tin Herons feat. Owl", given_title, WORDING).is_named_in(heading, SONG) is wanted


@pytest.mark.parametrize(
    ("written", "sung"),
    [
        ("[Chorus]|la la|lo lo||verse one||Chorus x2", "la la|lo lo||verse one||la la|lo lo||la la|lo lo"),
        ("Chorus:||la la||verse one|(Repeat chorus)|verse two", "la la||verse one||la la||verse two"),
        ("[Chorus x2]|la la||[Verse 2: Owl]|oh my", "la la||la la||oh my"),
        ("Refrain: la la||2. oh my||Refrain (bis)", "la la||oh my||la la||la la"),
        ("Chorus|la la la|lo lo||oh my||Chorus|la la...", "la la la|lo lo||oh my||la la la|lo lo"),
        ("[Chorus]|la la||[Chorus]|la lo", "la la||la lo"),
        ("1|one line (x3)|two||x2", "one line|one line|one line|two||one line|one line|one line|two"),
        ("oh my||Repeat chorus||last verse", "oh my||last verse"),
        (
            "Verse|the bridge is down|Break|Repeat after me|two times two|A|I",
            "the bridge is down|Break|Repeat after me|two times two|A|I",
        ),
        ("Припев:|ля ля||куплет наш||Припев 2 раза", "ля ля||куплет наш||ля ля||ля ля"),
    ],
)
def test_labels_and_repeats(written, sung):
    assert Sections(WORDING).sung(written.split("|")) == sung.replace("|", "\n")


@given(st.lists(st.sampled_from([*"[]():", "Chorus", "x2", "x99", "repeat", "Am", "la", "1.", " ", "\n", "\n\n"])))
def test_any_labels_give_tidy_stanzas(parts):
    text = Sections(WORDING).sung("".join(parts).split("\n"))
    assert text == text.strip() and "\n\n\n" not in text


@given(
    st.lists(st.sampled_from(["<div>", "</div>", "<br>", "<b>", "<h2>", "</h2>", "<td>", "Paper Sail", "Chorus", *A]))
)
def test_any_markup_gives_only_words_of_the_page(extract, parts):
    text = extract(page("".join(f"{part} " for part in parts))) or ""
    assert set(text.split()) <= set(" ".join(parts).split())
