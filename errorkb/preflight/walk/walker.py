"""A whole walk, from an entry point to the end of what can be followed."""

import ast
import logging
from collections.abc import Callable, Sequence

from errorkb.preflight.library import builtins, system, textual  # noqa: F401 (they register)
from errorkb.preflight.model.failing import end_program
from errorkb.preflight.model.objects import Keywords, Variables
from errorkb.preflight.model.outcome import WalkInput, WalkOutcome
from errorkb.preflight.model.state import CallState, Exit, OutOfStepsError, RaisedError, Walk
from errorkb.preflight.model.values import UNKNOWN, Value, bare
from errorkb.preflight.parsers import argparse, click, typer  # noqa: F401 (they register)
from errorkb.preflight.program import ProgramSource
from errorkb.preflight.stand_ins import stand_ins_for
from errorkb.preflight.walk import attributes, calls, modules
from errorkb.preflight.walk.expressions import EXPRESSIONS
from errorkb.preflight.walk.statements import STATEMENTS

_logger = logging.getLogger(__name__)
_EXPRESSIONS: dict[type, Callable[..., Value]] = {**EXPRESSIONS, ast.Call: calls.call_expression}


class Walker(Walk):
    def evaluate(self, node: ast.expr, variables: Variables) -> Value:
        handler = _EXPRESSIONS.get(type(node))
        return handler(self, node, variables) if handler else UNKNOWN

    def execute(self, block: Sequence[ast.stmt], variables: Variables) -> Exit | None:
        for node in block:
            if handler := STATEMENTS.get(type(node)):
                self.frame.line = node.lineno
                self.step()
                if ended := handler(self, node, variables):
                    return ended
        return None

    def call(self, function: Value, args: Sequence[Value], keywords: Keywords) -> Value:
        return calls.call(self, function, args, keywords)

    def attribute(self, owner: Value, name: str) -> Value:
        return attributes.attribute(self, owner, name)

    def module(self, name: str) -> Value:
        return modules.load(self, name)


def walk_from(source: ProgramSource, target: str, given: WalkInput) -> WalkOutcome:
    """`target` is a module to run as a script, or `module:function`."""
    name, _, function = target.partition(":")
    walk = Walker(source, stand_ins_for(name), given)
    try:
        _call_entry(walk, name, function) if function else _run_as_script(walk, name)
    except RaisedError as error:
        walk.leave_unjudged(error)
    except (OutOfStepsError, RecursionError):
        walk.outcome.is_complete = False
    except (TypeError, AttributeError, ValueError, LookupError, ArithmeticError):
        # Source can hold anything, and one odd construct must not cost the user a scan.
        _logger.debug("The walk from %s stopped at %s", target, walk.place, exc_info=True)
        walk.outcome.is_complete = False
    return walk.outcome


def _call_entry(walk: Walk, module: str, function: str) -> None:
    entry = walk.module(module)
    for part in function.split("."):
        entry = walk.attribute(entry, part)
    status = walk.call(entry, [], {})
    if type(bare(status)) is int:
        end_program(walk, status)


def _run_as_script(walk: Walk, name: str) -> None:
    path = walk.source.index.modules.get(name, "")
    walk.module(name.rpartition(".")[0])
    module = modules.new_module(name, path, "__main__")
    walk.frame = CallState(module.variables)
    tree = walk.source.tree(path)
    for statement in tree.body if tree else ():
        # A script's assignments may be what parses the command, so they cannot wait.
        is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
        if is_assignment or not modules.defer(walk, statement, module.variables):
            walk.execute([statement], module.variables)
