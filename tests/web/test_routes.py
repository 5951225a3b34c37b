from xml.etree import ElementTree

import pytest
from django.test import Client

from errorkb.web.sitemaps import SITEMAPS
from tests.web.helpers import ACCEPTANCE_URL, text_of


def locations(response):
    return [each.text for each in ElementTree.fromstring(response.content).iterfind(".//{*}loc")]


def test_a_trailing_slash_is_optional_and_every_page_has_the_policy(bundled, client):
    for path in ("/search/", "/-/projects/", "/-/families/", "/vllm-project/vllm/", ACCEPTANCE_URL):
        for response in (client.get(path), client.get(path.rstrip("/"))):
            assert response.status_code == 200
            assert "default-src 'self'" in response["Content-Security-Policy"]


def test_what_is_not_there_gets_a_page_that_says_so(bundled, client):
    for path in ("/a/", "/a/b/", "/vllm-project/vllm/c/", "/a/%00/", "/a/b/%00", "/-/families/x/"):
        response = client.get(path)
        assert response.status_code == 404
        assert "There is no page here" in text_of(response)


def test_an_unknown_host_gets_a_page_that_says_so(client):
    response = client.get("/", HTTP_HOST="elsewhere.example")
    assert response.status_code == 400
    assert "host name" in text_of(response)


def test_a_fault_gets_a_page_that_needs_no_database(caplog):
    # With no database fixture, this test's every query fails.
    response = Client(raise_request_exception=False).get("/")
    assert response.status_code == 500
    assert "Something broke on our side" in text_of(response)


def test_sitemaps_lead_to_every_record_a_page_at_a_time(bundled, client, monkeypatch):
    monkeypatch.setattr(SITEMAPS["errors"], "limit", 2)
    index = client.get("/robots.txt").text.partition("Sitemap: ")[2].strip()
    sitemaps = locations(client.get(index))
    pages = [page for sitemap in sitemaps for page in locations(client.get(sitemap))]
    assert "http://testserver/sitemap-errors.xml?p=2" in sitemaps
    assert f"http://testserver{ACCEPTANCE_URL}" in pages
    assert len(pages) == len(set(pages))


def test_opensearch_gives_a_working_address(bundled, client):
    url = ElementTree.fromstring(client.get("/opensearch.xml").content).find("{*}Url")
    assert ACCEPTANCE_URL in client.get(url.get("template").format(searchTerms="acceptance")).text


@pytest.mark.parametrize("path", ["/llms.txt", "/favicon.ico"])
def test_conventional_files_are_served(catalog, client, path):
    assert client.get(path, follow=True).status_code == 200


def test_an_unknown_family_is_not_found_even_with_filters(bundled, client):
    assert client.get("/-/families/no-such/?severity=error").status_code == 404


def test_the_api_names_its_docs(client):
    assert client.get("/api").json()["docs"].endswith("/-/api")


def test_advice_without_a_log_names_its_values_as_code(bundled, client):
    assert "from 1 to <code>n + 1</code>" in client.get(ACCEPTANCE_URL).text
