"""Uses a job's steps and its tools' reports to decide which errors made it fail."""

from bisect import bisect_right
from collections.abc import Sequence

from errorkb.logs.events import ReportKind
from errorkb.logs.jobs.steps import JobStep, StepResult
from errorkb.matcher import weights
from errorkb.matcher.causes.tiers import RankedError, Tier
from errorkb.matcher.results import Role

# Reports that say why something failed, the best kind first.
_EXPLAINING = (ReportKind.TEST, ReportKind.DIAGNOSTIC, ReportKind.VERDICT)
# These bound the work for a log with thousands of different errors.
_MOST_COMPARED, _MOST_NAMED = 50, 500


class JobJudge:
    """For the errors of one log, in the order of their lines."""

    def __init__(self, errors: Sequence[RankedError], steps: Sequence[JobStep], lines: int) -> None:
        self._steps, self._lines = steps, lines
        self._failed = [step for step in steps if step.result is StepResult.FAILED]
        self._guesses = {e.exit_line: e for e in errors if e.kind is ReportKind.GUESS}
        self._errors = [e for e in errors if e.kind is not ReportKind.GUESS]
        self._passed = _passed_spans(steps)
        self._roots = [e for e in self._errors if not e.cause]
        self._causes: list[RankedError] = []

    def judge(self) -> list[RankedError]:
        """Gives the errors their roles, and returns those that the job says nothing about."""
        live = [error for error in self._roots if not self._has_passed(error)]
        failed = [step for step in self._failed if step.is_outer]
        for position, step in enumerate(failed):
            is_first = not position or failed[position - 1].job != step.job
            self._judge_step(step, live, is_first=is_first)
        if not failed:
            self._judge_step(JobStep("", 1, self._lines), live, is_first=True)
        undecided = set() if self._causes else set(live)
        for error in self._roots:
            if not (error.cause or error in undecided or error.precedence):
                _set_aside(error)
        for error in self._errors:
            if error.root.role is Role.WARNING:
                _set_aside(error)
        for error in (*self._errors[:_MOST_NAMED], *self._causes[:_MOST_NAMED]):
            error.steps = self._names_around(error)
        return [error for error in self._errors if error.root in undecided]

    def _has_passed(self, error: RankedError) -> bool:
        """Whether it occurs only in steps that passed, as far as its first and last lines tell."""
        return self._is_in_passed(error.group.line) and self._is_in_passed(error.last_line)

    def _judge_step(self, step: JobStep, live: list[RankedError], *, is_first: bool) -> None:
        inside = [error for error in live if error.overlaps(step) and not error.cause]
        inside = [error for error in inside if not error.precedence]
        # A step after the one that failed often fails for lack of its results.
        causes = _reported(step, inside) or (self._unreported(step, inside) if is_first else [])
        for cause in causes:
            cause.role, cause.tier, cause.survived = Role.CAUSE, Tier.RAISED, False
            self._causes.append(cause)
            cause.precedence = len(self._causes)
        leading = causes[:_MOST_COMPARED] or self._causes[-1:]
        for error in inside:
            if not error.precedence and (followed := _cause_of(error, leading)):
                error.role, error.cause = Role.CONSEQUENCE, followed

    def _unreported(self, step: JobStep, inside: list[RankedError]) -> list[RankedError]:
        """The causes of a step that ends with no tool's explanation."""
        parts = [
            part
            for part in self._failed
            if not part.is_outer
            and step.holds(part.exit_line)
            and not self._is_in_passed(part.exit_line)
        ]
        parts = [p for p in parts if step.last_line - p.last_line <= weights.REPORT_REACH]
        if not (parts or step.is_outer):
            return []
        # The innermost part is the first to end.
        scope = min(parts, key=lambda part: part.last_line) if parts else step
        guess = self._guesses.get(scope.exit_line)
        reports = [error for error in self._roots if error.kind in _EXPLAINING]
        summaries = [error for error in inside if error.kind is ReportKind.SUMMARY]
        # Without any output, the step may only act on the result of an earlier one.
        is_silent = not guess or guess.group.line == scope.exit_line
        return (
            _last_errors(scope, [error for error in inside if error.overlaps(scope)])
            or [error for error in reports if error.overlaps(step)][:1]
            or _last_errors(step, [error for error in inside if error.tier is Tier.RAISED])
            or [error for error in summaries if is_silent or error.tells_of(scope)][:1]
            or (reports[-1:] if is_silent else [])
            or ([guess] if guess else [])
        )

    def _is_in_passed(self, line: int) -> bool:
        position = bisect_right(self._passed, line, key=lambda span: span.start)
        return position > 0 and line in self._passed[position - 1]

    def _names_around(self, error: RankedError) -> tuple[str, ...]:
        # An error that comes in several steps is named after the one that it made fail.
        lines = (error.exit_line, error.group.line, error.last_line)
        failing = (line for line in lines if any(step.holds(line) for step in self._failed))
        line = next(failing, error.group.line)
        around = [step for step in self._steps if step.name and step.holds(line)]
        outer = [step for step in around if step.is_outer][-1:]
        parts = [step for step in around if not (step.is_outer or step.is_open_ended)]
        # Of the parts whose start is unknown, it can belong only to the next one that fails.
        parts += [
            step
            for step in around
            if step.is_open_ended and step.exit_line - line <= weights.REPORT_REACH
        ][:1]
        parts.sort(key=lambda step: -step.last_line)
        return tuple(step.name for step in (*outer, *parts))


