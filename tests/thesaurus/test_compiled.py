import os

import pytest

from gleanery import Thesaurus, ThesaurusError
from gleanery.thesaurus import registry


def test_compiled_once_and_again_after_a_change(home, write):
    path = write("t.csv", "label\napples\n")
    first = Thesaurus(path).folder
    made = (first / "thesaurus.sqlite").stat().st_mtime_ns
    assert (Thesaurus(path).folder / "thesaurus.sqlite").stat().st_mtime_ns == made

    before = path.stat()
    write("t.csv", "label\ngrapes\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # same size, same time
    assert [concept.label("en") for concept in Thesaurus(path)] == ["grapes"]
    assert first.exists()  # the run that made it a moment ago may still need it
    os.utime(first, (0, 0))
    Thesaurus(write("t.csv", "label\npears\n"))
    assert not first.exists()


def test_names(home, town):
    Thesaurus.add(town, lang="nl")
    assert registry.names() == ["skills", "town"]
    assert (Thesaurus("Town").source, Thesaurus("town").language()) == (town.resolve(), "nl")
    registry.remove("town")
    assert town.exists()
    with pytest.raises(ThesaurusError, match="neither a file nor the name"):
        Thesaurus("town")


def test_first_format_of_a_name_opens(home, town, write):
    source = town.resolve().as_posix()
    write("home/thesauri/mine.json", f'{{"format": 1, "source": "{source}", "lang": null}}')
    assert len(Thesaurus("mine")) == len(Thesaurus(town))


@pytest.mark.parametrize("name", ["../up", "skills", "a b"])
def test_unusable_names(home, town, name):
    with pytest.raises(ThesaurusError, match="name"):
        Thesaurus.add(town, name)


def test_moved_file_is_reported(home, write):
    path = write("t.csv", "label\napples\n")
    Thesaurus.add(path, "fruit")
    path.unlink()
    with pytest.raises(ThesaurusError, match="the file of 'fruit' is gone"):
        Thesaurus("fruit")


def test_default_is_the_setting_and_else_the_bundled_one(home, town, write):
    assert Thesaurus().name == "skills"
    write("home/settings.toml", f"thesaurus = '{town}'")
    assert Thesaurus().name == "town.ttl"
