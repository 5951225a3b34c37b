"""Calls: to the program's functions and classes, to ours in a library's place, or to neither."""

import ast
from collections.abc import Sequence
from functools import partial

from errorkb.preflight.library import registry
from errorkb.preflight.library.enums import member_with_value
from errorkb.preflight.library.messages import complain, logged
from errorkb.preflight.library.models import stand_in
from errorkb.preflight.library.records import construct
from errorkb.preflight.model.access import class_attribute, not_followed
from errorkb.preflight.model.containers import pairs_of, unpacked
from errorkb.preflight.model.failing import lineage_of
from errorkb.preflight.model.objects import (
    OTHER_KEYWORDS,
    Bound,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Keywords,
    Native,
    Thrown,
    TypeHint,
    Variables,
)
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    ABSENT,
    ASSUMPTIONS,
    UNKNOWN,
    NotPlainError,
    Perhaps,
    Traced,
    Unknown,
    Value,
    bare,
    held,
    joined,
    sources_of,
    traced,
    unknown_from,
)
from errorkb.preflight.parsers.options import UNUSED
from errorkb.preflight.walk.expressions import elements
from errorkb.preflight.walk.functions import call_function
from errorkb.preflight.walk.syntax import is_logger, spelling

# Only a scan needs a parser's prose, which can be costly to put together.
_PROSE = frozenset({"help", "description", "epilog", "metavar", "usage"})
_PARSER_BUILDERS = frozenset({"add_argument", "add_argument_group", "add_parser"})


def call_expression(walk: Walk, node: ast.Call, variables: Variables) -> Value:
    callee = node.func
    if isinstance(callee, ast.Attribute) and is_logger(callee.value):
        return logged(walk, callee.attr, partial(elements, walk, node.args, variables))
    spelt = spelling(callee)
    name = spelt.rpartition(".")[2]
    if spelt in walk.stand_ins.calls:
        keywords = _keywords(walk, node.keywords, variables)
        return stand_in(walk, spelt, [*elements(walk, node.args, variables), *keywords.values()])
    function = walk.evaluate(callee, variables)
    args = elements(walk, node.args, variables)
    wanted = node.keywords
    if name in _PARSER_BUILDERS and not walk.input.is_survey:
        wanted = [each for each in wanted if each.arg not in _PROSE]
    keywords = _keywords(walk, wanted, variables)
    walk.frame.line = node.lineno
    if name in ("print", "echo", "secho", "write") and args:
        complain(walk, args[0])
    if type(function) is Unknown and not function.options:
        return traced(not_followed(walk, name, [*args, *keywords.values()]), function.sources)
    return call(walk, function, args, keywords)


def _keywords(walk: Walk, nodes: Sequence[ast.keyword], variables: Variables) -> Keywords:
    keywords = {}
    for node in nodes:
        value = walk.evaluate(node.value, variables)
        if node.arg:
            keywords[node.arg] = value
            continue
        for pair in pairs_of(value):
            key, each = unpacked(held(pair), 2)
            name = bare(key) if type(bare(key)) is str else OTHER_KEYWORDS
            is_unsure = type(pair) is Perhaps
            keywords[name] = (
                Perhaps(joined(held(keywords.get(name, ABSENT)), each)) if is_unsure else each
            )
    return keywords


def call(walk: Walk, function: Value, args: Sequence[Value], keywords: Keywords) -> Value:
    kind = type(function)
    if kind is FunctionValue:
        if _builds_another_subcommand(walk, args):
            return UNKNOWN
        return call_function(walk, function, args, keywords)
    if kind is Bound:
        return call(walk, function.function, [*function.args, *args], function.keywords | keywords)
    if kind is Native:
        return _call_native(walk, function, args, keywords)
    if kind is Traced:
        result = call(walk, function.value, args, keywords)
        is_data = type(function.value) is Bound and type(function.value.function) is Native
        return traced(result, function.sources if is_data else function.sources & ASSUMPTIONS)
    if kind is External:
        return _call_external(walk, function, args, keywords)
    if kind is ClassValue:
        return _instantiate(walk, function, args, keywords)
    if kind is TypeHint:
        return call(walk, function.origin, args, keywords)
    if kind is Instance:
        return call(walk, walk.attribute(function, "__call__"), args, keywords)
    if kind is Unknown and function.options:
        return _call_each(walk, function, args, keywords)
    return not_followed(walk, "", [*args, *keywords.values()])


def _builds_another_subcommand(walk: Walk, args: Sequence[Value]) -> bool:
    """Whether it is handed the parser of a subcommand that the command does not name."""
    return any(type(each) is Instance and UNUSED in each.attributes for each in args)


def _call_each(walk: Walk, function: Unknown, args: Sequence[Value], keywords: Keywords) -> Value:
    result = ABSENT
    for each in walk.fork([partial(call, walk, e, args, keywords) for e in function.options]):
        result = joined(result, each)
    return traced(UNKNOWN if result is ABSENT else result, function.sources)


def _call_native(walk: Walk, native: Native, args: Sequence[Value], keywords: Keywords) -> Value:
    try:
        result = native.function(walk, *args, **keywords)
    except (NotPlainError, TypeError, AttributeError, ValueError, LookupError, OverflowError):
        # It was called in a way that our stand-in does not cover.
        result = unknown_from(*args)
    walk.risks += type(result) is Unknown and not result.options
    return result


def _call_external(
    walk: Walk, function: External, args: Sequence[Value], keywords: Keywords
) -> Value:
    if native := registry.function(function.name):
        return _call_native(walk, native, args, keywords)
    if initialiser := registry.method([function.name], "__init__"):
        made = Instance(function, walk.region)
        _call_native(walk, initialiser, [made, *args], keywords)
        return made
    name = function.name.rpartition(".")[2]
    if name.endswith(("Error", "Exception")):
        return Thrown(lineage_of(function), args[0] if args else "")
    return not_followed(walk, name, [*args, *keywords.values()])


def _instantiate(walk: Walk, cls: ClassValue, args: Sequence[Value], keywords: Keywords) -> Value:
    if cls.kind == "enum":
        return member_with_value(walk, cls, args[0]) if args else UNKNOWN
    if any(
        isinstance(e, External) and e.name.endswith(("Error", "Exception")) for e in cls.ancestors
    ):
        return Thrown(lineage_of(cls), args[0] if args else UNKNOWN)
    made = Instance(cls, walk.region)
    if cls.kind and "__init__" not in cls.attributes:
        construct(walk, made, args, keywords)
    elif class_attribute(cls.lineage(), "__new__") is not ABSENT:
        return traced(not_followed(walk, cls.name, args), sources_of(*args))
    elif (initialiser := walk.attribute(made, "__init__")) is not ABSENT:
        call(walk, initialiser, args, keywords)
    return made
