import gzip
import json
from pathlib import Path

import pytest

from tests.cli.logs import CRASH, LENGTH_ID, SECRET, VAULT, VAULT_ERROR, WARNING


def test_a_diagnosis_gives_cause_values_fix_and_place(errorkb):
    result = errorkb("match", stdin=WARNING + CRASH)
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith("Root cause (line 8)\n  ValueError: synthetic_acceptance_length")
    assert "`n + 1` = `4`, `length` = `6.0`" in result.out
    assert "1. Set `synthetic_acceptance_length`" in result.out
    assert "vllm-project/vllm 0.28.0, `vllm/config/speculative.py:285`" in result.out
    assert "\nWarning (line 1)\n" in result.out
    assert "\x1b" not in result.out


def test_only_causes_are_told_in_full_unless_asked(errorkb):
    assert errorkb("match", stdin=WARNING + CRASH).out.count("  More  ") == 1
    assert errorkb("match", "--full", stdin=WARNING + CRASH).out.count("  More  ") == 2


def test_json_is_the_reply_of_the_api(errorkb, client):
    served = client.post("/api/match", CRASH, "text/plain", headers={"host": "127.0.0.1:8000"})
    assert json.loads(errorkb("match", "--json", stdin=CRASH).out) == served.json()


def test_files_make_one_diagnosis_with_options_between_them(errorkb):
    Path("a.log").write_text(WARNING, encoding="utf-16")
    Path("b.log.gz").write_bytes(gzip.compress(CRASH.encode()))
    findings = json.loads(errorkb("match", "a.log", "--json", "b.log.gz").out)["findings"]
    assert [(each["file"], each["line"]) for each in findings] == [("b.log.gz", 7), ("a.log", 1)]


def test_a_folder_is_one_diagnosis_of_all_its_logs(errorkb):
    Path("run/node-1").mkdir(parents=True)
    Path("run/a.log").write_text(WARNING)
    Path("run/node-1/b.log.gz").write_bytes(gzip.compress(CRASH.encode()))
    findings = json.loads(errorkb("match", "run", "--json").out)["findings"]
    assert [each["file"] for each in findings] == ["run/node-1/b.log.gz", "run/a.log"]


def test_the_raising_line_is_marked_in_its_source(errorkb, scan):
    scan(VAULT)
    assert "> 3 |         raise ValueError(" in errorkb("match", stdin=VAULT_ERROR).out


def test_a_clean_log_and_a_limit_are_said(errorkb):
    assert errorkb("match", stdin="ready\n").out == "No errors or warnings in 1 line.\n"
    assert "1 more finding not shown" in errorkb("match", "--limit=1", stdin=WARNING + CRASH).out


def test_a_package_that_is_not_scanned_comes_with_its_command(errorkb):
    log = CRASH.replace("vllm/config", "gizmo").replace("synthetic_acceptance_length must", "oh")
    result = errorkb("match", stdin=log)
    assert "not in the catalog" in result.out
    assert "`errorkb scan pypi:gizmo`" in result.out


@pytest.mark.parametrize(
    ("log", "severity", "status"),
    [
        (CRASH, "error", 1),
        (CRASH, "warning", 1),
        (CRASH, "critical", 0),
        ("UserWarning: the widget is old\n", "error", 0),
        ("UserWarning: the widget is old\n", "warning", 1),
        ("ready\n", "info", 0),
    ],
)
def test_fail_on_sets_the_status(errorkb, log, severity, status):
    assert errorkb("match", "--fail-on", severity, stdin=log).status == status


def test_a_baseline_hides_what_a_good_run_also_prints(errorkb):
    noise = "ERROR probe {} failed at 0x{} in /tmp/tmp{}\nKeyError: 'optional'\n"
    Path("good.log").write_text(WARNING + noise.format(1, "7fab", "a_b9cdef"))
    same = WARNING + noise.format(22, "cd01", "zyxwvuts")
    options = ("match", "--baseline", "good.log", "--fail-on", "warning")
    result = errorkb(*options, stdin=same)
    assert (result.status, "No new errors" in result.out) == (0, True)
    result = errorkb(*options, "--json", "--limit=1", stdin=same + CRASH)
    assert result.status == 1
    assert [finding["record"]["id"] for finding in json.loads(result.out)["findings"]] == [
        LENGTH_ID
    ]
    assert errorkb(*options, stdin="KeyError: 'needed'\n").status == 1


def test_a_new_error_is_not_hidden_behind_a_usual_one_of_the_same_record(errorkb, scan):
    scan(VAULT)
    usual = VAULT_ERROR + VAULT_ERROR.replace(SECRET, "guest")
    Path("good.log").write_text(usual)
    options = ("match", "--baseline=good.log", "--fail-on=error", "--json")
    assert errorkb(*options, stdin=VAULT_ERROR.replace(SECRET, "guest")).status == 0
    result = errorkb(*options, stdin=usual + VAULT_ERROR.replace(SECRET, "admin"))
    (finding,) = json.loads(result.out)["findings"]
    assert (result.status, finding["line"], finding["values"][0]["value"]) == (1, 3, "admin")
    assert "password=guest` (good.log, line 2)" in errorkb("match", "good.log").out


@pytest.mark.parametrize(
    ("options", "is_shown"),
    [
        ([], True),
        (["--json"], True),
        (["--mask"], False),
        (["--json", "--mask"], False),
        (["--format=markdown"], False),
        (["--format=github"], False),
        (["--format=markdown", "--no-mask"], True),
    ],
)
def test_output_that_gets_posted_masks_secrets(errorkb, scan, options, is_shown):
    scan(VAULT)
    out = errorkb("match", *options, stdin=VAULT_ERROR).out
    assert "cannot unlock the widget vault" in out
    assert (SECRET in out) == is_shown


@pytest.mark.parametrize("form", ["markdown", "github"])
def test_a_secret_that_only_another_line_labels_is_masked_too(errorkb, form):
    log = f"DB_PW={SECRET}\n" + "ready\n" * 5000 + f"RuntimeError: the vault refused {SECRET}\n"
    out = errorkb("match", "--format", form, stdin=log).out
    assert "the vault refused [redacted]" in out


def test_github_annotates_the_users_own_line_and_writes_the_summary(errorkb, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("serve.py").touch()
    log = WARNING + CRASH.replace("/srv/app", str(tmp_path))
    error, warning = errorkb("match", "--format=github", stdin=log).out.splitlines()
    assert error.startswith("::error title=Root cause (line 8 of the log),file=serve.py,line=12::")
    assert warning.startswith("::warning title=")
    assert Path("summary.md").read_text().startswith("### Root cause")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.log"], "errorkb: cannot read absent.log: No such file"),
        (["."], ". holds no log"),
        (["ValueError: no such widget"], "pipe it in"),
        (["--follow", "absent.log"], "cannot read absent.log"),
        (["--baseline", "absent.log"], "cannot read absent.log"),
        (["--repo", "no/such"], "no project is named"),
        (["--limit", "-1"], "not a whole number"),
        (["--fail-on", "fatal"], "invalid choice"),
        (["--server", "kb.example"], "begins with https://"),
    ],
)
def test_mistakes_exit_with_2_and_name_their_cause(errorkb, words, message):
    result = errorkb("match", *words, stdin=CRASH)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_the_record_is_named_for_show(errorkb):
    assert f"errorkb show {LENGTH_ID}" in errorkb("match", stdin=CRASH).out
