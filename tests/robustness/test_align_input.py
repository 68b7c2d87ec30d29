import json


def test_a_deep_record_costs_only_itself(run, write):
    lines = '{"id":' + "[" * 500 + "]" * 500 + ',"versions":["a"]}\n{"id":2,"versions":["a fox"]}'
    done = run("align", "-i", write("a.jsonl", lines), "--lang", "none", "--format", "jsonl")
    assert (done.status, [row["text"] for row in done.rows]) == (1, [None, "a fox"])


def test_a_json_array_is_read(run, write):
    path = write("a.json", json.dumps([{"id": 1, "versions": ["a fox"]}], indent=2))
    assert run("align", "-i", path, "--lang", "none", "--format", "jsonl").rows[0]["text"] == "a fox"
