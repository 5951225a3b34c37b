"""Going back to an old release can break it against dependencies that have since moved on."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from errorkb.fixes import FixEvidence
from errorkb.history.investigation import Investigation
from errorkb.history.known import distributions_of, is_named_like, known_names
from errorkb.history.names.outline import Imported, Outline
from errorkb.history.needs.kinds import NameNeed
from errorkb.history.releases.budget import in_parallel
from errorkb.history.releases.files import UnreadableReleaseError
from errorkb.history.releases.packages import PackageHistory, PackageRelease
from errorkb.history.releases.search import ReleaseTest, first_change

# Only a package this small, packed, is read for what it imports when it loads.
_MAX_READ_BYTES = 1 << 20
_MAX_MODULES = 60
_MAX_DEPENDENCIES = 8
_MAX_DEPTH = 2


def companion_pins(
    case: Investigation, release: PackageRelease, depth: int = _MAX_DEPTH
) -> list[FixEvidence]:
    """For each dependency to hold back with `release`, its first release that is too new."""

    def pins_for(dependency: PackageHistory) -> list[FixEvidence]:
        allowed = release.allowed(dependency.name)
        usable = [each for each in dependency.plausible if each.allows_python]
        walk = [each for each in reversed(usable) if each.version in allowed]
        if not walk:
            return []
        too_new, why = _first_too_new(release, walk, imports[dependency.name]) or (None, "")
        pins = [FixEvidence(package=dependency.name, release=str(too_new), text=why)] * bool(
            too_new
        )
        # A dependency that is held back is an old release too.
        chosen = next((each for each in walk if not too_new or each < too_new), usable[-1])
        is_old = chosen is not usable[-1] and depth > 1
        return pins + (companion_pins(case, chosen, depth - 1) if is_old else [])

    with suppress(UnreadableReleaseError):
        imports = _imports_at_load(release)
        required = dict.fromkeys(each.name for each in release.dependencies if not each.extra)
        names = [name for name in required if imports[name] or _is_built_against(release, name)]
        packages = filter(None, in_parallel(case.package, names[:_MAX_DEPENDENCIES]))
        found = [pin for pins in in_parallel(pins_for, packages) for pin in pins]
        return list({(pin.package, pin.release): pin for pin in found}.values())
    return []


def next_major(package: PackageHistory, release: PackageRelease) -> PackageRelease | None:
    """The package's first major release that `release` is too old to have been built against."""
    built = release.published
    if not built or not (current := package.current_on(built)):
        return None
    # Builds start on a new major release with its release candidates.
    previews = [
        each.version.major
        for each in package.published
        if each.version.pre and each.version.pre[0] == "rc" and each.published
        if each.published <= built - timedelta(1)
    ]
    known = max([current.version.major, *previews])
    return next((each for each in package.releases if each.version.major > known), None)


def _is_built_against(release: PackageRelease, name: str) -> bool:
    return name in known_names().binary_interfaces and release.files.is_compiled


def _first_too_new(
    release: PackageRelease, walk: list[PackageRelease], needs: list[NameNeed]
) -> tuple[PackageRelease, str] | None:
    """With the reason. `walk` is the dependency's allowed releases, the newest first."""
    dependency, newest = walk[0].package, walk[0]
    major = next_major(dependency, release) if _is_built_against(release, dependency.name) else None
    if major and not newest < major:
        return major, f"{release!r} was compiled before this release existed."
    if not (then := dependency.current_on(release.published)):
        return None
    # A name that is not found in the release of the time either is one that reading cannot see.
    gone = [n for n in needs if not n.is_met(newest.resolver()) and n.is_met(then.resolver())]
    works = ReleaseTest(lambda each: all(need.is_met(each.resolver()) for need in gone))
    if not gone or not (change := first_change(walk, works, True)):
        return None
    label = next((n.label for n in gone if not n.is_met(change.before.resolver())), gone[0].label)
    return change.before, f"It dropped {label}, which {release!r} imports."


def _imports_at_load(release: PackageRelease) -> dict[str, list[NameNeed]]:
    """The names that importing the package takes from each of its dependencies."""
    needs: dict[str, list[NameNeed]] = defaultdict(list)
    dependencies = {each.name for each in release.dependencies}
    for each in _walk_imports(release):
        top = each.module.partition(".")[0]
        for name in dependencies:
            if name in distributions_of(each.module) or is_named_like(name, top):
                needs[name].append(NameNeed(each.module, each.name))
    return needs


def _walk_imports(release: PackageRelease) -> Iterator[Imported]:
    files, resolver = release.files, release.resolver()
    sources = [path for path in files.paths if path.endswith(".py")]
    if files.cost(sources) > _MAX_READ_BYTES:
        return
    files.prefetch(sources)
    name = release.package.name
    tops = [module for module in files.modules if "." not in module]
    modules = [top for top in tops if name in distributions_of(top) or is_named_like(name, top)]
    for module in modules:
        outline = resolver.outline(module)
        for each in _unconditional_imports(outline) if outline else ():
            own = [m for m in (each.module, each.dotted) if m in files.modules]
            modules += [m for m in own if m not in modules and len(modules) < _MAX_MODULES]
            if not own and each.name not in ("", "*"):
                yield each


def _unconditional_imports(outline: Outline) -> Iterator[Imported]:
    for statement in outline.tree.body:
        if isinstance(statement, ast.ImportFrom):
            yield from (Imported(outline.source(statement), each.name) for each in statement.names)
        elif isinstance(statement, ast.Import):
            yield from (Imported(each.name) for each in statement.names)
