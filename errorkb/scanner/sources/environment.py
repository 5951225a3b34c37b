"""The distributions and standard library of a Python environment. They are read, never imported."""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching.programs import is_installed, run
from errorkb.scanner.site import SourceFile
from errorkb.scanner.sources.package import Package
from errorkb.scanner.sources.projects import ProjectTable
from errorkb.scanner.sources.trees.assembly import Provenance, assemble, read_tree
from errorkb.scanner.sources.trees.listing import list_folder
from errorkb.scanner.sources.trees.metadata import PackageMetadata, core_metadata, read_text
from errorkb.scanner.sources.trees.selection import is_never_source, is_shipped_code

# Run with -S, since `site` would execute the environment's .pth files and sitecustomize.
# Without `site`, older Pythons miss their virtual environment, so this finds it.
_PROBE = """
import json, os, platform, site, sys, sysconfig
prefixes, shared = [sys.prefix, sys.exec_prefix], True
home = os.path.dirname(sys.executable)
for folder in (os.path.dirname(home), home):
    config = os.path.join(folder, "pyvenv.cfg")
    if os.path.isfile(config):
        with open(config, encoding="utf-8") as file:
            shared = "include-system-site-packages=true" in file.read().lower().replace(" ", "")
        sys.prefix = os.path.dirname(home)
        own = site.getsitepackages([sys.prefix])
        sys.prefix = sys.base_prefix
        break
else:
    own = []
if shared:
    own += [site.getusersitepackages()] + site.getsitepackages([sys.base_prefix] + prefixes)
print(json.dumps([platform.python_version(), sysconfig.get_path("stdlib"), own]))
"""
# Applications, demonstrations and data that live in the standard library.
_NOT_STDLIB = ("test", "idlelib", "turtledemo", "lib2to3", "pydoc_data", "ensurepip")


@dataclass(frozen=True, slots=True)
class _PythonInstall:
    version: str
    stdlib: Path
    # In the order that Python searches them.
    sites: tuple[Path, ...]


def read_environment(python: str | None, *, projects: ProjectTable) -> Iterator[Package]:
    """Each installed distribution that has source, then the standard library."""
    interpreter = _probe(python or sys.executable)
    seen = set()
    for info in (info for site in interpreter.sites for info in _info_folders(site)):
        name = _metadata(info).name
        if name and name not in seen:
            seen.add(name)
            package = read_distribution(info, projects)
            if package.files:
                yield replace(package, deployed=True)
    yield replace(_standard_library(interpreter, projects), deployed=True)


def _probe(python: str) -> _PythonInstall:
    folder = Path(python).expanduser()
    homes = (folder, folder / ".venv", folder / "venv")
    names = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
    found = next((home / name for home in homes for name in names if (home / name).is_file()), None)
    if not found and folder.is_dir() and not is_installed(python):
        raise SourceError(
            f"{python} is not a Python environment; for a project in any language, "
            f"use `errorkb scan --project {python}`"
        )
    executable = str(found or python)
    result = run(executable, "-I", "-S", "-c", _PROBE, seconds=60)
    try:
        version, stdlib, sites = json.loads(result.stdout)
    except (ValueError, TypeError) as error:
        raise SourceError(f"{python} is not a Python 3 interpreter or environment") from error
    return _PythonInstall(version, Path(stdlib), tuple(map(Path, dict.fromkeys(sites))))


def _info_folders(site: Path) -> list[Path]:
    found = [*site.glob("*.dist-info"), *site.glob("*.egg-info"), *site.glob("*.egg/EGG-INFO")]
    return sorted([*found, *site.glob("*.egg-link")])


def _metadata(info: Path) -> PackageMetadata:
    if info.suffix == ".egg-link":
        info = next(_egg_link_folders(info)[0].glob("*.egg-info"), info)
    # An .egg-info from distutils is one file.
    text = read_text(info / "METADATA") or read_text(info / "PKG-INFO") or read_text(info)
    return replace(core_metadata(text), form="wheel")


def _egg_link_folders(link: Path) -> tuple[Path, Path]:
    """`setup.py develop` writes the folder on the import path, then the way up to the checkout."""
    imported, up, *_ = *read_text(link).splitlines(), "", ""
    return link.parent / imported, (link.parent / imported / up).resolve()


def read_distribution(info: Path, projects: ProjectTable) -> Package:
    """An installed distribution, given its .dist-info, .egg-info or .egg-link."""
    metadata = _metadata(info)
    provenance, source = Provenance(metadata.name), _direct_source(info)
    checkout = (
        _egg_link_folders(info)[1] if info.suffix == ".egg-link" else _editable_folder(source)
    )
    if checkout:
        files = list(read_tree(list_folder(checkout), provenance, projects).files)
    else:
        names = filter(is_shipped_code, _installed_files(info, metadata.name))
        files = [SourceFile(name, info.parent / name) for name in names]
    package = assemble(metadata, files, provenance, projects)
    # What was built from a checkout may differ from the tag whose version it declares.
    return replace(package, commit="", ref="") if checkout or source else package


def _installed_files(info: Path, name: str) -> set[str]:
    if record := read_text(info / "RECORD"):
        rows = csv.reader(line for line in record.splitlines() if len(line) < 8192)
        names = {row[0].replace("\\", "/") for row in rows if row}
        # Scripts and data are listed by paths that climb out of the folder.
        return {n for n in names if not Path(n).is_absolute() and ".." not in n.split("/")}
    # System packagers drop RECORD, and only setuptools writes top_level.txt.
    own = name.replace("-", "_")
    guesses = [own, own.removeprefix("python_"), own.removeprefix("py")]
    beside = {path.name.lower().removesuffix(".py"): path.stem for path in info.parent.iterdir()}
    guessed = [beside[guess] for guess in guesses if guess in beside][:1]
    names = set()
    for top in filter(str.isidentifier, read_text(info / "top_level.txt").split() or guessed):
        if (info.parent / top).is_dir():
            names |= {f"{top}/{path}" for path in list_folder((info.parent / top).resolve()).paths}
        elif (info.parent / f"{top}.py").is_file():
            names.add(f"{top}.py")
    return names


def _direct_source(info: Path) -> dict[str, object]:
    """PEP 610's note on a distribution that was built from a folder or a repository."""
    try:
        source = json.loads(read_text(info / "direct_url.json"))
    except ValueError:
        return {}
    # conda builds each package in a folder too, but from its published release.
    is_published = read_text(info / "INSTALLER").strip() == "conda"
    is_direct = isinstance(source, dict) and "archive_info" not in source and not is_published
    return dict(source) if is_direct else {}


def _editable_folder(source: dict[str, object]) -> Path | None:
    from urllib.request import url2pathname

    details = source.get("dir_info")
    if not (isinstance(details, dict) and details.get("editable")):
        return None
    folder = Path(url2pathname(urlsplit(str(source.get("url"))).path))
    return folder.resolve() if folder.is_absolute() and folder.is_dir() else None


def _standard_library(interpreter: _PythonInstall, projects: ProjectTable) -> Package:
    def prune(name: str) -> bool:
        return is_never_source(name) or name in _NOT_STDLIB or name.startswith("config-")

    listing = list_folder(interpreter.stdlib.resolve(), prune=prune)
    names = (path for path in listing.paths if path.endswith(".py") and is_shipped_code(path))
    metadata = PackageMetadata(
        name="cpython",
        version=interpreter.version,
        description="The Python standard library",
        ecosystem="pypi",
        form="wheel",
    )
    files = (SourceFile(name, listing.root / name) for name in names)
    return assemble(metadata, files, Provenance(metadata.name), projects)
