"""Empty, cut-off, binary, deep and oversized files. Those that could end the process go through the command."""

import gzip
import json
import lzma
import random

import openpyxl
import pytest

from gleanery import Document, InputError, SettingsError, Thesaurus, ThesaurusError, files, read_pages
from gleanery.editing import TermList
from gleanery.jobs.adverts import read_adverts
from gleanery.jobs.evaluation import compare, read_records
from gleanery.text.language import load_patterns
from gleanery.web import sources

BINARY = random.Random(1).randbytes(5000)
SKOS = "http://www.w3.org/2004/02/skos/core#"
XML = f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}">{{}}</r:RDF>'
LABEL = XML.format('<s:Concept r:about="urn:a"><s:prefLabel>{}</s:prefLabel></s:Concept>')
LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(11))
SHARED_CELL = '<row><c t="s"><v>0</v></c></row>'
DEEP = "nested deeper than the limit"
GROWS = "unpacks to more than the limit of 300 times its size"

THESAURI = {
    "quoted.ttl": (lambda _: "<a> <b> " + "<<( <a> <b> " * 10**5 + "1" + " )>>" * 10**5 + " .", DEEP),
    "deep.rdf": (lambda _: XML.format("<s:Concept><s:broader>" * 10**5 + "</s:broader></s:Concept>" * 10**5), DEEP),
    "deep.jsonld": (lambda _: '{"a":{"@id":"urn:a","@context":' * 5000 + "{}" + "}}" * 5000, DEEP),
    "entities.rdf": (lambda _: f'<!DOCTYPE r [<!ENTITY a "{"x" * 290}">]>' + LABEL.format("&a;" * 10**6), "with its entities"),
    "prefix.ttl": (lambda _: f"@prefix p: <urn:{'x' * 10**6}> ." + "".join(f'p:{n} <{SKOS}prefLabel> "a" .' for n in range(5000)), "an IRI is longer"),
    "bomb.ttl.xz": (lambda _: lzma.compress(b" " * (4 << 20), preset=0) * 1000, GROWS),
    "twice.zip": (lambda make: make.zipped({f"{n}.ttl.gz": make.packed(b" ", 50) for n in range(80)}), GROWS),
}  # fmt: skip


@pytest.mark.parametrize("name", THESAURI)
def test_a_thesaurus_is_refused_in_one_line(capped, write, make, name):
    content, cause = THESAURI[name]
    done = capped("thesaurus", "add", write(name, content(make)))
    assert (done.status, len(done.errors)) == (2, 1)
    assert cause in done.errors[0]


def test_only_the_entities_in_force_are_expanded(capped, write):
    declared = f'<!-- é --><!DOCTYPE r [<!ENTITY b "café"><!-- {LAUGHS} <!ENTITY b "old"> -->]>'
    done = capped(
        "thesaurus", "show", "urn:a", "-t", write("t.rdf", declared + LABEL.format("&b;")), "--format", "jsonl"
    )
    assert [row["label"] for row in done.rows] == ["café"]


def test_brackets_in_a_text_are_no_nesting(write):
    marks = '<< [{ \\" ' * 2000
    assert len(Thesaurus(write("t.ttl", f'# {marks}\n<urn:a> <{SKOS}prefLabel> "a"; <{SKOS}note> "{marks}" .'))) == 1
    assert (
        len(Thesaurus(write("t.jsonld", json.dumps({"@id": "urn:a", f"{SKOS}prefLabel": "a", f"{SKOS}note": marks}))))
        == 1
    )


def test_a_concept_has_a_limit_of_labels(write):
    with pytest.raises(ThesaurusError, match="limit of 10,000 labels"):
        Thesaurus(write("t.csv", "label,synonyms\nshop," + "|".join(map(str, range(20_000)))))


@pytest.mark.parametrize("name", "t.ttl t.rdf t.jsonld t.csv t.xlsx t.zip t.nt.gz t.nq.xz t.ods".split())  # noqa: SIM905
@pytest.mark.parametrize("content", [b"", BINARY], ids=["empty", "binary"])
def test_an_empty_or_binary_thesaurus_is_named(write, name, content):
    with pytest.raises(ThesaurusError, match=name):
        Thesaurus(write(name, content))


