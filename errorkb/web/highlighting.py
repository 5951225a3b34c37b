"""A site's source excerpt, coloured, with the lines that give the error marked."""

import textwrap
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import PurePosixPath

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.lexers.special import TextLexer
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    String,
    _TokenType,
    is_token_subtype,
)

from errorkb.catalog.models import Site
from errorkb.reply import FoundRecord, FrameSource

# Lexers are regexes that can take quadratic time, and an imported excerpt may be of any size.
_LONGEST_LEXED = 12_000
_LONGEST_LEXED_LINE = 400
_MOST_MARKED_NEARBY = 8
_BEFORE_RAISING = 3

_CLASSES = (
    (String.Doc, "comment"),
    (Comment.Preproc, "keyword"),
    (Comment, "comment"),
    (String.Interpol, "number"),
    (String, "string"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Number, "number"),
    (Name.Function, "name"),
    (Name.Class, "name"),
    (Name.Exception, "name"),
)
# Pygments would read .h as C, and does not know .cuh.
_SUFFIXES = {".h": ".cpp", ".cuh": ".cu"}


@dataclass(frozen=True, slots=True)
class ColouredLine:
    number: int
    html: SafeString
    marked: bool


def source_lines(site: Site, before: int | None = None) -> list[ColouredLine]:
    """The whole excerpt, or just the marked lines and so many before them."""
    marked = range(site.line, max(site.line, site.end_line) + 1)
    return _lines(site.path, site.excerpt, site.excerpt_start or 1, marked, before)


def raising_lines(record: FoundRecord) -> list[ColouredLine]:
    line = record.line_number or 0
    marked = range(line, max(line, record.end_line_number or 0) + 1)
    code, first = record.source_code or "", record.source_code_start or 1
    return _lines(record.file_path, code, first, marked, _BEFORE_RAISING)


def frame_lines(source: FrameSource) -> list[ColouredLine]:
    marked = range(source.line, source.line + 1)
    return _lines(source.path, source.code, source.start, marked, _BEFORE_RAISING)


def _lines(
    path: str, excerpt: str, first: int, marked: range, before: int | None
) -> list[ColouredLine]:
    if not excerpt:
        return []
    lines = excerpt.expandtabs(4).split("\n")
    if before is not None and first <= marked.start < first + len(lines):
        skipped = max(marked.start - before - first, 0)
        lines = lines[skipped : marked[:_MOST_MARKED_NEARBY][-1] - first + 1]
        first += skipped
    while len(lines) > 1 and not lines[0].strip():
        lines, first = lines[1:], first + 1
    suffix = PurePosixPath(path).suffix
    coloured = _coloured(textwrap.dedent("\n".join(lines)).rstrip(), suffix, marked.start - first)
    return [
        ColouredLine(number, html, number in marked) for number, html in enumerate(coloured, first)
    ]


@lru_cache(maxsize=256)
def _coloured(code: str, suffix: str, code_line: int) -> list[SafeString]:
    lines = code.split("\n")
    if len(code) > _LONGEST_LEXED or max(map(len, lines)) > _LONGEST_LEXED_LINE:
        return [escape(line) for line in lines]
    opening = _missing_opening("\n".join(lines[: max(code_line, 0)]), suffix)
    rows = [""]
    for _, token, text in _lexer(suffix).get_tokens_unprocessed(f"{opening}\n{code}\n"):
        name = _class_of(token)
        first, *others = (
            f'<span class="{name}">{escape(piece)}</span>' if name and piece else escape(piece)
            for piece in text.split("\n")
        )
        rows[-1] += first
        rows += others
    return [mark_safe(row) for row in rows[1:-1]]


def _missing_opening(above: str, suffix: str) -> str:
    """If an excerpt starts inside a docstring or comment, the marks that would open it.

    `above` ends just before a line of code, so whatever it opens it also closes.
    """
    if suffix == ".py":
        return '"""' * (above.count('"""') % 2)
    if suffix == ".php":
        return "<?php " + _missing_opening(above, "")
    return "/*" if "*/" in above.partition("/*")[0] else ""


@lru_cache(maxsize=64)
def _lexer(suffix: str) -> Lexer:
    found = find_lexer_class_for_filename(f"file{_SUFFIXES.get(suffix, suffix)}")
    return (found or TextLexer)()


@cache
def _class_of(token: _TokenType) -> str:
    return next((name for kind, name in _CLASSES if is_token_subtype(token, kind)), "")
