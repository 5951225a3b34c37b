"""The distributions and standard library of a Python environment. They are read, never imported."""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching.programs import run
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
        metadata = _metadata(info)
        if metadata.name and metadata.name not in seen:
            seen.add(metadata.name)
            package = _distribution(info, metadata, projects)
            if package.files:
                yield replace(package, deployed=True)
    yield replace(_standard_library(interpreter, projects), deployed=True)


def _probe(python: str) -> _PythonInstall:
    folder = Path(python).expanduser()
    candidates = (folder / "bin/python", folder / "Scripts/python.exe", folder / "python.exe")
    executable = next((str(path) for path in candidates if path.is_file()), python)
    result = run(executable, "-I", "-S", "-c", _PROBE, seconds=60)
    try:
        version, stdlib, sites = json.loads(result.stdout)
    except (ValueError, TypeError) as error:
        raise SourceError(f"{python} is not a Python 3 interpreter or environment") from error
    return _PythonInstall(version, Path(stdlib), tuple(map(Path, dict.fromkeys(sites))))


def _info_folders(site: Path) -> list[Path]:
    return sorted([*site.glob("*.dist-info"), *site.glob("*.egg-info")])


def _metadata(info: Path) -> PackageMetadata:
    text = read_text(info / "METADATA") or read_text(info / "PKG-INFO")
    return replace(core_metadata(text), form="wheel")


def _distribution(info: Path, metadata: PackageMetadata, projects: ProjectTable) -> Package:
    names = [name for name in _installed_files(info) if is_shipped_code(name)]
    files = [SourceFile(name, info.parent / name) for name in names]
    provenance = Provenance(metadata.name)
    source = _direct_source(info)
    if source is None:
        return assemble(metadata, files, provenance, projects)
    if checkout := _editable_folder(source):
        files = list(read_tree(list_folder(checkout), provenance, projects).files)
    # Built from a checkout, which may differ from the tag whose version it declares.
    return replace(assemble(metadata, files, provenance, projects), commit="", ref="")


def _installed_files(info: Path) -> set[str]:
    if record := read_text(info / "RECORD"):
        rows = csv.reader(line for line in record.splitlines() if len(line) < 8192)
        names = {row[0].replace("\\", "/") for row in rows if row}
        # Scripts and data are listed by paths that climb out of the folder.
        return {n for n in names if not Path(n).is_absolute() and ".." not in n.split("/")}
    # System packagers drop RECORD.
    names = set()
    for top in filter(str.isidentifier, read_text(info / "top_level.txt").split()):
        if (info.parent / top).is_dir():
            names |= {f"{top}/{path}" for path in list_folder((info.parent / top).resolve()).paths}
        elif (info.parent / f"{top}.py").is_file():
            names.add(f"{top}.py")
    return names


def _direct_source(info: Path) -> dict[str, object] | None:
    """PEP 610's note on a distribution that was built from a folder or a repository."""
    try:
        source = json.loads(read_text(info / "direct_url.json"))
    except ValueError:
        return None
    return source if isinstance(source, dict) and "archive_info" not in source else None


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
