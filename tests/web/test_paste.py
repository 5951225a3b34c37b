import bz2
import gzip
import logging
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from errorkb.catalog import editing, jobs
from errorkb.catalog.models import ScanJob
from errorkb.catalog.records import get_record
from errorkb.web.posted import read_paste
from tests.access.people import account
from tests.catalog.builders import POOL, POOL_LINE
from tests.logs.packing import zipped
from tests.web.helpers import (
    ACCEPTANCE_LINE,
    ACCEPTANCE_LOG,
    ACCEPTANCE_URL,
    chatter,
    field,
    text_of,
)


def upload(name, data):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


def test_a_result_leads_with_the_cause_its_values_the_fix_and_the_verdict(bundled, client):
    response = client.post("/", {"log": ACCEPTANCE_LOG})
    text = text_of(response)
    order = ["Found the cause", "Root cause", "What to do", "at most 4.0", "Confirmed"]
    assert sorted(order, key=text.index) == order
    assert '<mark title="n + 1">4</mark>' in response.text
    assert f'href="{ACCEPTANCE_URL}"' in response.text
    assert (field(response, "input:n"), field(response, "input:length")) == ("3", "6.0")


def test_a_plain_form_may_post_a_log_without_a_token(bundled):
    response = Client(enforce_csrf_checks=True).post(
        "/", urlencode({"log": ACCEPTANCE_LOG}), "application/x-www-form-urlencoded"
    )
    assert "Found the cause" in text_of(response)


@pytest.mark.parametrize("padding", range(3))
def test_a_long_url_encoded_log_is_decoded_exactly(rf, padding):
    log = "x" * padding + "é" * 40_000 + " 100% a+b&c=d"
    body = urlencode({"catalog": "no", "log": log, "submit": "Go"})
    paste = read_paste(rf.post("/", body, "application/x-www-form-urlencoded"))
    assert paste.logs[0].stream.read().decode() == log


def test_a_paste_is_neither_stored_nor_logged_nor_put_in_a_link(bundled, client, caplog):
    caplog.set_level(logging.DEBUG)
    with CaptureQueriesContext(connection) as queries:
        response = client.post("/", {"log": ACCEPTANCE_LOG.replace("6.0", "6.0625")})
    assert not [query for query in queries if query["sql"].startswith(("INSERT", "UPDATE"))]
    addresses = [part.partition('"')[0] for part in response.text.split('href="')[1:]]
    assert "6.0625" not in str([queries.captured_queries, caplog.text, addresses, response.headers])
    assert "private" in response["Cache-Control"]


@pytest.mark.parametrize(
    "data", [gzip.compress(ACCEPTANCE_LOG.encode()), ACCEPTANCE_LOG.encode("utf-16")]
)
def test_a_file_is_read_however_it_was_saved(bundled, client, data):
    response = client.post("/", {"file": upload("server.log", data)})
    assert "server.log, line 5" in text_of(response)
    assert f'data-number="5">{ACCEPTANCE_LINE}</a>' in response.text


def test_files_that_share_a_name_each_keep_their_own_lines(bundled, client):
    files = [upload("out.log", chatter(9)), upload("out.log", ACCEPTANCE_LOG)]
    response = client.post("/", {"file": files})
    assert 'href="#log2-5">out.log (2), line 5' in response.text
    assert response.text.count('class="line cause"') == 1


@pytest.mark.parametrize("pack", [bz2.compress, lambda log: zipped({"job/a.log": log})])
def test_a_crash_in_a_packed_file_is_found_and_its_lines_shown(bundled, client, pack):
    response = client.post("/", {"file": upload("run", pack(ACCEPTANCE_LOG.encode()))})
    assert "Found the cause" in text_of(response)
    assert f'data-number="5">{ACCEPTANCE_LINE}</a>' in response.text


