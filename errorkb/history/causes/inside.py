"""A library that fails inside itself, by accident or on purpose.

A library also fails on bad input, and then no release helps. So a release is proposed only where
something rules the input out; otherwise the answer only says what changed, and when.
"""

import ast
import re
from dataclasses import dataclass
from functools import cached_property

from errorkb.fixes import Fix, FixKind
from errorkb.history.advice.moves import fact, pin, upgrade
from errorkb.history.advice.pictures import code_change, timeline
from errorkb.history.advice.plain import installing
from errorkb.history.explanation import CauseKind, Explanation
from errorkb.history.investigation import Investigation
from errorkb.history.needs.checks import DeliberateCheck
from errorkb.history.needs.course import Course, Library
from errorkb.history.needs.usage import FailingCode
from errorkb.history.releases.search import ReleaseTest
from errorkb.history.traces.traced_error import PlacedFrame

# No argument can cause these.
_ALWAYS_A_BUG = ("NameError", "UnboundLocalError", "SyntaxError", "IndentationError", "TabError")
# What code raises when it is called in a way that it does not expect.
_PROGRAMMING = (
    "TypeError",
    "AttributeError",
    "AssertionError",
    "NotImplementedError",
    "ImportError",
)
# These are about the machine, the network or the settings, whichever release runs.
_SURROUNDINGS = re.compile(
    r"OSError|IOError|File|Permission|Connect|Timeout|Memory|Interrupt|Exit|Configur|KeyError|HTTP"
    r"|SSL|cannot open shared object|DLL load failed|Errno"
)
_ANNOUNCES_REMOVAL = re.compile(
    r"no longer|(?:been|was|were|is|are) (?:removed|renamed|moved|discontinued)|deprecated|legacy",
    re.IGNORECASE,
)
_MAX_FRAMES_TRIED = 3


def inside_library(case: Investigation) -> Explanation | None:
    frames = [frame for frame in case.error.library_frames if frame.path.endswith(".py")]
    code = case.code_at(frames[-1]) if frames else None
    library = case.library_at(frames[-1]) if frames else None
    return _Inside(case, frames, code, library).explained() if code and library else None


def is_deliberate(case: Investigation, code: FailingCode) -> bool:
    is_last = code.frame == case.error.frames[-1]
    return is_last and bool(code.place and isinstance(code.place.statement, ast.Raise | ast.Assert))


