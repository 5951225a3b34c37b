"""Words a finding's release history, and lays it out for the terminal and Markdown."""

import textwrap
from collections.abc import Iterator

from errorkb.reply import CodeChange, FrameSource, ReleaseHistory, ReleaseSpan, Timeline
from errorkb.report.cards import Code, Item, Prose, quoted

LOOKUP_OFFER = (
    "With `--online`, errorkb looks through these packages' releases for one that repairs this."
)


def span_name(span: ReleaseSpan) -> str:
    return span.first if span.first == span.last else f"{span.first} to {span.last}"


def span_state(timeline: Timeline, span: ReleaseSpan) -> str:
    return {True: timeline.works, False: timeline.fails, None: "not read"}[span.works]


def source_place(source: FrameSource) -> str:
    function = f" in {quoted(source.function)}" if source.function.isidentifier() else ""
    return f"{source.package} {source.release}, {quoted(f'{source.path}:{source.line}')}{function}"


def change_place(change: CodeChange) -> str:
    return f"{quoted(change.path)}, from {change.package} {change.before} to {change.after}"


def timeline_items(history: ReleaseHistory) -> Iterator[Item]:
    """Such as: flask: 2.0.1 to 2.2.3 imports it (yours); 2.2.4 to 3.1.2 does not"""
    for timeline in history.timelines:
        spans = [
            f"{span_name(span)} {span_state(timeline, span)}{' (yours)' * span.is_yours}"
            for span in timeline.spans
        ]
        yield Prose(f"{timeline.package}: {'; '.join(spans)}", "-")


def source_items(history: ReleaseHistory) -> Iterator[Item]:
    if source := history.source:
        yield Prose(source_place(source))
        yield Code(textwrap.dedent(source.code).rstrip(), source.start, source.line)


def change_items(history: ReleaseHistory) -> Iterator[Item]:
    if change := history.change:
        yield Prose(change_place(change))
        yield Code(change.difference)
