from datetime import timedelta

import pytest
from django.db.models import Sum
from django.test import Client
from django.utils import timezone

from errorkb.catalog.matching import hits
from errorkb.catalog.models import ErrorRecord
from errorkb.web.models import Share
from errorkb.web.views import shares
from tests.web.helpers import ACCEPTANCE_LOG, SECRET, text_of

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
