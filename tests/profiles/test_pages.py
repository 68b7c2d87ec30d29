"""Pages as people write them. All names and numbers are made up."""

import json

import pytest

from gleanery.profiles import AddressParts, ProfileExtractor
from gleanery.web import Page


def names(answer):
    return [profile.name for profile in answer.profiles]


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


# Each holds Zorbla with 0101, Quentix with 0102 and Murvel with 0103.
THREE = {
    "names above their numbers": """<table><tr><td>Zorbla<td>Quentix<tr><td>415-555-0101<td>415-555-0102
        <tr><td>Murvel<td>Drafim<tr><td>415-555-0103<td>415-555-0104</table>""",
    "names as labels": "<p>Zorbla: 415-555-0101<br>Quentix: 415-555-0102<br>Murvel: 415-555-0103",
    "dotted lines": "<pre>Zorbla ..... 415-555-0101\nQuentix .... 415-555-0102\nMurvel ..... 415-555-0103</pre>",
    "dashes": "<ul><li>Zorbla - 415-555-0101<li>Quentix - 415-555-0102<li>Murvel - 415-555-0103</ul>",
    "brackets": "<ul><li>Zorbla (415-555-0101)<li>Quentix (415-555-0102)<li>Murvel (415-555-0103)</ul>",
    "ranks and badges": """<div><h3>1. <a href=/z>Zorbla</a><span class=b>Verified</span></h3><p>415-555-0101</div>
        <div><h3>2. <a href=/q>Quentix</a></h3><p>415-555-0102</div>
        <div><h3>3. <a href=/m>Murvel</a> <small>Sponsored</small></h3><p>415-555-0103</div>""",
    "icons only": "".join(
        f'<div><h4>{name}</h4><a href="tel:+14155550{n}"><img src=p.png></a><a href="mailto:a@{name}.example"></a></div>'
        for name, n in (("Zorbla", 101), ("Quentix", 102), ("Murvel", 103))
    ),
    "a place in front": """<table><tr><td>Sampleton<td>Zorbla<td>415-555-0101<tr><td>Sampleton<td>Quentix<td>415-555-0102
        <tr><td>Mockville<td>Murvel<td>415-555-0103<tr><td>Mockville<td>Drafim Ltd<td>415-555-0104</table>""",
    "a country above": """<h2>Canada</h2><p>Zorbla<br>+1 415 555 0101<br>a@zorbla.example</p>
        <h2>Mexico</h2><p>Quentix<br>+1 415 555 0102</p><h2>Japan</h2><p>Murvel<br>+1 415 555 0103</p>""",
    "categories attached": """<p><b>Zorbla - Plumbers</b><br>415-555-0101<p><b>Quentix (Bakery)</b><br>415-555-0102
        <p><b>Murvel, Real Estate</b><br>415-555-0103""",
    "a slogan in bold": """<div><p>Zorbla<p><b>We mend what others throw away!</b><p>415-555-0101</div>
        <div><p>Quentix<p><b>Fresh bread every day</b><p>415-555-0102</div>
        <div><p>Murvel<p><b>Homes for all budgets</b><p>415-555-0103</div>""",
    "empty values": """<table><tr><td><b>Zorbla</b><tr><td>Phone:<td>415-555-0101<tr><td>Address:<td>
        <tr><td><b>Quentix</b><tr><td>Phone:<td>415-555-0102<tr><td>Address:<td>
        <tr><td><b>Murvel</b><tr><td>Phone:<td>415-555-0103<tr><td>Address:<td>1 Sample Road</table>""",
    "a spanned category": """<table><tr><th>Area<th>Name<th>Tel<tr><td rowspan=2>North<td>Zorbla<td>4155550101
        <tr><td>Quentix<td>4155550102<tr><td>South<td>Murvel<td>4155550103</table>""",
    "contact persons": """<p><b>Zorbla</b><br>John Doe<br>415-555-0101<p><b>Quentix</b><br>Jane Roe<br>415-555-0102
        <p><b>Murvel</b><br>Mr. Sam Sample<br>415-555-0103""",
    "printed twice": 2
    * "<div class=v><p>Zorbla<br>415-555-0101<p>Quentix<br>415-555-0102<p>Murvel<br>415-555-0103</div>",
    "a name twice in each card": "".join(
        f"<div><div><h3>{name}</h3></div><div><h3>{name}</h3><p>415-555-0{n}</div></div>"
        for name, n in (("Zorbla", 101), ("Quentix", 102), ("Murvel", 103))
    ),
    "headings within records": "".join(
        f"<h2>{name}</h2><h3>Address</h3><p>{n} Sample Road<h3>Opening hours</h3><p>9-5<h3>Contact</h3><p>415-555-0{n}"
        for name, n in (("Zorbla", 101), ("Quentix", 102), ("Murvel", 103))
    ),
    "labels in the same bold type": "".join(
        f"<p><b>{name}</b><p><b>Head Office</b><br>{n} Sample Road<p><b>Enquiries</b><br>415-555-0{n}"
        for name, n in (("Zorbla", 101), ("Quentix", 102), ("Murvel", 103))
    ),
    "mixed bold type": """<p><b>Zorbla</b><br>415-555-0101<p><span><strong>Quentix<br></strong></span>415-555-0102
        <p>Murvel<br>415-555-0103""",
    "a table of divs": "<div><div><div>Name</div><div>Town</div><div>Phone</div></div>"
    + "".join(
        f"<div><div>{name}</div><div>Sampleton</div><div>415-555-0{n}</div></div>"
        for name, n in (("Zorbla", 101), ("Quentix", 102), ("Murvel", 103))
    )
    + "</div>",
    "cards that are links": "".join(
        f"<a href=/{n}><div class=t>{name}</div><div>2.{n % 9} miles</div><div>415-555-0{n}</div></a>"
        for name, n in (("Zorbla", 101), ("Quentix", 102), ("Murvel", 103))
    ),
    "unclosed cards": "<div><h3>Zorbla</h3><p>415-555-0101<div><h3>Quentix</h3><p>415-555-0102<div><h3>Murvel</h3><p>415-555-0103<div><h3>Drafim</h3><p>415-555-0104",
    "a column of locations": "<table><tr><th>Location<th>Address<th>Phone<tr><td>Zorbla<td>1 Sample Road<td>415-555-0101<tr><td>Quentix<td>2 Sample Road<td>415-555-0102<tr><td>Murvel<td>3 Sample Road<td>415-555-0103",
    "numbers in headings": "<h3>Zorbla</h3><h3>415-555-0101</h3><h3>Quentix</h3><h3>415-555-0102</h3><h3>Murvel</h3><h3>415-555-0103</h3>",
    "adverts at the side": "<div><p>Zorbla<br>415-555-0101<p>Quentix<br>415-555-0102<p>Murvel<br>415-555-0103</div><aside><h4>Lopnax Ltd</h4>415-555-0111<br>a@lopnax.example<h4>Fimdra Ltd</h4>415-555-0112<br>a@fimdra.example</aside>",
    "misplaced paragraphs": "<p><b>Zorbla</b></p><p>415-555-0101<br><b>Quentix</b></p><p>415-555-0102<br><b>Murvel</b></p><p>415-555-0103</p>",
    "numbers first": "<ul><li>415-555-0101 Zorbla<li>415-555-0102 Quentix<li>415-555-0103 Murvel</ul>",
    "sentences": """<p><b>Zorbla</b> mends pipes all over the valley and can be reached on 415-555-0101.
        <p><b>Quentix</b> bakes bread every morning; call 415-555-0102 to order a cake for your party.
        <p><b>Murvel</b> sells houses in every part of town. Ring 415-555-0103 for a free valuation.""",
}


