"""What every format promises. Its samples are the golden logs in the folder of its name."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errorkb.logs.formats.runtimes import TRACE_FORMATS
from errorkb.logs.formats.tools import TOOL_FORMATS
from errorkb.matcher.stream import sweep
from tests.golden.cases import SAMPLES, sample_logs
from tests.matcher.helpers import findings

FOLDER = SAMPLES / "formats"
every_format = pytest.mark.parametrize(
    "format", (*TRACE_FORMATS, *TOOL_FORMATS), ids=lambda format: format.name
)
every_sample = pytest.mark.parametrize(
    "sample", sample_logs(FOLDER), ids=lambda log: log.relative_to(FOLDER).as_posix()
)


def causes(log):
    return [(f.text, f.error_class, f.user_frame) for f in findings(log) if f.role == "cause"]


@every_format
def test_a_format_has_a_sample_with_a_cause(format):
    assert any(causes(log.read_bytes()) for log in sample_logs(FOLDER / format.name))


@every_sample
def test_windows_line_ends_change_nothing(sample):
    log = sample.read_bytes()
    assert findings(log.replace(b"\n", b"\r\n")) == findings(log)


@every_format
@settings(max_examples=10)
@given(data=st.data())
def test_a_damaged_sample_is_still_read(format, data):
    log = data.draw(st.sampled_from(sample_logs(FOLDER / format.name))).read_text("utf-8")
    start, end = sorted(data.draw(st.integers(0, len(log))) for _ in range(2))
    damaged = log[:start] + log[end:]
    for finding in findings(damaged):
        assert 1 <= finding.line <= finding.end_line <= damaged.count("\n") + 1


@every_format
def test_markers_lead_to_the_first_cause_in_a_large_log(format, monkeypatch):
    logs = [log.read_bytes() for log in sample_logs(FOLDER / format.name)]
    raised = {log: causes(log)[0] for log in logs if causes(log) and causes(log)[0][1]}
    monkeypatch.setattr(sweep, "LAST_LINES", 0)
    assert {log: causes(log)[0] for log in raised} == raised
