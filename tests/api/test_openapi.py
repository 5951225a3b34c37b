import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from errorkb.access.models import ApiToken
from errorkb.api import shapes
from errorkb.catalog.serializers import schema2
from tests.access.people import account
from tests.web.helpers import ACCEPTANCE_LOG

# docs/api.md gives the command for a long run.
EXAMPLES = int(os.environ.get("API_EXAMPLES", "6"))
RECORD = "8b1a41be6c564a9e"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
LOG = ACCEPTANCE_LOG + '\n  File "/app/site-packages/kiln/a.py", line 3, in f\nKilnError: no heat\n'
KILN = {"repo": "acme/kiln", "message": "kiln is at {heat}", "documentation": "It is hot."}
# Random requests seldom succeed, and it is the replies to those that do which have shapes.
SUCCESSES = {
    "match": {"body": LOG, "media_type": "text/plain"},
    "search": {"query": {"q": "synthetic acceptance"}},
    "runCheck": {"body": {"inputs": {"n": 3, "length": 6.0}}},
    "editAdvice": {"body": {"basedOn": 0, "retry": "safe"}},
    "createRecord": {"body": KILN},
    "queueScan": {"body": {"source": "pypi:kiln"}},
    **{name: {} for name in ("getRecord", "getCheck", "listRecords", "listRepos", "health")},
}


@pytest.fixture
def api(bundled, client):
    schema = schemathesis.openapi.from_dict(client.get("/api/schema").json())
    schema.config.generation.update(with_security_parameters=False)
    site = get_wsgi_application()
    schema.app = lambda environ, start: site(environ | {"REMOTE_ADDR": "127.0.0.1"}, start)
    # As Django's test client does, so that the test's transaction stays open.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield [result.ok() for result in schema.get_all_operations()]
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def token(db):
    return {"Authorization": f"Bearer {ApiToken.issue(account('robot', is_editor=True), 'test')}"}


def test_the_schema_is_valid_and_nothing_in_it_was_guessed(client):
    validate_schema(client.get("/api/schema").json())
    assert not GENERATOR_STATS
    assert tuple(shapes.COMPONENTS["Record"]["properties"]) == schema2.KEYS


def test_replies_have_the_shapes_that_the_schema_gives(api, token):
    by_name = {operation.definition.raw["operationId"]: operation for operation in api}
    for name, request in SUCCESSES.items():
        case = by_name[name].Case(path_parameters={"uid": RECORD}, **request)
        assert case.call_and_validate(headers=token, checks=CHECKS).status_code < 300


def test_generated_requests_get_no_500_and_no_reply_outside_the_schema(api, token):
    for operation in api:
        modes = [operation.as_strategy(mode) for mode in schemathesis.GenerationMode]

        @settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(st.one_of(modes), st.sampled_from([True, True, False]))
        def ask(case, of_a_real_record):
            if of_a_real_record and "uid" in case.path_parameters:
                case.path_parameters["uid"] = RECORD
            reply = case.call_and_validate(headers=token, checks=CHECKS)
            assert reply.status_code not in (401, 403)

        ask()
