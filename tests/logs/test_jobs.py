"""Steps and reports are read alike, whatever stands before their lines and wherever blocks end."""

import pytest

from errorkb.logs import decoding
from tests.golden.cases import SAMPLES
from tests.matcher.helpers import diagnose, findings

FORMATS = SAMPLES / "formats"
EXIT = "##[error]Process completed with exit code 1.\n"
TIME = "2026-01-08T09:41:50.1234567Z "


def sample(name):
    return (FORMATS / f"{name}.log").read_text("utf-8")


def causes(log):
    return [(f.tool, f.text, f.count, f.tests) for f in findings(log) if f.role == "cause"]


@pytest.mark.parametrize(
    "name", ["pytest/three-causes", "jest/three-causes", "rustc/mismatched-types"]
)
@pytest.mark.parametrize(
    "prefix", [TIME, f"test\tRun it\t{TIME}", "#12 3.456 ", "web-1  | ", "web:test: ", "[INFO] "]
)
def test_a_report_is_read_behind_any_prefix(name, prefix):
    log = sample(name)
    assert causes("".join(prefix + line for line in log.splitlines(True))) == causes(log)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_a_report_may_cross_from_one_block_to_the_next(share):
    log = sample("pytest/three-causes")
    line = "waiting for the kiln to cool ".ljust(999, ".") + "\n"
    count, rest = divmod(decoding.BLOCK_BYTES - int(len(log) * share), len(line))
    padded = line * count + "." * rest + "\n" + log
    assert causes(padded) == causes(log)
    assert diagnose(padded).lines == padded.count("\n")


def test_a_report_keeps_the_tools_explanation():
    [finding] = findings(sample("npm/peer-conflict"))
    assert "retry this command with --force or --legacy-peer-deps" in finding.detail


def test_an_error_that_a_step_survived_is_the_cause_where_it_comes_again():
    step = "##[group]Run ./{}\nshell: bash\n##[endgroup]\nValueError: the glaze is too thick\n"
    log = step.format("try") + step.format("fire") + EXIT
    first = findings(log)[0]
    assert (first.role, first.count, first.steps) == ("cause", 2, ("Run ./fire",))


def test_a_step_that_fails_in_silence_still_has_a_cause():
    log = "##[group]Run false\nshell: bash\n##[endgroup]\n" + EXIT
    first = findings(log)[0]
    assert (first.role, first.is_guess, first.steps) == ("cause", True, ("Run false",))
