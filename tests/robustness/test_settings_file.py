from concurrent.futures import ThreadPoolExecutor

import pytest

from gleanery import GleaneryError, settings


def test_changes_at_the_same_moment_all_hold(home):
    names = ["contact", "model", "engine", "thesaurus", "brave_key", "serper_key"]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: settings.save({name: "x"}), names))
    assert settings.file().read_text(encoding="utf-8").count('"x"') == len(names)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("model = " + "[" * 5000, "nested"), ("#" * (5 << 20), "limit of 4 MB"), (bytes(range(256)), "not a text file")],
    ids=range(3),
)
def test_a_bad_file_is_named(home, write, content, cause):
    write("home/settings.toml", content)
    with pytest.raises(GleaneryError, match=f"settings.toml.*{cause}"):
        settings.setting("index")
