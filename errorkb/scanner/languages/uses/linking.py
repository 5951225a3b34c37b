"""Gives each use of a message a site of its own, once the whole release has been read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from posixpath import dirname
from typing import Any

from errorkb.checks import stored
from errorkb.checks.errors import MalformedCheckError
from errorkb.checks.events import REPORTS
from errorkb.checks.explain.phrases import code, listing
from errorkb.checks.expression.tree import Input, Node, input_names, joined, operands, rewrite
from errorkb.checks.model import TYPE_NAME, Check, Condition, ConditionRole
from errorkb.scanner.languages.uses.facts import MessageDefinition, MessageUse
from errorkb.scanner.site import ErrorSite, SiteKind

# The most uses whose conditions are joined into one check, and the most that a reason lists.
_MOST_USES = 4
# A returned error carries no stack trace in these, so a log cannot say which use gave it.
_WITHOUT_TRACES = ("go", "rust")


def link_uses(sites: Sequence[ErrorSite], facts: Sequence[object]) -> list[ErrorSite]:
    definitions: dict[str, list[MessageDefinition]] = defaultdict(list)
    for fact in facts:
        if isinstance(fact, MessageDefinition):
            definitions[fact.name].append(fact)
    all_uses = [fact for fact in facts if isinstance(fact, MessageUse)]
    uses: dict[int, list[MessageUse]] = defaultdict(list)
    for use in all_uses:
        for definition in _meant(use, definitions.get(use.name, ())):
            uses[id(definition)].append(use)
    uncounted = {use.name for use in all_uses if use.site is None}
    replaced = {
        _identity(each.site): list(_sites_of(each, uses[id(each)], _is_counted(each, uncounted)))
        for found in definitions.values()
        for each in found
        if id(each) in uses
    }
    if not replaced:
        return list(sites)
    linked = {
        _identity(new): new for site in sites for new in replaced.get(_identity(site), [site])
    }
    return sorted(linked.values(), key=lambda site: (site.path, site.line))


def _identity(site: ErrorSite) -> tuple[object, ...]:
    return site.path, site.line, site.template


def _is_counted(definition: MessageDefinition, uncounted: set[str]) -> bool:
    """Whether we have seen every line that gives the message."""
    return uncounted.isdisjoint((definition.name, definition.name.rpartition("::")[0] + "::*"))


def _meant(use: MessageUse, namesakes: Sequence[MessageDefinition]) -> list[MessageDefinition]:
    """The wordings of the one definition that a use can mean, taking the nearest of that name."""
    if use.site is None:
        return []
    path = use.site.path
    fitting = [each for each in namesakes if each.arity in (None, len(use.slots))]
    found = (
        [each for each in fitting if each.site.path == path]
        or [each for each in fitting if dirname(each.site.path) == dirname(path)]
        or fitting
    )
    return found if len({(each.site.path, each.site.line) for each in found}) == 1 else []


def _sites_of(
    definition: MessageDefinition, uses: list[MessageUse], is_counted: bool
) -> Iterator[ErrorSite]:
    """What takes the place of the definition's own site."""
    given = [_worded(definition, use, use.site) for use in uses if use.site]
    is_only = is_counted and len(given) == 1
    placed = [site for site in given if _has_trace(site) or (is_only and _says_why(site))]
    if not (is_only and placed and placed[0].path == definition.site.path):
        check = _any_of(given) if is_counted else None
        reason = "" if check else _where_given(given, is_counted)
        yield replace(definition.site, check=check, no_check_reason=reason)
    yield from placed


def _has_trace(site: ErrorSite) -> bool:
    return site.kind is not SiteKind.RETURN or site.language not in _WITHOUT_TRACES


def _says_why(site: ErrorSite) -> bool:
    return bool(site.check) or site.no_check_reason.startswith(REPORTS)


def _worded(definition: MessageDefinition, use: MessageUse, site: ErrorSite) -> ErrorSite:
    own = definition.site
    return replace(
        site,
        template=own.template,
        error_class=site.error_class or own.error_class,
        error_code=site.error_code or own.error_code,
        wraps=site.wraps or own.wraps,
        check=site.check and _filled(definition, use, stored.load(site.check)),
    )


def _filled(definition: MessageDefinition, use: MessageUse, check: Check) -> dict[str, Any]:
    """The use's check, with the definition's message and the use's arguments in its holes."""
    arguments = dict(zip(use.slots, check.holes, strict=True))
    template, taken = definition.site.template, set(check.names)
    holes = (
        arguments[slot]
        if slot in arguments and hole.conversion != TYPE_NAME
        else Input(f"{hole.name} (in the message)" if hole.name in taken else hole.name)
        for hole, slot in zip(template.holes, definition.slots, strict=True)
    )
    return stored.dump(replace(check, template=template, holes=tuple(holes)))


def _any_of(sites: Sequence[ErrorSite]) -> dict[str, Any] | None:
    """One check that fires when any of these sites would."""
    if len(sites) > _MOST_USES or not all(site.check for site in sites):
        return None
    checks = [stored.load(site.check) for site in sites]
    first = checks[0]
    guards: list[Node] = []
    # The uses call the message's values by different names, so the first use's names are kept.
    for check in checks:
        renamed: dict[Node, Node] = {
            theirs: ours
            for theirs, ours in zip(check.holes, first.holes, strict=True)
            if input_names(theirs) and theirs != ours
        }
        guards += operands(rewrite(check.guard, renamed.get), "or")
    if not all(map(input_names, first.holes)) and len(checks) > 1:
        return None
    conditions = (Condition(ConditionRole.GUARD, joined("or", dict.fromkeys(guards))),)
    declared = {
        name: replace(each, setting=None)
        for check in checks[::-1]
        for name, each in check.declared.items()
    }
    try:
        return stored.dump(
            stored.load(
                stored.dump(replace(first, conditions=conditions, declared=declared, arguments=()))
            )
        )
    except MalformedCheckError:
        return None  # Together they are too large.


def _where_given(sites: Sequence[ErrorSite], is_counted: bool) -> str:
    places = [code(f"{site.path}:{site.line}") for site in sites]
    if len(places) > _MOST_USES or not is_counted:
        places[_MOST_USES:] = ["elsewhere"]
    return f"the message is defined here, and given at {listing(places, 'and')}"
