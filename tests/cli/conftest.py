import io
from dataclasses import dataclass

import pytest

from errorkb.cli.main import run


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def errorkb(bundled, capfd, monkeypatch, tmp_path):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.setattr("errorkb.catalog.db.setup.ensure_ready", lambda: None)
    monkeypatch.chdir(tmp_path)
    for name in ("GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def errorkb(*words, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = run([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        return Result(status, *capfd.readouterr())

    return errorkb
