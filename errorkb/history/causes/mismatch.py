"""Code that needs what a package has dropped, has not yet added, or never had."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from errorkb.fixes import Fix
from errorkb.history.advice.moves import fact, pin, upgrade
from errorkb.history.advice.pictures import timeline
from errorkb.history.advice.plain import editing, meant_word
from errorkb.history.advice.replacements import replacement
from errorkb.history.causes.shadowing import rename_advice
from errorkb.history.explanation import CauseKind, Explanation
from errorkb.history.investigation import Investigation
from errorkb.history.needs.course import Course
from errorkb.history.needs.kinds import DefinitionNeed, ModuleNeed, NameNeed, Need
from errorkb.history.needs.parties import Provider, dependent_frame, providers
from errorkb.history.needs.usage import FailingCode
from errorkb.history.releases.packages import PackageRelease
from errorkb.history.releases.search import ReleaseTest
from errorkb.history.traces.traced_error import Home, PlacedFrame
from errorkb.reply import Timeline

# A release that lacks something from the package's first year is unlikely to be installed.
_INFANCY = timedelta(days=365)


@dataclass
class Supply:
    """How one package's releases meet a need."""

    provider: Provider
    # None if every release that may be installed meets it.
    course: Course | None
    # Set if some release may make the name in a way that reading cannot see.
    is_unsure: bool = False

    @classmethod
    def of(cls, provider: Provider, is_installed: bool) -> "Supply":
        """`is_installed` says that the error shows the package's own file, so nothing hides it."""

        def is_met(release: PackageRelease) -> bool:
            resolver = release.resolver()
            answer = provider.need.is_met(resolver)
            supply.is_unsure |= resolver.is_unsure and not answer
            return answer

        supply = cls(provider, None)
        supply.course = Course.of(provider.library, ReleaseTest(is_met))
        if supply.course and not supply._could_be_installed(supply.course, is_installed):
            supply.course = None
        return supply

    @property
    def has_changed(self) -> bool:
        return bool(self.course and (self.course.forward or self.course.earlier))

    def _could_be_installed(self, course: Course, is_installed: bool) -> bool:
        """With nothing to say which release is installed, only a likely one may take the blame."""
        if course.library.installed or not course.later:
            return True
        need, first = self.provider.need, course.library.package.releases[0]
        # A plain word such as `Client` is too likely to be the user's own class.
        name = need.owner.name if isinstance(need, DefinitionNeed) else ""
        if self.provider.is_guess and name.isalpha() and name[1:].islower():
            return False
        added = course.later.after.published
        is_early = added and first.published and added < first.published + _INFANCY
        return need.could_fail_in(course.failing.resolver()) and (is_installed or not is_early)


def mismatch(case: Investigation, need: Need, standard: Explanation | None) -> Explanation | None:
    """`standard` is what the standard library's own history says of the need."""
    frame, supply = dependent_frame(case, need), None
    is_installed = case.error.names_installed_file or isinstance(need, ModuleNeed)
    for each in (Supply.of(provider, is_installed) for provider in providers(case, need, frame)):
        if each.has_changed:
            supply = each
            break
        supply = supply or (None if each.provider.is_guess and not each.course else each)
    return _Mismatch(
        case, supply.provider.need if supply else need, frame, supply, standard
    ).explained()


