"""A check as a standalone Python function.

Names and strings are untrusted, so no text of theirs is pasted: names are respelt as plain
identifiers, and strings leave only as constants that `ast.unparse` quotes.
"""

import ast
import builtins
import inspect
import keyword
import re
from collections.abc import Callable, Iterable
from functools import cache

from errorkb.checks.expression.notation import Writer, show
from errorkb.checks.expression.operations import FOREIGN
from errorkb.checks.expression.tree import (
    Const,
    Input,
    Item,
    Node,
    Op,
    Scalar,
    Symbol,
    input_names,
    operations_in,
    rewrite,
    walk,
)
from errorkb.checks.expression.variants import HELPERS, expand
from errorkb.checks.model import Check, ConditionRole, usable_spec
from errorkb.patterns import Hole
from errorkb.text import shorten

Helper = Callable[..., object]

_RESERVED = frozenset({*dir(builtins), *keyword.kwlist, *HELPERS, "math", "re", "Any", "Symbol"})
_IMPORTS = {r"\bmath\.": "import math", r"\bre\.": "import re", "Any": "from typing import Any"}
_SHOWN_ASSUMPTIONS = 5


def parameters(check: Check) -> list[str]:
    """The inputs that the function takes, in order."""
    return input_names(check.guard, *check.holes)


def export(check: Check) -> str:
    writer = _Exporter()
    arguments = ", ".join(writer.identifier(Input(name)) for name in parameters(check))
    lines = [
        f"def check({arguments}):",
        '    """Return the message that these values cause, or None if they pass."""',
        *(f"    # {comment}" for comment in _assumptions(check)),
        f"    if {ast.unparse(writer.write(check.guard))}:",
        f"        return {ast.unparse(writer.message(check))}",
        "    return None",
    ]
    return "\n\n\n".join([*_preamble(check), "\n".join(lines)]) + "\n"


def _preamble(check: Check) -> list[str]:
    trees = [_expanded(each) for each in (check.guard, *_printed_holes(check))]
    used = dict.fromkeys(node.name for node in operations_in(*trees))
    helpers = _with_callees(filter(None, map(_helper, used)))
    constants = (node.value for node in walk(*trees) if isinstance(node, Const))
    symbols = [Symbol] if any(isinstance(value, Symbol) for value in constants) else []
    sources = [*map(_source, [*helpers, *symbols])]
    text = " ".join([*used, *sources])
    imports = "\n".join(line for mark, line in _IMPORTS.items() if re.search(mark, text))
    return [imports, *sources] if imports else sources


def _printed_holes(check: Check) -> list[Node]:
    return [check.printed(*pair) for pair in zip(check.template.holes, check.holes, strict=True)]


def _expanded(tree: Node) -> Node:
    def replacement(node: Node) -> Node | None:
        return _expanded(expand(node)) if isinstance(node, Op) and node.variant else None

    return rewrite(tree, replacement)


def _helper(operation: str) -> Helper | None:
    return FOREIGN[operation].compute if operation in FOREIGN else HELPERS.get(operation)


def _with_callees(helpers: Iterable[Helper]) -> list[Helper]:
    found = list(dict.fromkeys(helpers))
    for helper in found:
        named = filter(None, map(HELPERS.get, re.findall(r"\w+", _source(helper))))
        found += [each for each in dict.fromkeys(named) if each not in found]
    return found


@cache
def _source(helper: Helper) -> str:
    return inspect.getsource(helper).strip()


def _assumptions(check: Check) -> list[str]:
    tests = check.tests(ConditionRole.BRANCH)[-_SHOWN_ASSUMPTIONS:]
    # Printable ASCII on one line cannot leave its comment.
    texts = (re.sub(r"[^ -~]", " ", show(test, check.language)) for test in tests)
    return [f"Applies when {shorten(text, 80)}" for text in texts]


class _Exporter(Writer):
    def __init__(self) -> None:
        super().__init__("python")
        self._identifiers: dict[Node, str] = {}
        self._taken = set(_RESERVED)

    def identifier(self, node: Input | Item) -> str:
        if node not in self._identifiers:
            words = re.findall(r"[A-Za-z0-9]+", node.name.removeprefix("self."))
            name = "_".join(words)[:60] or "value"
            name = f"value_{name}" if name[0].isdigit() else name
            if name in self._taken:
                name = f"{name}_{len(self._identifiers) + 1}"
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self._identifiers[node] = name
        return self._identifiers[node]

    def variable(self, node: Input | Item) -> ast.expr:
        return ast.Name(self.identifier(node))

    def constant(self, value: Scalar) -> ast.expr:
        if isinstance(value, Symbol):
            return ast.Call(ast.Name("Symbol"), [ast.Constant(str(value))], [])
        return super().constant(value)

    def operation(self, node: Op) -> ast.expr:
        if node.variant:
            return self.write(expand(node))
        if helper := _helper(node.name):
            return ast.Call(ast.Name(helper.__name__), [*map(self.write, node.args)], [])
        return super().operation(node)

    def message(self, check: Check) -> ast.expr:
        """`str.format` on a constant: an f-string cannot hold every expression."""
        if not check.holes:
            return ast.Constant("".join(check.template.literals))
        pattern = "".join(
            _field(part) if isinstance(part, Hole) else part.replace("{", "{{").replace("}", "}}")
            for part in check.template.parts
        )
        method = ast.Attribute(ast.Constant(pattern), "format")
        return ast.Call(method, [*map(self.write, _printed_holes(check))], [])


def _field(hole: Hole) -> str:
    conversion = f"!{hole.conversion}" if hole.conversion in ("r", "s", "a") else ""
    spec = usable_spec(hole)
    return f"{{{conversion}{':' if spec else ''}{spec}}}"