def test_a_file_that_is_cut_short_is_read_as_far_as_it_goes(bundled, client):
    packed = gzip.compress((ACCEPTANCE_LOG + chatter(3000)).encode())
    files = [upload("a.gz", packed[: len(packed) * 95 // 100]), upload("b.log", chatter(2))]
    text = text_of(client.post("/", {"file": files}))
    assert "a.gz, line 5" in text
    assert "the gzip data in a.gz is damaged or cut short" in text


def test_an_error_in_two_files_is_marked_in_both_and_its_times_run_forwards(bundled, client):
    def log(minute):
        return f"{chatter(minute)}ERROR 03-14 10:0{minute}:00 [core.py:1] {ACCEPTANCE_LINE}\n"

    response = client.post("/", {"file": [upload("a.log", log(5)), upload("b.log", log(2))]})
    assert 'href="#log2-3">b.log, line 3' in response.text
    assert response.text.count('class="line cause"') == 2
    assert "03-14 10:02:00 to 03-14 10:05:00" in text_of(response)


def test_of_many_files_only_those_with_findings_are_shown(bundled, client):
    files = {f"{n}.log": b"ready" for n in range(30)} | {"last.log": ACCEPTANCE_LOG.encode()}
    response = client.post("/", {"file": upload("run.zip", zipped(files))})
    assert 'href="#log1-5">run.zip/last.log, line 5' in response.text
    assert "30 more files without findings" in text_of(response)


def test_a_solution_that_repeats_a_worked_out_fix_is_left_out(bundled, client):
    text = text_of(client.post("/", {"log": ACCEPTANCE_LOG}))
    assert "number from 1 to 4" not in text
    assert "synthetic_acceptance_rates" in text


def test_a_package_that_is_being_scanned_is_not_offered_for_a_scan(bundled, client):
    assert "errorkb scan pypi:vllm" in text_of(client.post("/", {"log": ACCEPTANCE_LOG}))
    jobs.enqueue("pypi:vLLM==0.28.0")
    assert "errorkb scan pypi:vllm" not in text_of(client.post("/", {"log": ACCEPTANCE_LOG}))


def test_a_muted_crash_says_that_it_is_muted(bundled, client):
    record = get_record("8b1a41be6c564a9e").record
    editing.set_muted(record.project, record.template_key, True)
    text = text_of(client.post("/", {"log": ACCEPTANCE_LOG}))
    assert "Found only errors that your team has muted" in text


def test_a_large_paste_gives_a_light_page(bundled, client):
    response = client.post("/", {"log": chatter(40_000) + ACCEPTANCE_LOG + chatter(40_000)})
    assert "log line 40,005" in text_of(response)
    assert len(response.content) < 60_000


def test_the_source_line_is_shown_for_a_scanned_error(scan, client):
    scan(POOL)
    text = text_of(client.post("/", {"log": POOL_LINE}))
    assert "widgets/pool.py:4 def resize" in text
    assert "derived from the source" in text


def test_a_reworded_message_shows_how_it_differs(scan, client):
    scan(POOL)
    text = text_of(client.post("/", {"log": POOL_LINE.replace("limit", "cap")}))
    assert "A partial match" in text
    assert "The log has cap where the source has limit" in text


def test_an_unknown_error_names_the_packages_to_scan(bundled, client):
    log = (
        "Traceback (most recent call last):\n"
        '  File "/opt/site-packages/billing/quota.py", line 3, in charge\n'
        "billing.QuotaError: tenant acme is over its quota\n"
    )
    text = text_of(client.post("/", {"log": log}))
    assert "Found an error that is not indexed" in text
    assert "errorkb scan pypi:billing" in text


def test_a_healthy_log_says_so(bundled, client):
    assert "No errors found" in text_of(client.post("/", {"log": chatter(5)}))


def test_a_few_words_are_searched_for_without_entering_an_address(bundled, client):
    response = client.post("/", {"log": "acceptance length"})
    assert f'href="{ACCEPTANCE_URL}"' in response.text
    assert "q=acceptance" not in response.text


def test_typed_words_go_to_the_search_page_unless_they_carry_values(bundled, client):
    response = client.post("/", {"log": "acceptance length", "typed": "1"})
    assert response["Location"] == "/search/?q=acceptance+length"
    assert "Found the cause" in text_of(client.post("/", {"log": ACCEPTANCE_LINE, "typed": "1"}))


def test_the_example_works_before_anything_is_scanned(bundled, client):
    assert "Confirmed" in text_of(client.get("/-/example/"))


@pytest.mark.parametrize(
    ("form", "problem"),
    [
        ({"log": " \n"}, "paste a log"),
        ({"file": upload("logs.zip", b"PK\x03\x04rest")}, "logs.zip is damaged"),
        ({"file": upload("err.log", b"")}, "err.log is empty"),
        ({"file": [upload("a.log", "a") for _ in range(21)]}, "at most 20 files"),
    ],
)
def test_unusable_input_is_named_beside_the_box(catalog, client, form, problem):
    response = client.post("/", form)
    assert response.status_code == 400
    assert problem in text_of(response)
    assert "<textarea" in response.text


def test_a_log_past_the_limit_is_refused(catalog, client, settings):
    settings.ERRORKB_MAX_LOG_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2000
    packed = upload("big.gz", gzip.compress(chatter(100).encode()))
    assert client.post("/", {"file": packed}).status_code == 413
    response = client.post("/", {"log": chatter(100)})
    assert response.status_code == 413
    assert "errorkb match FILE" in text_of(response)


def test_the_home_page_shows_scans_that_run_wait_or_failed(catalog, client):
    ScanJob.objects.create(source="pypi:a", status="running", files_done=120, files_total=2400)
    jobs.enqueue("pypi:b")
    for source in ("pypi:c", "pypi:b"):
        failure = {"status": "failed", "detail": "no route", "finished_at": timezone.now()}
        ScanJob.objects.create(source=source, **failure)
    jobs.enqueue("pypi:c")
    client.force_login(account("ada", is_editor=True))
    text = text_of(client.get("/"))
    assert "pypi:a 120 of 2,400 files" in text
    assert "pypi:c waiting" in text
    assert "Could not index pypi:b: no route" in text
    assert "Could not index pypi:c" not in text
