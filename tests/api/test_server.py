"""The server that `errorkb serve` runs, over real sockets."""

import errno
import io
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
import requests
from django.core.management import CommandError, call_command
from django.core.wsgi import get_wsgi_application
from django.db import connections

from errorkb.access.lanes import LARGE_BYTES, LARGE_LOGS
from errorkb.access.models import ApiToken
from errorkb.api.views import match
from errorkb.cli.diagnosing import remote
from errorkb.cli.serving.listening import listen
from errorkb.cli.serving.server import WebProcess
from errorkb.errors import InputError
from errorkb.logs import LogInput
from errorkb.matcher.stream.deadline import current_deadline
from tests.access.people import account
from tests.web.helpers import ACCEPTANCE_LINE

MEGABYTE = 2**20
LARGE = b"ok\n" * (LARGE_BYTES // 2)


@pytest.fixture
def port(transactional_db, bundled, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.ERRORKB_MAX_LOG_BYTES = settings.ERRORKB_MAX_REQUEST_BYTES = MEGABYTE
    site = get_wsgi_application()

    def application(*request):
        try:
            return site(*request)
        finally:
            connections.close_all()

    (listener,) = listen("127.0.0.1", 0)
    process, stopping = WebProcess(application, [listener]), threading.Event()
    running = threading.Thread(target=process.serve_while, args=[lambda: not stopping.is_set()])
    running.start()
    yield listener.getsockname()[1]
    stopping.set()
    running.join()


def post(port, body, **headers):
    return requests.post(f"http://127.0.0.1:{port}/api/match", body, headers=headers, timeout=20)


def test_a_chunked_upload_is_read(port):
    chunks = iter([b"INFO starting\n", ACCEPTANCE_LINE.encode()])
    assert post(port, chunks).json()["findings"][0]["line"] == 2


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["declared", "chunked"])
def test_a_body_that_the_server_itself_refuses_gets_json(port, wrap):
    reply = post(port, wrap(b"x" * (MEGABYTE + 1)))
    assert reply.status_code == 413
    assert reply.json() == {"error": "the request is over this server's limit of 1 MB"}


def test_a_browser_gets_a_page_and_a_client_that_asks_first_need_not_upload(port):
    headers = {"Content-Length": 9 * MEGABYTE, "Expect": "100-continue", "Accept": "text/html"}
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    connection.request("POST", "/", headers=headers)
    with connection.getresponse() as reply:
        assert (reply.status, b"limit of 1 MB.</p>" in reply.read()) == (413, True)


def test_a_body_with_no_room_on_disk_gets_a_503(port, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.TemporaryFile", full)
    reply = post(port, b"x" * 600_000)
    assert (reply.status_code, "disk is full" in reply.json()["error"]) == (503, True)


def test_the_command_line_asks_a_private_site_with_a_token(port, settings, monkeypatch):
    settings.ERRORKB_ACCESS = "private"

    def ask():
        return remote.ask(f"http://127.0.0.1:{port}", [LogInput.of(ACCEPTANCE_LINE)], None, 0)

    with pytest.raises(InputError, match=r"401: this site is private.*ERRORKB_TOKEN"):
        ask()
    monkeypatch.setenv("ERRORKB_TOKEN", ApiToken.issue(account("ci"), "CI"))
    assert ask().findings[0].record.id == "8b1a41be6c564a9e"


def test_serving_beyond_loopback_needs_a_choice(monkeypatch):
    monkeypatch.setattr("errorkb.catalog.db.setup.ensure_ready", lambda: None)
    monkeypatch.setattr("errorkb.cli.management.commands.serve.listen", None)
    with pytest.raises(CommandError, match="Set ERRORKB_ACCESS=private"):
        call_command("serve", "--host", "0.0.0.0", stdout=io.StringIO())


@pytest.fixture
def held(monkeypatch):
    """Diagnoses that say when they start, and go on until released or abandoned."""
    held = SimpleNamespace(**{name: threading.Event() for name in ("started", "free", "ended")})
    diagnose = match.diagnose

    def slowly(*logs, **options):
        held.started.set()
        try:
            while not held.free.wait(0.01):
                current_deadline().has_passed()
        finally:
            held.ended.set()
        return diagnose(*logs, **options)

    monkeypatch.setattr(match, "diagnose", slowly)
    yield held
    held.free.set()


def test_large_logs_queue_up_to_a_bound_while_pages_are_answered(port, held):
    admitted = LARGE_LOGS.threads + LARGE_LOGS.most_waiting
    with ThreadPoolExecutor(admitted + 1) as pool:
        replies = [pool.submit(post, port, LARGE)]
        assert held.started.wait(20)
        replies += [pool.submit(post, port, LARGE) for _ in range(admitted)]
        refused = next(as_completed(replies)).result()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert "busy with other large logs" in refused.json()["error"]
        for path in ("healthz", "search/?q=length", ""):
            assert requests.get(f"http://127.0.0.1:{port}/{path}", timeout=20).ok
        held.free.set()
    assert [reply.result().status_code for reply in replies].count(200) == admitted


def test_a_diagnosis_stops_when_its_client_leaves(port, held):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    connection.request("POST", "/api/match", LARGE)
    assert held.started.wait(20)
    connection.close()
    assert held.ended.wait(20)
