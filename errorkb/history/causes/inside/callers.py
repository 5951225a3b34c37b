"""One library fails inside another that it was not made for."""

from errorkb.fixes import Fix, FixKind
from errorkb.history.advice.moves import fact, pin, upgrade
from errorkb.history.advice.pictures import timeline
from errorkb.history.advice.plain import installing
from errorkb.history.causes.inside.scene import Scene
from errorkb.history.conclusion import CauseKind, Conclusion
from errorkb.history.needs.course import Course


def forbidden_pair(scene: Scene) -> Conclusion | None:
    """The caller's own metadata rules out the installed release."""
    if not scene.caller or scene.is_about_surroundings:
        return None
    caller, name = scene.caller.library, scene.library.name
    theirs, mine = caller.installed, scene.library.installed
    if not (theirs and theirs.is_exact and mine and mine.is_exact):
        return None
    ranges = [end.allowed(name) for end in (theirs.first, theirs.last)]
    possible = [release for release in scene.library.package.published if release in mine]
    if any(release.version in allowed for release in possible for allowed in ranges):
        return None
    requirement = next(each.requirement for each in theirs.last.dependencies if each.name == name)
    summary = f"{caller} requires `{requirement}`, but yours is {mine}."
    fix = installing(FixKind.PIN, [requirement], f"Install the {name} that {caller.name} requires.")
    return Conclusion.of(CauseKind.CHANGED, summary, fix)


def outdated_caller(scene: Scene) -> Conclusion | None:
    """The failing library has moved on since the one that calls it was published."""
    is_at_import = scene.case.error.is_at_import
    # The change may then be in compiled code, and nothing else is to blame.
    is_accident_at_import = is_at_import and not scene.is_deliberate
    if not scene.caller or scene.is_about_surroundings:
        return None
    caller, package, mine = scene.caller.library, scene.library.package, scene.library.installed
    then = package.current_on(scene.caller.code.release.published)
    if not (then and mine and then.series < mine.first.series):
        return None
    if not (is_accident_at_import or (scene.is_misuse and not scene.code.has_same_function(then))):
        return None
    course = scene.caller.changes(or_function=True)
    if not (fix := caller_upgrade(scene, course)) and not is_at_import:
        return None
    summary = (
        f"Your {caller.name} ({caller.installed}) was published when {then!r} was the newest. "
        f"It fails inside your newer {package.name} ({mine})."
    )
    newer = next((each for each in package.releases if each.series > then.series), mine.first)
    back = pin(scene.case, newer, f", as it was when your {caller.name} was published")
    lines = (timeline(course, "call changed", "same call"),) if course else ()
    return Conclusion.of(CauseKind.CHANGED, summary, fix, back, timelines=lines)


def caller_upgrade(scene: Scene, course: Course | None) -> Fix | None:
    if not (scene.caller and course and course.later):
        return None
    first, code = course.later.after, scene.caller.code
    evidence = fact(first, f"The call at `{code.frame.path}:{code.line}` changed.")
    return upgrade(scene.case, first, "in which the failing call changed", evidence)
