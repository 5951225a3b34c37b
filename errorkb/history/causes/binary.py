"""A compiled package that was built against another release of its dependency."""

import re

from errorkb.fixes import Fix
from errorkb.history.advice.companions import next_major
from errorkb.history.advice.moves import fact, pin, upgrade
from errorkb.history.advice.pictures import timeline
from errorkb.history.advice.plain import editing
from errorkb.history.conclusion import CauseKind, Conclusion
from errorkb.history.investigation import Investigation
from errorkb.history.known import known_names
from errorkb.history.needs.course import Course, Library
from errorkb.history.releases.packages import PackageRelease
from errorkb.history.releases.search import ReleaseTest

# numpy.dtype size changed, may indicate binary incompatibility
_NAMES_THE_OTHER = re.compile(
    r"(\w+)[\w.]* (?:size changed, may indicate|has the wrong size|does not export expected C"
    r"|has wrong signature \(expected)|(\w+)\.[\w.]*multiarray(?:_umath)? failed to import"
)
_UNNAMED = re.compile(r"_ARRAY_API not found|compiled (?:against|using) (?:A[PB]I version|NumPy)")
# /srv/…/flash_attn_2_cuda.cpython-312-x86_64-linux-gnu.so: undefined symbol: _ZN3c105Error
_UNDEFINED = re.compile(r"([\w.+-]+\.(?:so|pyd))[\d.]*: undefined symbol")


def is_binary_mismatch(message: str) -> bool:
    return any(each.search(message) for each in (_NAMES_THE_OTHER, _UNNAMED, _UNDEFINED))


def binary_mismatch(case: Investigation) -> Conclusion | None:
    message = case.error.message
    if found := _UNDEFINED.search(message):
        return _undefined_symbol(found[1])
    named = _NAMES_THE_OTHER.search(message)
    module = named[1] or named[2] if named else known_names().binary_interfaces[0]
    frames = [frame for frame in case.error.library_frames if frame.top != module]
    built = case.library_at(frames[-1]) if frames else None
    base = case.library(module, is_installed=True)
    if not (built and built.installed and base):
        return None
    major = next_major(base.package, built.installed.first)
    if major and not (base.installed and base.installed.last < major):
        return _built_too_early(case, built, base, major)
    then = base.package.current_on(built.installed.last.published)
    if not then:
        return None
    summary = f"{built} was compiled against a newer {base.name} than yours."
    fix = upgrade(case, then, f"the newest when {built.installed.last!r} was published")
    return Conclusion.of(CauseKind.BINARY, summary, fix)


def _built_too_early(
    case: Investigation, built: Library, base: Library, major: PackageRelease
) -> Conclusion:
    def is_rebuilt(release: PackageRelease) -> bool:
        too_new = next_major(base.package, release)
        allowed = release.allowed(base.name)
        fitting = (each for each in base.package.releases if not each < major)
        return (not too_new or major < too_new) and any(r.version in allowed for r in fitting)

    evidence = fact(major, "It is a major release, against which compiled code must be rebuilt.")
    fixes: list[Fix | None] = []
    lines = []
    if course := Course.of(built, ReleaseTest(is_rebuilt)):
        if course.later:
            reason = f"the first that was built for {major!r}"
            fixes.append(upgrade(case, course.later.after, reason, evidence))
        lines.append(timeline(course, f"built for {major!r}", "built before it"))
    fixes.append(pin(case, major, f", which {built.name} was compiled against", evidence))
    if older := Course.of(base, ReleaseTest(lambda release: release < major)):
        lines += [timeline(older, "old interface", "new interface")] if older.earlier else []
    summary = f"Your {built.name} ({built.installed}) was compiled before {major!r} existed."
    return Conclusion.of(CauseKind.BINARY, summary, *fixes, timelines=tuple(reversed(lines)))


def _undefined_symbol(file: str) -> Conclusion:
    summary = f"`{file}` was compiled against another release of a library that it links to."
    advice = "Install the build of it that was made for the releases you have, or rebuild it here."
    return Conclusion.of(CauseKind.BINARY, summary, editing(advice))
