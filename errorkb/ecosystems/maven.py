"""Java artifacts in Maven repositories, which Gradle uses too. A scan reads the sources jar."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from errorkb import assets
from errorkb.ecosystems.base import (
    VERSION,
    Dependency,
    Ecosystem,
    FetchRequest,
    PackageFrame,
    Pin,
    PublishedFacts,
    path_or_raise,
)
from errorkb.ecosystems.errors import SourceError
from errorkb.ecosystems.maven_versions import maven_key

_PART = r"\w(?:\.?[\w-]){0,119}"
_SOURCE_SUFFIXES = (".java", ".kt", ".scala", ".groovy")
# The package of com.google.gson.Gson$1.read, after any `app//` or `java.base/`.
_JAVA_PACKAGE = re.compile(r"(?:[\w.@-]*+/){0,2}((?:[a-z_]\w*+\.)++)[A-Z$]")


class Maven(Ecosystem):
    name = "maven"
    title = "Maven"
    pin_mark = ":"
    name_form = "GROUP:ARTIFACT"
    # com.google.guava:guava:33.3.1-jre
    requirement_pattern = re.compile(
        rf"(?P<name>{_PART}:{_PART})(?::(?P<version>{VERSION}))?", re.ASCII
    )
    # A logger's `jackson-databind-2.17.1.jar:2.17.1`, or Spring Boot's `gson-2.11.0.jar!/:na`
    frame_pattern = re.compile(
        r"(?P<name>[A-Za-z][\w.-]*?)-(?P<version>\d+(?:\.\w+)+(?:-[\w.]+)*|\d{8})\.jar\b"
    )
    manifests = ("pom.xml", "build.gradle", "build.gradle.kts")

    def locate(self, path: str, function: str, artifact: str) -> PackageFrame | None:
        if not path.endswith(_SOURCE_SUFFIXES):
            return None
        jar, package = self.frame_pattern.match(artifact), java_package(function)
        # A snapshot is nearly always the user's own code.
        if jar and "SNAPSHOT" not in artifact and (group := group_of(jar["name"], package)):
            return PackageFrame(0, Pin(self.name, f"{group}:{jar['name']}", jar["version"]))
        name = known_artifact(package)
        return PackageFrame(0, Pin(self.name, name)) if name else None

    def scanned_path(self, path: str, function: str) -> str | None:
        """A JVM frame gives only its file's name, and the folders follow from the class."""
        if "/" in path or not path.endswith(_SOURCE_SUFFIXES):
            return None
        package = java_package(function)
        return f"{package.replace('.', '/')}/{path}" if package else None

    def path_prefix(self, name: str) -> str:
        return ""

    def version_key(self, version: str) -> tuple[Any, ...]:
        return maven_key(version)

    def install_command(self, requirements: Sequence[str]) -> str:
        """Maven installs nothing by command, but its versions plugin edits the pom.xml."""
        commands = (
            ["mvn", "versions:use-dep-version", f"-Dincludes={name}", f"-DdepVersion={version}"]
            for name, _, version in (each.rpartition(":") for each in requirements)
        )
        return " && ".join(shlex.join([*words, "-DforceVersion"]) for words in commands)

    def describe(self, pin: Pin, fetched: Path, root: Path) -> PublishedFacts:
        artifact = pin.name.partition(":")[2]
        version = fetched.name.removeprefix(f"{artifact}-").removesuffix("-sources.jar")
        return PublishedFacts(version)

    def dependencies(self, folder: Path, cache: Path) -> Iterable[Dependency]:
        from errorkb.ecosystems.lockfiles import gradle, pom

        return [*pom.dependencies(folder, cache), *gradle.dependencies(folder)]

    def fetch_together(
        self, requests: Sequence[FetchRequest]
    ) -> Mapping[FetchRequest, Path | SourceError]:
        from errorkb.ecosystems.fetching import maven_client

        return maven_client.fetch_jars(requests, "sources")

    def fetch(self, request: FetchRequest) -> Path:
        from errorkb.ecosystems.fetching import maven_client

        request = request if request.version else maven_client.at_newest(request)
        return path_or_raise(self.fetch_together([request])[request])


def java_package(name: str) -> str:
    """`com.google.gson` for a class or method in it; empty if the name has no package."""
    found = _JAVA_PACKAGE.match(name)
    return found[1][:-1] if found else ""


def group_of(artifact: str, package: str) -> str:
    """A jar's name lacks its group, so take it from the table, or else from its Java package.

    Most groups are the package up to the word that the artifact starts with:
    kafka-clients and org.apache.kafka.clients give org.apache.kafka, and
    snakeyaml and org.yaml.snakeyaml give org.yaml.
    """
    for pattern, owner, group in _known_groups():
        if fnmatchcase(artifact, pattern) and f"{package}.".startswith(f"{owner}."):
            return group
    word, dash, _ = artifact.lower().partition("-")
    parts = package.split(".")
    for position, part in enumerate(parts[1:], 1):
        if len(part) > 2 and (word.startswith(part) or part.startswith(word)):
            return ".".join(parts[: position + bool(dash or position == 1)])
    return ""


def known_artifact(package: str) -> str:
    """GROUP:ARTIFACT for the Java package of a well-known library; else empty."""
    rows = (row for row in _known_groups() if f"{package}.".startswith(f"{row[1]}."))
    return next((f"{group}:{name}" for name, _, group in rows if "*" not in name), "")


@cache
def _known_groups() -> list[list[str]]:
    lines = (assets.FIXTURES / "maven-groups.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]
