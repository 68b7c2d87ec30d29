"""The command, its files, and whole directories on a server."""

import csv
import dataclasses
import json
from xml.etree import ElementTree

import openpyxl
import pytest

from gleanery import Fetcher, InputError, LocalIndex, Page, SettingsError
from gleanery.profiles import Profile, ProfileExtractor, save_profiles


def card(name, number, link=""):
    title = f'<a href="{link}">{name}</a>' if link else name
    return f"<div><h3>{title}</h3><p>Sector: Shops<p>{number} Sample Road<br>Sampleton, MA 0100{number}<p>(415) 555-010{number}</div>"


def detail(name, number):
    return f"<title>{name}</title><h1>{name}</h1><p>(415) 555-010{number}<br>Fax: (415) 555-019{number}<br>hi{number}@firm.example"


LIST = card("Zorbla", 1) + card("Quentix", 2)


@pytest.fixture
def site(serve):
    def page(*numbers, more=""):
        return "".join(card(f"Firm{'abcdefg'[n]} Ltd", n, f"/firm/{n}") for n in numbers) + more

    return serve(
        {
            "/": '<nav><a href="/imprint">Imprint</a></nav><h1>Trades</h1><ul><li><a href="/t/food">Food</a> (4)'
            '<li><a href="/t/cars">Cars</a> (2)<li><a href="https://elsewhere.example/">Partner</a></ul>',
            "/t/food": page(1, 2, more='<p>1 <a href="/t/food/2">2</a> <a href="/t/food/2">Next</a>'),
            "/t/food/2": page(3, 4, more='<p><a href="/t/food">1</a> 2'),
            "/t/cars": '<p><a href="/t/cars/a">A</a> <a href="/t/cars/b">B</a> <a href="/t/cars/c">C</a>',
            "/t/cars/a": page(4, 5),
            "/t/cars/b": page(6),
            "/t/cars/c": (500, "broken"),
            **{f"/firm/{n}": detail(f"Firm{'abcdefg'[n]} Ltd", n) for n in range(1, 7)},
        }
    )


def test_the_library_and_the_command_agree(run, write):
    path = write("list.html", LIST)
    done = run("profiles", path, path, "--format", "jsonl", "--offline")
    assert done.rows == [dataclasses.asdict(ProfileExtractor().extract(path))] * 2
    assert (done.status, done.rows[0]["kind"], done.rows[0]["region"]) == (0, "list", "US")


def test_readable_output_and_explanation(run, write):
    out = run("profiles", write("list.html", LIST + '<a rel="next" href="2.html">More</a>'), "--explain").out
    for text in ("2 profiles", "(415) 555-0101 (+14155550101)", "body/div/h3", "2 times", "chosen", "--follow"):
        assert text in out


