"""The scanned releases that a command may belong to, and what their settings have in common."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from errorkb.catalog.launch.storage import name_words
from errorkb.catalog.models import Release, SettingRecord, Startup
from errorkb.ecosystems import canonical
from errorkb.errors import InputError
from errorkb.preflight.changes import by_spelling, successor_of
from errorkb.preflight.settings import DeclaredSetting, SettingHistory, SettingKind
from errorkb.preflight.stand_ins import known_programs
from errorkb.text import shorten


class UnscannedError(InputError):
    """A release is missing, or has no settings yet. A scan of `source` adds it."""

    def __init__(self, problem: str, package: str, version: str = "") -> None:
        self.source = f"pypi:{package}" + f"=={version}" * bool(version)
        super().__init__(f"{problem}; run `errorkb scan {self.source}`, or scan its folder")


class ScannedPrograms:
    def __init__(self, repo: str | None = None) -> None:
        releases = Release.objects.scanned().select_related("project").defer("options")
        self.releases = [each for each in releases if not repo or _is_named(each, repo)]
        if repo and not self.releases:
            raise InputError(f"no scanned project or package is named {shorten(repo, 100)!r}")
        self._entries = dict(Startup.objects.values_list("release_id", "entries"))

    @cached_property
    def entries(self) -> set[str]:
        """Also those that a scan would add, so that the user can be told to run it."""
        found = {entry for each in self.releases for entry in self._entries.get(each.pk, ())}
        stale = {each.package for each in self.releases if each.pk not in self._entries}
        known = {entry for each in known_programs().values() for entry in each.entries}
        return found | stale | known

    def with_entry(self, entry: str) -> list[Release]:
        return [each for each in self.releases if entry in self._entries.get(each.pk, ())]

    def release_for(self, entry: str, version: str = "") -> Release:
        """The one with that version, or else the deployed or newest that has the entry point."""
        having = self.with_entry(entry)
        if len(repos := sorted({each.project.repo for each in having})) > 1:
            raise InputError(f"`{entry}` could be of {' or '.join(repos)}; choose one with --repo")
        package = having[0].package if having else entry.removeprefix("-m ").partition(".")[0]
        family = self.family(package)
        wanted = (
            [e for e in family if e.version == version.removeprefix("v")]
            if version
            else having or family
        )
        if not wanted:
            raise UnscannedError(
                f"{package} {version}".strip() + " is not scanned", package, version
            )
        if wanted[0].pk not in self._entries:
            problem = f"{wanted[0]} was scanned before settings were kept"
            raise UnscannedError(problem, package, wanted[0].version)
        return wanted[0]

    def family(self, package: str) -> list[Release]:
        name = canonical("pypi", package)
        return [each for each in self.releases if canonical("pypi", each.package) == name]


def _is_named(release: Release, name: str) -> bool:
    return name.lower() in (release.project.repo.lower(), release.package.lower())


def launch_settings(release: Release) -> list[DeclaredSetting]:
    """Its flags and variables."""
    rows = (
        SettingRecord.objects.filter(release=release).exclude(kind=SettingKind.FIELD).order_by("pk")
    )
    return [each.declared for each in rows]


def history_of(release: Release, family: Sequence[Release], name: str) -> SettingHistory:
    """Of a flag or variable that `release` does not have."""
    rows = SettingRecord.objects.filter(release__in=family, words__contains=name_words([name]))
    by_age: defaultdict[int, list[DeclaredSetting]] = defaultdict(list)
    releases = {each.pk: each for each in family}
    for row in rows.exclude(release=release):
        if name in (row.name, *row.declared.aliases):
            by_age[row.release_id].append(row.declared)
    having = sorted((releases[each] for each in by_age), key=lambda each: each.age)
    if last := next((each for each in having if each.age > release.age), None):
        now, before = launch_settings(release), by_spelling(launch_settings(last))
        added = [each for each in now if each.name not in before]
        gone = by_age[last.pk][0]
        return SettingHistory(last.version, successor=successor_of(gone, by_spelling(now), added))
    return SettingHistory(next_release=having[-1].version if having else "")
