"""The ways to start a release: its console scripts, and the modules that run as scripts."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from errorkb.scanner.launch.package_text import PackageText, module_name
from errorkb.scanner.site import SourceFile

_METADATA = ("pyproject.toml", "setup.cfg", "setup.py", "*-info/entry_points.txt")
_MOST_METADATA_BYTES = 1 << 20
# `kiln = "kiln.cli:main"`, as each of those files spells it.
_SCRIPT = re.compile(r"""(?<![\w.-])([\w.-]++)["']? *= *["']?([\w.]++):([\w.]+)""")
# `if __name__ == "__main__":`, or `args = parser.parse_args()` outside any function.
_RUNS_AS_SCRIPT = re.compile(r"""\n(?:if __name__ == ["']__main__|\w+ = \w+\.parse_args\()""")
_WAY_IN = re.compile(r"serve|launch|main|cli|run")
_ASIDE = re.compile(r"bench|debug|example|test|tool")


def entry_points(files: Sequence[SourceFile], package: PackageText) -> dict[str, str]:
    """What a user types, and what that runs. Those most likely to be used come first."""
    found = {
        name: f"{module}:{function}"
        for text in _metadata(files)
        for name, module, function in _SCRIPT.findall(text)
        if module in package.index.modules
    }
    scripts = [
        module_name(path)
        for path, text in package.texts.items()
        if path.endswith("__main__.py") or _RUNS_AS_SCRIPT.search(text)
    ]
    started = {each.partition(":")[0] for each in found.values()}
    for module in sorted(scripts, key=lambda each: (each in started, *_likelihood(each))):
        found[f"-m {module.removesuffix('.__main__')}"] = module
    return found


def _likelihood(module: str) -> tuple[bool, int, str]:
    is_a_way_in = _WAY_IN.search(module) and not _ASIDE.search(module)
    return not is_a_way_in, module.count("."), module


def _metadata(files: Sequence[SourceFile]) -> Iterator[str]:
    roots = {_import_root(each) for each in files if each.path.count("/") <= 1}
    # In a `src` layout, the project's files are one folder up.
    folders = roots | {each.parent for each in roots if each.name in ("src", "python", "lib")}
    for path in sorted(e for folder in folders for name in _METADATA for e in folder.glob(name)):
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= _MOST_METADATA_BYTES:
                yield path.read_text(encoding="utf-8", errors="replace")


def _import_root(file: SourceFile) -> Path:
    return file.location.parents[file.path.count("/")]