@dataclass
class _Mismatch:
    case: Investigation
    need: Need
    frame: PlacedFrame | None
    supply: Supply | None
    standard: Explanation | None

    def explained(self) -> Explanation | None:
        if self.supply and self.supply.course and self.supply.has_changed:
            return self._between_releases(self.supply.course)
        if self.demand and self.demand.later:
            known = self.standard or Explanation.of(CauseKind.CHANGED, "")
            summary = f"{known.history.summary} {self._about_dependent()}".strip()
            fixes = (self._upgrade_dependent(), *known.fixes)
            cause = CauseKind(known.history.cause or CauseKind.CHANGED)
            return Explanation.of(cause, summary, *fixes, timelines=self._timelines(None))
        if self.supply and not self._is_librarys:
            return self._unchanged(self.supply)
        return None

    @property
    def _is_librarys(self) -> bool:
        return bool(self.frame and self.frame.home is Home.LIBRARY)

    @cached_property
    def code(self) -> FailingCode | None:
        return self.case.code_at(self.frame) if self.frame else None

    @cached_property
    def demand(self) -> Course | None:
        """Which releases of the dependent library do without the need."""
        library = self.case.library_at(self.frame) if self.frame else None
        if not (library and (code := self.code) and self._is_librarys_fault(code)):
            return None
        # Code that only moved still fails. But a use that lingers in some other file may never run.
        for anywhere in (True, False):
            course = Course.of(library, ReleaseTest(self._does_without(code, anywhere)))
            if course and course.later:
                break
        return course

    def _does_without(self, code: FailingCode, anywhere: bool) -> Callable[[PackageRelease], bool]:
        is_own = self.supply and self.supply.provider.library.package is code.release.package

        def does_without(release: PackageRelease) -> bool:
            if is_own and release is not code.release and self.need.is_met(release.resolver()):
                return True
            return not code.needs_in(release, self.need, anywhere=anywhere)

        return does_without

    def _is_librarys_fault(self, code: FailingCode) -> bool:
        """False where the user may simply have handed the library the wrong thing."""
        if self.supply and self.supply.has_changed:
            return True
        if self.standard and self.standard.history.cause == CauseKind.SHADOWED:
            return False
        if isinstance(self.need, ModuleNeed | NameNeed):
            always_met = self.supply and not self.supply.course
            may_be_hidden = always_met and not self.case.error.names_installed_file
            is_spelt = self.need.word in code.statement_text
            return is_spelt and not may_be_hidden
        return self.case.error.is_at_import or code.release.predates_python

    def _between_releases(self, course: Course) -> Explanation:
        is_removed = not course.forward
        if is_removed:
            fixes = [self._upgrade_dependent(), self._edit(course), self._pin(course)]
            if not course.earlier or not fixes[-1]:
                fixes.append(self._no_way_back(course))
        else:
            fixes = [self._upgrade(course), self._upgrade_dependent(), self._pin_dependent()]
            fixes += [self._pin(course)] if course.library.installed else []
        parts = [self._about_provider(course), self._about_dependent()]
        return Explanation.of(
            CauseKind.REMOVED if is_removed else CauseKind.NOT_YET_ADDED,
            " ".join(filter(None, parts)),
            *fixes,
            timelines=self._timelines(course),
        )

    def _about_provider(self, course: Course) -> str:
        name, label, installed = course.library.name, self.need.label, course.library.installed
        if course.forward:
            text = f"{name} {self.need.added} {label} in {course.forward.after}"
            text += f"; yours is {installed}." if installed else "; yours is older."
        else:
            assert course.earlier
            text = f"{name} {self.need.dropped} {label} in {course.earlier.after}"
            text += f"; yours is {installed}." if installed else "."
        if self.supply and self.supply.provider.is_guess and isinstance(self.need, DefinitionNeed):
            return f"If this is {name}'s `{self.need.owner.name}`: {text}"
        return text

    def _about_dependent(self) -> str:
        if not self.demand or self._is_one_package:
            return ""
        library, verb = self.demand.library, self.need.verb
        what = (
            "it" if self.standard or (self.supply and self.supply.has_changed) else self.need.label
        )
        text = f"Your {library.name} ({library.installed}) {verb} {what}"
        if self.demand.later:
            return f"{text}; {self.demand.later.after!r} no longer does."
        if self.demand.failing is library.package.releases[-1]:
            return f"{text}, and has no newer release."
        return f"{text}, and so does its newest release."

    @property
    def _is_one_package(self) -> bool:
        supplier = self.supply.provider.library if self.supply and self.supply.has_changed else None
        return bool(supplier and self.demand and supplier.package is self.demand.library.package)

    def _upgrade(self, course: Course) -> Fix | None:
        assert course.forward
        before, first = course.forward
        end = course.interlude[1] if not course.later and course.interlude else None
        evidence = fact(first, f"It {self.need.added} {self.need.label}, after {before}.")
        return upgrade(
            self.case, first, f"which {self.need.has} {self.need.label}", evidence, below=end
        )

    def _pin(self, course: Course) -> Fix | None:
        if not course.earlier or self._is_one_package:
            return None
        last, gone = course.earlier
        evidence = fact(gone, self._dropped(last))
        # A user whose release is unknown may have one from before the name was added.
        since = None if course.library.installed else course.first_working
        is_needed = since and self.need.could_fail_in(course.before(since).resolver())
        return pin(
            self.case,
            gone,
            f", to keep {self.need.label}",
            evidence,
            since=since if is_needed else None,
        )

    def _dropped(self, last: PackageRelease) -> str:
        return (
            f"It {self.need.dropped} {self.need.label}; {last} is the last that {self.need.has} it."
        )

    def _no_way_back(self, course: Course) -> Fix | None:
        python = self.case.error.python
        if not (python and course.earlier) or course.earlier.before.allows_python:
            return None
        last = course.earlier.before
        return editing(
            f"Pinning will not do: {last!r}, the last to have it, does not run on Python {python}."
        )

    def _edit(self, course: Course) -> Fix | None:
        return None if self._is_librarys or not course.earlier else replacement(self.need, course)

    def _upgrade_dependent(self) -> Fix | None:
        if not (self.demand and self.demand.later):
            return None
        if self._is_one_package and self.supply and self.supply.course and self.supply.course.later:
            return None
        last, first = self.demand.later
        reason = f"which no longer {self.need.verb} {self.need.label}"
        evidence = [fact(last, f"It is the last that {self.need.verb} {self.need.label}.")]
        if self.supply and self.supply.course and (gone := self.supply.course.earlier):
            evidence.insert(0, fact(gone.after, self._dropped(gone.before)))
        return upgrade(self.case, first, reason, *evidence)

    def _pin_dependent(self) -> Fix | None:
        if not (self.demand and self.demand.earlier) or self._is_one_package:
            return None
        first = self.demand.earlier.after
        evidence = fact(first, f"It is the first that {self.need.verb} {self.need.label}.")
        return pin(self.case, first, ", from before it needed that", evidence)

    def _timelines(self, course: Course | None) -> tuple[Timeline, ...]:
        lines = [timeline(course, f"{self.need.has} it", "does not")] if course else []
        if self.demand and not self._is_one_package:
            lines.append(timeline(self.demand, "does not", f"{self.need.verb} it"))
        return tuple(lines)

    def _unchanged(self, supply: Supply) -> Explanation | None:
        """The user's own code fails, and no release would change that."""
        name, need = supply.provider.library.name, self.need
        if supply.course:
            meant = meant_word(need.word, need.siblings(supply.course.failing.resolver()))
            if meant:
                summary = f"No release of {name} that was read has {need.label}."
                return Explanation.of(CauseKind.TYPO, summary, editing(f"Did you mean `{meant}`?"))
            if supply.is_unsure or supply.provider.is_guess:
                return None
            summary = (
                f"No release of {name} that was read has {need.label}, so another will not help."
            )
            return Explanation.of(CauseKind.NONE, summary)
        if not isinstance(need, NameNeed):
            return None
        if (
            f"{need.module}.{need.word}"
            in supply.provider.library.package.releases[-1].files.modules
        ):
            summary = (
                f"{need.label} is a module of its own, which `import {need.module}` may not load."
            )
            fix = editing(f"Add `import {need.module}.{need.word}`.")
            return Explanation.of(CauseKind.MISSING, summary, fix)
        summary = f"{name} has {need.label} in any release that you are likely to have"
        if self.case.error.names_installed_file or self.case.error.frames_in(need.module):
            return Explanation.of(CauseKind.NONE, f"{summary}, so your copy may be damaged.")
        top = need.module.partition(".")[0]
        summary += f", so Python probably imported something else as `{top}`."
        return Explanation.of(CauseKind.SHADOWED, summary, editing(rename_advice(top)))
