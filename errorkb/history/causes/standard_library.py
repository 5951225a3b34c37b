"""A module or name that this Python's standard library lacks."""

from errorkb.fixes import Fix, FixKind
from errorkb.history.advice.plain import editing, installing, meant_word
from errorkb.history.causes.shadowing import rename_advice
from errorkb.history.conclusion import CauseKind, Conclusion
from errorkb.history.known import distributions_of
from errorkb.history.names.resolver import NameResolver
from errorkb.history.names.standard import (
    is_standard,
    lifetime,
    module_lifetime,
    standard_resolver,
)
from errorkb.history.needs.kinds import ModuleNeed, NameNeed, Need
from errorkb.history.traces.traced_error import Home, TracedError


def standard_library(error: TracedError, need: Need | None) -> Conclusion | None:
    if not isinstance(need, ModuleNeed | NameNeed) or not is_standard(need.module):
        return None
    if isinstance(need, NameNeed):
        added, removed = lifetime(need.module, need.is_met)
    else:
        added, removed = module_lifetime(need.module)
    python, resolver = error.python, standard_resolver(error.python)
    if removed and not (python and python < removed):
        summary = f"Python {removed} removed {need.label} from the standard library."
        return Conclusion.of(CauseKind.REMOVED, summary, *_after_removal(error, need))
    if added and (python < added if python else added.minor >= 8):
        summary = f"{need.label} came to the standard library in Python {added}."
        fix = Fix(kind=FixKind.SETTING, text=f"Run this on Python {added} or newer.")
        return Conclusion.of(CauseKind.NOT_YET_ADDED, summary, fix)
    return _in_every_python(error, need, resolver)


def _after_removal(error: TracedError, need: ModuleNeed | NameNeed) -> list[Fix]:
    fixes = []
    if _is_users(error):
        notice = need.notice(standard_resolver(None))
        fixes.append(editing(f"Stop using {need.label}. {notice}".strip()))
    if isinstance(need, ModuleNeed) and (names := distributions_of(need.module)):
        text = f"Install {names[0]}, which carries a copy of `{need.module.partition('.')[0]}`."
        fixes.append(installing(FixKind.INSTALL, names[:1], text))
    return fixes


def _in_every_python(
    error: TracedError, need: ModuleNeed | NameNeed, resolver: NameResolver
) -> Conclusion | None:
    if isinstance(need, ModuleNeed):
        if "." in need.module:
            return None
        summary = f"{need.label} is a part of Python, but this Python was built without it."
        text = "Install your system's package for it, or a complete build of Python."
        return Conclusion.of(CauseKind.MISSING, summary, Fix(kind=FixKind.SETTING, text=text))
    if f"{need.module}.{need.word}" in resolver.files.modules:
        summary = (
            f"{need.label} is a module of its own, which `import {need.module}` does not load."
        )
        fix = editing(f"Add `import {need.module}.{need.word}`.")
        return Conclusion.of(CauseKind.MISSING, summary, fix if _is_users(error) else None)
    if need.is_met(resolver):
        if need.module in ("os", "signal", "socket", "sys", "time", "select", "errno"):
            # These differ from one operating system to the next.
            return None
        summary = f"The standard library has {need.label}, so another `{need.module}` was imported."
        return Conclusion.of(CauseKind.SHADOWED, summary, editing(rename_advice(need.module)))
    inner = [module for module in resolver.files.modules if module.startswith(f"{need.module}.")]
    if home := next((module for module in inner if resolver.name_in(module, need.word)), ""):
        summary = f"{need.label} is gone from the standard library; it lives in `{home}`."
        fix = editing(f"Write `from {home} import {need.word}`.")
        return Conclusion.of(CauseKind.REMOVED, summary, fix if _is_users(error) else None)
    summary = f"No supported Python has {need.label}."
    if _is_users(error) and (meant := meant_word(need.word, need.siblings(resolver))):
        return Conclusion.of(CauseKind.TYPO, summary, editing(f"Did you mean `{meant}`?"))
    return Conclusion.of(CauseKind.REMOVED, summary)


def _is_users(error: TracedError) -> bool:
    return not error.last_frame or error.last_frame.home is Home.USER
