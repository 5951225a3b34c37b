import pytest

from errorkb.identity import record_id
from tests.catalog.builders import POOL, POOL_ID, raising

LENGTH = "8b1a41be6c564a9e"


def run(client, uid, **inputs):
    return client.post(f"/api/errors/{uid}/check", {"inputs": inputs}, "application/json")


def test_a_reference_check_fires_and_passes(client, bundled):
    fired = run(client, LENGTH, n=3, length=6.0).json()
    assert fired["fires"]
    assert fired["message"] == "synthetic_acceptance_length must be in [1, 4], got 6.0."
    passed = run(client, LENGTH, n=3, length=2.5).json()
    assert (passed["fires"], passed["result"]) == (False, [1.0, 0.5, 0.0])


@pytest.mark.parametrize("uid", [LENGTH, "27d3ea170ecc7ba1", "f1347a64fcabbfef", POOL_ID])
def test_a_checks_examples_do_what_they_say(client, bundled, scan, uid):
    scan(POOL)
    described = client.get(f"/api/errors/{uid}/check").json()
    assert described["kind"] == ("derived" if uid == POOL_ID else "reference")
    assert run(client, uid, **described["examples"]["fires"]).json()["fires"]
    assert not run(client, uid, **described["examples"]["passes"]).json()["fires"]


@pytest.mark.parametrize("inputs", [{"length": 6.0}, {"n": "three", "length": 6.0}])
def test_a_missing_or_unusable_input_is_named(client, bundled, inputs):
    reply = run(client, LENGTH, **inputs)
    assert reply.status_code == 400
    assert "n" in reply.json()["error"].replace(":", " ").replace(";", " ").split()


def test_no_check_is_a_404_with_the_reason(client, scan):
    scan(raising("always fails"))
    reply = client.get(
        f"/api/errors/{record_id('acme/widgets', 'always fails', 'widgets/core.py')}/check"
    )
    assert reply.status_code == 404
    assert reply.json()["error"].startswith("this record has no check: ")


def test_an_unknown_site_is_told_the_real_ones(client, scan):
    scan(POOL, release="1.0")
    reply = client.get(f"/api/errors/{POOL_ID}/check?site=9:9")
    assert reply.status_code == 404
    assert "1.0:4" in reply.json()["error"]
