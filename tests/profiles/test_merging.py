import copy

import pytest

from gleanery.profiles import Profile, merge_profiles

MILL = "12 Mill Road, Sampleton, CA 94001"


def entry(site, name="Zorbla Ltd", address=None, phone=None, **fields):
    return Profile(name, address=address, phones=[phone] * bool(phone), sources=[f"https://{site}.example/"], **fields)


def test_fragments_become_one_with_their_sources_and_conflicts():
    given = [
        entry("a", address=MILL, phone="415-555-0101", category="Bakery"),
        entry("other", "Quentix", "3 Mock Street", "415-555-0199"),
        entry("b", "ZORBLA", phone="+1 415 555 0101", emails=["hi@zorbla.example"], category="Cafe"),
        entry("c", address="12 Mill Rd, Sampleton", phone="415-555-0102", category="bakery"),
    ]
    before = copy.deepcopy(given)
    merged, other = merge_profiles(given)
    assert (merged.name, merged.address, merged.category) == ("Zorbla Ltd", MILL, "Bakery")
    assert (merged.phones, merged.emails) == (["415-555-0101", "415-555-0102"], ["hi@zorbla.example"])
    assert merged.sources == [f"https://{site}.example/" for site in "abc"]
    assert [(one.field, one.value, one.sources[0][8]) for one in merged.conflicts] == [
        *(("name", "ZORBLA", "b"), ("address", "12 Mill Rd, Sampleton", "c"), ("category", "Cafe", "b"))
    ]
    assert (other, given) == (given[1], before)


def test_the_aligner_finds_an_address_that_no_site_has_right():
    spellings = [
        "12 Mil Road, Sampleton, CA 94001",
        "12 Mill Road, Samplton, CA 94001",
        "12 Mill Rd, Sampleton, CA 94001",
    ]
    (merged,) = merge_profiles(
        entry(site, address=one, phone="415-555-0101") for site, one in zip("abc", spellings, strict=True)
    )
    assert (merged.address, merged.address_parts.city, len(merged.conflicts)) == (MILL, "Sampleton", 3)


def test_a_site_has_one_vote():
    categories = [("a", "Cafe")] * 3 + [("b", "Bakery"), ("c", "Bakery")]
    (merged,) = merge_profiles(entry(site, phone="415-555-0101", category=category) for site, category in categories)
    assert merged.category == "Bakery"


@pytest.mark.parametrize(
    "other",
    [
        entry("b", address="98 Mill Road, Sampleton, CA 94001", phone="800-555-0100"),
        entry("b", address="12 Mill Road, Mockville, CA 94555", phone="800-555-0100"),
        entry("b", address="12 Mock Street, Sampleton, CA 94001", phone="800-555-0100"),
        entry("b", address="Mockville", phone="800-555-0100"),
        entry("b", "Quentix Ltd", MILL, "800-555-0100"),
        entry("b"),
    ],
)
def test_branches_neighbours_and_mere_namesakes_stay_apart(other):
    assert len(merge_profiles([entry("a", address=MILL, phone="800-555-0100"), other])) == 2


def test_a_fragment_that_fits_two_branches_joins_neither():
    addresses = [None, MILL, "7 Mock Street, Mockville, CA 94555"]
    assert len(merge_profiles(entry("a", address=address, phone="800-555-0100") for address in addresses)) == 3


def test_colleagues_stay_apart():
    names = ["Jane Doe", "John Doe", "Dr Jane Doe", "Doe, Jane"]
    merged = merge_profiles(entry("a", name, MILL, "415-555-0101", type="person") for name in names)
    assert [(one.type, "John" in one.name) for one in merged] == [("person", False), ("person", True)]


def test_many_branches_of_one_name():
    branches = [
        entry(site, address=f"{n} Mill Road, Sampleton", phone="800-555-0100") for site in "ab" for n in range(500)
    ]
    assert [len(one.sources) for one in merge_profiles(branches)] == [2] * 500


def test_a_part_of_the_address_is_no_conflict():
    addresses = ("Sampleton, CA 94000", "12 Sample Road, Sampleton, CA 94000")
    [merged] = merge_profiles([Profile("Zorbla", address=address, phones=["415-555-0101"]) for address in addresses])
    assert (merged.address, merged.conflicts) == (addresses[1], [])
