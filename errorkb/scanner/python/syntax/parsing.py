"""Source to a syntax tree, whichever Python it was written for."""

import ast
import warnings
from typing import NamedTuple

from errorkb.scanner.python.syntax.data_tables import without_data_tables
from errorkb.scanner.python.syntax.salvage import readable

CYTHON = (".pyx", ".pxi")


class Parsed(NamedTuple):
    tree: ast.Module
    # False if statements had to be left out, so that the conditions around a site are in doubt.
    is_whole: bool = True
    # Why statements were left out. Empty where that is normal, as in Cython.
    fault: str = ""


def parse_fragment(source: str) -> ast.Module | None:
    try:
        return _parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse(path: str, text: str) -> Parsed:
    """Raises SyntaxError if nothing can be made of the text."""
    text = without_data_tables(text)
    if path.endswith(CYTHON):
        return Parsed(_parse(readable(text, _is_valid)), is_whole=False)
    try:
        return Parsed(_parse(text))
    except SyntaxError as error:
        # Loaded here because nearly every scan does without tree-sitter's Python grammar.
        from errorkb.scanner.python.syntax.newer_syntax import restore_f_strings, rewritten

        older = rewritten(text)
        if tree := parse_fragment(older):
            return Parsed(restore_f_strings(tree))
        if tree := parse_fragment(readable(older, _is_valid)):
            fault = f"line {error.lineno}: {error.msg}; only its valid statements were scanned"
            return Parsed(restore_f_strings(tree), is_whole=False, fault=fault)
        raise


def _is_valid(source: str) -> bool:
    return parse_fragment(source) is not None


def _parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
