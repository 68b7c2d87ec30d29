import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.web import Document
from gleanery.web.structured import items


def from_script(script):
    return items(Document(f'<script type="application/LD+json; charset=utf-8">{script}</script><p>Text'))


def test_a_graph_with_references_in_a_circle():
    graph = [
        {"@type": "JobPosting", "title": "Baker", "hiringOrganization": {"@id": "#firm"}, "remote": False},
        {"@id": "#firm", "@type": ["https://schema.org/Bakery"], "name": "Crumb &amp; Co", "parent": {"@id": "#firm"}},
        {"@type": "Offer", "price": 1.50, "name": {"@value": "Loaf"}, "description": "<p>a &lt; b</p>", "gone": None},
    ]
    job, firm, offer = from_script(json.dumps({"@context": {"name": "x"}, "@graph": graph}))
    assert job.is_a("Event", "jobposting")
    assert (job.text("hiringOrganization"), job.text("remote"), job.text("missing")) == ("Crumb & Co", "false", "")
    assert job.children("hiringOrganization") == firm.children("parent") == [firm]
    assert firm.types == ("Bakery",)
    assert [offer.text(name) for name in ("price", "name", "description")] == ["1.5", "Loaf", "<p>a &lt; b</p>"]


def test_entries_that_share_an_id_stay_apart():
    found = from_script(json.dumps([{"@id": "/", "@type": "Store", "name": name} for name in ("One", "Two")]))
    assert [item.texts("name") for item in found] == [["One"], ["Two"]]


@pytest.mark.parametrize(
    ("script", "names"),
    [
        ('{"name": "A, ]", "list": [1, 2,],}', ["A, ]"]),
        ('{"name": "A\nB\tC"}', ["A B C"]),
        ('{ // why\n "name": "http://a.example" /* so */, }', ["http://a.example"]),
        ('//<![CDATA[\n{"name": "A"}\n//]]>', ["A"]),
        ('<!-- {"name": "A"}; -->', ["A"]),
        ("{&quot;name&quot;: &quot;A&quot;}", ["A"]),
        ('{"name": "A"}, {"name": "B"}\n{"name": "C"}', ["A", "B", "C"]),
        ('{"name": "The "Old" Mill"}', ['The "Old" Mill']),
        ('{"url": "x"\n "name": "A"}', ["A"]),
        (r'{"name": "Jo\'s \d \u00e9\ud83d"}', ["Jo's \\d é"]),
        ('{"name": "A"} {"name": ', ["A"]),
        pytest.param("[" * 100_000, [], id="deep"),
        pytest.param('{"a' + ' "x' * 100_000, [], id="unclosed"),
    ],
)
def test_slightly_broken_json(script, names):
    assert [item.text("name") for item in from_script(script)] == names


@given(st.text('{}[]",:\\/* \n@idtypename1'))
def test_any_script_is_safe(script):
    assert all(isinstance(item.text("name"), str) for item in from_script(script))


def test_microdata():
    shop, place = items(
        Document("""<div id=shop itemscope itemtype="http://schema.org/Store">
        <a itemprop="name url" href="/a">Te<b>a</b></a>
        <meta itemprop=telephone content="01 23"><p itemprop=description>One<br>Two</p>
        <p itemprop=address itemscope><span itemprop=name>Hall</span></p></div><p itemprop=name>Stray""")
    )
    assert (shop.texts("name"), shop.text("url"), shop.text("telephone")) == (["Tea"], "/a", "01 23")
    assert shop.texts("description") == ["One\nTwo"]
    assert shop.element.attributes["id"] == "shop"
    assert (place.parent, place.role, shop.text("address")) == (shop, "address", "Hall")


def test_rdfa_and_hcard():
    shop, card, place = items(
        Document("""<p typeof="schema:Store"><b property="schema:name">Tea</b></p><div class=vcard>
        <b class="fn org">Mill</b><p class=adr><i class=locality>Town</i></p><i class=tel>01 23</i></div>""")
    )
    assert (shop.types, shop.text("name")) == (("Store",), "Tea")
    assert [card.text(name) for name in ("name", "legalName", "telephone")] == ["Mill", "Mill", "01 23"]
    assert (card.children("address"), place.text("addressLocality")) == ([place], "Town")


def test_deep_markup():
    found = items(Document("<div itemscope itemprop=part>x" * 4000))
    assert len(found) == 4000
    assert found[-1].parent is found[-2]
