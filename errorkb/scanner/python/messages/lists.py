"""The items of a list that is joined into a message."""

import ast

from errorkb.scanner.python.resolve.flow import Extension
from errorkb.scanner.python.resolve.lookup import Lookup
from errorkb.scanner.python.syntax.arguments import positional
from errorkb.scanner.python.syntax.place import Meaning, PlacedValue

_MAX_STEPS = 60


def first_items(
    term: PlacedValue, lookup: Lookup, steps: int = _MAX_STEPS
) -> tuple[list[PlacedValue], bool]:
    """The items that a list is sure to start with, and whether it has no more."""
    match term.node:
        case ast.List(items) | ast.Tuple(items):
            known = positional(items)
            return [term.at(item) for item in known], len(known) == len(items)
        case ast.BinOp(left, ast.Add(), right) if steps:
            start, is_all = first_items(term.at(left), lookup, steps - 1)
            more, is_all = first_items(term.at(right), lookup, 0) if is_all else ([], False)
            return start + more, is_all
        case ast.Name() if steps:
            *later, first = lookup.meanings(term)
            if isinstance(first, PlacedValue) and all(map(_only_adds, later)):
                start, is_all = first_items(first, lookup, steps - 1)
                return start, is_all and not later
    return [], False


def _only_adds(meaning: Meaning) -> bool:
    return isinstance(meaning, PlacedValue) and isinstance(meaning.node, Extension)
