"""Statements that choose a way: `if`, `assert`, `match` and loops."""

import ast
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from errorkb.preflight.model.containers import items_of
from errorkb.preflight.model.failing import throw
from errorkb.preflight.model.logic import truth
from errorkb.preflight.model.objects import SourceLine, Thrown, Variables
from errorkb.preflight.model.state import Exit, RaisedError, TakenTest, Walk
from errorkb.preflight.model.values import (
    UNKNOWN,
    Perhaps,
    Value,
    held,
    sources_of,
)
from errorkb.preflight.walk.assignment import assign, bind
from errorkb.preflight.walk.syntax import leaves, refusal

Arm = Callable[[], Exit | None]

_ASSERTION = ("AssertionError", "Exception", "BaseException")
_MOST_ROUNDS = 1000
_LOOP_EXITS = frozenset({Exit.BREAK, Exit.CONTINUE})


def either(walk: Walk, arms: Iterable[Arm]) -> Exit | None:
    """Follow every arm. If only some of them leave, what comes next may not happen."""
    frame = walk.frame
    frame.forks += 1
    try:
        exits = set(walk.fork(arms))
    finally:
        frame.forks -= 1
    taken = {each for each in exits if each}
    if len(exits) > 1:
        frame.pending |= taken
    if frame.pending:
        walk.lose_certainty()
        if frame.pending == {Exit.RETURN} and not frame.forks and frame.function:
            # Had it returned, its variables would no longer matter.
            frame.variables.region = walk.region
    return min(taken) if taken and None not in exits else None


def under(walk: Walk, test: TakenTest, arm: Arm) -> Exit | None:
    """Follow an arm that `test` led to."""
    frame = walk.frame
    outer = frame.context
    frame.tests.append(test)
    frame.context = outer | test.sources
    try:
        return arm()
    finally:
        frame.tests.pop()
        frame.context = outer | frame.passed_exits


def branch(walk: Walk, node: ast.If, variables: Variables) -> Exit | None:
    value = walk.evaluate(node.test, variables)
    answer, sources = truth(value), sources_of(value)
    if answer is None and _returns_a_kept_value(node):
        # Working the value out again gives the same, and only then are its guards sure.
        answer = not walk.is_sure
    if answer is not None and not sources:
        return walk.execute(node.body if answer else node.orelse, variables)

    def arm(result: bool) -> Exit | None:
        follow = partial(walk.execute, node.body if result else node.orelse, variables)
        return under(walk, TakenTest(node.test, variables, result, sources), follow)

    if answer is None:
        return either(walk, [partial(arm, True), partial(arm, False)])
    skipped = node.orelse if answer else node.body
    if guard := refusal(skipped):
        walk.outcome.judged[SourceLine(variables.module.path, guard.lineno)] = sources
    if leaves(skipped):
        walk.frame.passed_exits |= sources
        walk.frame.last_exit = TakenTest(node.test, variables, answer, sources)
    return arm(answer)


def _returns_a_kept_value(node: ast.If) -> bool:
    """`if hasattr(self, "config"): return self.config`"""
    match node:
        case ast.If(
            ast.Call(ast.Name("hasattr"), [ast.Name("self"), ast.Constant(name)]),
            [ast.Return(ast.Attribute(ast.Name("self"), returned))],
        ):
            return name == returned
    return False


def assertion(walk: Walk, node: ast.Assert, variables: Variables) -> None:
    value = walk.evaluate(node.test, variables)
    answer, sources = truth(value), sources_of(value)
    place = SourceLine(variables.module.path, node.lineno)

    def fail() -> None:
        message = walk.evaluate(node.msg, variables) if node.msg else _spelt(node)
        throw(walk, Thrown(_ASSERTION, message))

    if answer is False:
        under(walk, TakenTest(node.test, variables, False, sources), fail)
    elif sources:
        (walk.outcome.judged if answer else walk.outcome.unjudged)[place] = sources


def _spelt(node: ast.Assert) -> str:
    return f"`assert {ast.unparse(node.test)}` fails."