@pytest.mark.parametrize("layout", THREE)
def test_awkward_lists(read, layout):
    found = [(one.name, [number[-4:] for number in one.phones]) for one in read(THREE[layout]).profiles]
    assert [one for one in found if not one[0].startswith("Drafim")] == [
        *(("Zorbla", ["0101"]), ("Quentix", ["0102"]), ("Murvel", ["0103"]))
    ]


def test_what_stands_beside_a_name_keeps_its_meaning(read):
    assert [one.category for one in read(THREE["categories attached"]).profiles] == [
        "Plumbers",
        "Bakery",
        "Real Estate",
    ]
    assert [one.sponsored for one in read(THREE["ranks and badges"]).profiles] == [False, False, True]
    assert [one.contact_person for one in read(THREE["contact persons"]).profiles] == [
        "John Doe",
        "Jane Roe",
        "Mr. Sam Sample",
    ]


def test_all_fields(read):
    card = """<div><h3><a href="/m/{0}">{0} Ltd</a></h3><p>{0} has made chairs and tables by hand since before the war.
        <p>{1} Sample Road<br>Sampleton<br>AB1 2DE<br>United Kingdom<p>T 020 7946 0{1} ext. 12 | F 020 7946 0999 |
        M 07400 123{1}<br>VAT no: 020 7946 0555<br>Contact: Jane Doe<br>Sector: Furniture<br>Founded: 1921<br>
        <a href="mailto:hello@{0}.example?subject=x">Write to us</a> <a href="https://facebook.com/x">Follow</a>
        <a href="https://{0}.example/">Website</a></div>"""
    first = read(card.format("Zorbla", 101) + card.format("Quentix", 102)).profiles[0]
    assert (first.name, first.type, first.category, first.contact_person) == (
        "Zorbla Ltd",
        "business",
        "Furniture",
        "Jane Doe",
    )
    assert first.address == "101 Sample Road, Sampleton, AB1 2DE, United Kingdom"
    assert first.address_parts == AddressParts("101 Sample Road", "AB1 2DE", "Sampleton", None, "United Kingdom")
    assert (first.phones, first.fax, first.mobiles) == (["020 7946 0101 ext. 12"], ["020 7946 0999"], ["07400 123101"])
    assert list(first.e164.values()) == ["+442079460101", "+442079460999", "+447400123101"]
    assert (first.emails, first.website) == (["hello@Zorbla.example"], "https://Zorbla.example/")
    assert first.description.startswith("Zorbla has made chairs")
    assert first.other == {"VAT no": "020 7946 0555", "Founded": "1921"}
    assert (first.detail_page, first.sources) == ("https://guide.example/m/Zorbla", ["https://guide.example/page"])
    assert "Zorbla Ltd" in first.evidence[0].quote


