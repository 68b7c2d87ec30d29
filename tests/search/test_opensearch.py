"""What only OpenSearch has, against a real one. Its conda-forge build lacks the security plugin, so a proxy guards it."""

import base64
import json
import logging
import ssl
import threading
from dataclasses import astuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from gleanery import Fetcher, Page, Query, Searcher, SearchError, SettingsError, SiteSummariser
from gleanery.search import OpenSearchIndex
from gleanery.search.opensearch import index as index_module

USER, PASSWORD = "reader-7", "p@ss:w/örd%41"
TOKEN = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
OWLS = [Page(f"https://a.test/{number}", text=f"Owl number {number}.") for number in range(6)]
OWL = Query(("owl",))


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.paths.append(self.path)

        def forward(content=body):
            kind = {"Content-Type": self.headers["Content-Type"]}
            reply = proxy.cluster.request(self.command, self.path, content=content, headers=kind)
            return reply.status_code, reply.json()

        faults = next((queue for part, queue in proxy.faults.items() if part in self.path), [])
        if (given := self.headers["Authorization"]) != f"Basic {TOKEN}":
            status, data = 401, {"error": f"{given} is wrong"}
        else:
            status, data = faults.pop(0)(forward, body) if faults else forward()
        content = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(cluster, opensearch, tmp_path, monkeypatch):
    """TLS and a password in front of the server. `faults` has, for a part of a path, what answers the next requests."""
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.cluster, server.paths, server.faults = cluster, [], {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        chosen = {"URL": f"https://127.0.0.1:{server.server_port}", "CA_FILE": tmp_path / "ca.pem"}
        for name, value in (chosen | {"USER": USER, "PASSWORD": PASSWORD}).items():
            monkeypatch.setenv(f"GLEANERY_OPENSEARCH_{name}", str(value))
        yield server
        server.shutdown()


def filled():
    index = OpenSearchIndex(create=True)
    index.add(OWLS)
    return index


def answering(status, data):
    return lambda forward, body: (status, data)


def test_tls_and_a_password_that_is_never_shown(proxy, run, home, write, caplog):
    caplog.set_level(logging.DEBUG)
    assert filled().search(OWL).total == 6
    search = ("search", "owl", "--engine", "opensearch", "--format", "jsonl")
    good, listed = run(*search), run("engines", "--check", "opensearch")
    wrong = run(*search, GLEANERY_OPENSEARCH_PASSWORD=f"{PASSWORD}x")
    assert (good.rows[0]["total"], "works" in listed.out) == (6, True)
    assert (wrong.status, "Basic [hidden] is wrong; check GLEANERY_OPENSEARCH_USER" in wrong.err) == (2, True)
    said = caplog.text + "".join(done.out + done.err for done in (good, listed, wrong))
    assert not any(secret in said for secret in (USER, PASSWORD, TOKEN[:20]))
    assert not home.exists()


def test_setup_saves_the_password_and_an_address_may_hold_it(proxy, run, monkeypatch):
    filled()
    for name in ("URL", "USER", "PASSWORD"):
        monkeypatch.delenv(f"GLEANERY_OPENSEARCH_{name}")
    place = f"127.0.0.1:{proxy.server_port}"
    inline = run(
        "index",
        "stats",
        "--engine",
        "opensearch",
        GLEANERY_OPENSEARCH_URL=f"https://{USER}:p%40ss:w%2Förd%2541@{place}/",
    )
    setup = run("setup", stdin=f"opensearch\nhttps://{place}\n{USER}\n{PASSWORD}\n-\n".encode())
    assert inline.out.startswith(f"https://{place}/")
    assert (PASSWORD in setup.out + setup.err, Searcher().count(OWL)) == (False, 6)


def test_the_certificate_and_its_host_are_verified(proxy, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GLEANERY_OPENSEARCH_URL", f"https://localhost:{proxy.server_port}")
        with pytest.raises(SearchError, match=r"not trusted.*mismatch"):
            OpenSearchIndex(create=True)
    monkeypatch.delenv("GLEANERY_OPENSEARCH_CA_FILE")
    with pytest.raises(SearchError, match=r"not trusted.*GLEANERY_OPENSEARCH_CA_FILE"):
        OpenSearchIndex(create=True)
    assert proxy.paths == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("URL", ""), ("URL", "127.0.0.1"), ("URL", "http://127.0.0.1:port"), ("USER", "alone")),
        *(("INDEX", "*"), ("INDEX", "a,b"), ("INDEX", "_all"), ("INDEX", "a/b"), ("INDEX", "Pages")),
        *(("CA_FILE", "nowhere.pem"), ("CA_FILE", __file__), ("SHARDS", "0"), ("SHARDS", "1.5")),
    ],
)
def test_a_bad_setting_is_named(serve, monkeypatch, name, value):
    monkeypatch.setenv("GLEANERY_OPENSEARCH_URL", serve({}).url)
    monkeypatch.setenv(variable := f"GLEANERY_OPENSEARCH_{name}", value)
    with pytest.raises(SettingsError, match=variable):
        OpenSearchIndex(create=True)


