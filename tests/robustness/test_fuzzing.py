"""Damaged files give a result or one of our errors, and odd text gives answers that point into it."""

import gzip
import html
import json
from contextlib import suppress

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import (
    Document,
    InputError,
    JobExtractor,
    LyricsFinder,
    Page,
    ProfileExtractor,
    ThesaurusError,
    read_pages,
)
from gleanery.editing import TermList
from gleanery.jobs.adverts import read_adverts
from gleanery.thesaurus.compiling import compile_source
from gleanery.web.sources import page_from_file
from gleanery.web.structured import items

SYNTAX = [bytes([one]) for one in b"\0\n\r \"'\\,;<>[]{}&#@:-09\xff\xe9"] + [
    b"\\ud800",
    b"+2AA-",
    b"9" * 30,
    b"\xef\xbb\xbf",
]
CHANGES = st.lists(st.tuples(st.integers(0, 9999), st.sampled_from([0, 0, 1, 1, 3, 20, 9999]), st.sampled_from([b"", *SYNTAX])), min_size=1, max_size=4)  # fmt: skip
SKOS = "http://www.w3.org/2004/02/skos/core#"
SAMPLES = {
    "t.ttl": f'@prefix s: <{SKOS}> . <urn:a> a s:Concept ; s:prefLabel "a"@en, "b"@de ; s:broader [ s:prefLabel "c"@en ] .',
    "t.rdf": f'<!DOCTYPE r [<!ENTITY s "{SKOS}">]><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="&s;"><s:Concept r:about="urn:a"><s:prefLabel xml:lang="en">a</s:prefLabel></s:Concept></r:RDF>',
    "t.jsonld": json.dumps({"@context": {"@vocab": SKOS, "@language": "en"}, "@id": "urn:a", "prefLabel": "a", "broader": {"prefLabel": "b"}}),
    "t.csv": 'Shops\n\nid,label_en,broader,synonyms,use\n1,shops,,"a, b",\n2,"shoe\nshops",1,c|d,\n3,stores,,,1\n',
}  # fmt: skip


def damaged(content, changes):
    for number, size, new in changes:
        place = number % (len(content) + 1)
        content = content[:place] + new + content[place + size :]
    return content


def texts(pieces):
    return st.lists(st.sampled_from(pieces.split("|")) | st.text(max_size=2), max_size=25).map("".join)


@pytest.mark.parametrize("name", SAMPLES)
@given(changes=CHANGES)
def test_a_damaged_thesaurus(write, name, changes):
    with suppress(ThesaurusError):
        compile_source(write(name, damaged(SAMPLES[name].encode(), changes)), ":memory:")


@given(CHANGES, st.sampled_from(["t.csv", "t.tsv", "t.txt", "t.jsonl"]))
def test_a_damaged_table(write, changes, name):
    content = '{"id": 1, "description": ["a", {"name": "b"}]}\n' * 2 if name == "t.jsonl" else SAMPLES["t.csv"]
    path = write(name, damaged(content.encode(), changes))
    with suppress(InputError):
        assert all(term.text.strip() for term in TermList.read(path))
    with suppress(InputError):
        assert all(advert.page or advert.error for advert in read_adverts(path))


@pytest.fixture(scope="module")
def parts(make):
    rows = '<row r="1"><c r="A1" t="s"><v>0</v></c></row><row r="2"><c r="A2" s="0"><v>7</v></c><c r="B2" t="inlineStr"><is><t>a</t></is></c></row>'
    merged = '<mergeCells><mergeCell ref="C1:D2"/></mergeCells>'
    return make.workbook_parts(rows, merged, '<sst uniqueCount="1"><si><t>term</t></si></sst>')


