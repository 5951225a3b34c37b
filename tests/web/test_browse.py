import pytest

from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.search import Filters
from errorkb.web.overview import modules_in
from tests.catalog.builders import POOL, raising, schema2, write_json
from tests.web.helpers import ACCEPTANCE_URL, POOL_URL, text_of

GEARS = raising(*(f"gear number {n} is stuck" for n in range(45)), path="widgets/gears/box.py")


def test_facets_narrow_a_search_and_can_be_removed(bundled, client):
    assert "?severity=warning" in client.get("/search/").text
    narrowed = client.get("/search/", {"severity": "warning"})
    assert "max_tokens will be overwritten" in text_of(narrowed)
    assert ACCEPTANCE_URL not in narrowed.text
    assert '<a href="?" aria-current="true">warning' in narrowed.text


@pytest.mark.parametrize("words", ['"', "NEAR(zzyx*", "\0", "%_\\", "x" * 9000])
def test_any_punctuation_is_safe_in_words_and_filters(bundled, client, words):
    odd = dict.fromkeys(("repo", "release", "class", "tag", "path", "page"), words)
    for path, query in [
        ("/search/", {"q": words}),
        ("/search/", odd),
        ("/vllm-project/vllm/", odd),
    ]:
        assert "Nothing matches" in text_of(client.get(path, query))


def test_one_message_in_many_files_is_listed_once(scan, client):
    scan(raising("the gear is stuck") | raising("the gear is stuck", path="widgets/other.py"))
    assert "Also in 1 other file" in text_of(client.get("/search/", {"q": "gear stuck"}))


def test_a_project_is_browsed_by_module_and_by_page(scan, client):
    scan(POOL | GEARS)
    assert "Modules gears/ 45 pool.py 2" in text_of(client.get("/acme/widgets/"))
    last = client.get("/acme/widgets/", {"path": "widgets/gears/", "page": "2"})
    assert last.text.count("is stuck") == 5
    assert POOL_URL not in last.text


def test_modules_skip_folders_that_hold_only_one_other(scan):
    sizes = {"app/core/a.py": 1, "app/core/db/x.py": 2, "app/core/db/y.py": 3}
    messages = {path: [f"{path} has fault {n}" for n in range(n)] for path, n in sizes.items()}
    scan({"app/__init__.py": ""} | {p: raising(*m, path=p)[p] for p, m in messages.items()})
    assert [(m.name, m.count) for m in modules_in(Filters())] == [("db/", 5), ("a.py", 1)]
    assert [m.name for m in modules_in(Filters(path="app/core/db/x.py"))] == ["x.py", "y.py"]


def test_a_project_shows_how_many_of_its_raises_have_a_check(scan, client):
    scan(POOL | raising("always fails"), release="1.0")
    assert "66% (2 of 3)" in text_of(client.get("/acme/widgets/"))


def test_cached_counts_follow_a_new_scan(scan, client):
    scan(POOL)
    assert "2 errors" in text_of(client.get("/acme/widgets/"))
    scan(POOL | GEARS)
    assert "47 errors" in text_of(client.get("/acme/widgets/"))


def test_two_releases_are_compared(scan, client):
    scan(raising("the gear is stuck in its box", "no oil"), release="1.0")
    assert client.get("/-/compare/acme/widgets/").status_code == 404
    scan(raising("the gear is jammed in its box", "belt snapped"), release="2.0")
    assert "1 added 1 removed 1 reworded" in (
        page := text_of(client.get("/-/compare/acme/widgets/"))
    )
    assert "belt snapped" in page and "no oil" not in page
    reworded = client.get("/-/compare/acme/widgets/", {"show": "reworded"})
    assert "<del>stuck</del> <ins>jammed</ins>" in reworded.text
    backwards = {"old": "widgets 2.0", "new": "widgets 1.0"}
    assert "no oil" in text_of(client.get("/-/compare/acme/widgets/", backwards))


def test_a_family_gathers_errors_across_projects(bundled, client, tmp_path):
    records = [schema2(backgroundTag="configuration"), schema2("a b", backgroundTag="i/o ?")]
    import_paths([write_json(tmp_path, records)])
    text = text_of(client.get("/-/families/configuration/"))
    assert "acme/ledger" in text
    assert "vllm-project/vllm" in text
    assert 'href="/-/families/i/o%20%3F/"' in client.get("/-/families/").text
    assert client.get("/-/families/i/o%20%3F/").status_code == 200


@pytest.mark.parametrize(
    ("path", "queries"),
    [("/", 5), ("/-/projects/", 4), ("/acme/widgets/", 6), ("/search/?q=gear+stuck", 16)],
)
def test_lists_take_a_fixed_number_of_queries(
    scan, client, django_assert_num_queries, path, queries
):
    scan(POOL | GEARS)
    client.get(path)
    with django_assert_num_queries(queries):
        client.get(path)
