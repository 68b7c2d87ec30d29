"""On the PYTHONPATH of a command and its workers, it gives the parser the faults that a word in a page asks for."""

import os
import re
import time
from pathlib import Path

from gleanery.web.document import Document

parse = Document.__init__


def faulty(self, html, *rest):
    if log := os.environ.get("PARSED"):
        number = "".join(re.findall(r"Firm (\d+)", html)[:1])
        with Path(log).open("a", encoding="utf-8") as file:
            file.write(f"{os.getpid()} {number}\n")
    if "CRASH" in html:
        os._exit(139)
    if "HANG" in html:
        re.match(r"(a+)+b", "a" * 99)  # it holds the interpreter's lock
    if "FAULT" in html:
        raise IndexError("out of range")
    while "WAIT" in html and Path(os.environ.get("GATE", "no gate")).exists():
        Path(os.environ["GATE"] + ".pid").write_text(str(os.getpid()), encoding="utf-8")
        time.sleep(0.05)
    parse(self, html, *rest)


Document.__init__ = faulty
