"""Following a call into one of the program's own functions."""

import ast
from collections.abc import Sequence

from errorkb.preflight.model.access import not_followed
from errorkb.preflight.model.containers import new_list
from errorkb.preflight.model.objects import (
    OTHER_KEYWORDS,
    FunctionValue,
    Keywords,
    Variables,
)
from errorkb.preflight.model.state import CallState, Exit, RaisedError, Walk
from errorkb.preflight.model.values import (
    ABSENT,
    ASSUMPTIONS,
    UNKNOWN,
    DictValue,
    IteratorValue,
    Perhaps,
    Value,
    held,
    joined,
    traced,
)
from errorkb.preflight.walk.shortcuts import shortcut
from errorkb.preflight.walk.syntax import is_generator

_DEEPEST_CALL = 40
_DEEPEST_RECURSION = 4


def call_function(
    walk: Walk, function: FunctionValue, args: Sequence[Value], keywords: Keywords
) -> Value:
    depth = sum(each.function is function for each in walk.callers) + (
        walk.frame.function is function
    )
    if len(walk.callers) > _DEEPEST_CALL or depth > (_DEEPEST_RECURSION if walk.is_sure else 0):
        return not_followed(walk, function.name, [*args, *keywords.values()])
    if keywords:
        return _enter(walk, function, args, keywords)
    return shortcut(walk, function, args, lambda: _enter(walk, function, args, keywords))


def _enter(walk: Walk, function: FunctionValue, args: Sequence[Value], keywords: Keywords) -> Value:
    variables = Variables(function.closure.module, function.closure, walk.region)
    _bind_arguments(walk, function, variables.attributes, args, keywords)
    caller, outer = walk.frame, (walk.region, walk.is_sure)
    walk.callers.append(caller)
    frame = walk.frame = CallState(variables, function, caller.context & ASSUMPTIONS)
    frame.line = function.node.lineno
    walk.step()
    try:
        if isinstance(function.node, ast.Lambda):
            return walk.evaluate(function.node.body, variables)
        return _body(walk, function, function.node, frame)
    finally:
        walk.frame = walk.callers.pop()
        walk.region, walk.is_sure = outer


def _body(
    walk: Walk,
    function: FunctionValue,
    node: ast.FunctionDef | ast.AsyncFunctionDef,
    frame: CallState,
) -> Value:
    body = walk.source.body(function.closure.module.path, node)
    frame.yielded = [] if is_generator(node) else None
    region, noted = walk.region, len(walk.outcome.faults)
    try:
        if walk.execute(body, frame.variables) is None:
            # After a noted failure, the function would not have come to its end.
            ending = None if len(walk.outcome.faults) == noted else UNKNOWN
            frame.result = joined(frame.result, traced(ending, frame.context))
    except RaisedError as error:
        if Exit.RETURN not in frame.pending:
            raise
        walk.leave_unjudged(error)
    if frame.yielded is None:
        return UNKNOWN if frame.result is ABSENT else frame.result
    if function.is_context_manager:
        return held(frame.yielded[0]) if len(frame.yielded) == 1 else UNKNOWN
    return IteratorValue(frame.yielded, region)


def _default(walk: Walk, function: FunctionValue, node: ast.expr | None) -> Value:
    if node is None:
        return UNKNOWN
    return function.defaults[node] if function.defaults else walk.evaluate(node, function.closure)


def _bind_arguments(
    walk: Walk,
    function: FunctionValue,
    bound: dict[str, Value],
    args: Sequence[Value],
    keywords: Keywords,
) -> None:
    spec = function.node.args
    names = [each.arg for each in spec.posonlyargs + spec.args]
    sure = next((n for n, each in enumerate(args) if type(each) is Perhaps), len(args))
    bound.update(zip(names, args[:sure], strict=False))
    if spec.vararg:
        bound[spec.vararg.arg] = tuple(new_list(walk, args[min(sure, len(names)) :]))
    if len(bound) == len(names) and not (spec.vararg or spec.kwonlyargs or spec.kwarg):
        return
    defaults: dict[str, ast.expr | None] = dict(zip(names[::-1], spec.defaults[::-1], strict=False))
    defaults.update(zip((each.arg for each in spec.kwonlyargs), spec.kw_defaults, strict=True))
    rest = dict(keywords)
    may_be_given = sure < len(args) or rest.pop(OTHER_KEYWORDS, None) is not None
    for name in (*names[sure:], *(each.arg for each in spec.kwonlyargs)):
        value = rest.pop(name, UNKNOWN if may_be_given else ABSENT)
        if value is ABSENT or type(value) is Perhaps:
            value = joined(held(value), _default(walk, function, defaults.get(name)))
        bound[name] = value
    if spec.kwarg:
        rest.pop(OTHER_KEYWORDS, None)
        table = bound[spec.kwarg.arg] = DictValue(rest.items(), walk.region)
        table.is_open = OTHER_KEYWORDS in keywords
