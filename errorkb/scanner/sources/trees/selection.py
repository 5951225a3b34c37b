"""Which files are worth scanning, judged by their paths alone.

Inside a Python package, only the import-relative path counts. That is what makes an sdist, a wheel
and an installed copy of one release agree.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from posixpath import basename, dirname

from errorkb.scanner.languages import language_of

PYTHON_MANIFESTS = frozenset({"pyproject.toml", "setup.py", "setup.cfg"})
# A folder with one of these is a project's root, even deep inside a larger repository.
_MANIFESTS = PYTHON_MANIFESTS | {
    *("package.json", "Cargo.toml", "go.mod", "composer.json", "Gemfile"),
    *("pom.xml", "build.gradle", "build.gradle.kts"),
}
_METADATA = frozenset(
    {
        "PKG-INFO",
        "METADATA",
        "top_level.txt",
        "entry_points.txt",
        "pyvenv.cfg",
        ".cargo_vcs_info.json",
    }
)

_NEVER = frozenset({
    *("tests", "__tests__", "__mocks__", "__fixtures__", "testdata", "examples", "_examples"),
    *("vendor", "vendored", "_vendor", "_vendored", "third_party", "thirdparty", "third-party"),
    *("3rdparty", "externals", "node_modules", "bower_components", "site-packages"),
    *("dist-packages", "__pycache__", "__macosx"),
})  # fmt: skip
# `vllm/benchmarks` and `django/test` are shipped code, so these count only outside packages.
_NOT_OUTSIDE_PACKAGES = frozenset({"test", "benchmarks", "benchmark", "benches", "unittests"})
# `com/example` and `pkg/build` are source, so these count only directly in a project's root.
_NOT_IN_ROOT = frozenset({
    *("doc", "docs", "example", "samples", "demo", "demos", "bench", "spec", "e2e", "t"),
    *("cmake", "extern", "external", "subprojects", "target", "obj", "htmlcov", "testing"),
})  # fmt: skip
_BUILT = frozenset({"dist", "build", "out"})
_SOURCE_FOLDERS = ("src", "lib", "source")
# A package may ship the same code once for each module system. The CommonJS copy is enough.
_OTHER_BUNDLES = frozenset({"esm", "es", "es6", "mjs", "umd", "browser"})
_TEST_FILE = re.compile(
    r"test_.*\.(py|c|cc|cpp|cu|rb)|.*_(test|unittest)\.(py|go|c|cc|cpp|cu|rb|rs)|conftest\.py"
    r"|.*\.(test|spec|stories|bench)\.[cm]?[jt]sx?|.*_spec\.rb|tests\.(py|rs)"
)
_TEST_PROJECT = re.compile(r".*[._-]tests?|.*\.(unit|integration)tests")
_BUILD_SCRIPT = re.compile(
    r"(setup|noxfile|versioneer|hatch_build)\.py|build\.rs|(gruntfile|gulpfile)\..*"
    r"|(babel|eslint|jest|karma|playwright|prettier|rollup|vite|vitest|webpack)\.conf(ig)?\..*"
)


def is_never_source(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name.lower() in _NEVER


def is_worth_listing(name: str) -> bool:
    return name in _MANIFESTS or name in _METADATA or language_of(name) is not None


def is_worth_unpacking(path: str) -> bool:
    # The first folder may be the archive's wrapper, whose name says nothing about its files.
    *folders, name = path.split("/")
    return is_worth_listing(name) and not any(map(is_never_source, folders[1:]))


def is_shipped_code(path: str) -> bool:
    """Whether to scan a file of a Python package, given its import-relative path."""
    *folders, name = path.split("/")
    language = language_of(name)
    if language is None or _is_test_or_hidden(name) or any(map(is_never_source, folders)):
        return False
    if folders and folders[0] in ("test", "doc", "docs", "benchmarks"):
        return False
    # `django/test` is a library for its users; a `test` further down is the package's own.
    return "test" not in folders[2:] and (language != "javascript" or "static" not in folders)


def project_roots(paths: Iterable[str], manifests: Collection[str] = _MANIFESTS) -> set[str]:
    return {"", *(dirname(path) for path in paths if basename(path) in manifests)}


def ancestors(path: str) -> Iterator[tuple[str, str]]:
    """Each folder above a file, outermost first, as (its parent's path, its name)."""
    parent = ""
    for name in path.split("/")[:-1]:
        yield parent, name
        parent = f"{parent}/{name}" if parent else name


class SourceTree:
    """Says which of a tree's files are source, for those outside Python packages."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = frozenset(paths)
        self._roots = project_roots(paths)
        self._folders = {a for path in paths if language_of(path) for a in ancestors(path)}

    def is_source(self, path: str) -> bool:
        name = basename(path)
        if language_of(name) is None or _is_test_or_hidden(name) or self._has_twin(path):
            return False
        if dirname(path) in self._roots and _BUILD_SCRIPT.fullmatch(name.lower()):
            return False
        return self.is_source_folder(dirname(path))

    def is_source_folder(self, folder: str) -> bool:
        return not any(self._is_left_out(*ancestor) for ancestor in ancestors(f"{folder}/"))

    def _is_left_out(self, parent: str, name: str) -> bool:
        lower = name.lower()
        if is_never_source(name) or lower in _NOT_OUTSIDE_PACKAGES:
            return True
        if _TEST_PROJECT.fullmatch(lower):
            return True
        if lower in _OTHER_BUNDLES and (parent, "cjs") in self._folders:
            return True
        if parent not in self._roots:
            return False
        if lower in _BUILT:
            return not self._ships_only_bundles(parent)
        return lower in _NOT_IN_ROOT or lower.startswith(("vendored-", "cmake-build"))

    def _ships_only_bundles(self, root: str) -> bool:
        if f"{root}/package.json".lstrip("/") not in self._paths:
            return False
        return not any((root, name) in self._folders for name in _SOURCE_FOLDERS)

    def _has_twin(self, path: str) -> bool:
        """`x.mjs` beside `x.js`, or `x.js` beside `x.ts`, is the same code compiled."""
        stem, _, suffix = path.rpartition(".")
        originals = {"js": ["ts"], "cjs": ["ts", "js"], "mjs": ["ts", "js", "cjs"]}.get(suffix, [])
        return any(f"{stem}.{original}" in self._paths for original in originals)


def _is_test_or_hidden(name: str) -> bool:
    return name.startswith(".") or bool(_TEST_FILE.fullmatch(name))