def test_category_headings_and_entries_without_contacts(read):
    answer = read(
        """<h2>Food</h2><p><b>Zorbla</b><br>415-555-0101<p><b>Quentix</b><br>Closed in winter
        <h2>Wheels</h2><p><b>Murvel</b><br>415-555-0103<p><b>Drafim</b><br>415-555-0104"""
    )
    assert [(one.name, one.category) for one in answer.profiles] == [
        *(("Zorbla", "Food"), ("Quentix", "Food"), ("Murvel", "Wheels"), ("Drafim", "Wheels"))
    ]


def test_branches_share_a_name_and_follow_their_head_office(read):
    branches = "".join(
        f"<li>Zorbla Bank<br>{n} Sample Road<br>Mockville, CA 9400{n}<br>800-555-0100" for n in range(1, 4)
    )
    head = "<div><b>Zorbla Holdings Inc.</b><br>9 Main Street<br>Sampleton, CA 94009<br>415-555-0109</div>"
    assert names(read(f"<h1>Locations</h1>{head}<ul>{branches}</ul>")) == ["Zorbla Holdings Inc.", *["Zorbla Bank"] * 3]


def test_two_lists_of_different_builds(read):
    cards = "".join(
        f"<div><h3>{name}</h3><p>415-555-011{n}</div>" for n, name in enumerate(["Lopnax Ltd", "Fimdra Bakery"])
    )
    assert len(read(f"<section>{cards}</section><div>{THREE['a spanned category']}</div>").profiles) == 5


