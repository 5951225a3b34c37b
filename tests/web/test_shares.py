import html
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import Sum
from django.test import Client
from django.utils import timezone

from errorkb.catalog.matching import hits
from errorkb.catalog.models import ErrorRecord
from errorkb.web.models import Share
from errorkb.web.views import shares
from tests.web.helpers import ACCEPTANCE_LOG, SECRET, chatter, field, text_of

LOG = f"vllm 0.28.0 for ana@example.com in /home/ana/run, HF_TOKEN={SECRET}\n{ACCEPTANCE_LOG}"


@pytest.fixture
def share(bundled, client):
    client.post("/-/share/", {"log": LOG, "hours": 24})
    return Share.objects.get()


def test_a_preview_is_masked_and_stores_nothing(catalog, client):
    text = text_of(client.post("/-/share/preview/", {"log": LOG}))
    assert "vllm 0.28.0 for [email] in /home/[user]/run, HF_TOKEN=[redacted]" in text
    assert "must be in [1, 4], got 6.0." in text
    assert SECRET not in text
    assert not Share.objects.exists()


def test_a_share_is_masked_even_if_the_preview_was_skipped(share):
    assert SECRET not in share.text
    assert len(share.token) >= 22
    assert timedelta(hours=23) < share.expires_at - timezone.now() <= timedelta(hours=24)


def test_a_reader_gets_the_diagnosis_but_cannot_delete(share):
    stranger = Client()
    response = stranger.get(share.get_absolute_url())
    assert "Found the cause" in text_of(response)
    assert share.deletion_key not in response.text
    assert "no-store" in response["Cache-Control"]
    assert stranger.post(f"{share.get_absolute_url()}delete/guéss/").status_code == 404
    assert Share.objects.exists()


def test_opening_a_share_is_no_new_hit_on_its_error(share, client):
    hits.flush()
    before = ErrorRecord.objects.aggregate(Sum("hits"))
    client.get(share.get_absolute_url())
    hits.flush()
    assert ErrorRecord.objects.aggregate(Sum("hits")) == before


def test_the_private_link_deletes_from_any_browser_after_asking(share, client):
    assert share.deletion_url in client.get(share.get_absolute_url()).text
    elsewhere = Client()
    assert "Delete this shared log?" in text_of(elsewhere.get(share.deletion_url))
    assert Share.objects.exists()
    elsewhere.post(share.deletion_url)
    assert not Share.objects.exists()


def test_an_expired_share_is_gone_from_the_database_too(share, client):
    Share.objects.update(expires_at=timezone.now())
    assert client.get(share.get_absolute_url()).status_code == 404
    assert not Share.objects.exists()


def test_another_site_cannot_make_a_share(catalog):
    response = Client(enforce_csrf_checks=True).post("/-/share/", {"log": LOG, "hours": 1})
    assert response.status_code == 403
    assert "This form has expired" in text_of(response)


def test_shares_are_bounded_in_size_lifetime_and_number(share, client, monkeypatch):
    long = "x" * (shares.LONGEST_SHARE + 1)
    assert client.post("/-/share/preview/", {"log": long}).status_code == 413
    assert client.post("/-/share/", {"log": long, "hours": 1}).status_code == 400
    assert client.post("/-/share/", {"log": LOG, "hours": 99999}).status_code == 400
    monkeypatch.setattr(shares, "MOST_SHARES", 1)
    assert "all the shares" in text_of(client.post("/-/share/", {"log": LOG, "hours": 1}))
    assert Share.objects.count() == 1


def previewed(client, page):
    """The fields of the form that Share… leads to."""
    response = client.post("/-/share/preview/", {"result": field(page, "result")})
    text = html.unescape(re.search(r"(?s)<textarea[^>]*>\n(.*)</textarea>", response.text)[1])
    return {name: field(response, name) for name in ("result", "preview")} | {
        "log": text,
        "hours": 1,
    }


def result_in(response):
    """Without its forms, some of which are only for the log's owner."""
    result = response.text.partition('<div class="result">')[2]
    return re.sub(r"(?s)<form.*?</form>", "", result).split()


def test_a_share_of_several_long_files_is_the_result_that_its_maker_saw(bundled, client):
    logs = {"a.log": chatter(30), "b.log": chatter(3000) + (ACCEPTANCE_LOG + chatter(900)) * 3}
    files = [SimpleUploadedFile(name, log.encode()) for name, log in logs.items()]
    page = client.post("/", {"file": files})
    shared = client.post("/-/share/", previewed(client, page), follow=True)
    assert "b.log, line 3,005 3 times" in text_of(shared)
    assert result_in(shared) == result_in(page)


def test_a_secret_that_only_a_line_left_out_labels_is_masked_and_not_stored(bundled, client):
    log = f"{chatter(300)}DB_PW=hunter2zz\n{chatter(900)}RuntimeError: the vault refused hunter2zz"
    page = client.post("/", {"log": log})
    markdown = client.post("/-/markdown/", {"result": field(page, "result")})
    shared = client.post("/-/share/", previewed(client, page), follow=True)
    again = client.post("/-/markdown/", {"share": field(shared, "share")})
    for response in (markdown, shared, again):
        assert "the vault refused [redacted]" in text_of(response)
    assert "hunter2zz" not in str(list(Share.objects.values()))


def test_what_is_edited_out_of_a_preview_leaves_the_findings_too(bundled, client):
    log = "tenant initech starts\nready\nRuntimeError: no quota for initech"
    form = previewed(client, client.post("/", {"log": log}))
    form["log"] = form["log"].partition("\n")[2].replace("initech", "someone")
    text = text_of(client.post("/-/share/", form, follow=True))
    assert "log line 3 no quota for [redacted]" in text
    assert "1 line left out" in text
    assert "initech" not in str(list(Share.objects.values()))


def test_a_form_that_is_sent_twice_makes_one_share(bundled, client):
    form = previewed(client, client.post("/", {"log": LOG}))
    assert client.post("/-/share/", form).url == client.post("/-/share/", form).url
    assert Share.objects.count() == 1


def test_a_result_that_the_site_did_not_make_is_refused(bundled, client):
    form = previewed(client, client.post("/", {"log": LOG}))
    form["result"] = form["result"][:-4]
    assert "not from this site" in text_of(client.post("/-/share/", form))
    assert client.post("/-/markdown/", form).status_code == 400


def test_a_deleted_share_leaves_nothing_in_sqlites_files(transactional_db):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL reuses the space when it vacuums")
    database = Path(connection.settings_dict["NAME"])

    def is_on_disk():
        return any(
            b"initech" in each.read_bytes() for each in database.parent.glob(f"{database.name}*")
        )

    share = Share.objects.create(text="initech " * 5000, expires_at=timezone.now())
    assert is_on_disk()
    share.delete()
    assert not is_on_disk()
