"""The prover, on real shell scripts in real namespaces."""

import shutil
import socket
import subprocess
from dataclasses import replace

import pytest

from errorkb.catalog.advice.proving import Prover, records_by_case
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.ingest.bundled import load_bundled
from errorkb.catalog.serializers.reply import build_reply
from errorkb.proofs.environments import ProofEnvironment
from errorkb.proofs.notation import ProofError
from errorkb.proofs.sandbox import Sandbox
from tests.proofs.conftest import ENTRY, PROOF


def can_isolate():
    if not (shutil.which("unshare") and shutil.which("ip", path="/usr/sbin:/usr/bin:/sbin")):
        return False
    return subprocess.run(["unshare", "--map-root-user", "--net", "true"]).returncode == 0


pytestmark = pytest.mark.skipif(not can_isolate(), reason="needs unshare, ip and user namespaces")

SHELL = ProofEnvironment("bash", "Tool", "1.2", "echo v1.2.3", "main.sh", "bash -e main.sh")
ERROR = f"echo '{ENTRY['sample']}'"
VARIANT = {"title": "Nine", "values": {"size": "9"}, "solutions": ["Use 8."]}


@pytest.fixture
def prove(transactional_db, catalog, advice, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "errorkb.catalog.ingest.proofs.bundled_environments", lambda: {"bash": SHELL}
    )

    def findings(log):
        return build_reply(diagnose(log or "quiet", count_hits=False)).as_json()["findings"]

    def prove(**changes):
        cases = records_by_case(advice.write(**changes))
        load_bundled(advice.path)
        (result,) = Prover(tmp_path / "installed", findings).prove(cases)
        return result

    return prove


def test_a_true_proof_holds_on_the_release_that_really_ran(prove):
    result = prove(proof=PROOF)
    assert (result.problem, result.release) == ("", "Tool 1.2.3")


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"proof": f"- {ERROR}\n+ true"}, "the failing version exits with 0"),
        ({"proof": "- echo 'KeyError: 3'; exit 1\n+ true"}, "the failing version is matched to"),
        ({"proof": f"- {ERROR}; exit 1\n+ exit 3"}, "the fixed version exits with 3"),
        ({"proof": f"{ERROR}\n- exit 1"}, "the fixed version still gives the message"),
        ({"variants": [VARIANT]}, "it gets the 'Nine' advice"),
    ],
)
def test_a_false_proof_fails(prove, changes, problem):
    assert prove(**changes).problem.startswith(problem)


def test_a_warning_need_not_end_the_program(prove):
    assert prove(proof=f"- {ERROR}\n+ true", severity="warning").problem == ""


@pytest.mark.parametrize("installed", ["1.3.0", "1.20"])
def test_another_release_is_refused(tmp_path, installed):
    with pytest.raises(ProofError, match=f"it needs Tool 1.2, .* says: {installed}"):
        Sandbox(replace(SHELL, version=f"echo {installed}"), tmp_path)


def test_an_environment_is_installed_once_and_a_failed_install_again(tmp_path):
    counting = replace(SHELL, install="echo run >> installs; test -e allowed")
    with pytest.raises(ProofError, match="its install failed"):
        Sandbox(counting, tmp_path)
    (tmp_path / "allowed").touch()
    Sandbox(counting, tmp_path)
    Sandbox(replace(counting, title="Another tool of the same install"), tmp_path)
    assert (tmp_path / "installs").read_text() == "run\nrun\n"


def test_a_proof_has_its_own_loopback_and_none_of_our_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "secret")
    sandbox = Sandbox(SHELL, tmp_path)
    assert "secret" not in sandbox.run("env").output
    assert sandbox.run("ip -brief address show up").output.split()[::4] == ["lo"]
    with socket.create_server(("127.0.0.1", 0)) as ours:
        reaching = sandbox.run(f"echo > /dev/tcp/127.0.0.1/{ours.getsockname()[1]}")
    assert "refused" in reaching.output
