import pytest

from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.serializers import schema2 as schema
from tests.catalog.builders import POOL, POOL_ID, raising, schema2, write_json

pytestmark = pytest.mark.usefixtures("catalog")


@pytest.mark.parametrize("slash", ["", "/"])
def test_an_imported_record_is_served_unchanged(client, tmp_path, slash):
    record = schema2(documentation="half a pair: \ud800")
    import_paths([write_json(tmp_path, record)])
    reply = client.get(f"/api/errors/{record['id']}{slash}").json()
    assert reply["record"] == record
    assert reply["datasetVersion"].endswith("Z")


def test_a_bundled_record_has_exactly_the_schema_keys_and_a_pinned_link(client, bundled):
    record = client.get("/api/errors/f1347a64fcabbfef").json()["record"]
    assert tuple(record) == schema.KEYS
    assert record["filePath"] == "python/sglang/kernels/jit/csrc/ngram_corpus/ngram_corpus_ffi.cpp"
    assert record["githubUrl"].startswith("https://github.com/sgl-project/sglang/blob/")
    assert len(record["analyzedSha"]) == 40


@pytest.mark.parametrize("path", ["errors/0123456789abcdef", "errors/%00", "nothing"])
def test_what_does_not_exist_is_a_json_404(client, path):
    reply = client.get(f"/api/{path}")
    assert (reply.status_code, reply.json()) == (404, {"error": "not found"})


def test_search_gives_absolute_links(client, scan):
    scan(POOL)
    match = client.get("/api/search", {"message": "exceeds the limit"}).json()["matches"][0]
    assert list(match) == ["id", "repo", "code", "message", "score", "matchType", "url"]
    assert match["id"] == POOL_ID
    assert match["url"].startswith("http://testserver/acme/widgets/")


@pytest.mark.parametrize(("limit", "count"), [("", 5), ("0", 1), ("99", 25), ("many", 5)])
def test_the_search_limit_is_clamped(client, scan, limit, count):
    scan(raising(*(f"gear {number} is stuck" for number in range(30))))
    assert len(client.get("/api/search", {"q": "gear", "limit": limit}).json()["matches"]) == count


def test_search_needs_a_query(client):
    reply = client.get("/api/search?q=+")
    assert (reply.status_code, reply.json()) == (400, {"error": "missing q parameter"})


def test_the_list_is_paged_and_filtered(client, scan, tmp_path):
    scan(POOL, release="1.0")
    import_paths([write_json(tmp_path, schema2())])
    first = client.get("/api/errors?release=1.0&limit=1").json()
    second = client.get(first["next"]).json()
    assert (first["count"], second["next"]) == (2, None)
    assert first["results"] != second["results"]
    assert client.get("/api/errors?class=LockError&tag=locking").json()["results"] == [schema2()]
    assert "severity" in client.get("/api/errors?severity=loud").json()["error"]


def test_repos_are_listed(client, tmp_path):
    import_paths([write_json(tmp_path, schema2())])
    (repo,) = client.get("/api/repos").json()["repos"]
    assert (repo["repo"], repo["errorCount"], repo["analyzedSha"]) == (
        "acme/ledger",
        1,
        "ab12" * 10,
    )


def test_healthz_answers_on_an_empty_catalog(client):
    assert client.get("/healthz").status_code == 200
