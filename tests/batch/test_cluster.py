"""A real Dask scheduler with two workers, on loopback."""

import json
import subprocess

import psutil
import pytest

JSONL = ("--format", "jsonl")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def scheduler(trouble, tmp_path):
    import distributed

    file = tmp_path / "scheduler.json"
    trouble.start("distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file)
    address = json.loads(trouble.until(lambda: file.exists() and file.read_bytes()))["address"]
    for _ in range(2):
        trouble.start("distributed.cli.dask_worker", address, *LOOPBACK, "--nthreads", 1, "--local-directory", tmp_path)
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, 120)
    return address


def test_the_same_rows_though_a_worker_is_killed(run, pages, trouble, scheduler, tmp_path):
    folder = pages(100, {60: "WAIT"})
    with (tmp_path / "rows.jsonl").open("wb") as rows:
        running = trouble.start(
            "gleanery", "profiles", folder, "--scheduler", scheduler, *JSONL, stdout=rows, stderr=subprocess.DEVNULL
        )
        worker = psutil.Process(trouble.waiting_worker())
        worker.parent().kill()  # its nanny, which would start it again
        worker.kill()
        trouble.open_gate()
        assert running.wait(120) == 0
    assert len({process for process, _ in trouble.parsed()}) == 2
    assert (tmp_path / "rows.jsonl").read_bytes() == run("profiles", folder, "--workers", 0, *JSONL).raw


def test_every_task_and_a_page_that_crashes(run, pages, scheduler, town, index):
    folder = pages(3, {1: "CRASH"})
    done = run("job", folder, "--scheduler", scheduler, "--no-propose", *JSONL)
    assert [bool(row["error"]) for row in done.rows] == [False, True, False]
    for call in (
        ("map", "-t", town, "tobacco shops", "oaks", "--engine", "local", "--index", index.folder),
        ("skills", "You know SQL", "We bake bread"),
        ("site", "example.org", "kettles.test", "--index", index.folder, "--offline"),
    ):
        shared = run(*call, "--scheduler", scheduler, *JSONL)
        assert len(shared.rows) == 2 and shared.raw == run(*call, *JSONL).raw
    other = run("job", folder / "000.html", "--scheduler", scheduler, GLEANERY_MODEL="another")
    assert other.status == 2 and "a worker has another" in other.err


def test_a_scheduler_that_is_not_there(run, pages):
    done = run("profiles", pages(1), "--scheduler", "nonsense://127.0.0.1")
    assert done.status == 2 and "no Dask scheduler answers" in done.err
