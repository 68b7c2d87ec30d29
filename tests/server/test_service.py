import json
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import pytest
from fastapi import HTTPException

from gleanery import Thesaurus
from gleanery.server import lanes

TOKEN = "a-token-for-this-test"
SONG = "The ferry leaves at break of day<br>With lanterns on the rail<br>The gulls are crying in the bay<br>To chase a sail"
FIRMS = "".join(
    f"<p><b>{name} Ltd</b><br>{n} Sample Road<br>Sampleton AB1 2DE<br>Tel. 020 7946 000{n}</p>"
    for n, name in enumerate(["Mock Mill", "Dummy Dairy"], 1)
)


def post(client, task, **body):
    reply = client.post(f"/api/{task}", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


@pytest.fixture(scope="module")
def concept(town):
    """One with a parent, and no namesake."""
    opened = Thesaurus(town)
    return next(
        one for one in opened if one.broader and one.alt_labels.get("en") and len(opened.find(one.label("en"))) == 1
    )


def test_map_answers_as_the_command_does(client, run, concept):
    terms = [concept.label("en"), f"old {concept.label('en')}"]
    printed = run("map", *terms, "-t", "town", "--format", "jsonl", GLEANERY_HOME=str(client.home)).rows
    assert post(client, "map", terms=terms, thesaurus="town") == printed
    assert client.get("/health").json()["status"] == "ok"
    assert client.get("/api/thesauri").json() == ["skills", "town"]


def test_the_other_tasks(client):
    assert (
        post(client, "align", versions=["a red fox", {"source": "b", "text": "a red box"}, "a red fox"])["text"]
        == "a red fox"
    )
    assert post(client, "lyrics", pages=[{"content": SONG}])["text"] == SONG.replace("<br>", "\n")
    entry = '<li><a href="https://kettles.test">Kettles</a> - Shop for teapots and tea.</li>'
    assert (
        post(client, "site", site="kettles.test", pages=[{"content": entry}])["summary"] == "Shop for teapots and tea."
    )
    offer, missing = post(client, "job", pages=[{"content": "Developer\nRequirements:\nStrong Java skills"}, {}])
    assert (offer["skills"][0]["label"], offer["skills"][0]["level"], bool(missing["error"])) == (
        "Java",
        "expert",
        True,
    )
    assert post(client, "skills", texts=["You know Postgres"])[0]["concepts"][0]["label"] == "PostgreSQL"
    [merged] = post(client, "profiles", pages=[{"content": FIRMS}] * 2, merge=True)
    assert [profile["name"] for profile in merged["profiles"]] == ["Mock Mill Ltd", "Dummy Dairy Ltd"]


def test_reconciliation(client, concept):
    manifest, label = client.get("/reconcile/town").json(), concept.label("en")
    queries = {
        "a": {"query": label},
        "b": {"query": f"old {label}", "limit": 2},
        "c": {"query": label, "type": "urn:other"},
    }
    results = client.post("/reconcile/town", data={"queries": json.dumps(queries)}).json()
    assert [(one["id"], one["match"]) for one in results["a"]["result"]] == [(concept.iri, True)]
    assert len(results["b"]["result"]) in (1, 2) and not any(one["match"] for one in results["b"]["result"])
    assert results["c"] == {"result": []}
    assert client.get("/reconcile/town", params={"queries": json.dumps(queries)}).json() == results
    extend = {"ids": [concept.iri, "urn:gone"], "properties": [{"id": "broader"}, {"id": "altLabel"}]}
    rows = client.post("/reconcile/town", data={"extend": json.dumps(extend)}).json()["rows"]
    assert [one["id"] for one in rows[concept.iri]["broader"]] == concept.broader
    assert (
        rows[concept.iri]["altLabel"][0] == {"str": concept.alt_labels["en"][0]} and rows["urn:gone"]["broader"] == []
    )
    suggest = manifest["suggest"]["entity"]
    found = client.get(suggest["service_url"] + suggest["service_path"], params={"prefix": label[:-1]}).json()["result"]
    assert concept.iri in [one["id"] for one in found]
    preview = client.get(manifest["preview"]["url"].partition("?")[0], params={"id": concept.iri})
    assert f"<h1>{label}</h1>" in preview.text and "default-src 'none'" in preview.headers["content-security-policy"]
    assert client.post("/reconcile/town", data={"queries": "{"}).status_code == 400


def test_clients_name_no_file_and_no_private_address(start, serve, town, tmp_path):
    server = serve({"/": '<meta name="description" content="A secret">' + FIRMS})
    client = start(GLEANERY_ALLOW_PRIVATE="1", GLEANERY_WIKIPEDIA_URL=serve({}).url)
    assert client.post("/api/map", json={"terms": ["a"], "thesaurus": "../" + town.name}).status_code == 404
    for address in (town.as_uri(), str(town)):
        assert client.post("/api/job", json={"pages": [{"url": address}]}).status_code == 422
    assert "private" in post(client, "job", pages=[{"url": server.url}])[0]["error"]
    assert post(client, "site", site=server.url, pages=[{"content": "nothing"}])["summary"] is None
    post(
        client,
        "profiles",
        pages=[{"url": server.url, "content": FIRMS + '<a rel="next" href="/2">Next</a>'}],
        follow=True,
    )
    assert server.visits == []


def test_host_and_origin(client):
    assert client.get("/health", headers={"Host": "rebound.example"}).status_code == 400
    for origin in ("https://other.example", "null", "http://localhost.other.example"):
        reply = client.post("/reconcile/town", data={"queries": "{}"}, headers={"Origin": origin})
        assert reply.status_code == 403 and "access-control-allow-origin" not in reply.headers
    refine = "http://127.0.0.1:3333"
    assert client.get("/reconcile/town", headers={"Origin": refine}).headers["access-control-allow-origin"] == refine


def test_a_token(start, run):
    assert "GLEANERY_TOKEN" in run("serve", "--host", "192.0.2.1").err
    client = start("--allow-host", "glean.example", "--allow-origin", "https://refine.example/", GLEANERY_TOKEN=TOKEN)
    asked = [
        {},
        {"headers": {"Authorization": "Bearer wrong"}},
        {"headers": {"Authorization": f"Bearer {TOKEN}"}},
        {"auth": ("", TOKEN)},
    ]
    assert [client.get("/api/thesauri", **how).status_code for how in asked] == [401, 401, 200, 200]
    assert (
        client.get("/health", headers={"Host": "glean.example", "Origin": "https://refine.example"}).status_code == 200
    )


def test_limits(client):
    assert "body.terms" in client.post("/api/map", json={"terms": ["a"] * 1001}).json()["detail"]
    assert client.post("/api/map", json={"terms": ["a"], "thesaurus": "town", "lang": "xx"}).status_code == 400
    assert client.post("/reconcile/town", data={"queries": json.dumps({n: {} for n in range(1001)})}).status_code == 413
    chunks = (b" " * (1 << 20) for _ in range(33))
    assert client.post("/api/map", content=chunks, headers={"Content-Type": "application/json"}).status_code == 413
    surrogate = client.post(
        "/api/align", content=rb'{"versions": ["a \ud800"]}', headers={"Content-Type": "application/json"}
    )
    assert surrogate.status_code in (200, 422)


def test_slow_tasks_do_not_hold_up_quick_ones(start, serve):
    release, arrived = threading.Event(), threading.Semaphore(0)
    server = serve({"/slow": lambda _: (arrived.release(), release.wait(60), "<p>late</p>")[2]})
    client = start("--allow-private")
    post(client, "map", terms=["Java"])
    with ThreadPoolExecutor(lanes.SLOW_THREADS + 1) as threads:
        slow = [
            threads.submit(post, client, "job", pages=[{"url": f"{server.url}/slow?{n}"}])
            for n in range(lanes.SLOW_THREADS + 1)
        ]
        assert all(arrived.acquire(timeout=60) for _ in range(lanes.SLOW_THREADS))
        assert post(client, "map", terms=["Java"])[0]["accepted"]["label"] == "Java"
        assert not any(one.done() for one in slow)
        release.set()


def test_a_full_lane_refuses(monkeypatch):
    monkeypatch.setattr(lanes, "MAX_WAITING", 0)
    lane, release = lanes.Lane(1), threading.Event()

    async def crowd():
        async with anyio.create_task_group() as group:
            group.start_soon(lane.answer, release.wait)
            await anyio.wait_all_tasks_blocked()
            with pytest.raises(HTTPException, match="429"):
                await lane.answer(list)
            release.set()

    anyio.run(crowd)


def test_schemathesis_finds_no_server_error(client, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.name" = "town"\n', encoding="utf-8")
    command = [shutil.which("st", path=Path(sys.executable).parent), "run", f"{client.base_url}/openapi.json"]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--max-examples", "15", "--seed", "1"]
    done = subprocess.run(
        [*command, "--phases", "coverage,fuzzing", "--request-timeout", "120"],
        cwd=tmp_path,
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout.decode("utf-8", "replace")[-6000:]
