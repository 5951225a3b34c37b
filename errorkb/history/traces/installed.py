"""Which release of a package a traceback ran, told by the lines that its frames echo."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from errorkb.history.releases.budget import in_parallel
from errorkb.history.releases.files import UnreadableReleaseError
from errorkb.history.releases.packages import PackageHistory, PackageRelease
from errorkb.history.releases.search import ReleaseTest, first_change
from errorkb.history.traces.traced_error import PlacedFrame

# How badly one frame fits a release. A statement on another line costs up to _MOVED.
_MOVED, _OTHER_FUNCTION, _NOT_THERE, _NO_FILE = 1.0, 1.3, 1.6, 2.0
# A statement this many lines away costs half of _MOVED.
_HALF_DISTANCE = 40
_MAX_FRAMES = 8
_ODD_RELEASES = 2
_FIRST_SAMPLES = 8
_MAX_OPENED = 64


@dataclass(frozen=True, slots=True)
class Installed:
    """The run of releases that the user's may be."""

    first: PackageRelease
    last: PackageRelease
    # False where no release fits line for line, as with a build from a branch.
    is_exact: bool = True

    def __contains__(self, release: PackageRelease) -> bool:
        return not (release < self.first or self.last < release)

    def __str__(self) -> str:
        if not self.is_exact:
            return f"near {self.last}"
        return str(self.last) if self.first is self.last else f"{self.first} to {self.last}"


def installed_release(
    package: PackageHistory, frames: Sequence[PlacedFrame], stated: str = ""
) -> Installed | None:
    """None where nothing tells, or where no release has the frames' code."""
    fitting = _Fitting(frames)
    release = package.release(stated)
    if release and fitting.misfit(release) == 0:
        return Installed(release, release)
    if not fitting.frames:
        return None
    # A release with no wheel for this Python is less likely, but may have been built from source.
    likely = [each for each in package.releases if each.is_installable] or package.releases
    best = fitting.best_of(likely)
    if fitting.misfit(best) and len(likely) < len(package.releases):
        best = min(best, fitting.best_of(package.releases), key=fitting.misfit)
    if fitting.misfit(best) == 0:
        return fitting.run_around(best)
    if release and fitting.has_the_code(release):
        return Installed(release, release, is_exact=False)
    return Installed(best, best, is_exact=False) if fitting.has_the_code(best) else None


class _Fitting:
    def __init__(self, frames: Sequence[PlacedFrame]) -> None:
        telling = [f for f in frames if f.path.endswith(".py") and f.line and f.function + f.code]
        self.frames = list(dict.fromkeys(telling))[-_MAX_FRAMES:]
        self._costs: dict[PackageRelease, list[float]] = {}

    def misfit(self, release: PackageRelease) -> float:
        if release not in self._costs:
            release.package.connection.budget.spend()
            costs = [_NO_FILE] * len(self.frames)
            with suppress(UnreadableReleaseError):
                release.files.prefetch(frame.path for frame in self.frames)
                costs = [_cost(frame, release.files.text(frame.path)) for frame in self.frames]
            self._costs[release] = costs
        return sum(self._costs[release])

    def has_the_code(self, release: PackageRelease) -> bool:
        """False for a stranger's package that only shares a private one's name."""
        return 2 * sum(cost < _MOVED for cost in self._costs[release]) > len(self.frames)

    def best_of(self, releases: Sequence[PackageRelease]) -> PackageRelease:
        """Samples the history, then keeps halving the gaps beside the releases that fit best."""
        last = len(releases) - 1
        # Denser towards the newest, which more people run.
        shares = [(step / _FIRST_SAMPLES) ** 1.5 for step in range(_FIRST_SAMPLES + 1)]
        batch = {round(last * (1 - share)) for share in shares}
        misfits: dict[int, float] = {}
        while batch and len(misfits) < _MAX_OPENED and all(misfits.values()):
            costs = in_parallel(self.misfit, [releases[at] for at in batch])
            misfits.update(zip(batch, costs, strict=True))
            batch = _middles_of_best_gaps(misfits)
        return releases[min(misfits, key=lambda at: (misfits[at], -at))]

    def run_around(self, release: PackageRelease) -> Installed:
        releases = release.package.releases
        at, fits = releases.index(release), ReleaseTest(lambda each: self.misfit(each) == 0)
        fits.of_all(list(self._costs))

        def end_of(walk: Sequence[PackageRelease]) -> PackageRelease:
            # One or two odd releases, such as a repackaging, may interrupt the run.
            while True in (near := fits.of_all(walk[1 : 1 + _ODD_RELEASES + 1])):
                walk = walk[1 + near.index(True) :]
                change = first_change(walk, fits, False, thorough=False)
                walk = walk[walk.index(change.before) if change else -1 :]
            return walk[0]

        first, last = in_parallel(end_of, [releases[at::-1], releases[at:]])
        return Installed(first, last)


def _middles_of_best_gaps(misfits: dict[int, float]) -> set[int]:
    gaps = [(low, high) for low, high in pairwise(sorted(misfits)) if high - low > 1]
    gaps.sort(key=lambda gap: (min(misfits[at] for at in gap), gap[0] - gap[1]))
    return {(low + high) // 2 for low, high in gaps[:4]}


def _cost(frame: PlacedFrame, text: str | None) -> float:
    if text is None:
        return _NO_FILE
    lines = text.split("\n")
    if not frame.code:
        return _cost_by_function(frame, lines)
    # A log may cut a long line short, and squeeze its spaces.
    code = "".join(frame.code.split()).rstrip(".…")
    start = frame.code.split()[0]
    numbers = [
        number
        for number, line in enumerate(lines, 1)
        if start in line and "".join(line.split()).startswith(code)
    ]
    if not numbers:
        has_function = frame.function == "<module>" or f"def {frame.function}(" in text
        return _OTHER_FUNCTION if has_function else _NOT_THERE
    distance = min(abs(number - frame.line) for number in numbers)
    return _MOVED * distance / (distance + _HALF_DISTANCE)


def _cost_by_function(frame: PlacedFrame, lines: Sequence[str]) -> float:
    """With no echoed source, the line must at least lie in the function that the frame names."""
    if frame.line > len(lines) or not lines[frame.line - 1].strip():
        return _OTHER_FUNCTION
    if not frame.function.isidentifier():
        return 0
    headers = (re.match(r"\s*(?:async def|def|class) (\w+)", line) for line in lines[: frame.line])
    names = [header[1] for header in headers if header]
    if names[-1:] == [frame.function]:
        return 0
    return _MOVED / 2 if frame.function in names else _NOT_THERE