@pytest.mark.parametrize(
    "body",
    [
        "<div><h3>Jane Doe</h3><p>Director</div><div><h3>John Roe</h3><p>Clerk</div><div><h3>Xy Sample</h3><p>Sales Manager</div>",
        "<table><tr><td>Jane<td>Doe<td>Director<td>415-555-0101<tr><td>John<td>Roe<td>Clerk<td>415-555-0102<tr><td>Xy<td>Sample<td>Sales Manager<td>415-555-0103",
        "".join(
            f"<p><span class=fname>{a}</span> <span class=lname>{b}</span> <i>{c}</i><br>415-555-010{len(c) % 10}"
            for a, b, c in (("Jane", "Doe", "Director"), ("John", "Roe", "Clerk"), ("Xy", "Sample", "Sales Manager"))
        ),
        "<ul><li>Jane Doe, Director<li>John Roe - Clerk<li>Xy Sample (Sales Manager)</ul>",
        """<p><b>Director</b><br>Jane Doe<br>jd@guide.example<p><b>Clerk</b><br>John Roe<br>jr@guide.example
        <p><b>Sales Manager</b><br>Xy Sample<br>xs@guide.example""",
        """<p>Director: Jane Doe 415-555-0101<br>Clerk: John Roe 415-555-0102<br>Sales Manager: Xy Sample 415-555-0103""",
        """<table><tr><th>First name<th>Surname<th>Position<th>E-mail<tr><td>Jane<td>Doe<td>Director<td>a@guide.example
        <tr><td>John<td>Roe<td>Clerk<td>b@guide.example<tr><td>Xy<td>Sample<td>Sales Manager<td></table>""",
        """<p><a href="mailto:a@guide.example">Jane Doe</a>, Director<p><a href="mailto:b@guide.example">John Roe</a>, Clerk
        <p><a href="mailto:c@guide.example">Xy Sample</a>, Sales Manager""",
    ],
)
def test_staff(read, body):
    assert [(one.name, one.type, one.role) for one in read(body).profiles] == [
        *(("Jane Doe", "person", "Director"), ("John Roe", "person", "Clerk"), ("Xy Sample", "person", "Sales Manager"))
    ]


def test_persons_with_unknown_given_names(read):
    rows = "".join(
        f"<tr><td>{a}, {b}<td>{a}@guide.example" for a, b in (("Zorbla", "Ix"), ("Quentix", "Yo"), ("Murvel", "Uz"))
    )
    assert [(one.name, one.type) for one in read(f"<table>{rows}</table>").profiles][1] == ("Quentix, Yo", "person")


def test_firms_that_are_named_after_persons(read):
    firms = ["John Doe Plumbing", "Jane Roe & Sons", "Sam Sample Ltd", "Mary Mock"]
    found = read("".join(f"<p>{name}<br>415-555-010{n}" for n, name in enumerate(firms))).profiles
    assert [(one.name, one.type) for one in found] == [(name, "business") for name in firms]


def test_members_with_only_their_websites(read):
    firms = ["Zorbla Ltd", "Quentix Bakery", "Murvel GmbH", "Drafim Motors"]
    body = "".join(f'<li><a href="https://{name.split()[0].lower()}.example/">{name}</a>' for name in firms)
    assert [one.website for one in read(f"<ul>{body}</ul>", "Our members").profiles][3] == "https://drafim.example/"


