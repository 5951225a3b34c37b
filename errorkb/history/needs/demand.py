"""Which releases of a library do without what it needs."""

from functools import partial

from errorkb.history.investigation import Investigation
from errorkb.history.needs.course import Course
from errorkb.history.needs.kinds import ModuleNeed, NameNeed, Need
from errorkb.history.needs.supply import Supply
from errorkb.history.needs.usage import FailingCode
from errorkb.history.releases.packages import PackageRelease
from errorkb.history.releases.search import ReleaseTest
from errorkb.history.traces.traced_error import PlacedFrame, TracedError


def demand_of(
    case: Investigation, need: Need, frame: PlacedFrame, supply: Supply | None
) -> Course | None:
    """None unless the frame is a library's, and the need is that library's own."""
    library, code = case.library_at(frame), case.code_at(frame)
    if not (library and code and _is_own_need(case.error, need, code, supply)):
        return None
    supplies_itself = supply and supply.provider.library.package is library.package

    def does_without(release: PackageRelease, *, anywhere: bool) -> bool:
        if supplies_itself and release is not code.release and need.is_met(release.resolver()):
            return True
        return not code.needs_in(release, need, anywhere=anywhere)

    # Code that only moved still fails. But a use that lingers in some other file may never run.
    for anywhere in (True, False):
        course = Course.of(library, ReleaseTest(partial(does_without, anywhere=anywhere)))
        if course and course.later:
            break
    return course


def _is_own_need(error: TracedError, need: Need, code: FailingCode, supply: Supply | None) -> bool:
    """False where the user may simply have handed the library the wrong thing."""
    if isinstance(need, ModuleNeed | NameNeed):
        # A traceback that was cut short may end at some other import.
        may_be_hidden = supply and not supply.course and not error.names_installed_file
        return need.word in code.statement_text and not may_be_hidden
    return bool(supply and supply.change) or error.is_at_import or code.release.predates_python
