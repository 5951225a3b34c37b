import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.management import CommandError, call_command

from errorkb.catalog.advice.generation.endpoint import Endpoint, EndpointError
from errorkb.catalog.advice.generation.explaining import explain, unexplained
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.models import Advice
from errorkb.catalog.records import get_record
from tests.catalog.builders import POOL, POOL_ID, POOL_LINE

GOOD = {
    "meaning": "It is too many.",
    "triggers": "The size is large.",
    "situations": "The load has grown.",
    "solutions": ["Ask for less."],
}


def saying(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {}, json.dumps({"choices": [{"message": {"content": text}}]})


class Stub(BaseHTTPRequestHandler):
    """Gives the server's scripted replies in order, and the last one from then on."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        script = self.server.script
        status, headers, reply = script.pop(0) if len(script) > 1 else script[0]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(scan):
    scan(POOL)
    with ThreadingHTTPServer(("127.0.0.1", 0), Stub) as stub:
        stub.requests, stub.script = [], [saying(GOOD)]
        stub.url = f"http://127.0.0.1:{stub.server_port}/v1"
        threading.Thread(target=stub.serve_forever, args=[0.01], daemon=True).start()
        yield stub
        stub.shutdown()


def problems(server, limit=1):
    endpoint = Endpoint(server.url, "tiny", backoff=0)
    return [attempt.problem for attempt in explain(unexplained()[:limit], endpoint)]


def test_it_is_off_unless_configured(catalog, monkeypatch):
    monkeypatch.delenv("ERRORKB_LLM_URL", raising=False)
    with pytest.raises(CommandError, match="no model is configured"):
        call_command("explain")


def test_advice_is_labelled_and_made_from_source_alone(server, monkeypatch):
    diagnose(f"secret-customer-name\n{POOL_LINE}")
    monkeypatch.setenv("ERRORKB_LLM_KEY", "k")
    call_command("explain", url=server.url, model="tiny", parallel=2)
    view = get_record(POOL_ID)
    assert (view.origin, view.advice().model, view.advice().meaning) == (
        "generated",
        "tiny",
        "It is too many.",
    )
    assert {request[:2] for request in server.requests} == {("/v1/chat/completions", "Bearer k")}
    assert all("def resize" in body and "secret" not in body for *_, body in server.requests)


def test_a_second_run_goes_on_from_the_first(server):
    assert problems(server) + problems(server, limit=9) == ["", ""]
    assert (len(server.requests), unexplained()) == (2, [])


def test_a_429_is_waited_out_for_as_long_as_it_asks(server, monkeypatch):
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
    server.script = [(429, {"Retry-After": "17"}, ""), (503, {}, ""), saying(GOOD)]
    assert problems(server) == [""]
    assert waits == [17]


def test_a_server_without_constrained_output_is_asked_plainly(server):
    server.script = [(400, {}, "no"), saying(f"<think>{{</think>```json\n{json.dumps(GOOD)}\n```")]
    assert problems(server) == [""]
    assert ["response_format" in body for *_, body in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (saying("I cannot say."), "no JSON object"),
        (saying(GOOD | {"meaning": ""}), "field meaning: is empty"),
        (saying(GOOD | {"solutions": []}), "field solutions"),
        (saying(GOOD | {"solutions": ["Pass it `--bigger-pool`."]}), "names --bigger-pool"),
        (saying(GOOD | {"meaning": "Go to https://example.com/x."}), "names https://example.com/x"),
        (saying(GOOD | {"triggers": "max_pool_size"}), "not distinct sentences"),
        (saying(GOOD | {"triggers": GOOD["meaning"]}), "not distinct sentences"),
        ((200, {}, "<html>"), "not a chat completion"),
    ],
    ids=["prose", "empty", "no-steps", "flag", "link", "name", "repeat", "html"],
)
def test_an_unusable_reply_is_tried_again_then_skipped(server, reply, problem):
    server.script = [reply]
    assert problem in problems(server)[0]
    assert (len(server.requests), Advice.objects.count()) == (2, 0)


@pytest.mark.parametrize("status", [401, 404, 503])
def test_a_failing_endpoint_stops_the_run_and_keeps_what_was_saved(server, status):
    server.script = [saying(GOOD), (status, {}, "nope")]
    with pytest.raises(EndpointError, match=f"answered {status}: nope"):
        problems(server, limit=2)
    assert Advice.objects.count() == 1


def test_settings_that_a_model_refuses_are_dropped_for_good(server):
    server.script[:0] = [
        (400, {}, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        (400, {}, "Unsupported value: 'temperature' does not support 0.2 with this model."),
    ]
    assert problems(server, limit=2) == ["", ""]
    sent = [json.loads(body).keys() - {"model", "messages"} for *_, body in server.requests]
    assert sent[2:] == [{"max_completion_tokens", "response_format"}] * 2


def test_a_run_in_which_every_record_is_refused_fails(server):
    server.script[:] = [(400, {}, "no")]
    with pytest.raises(CommandError, match="no advice was written"):
        call_command("explain", url=server.url, model="tiny")