def test_hidden_addresses_stay_hidden(read):
    hidden = [
        "info [at] zorbla [dot] example",
        '<a href="/cdn-cgi/l/email-protection#5a33">[email&#160;protected]</a>',
        "info@<i style='display:none'>no</i>zorbla.example",
    ]
    found = read(
        "".join(f"<p>Zorbla{'xyz'[n]}<br>415-555-010{n}<br>E-mail: {one}" for n, one in enumerate(hidden))
    ).profiles
    assert [one.emails for one in found] == [[], [], []]


@pytest.mark.parametrize(
    ("lang", "entry", "address", "e164"),
    [
        ("zh-HK", "示例{}有限公司<br>地址：九龍示例道{n}號<br>電話：2123 456{n}", "九龍示例道1號", "+85221234561"),
        ("ja", "株式会社サンプル{}<br>〒100-000{n} 東京都見本区1-2-3<br>TEL 03-1234-567{n}", "〒100-0001 東京都見本区1-2-3", "+81312345671"),
        ("ru", "ООО «Пример {}»<br>г. Образцов, ул. Пробная, д. {n}<br>Тел.: 8 (495) 123-45-6{n}", "г. Образцов, ул. Пробная, д. 1", "+74951234561"),
        ("pl", "Przykład {} sp. z o.o.<br>ul. Próbna {n}<br>00-95{n} Wzorowo<br>tel. 22 123 45 6{n}", "ul. Próbna 1, 00-951 Wzorowo", "+48221234561"),
        ("sv", "Exempel {} AB<br>Provgatan {n}<br>111 2{n} Mallstad<br>08-123 456 7{n}", "Provgatan 1, 111 21 Mallstad", "+46812345671"),
        ("de", "Muster {} AG<br>Probeweg {n}<br>8001 Musterlingen<br>044 668 18 0{n}", "Probeweg 1, 8001 Musterlingen", "+41446681801"),
        ("en", "Sample {} Inc.<br>{n} Mock Street, Sampleton ON K1A 0B{n}<br>613.555.010{n}", "1 Mock Street, Sampleton ON K1A 0B1", "+16135550101"),
    ],
)  # fmt: skip
def test_countries(lang, entry, address, e164):
    body = "".join(f"<p>{entry.format(letter, n=n)}" for n, letter in enumerate("ABC", 1))
    first, *others = ProfileExtractor().extract(Page("list", html=f'<html lang="{lang}">{body}')).profiles
    assert (first.address, list(first.e164.values()), len(others)) == (address, [e164], 2)


SINGLE = {
    "labels": "<h1>Zorbla Grill</h1><dl><dt>Address<dd>12 Sample Road<br>Mockville, CA 94001<dt>Phone<dd>415-555-0101</dl>",
    "a header of its own": """<div id=header><h1><a href=/>Example Guide</a></h1>Call 415-555-0199</div><main>
        <div class=profile-header><h2>Zorbla Grill</h2>12 Sample Road, Mockville, CA 94001 | 415-555-0101</div></main>""",
    "a side column": """<h1>Welcome to Zorbla Grill</h1><p>Good food for hungry people, every day of the week.
        <aside><h3>Contact</h3>12 Sample Road<br>Mockville, CA 94001<br>415-555-0101</aside>""",
    "neighbours": """<h1>Zorbla Grill</h1><p>12 Sample Road, Mockville, CA 94001<p>415-555-0101<div><h2>Places nearby</h2>"""
    + "".join(f"<p><a href=/{n}>Murvel{c} Cafe</a><br>{n} Mock Street<br>415-555-011{n}" for n, c in enumerate("abcdefgh", 1))
    + "</div>",
    "an old table": """<table><tr><td><a href=/>Start</a><td><font size=5>Zorbla Grill</font><br>Cuisine: Steak<br>
        12 Sample Road<br>Mockville, CA 94001<br>Phone: 415-555-0101</table>""",
    "reviews": "<h1>Zorbla Grill</h1><p>12 Sample Road<br>Mockville, CA 94001<br>415-555-0101<h2>Reviews</h2>"
    + "".join(f"<div><b>{name}</b><p>Mockville, CA<p>We liked it a lot and will come back.</div>" for name in ("Jane D.", "John R.", "Sam S.")),
    "stated only": "<h1>Zorbla Grill</h1>"
    + script({"@type": "Restaurant", "name": "Zorbla Grill", "telephone": "415-555-0101", "address": {
        "streetAddress": "12 Sample Road", "addressLocality": "Mockville", "addressRegion": "CA", "postalCode": "94001"}}),
    "partly stated": "<h1>Zorbla Grill</h1><p>12 Sample Road<br>Mockville, CA 94001"
    + script([{"@type": "Restaurant", "name": "Zorbla Grill", "telephone": "415-555-0101"},
        {"@type": "Organization", "name": "Example Guide", "telephone": "415-555-0199"}]),
    "hCard": """<h1>Details</h1><div class=vcard><span class="fn org">Zorbla Grill</span><div class=adr>
        <span class=street-address>12 Sample Road</span>, <span class=locality>Mockville</span>, <span class=region>CA</span>
        <span class=postal-code>94001</span></div><span class=tel>415-555-0101</span></div>""",
}  # fmt: skip


