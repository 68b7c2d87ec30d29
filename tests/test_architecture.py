import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src/gleanery"


def test_imports_point_down_the_table():
    rows = re.findall(r"^\| ((?:`\w+/`,? )+)\|", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.M)
    depth = {name: number for number, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    assert set(depth) == {path.parent.name for path in SOURCE.glob("*/__init__.py")}
    upward = []
    for path in set(SOURCE.rglob("*.py")) - set(SOURCE.glob("__*__.py")):
        own = path.relative_to(SOURCE).parts[0]
        imported = set(re.findall(r"from gleanery(?:\.| import )(\w+)", path.read_text(encoding="utf-8")))
        upward += [(path, name) for name in imported & depth.keys() - {own} if depth[name] <= depth.get(own, len(rows))]
    assert not upward
