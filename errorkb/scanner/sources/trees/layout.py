"""From a tree's paths to import-relative ones: `src/urllib3/util.py` is `urllib3/util.py`."""

from collections import Counter
from collections.abc import Collection
from posixpath import basename, dirname, join, split

from errorkb.scanner.languages import language_of
from errorkb.scanner.sources.trees.metadata import PackageMetadata
from errorkb.scanner.sources.trees.selection import (
    PYTHON_MANIFESTS,
    SourceTree,
    ancestors,
    is_shipped_code,
    project_roots,
)

_CONTAINERS = ("src", "lib", "python")
_TOOLING = ("tools/", "scripts/", "ci/", "docker/")
# A file or folder, as (its parent's path, its name).
_TreeEntry = tuple[str, str]


def import_paths(paths: Collection[str], metadata: PackageMetadata) -> dict[str, str]:
    """The files to scan, as {path in the tree: import-relative path}."""
    if metadata.form == "wheel":
        installed = {path: _installed_path(path) for path in paths}
        return {path: name for path, name in installed.items() if is_shipped_code(name)}
    tree = SourceTree(paths)
    containers = _containers(paths, metadata)
    tops = _top_levels(paths, containers, tree)
    if is_sdist := metadata.form == "sdist":
        tops = _shipped(tops, paths, metadata)
    chosen = {}
    for path in paths:
        top = _top_of(path, containers)
        if top in tops and (is_sdist or path.endswith(".py") or join(*top, "__init__.py") in paths):
            name = path.removeprefix(f"{top[0]}/")
            if is_shipped_code(name):
                chosen[path] = path if name in paths else name
        elif tree.is_source(path) and (not is_sdist or _is_native_source(path)):
            chosen[path] = path
    return chosen


def _installed_path(path: str) -> str:
    """Where an installer puts a wheel's file; empty if it is not importable."""
    top, _, rest = path.partition("/")
    if not top.endswith(".data"):
        return path
    scheme, _, inner = rest.partition("/")
    return inner if scheme in ("purelib", "platlib") else ""


def _top_of(path: str, containers: set[str]) -> _TreeEntry:
    return next(step for step in reversed([*ancestors(path), split(path)]) if step[0] in containers)


def _containers(paths: Collection[str], metadata: PackageMetadata) -> set[str]:
    """The folders that would be on Python's import path."""
    roots = project_roots(paths, PYTHON_MANIFESTS)
    usual = {join(root, name) for root in roots for name in _CONTAINERS}
    # The package may be anywhere: `py_src/tokenizers`, `bindings/python/tokenizers`.
    own = {metadata.name.replace("-", "_"), *metadata.top_level}
    packages = (dirname(path) for path in paths if basename(path) == "__init__.py")
    homes = {dirname(package) for package in packages if basename(package).lower() in own}
    nearest = sorted(homes, key=lambda home: (len(home), home))[:1]
    return {""} | {c for c in (*roots, *usual, *nearest) if join(c, "__init__.py") not in paths}


def _top_levels(paths: Collection[str], containers: set[str], tree: SourceTree) -> set[_TreeEntry]:
    """Each package or module that Python would import by name."""
    tops = {_top_of(path, containers) for path in paths if path.endswith(".py")}
    tops = {top for top in tops if _is_importable(*top, tree)}
    # Two services that each have an `app` package keep their full paths.
    uses = Counter(name for _, name in tops)
    return {(container, name) for container, name in tops if not container or uses[name] == 1}


def _is_importable(container: str, name: str, tree: SourceTree) -> bool:
    if name.endswith(".py"):
        return tree.is_source(join(container, name))
    return name.isidentifier() and tree.is_source_folder(join(container, name))


def _shipped(
    tops: set[_TreeEntry], paths: Collection[str], metadata: PackageMetadata
) -> set[_TreeEntry]:
    """An sdist also holds its build's helpers; keep what its wheel would hold."""
    if declared := {top for top in tops if top[1].removesuffix(".py") in metadata.top_level}:
        return declared
    tops = {top for top in tops if not f"{join(*top)}/".startswith(_TOOLING)}
    own_name = metadata.name.replace("-", "_")
    named = {top for top in tops if top[1].removesuffix(".py").lower() == own_name}
    homes = {container for container, _ in named} or {c for c, _ in tops if c in _CONTAINERS}
    if homes - {""}:
        return {top for top in tops if top[0] in homes}
    return named | {(c, n) for c, n in tops if not c and f"{n}/__init__.py" in paths} or tops


def _is_native_source(path: str) -> bool:
    """Compiled into the wheel, though it lies outside the package: vLLM's `csrc/`."""
    interpreted = ("python", "javascript", "typescript", "ruby", "php")
    return language_of(path) not in interpreted and not path.startswith(_TOOLING)
