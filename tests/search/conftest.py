import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from gleanery.web import pace

START_SECONDS = 300


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.create_server(("127.0.0.1", 0)) as probe:
            return probe.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def running():
    """Runs a real server until the block ends."""

    @contextmanager
    def start(command, port, folder, user=None, **variables):
        with (folder / "server.log").open("wb") as log:
            environment = os.environ | variables
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log, user=user)
        try:
            for _ in range(10 * START_SECONDS):
                with socket.socket() as probe:
                    if process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            assert process.poll() is None, (folder / "server.log").read_text(encoding="utf-8")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
            process.wait()

    return start


@pytest.fixture(scope="session")
def cluster(need, free_port, running):
    """A client of the one OpenSearch that the tests start."""
    program = Path(os.environ.get("OPENSEARCH_HOME", "/usr/share/opensearch"))
    need(os.name == "posix" and (program / "bin/opensearch").is_file(), "OpenSearch (OPENSEARCH_HOME)")
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()  # it refuses to run as root
    with tempfile.TemporaryDirectory() as name:  # pytest's folders are closed to other users
        folder = Path(name)
        options = shutil.copytree(program / "config", folder / "config") / "jvm.options"
        lines = options.read_text(encoding="utf-8").splitlines()
        options.write_text("\n".join(line for line in lines if "logs/" not in line), encoding="utf-8")
        for path in (folder, *folder.rglob("*")) if user else ():
            shutil.chown(path, user)
        chosen = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": 0,
            "path.data": folder / "data",
            "path.logs": folder / "logs",
            "http.max_content_length": "5mb",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        command = [program / "bin/opensearch", *(f"-E{key}={value}" for key, value in chosen.items())]
        variables = {
            "OPENSEARCH_PATH_CONF": str(options.parent),
            "OPENSEARCH_TMPDIR": name,
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
        }
        with running(command, port, folder, user, **variables) as url, httpx.Client(base_url=url, timeout=60) as client:
            client.get("/_cluster/health?wait_for_status=green").raise_for_status()
            yield client


@pytest.fixture
def opensearch(cluster, home, monkeypatch):
    """Points the settings at an index that is not there yet, and gives its name."""
    monkeypatch.setattr(pace, "FIRST_BACKOFF", 0.01)
    monkeypatch.setenv("GLEANERY_OPENSEARCH_URL", str(cluster.base_url))
    monkeypatch.setenv("GLEANERY_OPENSEARCH_INDEX", name := uuid.uuid4().hex)
    yield name
    cluster.delete(f"/{name}")
