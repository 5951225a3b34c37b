"""Every count beside a link is the length of the list that the link opens."""

import html
import random
import re
from urllib.parse import urljoin

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from errorkb.catalog import editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import ErrorRecord
from errorkb.catalog.search import results
from errorkb.web import listing
from tests.catalog.builders import POOL, raising
from tests.web.helpers import text_of

COUNTED_LINK = re.compile(r'<a href="([^"]*)"[^>]*><span>[^<]*</span> <span class="count">(\d+)<')
FILES = ("widgets/a/one.py", "widgets/A/two.py", "widgets/a/b/three.py", "widgets/four.py")
STATEMENTS = ("if x > 1:\n        raise KeyError({!r})", "raise OSError({!r})", "log.warning({!r})")
TAGS = ("kv-cache", "KV cache", "memory", "quantization")


@pytest.fixture
def varied(scan, monkeypatch):
    """Messages that recur across files, releases and projects, with small pages and a low cap."""
    chance = random.Random(1)
    messages = [
        f"the {a} {b} is stuck" for a in ("red", "old", "wet") for b in ("fan", "lid", "pot")
    ]
    for repo, release in (("acme/widgets", "1.0"), ("acme/widgets", "2.0"), ("acme/other", "1.0")):
        files = {
            path: "".join(
                f"def f{n}(x):\n    {chance.choice(STATEMENTS).format(message)}\n"
                for n, message in enumerate(chance.sample(messages, 3))
            )
            for path in FILES
        }
        scan({"widgets/__init__.py": ""} | files, repo, release)
    for record in chance.sample(list(ErrorRecord.objects.order_by("uid")), 8):
        advice = AdviceText("Free it.", tags=tuple(chance.sample(TAGS, 2)))
        editing.save_advice(record.project, record.template, advice)
    monkeypatch.setattr(results, "MOST_RESULTS", 12)
    monkeypatch.setattr(listing, "_BROWSED_A_PAGE", 5)
    monkeypatch.setattr(listing, "_HITS_A_PAGE", 5)


def rows_on_each_page(client, url):
    pages = [client.get(url).context["listing"]]
    for number in pages[0].page.paginator.page_range[1:]:
        pages.append(client.get(f"{url}&page={number}").context["listing"])
    return [len(page.rows) for page in pages]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["/acme/widgets/?", "/search/?", "/search/?q=stuck"]), st.randoms())
def test_for_random_filters_each_count_is_the_length_of_its_list(varied, client, url, chance):
    links = COUNTED_LINK.findall(client.get(url).text)
    assert links
    for _ in range(3):
        link, count = chance.choice(links)
        url = urljoin(url, html.unescape(link))
        *full, last = rows_on_each_page(client, url)
        assert (sum(full) + last, set(full) - {5}) == (int(count), set())
        if not (links := COUNTED_LINK.findall(client.get(url).text)):
            break


def test_a_projects_tile_counts_its_list_and_a_capped_search_says_so(varied, client):
    size = sum(rows_on_each_page(client, "/acme/widgets/?"))
    assert re.search(rf"acme/widgets\D*{size} errors", text_of(client.get("/-/projects/")))
    assert "of the best matches only" in text_of(client.get("/search/?q=stuck"))


def test_a_row_shows_and_opens_the_line_of_the_chosen_release(scan, client):
    scan(raising("the fan is stuck"), release="1.0")
    scan(raising("the lid is stuck", "the fan is stuck"), release="2.0")
    page = client.get("/acme/widgets/?release=1.0")
    assert "1.0 ValueError widgets/core.py:2" in text_of(page)
    assert "?site=1.0%3A2" in page.text


def test_found_in_names_a_release_where_the_file_had_another_path(scan, client):
    scan({path.replace("pool", "old"): text for path, text in POOL.items()}, release="1.0")
    scan(POOL, release="2.0")
    url = ErrorRecord.objects.get(file_path="widgets/pool.py", message__contains="limit")
    shown = text_of(client.get(url.get_absolute_url()))
    assert "widgets 2.0 line 4 widgets 1.0 line 4 of widgets/old.py" in shown


def test_words_pasted_in_a_projects_search_box_stay_in_that_project(varied, client):
    target = re.search(r'data-paste-to="(/\?[^"]*)"', client.get("/acme/other/").text)[1]
    rows = client.post(target, {"log": "stuck"}).context["listing"].rows
    assert {row.view.repo for row in rows} == {"acme/other"}


def test_in_a_browser_counts_hold_and_a_pasted_search_stays_in_its_project(page, varied):
    page.goto("/acme/widgets/")
    for title in ("Release", "Tag"):
        link = page.locator(".facet", has_text=title).get_by_role("link").last
        count = link.locator(".count").inner_text()
        with page.expect_navigation():
            link.click()
        expect(page.locator(".tally")).to_contain_text(f"{count} error")
    release = page.locator(".chips a").first.inner_text().split()[0]
    assert all(
        meta.startswith(release) for meta in page.locator(".records .meta").all_inner_texts()
    )
    page.goto("/acme/other/")
    page.evaluate("navigator.clipboard.writeText('stuck')")
    page.get_by_label("Search acme/other").press("ControlOrMeta+V")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert set(page.locator(".records .repo").all_inner_texts()) == {"acme/other"}
