"""A module that is not installed, as far as that can be answered with no lookup."""

import re
from collections.abc import Iterable

from errorkb.ecosystems import canonical
from errorkb.fixes import FixKind
from errorkb.history.advice.plain import editing, installing, meant_word
from errorkb.history.conclusion import CauseKind, Conclusion
from errorkb.history.known import distributions_of, is_named_like, known_names, package_root
from errorkb.history.needs.kinds import ModuleNeed, Need
from errorkb.history.traces.traced_error import Home, TracedError

# No module named 'yaml'
_MISSING = re.compile(r"No module named '?([\w.]+)")
_SHORTEST_TYPO = 5


def absent_package(error: TracedError, need: Need | None) -> str:
    """The module, if its whole distribution is absent, rather than one of its submodules."""
    if not isinstance(need, ModuleNeed) or not (found := _MISSING.match(error.message.strip())):
        return ""
    root = package_root(need.module)
    return root if f"{root}.".startswith(f"{found[1]}.") else ""


def not_installed(
    error: TracedError, need: Need | None, declared: Iterable[str]
) -> Conclusion | None:
    """`declared` names the dependencies of the user's own project."""
    if not (module := absent_package(error, need)):
        return None
    known = distributions_of(module)
    own = [name for name in declared if name in known or is_named_like(name, module)]
    if names := own or known:
        name = canonical("pypi", names[0])
        fix = installing(FixKind.INSTALL, [name], f"Install {name}, which provides `{module}`.")
        return Conclusion.of(CauseKind.MISSING, _absent(module, name, bool(own)), fix)
    if error.last_frame and error.last_frame.home is Home.LIBRARY and error.last_frame.is_import:
        return None
    meant = meant_word(module, known_names().modules) if len(module) >= _SHORTEST_TYPO else ""
    if meant and abs(len(meant) - len(module)) < 2:
        summary = f"No well-known distribution provides `{module}`, but `{meant}` is close."
        return Conclusion.of(CauseKind.TYPO, summary, editing(f"Did you mean `{meant}`?"))
    summary = (
        f"`{module}` is not a well-known distribution's module. It may be your own, and a package "
        "of that name on a public index may be a stranger's."
    )
    advice = (
        f"If `{module}` is yours, run from the folder that holds it, or add that to PYTHONPATH."
    )
    return Conclusion.of(CauseKind.MISSING, summary, editing(advice))


def _absent(module: str, name: str, is_declared: bool) -> str:
    whose = ", which your project declares but" if is_declared else ", which"
    return f"`{module}` comes from the distribution {name}{whose} is not installed for this Python."
