import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gleanery import LocalIndex, ModelError, read_pages
from gleanery.text import models

DATA = Path(__file__).parent / "data"

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """One data folder for the run, so that a model is converted once. The user's settings stay out."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GLEANERY_")]:
            patch.delenv(name)
        patch.setenv("GLEANERY_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("GLEANERY_MODEL", "none")
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder."""
    monkeypatch.setenv("GLEANERY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def town():
    return DATA / "town.ttl"


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    built = LocalIndex(tmp_path_factory.mktemp("index"), create=True)
    built.add(read_pages(DATA / "pages.jsonl"))
    return built


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture(scope="session")
def real_model():
    """Gets a published model. Only CI downloads one; elsewhere it must be in the cache."""
    from huggingface_hub import try_to_load_from_cache

    def get(name):
        if not os.environ.get("CI") and not isinstance(try_to_load_from_cache(name, models.FILES[-1]), str):
            pytest.skip(f"{name} is not in the Hugging Face cache; set CI=true to download it")
        try:
            return models.prepare((name,))
        except ModelError as error:
            pytest.fail(str(error))

    return get


class Run:
    def __init__(self, done):
        self.status, self.raw = done.returncode, done.stdout
        self.out, self.err = (part.decode("utf-8", "replace") for part in (done.stdout, done.stderr))
        assert "Traceback" not in self.err, self.err

    @property
    def rows(self):
        return [json.loads(line) for line in self.raw.splitlines()]


@pytest.fixture
def run():
    """Runs the real command in a process of its own."""

    def run_command(*arguments, stdin=b"", **variables):
        command = [sys.executable, "-m", "gleanery", *map(str, arguments)]
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables
        return Run(subprocess.run(command, input=stdin, env=environment, capture_output=True, check=False))

    return run_command
