"""Generated directories: every layout in every country, with gaps and distractions."""

import random
import re
import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.profiles import ProfileExtractor
from gleanery.web import Page

MADE_UP = runpy.run_path(str(Path(__file__).with_name("directories.py")))
COUNTRIES, LAYOUTS, entries, directory = map(MADE_UP.get, ("COUNTRIES", "LAYOUTS", "entries", "directory"))


@pytest.fixture(scope="module")
def extractor():
    return ProfileExtractor()


def words(text):
    return re.findall(r"\w+", text or "")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_generated_directories(extractor, layout):
    right = wanted = found = 0
    for code, country in COUNTRIES.items():
        chance = random.Random(layout + code)
        listed = entries(country, chance.choice([3, 5, 9, 14]), chance)
        html = directory(layout, country, listed, chance, sections=chance.choice([1, 3]) if len(listed) > 5 else 1)
        profiles = extractor.extract(Page("https://site.example/list", html=html)).profiles
        got = [(p.name, p.type, words(p.address), p.phones + p.mobiles, p.fax, p.emails) for p in profiles]
        for one in listed:
            contacts = ([value] * bool(value) for value in (one.phone, one.fax, one.email))
            right += (one.name, "business", words(f"{one.street} {one.town}"), *contacts) in got
        wanted, found = wanted + len(listed), found + len(got)
    assert right >= 0.95 * max(wanted, found)


@pytest.mark.parametrize("code", COUNTRIES)
def test_the_region_is_inferred(extractor, code):
    chance = random.Random(code)
    html = directory("cards", COUNTRIES[code], entries(COUNTRIES[code], 8, chance), chance)
    assert extractor.extract(Page("saved.html", html=html)).region == code


def test_a_long_list(extractor):
    chance = random.Random(1)
    listed = entries(COUNTRIES["US"], 2000, chance)
    answer = extractor.extract(Page("long.html", html=directory("three rows", COUNTRIES["US"], listed, chance)))
    assert [profile.name for profile in answer.profiles] == [one.name for one in listed]


@pytest.mark.parametrize("layout", ["bare lines", "a person's row", "spanned rows", "headings", "name last"])
def test_no_entry_of_a_long_list_is_lost(extractor, layout):
    for seed in range(8):
        chance = random.Random(seed)
        listed = entries(COUNTRIES["GB"], 120, chance)
        html = directory(layout, COUNTRIES["GB"], listed, chance, sections=1 + seed % 3)
        assert [one.name for one in extractor.extract(Page("a.html", html=html)).profiles] == [e.name for e in listed]


def test_firms_and_persons_in_turn_with_like_contacts_are_all_entries(extractor):
    names = ["Zorbla Ltd", "Jane Sample", "Quentix Optics Ltd", "John Mockton"]
    html = "".join(f"<p>{name}<br>1{n} Sample Road<br>Phone: 020 7946 010{n}</p>" for n, name in enumerate(names))
    assert [one.name for one in extractor.extract(Page("a.html", html=html)).profiles] == names


def test_an_empty_row_under_a_tall_cell_shifts_no_column(extractor):
    row = "<tr><td rowspan=2>{0} Ltd<td>020 7946 010{1}<td>020 7946 020{1}<tr><td><td>"
    rows = "".join(row.format(name, number) for number, name in enumerate(["Zorbla", "Quentix", "Murvel"]))
    html = f"<html lang=en-GB><table><tr><th>Company<th>Phone<th>Fax{rows}</table>"
    profiles = extractor.extract(Page("a.html", html=html)).profiles
    assert [(one.phones, one.fax) for one in profiles] == [
        ([f"020 7946 010{n}"], [f"020 7946 020{n}"]) for n in range(3)
    ]


FRAGMENTS = [
    *"<p> <br> <div> </div> <table> <tr> <td> <th> </table> <dl> <dt> <dd> <b> </b> <h1> </h1> <li> <hr>".split(),  # noqa: SIM905
    *("<td rowspan=3 colspan=x>", "<a href=mailto:a@b.example>", "<a href=tel:+1>", "<a href=http://[>", "</a>"),
    *("<span class=name>", "<span class=address>", "</span>", "<footer>", "<div itemscope>", "<i itemprop=name>"),
    *("Zorbla Ltd", "Jane Doe", "Phone", "Name", "Address", "Fax:", ":", ", ", " - ", "(", ")", "\u200b", "İ", "©"),
    *("415-555-0101", "+44 20 7946 0101", "1 Sample Road", "Mockville, CA 94001", "4020 Musterort", "a@b.example", "7"),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60), st.integers(1, 4))
def test_any_markup_is_safe(extractor, fragments, times):
    answer = extractor.extract(Page("any.html", html="".join(fragments) * times))
    assert answer.error is None
    assert all(profile.name.strip() for profile in answer.profiles)
