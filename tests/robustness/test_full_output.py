import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_results_that_cannot_be_printed_are_an_error(write):
    command = [sys.executable, "-m", "gleanery", "page", write("a.html", "<p>a"), "--format", "jsonl"]
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, env=os.environ | {"PYTHONUNBUFFERED": ""}, check=False
        )
    assert (done.returncode, done.stderr) == (2, b"error: the output: No space left on device\n")