@given(CHANGES, st.sampled_from(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml", None]))
def test_a_damaged_workbook(write, make, parts, changes, part):
    assert [term.text for term in TermList.read(write("t.xlsx", make.zipped(parts)))] == ["7"]
    content = (
        make.zipped(parts | {part: damaged(parts[part], changes)}) if part else damaged(make.zipped(parts), changes)
    )
    with suppress(InputError):
        TermList.read(write("t.xlsx", content))


@given(CHANGES, st.sampled_from(["a.warc", "a.warc.gz"]))
def test_a_damaged_web_archive_keeps_the_pages_before_the_damage(write, make, changes, name):
    pack = (lambda data: gzip.compress(data, mtime=0)) if name.endswith(".gz") else bytes
    rest = make.record(b"4\r\n<p>b\r\n0\r\n\r\n", "Transfer-Encoding: chunked\r\n")
    rest += make.record(gzip.compress(b"<p>c", mtime=0), "Content-Encoding: gzip\r\n")
    first, *_ = read_pages(write(name, pack(make.record(b"<p>a")) + damaged(pack(rest), changes)))
    assert first.html == "<p>a"


@given(CHANGES, st.sampled_from(["a.html", "a.md", "a.txt"]))
def test_a_damaged_page(changes, name):
    sample = '<meta charset="utf-8"><base href="//b/"><script type="application/ld+json">{"@type": "A", "@id": "1", "name": ["x\\n", {"@value": 1}],}</script><table itemscope><tr><td itemprop="n">a &amp; <a href="[c]">&#233;</a><pre>d\n\n[e](f)</table>'
    with suppress(InputError):
        document = page_from_file("http://a.example/", name, damaged(sample.encode(), changes)).document
        orjson.dumps([document.text, [item.texts(key) for item in items(document) for key in item.properties]])
        for line in document.lines:
            assert document.text[line.start : line.end] == line.text
            start, end = document.source_span(line.start, line.end) or (0, 1)
            assert 0 <= start < end <= len(document.html)
        assert all(0 <= link.start <= link.end <= len(document.text) for link in document.links)


@given(texts("<p>|</p>|<b>|</b>|<i id=1>|<div>|</div>|<td>|<table>|</table>|<svg>|<g/>|<a>|</a>|<li>|x"))
def test_the_check_of_a_long_page_takes_any_order_of_tags(markup):
    assert Document(f"<!--{'<' * 10_000}-->{markup}").text == Document(markup).text


@pytest.fixture(scope="module")
def tasks():
    return JobExtractor(propose=False), ProfileExtractor(), LyricsFinder(lrclib=False)


@given(
    texts(
        "€|$|EUR | |k|0|1|40|,000|.|-| to |²|٣|per hour|a year|+|years of |good |SQL|English|B2|not |, | and |(|)|a plus|degree|\n"
    )
)
def test_any_salary_or_level(tasks, text):
    text = html.escape(text)
    offer = tasks[0].extract(
        Page("u", html=f"<h1>Developer</h1><p>Salary: {text}<h2>Requirements</h2><li>Java {text}<h2>We offer</h2>")
    )
    assert not offer.salary or (offer.salary.min or 0) <= (offer.salary.max or offer.salary.min)
    assert all(offer.text[one.start : one.end] == one.quote for skill in offer.skills for one in skill.evidence)


@given(
    texts("Tel. |Fax |+49|+|(0)|30|0|123456| |/|-|²|٣|１|, |<br>|Weg 1|12345 |Ort|CA |PO Box |Road|ext. |@|a.de|(|)")
)
def test_any_phone_or_address(tasks, text):
    page = Page(
        "http://a.example/",
        html="".join(
            f"<div><h3>Firma {name} GmbH</h3><p>{text}<br>Tel. 030 123456{n}</div>" for n, name in enumerate("ABC")
        ),
    )
    for profile in tasks[1].extract(page).profiles:
        assert profile.name
        assert all(any(map(str.isdigit, number)) for number in profile.phones + profile.fax)


@given(texts("\n|\n\n|[|]|(|)|Chorus|Verse |repeat |x|2|0|99|²|٣|:|.|...| |Am|G7|N.C.|[00:12]|la la|1. "))
def test_any_sections_or_chords(tasks, text):
    verse = "the night is long and cold\nwe walk along the road\nand sing of days of old\nto ease the heavy load\n"
    answer = tasks[2].find("", "", pages=[Page("u", text=f"{verse}\n{text}\n\n{verse}")])
    assert answer.error is None
    assert "\n\n\n" not in (answer.text or "")
