"""Matches a format string's fields with the expressions that fill them."""

import ast
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Protocol

from errorkb.patterns import Hole
from errorkb.scanner.python.messages import formats
from errorkb.scanner.python.messages.variants import Variants, either, one
from errorkb.scanner.python.resolve.lookup import Lookup
from errorkb.scanner.python.syntax.arguments import entries, keywords, positional
from errorkb.scanner.python.syntax.place import PlacedValue, Statement
from errorkb.scanner.python.syntax.spelling import spell


class FieldReader(Protocol):
    lookup: Lookup

    def inside(self, term: PlacedValue, conversion: str = "", spec: str = "") -> Variants: ...


def by_operator(reader: FieldReader, text: Variants, right: PlacedValue) -> Variants:
    """`text % right`."""
    wanted = sum(
        isinstance(piece, formats.FormatField) and piece.key is None
        for literal in text[0].literals
        for piece in formats.percent_fields(literal)
    )
    held = reader.lookup.value(right) if wanted > 1 else right
    if isinstance(held.node, ast.Tuple):
        return _percent(reader, text, [held.at(value) for value in positional(held.node.elts)])
    return _percent(reader, text, [right] if wanted <= 1 else [])


def by_method(
    reader: FieldReader, text: Variants, call: ast.Call, place: Statement, *, skip: int = 0
) -> Variants:
    """`text.format(…)`, with the call's arguments after the first `skip`."""
    values = [PlacedValue(value, place) for value in positional(call.args)[skip:]]
    named = {key: PlacedValue(value, place) for key, value in keywords(call).items()}
    return _fill(reader, text, formats.brace_fields, values, named)


def by_callee(
    reader: FieldReader, text: Variants, message: ast.expr, call: ast.Call, place: Statement
) -> Variants:
    """For a callee that formats its message itself, as `logger.error("%s", name)` does."""
    literals = "".join(literal for template in text for literal in template.literals)
    if "%" not in literals and "{" not in literals:
        return text
    others = (*call.args, *keywords(call).values())
    named = {
        key: PlacedValue(node, place) for each in others for key, node in entries(each).items()
    }
    rest = call.args[call.args.index(message) + 1 :] if message in call.args else []
    if len(rest) == 1 and isinstance(rest[0], ast.Tuple):
        rest = rest[0].elts
    values = [PlacedValue(value, place) for value in positional(rest)]
    if "%(" in literals and any(map(formats.has_percent_fields, text)):
        return _percent(reader, text, values, named)
    if rest and "%" in literals:
        return _percent(reader, text, values)
    if (rest and "{}" in literals) or any(f"{{{key}}}" in literals for key in named):
        return _fill(reader, text, formats.brace_fields, values, named)
    return text


def _percent(
    reader: FieldReader,
    text: Variants,
    values: Sequence[PlacedValue],
    named: Mapping[str, PlacedValue] | None = None,
) -> Variants:
    if not named and len(values) == 1 and any("%(" in each for each in text[0].literals):
        held = reader.lookup.value(values[0])
        named = {key: held.at(node) for key, node in entries(held.node).items()}
    return _fill(reader, text, formats.percent_fields, values, named or {})


def _fill(
    reader: FieldReader,
    text: Variants,
    parse: formats.Parser,
    values: Sequence[PlacedValue],
    named: Mapping[str, PlacedValue],
) -> Variants:
    given: dict[object, PlacedValue] = dict(chain(named.items(), enumerate(values)))

    def argument(field: formats.FormatField) -> Variants:
        if (term := given.get(field.key)) is None:
            return formats.unknown_argument(field)
        if field.access:
            return one(Hole(spell(term.node) + field.access, field.conversion, field.spec))
        return reader.inside(term, field.conversion, field.spec)

    return either(formats.filled(template, parse, argument) for template in text)