def _passed_spans(steps: Sequence[JobStep]) -> list[range]:
    """The lines of the steps that passed, in order and without overlaps."""
    spans: list[range] = []
    passed = (step for step in steps if step.result is StepResult.PASSED)
    for step in sorted(passed, key=lambda step: step.first_line):
        last = spans.pop() if spans and step.first_line in spans[-1] else range(step.first_line, 0)
        spans.append(range(last.start, max(last.stop, step.last_line + 1)))
    return spans


def _reported(step: JobStep, inside: list[RankedError]) -> list[RankedError]:
    """Failed tests count wherever they are, and other reports if the step ends soon after."""
    reports = [
        error
        for error in inside
        if error.kind is ReportKind.TEST
        or (error.kind in _EXPLAINING and step.last_line - error.last_line <= weights.REPORT_REACH)
    ]
    reports.sort(key=lambda error: _EXPLAINING.index(error.kind or ReportKind.VERDICT))
    specific = [error for error in reports if error.kind is not ReportKind.VERDICT]
    causes = specific or reports
    if not causes or step.is_outer:
        return causes
    # A program may go on after running a tool, and then fail for another reason.
    end = max(error.last_line for error in reports) + weights.INCIDENT_GAP
    return [
        *(e for e in inside if e.tier is Tier.RAISED and e.group.line > end and not e.kind),
        *causes,
    ]


def _last_errors(step: JobStep, inside: list[RankedError]) -> list[RankedError]:
    """The exceptions near the step's end, or else the first of its last run of error lines."""

    def near_end(tiers: tuple[Tier, ...], reach: int) -> list[RankedError]:
        return [e for e in inside if e.tier in tiers and step.last_line - e.last_line <= reach]

    if raised := near_end((Tier.RAISED,), weights.LAST_EXCEPTION_LINES):
        return raised
    logged = near_end((Tier.LOGGED, Tier.FRAGMENT, Tier.UNKNOWN_LOGGED), weights.LAST_ERROR_LINES)
    logged.sort(key=lambda error: error.last_line)
    while len(logged) > 1 and logged[1].group.line - logged[0].last_line > weights.FOLLOW_ON_LINES:
        logged.pop(0)
    return [min(logged, key=lambda error: error.position)] if logged else []


def _cause_of(error: RankedError, causes: Sequence[RankedError]) -> RankedError | None:
    """The cause that it follows from. What came before every cause has none: the run went on."""
    if not causes or error.tier is Tier.SUSPECTED:
        return None
    earlier = [c for c in causes if c.group.line <= error.last_line + weights.FOLLOW_ON_LINES]
    if error.tier in (Tier.WRAPPER, Tier.FALLOUT):
        return (earlier or causes)[0]
    # Tests log errors on purpose, so one between two failed tests follows from neither.
    is_amid_tests = any(c.kind is ReportKind.TEST and c.last_line > error.last_line for c in causes)
    return earlier[0] if earlier and not is_amid_tests else None


def _set_aside(error: RankedError) -> None:
    is_vague = error.tier in (Tier.SUSPECTED, Tier.WRAPPER)
    error.role, error.survived = Role.WARNING, True
    error.tier = Tier.UNKNOWN_WARNING if is_vague else max(error.tier, Tier.HANDLED)
