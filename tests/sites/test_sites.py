import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import Abilities, Fetcher, Hit, LocalIndex, Page, Results, SearchError, SiteSummariser

pytestmark = pytest.mark.usefixtures("home")
SHOP = "https://www.kettlehouse.example/"
ABOUT = "Online shop for teapots, kettles and loose tea."
ENTRIES = [
    ("https://bakery.example/", "Crumbs", "Family bakery with sourdough bread and cakes."),
    (SHOP, "Kettle House", ABOUT),
    ("https://museum.example/", "Town Museum", "Local history from the stone age onwards."),
    ("https://paper.example/", "Daily Owl", "Regional news, sport and weather."),
]


def full_page(content):
    return f"""<!doctype html><html><title>Our guide</title><body class="has-menu">
    <nav><ul><li><a href="/">Home</a><li><a href="{SHOP}">Shop</a> cheap deals on every single thing</ul></nav>
    <div class="ad-banner"><a href="{SHOP}?utm_source=ad">Kettle House</a> - Huge savings on all kettles today.</div>
    <main><h1>Places</h1><p>A selection of places that are open all year round.</p>{content}</main>
    <footer>All rights are reserved by the town council. <a href="/legal">Imprint</a></footer>"""


@pytest.fixture(scope="module")
def summariser():
    return SiteSummariser("none", fetcher=Fetcher(offline=True))


def pages_of(*texts, hosts="abcdefgh"):
    return [Page(f"https://{host}.test/links", html=full_page(text)) for host, text in zip(hosts, texts, strict=False)]


def said(text, name="Kettle House"):
    return f'<ul><li><a href="{SHOP}">{name}</a> - {text}</ul>'