def test_bad_tables_cost_only_their_rows(capped, write, make):
    repeated = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="90" office:value-type="string"><text:p>a</text:p></table:table-cell></table:table-row>'
    tables = {
        "empty.csv": (b"", "needs a row of column names"),
        "binary.csv": (BINARY, "not a text file"),
        "quote.csv": ('description\n"We need\na baker', "never closed"),
        "bomb.csv.gz": (make.packed(b"a\n", 4000), GROWS),
        "wide.csv": ("description" + "," * 16_000 + "id\n" + "a,b\n" * 10**5, "50,000,000 cells"),
        "long.jsonl.gz": (make.packed(b"{}\n", 60), "limit of 5,000,000 lines"),
        "deep.jsonl": ('{"description":' + "[" * 500 + "]" * 500 + "}", "nested too deeply"),
        "cut.xlsx": (make.workbook("")[:900], "cut off"),
        "far.xlsx": (make.workbook('<row><c r="A1"><v>1</v></c><c r="CA1048576"><v>1</v></c></row>'), "reaches row 1,048,576"),
        "shared.xlsx": (make.workbook(SHARED_CELL * 9000, shared=f"<sst><si><t>{'a' * 10**6}</t></si></sst>"), "holds more than"),
        "count.xlsx": (make.workbook("", shared='<sst uniqueCount="4000000000"/>'), "damaged"),
        "merged.xlsx": (make.workbook("", '<mergeCells><mergeCell ref="C3:XFD1048576"/></mergeCells>'), "merged or linked"),
        "ods.xlsx": (make.zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": repeated}), "another kind of workbook"),
    }  # fmt: skip
    paths = [write(name, content) for name, (content, _) in tables.items()]
    good = write("good.csv", "id,description\n7,We are hiring a developer. You know SQL.\n")
    done = capped("job", *paths, good, "--no-propose", "--format", "jsonl")
    assert (done.status, done.rows[-1]["id"], done.rows[-1]["error"]) == (1, "7", None)
    for (name, (_, cause)), row in zip(tables.items(), done.rows[:-1], strict=True):
        assert name in row["error"]
        assert cause in row["error"]


def test_bad_pages_cost_only_themselves(capped, write, make):
    pages = {
        "empty.html": (b"", "is empty"),
        "empty.warc": (b"", "is empty"),
        "binary.html": (BINARY, "binary data"),
        "binary.md": (BINARY, "not a text file"),
        "binary.jsonl": (BINARY, "not a text file"),
        "binary.warc": (BINARY, "no WARC file"),
        "cut.html.gz": (gzip.compress(BINARY)[:99], "cannot read"),
        "bomb.html.gz": (make.packed(b"a", 4000), "limit of 32 MB"),
        "blank.jsonl.gz": (make.packed(b"\n", 4000), "blank lines"),
        "drawing.html": ("<svg>" + "<g>" * 10**5 + "</x>" * 10**5, DEEP),
        "misnested.html": ("<b><div></b>" * 10**5, DEEP),
        "deep-and-long.html": ("<div>" * 4900 + "<p>a" * 10**5, DEEP),
        "formats.html": ("".join(f"<p><b id={n}>x</p>" for n in range(3000)), "500,000 elements"),
        "elements.html": ("<br>" * 10**6, "500,000 elements"),
        "attributes.html": (f"<p {' '.join(f'a{n}=1' for n in range(10**5))}>", "1,000 attributes"),
        "lines.txt": ("a\n" * 2 * 10**6, "500,000 lines"),
        "long.md": ("*a*\n\n" * 10**6, "limit for Markdown"),
        "references.md": (f"[a]: /{'x' * 10**6}\n\n" + "[a] " * 4000, "limit of 32 MB"),
        "header.warc.gz": (make.packed(b"a", 4000, b"WARC/1.0\r\nX: "), "headers of a record"),
        "packed.warc": (make.packed(b"a: b\r\n", 4000, b"WARC/1.0\r\n"), "headers of a record"),
    }
    paths = [write(name, content) for name, (content, _) in pages.items()]
    good = (
        f'<base href="http://a.example/{"x" * 10**6}/"><select>{"<option>a" * 10**5}</select>' + "<a href=b></a>" * 5000
    )
    done = capped("page", *paths, write("good.html", f"{good}<h1>Baker"), "--format", "jsonl")
    assert (done.status, len(done.errors), done.rows[-1]["title"]) == (1, len(pages), "Baker")
    for (name, (_, cause)), row in zip(pages.items(), done.rows[:-1], strict=True):
        assert name in row["error"]
        assert cause in row["error"]


@pytest.mark.parametrize(
    "unit",
    [
        "<div><b><div>a</b></div></div>",
        '<p><font color="red">a</p>',
        '<p><svg><path d="M0"/><g/></svg>a',
        '<table><tr><td><font id="{}">a</table>',
        '<p><b id="{}">a</p></b>',
    ],
)
def test_a_long_careless_page_is_read(unit):
    assert len(Document("".join(map(unit.format, range(6000)))).lines) == 6000


def test_a_bad_record_costs_only_itself(write, make, capsys):
    bomb, whole = make.packed(b"a", 1000), gzip.compress(b"<p>whole" + BINARY.hex().encode())
    chunked = "Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n"
    records = [
        make.record(b"%x\r\n%s\r\n0\r\n\r\n" % (len(bomb), bomb), chunked),
        make.record(whole[:-99], "Content-Encoding: gzip\r\n"),
        make.record(b"<p>its end would be lost", missing=5),
        make.record(b"%x\r\n%s\r\n0\r\n\r\n" % (len(whole), whole), chunked),
        make.record(b"<p>unpacked by the crawler", chunked),
    ]
    *errors, first, second = read_pages(write("a.warc", b"".join(records)))
    for error, cause in zip(errors, ("limit of 32 MB", "packed content", "longer than it says"), strict=True):
        assert cause in str(error)
    assert (first.html[:8], second.html, capsys.readouterr().err) == ("<p>whole", "<p>unpacked by the crawler", "")


def test_a_long_line_costs_only_itself(write, monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE_BYTES", 1 << 20)
    lines = (json.dumps({"url": "u", "text": text}) for text in ("a" * (3 << 20), "kept"))
    error, page = read_pages(write("p.jsonl", "\n".join(lines)))
    assert ("line 1: over the limit" in str(error), page.text) == (True, "kept")


@pytest.mark.parametrize("read", [TermList.read, read_records])
def test_lists_have_limits(write, make, monkeypatch, read):
    with pytest.raises(InputError, match="5,000,000 lines"):
        read(write("a.txt.gz", make.packed(b"a\n", 11)))
    with pytest.raises(InputError, match="not a text file"):
        read(write("a.txt", BINARY))
    monkeypatch.setattr(files, "MAX_BYTES", 1 << 20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(write("a.txt", b"a" * (2 << 20)))


@pytest.mark.parametrize(
    ("topic", "content", "cause"),
    [
        ("words", BINARY, "not UTF-8"),
        ("words", 'stop_words = ["a", ', "end of document"),
        ("words", "a = " + "[" * 5000, "nested"),
        ("words", "#" * (5 << 20), "limit of 4 MB"),
        ("words", 'stop_words = "the"', "'stop_words' must be a list of words"),
        ("words", 'inflections = [["s"]]', "must be a pair"),
        ("words", "stemmer = 3", "text in quotes"),
        ("jobs", "[headings]\nnice = [1]", "'headings' must be a table"),
        ("sites", '[weights]\na = "1"', "a number"),
    ],
    ids=range(9),
)
def test_a_bad_pattern_file_is_named(write, monkeypatch, topic, content, cause):
    monkeypatch.setenv("GLEANERY_PATTERNS", str(write(f"mine/en/{topic}.toml", content).parents[1]))
    with pytest.raises(SettingsError, match=f"{topic}.toml.*{cause}"):
        load_patterns("en", topic)


def test_each_bundled_pattern_file_would_pass_as_a_users_own(write, monkeypatch, tmp_path, request):
    monkeypatch.setenv("GLEANERY_PATTERNS", str(tmp_path))
    for path in (request.config.rootpath / "patterns").glob("*/*.toml"):
        write(f"{path.parent.name}/{path.name}", path.read_bytes())
        assert load_patterns(path.parent.name, path.stem)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"degree": "Bachelor"}, """"degree" is 'Bachelor'; write null or one of vocational,"""),
        ({"years": "3"}, "a number without quotes"),
        ({"skills": [{"label": "SQL", "need": "must"}]}, '"need" is'),
        ({"languages": [{"code": "en", "level": "expert"}]}, '"level" is'),
        ({"date": "14.03.2026"}, "year-month-day"),
    ],
)
def test_a_misspelled_correction_is_no_wrong_result(write, fields, cause):
    with pytest.raises(InputError, match=cause):
        compare([{"id": 1, "date": "2026-03-14"}], read_records(write("c.jsonl", json.dumps({"id": 1} | fields))), None)


