import json

import pytest

from errorkb.catalog import editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.editing import save_advice
from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.models import Alias, ErrorRecord
from errorkb.catalog.records import get_record
from tests.catalog.builders import POOL, POOL_ID, schema2, write_json
from tests.web.helpers import ACCEPTANCE_URL, POOL_URL, field, text_of


@pytest.fixture
def imported(catalog, client, tmp_path):
    def page_of(**changes):
        record = schema2(**changes)
        import_paths([write_json(tmp_path, [record])])
        return client.get(f"/{record['repo']}/{record['slug']}/")

    return page_of


def test_a_record_has_every_section(bundled, client):
    editing.save_team_record("acme/fork", get_record("8b1a41be6c564a9e").record.template)
    response = client.get(ACCEPTANCE_URL)
    for section in (
        *("What it means", "Solutions", "Example fix", "Source", "Run the check"),
        *("When it happens", "Prevention", "Validate before calling", "Related errors"),
        *("Provenance", "Bundled advice, model-written"),
    ):
        assert section in text_of(response)
    assert 'href="/api/errors/8b1a41be6c564a9e"' in response.text


def test_the_raising_lines_are_marked_in_the_source(scan, client):
    scan(POOL)
    page = client.get(POOL_URL).text
    assert [n for n in range(1, 10) if f'<mark class="line" data-number="{n}"' in page] == [4, 5, 6]


def test_a_logs_values_fill_the_check_and_the_advice(bundled, client):
    form = {"input:n": "7", "input:length": "9.5", "logged:n + 1": "8", "logged:length": "9.5"}
    response = client.post(ACCEPTANCE_URL, form)
    assert "Fires synthetic_acceptance_length must be in [1, 8], got 9.5." in text_of(response)
    assert "length <= n + 1 9.5 <= 8 false" in text_of(response)
    assert "a number from 1 to 8" in text_of(response)
    assert field(response, "logged:n + 1") == "8"


@pytest.mark.parametrize(
    ("form", "outcome"),
    [
        ({"input:n": "3", "input:length": "2.5"}, "Passes It returns [1.0, 0.5, 0.0]"),
        ({"input:n": "3", "input:length": "6", "example": "passes"}, "Passes"),
        ({"input:n": "3", "input:rates": "[0.5]"}, "Another error comes first"),
        ({"input:n": "", "input:length": "2"}, "Cannot run missing input: n"),
        ({"input:n": "many\0", "input:length": "2"}, "Cannot run"),
        ({"input:n": "10" * 9, "input:length": "2"}, "Cannot run"),
    ],
)
def test_the_check_reports_each_outcome(bundled, client, form, outcome):
    assert outcome in text_of(client.post(ACCEPTANCE_URL, form))


def test_each_release_that_holds_a_record_can_be_shown(scan, client):
    scan(POOL, release="1.0")
    scan(
        POOL | {"widgets/pool.py": "\n#\n#" + POOL["widgets/pool.py"].replace("\n        ", "\n")},
        release="2.0",
    )
    assert "widgets/pool.py:6" in text_of(client.get(POOL_URL))
    older = ErrorRecord.objects.get(uid=POOL_ID).sites.get(release__version="1.0")
    assert "widgets/pool.py:4" in text_of(client.get(POOL_URL, {"site": older.key}))
    assert "no longer indexed" in text_of(client.get(POOL_URL, {"site": "gone"}))


def test_an_old_slug_redirects(scan, client):
    project = scan(POOL).release.project
    Alias.objects.create(uid="0" * 16, project=project, slug="pool-too-large", target=POOL_ID)
    response = client.get("/acme/widgets/pool-too-large?site=k")
    assert (response.status_code, response["Location"]) == (301, f"{POOL_URL}?site=k")


def test_the_head_has_a_whole_word_title_a_canonical_link_and_linked_data(imported):
    page = imported(message="the reconciliation " * 6 + "failed", documentation="</script>").text
    assert f"<title>{'the reconciliation ' * 3}the… · acme/ledger" in page
    data = json.loads(page.partition('ld+json">')[2].partition("</script>")[0])
    assert data["description"] == "</script>"
    assert f'<link rel="canonical" href="{data["url"]}">' in page


def test_a_cited_address_becomes_a_link_only_if_it_is_on_the_web(scan, client):
    project, template = scan(POOL).release.project, ErrorRecord.objects.get(uid=POOL_ID).template
    sources = ("javascript:alert(1)", "https://example.com/x")
    save_advice(project, template, AdviceText(meaning="Too many.", sources=sources))
    page = client.get(POOL_URL).text
    assert 'href="javascript:' not in page
    assert 'href="https://example.com/x"' in page


def test_a_snippet_spelt_null_is_no_snippet(imported):
    assert "Guard the type" not in text_of(imported(typeGuard="null"))


def test_a_record_page_takes_a_fixed_number_of_queries(bundled, client, django_assert_num_queries):
    with django_assert_num_queries(8):
        client.get(ACCEPTANCE_URL)
