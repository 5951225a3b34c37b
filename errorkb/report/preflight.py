"""A preflight's reply as cards and as GitHub annotations."""

from collections.abc import Iterator, Sequence

from errorkb.preflight.reply import CheckedCommand, LaunchProblem, PreflightReply
from errorkb.report.cards import Card, Code, Document, Item, Url, listed, prose, quoted, rows
from errorkb.report.github import annotation, within_limits
from errorkb.text import counted


def describe_preflight(reply: PreflightReply) -> Document:
    cards: list[Card] = []
    for command, problems in reply.by_command():
        cards += (_problem_card(command, each) for each in problems)
        cards.append(_summary_card(command, problems))
    return Document(cards, reply.notes)


def title_of(problem: LaunchProblem) -> str:
    title = problem.severity.capitalize()
    return f"New {title.lower()}" if problem.is_new else title


def _release(command: CheckedCommand) -> str:
    return f"{command.package} {command.to or command.release}".strip()


def headline(command: CheckedCommand, problems: Sequence[LaunchProblem]) -> str:
    errors = sum(each.severity == "error" for each in problems)
    release = _release(command)
    if errors:
        return f"{release} will refuse this command: {counted(errors, 'error')}"
    return (
        f"No error found for {release}" if command.checked else f"Little was checked for {release}"
    )


def coverage(command: CheckedCommand) -> str:
    return (
        f"{counted(command.checked, 'guard')} judged; {command.unchecked} could not be. "
        "A launch can still fail, as on memory, files or drivers."
    )


def _problem_card(command: CheckedCommand, problem: LaunchProblem) -> Card:
    place = [f"{command.file}:{problem.line}"] if command.file else []
    source: list[Item] = []
    if problem.source_path:
        source += prose(f"{problem.source_path}:{problem.source_line}")
        source.append(
            Code(
                problem.source_code or "", problem.source_code_start or 0, problem.source_line or 0
            )
        )
    body = rows(
        ("Fix", listed([*(each.text for each in problem.fixes), *problem.advice], ordered=True)),
        ("Source", source),
        ("More", [Url(problem.record.url)] if problem.record else []),
    )
    tone = "cause" if problem.severity == "error" else "warning"
    return Card(title_of(problem), tone, [*place, ", ".join(problem.settings)], problem.text, body)


def _summary_card(command: CheckedCommand, problems: Sequence[LaunchProblem]) -> Card:
    details = [f"{command.file}:{command.line}" if command.file else "preflight"]
    details += [f"from {command.release}"] if command.to else []
    body = rows(
        ("Changes", listed(f"{quoted(each.setting)}: {each.text}" for each in command.changes)),
        ("Corrected", [Code(command.corrected)] if command.corrected else []),
        ("Checked", prose(coverage(command), *command.notes)),
    )
    has_errors = any(each.severity == "error" for each in problems)
    return Card(headline(command, problems), "cause" if has_errors else "passed", details, "", body)


def preflight_annotations(reply: PreflightReply) -> str:
    return within_limits(list(_annotations(reply)))


def _annotations(reply: PreflightReply) -> Iterator[tuple[str, str, str]]:
    for command, problems in reply.by_command():
        for each in problems:
            properties = {"title": f"{_release(command)}: {', '.join(each.settings)}"}
            properties |= {"file": command.file, "line": str(each.line)} if command.file else {}
            body = "\n".join([each.text, *(f"- {fix.text}" for fix in each.fixes)])
            yield each.severity, each.text, annotation(each.severity, properties, body)
