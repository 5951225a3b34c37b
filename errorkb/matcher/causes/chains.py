"""Within one chain of exceptions, or one message that quotes another, which is the cause."""

import re
from collections.abc import Iterable

from errorkb.logs.events import Link
from errorkb.matcher.causes import signals
from errorkb.matcher.identify.occurrence import Occurrence
from errorkb.matcher.index.wording import bare_class
from errorkb.matcher.stream.tally import Group
from errorkb.vocabulary import Severity

# Raised to ask a question, and expected to be caught.
_CONTROL_FLOW = re.compile(
    r"KeyError|IndexError|Stop(?:Async)?Iteration|Empty|WouldBlock|EndOfStream"
)
# These say what went wrong in the interpreter's terms; a library's own words say more.
_LOW_LEVEL = re.compile(
    r"AttributeError|TypeError|ValueError|LookupError|ImportError|ModuleNotFoundError"
    r"|FileNotFoundError|TimeoutError|timeout|\w*DoesNotExist|HTTPError|HTTPStatusError"
)
# A message this long was written to explain, not just to report.
_EXPLAINS = 60
_TELLS = 18


def find_explanations(groups: Iterable[Group]) -> dict[Group, Group]:
    """Each error that another explains, with that other."""
    explained: dict[Group, Group] = {}
    for group in groups:
        for inner in group.inner:
            if _outer_wins(group.example, inner.example):
                _explain(explained, inner, group)
            else:
                _explain(explained, group, inner)
        if group.chain:
            _explain(explained, group, _chain_cause(group.chain))
    return explained


def root_of(group: Group, explained: dict[Group, Group]) -> Group:
    while group in explained:
        group = explained[group]
    return group


def _explain(explained: dict[Group, Group], effect: Group, cause: Group) -> None:
    if effect not in explained and root_of(cause, explained) is not effect:
        explained[effect] = cause


def _outer_wins(outer: Occurrence, inner: Occurrence) -> bool:
    if outer.entries and outer.severity == Severity.WARNING:
        return True
    if inner.is_wrapper and not inner.inner:
        return not outer.is_wrapper
    if outer.is_wrapper or not outer.entries:
        return False
    if inner.is_from_library:
        # One item of a list, or a detail of what advice already explains, is no better a cause.
        is_minor = inner.is_list_item or (outer.is_advised and not inner.is_advised)
        return is_minor and not signals.passes_on(outer.wording, anywhere=True)
    is_telling = inner.entries and inner.weight >= _TELLS
    if is_telling and signals.passes_on(outer.wording):
        return False
    return outer.is_from_library or outer.weight >= inner.weight


def _chain_cause(chain: list[tuple[Group, Link]]) -> Group:
    cause = chain[0][0]
    for group, link in chain[1:]:
        if _supersedes(group, cause, link):
            cause = group
    return cause


def _supersedes(later_group: Group, earlier_group: Group, link: Link) -> bool:
    later, earlier = later_group.example, earlier_group.example
    if later.is_wrapper and not later_group.inner:
        return False
    if (earlier.is_wrapper and not earlier_group.inner) or earlier.is_fallout or earlier.is_silent:
        return link is not Link.ANNOUNCES or bool(later.entries)
    if earlier.is_from_library:
        return False
    name = bare_class(earlier.message.error_class)
    is_control_flow = bool(_CONTROL_FLOW.fullmatch(name))
    explains = later.is_from_library and not later.is_wrapper
    if link is Link.ANNOUNCES:
        is_quoted = bool(later_group.inner) and not earlier.entries and earlier.text in later.text
        return is_quoted or (is_control_flow and explains and later.weight >= _EXPLAINS)
    if is_control_flow:
        return not (later.is_wrapper or later.is_fallout)
    return explains and later.weight >= (_TELLS if _LOW_LEVEL.fullmatch(name) else _EXPLAINS)
