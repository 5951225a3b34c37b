"""Leaves out a huge table of plain data, whose syntax tree would take 200 times its size."""

import re

# No table of error messages is this long.
_LARGE = 256 * 1024
# A comment, a string, a bracket, or the start of a call such as `name(`.
_TOKEN = re.compile(
    r"""\#[^\n]*+|(?P<quote>"{3}|'{3})(?:\\.|(?!(?P=quote))[^\\])*+(?P=quote)"""
    r"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    r"|(?P<call>\w\()|(?P<opens>[(\[{])|(?P<closes>[)\]}])",
    re.DOTALL,
)


def without_data_tables(text: str) -> str:
    """Each becomes a name that has no known value. Line numbers stay as they are."""
    pieces, position = [], 0
    for start, end in _tables(text) if len(text) > _LARGE else ():
        pieces += [text[position:start], "(_table", "\n" * text.count("\n", start, end), ")"]
        position = end
    return "".join([*pieces, text[position:]])


def _tables(text: str) -> list[tuple[int, int]]:
    """Large bracketed values with no call inside. A table within a table is not given again."""
    opened: list[int] = []
    found: list[tuple[int, int]] = []
    last_call = -1
    for token in _TOKEN.finditer(text):
        if token["call"]:
            last_call = token.start()
        if token["call"] or token["opens"]:
            opened.append(token.start())
        elif token["closes"] and opened:
            start = opened.pop()
            if last_call < start < token.end() - _LARGE:
                found = [*(span for span in found if span[0] < start), (start, token.end())]
    return found