@dataclass
class _Inside:
    case: Investigation
    frames: list[PlacedFrame]
    code: FailingCode
    library: Library

    def explained(self) -> Explanation | None:
        if is_deliberate(self.case, self.code):
            return self._forbidden_pair() or self._check() or self._outdated_caller()
        return self._forbidden_pair() or self._outdated_caller() or self._accident()

    @cached_property
    def caller(self) -> tuple[Library, FailingCode] | None:
        """The other library that called this one."""
        for frame in reversed(self.frames):
            library = self.case.library_at(frame)
            if library and library.package is not self.library.package:
                return (library, code) if (code := self.case.code_at(frame)) else None
        return None

    @property
    def _is_about_surroundings(self) -> bool:
        error = self.case.error
        return (
            bool(_SURROUNDINGS.search(error.bare_class) or _SURROUNDINGS.search(error.message[:20]))
            or "shared object" in error.message
        )

    def _forbidden_pair(self) -> Explanation | None:
        """The caller's own metadata rules out the installed release."""
        if not self.caller or self._is_about_surroundings:
            return None
        caller, mine = self.caller[0], self.library.installed
        if not (caller.installed and caller.installed.is_exact and mine and mine.is_exact):
            return None
        ranges = [
            end.allowed(self.library.name)
            for end in (caller.installed.first, caller.installed.last)
        ]
        possible = [
            r for r in self.library.package.releases if not (r < mine.first or mine.last < r)
        ]
        if not possible or any(each.version in allowed for each in possible for allowed in ranges):
            return None
        declared = [d for d in caller.installed.last.dependencies if d.name == self.library.name]
        requirement = declared[0].requirement
        summary = f"{caller} requires `{requirement}`, but yours is {mine}."
        text = f"Install the {self.library.name} that {caller.name} requires."
        return Explanation.of(
            CauseKind.CHANGED, summary, installing(FixKind.PIN, [requirement], text)
        )

    def _check(self) -> Explanation | None:
        check = DeliberateCheck.of(self.code, self.case.error.message)
        lacks_it = ReleaseTest(lambda release: not (check and check.is_in(release)))
        course = Course.of(self.library, lacks_it, thorough=False) if check else None
        if not course or not (course.earlier or course.later):
            return None
        name, sentences, fixes = self.library.name, [], []
        if course.earlier:
            sentences.append(f"{name} has had this check since {course.earlier.after}.")
            fixes += self._around_new_check(course)
        if course.later:
            sentences.append(f"{course.later.after!r} no longer has this message.")
            if self.case.error.is_at_import and re.search(
                "(?i)python|version", self.case.error.message
            ):
                fixes.append(upgrade(self.case, course.later.after, "which dropped this check"))
        if not any(fixes) and (outdated := self._outdated_caller()):
            return outdated
        lines = (timeline(course, "no such check", "has the check"),)
        return Explanation.of(CauseKind.CHECK, " ".join(sentences), *fixes, timelines=lines)

    def _around_new_check(self, course: Course) -> list[Fix | None]:
        """A release helps if the check enforces a removal, or is newer than the calling library."""
        assert course.earlier
        last, first = course.earlier
        written = self.caller[1].release.published if self.caller else None
        is_newer = written and first.published and written < first.published
        if self._is_about_surroundings or not (
            _ANNOUNCES_REMOVAL.search(self.case.error.message)
            or (is_newer and self._rules_out_input)
        ):
            return []
        evidence = fact(first, f"It brought this check; {last} does not have it.")
        return [
            self._upgrade_caller()[0],
            pin(self.case, first, ", from before this check", evidence),
        ]

    @property
    def _rules_out_input(self) -> bool:
        error = self.case.error
        return error.is_at_import or error.bare_class in (*_PROGRAMMING, "RuntimeError")

    def _upgrade_caller(self) -> tuple[Fix | None, Course | None]:
        if not self.caller:
            return None, None
        library, code = self.caller
        course = _changes(library, code, or_function=True)
        if not (course and course.later):
            return None, course
        first = course.later.after
        evidence = fact(first, f"The call at `{code.frame.path}:{code.line}` changed.")
        return upgrade(self.case, first, "in which the failing call changed", evidence), course

    def _outdated_caller(self) -> Explanation | None:
        """The failing library has moved on since the one that calls it was published."""
        error = self.case.error
        is_accident = not is_deliberate(self.case, self.code)
        may_be_mismatch = error.bare_class in _PROGRAMMING or (error.is_at_import and is_accident)
        if not self.caller or not may_be_mismatch or self._is_about_surroundings:
            return None
        caller, mine = self.caller[0], self.library.installed
        then = self.library.package.current_on(self.caller[1].release.published)
        if not (then and mine and then.version.release[:2] < mine.first.version.release[:2]):
            return None
        # The change may be in compiled code, and at import nothing else is to blame.
        if not (error.is_at_import and is_accident) and self.code.has_same_function(then):
            return None
        newer = [
            r
            for r in self.library.package.releases
            if r.version.release[:2] > then.version.release[:2]
        ]
        fix, course = self._upgrade_caller()
        if not (fix or error.is_at_import):
            return None
        summary = (
            f"Your {caller.name} ({caller.installed}) was published when {then!r} was the newest. "
            f"It fails inside your newer {self.library.name} ({mine})."
        )
        back = pin(self.case, newer[0], f", as it was when your {caller.name} was published")
        lines = (timeline(course, "call changed", "same call"),) if course else ()
        return Explanation.of(CauseKind.CHANGED, summary, fix, back, timelines=lines)

    def _accident(self) -> Explanation | None:
        error, is_librarys = self.case.error, self._is_librarys_fault()
        own = [frame for frame in reversed(self.frames) if frame.top == self.code.frame.top]
        for frame in own[: _MAX_FRAMES_TRIED if is_librarys else 1]:
            code = self.case.code_at(frame)
            if code and (frame is own[0] or not frame.is_import):
                course = _changes(self.library, code, or_function=is_librarys)
                if course and course.later:
                    return self._changed(code, course, is_librarys)
        if is_librarys and error.python and self.code.release.predates_python:
            return self._for_this_python()
        return None

    def _is_librarys_fault(self) -> bool:
        error = self.case.error
        if self._is_about_surroundings:
            return False
        is_stale = self.code.release.predates_python and error.bare_class in (
            *_PROGRAMMING,
            "ValueError",
        )
        return error.is_at_import or error.bare_class in _ALWAYS_A_BUG or is_stale

    def _changed(self, code: FailingCode, course: Course, is_librarys: bool) -> Explanation:
        assert course.later
        first = course.later.after
        place = f"`{code.frame.path}:{code.line}`"
        summary = f"The code at {place} changed in {first!r}; yours is {self.library.installed}."
        fix = None
        if is_librarys:
            evidence = fact(course.later.before, "It is the last with the code that fails.")
            fix = upgrade(self.case, first, "in which the failing code changed", evidence)
        else:
            summary += (
                " Bad input could fail here too, so see whether the difference is about your case."
            )
        return Explanation.of(
            CauseKind.CHANGED,
            summary,
            fix,
            timelines=(timeline(course, "changed", "same code"),),
            change=code_change(code, course.later),
        )

    def _for_this_python(self) -> Explanation | None:
        python, releases = self.case.error.python, self.library.package.releases
        first = next((r for r in releases if self.code.release < r and not r.predates_python), None)
        if not first:
            return None
        summary = (
            f"Your {self.library.name} ({self.library.installed}) is older than Python {python}."
        )
        fix = upgrade(self.case, first, f"the first that was published after Python {python}")
        return Explanation.of(CauseKind.CHANGED, summary, fix)


def _changes(library: Library, code: FailingCode, *, or_function: bool) -> Course | None:
    """When the statement changed; failing that, when anything in its function did."""
    course = Course.of(library, ReleaseTest(lambda release: not code.is_in(release)))
    if or_function and code.function and not (course and course.later):
        return Course.of(library, ReleaseTest(lambda release: not code.has_same_function(release)))
    return course
