"""Jars from Maven's or Gradle's cache, which `mvn`, or else `gradle`, fills.

Either runs on a scratch build that only downloads, with the user's own mirrors and credentials.
An index is written `ID::URL` here, since settings.xml gives a repository's login by its id.
"""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from xml.sax.saxutils import escape

from errorkb.ecosystems.base import FetchRequest
from errorkb.ecosystems.errors import (
    FetchError,
    NoSourceError,
    SourceError,
    UnknownPackageError,
    without_credentials,
)
from errorkb.ecosystems.fetching.programs import is_installed, run
from errorkb.ecosystems.lockfiles.reading import read_text
from errorkb.ecosystems.maven_versions import is_stable, maven_key

DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1"
_POM = (
    "<project><modelVersion>4.0.0</modelVersion><groupId>scratch</groupId>"
    "<artifactId>{name}</artifactId><version>1</version><packaging>pom</packaging>{body}</project>"
)
_GET = (
    "<build><plugins><plugin><artifactId>{1}</artifactId><version>{2}</version>"
    "<executions><execution><phase>validate</phase><goals><goal>get</goal></goals></execution>"
    "</executions><configuration><artifact>{artifact}</artifact><transitive>false</transitive>"
    "</configuration></plugin></plugins></build>"
)
_GRADLE_BUILD = """
repositories {
    file('indexes.txt').eachLine { address -> maven { url = address } }
    mavenCentral()
}
file('wanted.txt').eachLine { line, number ->
    try {
        configurations.detachedConfiguration(dependencies.create(line)).resolve()
    } catch (Exception error) {
        while (error.cause) error = error.cause
        println "on project m${number - 1}: ${error.message.readLines()[0]}"
    }
}
"""
# Failed to execute goal … on project m12: Could not find artifact …
_FAILED_MODULE = re.compile(r"on project m(\d+): (.*?)(?: -> \[Help \d+\])?$", re.M)
# How Maven and Gradle say that a repository lacks a file.
_ABSENT = re.compile("Could not find|Failure to find|was not found|Failed to resolve version")


def fetch_jars(
    requests: Sequence[FetchRequest], classifier: str = ""
) -> dict[FetchRequest, Path | SourceError]:
    """The classifier is "sources", or empty for the compiled jar."""
    suffix = f"-{classifier}.jar" if classifier else ".jar"
    found: dict[FetchRequest, Path | SourceError] = {
        request: path for request in requests if (path := _cached(request, suffix))
    }
    if missing := [request for request in requests if request not in found]:
        what = f"{len(missing)} jars" if missing[1:] else f"{missing[0].name}:{missing[0].version}"
        missing[0].progress(f"Downloading {what}")
        # The pom tells a release that has no such jar from one that does not exist.
        kinds = (("jar", classifier), ("pom", ""))
        wanted = [(f"{r.name}:{r.version}", *kind) for kind in kinds for r in missing]
        reasons = _download(wanted, missing[0])
        for request, reason in zip(missing, reasons, strict=False):
            found[request] = _cached(request, suffix) or _failure(request, classifier, reason)
    return found


def versions(request: FetchRequest) -> list[str]:
    """An artifact's stable releases, oldest first."""
    if not is_installed("mvn"):
        raise SourceError(f"listing the releases of {request.name} needs the program mvn")
    request.progress(f"Looking up {request.name}")
    # Asking for RELEASE makes Maven store each repository's list of versions.
    (reason,) = _download([(f"{request.name}:RELEASE", "pom", "")], request)
    lists = map(read_text, _artifact_folder(request).glob("maven-metadata-*.xml"))
    found = {each for text in lists for each in re.findall(r"<version>([\w.+-]+)<", text)}
    if not found:
        raise _failure(request, "", reason)
    return sorted(set(filter(is_stable, found)) or found, key=maven_key)


def at_newest(request: FetchRequest) -> FetchRequest:
    return replace(request, version=versions(request)[-1])


def run_maven(*words: str, scratch: Path, folder: Path) -> subprocess.CompletedProcess[str]:
    """Runs in `scratch`, with the settings of the project in `folder` but not its extensions."""
    # Maven would otherwise look for a .mvn folder further up.
    (scratch / ".mvn").mkdir(exist_ok=True)
    repository = f"-Dmaven.repo.local={_local_repository(folder)}"
    options = ("--batch-mode", "--quiet", "--update-snapshots", *_project_options(folder))
    # The run is short, so the JVM's optimising compiler would only cost time.
    quick = {"MAVEN_OPTS": f"-XX:TieredStopAtLevel=1 {os.environ.get('MAVEN_OPTS', '')}"}
    return run("mvn", *options, repository, *words, folder=scratch, environment=os.environ | quick)


def _cached(request: FetchRequest, suffix: str) -> Path | None:
    group, _, artifact = request.name.partition(":")
    name = f"{artifact}-{request.version}{suffix}"
    gradle = Path(os.environ.get("GRADLE_USER_HOME") or "~/.gradle").expanduser()
    by_digest = gradle / "caches/modules-2/files-2.1" / group / artifact / request.version
    candidates = (_artifact_folder(request) / request.version / name, *by_digest.glob(f"*/{name}"))
    return next(filter(Path.is_file, candidates), None)


def _artifact_folder(request: FetchRequest) -> Path:
    group, _, artifact = request.name.partition(":")
    return _local_repository(request.folder).joinpath(*group.split("."), artifact)


