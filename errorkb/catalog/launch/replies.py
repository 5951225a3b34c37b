"""The engine's problems with what the catalog knows of them: record, advice and source."""

from collections.abc import Iterator

from errorkb.catalog.mentions import Mention, record_place
from errorkb.catalog.models import Release
from errorkb.catalog.records import RecordView, best_advice
from errorkb.fixes import Fix, FixKind
from errorkb.patterns.likeness import likeness
from errorkb.preflight.checking import CheckedLaunch
from errorkb.preflight.commands.launches import Launch
from errorkb.preflight.problems import Problem
from errorkb.preflight.program import StoredProgram
from errorkb.preflight.reply import LaunchProblem

_LINES_BEFORE, _LINES_AFTER = 2, 1
_LONGEST_LINE = 200
_MOST_ADVICE = 2


class ProblemWriter:
    def __init__(self, release: Release, program: StoredProgram, base_url: str | None) -> None:
        self._release = release
        self._program = program
        self._base_url = base_url

    def written(
        self,
        launch: Launch,
        text: str,
        position: int,
        before: CheckedLaunch | None,
        problem: Problem,
    ) -> LaunchProblem:
        view = record_of(self._release, problem)
        path, line = problem.place or ("", 0)
        start = max(1, line - _LINES_BEFORE)
        code = self._program.lines(path)[start - 1 : line + _LINES_AFTER] if path else []
        return LaunchProblem(
            severity="error" if problem.is_error else "warning",
            settings=problem.settings,
            text=problem.text,
            record=record_place(Mention.of(view), self._base_url) if view else None,
            fixes=tuple(fixes_of(problem, self._release)),
            advice=view.advice().solutions[:_MOST_ADVICE] if view and view.written else (),
            error_class=problem.error_class or None,
            source_path=path or None,
            source_line=line or None,
            source_code="\n".join(each[:_LONGEST_LINE] for each in code) or None,
            source_code_start=start if code else None,
            command=position,
            line=_line_of(problem, launch, text),
            is_new=not any(_is_same(problem, each) for each in before.problems) if before else None,
        )


def record_of(release: Release, problem: Problem) -> RecordView | None:
    if not problem.place:
        return None
    path, line = problem.place
    # Narrowed by the file's name first, which has an index.
    records = release.project.records.filter(file_path__endswith=path).values("pk")
    sites = release.sites.filter(record__in=records, line__lte=line, end_line__gte=line)
    found = list(sites.select_related("record__project", "release"))
    if not found:
        return None
    site = max(found, key=lambda each: likeness(each.record.message, problem.text))
    advice = best_advice([site.record]).get((site.record.project_id, site.record.template_key))
    return RecordView(site.record, site, advice)


def fixes_of(problem: Problem, release: Release) -> Iterator[Fix]:
    for text in (*problem.hints, *(each.text for each in problem.edits)):
        yield Fix(kind=FixKind.SETTING, text=text)
    if problem.added_in:
        text = f"Upgrade {release.package} to {problem.added_in} or newer."
        yield Fix(
            kind=FixKind.UPGRADE,
            requirements=(f"{release.package}>={problem.added_in}",),
            text=text,
        )


def _is_same(first: Problem, second: Problem) -> bool:
    return first.is_error == second.is_error and set(first.settings) == set(second.settings)


def _line_of(problem: Problem, launch: Launch, text: str) -> int:
    """The first line, from the command's own on, that has one of the problem's settings."""
    lines = text.replace("_", "-").split("\n")
    names = [each.replace("_", "-").lstrip("-" * launch.is_fragment) for each in problem.settings]
    numbers = [*range(launch.line - 1, min(len(lines), launch.line + len(launch.arguments) + 9))]
    numbers += range(len(lines)) if not any(e.startswith("-") for e in names) else ()
    return next((n + 1 for name in names for n in numbers if name in lines[n]), launch.line)
