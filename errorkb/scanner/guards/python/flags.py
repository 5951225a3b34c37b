"""Command-line flags, each with the field or parameter that the source ties it to."""

import ast
import re
from collections.abc import Iterator, Sequence

from errorkb.checks.expression.python_syntax import dotted
from errorkb.checks.expression.tree import Const, Op, Scalar
from errorkb.scanner.guards.facts import FlagFact
from errorkb.scanner.guards.python.flow import children
from errorkb.scanner.guards.python.module import ModuleNames, literal
from errorkb.scanner.guards.python.route import Function
from errorkb.text import shorten

# Reading every function for `add_argument` would cost a third of a parse.
_BUILDS_A_PARSER = re.compile(r"arg|cli|pars|main|option|command|flag")
_DOC_CHARACTERS = 300


def flags(names: ModuleNames) -> Iterator[FlagFact]:
    yield from _added(names.module.body, "", {}, names)
    scopes = [("", names.module.body), *((name, each.body) for name, each in names.classes.items())]
    for owner, body in scopes:
        for function in (each for each in body if isinstance(each, Function)):
            if _BUILDS_A_PARSER.search(function.name):
                yield from _added(function.body, owner, {}, names)
            for call in function.decorator_list:
                if isinstance(call, ast.Call) and dotted(call.func) == "click.option":
                    yield from _flag(call, function.name, {}, names)


def _added(
    block: Sequence[ast.stmt], owner: str, tables: dict[str, str], names: ModuleNames
) -> Iterator[FlagFact]:
    for statement in block:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(_, "add_argument")) as call):
                yield from _flag(call, owner, tables, names)
            case ast.Assign([ast.Name(table)], ast.Call(_, [ast.Name(described)])):
                tables[table] = described
            case _:
                yield from _added(children(statement), owner, tables, names)


def _flag(
    call: ast.Call, owner: str, tables: dict[str, str], names: ModuleNames
) -> Iterator[FlagFact]:
    texts = (literal(each) for each in call.args)
    spellings = sorted(
        (each for each in texts if isinstance(each, str) and each.startswith("-")),
        key=lambda each: not each.startswith("--"),
    )
    if not spellings:
        return
    options = {each.arg: each.value for each in call.keywords}
    dest = str(literal(options.get("dest")) or spellings[0].lstrip("-").replace("-", "_"))
    match options.get(None):
        # `**lora["max_lora_rank"]`, after `lora = get_kwargs(LoRAConfig)`.
        case ast.Subscript(ast.Name(table), ast.Constant(str(field))) if table in tables:
            owner, dest = tables[table], field
    if "Deprecated" in (dotted(options.get("action", call)) or ""):
        owner = ""
    choices = choices_in(options.get("choices"), names)
    yield FlagFact(tuple(spellings), dest, names.path, owner, summary(options.get("help")), choices)


def choices_in(node: ast.expr | None, names: ModuleNames) -> tuple[Scalar, ...]:
    if isinstance(node, ast.List | ast.Tuple):
        values = tuple(map(literal, node.elts))
        return () if None in values else values
    tree = names.value(dotted(node) or "", keys_suffice=True) if node else None
    if not isinstance(tree, Op) or tree.name not in ("[]", "()", "{}"):
        return ()
    values = tuple(
        literal(ast.Constant(each.value)) if isinstance(each, Const) else None for each in tree.args
    )
    return () if None in values else values


def summary(node: ast.expr | None) -> str:
    """The first paragraph of a text constant."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return shorten(node.value.strip().partition("\n\n")[0], _DOC_CHARACTERS)
    return ""
