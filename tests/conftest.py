import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import HealthCheck, settings

from gleanery import LocalIndex, ModelError, read_pages
from gleanery.text import models
from gleanery.web import pace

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
        for name in [name for name in os.environ if name.startswith("GLEANERY_") or name.lower().endswith("_proxy")]:
            patch.delenv(name)
        patch.setenv("GLEANERY_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("GLEANERY_MODEL", "none")
        patch.setenv("GLEANERY_LRCLIB_URL", "unset")  # a test that forgets its server must not reach the real one
        patch.setenv("GLEANERY_HOST_DELAY", "0")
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


@pytest.fixture(scope="session")
def need():
    """Skips a test without a program that it needs, except in CI."""

    def check(present, what):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}; .ci/run installs it")

    return check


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


class Visit(BaseHTTPRequestHandler):
    """One request to a test server, as its routes and its log see it."""

    def do_GET(self):
        self.time, self.params = time.monotonic(), dict(parse_qsl(urlsplit(self.path).query))
        self.params |= json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.visits.append(self)
        route = self.server.routes.get(urlsplit(self.path).path, (404, "not here"))
        if isinstance(route, list):  # replies in turn; the last one stays
            route = route.pop(0) if len(route) > 1 else route[0]
        with suppress(OSError):
            if (reply := route(self) if callable(route) else route) is not None:
                self.reply(*reply if isinstance(reply, tuple) else (200, reply))

    do_POST = do_GET  # noqa: N815

    def reply(self, status, body, headers=None):
        body = json.dumps(body) if isinstance(body, dict) else body
        body = body.encode("utf-8") if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, routes, tls=None, address="127.0.0.1"):
        super().__init__((address, 0), Visit)
        self.routes, self.visits = routes, []
        self.url = f"http{'s' if tls else ''}://{address}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [urlsplit(visit.path).path for visit in self.visits]

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture
def serve(home, monkeypatch):
    """Starts servers on loopback. A route is a body, (status, body[, headers]), a function or a list of those."""
    monkeypatch.setattr(pace, "FIRST_BACKOFF", 0.01)
    started = []

    def start(routes, tls=None, address="127.0.0.1"):
        started.append(Server(routes, tls, address))
        return started[-1]

    yield start
    for server in started:
        server.stop()
