"""An error that a library did not mean to raise: the release in which its code next changed."""

import re

from errorkb.history.advice.moves import fact, pin, upgrade
from errorkb.history.advice.pictures import code_change, timeline
from errorkb.history.causes.inside.scene import LibraryCode, Scene
from errorkb.history.conclusion import CauseKind, Conclusion
from errorkb.history.needs.course import Course
from errorkb.history.needs.usage import FailingCode

# No argument can cause these.
_ALWAYS_A_BUG = ("NameError", "UnboundLocalError", "SyntaxError", "IndentationError", "TabError")
# invalid mode: 'rU'
_QUOTED = re.compile(r"'[^']+'")
_MAX_FRAMES_TRIED = 3


def accident(scene: Scene) -> Conclusion | None:
    is_bug, innermost = _is_librarys_bug(scene), scene.code.frame
    callers = [
        f for f in scene.case.error.library_frames if f.top == innermost.top and not f.is_import
    ]
    frames = list(dict.fromkeys([innermost, *reversed(callers)]))
    for frame in frames[: _MAX_FRAMES_TRIED if is_bug else 1]:
        found = LibraryCode.at(scene.case, frame)
        course = found.changes(or_function=is_bug) if found else None
        if found and course and course.later:
            return _changed(scene, found.code, course, is_bug)
    if not (is_bug and scene.case.error.is_at_import):
        return None
    return (_for_this_python(scene) if scene.code.release.predates_python else None) or _back(scene)


def _is_librarys_bug(scene: Scene) -> bool:
    error = scene.case.error
    if scene.is_about_surroundings:
        return False
    value = _QUOTED.search(error.message) if error.bare_class == "ValueError" else None
    is_own_value = bool(value and value[0] in scene.code.statement_text)
    is_stale = scene.code.release.predates_python and (scene.is_misuse or is_own_value)
    return error.is_at_import or error.bare_class in _ALWAYS_A_BUG or is_stale


def _changed(scene: Scene, code: FailingCode, course: Course, is_bug: bool) -> Conclusion:
    assert course.later
    last, first = course.later
    place = f"`{code.frame.path}:{code.line}`"
    summary = f"The code at {place} changed in {first!r}; yours is {scene.library.installed}."
    fix = None
    if is_bug:
        evidence = fact(last, "It is the last with the code that fails.")
        fix = upgrade(scene.case, first, "in which the failing code changed", evidence)
    else:
        summary += " Bad input could fail here too, so see whether the change is about your case."
    lines, change = (timeline(course, "changed", "same code"),), code_change(code, course.later)
    return Conclusion.of(CauseKind.CHANGED, summary, fix, timelines=lines, change=change)


def _for_this_python(scene: Scene) -> Conclusion | None:
    library, python = scene.library, scene.case.error.python
    newer = (release for release in library.package.releases if scene.code.release < release)
    if not (first := next((release for release in newer if not release.predates_python), None)):
        return None
    summary = f"Your {library.name} ({library.installed}) is older than Python {python}."
    fix = upgrade(scene.case, first, f"the first that was published after Python {python}")
    return Conclusion.of(CauseKind.CHANGED, summary, fix)


def _back(scene: Scene) -> Conclusion | None:
    """No later release changes the code, but an earlier one may not have had it."""
    course = LibraryCode(scene.library, scene.code).changes(or_function=False)
    if not (course and course.earlier):
        return None
    first, place = course.earlier.after, f"`{scene.code.frame.path}:{scene.code.line}`"
    summary = f"The code at {place} came in {first!r}, and no later release changes it."
    fix = pin(scene.case, first, ", from before that code")
    lines = (timeline(course, "other code", "same code"),)
    return Conclusion.of(CauseKind.CHANGED, summary, fix, timelines=lines)
