"""Finds where a value ends, so that it is masked whole."""

import re
from collections.abc import Iterator

from errorkb.logs.redaction.spans import Span

# A quotation mark, also as JSON within JSON or HTML spells it: "  \"  &quot;
QUOTE = r"""(?:\\{0,7}["'`]|&quot;|&#(?:3[49]|x2[27]);)"""
_LONGEST = 4096
# Parts of a header beyond this are left to the rules for random text.
_LONGEST_HEADER = 1000

# 'a b', b"abc", \"abc\". A mark that a letter follows is part of the value, as in 'it's'.
_QUOTED = re.compile(
    rf"(?:[bru]|\$)?(?P<mark>{QUOTE})(?! |[,)\]}}]++(?:[\s;\"'\\]|$)|(?P=mark))"
    rf"(?P<value>(?:(?!(?P=mark)(?![\w'\"\\]|(?P=mark))|(?P=mark)\\*[\"'n](?:\W|$))"
    rf"(?:\\++.|.)){{1,{_LONGEST}}}+)"
)
_TYPOGRAPHIC = re.compile("[\u2018\u201c](?P<value>[^\u2019\u201d\n]{1,500}+)")
# A bare value ends at white space, an escaped line break, or the end of a string or tag around it.
_BARE_END = rf"\\[nr]|{QUOTE}(?:[,;:)\]}}>\s]|$)|,{QUOTE}|</\w|/>|\[redacted\]"
# What else ends it, by the character before its name: ?key=a&b=c  Uid=a;Pwd=b;Port=1
_LIST_ENDS = {"": "", "?": "|&", "&": "|&", ";": r"|;[A-Za-z][\w ]{0,30}=", ",": r"|,[\w.]{1,40}="}
_BARE = {
    before: re.compile(rf"(?:(?!{_BARE_END}{end})\S){{1,{_LONGEST}}}+")
    for before, end in _LIST_ENDS.items()
}
# The rest of a header: up to the line's end, or the end of the string that holds it.
_REST = re.compile(rf"(?:(?!\\[nr]|(?<!=){QUOTE}(?:[)\]}}]|,? *(?:{QUOTE}|-|http|$)))[^\r\n])*+")
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
_ITEM = re.compile(rf"(?P<end>[)\]}}]|[(\[{{](?!{QUOTE}))|[bru]?{QUOTE}|[^\s,(\[{{)\]}}'\"\\]++")
_LONGEST_LIST = 2000


def quoted_at(text: str, start: int) -> Span | None:
    """The text between the marks of a quotation that opens here."""
    found = _QUOTED.match(text, start) or _TYPOGRAPHIC.match(text, start)
    return (
        (found.start("value"), found.start("value") + len(found["value"].rstrip()))
        if found
        else None
    )


def bare_at(text: str, start: int, before_name: str = "") -> Span | None:
    found = _BARE.get(before_name, _BARE[""]).match(text, start)
    if not found or re.match(rf"[bru]?{QUOTE}", found[0]):
        return None
    value = _without_punctuation(found[0])
    return (start, start + len(value)) if value else None


def value_at(text: str, start: int) -> Span | None:
    return quoted_at(text, start) or bare_at(text, start)


def rest_at(text: str, start: int) -> Span:
    found = _REST.match(text, start, start + _LONGEST_HEADER)
    return start, start + len(found[0].rstrip() if found else "")


def items_at(text: str, start: int) -> Iterator[tuple[Span, bool]]:
    """The items of the list or call that opens just before, each with whether it is quoted."""
    position = start
    while (found := _ITEM.search(text, position, start + _LONGEST_LIST)) and not found["end"]:
        position = found.end()
        if span := quoted_at(text, found.start()):
            yield span, True
            position = span[1] + position - found.start() - (found[0][0] in "bru")
        elif not re.fullmatch(rf"[bru]?{QUOTE}", found[0]):
            yield found.span(), False


def rest_of_line(text: str, start: int, longest: int = 200) -> str:
    return re.split(r"[\r\n]|\\n", text[start : start + longest], maxsplit=1)[0]


def _without_punctuation(value: str) -> str:
    """Drops what belongs to the sentence or the brackets around a value."""
    unopened = {end: value.count(end) - value.count(start) for end, start in _BRACKETS.items()}
    end = len(value)
    while end and (value[end - 1] in ".,;:" or unopened.get(value[end - 1], 0) > 0):
        end -= 1
        unopened[value[end]] = unopened.get(value[end], 0) - 1
    return value[:end]
