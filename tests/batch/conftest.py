import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

PAGE = """<html><body><nav><a href="/">Home</a></nav><p>Trade Guild</p><p>Our members</p><p>Since 1900</p>
<p><b>Firm {n} Ltd</b><br>{n} Sample Road<br>Sampleton AB1 2DE<br>Tel. 020 7946 0{n:03}</p>
<p><b>Mock Mill Ltd</b><br>2 Mill Lane<br>Sampleton AB1 2DE<br>Tel. 020 7946 0999</p><!-- {word} --></body></html>"""


@pytest.fixture
def pages(write):
    """A folder of directory pages. `words` maps a page's number to a fault of trouble/sitecustomize.py."""

    def write_pages(count, words=None):
        paths = [write(f"pages/{n:03}.html", PAGE.format(n=n, word=(words or {}).get(n, ""))) for n in range(count)]
        return paths[0].parent

    return write_pages


class Trouble:
    """The environment with the faults. A page that says WAIT holds its worker until `open_gate`."""

    def __init__(self, folder):
        self._gate, self._log, self._started = folder / "gate", folder / "parsed.log", []
        self._gate.touch()
        paths = [str(Path(__file__).with_name("trouble")), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.variables = {"PYTHONPATH": os.pathsep.join(paths), "GATE": str(self._gate), "PARSED": str(self._log)}

    def start(self, module, *arguments, **streams):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        self._started.append(subprocess.Popen(command, env=os.environ | self.variables, **streams))
        return self._started[-1]

    def until(self, found):
        deadline = time.monotonic() + 120
        while not (value := found()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return value

    def waiting_worker(self):
        path = self._gate.with_suffix(".pid")
        return int(self.until(lambda: path.exists() and path.read_text(encoding="utf-8")))

    def open_gate(self):
        self._gate.unlink()

    def parsed(self):
        """The process and the number of each page that was parsed since the last call."""
        lines = self._log.read_text(encoding="utf-8").splitlines()
        self._log.unlink()
        return [tuple(map(int, line.split())) for line in lines]

    def stop(self):
        for process in self._started:
            process.terminate()
            process.wait()


@pytest.fixture
def trouble(tmp_path, home):
    yield (made := Trouble(tmp_path))
    made.stop()
