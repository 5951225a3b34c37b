"""A source as the user writes it, checked before any of it reaches another program."""

import re
from dataclasses import dataclass

from errorkb.ecosystems import ECOSYSTEMS
from errorkb.ecosystems.errors import SourceError, without_credentials

_HOST = r"(?:[A-Za-z0-9][A-Za-z0-9._-]*|\[[0-9A-Fa-f:.]+\])"
# https://host/acme/shop.git@v1.4, git@host:acme/shop or ./shop@main
_GIT = re.compile(
    rf"""(
        (?: (?:https?|ssh|git)://(?:[^/@\s-][^/@\s]*@)?{_HOST}(?::\d+)?/
          | file:///
          | \w[\w.-]*@{_HOST}:(?!-)
          | [/~] | \.\.?(?=/|@|$) | [A-Za-z]:[\\/]
        ) [^@\x00-\x1f]*
    ) (?: @(\w[\w./+@-]*) )?""",
    re.VERBOSE,
)
_LONGEST = 4096


@dataclass(frozen=True, slots=True)
class SourceSpec:
    # "path", "git" or the name of an ecosystem.
    kind: str
    # A path, a package's name or a repository's URL.
    name: str
    # A version or a git ref; empty for the newest.
    version: str = ""


def parse_source(spec: str) -> SourceSpec:
    """Raises SourceError for a misspelt source. Touches neither the disk nor the network."""
    spec = spec.strip()
    if not spec or len(spec) > _LONGEST or "\0" in spec:
        packages = ", ".join(f"{each.name}:{each.name_form}" for each in ECOSYSTEMS.values())
        raise SourceError(f"a source is a folder, an archive, {packages} or git:URL")
    scheme, colon, rest = spec.partition(":")
    if colon and (ecosystem := ECOSYSTEMS.get(scheme.lower())):
        if pin := ecosystem.parse(rest):
            return SourceSpec(*pin)
        form = f"{ecosystem.name}:{ecosystem.name_form}"
        raise _misspelt(
            spec, f"{form} or {form}{ecosystem.pin_mark}VERSION, with one exact version"
        )
    if colon and scheme.lower() == "git":
        if found := _GIT.fullmatch(spec if rest.startswith("//") else rest):
            return SourceSpec("git", found[1], found[2] or "")
        raise _misspelt(
            spec,
            "git:URL or git:URL@REF, where URL is https://, http://, ssh://, git://, "
            "file://, USER@HOST:PATH or a path that begins with / or ./",
        )
    if rest.startswith("//"):
        raise _misspelt(spec, "git:URL for a repository, or download an archive and give its path")
    return SourceSpec("path", spec)


def _misspelt(spec: str, form: str) -> SourceError:
    return SourceError(f"cannot read {without_credentials(spec)!r} as a source: write {form}")