def _local_repository(folder: Path) -> Path:
    given = _project_options(folder)
    variables = (os.environ.get(name, "") for name in ("MAVEN_OPTS", "MAVEN_ARGS"))
    if chosen := re.findall(r"-Dmaven\.repo\.local=(\S+)", " ".join([*variables, *given])):
        return folder / Path(chosen[-1].strip("\"'")).expanduser()
    files = [word.removeprefix("--settings=") for word in given if word.startswith("--settings=")]
    settings = read_text(Path(files[0] if files else "~/.m2/settings.xml").expanduser())
    found = re.search(r"<localRepository>\s*(.+?)\s*<", re.sub("(?s)<!--.*?-->", "", settings))
    path = found[1].replace("${user.home}", "~").replace("${env.", "${") if found else ""
    return Path(os.path.expandvars(path or "~/.m2/repository")).expanduser()


def _project_options(folder: Path) -> list[str]:
    """The properties, profiles and settings file in the project's .mvn/maven.config."""
    for root in (folder, *folder.parents):
        if text := read_text(root / ".mvn/maven.config"):
            text = re.sub(r"(?<!\S)(?:-s\s*|--settings[\s=]+)", "--settings=", text)
            words = shlex.shlex(text, posix=True, punctuation_chars=False)
            words.whitespace_split, words.quotes, words.escape = True, "", ""
            return list(filter(None, (_kept_option(word, root) for word in words)))
    return []


def _kept_option(word: str, root: Path) -> str:
    if word.startswith("--settings="):
        return f"--settings={root / word.removeprefix('--settings=')}"
    return word if word.startswith(("-D", "-P")) and "maven.ext" not in word else ""


def _download(wanted: Sequence[tuple[str, str, str]], request: FetchRequest) -> list[str]:
    """For each (GROUP:ARTIFACT:VERSION, type, classifier), why it failed, if it did."""
    scratch = Path(mkdtemp(dir=request.scratch))
    if is_installed("mvn"):
        result = _download_with_maven(wanted, scratch, request)
    elif is_installed("gradle"):
        result = _download_with_gradle(wanted, scratch, request)
    else:
        raise SourceError(f"cannot find the program mvn or gradle, which {request.name} needs")
    output = result.stdout + result.stderr
    reasons = {int(number): reason for number, reason in _FAILED_MODULE.findall(output)}
    general = "" if reasons else first_error(output)
    return [reasons.get(number, general) for number in range(len(wanted))]


def _download_with_maven(
    wanted: Sequence[tuple[str, str, str]], scratch: Path, request: FetchRequest
) -> subprocess.CompletedProcess[str]:
    """A module for each file, so that one run fetches them all and a failure stops no other."""
    repositories = _xml("repositories", map(_repository, request.indexes))
    for number, parts in enumerate(wanted):
        artifact = escape(":".join(filter(None, parts)))
        body = _GET.format(*DEPENDENCY_PLUGIN.split(":"), artifact=artifact) + repositories
        (scratch / f"m{number}.xml").write_text(_POM.format(name=f"m{number}", body=body))
    modules = _xml("modules", (f"<module>m{n}.xml</module>" for n in range(len(wanted))))
    (scratch / "pom.xml").write_text(_POM.format(name="all", body=modules))
    words = ("--fail-never", "--threads=4", "validate")
    return run_maven(*words, scratch=scratch, folder=request.folder)


def _download_with_gradle(
    wanted: Sequence[tuple[str, str, str]], scratch: Path, request: FetchRequest
) -> subprocess.CompletedProcess[str]:
    lines = (f"{name}:{classifier}".rstrip(":") + f"@{kind}" for name, kind, classifier in wanted)
    (scratch / "wanted.txt").write_text("\n".join(lines))
    (scratch / "indexes.txt").write_text("\n".join(i.partition("::")[2] for i in request.indexes))
    (scratch / "settings.gradle").touch()
    (scratch / "build.gradle").write_text(_GRADLE_BUILD)
    return run("gradle", "--quiet", "--no-daemon", "help", folder=scratch)


def _repository(index: str) -> str:
    name, _, url = map(escape, index.partition("::"))
    return f"<repository><id>{name}</id><url>{url}</url></repository>"


def _xml(tag: str, children: Iterable[str]) -> str:
    return f"<{tag}>{''.join(children)}</{tag}>"


def first_error(output: str) -> str:
    """The line of a failed run that says most."""
    lines = re.sub(r"\x1b\[\d*m|\[(?:ERROR|FATAL)\]| -> \[Help \d+\]", "", output).splitlines()
    telling = (line for line in lines if re.search("Could not|Failed|Non-|missing|error", line))
    return without_credentials(next(telling, " ".join(lines)).strip())[:400]


def _failure(request: FetchRequest, classifier: str, reason: str) -> SourceError:
    spec = f"{request.name}:{request.version}".rstrip(":")
    if _ABSENT.search(reason) and "Could not transfer" not in reason:
        if request.version and _cached(request, ".pom"):
            return NoSourceError(f"{spec} has no {classifier or 'compiled'} jar in its repository")
        return UnknownPackageError(f"no configured Maven repository has {spec}")
    kind = SourceError if re.search(r"\b40[13]\b", reason) else FetchError
    return kind(f"cannot fetch {spec}: {without_credentials(reason)[:400]}")
