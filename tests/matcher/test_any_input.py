"""No input crashes the reader, loses count, or is cut without a word."""

import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errorkb.errors import InputError
from errorkb.logs import LogInput, read_lines
from errorkb.logs.decoding import BLOCK_BYTES
from errorkb.matcher import Index, Matcher, Options
from errorkb.matcher.stream import tally
from tests.matcher import test_causes, test_dressings, test_records, test_runtimes
from tests.matcher.helpers import diagnose, findings

NARROW = test_causes.NARROW
MATCHER = Matcher([Index.build([*test_causes.ALL, test_dressings.HOT, test_records.LONG])])
REAL_LINES = [
    *(line for log, _, _ in test_runtimes.LOGS.values() for line in log.split("\n")),
    *(line for log in test_dressings.FORMS.values() for line in str(log).split("\n")[-3:]),
    *(entry.template.spell() for entry in (*test_causes.ALL, test_records.LONG)),
    test_causes.HANDLING,
    test_causes.BECAUSE,
]
PIECES = st.one_of(
    st.sampled_from(REAL_LINES).map("{}\n".format),
    st.builds(lambda line, cut: line[:cut], st.sampled_from(REAL_LINES), st.integers(-60, 60)),
    st.text(max_size=8),
)


def check(data):
    diagnosis = MATCHER.diagnose([LogInput.of(data)], Options(limit=0))
    assert diagnosis.lines == len(list(read_lines(LogInput.of(data))))
    for finding in diagnosis.findings:
        assert 1 <= finding.line <= finding.end_line <= diagnosis.lines
        assert finding.count > 0
        assert finding.text.encode() and "\0" not in finding.text
        assert all(0 <= value.start <= value.end for value in finding.values)


@settings(max_examples=200)
@given(st.lists(PIECES, max_size=25).map("".join))
def test_any_jumble_of_log_lines_is_read(text):
    check(text)


@given(st.binary(max_size=300).map(lambda data: b"\0" + data))
def test_any_bytes_are_read(data):
    check(data)


def test_counts_are_exact_across_blocks():
    error = "ERROR 10:00:{:02} shelf {} is too narrow for this pot\n" + "INFO fine\n" * 200
    log = "".join(error.format(n % 60, n) for n in range(1500))
    assert len(log) > 2 * BLOCK_BYTES
    diagnosis = diagnose(log + "TypeError: the last word", NARROW)
    assert diagnosis.lines == 1500 * 201 + 1
    last, narrow = diagnosis.findings
    assert (last.text, last.line) == ("the last word", diagnosis.lines)
    assert (narrow.count, narrow.first_seen, narrow.last_seen) == (1500, "10:00:00", "10:00:59")


def test_an_error_at_the_end_of_a_huge_line_is_found_and_the_cutting_is_told():
    diagnosis = diagnose(
        "first\n" + "la " * BLOCK_BYTES + ": shelf 4 is too narrow for this pot", NARROW
    )
    [finding] = diagnosis.findings
    assert (finding.record_id, finding.line, diagnosis.lines) == ("narrow", 2, 2)
    assert "shelf 4 is too narrow" in finding.text
    assert "in pieces" in diagnosis.notes[0]


def test_past_the_room_for_unknown_errors_the_first_and_last_are_kept(monkeypatch):
    monkeypatch.setattr(tally, "MAX_UNKNOWN_GROUPS", 3)
    words = ["door", "fan", "lid", "cart", "shelf"]
    diagnosis = diagnose("".join(f"ERROR the {word} broke\n" for word in words))
    assert [finding.text.split()[1] for finding in diagnosis.findings] == ["door", "fan", "shelf"]
    assert "2 of their lines" in diagnosis.notes[0]


def test_a_gzip_file_cut_short_gives_what_it_holds_and_says_so():
    log = test_causes.TOO_NARROW + "\n" + "".join(f"INFO step {n}\n" for n in range(9000))
    diagnosis = diagnose(gzip.compress(log.encode())[:-900], NARROW)
    assert diagnosis.findings[0].record_id == "narrow"
    assert "cut short" in diagnosis.notes[0]
    with pytest.raises(InputError, match="gzip"):
        findings(gzip.compress(log.encode())[:15])