@pytest.mark.parametrize("layout", SINGLE)
def test_single_pages(read, layout):
    answer = read(SINGLE[layout], "Zorbla Grill, Mockville | Example Guide")
    assert [(one.name, one.address, one.phones) for one in answer.profiles] == [
        ("Zorbla Grill", "12 Sample Road, Mockville, CA 94001", ["415-555-0101"])
    ]
    assert (answer.kind, answer.profiles[0].address_parts.city) == ("single", "Mockville")


def test_a_person_with_two_offices_is_one_profile(read):
    offices = "".join(
        f"<h3>{name} office</h3><p>{n} Sample Road<br>415-555-010{n}" for n, name in ((1, "Capitol"), (2, "Town"))
    )
    (profile,) = read(f"<h1>Dr Jane Doe</h1>{offices}").profiles
    assert (profile.name, profile.type, len(profile.phones)) == ("Dr Jane Doe", "person", 2)


def test_other_pages_of_the_site_show_its_template():
    page = "<h1>Mock Chamber Inc.</h1><p>Ring us<p>Tel: 415-555-0199<p>About<p>News<div><b>{}</b><p>{} Sample Road<p>415-555-010{}</div>"
    pages = [Page(name, html=page.format(name, n, n)) for n, name in enumerate(["Zorbla", "Quentix", "Murvel"], 1)]
    found = [(one.name, one.phones) for answer in ProfileExtractor().extract_many(pages) for one in answer.profiles]
    assert found == [("Zorbla", ["415-555-0101"]), ("Quentix", ["415-555-0102"]), ("Murvel", ["415-555-0103"])]


def test_a_list_that_is_only_stated(read):
    shops = [
        {"item": {"@type": "Store", "name": name, "address": f"{n} Sample Road"}} for n, name in enumerate("AB", 1)
    ]
    answer = read(script({"@type": "ItemList", "itemListElement": shops}).replace("}]", "},]"))
    assert [(one.name, one.address, one.evidence[0].signal) for one in answer.profiles][1] == (
        "B",
        "2 Sample Road",
        "json-ld",
    )


def repeated(form):
    return "".join(form.format(name=name, n=n) for n, name in enumerate(["Zorbla", "Quentix", "Murvel", "Drafim"], 1))


