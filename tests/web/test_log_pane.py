from hypothesis import given
from hypothesis import strategies as st

from errorkb.logs import LogInput
from errorkb.reply import ReplyFinding
from errorkb.report.presenter import FindingPresenter
from errorkb.web.result import log_pane
from errorkb.web.result.excerpts import excerpts_of
from tests.web.helpers import SECRET, chatter


def pane_of(log, *lines, text="boom"):
    fields = {"role": "cause", "match_type": "unknown", "text": text}
    findings = [ReplyFinding(line=line, end_line=line, **fields) for line in lines]
    shown = [FindingPresenter(finding, n) for n, finding in enumerate(findings, 1)]
    (excerpt,), _ = excerpts_of([LogInput.of(log)], shown)
    return log_pane.pane_of(excerpt, shown)


def text_in(pane):
    return "\n".join(line.text for line in lines_of(pane).values())


def lines_of(pane):
    return {line.number: line for stretch in pane.stretches for line in stretch.lines}


def test_a_short_log_is_whole_with_its_quiet_stretches_folded():
    pane = pane_of(chatter(200), 100)
    assert [(each.size, each.folded) for each in pane.stretches] == [
        (89, True),
        (15, False),
        (96, True),
    ]
    assert text_in(pane) == chatter(200).rstrip()


def test_a_long_log_keeps_its_ends_and_the_trace_above_the_cause():
    pane = pane_of(chatter(5000), 3000)
    assert set(lines_of(pane)) == {*range(1, 21), *range(2900, 3021), *range(4981, 5001)}
    assert log_pane.LineRun(2879) in pane.stretches


@given(st.integers(1, 700), st.lists(st.integers(1, 700), max_size=5))
def test_every_line_is_shown_or_counted_and_findings_are_never_folded(total, positions):
    marked = [line for line in positions if line <= total]
    pane = pane_of(chatter(total), *marked)
    assert sum(stretch.size for stretch in pane.stretches) == pane.line_count == total
    opened = [line for stretch in pane.stretches if not stretch.folded for line in stretch.lines]
    assert {line.number for line in opened if line.shown} == set(marked)


def test_a_huge_line_is_cut_around_its_message():
    line = lines_of(pane_of("word " * 100_000 + "boom " + "word " * 100_000, 1))[1]
    assert "boom" in line.text
    assert len(line.text) < 4100


def test_a_cut_never_leaves_part_of_a_secret():
    for padding in range(3940, 4000, 7):
        log = f"{'.' * padding} https://ci:{SECRET}@example.com/{'x' * 5000}"
        assert SECRET[:4] not in text_in(pane_of(log))


def test_colours_and_progress_bars_show_as_in_a_terminal():
    assert text_in(pane_of("\x1b[31mred\x1b[0m\n10%\r50%\r100%\n")) == "red\n100%"