def test_a_folder_is_no_index_name_and_a_web_engine_keeps_no_pages(run, home):
    for command in (["search", "owl"], ["index", "stats"]):
        assert "GLEANERY_OPENSEARCH_INDEX" in run(*command, "--engine", "opensearch", "--index", "pages").err
    assert "choose local or opensearch" in run("index", "stats", "--engine", "brave").err


def test_another_kind_of_server_is_an_error(serve, monkeypatch):
    monkeypatch.setenv("GLEANERY_OPENSEARCH_URL", serve({"/gleanery/_mapping": "<p>Please log in"}).url)
    with pytest.raises(SearchError, match="does not answer like OpenSearch"):
        OpenSearchIndex(create=True)


def test_a_foreign_or_newer_index_is_left_alone(cluster, opensearch):
    cluster.put(f"/{opensearch}")
    with pytest.raises(SearchError, match="no index that Gleanery made"):
        OpenSearchIndex(create=True)
    cluster.put(f"/{opensearch}/_mapping", json={"_meta": {"gleanery_format": 99}})
    with pytest.raises(SearchError, match="newer Gleanery"):
        OpenSearchIndex(create=True)


def test_an_index_that_another_process_made_meanwhile_is_used(proxy):
    filled()
    proxy.faults["_mapping"] = [answering(404, {"error": {"type": "index_not_found_exception"}})]
    assert len(OpenSearchIndex(create=True)) == 6


def test_an_index_that_vanishes_is_an_error_and_does_not_come_back(cluster, opensearch):
    index = filled()
    cluster.delete(f"/{opensearch}")
    for use in (lambda: index.search(OWL), lambda: index.page("u"), lambda: index.add(OWLS), index.stats):
        with pytest.raises(SearchError, match="there is no index"):
            use()
    assert "there is no index" in SiteSummariser(index, fetcher=Fetcher(offline=True)).summarise("a.test").error


def test_a_missing_shard_fails_each_search(cluster, opensearch, monkeypatch):
    monkeypatch.setenv("GLEANERY_OPENSEARCH_SHARDS", "3")
    index = filled()
    assert (index.search(OWL).total, len(cluster.get(f"/_cat/shards/{opensearch}?format=json").json())) == (6, 3)
    stored = cluster.get(f"/{opensearch}").json()[opensearch]
    limits = {"number_of_shards": 2, "routing.allocation.total_shards_per_node": 1}
    half = {"settings": limits | {"analysis": stored["settings"]["index"]["analysis"]}, "mappings": stored["mappings"]}
    cluster.delete(f"/{opensearch}")
    cluster.put(f"/{opensearch}?timeout=1s", json=half).raise_for_status()
    for use in (lambda: index.search(OWL), lambda: index.add(OWLS), lambda: index.remove_site("a.test")):
        with pytest.raises(SearchError, match=r"(?i)shard"):
            use()


@pytest.mark.parametrize("change", [{"timed_out": True}, {"_shards": {"total": 2, "successful": 1, "failed": 1}}])
def test_a_partial_answer_is_an_error(proxy, change):
    index = filled()
    proxy.faults["_search"] = [lambda forward, body: (200, forward()[1] | change)]
    with pytest.raises(SearchError, match=r"gave up|only 1 of 2 shards"):
        index.search(OWL)


