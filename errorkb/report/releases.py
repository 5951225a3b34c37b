"""Words a finding's release history, and lays it out for the terminal and Markdown."""

import textwrap
from collections.abc import Iterator

from errorkb.reply import ReleaseSpan, Timeline
from errorkb.report.cards import Code, Item, Prose, prose, quoted
from errorkb.report.presenter import FindingPresenter


def span_name(span: ReleaseSpan) -> str:
    return span.first if span.first == span.last else f"{span.first} to {span.last}"


def span_state(timeline: Timeline, span: ReleaseSpan) -> str:
    return {True: timeline.works, False: timeline.fails, None: "not read"}[span.works]


def release_rows(shown: FindingPresenter) -> Iterator[tuple[str, list[Item]]]:
    if not (history := shown.finding.history):
        return
    yield "Releases", [*prose(shown.release_note), *map(_in_a_line, history.timelines)]
    if change := history.change:
        place = f"{quoted(change.path)}, from {change.package} {change.before} to {change.after}"
        yield "Change", [Prose(place), Code(change.difference)]
    if (source := history.source) and not shown.excerpt:
        place = f"{source.package} {source.release}, {quoted(f'{source.path}:{source.line}')}"
        code = textwrap.dedent(source.code).rstrip()
        yield "Fails at", [Prose(place), Code(code, source.start, source.line)]


def _in_a_line(timeline: Timeline) -> Prose:
    """Such as: flask: 2.0.3 imports it (yours); 2.2.4 to 3.1.2 does not"""
    spans = [
        f"{span_name(span)} {span_state(timeline, span)}{' (yours)' * span.is_yours}"
        for span in timeline.spans
    ]
    return Prose(f"{timeline.package}: {'; '.join(spans)}", "-")
