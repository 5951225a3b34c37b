"""Finds where something changed in a run of releases, opening few of them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from errorkb.history.releases.budget import in_parallel
from errorkb.history.releases.files import UnreadableReleaseError
from errorkb.history.releases.packages import PackageRelease

# How many releases a thorough search tries, evenly spread, before it gives up.
_SAMPLES = 18
_SAMPLES_AT_ONCE = 6


class ReleaseTest:
    """A question about a release, asked once of each. None answers for an unreadable one."""

    def __init__(self, question: Callable[[PackageRelease], bool | None]) -> None:
        self._question = question
        self.answers: dict[PackageRelease, bool | None] = {}

    def __call__(self, release: PackageRelease) -> bool | None:
        if release not in self.answers:
            release.package.connection.budget.spend()
            try:
                self.answers[release] = self._question(release)
            except (UnreadableReleaseError, RecursionError):
                self.answers[release] = None
        return self.answers[release]

    def of_all(self, releases: Iterable[PackageRelease]) -> list[bool | None]:
        return in_parallel(self, releases)


class Boundary(NamedTuple):
    """Two neighbours, both tested: the last with the starting answer, and the first without."""

    before: PackageRelease
    after: PackageRelease


def first_change(
    walk: Sequence[PackageRelease], test: ReleaseTest, wanted: bool, *, thorough: bool = True
) -> Boundary | None:
    """The nearest place on the walk where the answer turns to `wanted`.

    The first release is taken to have the other answer. The walk may run either way in time.
    Changes are usually near, so near releases are tried first. An answer may hold for a stretch in
    the middle only, which a `thorough` search looks for too.
    """
    last = len(walk) - 1
    batches = [[last // 16, last // 4], [last // 2, last]]
    if thorough:
        spread = [last * step // _SAMPLES for step in range(_SAMPLES)]
        # What a major release removes is sometimes restored by the next patch.
        spread += [at for at, release in enumerate(walk) if not any(release.version.release[1:])][
            :6
        ]
        batches += [spread[at : at + _SAMPLES_AT_ONCE] for at in range(0, 24, _SAMPLES_AT_ONCE)]
    for batch in batches:
        if wanted in test.of_all(walk[at] for at in set(batch) if at > 0):
            return _narrowed(walk, test, wanted)
    return None


def _narrowed(walk: Sequence[PackageRelease], test: ReleaseTest, wanted: bool) -> Boundary:
    while True:
        known = test.answers
        high = next(at for at in range(1, len(walk)) if known.get(walk[at]) is wanted)
        low = max(at for at in range(high) if at == 0 or known.get(walk[at]) is (not wanted))
        between = [release for release in walk[low + 1 : high] if release not in known]
        if not between:
            return Boundary(walk[low], walk[high])
        test.of_all(_next_probes(between))


def _next_probes(between: list[PackageRelease]) -> set[PackageRelease]:
    """Most changes come with a new series, so neighbours in two series are tried together."""
    turns = [pair for pair in pairwise(between) if pair[0].series != pair[1].series]
    if 0 < len(turns) < 3:
        return set(turns[0])
    return {between[len(between) // 3], between[len(between) * 2 // 3]}