def test_corrections_may_be_a_json_array(write):
    assert read_records(write("c.json", json.dumps([{"id": 1}, {"id": 2}], indent=2))) == [{"id": 1}, {"id": 2}]


def test_a_sheet_of_notes_holds_no_adverts(tmp_path):
    book = openpyxl.Workbook()
    for title, cells in (("Read me", ["Exported by", "Kim"]), ("Jobs", ["description", "We need a baker"])):
        sheet = book.create_sheet(title)
        sheet["A1"], sheet["A2"] = cells
    book.save(path := tmp_path / "jobs.xlsx")
    assert [advert.page.text for advert in read_adverts(path)] == ["We need a baker"]


def test_bad_tracks_cost_only_themselves(capped, write):
    starts = {"mp3": b"ID3\4\0\0\x7f\x7f\x7f\x7f", "flac": b"fLaC\4\xff\xff\xff", "m4a": b"\0\0\0\x08ftyp" + b"\x7f\0\0\0moov" * 5000, "wav": b"RIFF\xff\xff\xff\xffWAVE"}  # fmt: skip
    for kind, start in starts.items():
        paths = [write(f"music/{n}.{kind}", content) for n, content in enumerate((b"", BINARY, start, start + BINARY))]
    done = capped(
        "lyrics", "--library", paths[0].parent, "--offline", "--no-lrclib", "--engine", "wikipedia", "--format", "jsonl"
    )
    assert (done.status, len(done.rows)) == (1, 16)
    assert {row["status"] for row in done.rows} <= {"failed", "untagged"}
