"""A Maven project's dependencies. Maven has no lockfile, so `mvn` works them out.

It runs on copies of the poms without their <build> sections, so that none of the project's plugins
or extensions is loaded. The answer is kept until a pom changes.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from errorkb.ecosystems.base import Dependency, Pin
from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.fetching.downloads import scratch_folder
from errorkb.ecosystems.fetching.maven_client import DEPENDENCY_PLUGIN, first_error, run_maven
from errorkb.ecosystems.lockfiles.reading import parsing, read_json, read_text

# `|  +- com.google.guava:guava:jar:33.3.1-jre:compile`, perhaps with a classifier after `jar`
_TREE_LINE = re.compile(r"- ([\w.-]+:[\w.-]+):(?!pom:)[\w-]+(?::[^:\s]+)?:([^:\s]+):[a-z]+(?!\S)")
_TREE_FILE = "errorkb-dependencies.txt"


def dependencies(folder: Path, cache: Path) -> Iterator[Dependency]:
    own = folder / "pom.xml"
    if not own.is_file():
        return
    top = _outermost_aggregator(own)
    poms = _with_parents(_modules(top))
    indexes = tuple(dict.fromkeys(_repositories(poms)))
    for name, version in _resolved(top, poms, cache).get(str(own), []):
        yield Dependency(Pin("maven", name, version), indexes=indexes)


def _outermost_aggregator(own: Path) -> Path:
    """A module may depend on its siblings, so the whole build is resolved together."""
    above = (folder / "pom.xml" for folder in reversed(own.parent.parents))
    return next((pom for pom in above if pom.is_file() and own in _modules(pom)), own)


def _modules(top: Path) -> dict[Path, Element]:
    poms, pending = {}, [top]
    while pending:
        if (path := pending.pop()) not in poms and path.is_file():
            poms[path] = _parse(path)
            modules = poms[path].iterfind(".//modules/module")
            pending += [_pom_at(path, module.text or "") for module in modules]
    return poms


def _with_parents(poms: dict[Path, Element]) -> dict[Path, Element]:
    pending = list(poms)
    for path in pending:
        if (parent := poms[path].find("parent")) is not None:
            above = _pom_at(path, parent.findtext("relativePath", ".."))
            if above not in poms and above.is_file():
                poms[above] = _parse(above)
                pending.append(above)
    return poms


def _pom_at(beside: Path, relative: str) -> Path:
    path = Path(os.path.normpath(beside.parent / relative.strip()))
    return path / "pom.xml" if path.is_dir() else path


def _parse(path: Path) -> Element:
    with parsing(path):
        project = ElementTree.fromstring(read_text(path).strip())
    project.attrib.clear()
    for element in project.iter():
        element.tag = element.tag.rpartition("}")[2]
    for holder in (project, *project.iterfind("profiles/profile")):
        holder[:] = [child for child in holder if child.tag not in ("build", "reporting")]
    # Other kinds of packaging come from the plugins that were just removed.
    for packaging in project.iterfind("packaging"):
        packaging.text = "pom" if (packaging.text or "").strip() == "pom" else "jar"
    return project


def _repositories(poms: dict[Path, Element]) -> Iterator[str]:
    properties = {
        f"${{{each.tag}}}": (each.text or "").strip()
        for project in poms.values()
        for each in project.iterfind("properties/*")
    }
    for project in poms.values():
        for repository in project.iterfind("repositories/repository"):
            name, url = (repository.findtext(tag, "").strip() for tag in ("id", "url"))
            url = re.sub(r"\$\{[^}]*\}", lambda found: properties.get(found[0], found[0]), url)
            yield f"{name}::{url}"


def _resolved(top: Path, poms: dict[Path, Element], cache: Path) -> dict[str, list[list[str]]]:
    """For each pom's path, its dependencies' names and versions."""
    texts = {path: ElementTree.tostring(project) for path, project in poms.items()}
    inputs = repr([sorted(texts.items()), read_text(top.parent / ".mvn/maven.config")])
    kept = cache / "maven" / f"{hashlib.sha256(inputs.encode()).hexdigest()}.json"
    with suppress(ValueError):
        if answer := read_json(kept):
            return dict(answer)
    with scratch_folder(cache) as scratch:
        answer = _ask_maven(top, texts, scratch)
    kept.parent.mkdir(exist_ok=True)
    kept.write_text(json.dumps(answer))
    return answer


def _ask_maven(top: Path, texts: dict[Path, bytes], scratch: Path) -> dict[str, list[list[str]]]:
    root = Path(os.path.commonpath([path.parent for path in texts]))
    copies = {path: scratch / path.relative_to(root) for path in texts}
    for path, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(texts[path])
    words = (f"--file={copies[top]}", f"-DoutputFile={_TREE_FILE}", f"{DEPENDENCY_PLUGIN}:tree")
    result = run_maven(*words, scratch=scratch, folder=top.parent)
    if result.returncode:
        reason = first_error(result.stdout + result.stderr).replace(str(scratch), str(root))
        raise SourceError(f"mvn cannot work out the dependencies of {top}: {reason}")
    trees = {path: read_text(copy.with_name(_TREE_FILE)) for path, copy in copies.items()}
    # Each tree starts with its own module's name.
    modules = {":".join(tree.split(":")[:2]) for tree in trees.values()}
    return {
        str(path): [list(each) for each in _TREE_LINE.findall(tree) if each[0] not in modules]
        for path, tree in trees.items()
    }
