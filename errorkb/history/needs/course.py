"""Which of a package's releases work, on either side of the one that fails."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from errorkb.history.releases.packages import PackageHistory, PackageRelease
from errorkb.history.releases.search import Boundary, ReleaseTest, first_change
from errorkb.history.traces.installed import Installed


@dataclass(frozen=True)
class Library:
    package: PackageHistory
    # None where neither the log nor the frames tell.
    installed: Installed | None = None

    @property
    def name(self) -> str:
        return self.package.name

    def __str__(self) -> str:
        return f"{self.name} {self.installed}" if self.installed else self.name


@dataclass(frozen=True)
class Course:
    library: Library
    works: ReleaseTest
    # The installed release; or, where that is unknown, the newest one that fails.
    failing: PackageRelease
    # Whether to look for a short run of releases that differ from those on both sides.
    thorough: bool = True

    @classmethod
    def of(cls, library: Library, works: ReleaseTest, *, thorough: bool = True) -> Self | None:
        """None if the installed release works or, where that is unknown, if all of them do."""
        if installed := library.installed:
            ends = [end for end in (installed.last, installed.first) if works(end) is False]
            return cls(library, works, ends[0], thorough) if ends else None
        releases = library.package.plausible
        walk = [release for release in reversed(releases) if release.is_installable] or releases[
            ::-1
        ]
        readable = next((release for release in walk[:3] if works(release) is not None), None)
        if not readable:
            return None
        if not works(readable):
            return cls(library, works, readable, thorough)
        change = first_change(walk[walk.index(readable) :], works, False, thorough=thorough)
        return cls(library, works, change.after, thorough) if change else None

    @cached_property
    def later(self) -> Boundary | None:
        """From the last release that fails to the first after which all work, up to the newest."""
        newer = [release for release in self.library.package.releases if self.failing < release]
        installable = [release for release in newer if release.is_installable]
        for top in (*installable[-1:], *newer[-1:]):
            if self.works(top):
                walk = [self.failing, *newer[: newer.index(top) + 1]][::-1]
                change = first_change(walk, self.works, False, thorough=False)
                return Boundary(change.after, change.before) if change else None
        return None

    @cached_property
    def earlier(self) -> Boundary | None:
        """From the last release that works to the first that fails."""
        older = [release for release in self.library.package.plausible if release < self.failing]
        change = first_change(
            [self.failing, *reversed(older)], self.works, True, thorough=self.thorough
        )
        return Boundary(change.after, change.before) if change else None

    @cached_property
    def first_working(self) -> PackageRelease | None:
        """Where the earlier run of working releases began, unless that was very long ago."""
        if not self.earlier:
            return None
        walk = [r for r in reversed(self.library.package.plausible) if r < self.earlier.after]
        change = first_change(walk, self.works, False, thorough=False)
        return change.before if change else None

    @cached_property
    def interlude(self) -> tuple[Boundary, PackageRelease] | None:
        """A run of newer releases that work though the newest does not: its start, and its end."""
        newer = [release for release in self.library.package.releases if self.failing < release]
        start = first_change([self.failing, *newer], self.works, True)
        end = start and first_change(newer[newer.index(start.after) :], self.works, False)
        return (start, end.after) if start and end else None

    @property
    def forward(self) -> Boundary | None:
        """Where newer releases begin to work, for good or, if no older one works, for a while."""
        if self.later or self.earlier:
            return self.later
        return self.interlude[0] if self.interlude else None

    def before(self, release: PackageRelease) -> PackageRelease:
        return max(each for each in self.library.package.releases if each < release)
