import base64

import pytest
from fastapi.testclient import TestClient

from gleanery.server.app import create_app


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(), base_url="http://localhost") as started:
        yield started


def test_a_bad_table_is_refused_with_its_cause(client, make):
    shared = f"<sst><si><t>{'a' * 10**6}</t></si></sst>"
    for name, content, cause in (
        ("a.xlsx", b"", "not a readable xlsx"),
        ("a.xlsx", make.workbook('<row><c t="s"><v>0</v></c></row>' * 99, shared=shared), "300 times its size"),
        ("a.csv.gz", make.packed(b"a\n", 1000), "not a text file"),
        ("a.ods", b"PK", "save it as xlsx"),
        ("a.txt", b"a\n" * 6_000_000, "5,000,000 lines"),
    ):
        reply = client.post("/api/thesauri/skills/table", files={"file": (name, content)})
        assert reply.status_code == 400
        assert cause in reply.json()["detail"]


def test_a_bad_page_costs_only_itself(client):
    pages = [
        {"content": "<p>" + "<div>" * 10**5},
        {"base64": base64.b64encode(bytes(99)).decode()},
        {"content": "<p>a"},
    ]
    answers = client.post("/api/profiles", json={"pages": pages}).json()
    assert [bool(answer["error"]) for answer in answers] == [True, True, False]


def test_deep_json_is_refused(client):
    reply = client.post("/api/map", content="[" * 10**5, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 422)
