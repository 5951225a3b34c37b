"""Advice is shown as proven only where that very proof and solution have a recorded run."""

from dataclasses import replace

import pytest

from errorkb.catalog import editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.exchange.exporting import export
from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.exchange.readers.fields import FieldError, Fields
from errorkb.catalog.ingest import proofs
from errorkb.catalog.ingest.bundled import load_bundled
from errorkb.catalog.records import get_record
from errorkb.catalog.serializers.reply import build_reply
from errorkb.mcp.tools import Tools
from errorkb.report.findings import describe_reply
from errorkb.report.markdown import as_markdown
from errorkb.vocabulary import Origin
from tests.proofs.conftest import ENTRY, PROOF

LOG = ENTRY["sample"]
CLAIM = "Reproduced and fixed on Bash 5.2.15"


@pytest.fixture
def proven(catalog, advice):
    advice.write()
    advice.record_runs()
    load_bundled(advice.path)
    return diagnose(LOG).answers[0].view


def found_record():
    return build_reply(diagnose(LOG)).findings[0].record


def test_a_proof_that_was_never_run_claims_nothing(advice):
    assert advice.write()[0].text.proof is None


@pytest.mark.parametrize(
    ("change", "is_kept"),
    [
        ({"proof": PROOF + "echo more"}, False),
        ({"solutions": ["Restart it.", "Raise the limit."]}, False),
        ({"message": "pool size {size} is over the limit"}, False),
        ({"runs_on": ["gcc"]}, False),
        ({"solutions": ["Lower it from {size}."], "meaning": "Too many."}, True),
    ],
)
def test_a_run_vouches_for_the_proof_message_and_first_solution(advice, change, is_kept):
    advice.write()
    advice.record_runs()
    assert bool(advice.write(**change)[0].text.proof) == is_kept


def test_a_changed_environment_ends_the_claim(advice, monkeypatch):
    advice.write()
    advice.record_runs()
    newer = replace(proofs.bundled_environments()["bash"], release="6")
    monkeypatch.setattr(proofs, "bundled_environments", lambda: {"bash": newer})
    assert advice.read()[0].text.proof is None


def test_only_a_wording_with_the_same_solutions_shares_the_proof(advice):
    same = {"message": "pool of {size} is too large", "sample": "x"}
    other = {"message": "pool of {size} is closed", "sample": "x", "solutions": ["Open it."]}
    advice.write(wordings=[same, other])
    advice.record_runs()
    assert [bool(each.text.proof) for each in advice.read()] == [True, True, False]
    assert len(advice.ledger) == 1


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"proof": "echo same"}, "field proof: changes nothing"),
        ({"runs_on": ["cobol"]}, "field runs_on: expected a list of some of"),
        ({"proof": "-- ../x --\n- a"}, "field proof: the file ../x is outside"),
    ],
)
def test_a_faulty_proof_is_named(advice, change, problem):
    with pytest.raises(FieldError, match=f"pool.yaml, entry 1, {problem}"):
        advice.write(**change)


def test_every_front_shows_the_claim_and_both_versions(proven, client):
    api = client.get(f"/api/errors/{proven.id}").json()["proof"]
    assert api["claim"] == CLAIM
    assert api["passes"] == "echo start\necho started"
    assert "exit 1" in api["fails"]
    tools = Tools(mask=True)
    assert tools.diagnose_log(LOG)["findings"][0]["record"]["proof"]["fails"] == api["fails"]
    page = client.get(proven.record.get_absolute_url()).content.decode()
    for shown in (page, tools.get_error(proven.id)["markdown"]):
        assert CLAIM in shown
        assert "exit 1" in shown
        assert "echo started" in shown
        assert "Unproven" not in shown
    assert CLAIM in as_markdown(describe_reply(build_reply(diagnose(LOG))))


def test_every_front_says_when_advice_is_unproven(catalog, advice, client):
    advice.write()
    load_bundled(advice.path)
    view = diagnose(LOG).answers[0].view
    assert client.get(f"/api/errors/{view.id}").json()["proof"] is None
    assert "Unproven" in client.get(view.record.get_absolute_url()).content.decode()
    assert "Unproven" in Tools(mask=True).get_error(view.id)["markdown"]
    assert "Unproven" in as_markdown(describe_reply(build_reply(diagnose(LOG))))


@pytest.mark.parametrize("origin", [Origin.TEAM, Origin.IMPORTED])
def test_advice_that_starts_from_proven_text_does_not_inherit_the_claim(proven, origin):
    assert found_record().proof
    edited = replace(proven.text, solutions=("Page the on-call.",))
    editing.save_advice(proven.record.project, proven.record.template, edited, origin=origin)
    assert (found_record().advice_origin, found_record().proof) == (origin, None)
    assert get_record(proven.id).text.proof is None


def test_an_imported_copy_of_a_proven_record_is_unproven(proven, tmp_path):
    export(tmp_path / "out")
    import_paths([tmp_path / "out/repos/platform/widgets.json"])
    assert (found_record().advice_origin, found_record().proof) == ("imported", None)


def test_a_claim_in_untrusted_data_is_not_read(proven):
    assert AdviceText.read(Fields(proven.text.to_json(), "archive")).proof is None
