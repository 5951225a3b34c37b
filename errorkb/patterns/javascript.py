"""Respells what JavaScript's regular expressions write differently from RE2's."""

import re

# An escape such as `\cJ`, `\u00e9` or `\p{Script=Han}`; or `[^]`, `[]`, or the edge of a class
_TOKEN = re.compile(
    r"\\c(?P<control>[A-Za-z])"
    r"|\\u(?P<code>\{[0-9a-fA-F]{1,6}\}|[0-9a-fA-F]{4})"
    r"|\\(?P<sign>[pP])\{(?:Script(?:_Extensions)?|scx?|General_Category|gc)=(?P<name>\w+)\}"
    r"|\\.|\[\^?\]|[\[\]]",
    re.DOTALL,
)
_WHOLE_CLASSES = {"[^]": r"[\s\S]", "[]": r"[^\s\S]"}


def from_javascript(pattern: str) -> str:
    is_in_class = False

    def respelt(token: re.Match[str]) -> str:
        nonlocal is_in_class
        if token[0].startswith("\\"):
            return r"\x08" if is_in_class and token[0] == r"\b" else _escape(token)
        was_in_class, is_in_class = is_in_class, token[0] == "["
        return token[0] if was_in_class else _WHOLE_CLASSES.get(token[0], token[0])

    return _TOKEN.sub(respelt, pattern)


def _escape(token: re.Match[str]) -> str:
    if token["control"]:
        return rf"\x{ord(token['control']) % 32:02x}"
    if token["code"]:
        return rf"\x{{{token['code'].strip('{}')}}}"
    if token["name"]:
        return rf"\{token['sign']}{{{token['name']}}}"
    return token[0]
