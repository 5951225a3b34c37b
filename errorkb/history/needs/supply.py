"""Which releases of a package meet a need."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from errorkb.history.investigation import Investigation
from errorkb.history.needs.course import Course
from errorkb.history.needs.kinds import DefinitionNeed, ModuleNeed, Need
from errorkb.history.needs.parties import Provider, providers
from errorkb.history.releases.packages import PackageRelease
from errorkb.history.releases.search import ReleaseTest
from errorkb.history.traces.traced_error import PlacedFrame

# A release that lacks something from the package's first year is unlikely to be installed.
_INFANCY = timedelta(days=365)


@dataclass
class Supply:
    provider: Provider
    # False where a file of the user's could be standing in for the package.
    is_surely_installed: bool
    # Set if some release may make the name in a way that reading cannot see.
    is_unsure: bool = False

    @cached_property
    def course(self) -> Course | None:
        """None if every release that is likely to be installed meets the need."""
        course = Course.of(self.provider.library, ReleaseTest(self._is_met))
        return course if course and self._is_likely_installed(course) else None

    @property
    def change(self) -> Course | None:
        """The course, if some release on either side of the failing one meets the need."""
        course = self.course
        return course if course and (course.forward or course.earlier) else None

    def _is_met(self, release: PackageRelease) -> bool:
        resolver = release.resolver()
        is_met = self.provider.need.is_met(resolver)
        self.is_unsure |= resolver.is_unsure and not is_met
        return is_met

    def _is_likely_installed(self, course: Course) -> bool:
        """Some ancient release lacks nearly anything, which is no reason to blame it."""
        if course.library.installed or not course.later:
            return True
        need, first = self.provider.need, course.library.package.releases[0]
        # A plain word such as `Client` is too likely to be the user's own class.
        name = need.owner.name if isinstance(need, DefinitionNeed) else ""
        is_plain = name.isalpha() and name[1:].islower() and name.lower() != course.library.name
        if self.provider.is_guess and is_plain:
            return False
        added = course.later.after.published
        is_early = added and first.published and added < first.published + _INFANCY
        if is_early and not self.is_surely_installed:
            return False
        return need.could_fail_in(course.failing.resolver())


def supply_of(case: Investigation, need: Need, frame: PlacedFrame | None) -> Supply | None:
    """Of the first package whose releases differ on the need, or else of the likeliest."""
    is_installed = case.error.names_installed_file or isinstance(need, ModuleNeed)
    likeliest = None
    for provider in providers(case, need, frame):
        supply = Supply(provider, is_installed)
        if supply.change:
            return supply
        likeliest = likeliest or (None if provider.is_guess and not supply.course else supply)
    return likeliest
