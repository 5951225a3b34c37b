"""The `re` module. Scanned patterns go to RE2, which cannot be made to hang."""

from functools import lru_cache, partial
from typing import Any

from errorkb.preflight.library.registry import constant, stands_for
from errorkb.preflight.model.objects import External, Instance
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.text import concatenated
from errorkb.preflight.model.values import (
    NotPlainError,
    Value,
    bare,
    plain_or,
    sources_of,
    traced,
    unknown_from,
    wrapped,
)

_PATTERN = External("re.Pattern")
_MATCH = External("<match>")
_FLAGS = {"IGNORECASE": 2, "I": 2, "MULTILINE": 8, "M": 8, "DOTALL": 16, "S": 16}

for _name, _bit in _FLAGS.items():
    constant(f"re.{_name}", partial(lambda bit, walk: bit, _bit))


@lru_cache(maxsize=256)
def _compiled(pattern: str, flags: int) -> tuple[Any, str]:
    """RE2 has no look-behind. A literal one at the start is matched, and then left out."""
    import re2

    before = ""
    if pattern.startswith("(?<=") and (end := pattern.find(")")) > 0:
        before, pattern = pattern[4:end], pattern[end + 1 :]
    letters = "".join(
        name.lower() for name, bit in _FLAGS.items() if len(name) == 1 and flags & bit
    )
    options = re2.Options()
    options.log_errors = False
    try:
        if any(each in before for each in "\\[](|.*+?{^$"):
            raise NotPlainError
        return re2.compile(f"(?{letters})" * bool(letters) + before + pattern, options), before
    except re2.error as error:
        raise NotPlainError from error


def _regex(pattern: Value, flags: Value) -> tuple[Any, str]:
    if isinstance(pattern := bare(pattern), Instance):
        pattern, flags = pattern.attributes["pattern"], pattern.attributes["flags"]
    return _compiled(bare(pattern) + "", bare(flags) + 0)


@stands_for("re.compile")
def _compile(walk: Walk, pattern: Value, flags: Value = 0) -> Value:
    return Instance(_PATTERN, walk.region, pattern=pattern, flags=flags)


def _match_value(walk: Walk, found: Any, before: str, text: Value) -> Instance:
    groups = wrapped((found[0][len(before) :], *found.groups()), walk.region, sources_of(text))
    return Instance(_MATCH, walk.region, all=bare(groups), names=dict(found.re.groupindex))


def _find(how: str, walk: Walk, pattern: Value, text: Value, flags: Value = 0) -> Value:
    regex, before = _regex(pattern, flags)
    if type(bare(text)) is not str or (before and how != "search"):
        return unknown_from(text)
    found = getattr(regex, how)(bare(text))
    return traced(found and _match_value(walk, found, before, text), sources_of(text))


def _list(how: str, walk: Walk, pattern: Value, text: Value) -> Value:
    regex, before = _regex(pattern, 0)
    if type(bare(text)) is not str or before:
        return unknown_from(text)
    return wrapped(getattr(regex, how)(bare(text)), walk.region, sources_of(text))


for _how in ("match", "fullmatch", "search"):
    stands_for(f"re.{_how}", f"re.Pattern.{_how}")(partial(_find, _how))
for _how in ("split", "findall"):
    stands_for(f"re.{_how}", f"re.Pattern.{_how}")(partial(_list, _how))


@stands_for("re.sub", "re.Pattern.sub")
def _sub(walk: Walk, pattern: Value, new: Value, text: Value, count: Value = 0) -> Value:
    regex, before = _regex(pattern, 0)
    whole, parts, end = bare(text) + "", list[Value](), 0
    for found in list(regex.finditer(whole))[: plain_or(count) or None]:
        walk.step()
        parts.append(whole[end : found.start() + len(before)])
        end = found.end()
        if type(bare(new)) is str:
            parts.append(found.expand(bare(new)))
        else:
            parts.append(walk.call(new, [_match_value(walk, found, before, text)], {}))
    return traced(concatenated([*parts, whole[end:]]), sources_of(text))


@stands_for("<match>.group", "<match>.__getitem__")
def _group(walk: Walk, match: Instance, which: Value = 0) -> Value:
    return match.attributes["all"][match.attributes["names"].get(bare(which), bare(which))]


@stands_for("<match>.groups")
def _groups(walk: Walk, match: Instance) -> Value:
    return match.attributes["all"][1:]