def test_a_busy_server_is_asked_again_and_a_dead_one_is_left_alone(proxy):
    index = filled()
    proxy.faults["_search"] = [answering(429, {})] * 2
    assert index.search(OWL).total == 6
    proxy.faults["_search"], proxy.paths = [answering(503, b"down")] * 99, []
    for _ in range(10):
        with pytest.raises(SearchError, match="HTTP 503"):
            index.search(OWL)
    assert len(proxy.paths) == 9


def putting_off_the_first(forward, body):
    rest = b"".join(body.splitlines(keepends=True)[2:])
    refusal = {"index": {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "queue is full"}}}
    return 200, {"errors": True, "items": [refusal, *(forward(rest)[1]["items"] if rest else ())]}


def test_pages_that_are_put_off_are_sent_again(proxy):
    index, errors = OpenSearchIndex(create=True), []
    proxy.faults["_bulk"] = [answering(429, {}), putting_off_the_first, putting_off_the_first]
    assert (astuple(index.add(OWLS[:3])), len(index)) == ((3, 0, 0, 0), 3)
    proxy.faults["_bulk"] = [putting_off_the_first] * 99
    assert (astuple(index.add(OWLS, errors.append)), len(index)) == ((2, 0, 3, 1), 5)
    assert list(map(str, errors)) == ["https://a.test/3: OpenSearch did not store it: queue is full"]


def test_each_refused_page_is_reported_and_the_rest_is_stored(opensearch, run, write):
    too_long = [{"url": f"https://a.test/{number}/{'x' * 40_000}", "text": "owl"} for number in range(25)]
    records = [{"url": "first", "text": "owl"}, *too_long, {"url": "huge", "text": "owl " * 1_500_000}]
    pages = write("pages.jsonl", "\n".join(map(json.dumps, [*records, {"url": "last", "text": "owl"}])))
    done = run("index", "add", pages, "--engine", "opensearch")
    assert (done.status, done.err.count("OpenSearch did not store it")) == (1, 26)
    assert "huge: OpenSearch did not store it: it is larger than the server takes" in done.err
    assert done.out.startswith("Pages added: 2, skipped with errors: 26.")


def test_a_read_only_index_stops_the_run(cluster, opensearch):
    index = filled()
    cluster.put(f"/{opensearch}/_block/write")
    for use in (lambda: index.add([Page("u", text="owl")]), lambda: index.remove_site("a.test")):
        with pytest.raises(SearchError, match=r"blocked"):
            use()


def test_of_too_many_mentions_the_sites_own_and_deeper_links_are_cut_first(opensearch, monkeypatch):
    monkeypatch.setattr(index_module, "MAX_LINKING_PAGES", 2)
    index, entry = OpenSearchIndex(create=True), '<p><a href="https://b.test/{}">Kettles</a> sells teapots and tea.'
    index.add(Page(f"https://a.test/{n}", html=entry.format("en" * (n > 1))) for n in range(12))
    index.add(Page(f"https://b.test/{n}", html=entry.format("")) for n in range(12))
    assert {mention.page for mention in index.mentions("b.test")} == {"https://a.test/0", "https://a.test/1"}


def test_offline_sends_nothing(proxy, run, town, write):
    given, chosen = filled(), ("--engine", "opensearch", "--offline")
    proxy.paths.clear()
    for command in (["add", write("a.txt", "owl")], ["stats"], ["remove", "u"]):
        done = run("index", *command, *chosen)
        assert (done.status, "offline" in done.err) == (2, True)
    for command in (["map", "quillet", "-t", town, "--explain"], ["site", "a.test"]):
        done = run(*command, *chosen, "--format", "jsonl")
        assert done.status == 0
        assert "opensearch: not asked, because Gleanery is offline" in done.rows[0]["warnings"]
    assert run("search", "owl", "--engine", "opensearch", GLEANERY_OFFLINE="1").status == 1
    assert run("engines", "--check", "opensearch", "--offline").status == 1
    with pytest.raises(SearchError, match="offline"):
        Searcher(given, offline=True).search(OWL)
    assert proxy.paths == []
    assert len(given) == 6