def test_a_bad_page_costs_only_itself(run, write, tmp_path):
    pages = [write("a.html", b"\0\1"), tmp_path / "gone.html", "https://a.example/", write("b.html", LIST)]
    done = run("profiles", *pages, "--format", "jsonl", "--offline")
    assert [(bool(row["error"]), len(row["profiles"])) for row in done.rows] == [(True, 0)] * 3 + [(False, 2)]
    assert done.status == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--region", "Austria"], "no region"),
        (["-o", "out.pdf"], "must end in"),
        (["--search", "x"], "needs an engine"),
    ],
)
def test_bad_usage(run, write, arguments, message):
    done = run("profiles", write("list.html", LIST), *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_the_given_region_wins():
    page = Page("list", html="<p>Zorbla<br>0732 771101<p>Quentix<br>0732 771102")
    assert ProfileExtractor(region="at").extract(page).profiles[0].e164 == {"0732 771101": "+43732771101"}
    assert ProfileExtractor().extract(page).profiles[0].phones == ["0732 771101"]


def test_a_saved_page_is_followed_only_if_it_names_its_site(write, site):
    page = card("Firmb Ltd", 1, "/firm/1") + card("Firmc Ltd", 2) + '<a href="/t/food/2">Next</a>'
    extractor = ProfileExtractor(follow=True, fetcher=Fetcher(allow_private=True))
    lost = extractor.extract(write("lost.html", page))
    assert (lost.unvisited, len(lost.profiles), len(lost.warnings)) == (["/t/food/2"], 2, 1)
    named = extractor.extract(write("named.html", f'<link rel="canonical" href="{site.url}/t/food">{page}'))
    assert [len(profile.emails) for profile in named.profiles] == [1, 0, 1, 1]


def test_misuse_of_the_library(write, monkeypatch):
    write("a.html", LIST)
    folder = write("b.html", LIST).parent
    with pytest.raises(InputError, match="extract_many"):
        ProfileExtractor().extract(folder)
    monkeypatch.setenv("GLEANERY_PATTERNS", str(write("own/en/profiles.toml", "roles = 3").parents[1]))
    with pytest.raises(SettingsError, match="list of words"):
        ProfileExtractor()


def test_categories_get_concepts(run, write, town):
    (row,) = run("profiles", write("list.html", LIST), "-t", town, "--format", "jsonl").rows
    assert [concept["label"] for concept in row["profiles"][0]["concepts"]] == ["shops"]


def test_following_a_directory(run, site):
    (row,) = run("profiles", f"{site.url}/", "--follow", "--format", "jsonl").rows
    profiles = sorted(row["profiles"], key=lambda profile: profile["name"])
    assert [(one["name"][4], one["emails"]) for one in profiles] == [
        (c, [f"hi{n}@firm.example"]) for n, c in enumerate("bcdefg", 1)
    ]
    assert (profiles[0]["address"], profiles[0]["fax"]) == ("1 Sample Road, Sampleton, MA 01001", ["(415) 555-0191"])
    assert profiles[0]["sources"] == [f"{site.url}/t/food", f"{site.url}/firm/1"]
    assert row["unvisited"] == [f"{site.url}/t/cars/c"]
    assert "not read" in row["warnings"][0]
    assert "/imprint" not in site.paths


def test_the_page_limit_says_what_it_left(site):
    answer = ProfileExtractor(follow=True, max_pages=3).extract(f"{site.url}/t/food")
    assert len([path for path in site.paths if path != "/robots.txt"]) == 3
    assert (len(answer.profiles), answer.unvisited) == (4, [f"{site.url}/firm/{n}" for n in (2, 3, 4)])
    assert "3 unvisited" in answer.warnings[0]


def test_without_following_more_pages_are_named(site):
    assert ProfileExtractor().extract(f"{site.url}/t/food").unvisited == [f"{site.url}/t/food/2"]


def test_searching_and_merging(run, site, serve):
    hits = [{"url": f"{site.url}{path}", "title": "Firms in Sampleton"} for path in ("/t/food", "/firm/1")]
    engine = serve({"/search": [{"results": hits}, {"results": []}]})
    arguments = ["--search", "firms in Sampleton", "--engine", "searxng", "--merge", "--allow-private"]
    (row,) = run("profiles", *arguments, "--format", "jsonl", GLEANERY_SEARXNG_URL=engine.url).rows
    assert [(one["name"], len(one["sources"])) for one in row["profiles"]] == [("Firmb Ltd", 2), ("Firmc Ltd", 1)]
    assert engine.visits[0].params["q"].startswith("firms in sampleton")


def test_a_hit_is_not_trusted_with_a_private_address(site, serve, monkeypatch):
    hits = [{"url": f"{site.url}/t/food", "title": "Firms"}]
    monkeypatch.setenv("GLEANERY_SEARXNG_URL", serve({"/search": [{"results": hits}, {"results": []}]}).url)
    (answer,) = ProfileExtractor(follow=True).search("firms", "searxng")
    assert answer.error
    assert not site.visits


def test_a_failed_search_is_an_error(run, serve):
    engine = serve({"/search": (403, "no")})
    done = run("profiles", "--search", "firms", "--engine", "searxng", GLEANERY_SEARXNG_URL=engine.url)
    assert done.status == 1
    assert "the search failed" in done.err


def test_searching_the_local_index(tmp_path):
    index = LocalIndex(tmp_path, create=True)
    index.add([Page("https://guide.example/", "Shops", "Shops in Sampleton", LIST)])
    extractor = ProfileExtractor(fetcher=Fetcher(offline=True))
    assert [len(answer.profiles) for answer in extractor.search("shops in Sampleton", index)] == [2]
    assert [answer.warnings for answer in extractor.search("unicorns", index)] == [["the search found no page"]]


def test_a_workbook_keeps_numbers_as_text(run, write, tmp_path):
    done = run("profiles", write("list.html", LIST), "-o", tmp_path / "out.xlsx")
    header, first, _ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    row = dict(zip(header, first, strict=True))
    assert (done.status, row["name"], row["postcode"], row["e164"]) == (0, "Zorbla", "01001", "+14155550101")


def test_a_failed_run_keeps_the_old_file(run, write):
    old = write("out.csv", "earlier")
    assert run("profiles", write("bad.html", b"\0"), "-o", old).status == 1
    assert old.read_text(encoding="utf-8") == "earlier"


ODD = Profile("=Zorbla <&> Söhne;\x01\nEND:VCARD", phones=["0732 1"], description="ü" * 80, other={'a"b': "c"})


def test_text_stays_text_in_every_format(tmp_path):
    def saved(kind):
        return save_profiles([ODD], tmp_path / f"out.{kind}").read_bytes()

    assert json.loads(saved("json")) == [json.loads(saved("jsonl"))] == [dataclasses.asdict(ODD)]
    (row,) = csv.DictReader(saved("csv").decode("utf-8-sig").splitlines(keepends=True))
    assert (row["name"], row['a"b']) == (f"'{ODD.name}", "c")
    (node,) = ElementTree.fromstring(saved("xml"))
    assert (node.findtext("name"), node.find("other").get("label")) == ("=Zorbla <&> Söhne; END:VCARD", 'a"b')
    lines = saved("vcf").split(b"\r\n")
    assert all(len(line) <= 75 for line in lines)
    unfolded = "\n".join(line.decode("utf-8") for line in lines).replace("\n ", "").splitlines()
    assert unfolded.count("END:VCARD") == 1
    assert {r"FN:=Zorbla <&> Söhne\; END:VCARD", "TEL;TYPE=WORK,VOICE:0732 1", f'NOTE:{"ü" * 80}\\na"b: c'} < set(
        unfolded
    )


def test_an_index_of_many_pages(serve):
    def index(n):
        return (
            f'<ul><li><a href="/f/{n}a">Zorbla</a><li><a href="/f/{n}b">Quentix</a></ul>'
            + f'<a href="/i/{n + 1}">Next</a>' * (n < 5)
        )

    firms = {
        f"/f/{n}{c}": detail(f"Firm{c}{'-vwxyz'[n]} Ltd", 2 * n - 1 - (c == "a")) for n in range(1, 6) for c in "ab"
    }
    site = serve({f"/i/{n}": index(n) for n in range(1, 6)} | firms)
    assert len(ProfileExtractor(follow=True).extract(f"{site.url}/i/1").profiles) == 10


def test_a_directory_whose_pages_all_fail_is_an_error(serve):
    site = serve({"/": '<ul><li><a href="/t/a">Food</a><li><a href="/t/b">Cars</a></ul>'})
    assert "2 of its pages" in ProfileExtractor(follow=True).extract(site.url).error
