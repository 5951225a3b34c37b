import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import get_commands
from django.db import OperationalError

from tests.cli.logs import CRASH
from tests.cli.processes import ERRORKB, environment

ROOT = Path(__file__).parents[2]
COMMANDS = sorted(name for name, app in get_commands().items() if app == "errorkb.cli")
DOCUMENTED_HERE = ["match", "run", "search", "show", "runcheck", "scan", "projects", "remove"]


def test_help_lists_every_command(errorkb):
    result = errorkb()
    assert result.status == 0
    assert sorted(re.findall(r"^  (\w+)  +[A-Z]", result.out, re.MULTILINE)) == COMMANDS


@pytest.mark.parametrize("name", DOCUMENTED_HERE)
def test_every_option_in_a_commands_help_is_in_the_manual(errorkb, name):
    flags = set(re.findall(r"--[a-z-]+", errorkb("help", name).out.partition("examples:")[0]))
    manual = set(re.findall(r"--[a-z-]+", (ROOT / "docs/cli.md").read_text()))
    assert "--help" in flags
    assert flags <= manual


def test_a_misspelt_command_gets_a_suggestion(errorkb):
    result = errorkb("mach")
    assert (result.status, "did you mean `match`?" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (OperationalError("disk is full"), 2, "errorkb: the database failed: disk is full\n"),
        (OSError(28, "No space left", "/a"), 2, "errorkb: /a: No space left\n"),
        (KeyboardInterrupt(), 130, ""),
        (ZeroDivisionError(), 70, "Traceback"),
    ],
)
def test_no_failure_looks_like_a_finding(errorkb, monkeypatch, error, status, message):
    def fail():
        raise error

    monkeypatch.setattr("errorkb.catalog.db.setup.ensure_ready", fail)
    result = errorkb("match", "--fail-on=error", stdin=CRASH)
    assert result.status == status
    assert result.err.startswith(message)


def test_a_closed_pipe_is_silent_and_keeps_the_status():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [*ERRORKB, "match", "--fail-on=error"]
    with subprocess.Popen(command, env=environment(PYTHONUNBUFFERED=""), **pipes) as process:
        process.stdout.close()
        _, errors = process.communicate(CRASH.encode())
    assert (process.returncode, errors) == (1, b"")


def test_match_loads_nothing_that_only_other_commands_need():
    command = [sys.executable, "-X", "importtime", str(ROOT / "manage.py"), "match"]
    options = {"env": environment(), "capture_output": True, "text": True, "check": True}
    result = subprocess.run(command, input=CRASH, **options)
    loaded = set(re.findall(r"\| +([\w.]+)$", result.stderr, re.MULTILINE))
    assert "Root cause" in result.stdout
    assert "hyperscan" in loaded
    assert not loaded & {"mcp", "requests", "yaml", "tree_sitter", "rest_framework.views"}


def test_a_bad_setting_is_named_without_a_traceback():
    bad = environment(ERRORKB_MAX_LOG_MB="lots")
    result = subprocess.run([*ERRORKB, "projects"], env=bad, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("errorkb: ERRORKB_MAX_LOG_MB must be")


def test_a_command_leaves_no_sqlite_log_for_the_next_to_read(tmp_path):
    home = tmp_path / "home"
    shutil.copytree(environment()["ERRORKB_HOME"], home)
    (tmp_path / "app.py").write_text('raise ValueError("the ledger is locked")')
    command = [*ERRORKB, "scan", tmp_path / "app.py"]
    subprocess.run(command, env=environment(ERRORKB_HOME=str(home)), check=True)
    assert [path.name for path in home.glob("*.sqlite3*")] == ["errorkb.sqlite3"]
