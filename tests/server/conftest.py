import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from gleanery import Thesaurus


@contextmanager
def serving(folder, *arguments, **variables):
    """The real command on a free port. It yields a client."""
    command = [sys.executable, "-m", "gleanery", "serve", "--port", "0", *arguments]
    with (folder / "server.log").open("w+", encoding="utf-8") as log:
        process = subprocess.Popen(
            command, env=os.environ | variables, stdout=log, stderr=subprocess.PIPE, encoding="utf-8"
        )
        try:
            address = re.search(r"http://[\d.:]+\d", process.stderr.readline())[0]
            threading.Thread(target=log.writelines, args=(process.stderr,), daemon=True).start()
            with httpx.Client(base_url=address, timeout=120) as client:
                yield client
        finally:
            process.kill()
            process.wait()


@pytest.fixture(scope="package")
def client(tmp_path_factory, town):
    """Offline, with the thesaurus "town"."""
    folder = tmp_path_factory.mktemp("served")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLEANERY_HOME", str(folder))
        Thesaurus.add(town, name="town")
    with serving(folder, "--offline", GLEANERY_HOME=str(folder), GLEANERY_LRCLIB_URL="http://127.0.0.1:9") as started:
        started.home = folder
        yield started


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments, **variables: stack.enter_context(serving(tmp_path, *arguments, **variables))