NOTHING = {
    "only the site": "<h1>Example Guide</h1><p>Welcome.",
    "an article": """<h1>Storm Closes Harbour School</h1><p>By Jane Doe<p>Parents who need help with the journey are asked to
        call 415-555-0101 before noon, or to come to the office at 12 Sample Road if they can.""",
    "products": repeated("<div><h3>{name} Projector</h3><p>3200 Lumens<p>$1,{n}99.00<p>SKU: 415-555-010{n}</div>"),
    "a menu": repeated("<p><b>{name} Pizza</b><br>tomato, cheese and basil<br>{n}.50"),
    "events": repeated("<div><h3>{name} Board Meeting</h3><p>March {n}, 2024<p>{n} Sample Road, Mockville, CA 94001</div>"),
    "jobs": repeated("<li><a href=/{n}>Senior Engineer</a><p>{name} Inc.<p>Mockville, CA<p>Full time"),
    "links": repeated('<li><a href="https://{name}.example/">{name} Tutorial</a> - how to begin with it'),
    "a forum": repeated("<div><b>John {name}</b><p>Senior Member<p>Posts: 1{n}<p>I tried that and it did not work for me.</div>"),
    "figures": "<table>" + repeated("<tr><td>{name}<td>2019-2020<td>12.03.202{n}<td>1.234.56{n}<td>192.168.10.1{n}") + "</table>",
    "books": repeated("<p><b>The {name} Story</b><br>Jane Doe<br>ISBN 0-415-55501-{n}"),
    "a venue": "<h1>Spring Fair</h1>" + script({"@type": "Event", "name": "Spring Fair", "location": {"name": "Hall", "address": "1 Sample Road"}}),
    "the owner": "<h1>Our news</h1>" + script({"@type": "Organization", "name": "Mock Media", "telephone": "415-555-0101"}),
    "empty": "",
}  # fmt: skip


@pytest.mark.parametrize("layout", NOTHING)
def test_pages_without_profiles(read, layout):
    answer = read(NOTHING[layout])
    assert (answer.kind, names(answer), answer.error) == ("none", [], None)


@pytest.mark.parametrize("body", ['<div id="root"></div>', "<h1>Members</h1><p>Loading…", "<h3>{{ member.name }}</h3>"])
def test_pages_that_javascript_must_fill(read, body):
    answer = read(body + '<script src="app.js"></script>')
    assert (answer.kind, answer.profiles) == ("needs_javascript", [])
    assert "save it" in answer.warnings[0]


@pytest.mark.parametrize(
    ("heading", "title", "name"),
    [
        ("The Kitchen", "The Kitchen - Mockville", "The Kitchen"),
        ("Top of the Mock", "Top of the Mock | Example Guide", "Top of the Mock"),
        ("12 Sample Road", "12 Sample Road - Reviews", "12 Sample Road"),
        ("Zorbla: A Bistro", "Zorbla", "Zorbla: A Bistro"),
        ("Zorbla Grill, Mockville", "Zorbla Grill", "Zorbla Grill"),
        ("Mock Diners</h1><b>Zorbla Grill</b><h1>", "Zorbla Grill Mockville - Menu", "Zorbla Grill"),
    ],
)
def test_the_name_of_a_single_page(read, heading, title, name):
    assert names(read(f"<h1>{heading}</h1><p>12 Sample Road, Mockville, CA 94001<p>415-555-0101", title)) == [name]


def test_a_table_of_labels_is_one_profile(read):
    rows = {
        "First name": "Jane",
        "Last name": "Doe",
        "Phone 1": "415-555-0101",
        "Deputy": "John Roe",
        "Region": "North",
    }
    (profile,) = read(
        "<table>" + "".join(f"<tr><th>{label}<td>{value}" for label, value in rows.items()) + "</table>"
    ).profiles
    assert (profile.name, profile.type, profile.other) == (
        "Jane Doe",
        "person",
        {"Deputy": "John Roe", "Region": "North"},
    )


def test_offices_that_are_named_after_their_towns(read):
    offices = {
        "Sampleton": "1 Mockery, Sampleton AB1 2DE",
        "Mockville, NY": "One Sample Plaza, Mockville, NY 10006",
        "Singapore": "9 Sample Place #12-01, Singapore 048619",
        "Dummytown": "Sample Tower, Old Harbour, Dummytown",
    }
    body = "".join(
        f"<div><h4>{name}</h4><p>{'<br>'.join(address.split(', ', 1))}<br>T: +44 20 7946 000{n}</div>"
        for n, (name, address) in enumerate(offices.items())
    )
    assert {profile.name: profile.address for profile in read(body).profiles} == offices


