import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import openpyxl
import pytest

_CAPPED = """
import resource, runpy, sys
for name, value in (("AS", 3 << 30), ("CPU", 60), ("CORE", 0), ("FSIZE", int(sys.argv.pop(1)))):
    resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))
runpy.run_module("gleanery", run_name="__main__")
"""


@pytest.fixture
def capped():
    """Runs the real command with little memory and time. A write past `room` bytes fails, as on a full disk."""
    if sys.platform != "linux":
        pytest.skip("needs the resource limits of Linux")

    def run_command(*arguments, room=1 << 30):
        command = [sys.executable, "-B", "-c", _CAPPED, str(room), *map(str, arguments)]
        # The stack and heap of each thread count against the cap.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
        done = subprocess.run(command, input="", env=environment, capture_output=True, encoding="utf-8", check=False)
        assert "Traceback" not in done.stderr, done.stderr
        return SimpleNamespace(
            status=done.returncode,
            errors=[line for line in done.stderr.splitlines() if line.startswith("error: ")],
            rows=[json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")],
        )

    return run_command


@pytest.fixture(scope="session")
def make():
    """Builders of archives."""

    def packed(unit, megabytes, start=b""):
        return gzip.compress(start) + gzip.compress(unit * ((1 << 20) // len(unit))) * megabytes

    def zipped(members, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, method)
        return stream.getvalue()

    def workbook_parts(rows, after="", shared="<sst/>"):
        openpyxl.Workbook().save(stream := io.BytesIO())
        with zipfile.ZipFile(stream) as empty:
            parts = {name: empty.read(name) for name in empty.namelist() if not name.startswith("docProps")}
        sheet = f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>"
        return parts | {"xl/worksheets/sheet1.xml": sheet.encode(), "xl/sharedStrings.xml": shared.encode()}

    def record(body, headers="", url="http://a.example/", missing=0):
        reply = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{headers}\r\n".encode() + body
        start = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(reply) - missing}"
        return f"{start}\r\n\r\n".encode() + reply + b"\r\n\r\n"

    return SimpleNamespace(
        packed=packed,
        zipped=zipped,
        workbook_parts=workbook_parts,
        workbook=lambda *parts, **named: zipped(workbook_parts(*parts, **named)),
        record=record,
    )
