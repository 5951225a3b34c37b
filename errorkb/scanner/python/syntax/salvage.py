"""Keeps the valid Python in Cython, Python 2 and broken files, each statement on its own line."""

import re
from collections.abc import Callable, Iterator

# A string without its prefix, or else a stray quote.
STRING = (
    r'(?:"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:"""|\Z)'
    r"|'''(?:[^'\\]++|\\[\s\S]|'(?!''))*+(?:'''|\Z)"
    r'|"(?:[^"\\\n]++|\\[\s\S])*+"?'
    r"|'(?:[^'\\\n]++|\\[\s\S])*+'?)"
)
_TOKEN = re.compile(rf"{STRING}|#.*+|\\\n|[\n()\[\]{{}}]")
_COMMENT = re.compile(rf"({STRING})|#.*+")
_CAST = re.compile(rf"({STRING})|(?<![\w)\]])<[\w. ]++\**+\??>")
_CLASS = re.compile(r"(?:\w++ ){0,3}?class ++(\w++)")
_FUNCTION = re.compile(r"(?:async )?c?p?def\b[^(]*?(?<!\w)(\w++) *+\(")
_CLAUSES = ("if", "elif", "else", "try", "except", "finally")
# What a clause needs around it to be parsed alone.
_CONTEXTS = {
    "elif": "if _: pass\n{}",
    "else": "if _: pass\n{}",
    "except": "try: pass\n{}",
    "finally": "try: pass\n{}",
    "try": "{}\nfinally: pass",
    "match": "{}\n case _: pass",
    "case": "match _:\n {}",
}
_STAND_INS = {
    **{keyword: f"{keyword} _:" for keyword in ("elif", "except", "case")},
    **{keyword: f"{keyword}:" for keyword in ("else", "try", "finally")},
}
_KEYWORD = re.compile(r"\w*+")


def readable(text: str, is_valid: Callable[[str], bool]) -> str:
    """The text with a harmless stand-in for each statement that does not parse."""
    return "\n".join(_repaired(line, is_valid) for line in _logical_lines(text))


def _logical_lines(text: str) -> Iterator[str]:
    start = depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] == "\n" and not depth:
            yield text[start : token.start()]
            start = token.end()
        elif token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth = max(0, depth - 1)
    yield text[start:]


def _repaired(line: str, is_valid: Callable[[str], bool]) -> str:
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    code = _CAST.sub(r"\1", _COMMENT.sub(r"\1", line)).strip()
    keyword = _KEYWORD.findall(code)[0]
    is_open = code.endswith(":")
    is_clause = is_open or keyword in _CLAUSES
    alone = _CONTEXTS.get(keyword, "{}") if is_clause else "{}"
    if code.startswith("@"):
        code = ""
    elif not is_valid(alone.format(f"{code} pass" if is_open and keyword != "match" else code)):
        code = (_header(code, keyword) if is_clause else "") + ("" if is_open else "pass")
    return indent + code + "\n" * (line.count("\n") - code.count("\n"))


def _header(code: str, keyword: str) -> str:
    if named := _CLASS.match(code):
        return f"class {named[1]}:"
    if named := _FUNCTION.match(code):
        return f"def {named[1]}():"
    return _STAND_INS.get(keyword, "if _:")