def test_an_address_without_any_sign_is_known_by_its_place(read):
    addresses = ["1 Sample Road", "2 Mock Street", "Nether Dummy"]
    body = "".join(
        f"<div><h3>Zorbla{'abc'[n]}</h3><div>{one}</div><p>415-555-010{n}</div>" for n, one in enumerate(addresses)
    )
    assert [profile.address for profile in read(body).profiles] == addresses


def test_a_table_with_the_address_in_columns(read):
    head = "<table><tr><td>Company<td>Address<td>City<td>Zip<td>Phone/Fax"
    first, *_ = read(
        head + repeated("<tr><td>{name}<td>{n} Main<td>Mockville<td>0100{n}<td>415-555-010{n}<br>415-555-011{n} (fax)")
    ).profiles
    assert (first.address, first.phones) == ("1 Main, Mockville 01001", ["415-555-0101"])
    assert first.fax[-1] == "415-555-0111"


def test_icons_label_numbers(read):
    card = '<p><b>{name}</b><br><i class="icon-phone"></i> 415-555-010{n}<br><img src="fax.png"> <span>415-555-011{n}</span>'
    first, *_ = read(repeated(card)).profiles
    assert (first.phones, first.fax) == (["415-555-0101"], ["415-555-0111"])


def test_two_numbers_in_a_row(read):
    first, *_ = read(repeated("<p>{name}<br>Tel: 020 7946 010{n} / 07400 12345{n}<br>AB1 2DE")).profiles
    assert (first.phones, first.mobiles) == (["020 7946 0101"], ["07400 123451"])


def test_members_without_any_contact_need_a_heading_that_says_so(read):
    table = "<table>" + repeated("<tr><td>Hon. Xy {name}<td>North {name}") + "</table>"
    assert [profile.type for profile in read(f"<h1>Members</h1>{table}").profiles] == ["person"] * 4
    assert names(read(f"<h1>Winners</h1>{table}")) == []


def test_a_second_row_with_a_person_and_a_fax(read):
    rows = repeated("<tr><td><b>{name}</b><td>415-555-010{n}<tr><td>Jane Doe<td>Fax 415-555-011{n}")
    assert [(one.contact_person, one.fax) for one in read(f"<table>{rows}</table>").profiles][1] == (
        "Jane Doe",
        ["415-555-0112"],
    )


def test_addresses_in_a_language_without_patterns(read):
    found = read(
        repeated("<p><b>{name}</b><br>Örnek Cad. No:1{n} Deneme Köyü<br>+90 212 555 01 0{n}"), lang="tr"
    ).profiles
    assert found[0].address == "Örnek Cad. No:11 Deneme Köyü"


def test_names_in_sentence_case_with_only_an_address_to_write_to(read):
    assert (
        len(read(repeated('<p>{name} chess club – <a href="mailto:c{n}@a.example">c{n}@a.example</a>')).profiles) == 4
    )


def test_two_versions_of_one_page_both_give_its_profile():
    page = "<h1>Zorbla Grill</h1><p>12 Sample Road<p>415-555-0101" + repeated("<p>{name} soup") + "<p>Seen {} times"
    answers = ProfileExtractor().extract_many(Page(str(n), html=page.format(n)) for n in (1, 2))
    assert list(map(names, answers)) == [["Zorbla Grill"]] * 2


def test_namesakes_in_one_list_stay_two_persons(read):
    assert (
        len(
            read(
                "<p>Jane Doe<br>415-555-0101<p>Jane Doe<br>415-555-0102" + repeated("<p>John {name}<br>415-555-011{n}")
            ).profiles
        )
        == 6
    )
