import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = {
    f"{page.name}-{number}": code
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.S))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_python_examples_run(name, capsys):
    exec(EXAMPLES[name], {"__name__": "__main__"})
    assert capsys.readouterr().out.strip()


def test_the_walk_through(run, home, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(ROOT / "docs/example", tmp_path / "example"))
    said = {}
    for line in re.findall(r"^gleanery (.*)", (ROOT / "docs/walk-through.md").read_text(encoding="utf-8"), re.M):
        done = run(*shlex.split(line), stdin=b"1\n" * 9)
        assert done.status == 0, done.err
        said[line] = done.out
    assert "Duplicate preferred label: 1" in said["thesaurus check town"]
    assert "herons  goes under “birds”" in done.out
    table = list(csv.reader((folder / "done.csv").read_text(encoding="utf-8-sig").splitlines(), delimiter=";"))
    assert [(row[0], row[4], row[6]) for row in table[3:]] == [
        *(("0101", "bridges", "reviewed"), ("0102", "shops", "exact")),
        *(("0103", "machines", "reviewed"), ("0104", "birds", "reviewed"), ("0105", "bridges", "reviewed")),
        *(("0106", "shops", "reviewed"), ("0107", "birds", "reviewed"), ("0108", "", "reviewed")),
    ]
    changes = csv.DictReader((folder / "changes.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["replacement"], row["source"]) for row in changes] == [
        *(("clothes shops", "publisher"), ("bridges", "label"), ("shops", "hierarchy"))
    ]
