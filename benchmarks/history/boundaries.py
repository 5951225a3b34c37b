"""Is the release that errorkb names exactly the one in which a name came or went?

For each package, an old and the newest release are installed and imported, and five of their
differences are drawn at random. Each becomes a line of code, whose real traceback errorkb is given.
The release that it names, and the one before, are then installed too: the line must fail in one
and work in the other. Needs `uv`, the package index, and about ten minutes.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import islice, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from errorkb.ecosystems.fetching.python_index import PythonIndex
from errorkb.history.known import distributions_of
from errorkb.history.lookup import HistoryLookup
from errorkb.history.options import LookupOptions
from errorkb.history.releases.budget import LookupBudget
from errorkb.history.releases.packages import PackageHistory, PackageRelease
from errorkb.history.releases.remote_file import Connection
from errorkb.history.releases.store import LookupStore
from errorkb.history.traces.python_version import PythonVersion
from errorkb.logs import LogInput
from errorkb.matcher import Matcher, Options

MODULES = (
    *("aiohttp", "anyio", "attr", "babel", "bs4", "click", "filelock", "flask", "fsspec", "httpx"),
    *("huggingface_hub", "importlib_metadata", "jinja2", "jsonschema", "jwt", "markdown"),
    *("marshmallow", "numpy", "packaging", "PIL", "pydantic", "pymongo", "redis", "rich"),
    *("sqlalchemy", "starlette", "tenacity", "typer", "urllib3", "werkzeug"),
)
_OLD = date(2021, 1, 1)
_PYTHON = PythonVersion(*sys.version_info[:2])
_PROGRAMS = {
    "module": "import {0}",
    "name": "from {0} import {1}",
    "member": "import {0}\n{0}.{1}.{2}",
    "keyword": "import {0}\n{0}.{1}({2}=None)",
}
# flask>=2.2.4 or werkzeug>=0.9,<3.0.0: the last bound is the boundary.
_BOUND = re.compile(r"(>=|<)([\w.]+)$")


@dataclass(frozen=True)
class Difference:
    kind: str
    parts: tuple[str, ...]
    # The release that lacks it.
    failing: PackageRelease

    @property
    def program(self) -> str:
        return _PROGRAMS[self.kind].format(*self.parts)


@dataclass(frozen=True)
class Installs:
    folder: Path

    @cache  # noqa: B019
    def site(self, release: PackageRelease) -> Path:
        """The release with its dependencies as they were then."""
        site = self.folder / repr(release).replace(" ", "-") / f"lib/python{_PYTHON}/site-packages"
        then = max(release.published or date.min, _PYTHON.released) + timedelta(60)
        command = ["uv", "pip", "install", "-q", "-p", sys.executable, "--target", str(site)]
        requirement = f"{release.package.name}=={release}"
        if subprocess.run([*command, f"--exclude-newer={then}", requirement]).returncode:
            subprocess.run([*command, requirement], check=False)
        return site

    def run(self, release: PackageRelease, *words: str) -> subprocess.CompletedProcess[str]:
        environment = {"PYTHONPATH": str(self.site(release))}
        command = [sys.executable, "-S", "-P", "-W", "ignore", *words]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)

    def surface(self, release: PackageRelease, module: str) -> set[tuple[str, ...]]:
        printed = self.run(release, str(Path(__file__).with_name("surface.py")), module).stdout
        return {row for line in printed.splitlines() if len(row := tuple(line.split())) == 4}

    def traceback(self, release: PackageRelease, difference: Difference) -> str:
        """Empty if the release has what the program needs."""
        program = self.folder / "main.py"
        program.write_text(f"{difference.program}\n")
        printed = self.run(release, str(program)).stderr
        # A call also lacks its required arguments, and a module may need what is not installed.
        word = next(part for part in reversed(difference.parts) if part != "-")
        return printed if word in printed.rpartition("Error: ")[2] else ""


def differences(
    installs: Installs, package: PackageHistory, module: str, seed: int
) -> Iterator[tuple[Difference, str]]:
    """With their tracebacks. The kinds take turns, as do things that came and things that went."""
    releases = [r for r in package.releases if r.is_installable and (r.published or _OLD) >= _OLD]
    # The oldest may no longer import with what else it installs.
    surfaces = ((each, installs.surface(each, module)) for each in releases[::2])
    old, before = next(pair for pair in surfaces if pair[1])
    new, after = releases[-1], installs.surface(releases[-1], module)
    groups = []
    for rows, others, failing in ((before - after, after, new), (after - before, before, old)):
        for kind in _PROGRAMS:
            found = [
                row for row in sorted(rows) if row[0] == kind and _parent(row) in others | {()}
            ]
            random.Random(seed).shuffle(found)
            groups.append([Difference(kind, row[1:], failing) for row in found])
    random.Random(f"{seed} {module}").shuffle(groups)
    for difference in islice(filter(None, (d for turn in zip_longest(*groups) for d in turn)), 20):
        working = new if difference.failing is old else old
        log = installs.traceback(difference.failing, difference)
        if log and not installs.traceback(working, difference):
            yield difference, log


def _parent(row: tuple[str, ...]) -> tuple[str, ...]:
    """What both releases must have, so that the difference is in this one thing."""
    kind, module, name, _ = row
    if kind == "module":
        return ()
    return ("module", module, "-", "-") if kind == "name" else ("name", module, name, "-")


def judge(installs: Installs, home: Path, difference: Difference, log: str) -> tuple[str, str]:
    """The verdict, and the requirement that errorkb gave."""
    package = difference.failing.package
    findings = Matcher([]).diagnose([LogInput.of(log)], Options()).findings
    lookup = HistoryLookup(home, LookupOptions(online=True), LookupBudget(600))
    fixes = [fix for each in lookup.explain(findings).values() for fix in each.fixes]
    requirement = next((fix.requirements[0] for fix in fixes if fix.requirements), "")
    bound = _BOUND.search(requirement) if requirement.startswith(package.name) else None
    if not bound or not (named := package.release(bound[2])):
        return "no release named", requirement
    previous = max(release for release in package.releases if release < named)
    works, fails = (previous, named) if bound[1] == "<" else (named, previous)
    is_right = not installs.traceback(works, difference) and installs.traceback(fails, difference)
    return "exact" if is_right else "wrong", requirement


def measure(module: str, folder: Path, cases: int, seed: int) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    installs, verdicts = Installs(folder), []
    with PythonIndex() as index:
        connection = Connection(index, LookupStore(folder / "history"), LookupBudget(3600))
        package = PackageHistory(distributions_of(module)[0], connection, _PYTHON, lambda _: None)
    for difference, log in islice(differences(installs, package, module, seed), cases):
        verdict, requirement = judge(installs, folder, difference, log)
        print(" ".join([verdict, difference.kind, *difference.parts, requirement]), flush=True)
        verdicts.append(verdict)
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=MODULES, help="default: 30 popular ones")
    parser.add_argument("--each", type=int, default=5, help="cases from each package")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=4, help="packages at a time")
    parser.add_argument("--folder", type=Path, help="keep installs and lookups here")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        root = Path(args.folder or scratch).absolute()
        runs = pool.map(lambda each: measure(each, root / each, args.each, args.seed), args.modules)
        verdicts = Counter(verdict for run in runs for verdict in run)
    print(f"{verdicts['exact']} of {verdicts.total()} exact; {dict(verdicts)}")


if __name__ == "__main__":
    main()