LAYOUTS = {
    "list": (
        "<ul>",
        '<li>★ <a href="{0}">{1}</a> [FREE] – {2} <span class="badge">New entry</span> (<a href="/m">map</a>)',
        "</ul>",
    ),
    "numbered": ("<ol>", '<li><b><a href="{0}">{1}</a></b>: {2} <a href="/r">Reviews</a>', "</ol>"),
    "link last": ("<ul>", '<li>{1} — {2} [<a href="{0}">website</a>]', "</ul>"),
    "table": ("<table>", '<tr><td>Open daily<td><a href="{0}">{1}</a><td>{2}<td><a href="/e">Edit</a>', "</table>"),
    "text first": ("<table>", '<tr><td>{2}<td><a href="{0}">{1}</a>', "</table>"),
    "two rows": ("<table>", '<tr><td><a href="{0}">{1}</a><tr><td>{2}', "</table>"),
    "definitions": ("<dl>", '<dt><a href="{0}">{1}</a><dd>{2}', "</dl>"),
    "headings": ("", '<h3><a href="{0}">{1}</a></h3><p>{2}', ""),
    "heading, text, link": ("", '<h3>{1}</h3><p>{2}<p><a href="{0}">Visit website</a>', ""),
    "cards": (
        "<div>",
        '<div class="card"><div><a href="{0}">{1}</a></div><div class="text">{2}</div><button>Save</button></div>',
        "</div>",
    ),
    "card as link": ("<div>", '<a href="{0}"><h3>{1}</h3><p>{2}</p></a>', "</div>"),
    "line breaks": ("<p>", '<a href="{0}">{1}</a><br>{2}<br><br>', "</p>"),
    "one line": ("<p>", '<a href="{0}">{1}</a> - {2} | ', "</p>"),
    "nested": ("<ul>", '<li><p><b>{1}</b> — {2}<ul><li><a href="{0}">{0}</a></ul>', "</ul>"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_entrys_own_text(summariser, layout):
    start, entry, end = LAYOUTS[layout]
    answer = summariser.summarise(SHOP, pages=pages_of(start + "".join(entry.format(*one) for one in ENTRIES) + end))
    assert [one.text for one in answer.candidates] == [ABOUT]
    assert ABOUT in answer.evidence[0].quote


@pytest.mark.parametrize("layout", ["list", "table", "two rows", "definitions", "headings", "cards", "line breaks"])
def test_an_entry_without_text_does_not_borrow_its_neighbours(summariser, layout):
    start, entry, end = LAYOUTS[layout]
    entries = "".join(entry.format(url, name, "" if url == SHOP else text) for url, name, text in ENTRIES)
    answer = summariser.summarise(SHOP, pages=pages_of(start + entries.replace("Open daily", "") + end))
    assert (answer.summary, answer.linking_pages, answer.error) == (None, 1, None)


@pytest.mark.parametrize(
    ("site", "content", "summary"),
    [
        (
            "museum.example",
            '<p>Rain came early. The <a href="http://museum.example/en/">Town Museum</a><sup>[1]</sup> is a public'
            " collection of local history. Entry costs little.",
            "Town Museum is a public collection of local history.",
        ),
        (
            "paper.example",
            '<p><a href="https://paper.example/?fbclid=1">Daily Owl</a> covers regional news and sport. More follows.',
            "Daily Owl covers regional news and sport.",
        ),
        ("paper.example", '<p>We read about the flood in the <a href="https://paper.example">Daily Owl</a>.', None),
        ("paper.example", '<p><a href="https://paper.example">Daily Owl</a> was accused of libel by the mayor.', None),
        ("paper.example", '<p><a href="https://paper.example">Daily Owl</a> is the worst paper in town.', None),
        (
            "paper.example",
            '<li><a href="https://paper.example/2026/flood">Flood</a> - The river rose by a metre.',
            None,
        ),
    ],
)
def test_prose_about_an_institution_and_a_newspaper(summariser, site, content, summary):
    assert summariser.summarise(site, pages=pages_of(content)).summary == summary


LINK = f'<a href="{SHOP}">Kettle House</a>'


@pytest.mark.parametrize(
    "entry",
    [
        f'{LINK} <a href="/code">:teapot:</a> <a href="/new">:star:</a> - {ABOUT}',
        f'{LINK} - <a href="/review">review</a> - {ABOUT}',
        f'{LINK}/<a href="//pots.test">Pot House</a> - {ABOUT}',
        f"{LINK} — {ABOUT} ☆1,679",
        f'Kettle House - {ABOUT} [<a href="/map">Map</a> | <a href="{SHOP}">Website</a>]',
        f'Kettle House — {ABOUT}<br><a href="{SHOP}">{SHOP}</a> || <a href="/a">kettle-app</a>, <a href="/b">pots</a>',
    ],
)
def test_other_links_and_counts_in_an_entry_are_no_part_of_its_text(summariser, entry):
    answer = summariser.summarise(SHOP, pages=pages_of(f"<ul><li>{entry}</ul>"))
    assert [one.text for one in answer.candidates] == [ABOUT]


def test_the_entry_of_a_namesake_does_not_describe_the_site(summariser):
    entry = f'<li><a href="//app.test">Kettle House Tracker</a> - Follows your parcels from {LINK} on a map.'
    assert summariser.summarise(SHOP, pages=pages_of(entry)).summary is None


def test_an_apposition_describes_the_site_if_another_publisher_confirms_it(summariser):
    about_shop = f"<p>We ordered from {LINK}, a small, friendly shop for loose tea, and waited."
    about_owner = f"<p>We met the founder of {LINK}, a retired banker from the coast."
    confirming = f"<p>Most of our loose tea comes from the shop {LINK} these days."
    assert summariser.summarise(SHOP, pages=pages_of(about_shop, about_owner)).summary is None
    answer = summariser.summarise(SHOP, pages=pages_of(about_shop, about_owner, confirming))
    assert answer.summary == "A small, friendly shop for loose tea"
    assert [one.form for one in answer.candidates] == ["apposition", "mention", "mention"]


@pytest.mark.parametrize(
    ("site", "link", "counts"),
    [
        ("kettlehouse.example", "HTTP://www.KettleHouse.example/index.php?utm_medium=x#top", True),
        ("kettlehouse.example", "https://shop.kettlehouse.example/", False),
        ("github.com/ann/owl/issues/3", "https://github.com/Ann/owl.git", True),
        ("github.com/ann/owl", "https://github.com/ann/owlet", False),
        ("github.com/ann/owl", "https://github.com/ann", False),
        ("чайник.рф", "https://xn--80aqbem3d.xn--p1ai/", True),
        ("apps.example/details?id=owl", "https://apps.example/details?id=cat", False),
    ],
)
def test_identity(summariser, site, link, counts):
    link = link.replace("xn--80aqbem3d", "чайник".encode("idna").decode())
    assert bool(summariser.summarise(site, pages=pages_of(said(ABOUT).replace(SHOP, link))).summary) is counts


def test_the_sites_own_pages_do_not_count(summariser):
    assert (
        summariser.summarise(SHOP, pages=[Page("https://blog.kettlehouse.example/", html=said(ABOUT))]).summary is None
    )


def test_agreement_beats_one_loud_publisher_and_copies_are_one_text(summariser):
    honest = pages_of(said(ABOUT), said(ABOUT.upper()), said("Shop that sells kettles and teapots."))
    loud = [
        Page(
            f"https://p{n}.spam.test/",
            html=said(f"Casino bonus {n} with casino games, tea, kettles, teapots and shop.") * 9,
        )
        for n in range(60)
    ]
    answer = summariser.summarise(SHOP, pages=loud + honest)
    best = answer.candidates[0]
    assert (answer.summary, best.copies) == (ABOUT, ["https://b.test/links"])
    assert best.score == pytest.approx(sum(best.rules.values()), abs=1e-3)
    assert min(best.rules[rule] for rule in ("authority", "agreement", "term frequency", "size")) > 0


def test_the_preferred_language_wins():
    texts = {"en": ABOUT, "de": "Versand für Teekannen und losen Tee.", "ru": "Магазин чайников и листового чая."}
    pages = pages_of(*map(said, [*texts.values(), "A shop for teapots and tea."]))
    assert [SiteSummariser("none", lang=lang).summarise(SHOP, pages=pages).summary for lang in ("de", "ru")] == [
        texts["de"],
        texts["ru"],
    ]


def test_topics_are_the_concepts_that_publishers_agree_on(town):
    pages = pages_of(said("A shop that sells copper kettles."), said("Store for copper pans and oak boards."))
    answer = SiteSummariser("none", thesaurus=town).summarise(SHOP, pages=pages)
    assert {(topic.label, topic.publishers) for topic in answer.topics} == {("shops", 2), ("copper", 2)}
    assert answer.candidates[0].rules["topics"] > 0


PIECES = [
    "<li>",
    "<p>",
    "<br>",
    "<td>",
    "<table><tr>",
    "<h2>",
    "</h2>",
    " - ",
    "(",
    ")",
    "[",
    ". ",
    "is ",
    "Tea pots ",
    "|",
    ":",
]


@given(
    st.lists(st.sampled_from([*PIECES, f'<a href="{SHOP}">', '<a href="//x.test">', "</a>", "Kettle House", "\x02"]))
)
def test_any_markup_gives_only_words_of_the_page(summariser, parts):
    page = Page("https://a.test/", html="".join(parts))
    for one in summariser.summarise(SHOP, pages=[page]).candidates:
        assert set(one.text.lower()) <= set(page.document.text.lower() + " ")


def test_the_index_gives_what_the_pages_give(run, summariser, tmp_path):
    pages = pages_of(said(ABOUT), said("Shop that sells kettles and teapots."))
    index = LocalIndex(tmp_path / "index", create=True)
    index.add([*pages, Page("https://quiet.example/", html='<meta name="Description" content="We mend clocks."><p>Hi')])
    assert SiteSummariser(index).summarise(SHOP) == summariser.summarise(SHOP, pages=pages)
    call = ["site", SHOP, "quiet.example", "unknown.example", "not an address", "--index", index.folder, "--offline"]
    found, own, unknown, bad = (done := run(*call, "--format", "jsonl")).rows
    assert found["candidates"][0].keys() >= {"text", "url", "score", "rules"}
    assert (own["summary"], own["own_words"], unknown["summary"], unknown["error"]) == (
        "We mend clocks.",
        True,
        None,
        None,
    )
    assert (done.status, bad["error"]) == (1, "this is no web address")
    text = run(*call, "--explain").out
    assert all(part in text for part in ("agreement +", "the site's own words", "no description found"))


class Finder:
    name, abilities = "web", Abilities(phrases=True)

    def __init__(self, reply):
        self.reply, self.queries = reply, []

    def search(self, query):
        self.queries.append(query)
        return Results(tuple(Hit(url, "", ()) for url in self.reply(query)))


def test_queries_widen_and_a_slow_or_dead_page_costs_only_itself(serve):
    over = threading.Event()
    rubric = "<p>Мы собираем ссылки на магазины и службы нашего города уже много лет."
    russian = full_page(rubric + said("Магазин чайников и листового чая.").replace("Kettle House", "Чайный дом"))
    good, slow = (
        serve({"/": russian.encode("koi8-r"), "/no-link": "<p>Tea"}),
        serve({"/": lambda _: str(over.wait(30))}),
    )
    found = {"directory": [f"{good.url}/no-link", f"{good.url}/gone"], "links": [good.url, slow.url]}
    engine = Finder(lambda query: found.get("".join(query.words), []))
    answer = SiteSummariser(engine, fetcher=Fetcher(allow_private=True), timeout=2).summarise(SHOP)
    over.set()
    assert (answer.summary, answer.linking_pages) == ("Магазин чайников и листового чая.", 1)
    assert "could not be read: 2" in answer.warnings[0]
    assert {(query.phrases, query.not_sites) for query in engine.queries} == {(("kettlehouse.example",),) * 2}


def test_a_failed_search_is_an_error_even_if_the_site_describes_itself(serve):
    def blocked(_):
        raise SearchError("blocked")

    site = serve({"/": '<meta property="og:description" content="We mend clocks.">'})
    answer = SiteSummariser(Finder(blocked)).summarise(site.url)
    assert (answer.summary, answer.own_words, answer.error) == (
        "We mend clocks.",
        True,
        "the search failed: web: blocked",
    )


def test_a_found_page_at_a_private_address_is_not_fetched(serve):
    inner, site = serve({"/": said(ABOUT)}), serve({})
    answer = SiteSummariser(Finder(lambda _: [f"http://localhost:{inner.server_port}/"])).summarise(site.url)
    assert (inner.visits, "private address" in answer.warnings[0]) == ([], True)


A, B = f'<a href="{SHOP}">Kettle House</a>', '<a href="https://bikes.example/">Bike Barn</a>'


@pytest.mark.parametrize(
    ("html", "summary"),
    [
        (f"<p>{A} (tea shop), {B} (bicycle repairs)", "Tea shop"),
        (f"<table><tr><td>{A}<td>Loose tea shop<td>{B}<td>Repairs and sells used bicycles.", "Loose tea shop"),
        (f"<table><tr><td>{B}<td>Repairs and sells used bicycles.<td>{A}<td>Loose tea shop", "Loose tea shop"),
        (f"<table><tr><td>{A}<td>Loose tea shop<td>12 King Street, Old Town, Leeds", "Loose tea shop"),
        (f"<p>{A}<br>Cat Club (closed) - Society for breeders of cats.", None),
        (f"<div><h3>{A}</h3><div class=card-meta>Posted by the editors in Shops</div><p>{ABOUT}</div>", ABOUT),
        (f"<li>{A} <b class=badge>NEW</b> <span class=sr-only>opens a window</span> - {ABOUT}", ABOUT),
        (
            f'<a href="{SHOP}"><h3>Kettle House</h3><p class=badge>A very old partner</p><p>Loose tea shop</p></a>',
            "Loose tea shop",
        ),
        (f"<aside><ul><li>{B}<li>{A}</ul><p>Subscribe to get new posts by email.</aside>", None),
        (f"<footer><p>{A} | Privacy policy | Terms of use</footer>", None),
        (f"<li>{A}. Retrieved 5 May 2020.", None),
        (f"<p>{A}'s former owner now repairs bicycles.", None),
        (f"<p>{A}, {B} and others are closed on Sundays.", None),
        (f'<div class="has-main-navigation"><div class="post tag-cookies"><ul><li>{A} - {ABOUT}', ABOUT),
        (
            f'<li><a href="{SHOP}tv/">T</a> - Ball games.<li><a href="{SHOP}#/jobs/1">J</a> - We need cooks.',
            None,
        ),
        (f"<p>The online shop {A} is a seller of tea.", "The online shop Kettle House is a seller of tea."),
        (f"<p>The owner of {A} is a keen cyclist.", None),
        (f"<li>{A} - Museum zur Teekultur des 19. Jahrhunderts.", "Museum zur Teekultur des 19. Jahrhunderts."),
    ],
)
def test_what_stands_near_a_link_is_not_always_about_it(summariser, html, summary):
    assert summariser.summarise(f"{SHOP}en/", pages=[Page("https://a.test/", html=html)]).summary == summary


def test_a_page_that_repeats_its_entry_gains_nothing(summariser):
    honest = ["Online shop for loose leaf tea and teapots.", "Sells Chinese teas by mail order.", "Imports green tea."]
    pages = pages_of(*map(said, honest), said("Buy cheap casino bonus pills tea shop online discount") * 3)
    assert summariser.summarise(SHOP, pages=pages).summary == honest[0]
