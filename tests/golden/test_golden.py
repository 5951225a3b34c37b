"""Each sample log gives the events and findings that are written beside it.

To add a test, add a log under samples/, then run this and read what it wrote:

    python -m pytest tests/golden --update-goldens
"""

import pytest

from tests.golden.cases import SAMPLES, describe, sample_logs


@pytest.mark.parametrize("log", sample_logs(), ids=lambda log: log.relative_to(SAMPLES).as_posix())
def test_a_sample_gives_what_is_expected(log, request):
    expected = log.with_suffix(".expected")
    if request.config.getoption("--update-goldens", default=False):
        expected.write_text(describe(log), encoding="utf-8")
    else:
        assert describe(log) == expected.read_text(encoding="utf-8")


def test_no_file_has_lost_its_log():
    files = (path for path in SAMPLES.rglob("*") if path.suffix in (".expected", ".yaml"))
    assert [path for path in files if not path.with_suffix(".log").exists()] == []
