import pytest
import yaml

from errorkb.catalog.ingest import entries

PROOF = "echo start\n- echo 'ValueError: pool size 9 exceeds the limit' && exit 1\n+ echo started\n"
ENTRY = {
    "message": "pool size {size} exceeds the limit",
    "file": "widgets/pool.py",
    "class": "ValueError",
    "meaning": "The pool is too large.",
    "triggers": "A large size.",
    "situations": "Load tests.",
    "solutions": ["Lower it from {size}.", "Raise the limit."],
    "prevention": ["Measure first."],
    "sample": "ValueError: pool size 9 exceeds the limit",
    "proof": PROOF,
}


class AdviceFolder:
    """One entry in a folder of its own, with a ledger of its own."""

    def __init__(self, path):
        self.path = path
        self.ledger = {}

    def write(self, **changes):
        file = {"repo": "platform/widgets", "runs_on": ["bash"], "entries": [ENTRY | changes]}
        (self.path / "pool.yaml").write_text(yaml.safe_dump(file))
        return self.read()

    def read(self):
        return list(entries.read_entries(self.path))

    def record_runs(self):
        cases = [case for entry in self.read() for case in entry.proof_cases]
        self.ledger.update({case.digest: "Bash 5.2.15" for case in cases})


@pytest.fixture
def advice(tmp_path, monkeypatch):
    folder = AdviceFolder(tmp_path / "advice")
    folder.path.mkdir()
    monkeypatch.setattr(entries, "read_ledger", lambda: folder.ledger)
    return folder
