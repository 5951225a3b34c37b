"""`raise`, `try` and `with`."""

import ast
from collections.abc import Sequence
from functools import partial

from errorkb.preflight.model.failing import end_program, lineage_of, throw
from errorkb.preflight.model.logic import defines
from errorkb.preflight.model.objects import ClassValue, External, Instance, Thrown, Variables
from errorkb.preflight.model.state import Exit, RaisedError, Walk
from errorkb.preflight.model.text import concatenated, text_of
from errorkb.preflight.model.values import UNKNOWN, Value, bare
from errorkb.preflight.walk.assignment import assign, bind
from errorkb.preflight.walk.branches import either
from errorkb.preflight.walk.expressions import elements
from errorkb.preflight.walk.syntax import last_name, refusal

# These come from outside, and say nothing about the command.
_INTERRUPTS = frozenset({"KeyboardInterrupt", "CancelledError", "SystemExit"})
# Raising one of these is a way to exit, with its argument as the status.
_EXITS = frozenset({"SystemExit", "Exit"})


def raise_statement(walk: Walk, node: ast.Raise, variables: Variables) -> None:
    if node.exc is None:
        _raise_again(walk)
        return
    call = node.exc if isinstance(node.exc, ast.Call) else ast.Call(node.exc, [], [])
    raised = bare(walk.evaluate(call.func, variables))
    if not isinstance(raised, ClassValue | External):
        raised = bare(walk.evaluate(node.exc, variables))
        if walk.handling and raised is walk.handling.thrown:
            _raise_again(walk)
        else:
            throw(walk, raised if isinstance(raised, Thrown) else Thrown(lineage_of(raised)))
        return
    args = elements(walk, [*call.args, *(each.value for each in call.keywords)], variables)
    walk.frame.line = node.lineno
    if lineage_of(raised)[0] in _EXITS:
        end_program(walk, args[0] if args else 0)
    else:
        throw(walk, Thrown(lineage_of(raised), _message(args)))


def _message(args: list[Value]) -> Value:
    """The longest argument, since some classes take an option's name or a code first."""
    return concatenated([max(args, key=lambda each: len(text_of(each)))]) if args else ""


def _raise_again(walk: Walk) -> None:
    error = walk.handling
    if error and error.fault:
        walk.fail(error.thrown, error.fault)
    else:
        raise error or RaisedError(Thrown(lineage_of(UNKNOWN)), None)


def _caught(handler: ast.ExceptHandler) -> frozenset[str]:
    nodes = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    names = [last_name(each) if each else "" for each in nodes]
    # A variable may hold any class.
    is_class = (each[:1].isupper() and not each.isupper() for each in names)
    return frozenset(names if all(is_class) else ["BaseException"])


def _passes_on(handler: ast.ExceptHandler) -> bool:
    match handler.body[-1]:
        case ast.Raise(None):
            return True
        case ast.Raise(ast.Name(name)):
            return name == handler.name
    return False


def _recovers(handler: ast.ExceptHandler) -> bool:
    """Whether the program goes on after it."""
    match handler.body[-1]:
        case ast.Return(ast.Constant(status)) if type(status) is int and status > 0:
            return False
    return not refusal(handler.body) and not _caught(handler) <= _INTERRUPTS


def try_statement(walk: Walk, node: ast.Try, variables: Variables) -> Exit | None:
    try:
        ended = _try_body(walk, node, variables)
    except RaisedError:
        walk.execute(node.finalbody, variables)
        raise
    return walk.execute(node.finalbody, variables) or ended


def _try_body(walk: Walk, node: ast.Try, variables: Variables) -> Exit | None:
    handlers = [each for each in node.handlers if not _passes_on(each)]
    recovering = [each for each in handlers if _recovers(each)]
    names = frozenset[str]().union(*map(_caught, handlers))
    return _attempt(walk, node, node.body, (handlers, recovering, names), variables)


_Handlers = tuple[list[ast.ExceptHandler], list[ast.ExceptHandler], frozenset[str]]


def _attempt(
    walk: Walk, node: ast.Try, body: Sequence[ast.stmt], catching: _Handlers, variables: Variables
) -> Exit | None:
    """Follow the body while it is sure not to raise. From then on, any handler may take over."""
    handlers, recovering, names = catching
    for position, statement in enumerate(body):
        risks = walk.risks
        try:
            ended = _catching(walk, names, [statement], variables)
        except RaisedError as error:
            handler = next((h for h in handlers if _caught(h) & {*error.thrown.lineage}), None)
            if handler is None:
                raise
            return _handle(walk, handler, error, variables)
        if walk.risks != risks and recovering:
            later: _Handlers = (handlers, [], names)
            rest = partial(_attempt, walk, node, body[position + 1 :], later, variables)
            others = [partial(_handle, walk, each, None, variables) for each in recovering]
            return either(walk, [(lambda e=ended: e) if ended else rest, *others])
        if ended:
            return ended
    return walk.execute(node.orelse, variables)


def _catching(
    walk: Walk, names: frozenset[str], block: Sequence[ast.stmt], variables: Variables
) -> Exit | None:
    walk.catchers.append(names)
    try:
        return walk.execute(block, variables)
    finally:
        walk.catchers.pop()


def _handle(
    walk: Walk, handler: ast.ExceptHandler, error: RaisedError | None, variables: Variables
) -> Exit | None:
    if handler.name:
        variables.attributes.pop(handler.name, None)
        bind(walk, handler.name, error.thrown if error else UNKNOWN, variables)
    outer, walk.handling = walk.handling, error
    if error and error.fault and not _recovers(handler):
        walk.last_complaint = error.fault
    try:
        return walk.execute(handler.body, variables)
    finally:
        walk.handling = outer


def with_statement(walk: Walk, node: ast.With | ast.AsyncWith, variables: Variables) -> Exit | None:
    for item in node.items:
        match item.context_expr:
            case ast.Call(function, classes) if last_name(function) == "suppress":
                handler = ast.ExceptHandler(
                    ast.Tuple(classes), None, [ast.Pass(lineno=node.lineno)]
                )
                return _try_body(walk, ast.Try(node.body, [handler], [], []), variables)
        value = walk.evaluate(item.context_expr, variables)
        if item.optional_vars:
            assign(walk, item.optional_vars, _entered(walk, value), variables)
    return walk.execute(node.body, variables)


def _entered(walk: Walk, manager: Value) -> Value:
    inner = bare(manager)
    if isinstance(inner, Instance) and defines(inner, "__enter__"):
        return walk.call(walk.attribute(inner, "__enter__"), [], {})
    return manager
