import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorkb.api.json_log import copy_string
from tests.web.helpers import ACCEPTANCE_LINE

CHATTER = "INFO " + "routine " * 200 + "\n"
LOG = CHATTER * 1500 + ACCEPTANCE_LINE


def post(client, body):
    return client.post("/api/match", body, "application/json")


@given(st.text(st.sampled_from('\\"u0\n\xe9\U0001f525')), st.integers(1, 14), st.booleans())
def test_a_string_is_read_whole_wherever_the_pieces_end(text, size, as_ascii):
    written = json.dumps(text, ensure_ascii=as_ascii)[1:] + "}"
    pieces = iter([written[start : start + size] for start in range(0, len(written), size)])
    copied = io.BytesIO()
    rest = copy_string(pieces, copied)
    assert (copied.getvalue().decode(), rest + "".join(pieces)) == (text, "}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_fields_around_a_large_log_count(client, bundled, encoding):
    fields = {"meta": {"log": "x"}, "log": f"ERROR one more thing\n{LOG}", "limit": 1}
    reply = post(client, json.dumps(fields).encode(encoding)).json()
    assert (reply["lines"], len(reply["findings"]), reply["omitted"]) == (1502, 1, 1)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("[" + "{}," * 400_000 + "{}]", 400),
        (json.dumps({"log": LOG})[:-2], 400),
        (json.dumps({"log": LOG})[:-1], 400),
        (json.dumps({"log": "x", "other": LOG}), 413),
    ],
    ids=["array", "cut in the log", "cut after it", "another large field"],
)
def test_any_other_large_body_is_refused(client, bundled, body, status):
    assert post(client, body).status_code == status
