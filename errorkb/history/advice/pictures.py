"""The parts of an answer that are shown rather than said: timelines, source and differences."""

from itertools import groupby, pairwise

from errorkb.history.needs.course import Course
from errorkb.history.needs.usage import FailingCode
from errorkb.history.releases.packages import PackageRelease
from errorkb.history.releases.search import Boundary
from errorkb.reply import CodeChange, FrameSource, ReleaseSpan, Timeline

_LINES_BEFORE, _LINES_AFTER = 6, 3
_MAX_LINE = 200


def timeline(course: Course, works: str, fails: str) -> Timeline:
    """A release that was not opened takes the answer that both its opened neighbours share."""
    answers = {r: answer for r, answer in course.works.answers.items() if answer is not None}
    installed = course.library.installed
    ends = [installed.first, installed.last] if installed else []
    releases = sorted({*course.library.package.releases, *answers, *ends})
    tested = [at for at, release in enumerate(releases) if release in answers]
    for low, high in pairwise(tested):
        if answers[releases[low]] == answers[releases[high]]:
            answers |= dict.fromkeys(releases[low:high], answers[releases[low]])

    runs = [answer for answer, _ in groupby(answers.get(release) for release in releases)]

    def is_yours(release: PackageRelease) -> bool:
        if not installed:
            # The user's release fails, which places it only if one run of releases does.
            return answers.get(release) is False and runs.count(False) == 1
        return release in installed and not answers.get(release)

    spans = []
    shown = releases[tested[0] : tested[-1] + 1]
    for (answer, yours), group in groupby(shown, lambda r: (answers.get(r), is_yours(r))):
        run = list(group)
        spans.append(
            ReleaseSpan(
                first=str(run[0]),
                last=str(run[-1]),
                count=len(run),
                works=answer,
                is_yours=yours,
                since=run[0].published,
            )
        )
    return Timeline(package=course.library.name, works=works, fails=fails, spans=tuple(spans))


def frame_source(code: FailingCode, release: str) -> FrameSource:
    start = max(1, code.line - _LINES_BEFORE)
    lines = code.lines[start - 1 : code.line + _LINES_AFTER]
    return FrameSource(
        package=code.release.package.name,
        release=release,
        path=code.frame.path,
        line=code.line,
        function=code.frame.function,
        code="\n".join(line[:_MAX_LINE] for line in lines),
        start=start,
    )


def code_change(code: FailingCode, boundary: Boundary) -> CodeChange | None:
    if not (difference := code.difference(*boundary)):
        return None
    return CodeChange(
        package=code.release.package.name,
        path=code.frame.path,
        before=str(boundary.before),
        after=str(boundary.after),
        difference="\n".join(line[:_MAX_LINE] for line in difference.split("\n")),
    )