def match_statement(walk: Walk, node: ast.Match, variables: Variables) -> Exit | None:
    """Read as a chain of `if`s. A pattern that takes its subject apart is not known to match."""
    chain: list[ast.stmt] = []
    for case in node.cases[::-1]:
        test = _pattern_test(node.subject, case.pattern)
        test = ast.BoolOp(ast.And(), [test, case.guard]) if case.guard else test
        chain = [ast.copy_location(ast.If(test, case.body, chain), case.pattern)]
        for each in ast.walk(case.pattern):
            if isinstance(each, ast.MatchAs | ast.MatchStar) and each.name:
                bind(walk, each.name, UNKNOWN, variables)
    return walk.execute(chain, variables)


def _pattern_test(subject: ast.expr, pattern: ast.pattern) -> ast.expr:
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(value):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(value)])
        case ast.MatchOr(patterns):
            return ast.BoolOp(ast.Or(), [_pattern_test(subject, each) for each in patterns])
        case ast.MatchAs(None):
            return ast.Constant(True)
    return ast.Name("<unknown>")


def for_loop(walk: Walk, node: ast.For | ast.AsyncFor, variables: Variables) -> Exit | None:
    def one_round(item: Value) -> Exit | None:
        # Each round has its own item, whether or not the round is sure to happen.
        if isinstance(node.target, ast.Name | ast.Tuple):
            for name in ast.walk(node.target):
                variables.attributes.pop(getattr(name, "id", ""), None)
        assign(walk, node.target, held(item), variables)
        return walk.execute(node.body, variables)

    rounds = (
        partial(either, walk, [partial(one_round, item), _nothing])
        if type(item) is Perhaps
        else partial(one_round, item)
        for item in items_of(walk.evaluate(node.iter, variables))
    )
    return _loop(walk, rounds, node.orelse, variables)


def while_loop(walk: Walk, node: ast.While, variables: Variables) -> Exit | None:
    body = partial(walk.execute, node.body, variables)
    region = walk.region

    def rounds() -> Iterable[Arm]:
        for _ in range(_MOST_ROUNDS):
            risks = walk.risks
            answer = truth(walk.evaluate(node.test, variables))
            if answer is False:
                return
            if answer is None or walk.region != region:
                break
            yield body
            if isinstance(node.test, ast.Constant) and walk.risks != risks:
                break
        # One unsure round stands for all the rest.
        yield partial(either, walk, [body, _nothing])

    return _loop(walk, rounds(), node.orelse, variables)


def _nothing() -> None:
    return None


def _loop(
    walk: Walk, rounds: Iterable[Arm], otherwise: Sequence[ast.stmt], variables: Variables
) -> Exit | None:
    frame = walk.frame
    start, outer, passed = (walk.region, walk.is_sure), frame.pending, frame.passed_exits
    context = frame.context
    frame.pending = frozenset()
    ended: Exit | None = None
    try:
        for each in rounds:
            walk.step()
            ended = _round(walk, each)
            frame.pending -= {Exit.CONTINUE}
            if not frame.pending:
                walk.region, walk.is_sure = start
            if len(frame.passed_exits) > 8:
                frame.passed_exits, frame.context = passed, context
            if ended in (Exit.BREAK, Exit.RETURN):
                break
        may_have_broken = Exit.BREAK in frame.pending
    finally:
        if not (inner := frame.pending - _LOOP_EXITS):
            walk.region, walk.is_sure = start
        frame.pending = outer | inner
    if ended is Exit.BREAK:
        return None
    rest: Arm = (
        (lambda: ended) if ended is Exit.RETURN else partial(walk.execute, otherwise, variables)
    )
    return either(walk, [rest, _nothing]) if may_have_broken else rest()


def _round(walk: Walk, arm: Arm) -> Exit | None:
    try:
        return arm()
    except RaisedError as error:
        if not (pending := walk.frame.pending & _LOOP_EXITS):
            raise
        # The loop may have gone on, or ended, before it came to this.
        walk.leave_unjudged(error)
        return min(pending)
