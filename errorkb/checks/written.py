"""Checks that a person types: a Python condition that is true when the message is given."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from errorkb.checks import stored
from errorkb.checks.errors import CheckSyntaxError, MalformedCheckError
from errorkb.checks.evaluate.interpreter import NO_VALUE, Interpreter
from errorkb.checks.expression.python_syntax import Translator
from errorkb.checks.expression.tree import Input, Node, operations_in
from errorkb.checks.model import Check, Condition, ConditionRole, Variable
from errorkb.patterns import Template

MAX_CHARACTERS = 2000


def compile_check(expression: str, template: Template) -> dict[str, Any]:
    """The stored form. Raises CheckSyntaxError, or BudgetError for the likes of 10**10**10."""
    check = written_check([(ConditionRole.GUARD, expression)], template)
    interpreter = Interpreter({})
    for operation in operations_in(check.guard):
        with suppress(*NO_VALUE):
            interpreter.value(operation)
    if not check.guard_inputs:
        raise CheckSyntaxError("the condition names no value, so it would always give one answer")
    if isinstance(check.guard, Input) and check.partial:
        raise CheckSyntaxError(
            "nothing in the condition can be evaluated; compare values, as in `size > limit`"
        )
    try:
        return stored.dump(stored.load(stored.dump(check)))
    except MalformedCheckError:
        raise CheckSyntaxError("the condition is nested too deeply") from None


def written_check(conditions: Iterable[tuple[ConditionRole, str]], template: Template) -> Check:
    translator = Translator()
    tests = tuple(Condition(role, _translate(text, translator)) for role, text in conditions)
    holes = tuple(_hole(hole.name, translator) for hole in template.holes)
    declared = {name: Variable(name, opaque=True) for name in sorted(translator.opaque)}
    return Check("python", tests, template, holes, declared)


def parse_expression(text: str) -> ast.expr:
    if len(text) > MAX_CHARACTERS:
        raise CheckSyntaxError(f"the condition is longer than {MAX_CHARACTERS:,} characters")
    try:
        return ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        raise CheckSyntaxError(f"the condition is not a Python expression: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise CheckSyntaxError("the condition is not a Python expression") from None


def _translate(text: str, translator: Translator) -> Node:
    try:
        return translator.expression(parse_expression(text))
    except RecursionError:
        raise CheckSyntaxError("the condition is nested too deeply") from None


def _hole(name: str, translator: Translator) -> Node:
    try:
        return _translate(name, translator)
    except CheckSyntaxError:
        return Input(name)
