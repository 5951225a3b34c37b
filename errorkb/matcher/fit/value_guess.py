"""Guess which parts of a message are values: to group unknown errors, and to start a record."""

import re
from collections import Counter

from errorkb.patterns import Hole, Part, Template

# `'name'`, `https://a.b/c`, `/srv/app`, `10.0.0.1:80`, `[1, 2]`, `3.5`, `req-8f3a21`, `mode=fast`
_VALUE = re.compile(
    r"""(?<![\w'"])(?:(?P<quote>['"])(?P<name>(?:(?!(?P=quote))[^\n]){1,200}+)(?P=quote)(?!\w)"""
    r"|(?P<url>[a-z][a-z+]{1,20}+://[^\s'\"<>]*[^\s'\"<>.,;:)\]])"
    r"|(?P<email>[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)++)"
    r"|(?P<path>(?:[A-Za-z]:\\|[~.]{0,2}/|[\w.-]{1,64}+/"
    r"(?=[\w.-]*+/|[\w-]++\.\w))[\w.@~+=/\\-]*[\w/])"
    r"|(?P<address>\d{1,3}(?:\.\d{1,3}){3}(?::\d++)?)"
    r"|(?P<time>\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*+Z?)?|\d\d:\d\d:\d\d(?:\.\d++)?)"
    r"|(?P<values>\[-?\d[\d,. -]{0,200}+\]|\(-?\d++,[\d, -]{0,200}+\))"
    r"|(?P<number>-?\d++(?:[.,]\d++)*+(?:e[+-]?\d++)?)(?=[A-Za-z]{0,3}+(?![\w-]))"
    r"|(?P<id>(?=[\w-]{0,40}?(?:\d[\w-]{0,40}?\d\d|[_-]\d|\d[a-f]++\d)|[a-f]{8})\w[\w-]*+)"
    r"|(?<==)(?P<value>[A-Za-z_][\w.-]*+(?<!\.)))"
)
_NAME_BEFORE = re.compile(r"([A-Za-z_]\w*)=['\"]?\Z")
_SHAPED_CHARACTERS = 300


def shape_of(message: str) -> str:
    """What is left of a message without its values."""
    return without_digits(_VALUE.sub("*", message[:_SHAPED_CHARACTERS])).decode().rstrip(".")


def without_digits(text: str) -> bytes:
    return text.encode().translate(None, b"0123456789")


def propose_template(message: str) -> Template:
    """A template that the message fits, with a hole for each number, path, id and quoted name."""
    parts: list[Part] = []
    used: Counter[str] = Counter()
    message = message.strip()
    position = 0
    for found in _VALUE.finditer(message):
        kind = found.lastgroup or ""
        start, end = found.span(kind)
        named = _NAME_BEFORE.search(message, max(position, start - 60), start)
        name = named[1] if named else kind
        used[name] += 1
        parts += [message[position:start], Hole(name if used[name] == 1 else f"{name}{used[name]}")]
        position = end
    return Template.of([*parts, message[position:]])
