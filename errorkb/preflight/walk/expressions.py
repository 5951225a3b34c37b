"""The value of each kind of expression, calls apart."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from errorkb.preflight.model.containers import (
    items_of,
    new_dict,
    new_list,
    new_set,
    pairs_of,
)
from errorkb.preflight.model.logic import answer_from, negated, truth
from errorkb.preflight.model.objects import External, FunctionValue, Instance, Variables
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.text import concatenated, formatted, text_of
from errorkb.preflight.model.values import (
    ABSENT,
    ASSUMPTIONS,
    NO_SOURCES,
    UNKNOWN,
    IteratorValue,
    Perhaps,
    Sources,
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
from errorkb.preflight.walk import operators
from errorkb.preflight.walk.assignment import assign
from errorkb.preflight.walk.attributes import attribute, variable

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
# A true value of which no more is known.
_SOMETHING = Instance(External("collections.abc.Hashable"), 0)


def _on_trial(walk: Walk, value: Value) -> Value:
    """The value that is being tried, in place of a setting's own."""
    assert walk.trial
    name, old, new = walk.trial
    is_setting = type(value) is Traced and name in value.sources
    return new if is_setting and type(value.value) is type(old) and value.value == old else value


def _name(walk: Walk, node: ast.Name, variables: Variables) -> Value:
    value = variable(walk, node.id, variables)
    return _on_trial(walk, value) if walk.trial else value


def _attribute(walk: Walk, node: ast.Attribute, variables: Variables) -> Value:
    value = attribute(walk, walk.evaluate(node.value, variables), node.attr)
    if value is ABSENT:
        walk.risks += 1
        return UNKNOWN
    return _on_trial(walk, value) if walk.trial else value


def _subscript(walk: Walk, node: ast.Subscript, variables: Variables) -> Value:
    owner = walk.evaluate(node.value, variables)
    if isinstance(index := node.slice, ast.Slice):
        parts = (index.lower, index.upper, index.step)
        return operators.sliced(walk, owner, [e and walk.evaluate(e, variables) for e in parts])
    key = walk.evaluate(index, variables)
    if owner is walk.singletons.get("os.environ"):
        return walk.call(attribute(walk, owner, "get"), [key, UNKNOWN], {})
    return operators.item(walk, owner, key)


def _boolean(walk: Walk, node: ast.BoolOp, variables: Variables) -> Value:
    return _operands(walk, node.values, isinstance(node.op, ast.Or), variables)


def _operands(walk: Walk, nodes: Sequence[ast.expr], stops_at: bool, variables: Variables) -> Value:
    sources = NO_SOURCES
    for position, node in enumerate(nodes[:-1]):
        value = walk.evaluate(node, variables)
        answer = truth(value)
        if answer is stops_at:
            later = nodes[position + 1 :]
            return traced(_unassumed(walk, value, later, stops_at, variables), sources)
        sources |= sources_of(value)
        if answer is None:
            later = nodes[position + 1 :]
            rest = _either(walk, lambda n=later: _operands(walk, n, stops_at, variables))  # type: ignore[misc]
            return traced(_after_unknown(value, rest, stops_at), sources)
    return traced(walk.evaluate(nodes[-1], variables), sources)


def _unassumed(
    walk: Walk, value: Value, later: Sequence[ast.expr], stops_at: bool, variables: Variables
) -> Value:
    """`is_rocm() and self.fast` is false on any hardware, if `self.fast` is."""
    if not sources_of(value) & ASSUMPTIONS or type(bare(value)) is not bool:
        return value
    if any(isinstance(each, ast.Call) for node in later for each in ast.walk(node)):
        return value
    rest = _either(walk, lambda: _operands(walk, later, stops_at, variables))
    return rest if rest is not ABSENT and bare(rest) is stops_at else value


def _after_unknown(value: Value, rest: Value, stops_at: bool) -> Value:
    options = getattr(value, "options", ())
    stopping = tuple(each for each in options if truth(each) in (stops_at, None))
    if stopping and UNKNOWN not in stopping:
        return joined(Unknown(NO_SOURCES, stopping), rest)
    if rest is not ABSENT and truth(rest) is stops_at and (not stops_at or bare(rest) is True):
        # `unknown and False` is false either way, and `unknown or True` is true.
        return Unknown(sources_of(rest), (stops_at, _SOMETHING if stops_at else None))
    return joined(UNKNOWN, rest)


def _either(walk: Walk, *arms: Callable[[], Value]) -> Value:
    result = ABSENT
    for each in walk.fork([*arms, lambda: ABSENT] if len(arms) == 1 else arms):
        result = joined(result, each)
    return result


def _conditional(walk: Walk, node: ast.IfExp, variables: Variables) -> Value:
    test = walk.evaluate(node.test, variables)
    answer = truth(test)
    if answer is None:
        value = _either(
            walk,
            lambda: walk.evaluate(node.body, variables),
            lambda: walk.evaluate(node.orelse, variables),
        )
    else:
        value = walk.evaluate(node.body if answer else node.orelse, variables)
    return traced(UNKNOWN if value is ABSENT else value, sources_of(test))


def _unary(walk: Walk, node: ast.UnaryOp, variables: Variables) -> Value:
    value = walk.evaluate(node.operand, variables)
    if isinstance(node.op, ast.Not):
        return answer_from(negated(truth(value)), value)
    return operators.computed(walk, type(node.op), value)


def _binary(walk: Walk, node: ast.BinOp, variables: Variables) -> Value:
    left, right = walk.evaluate(node.left, variables), walk.evaluate(node.right, variables)
    return operators.binary(walk, type(node.op), left, right)


def _comparison(walk: Walk, node: ast.Compare, variables: Variables) -> Value:
    left = walk.evaluate(node.left, variables)
    results = []
    for kind, each in zip(node.ops, node.comparators, strict=True):
        right = walk.evaluate(each, variables)
        results.append(operators.compare(walk, type(kind), left, right))
        if len(node.ops) == 1:
            return results[0]
        if truth(results[-1]) is False:
            return answer_from(False, *results)
        left = right
    return answer_from(True if all(map(truth, results)) else None, *results)


def elements(walk: Walk, nodes: Sequence[ast.expr], variables: Variables) -> list[Value]:
    found: list[Value] = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            found += new_list(walk, items_of(walk.evaluate(node.value, variables)))
        else:
            found.append(walk.evaluate(node, variables))
    return found


def _dictionary(walk: Walk, node: ast.Dict, variables: Variables) -> Value:
    pairs: list[Value] = []
    for key, each in zip(node.keys, node.values, strict=True):
        value = walk.evaluate(each, variables)
        pairs += pairs_of(value) if key is None else [(walk.evaluate(key, variables), value)]
    return new_dict(walk, pairs)


def _comprehension(walk: Walk, node: Comprehension, variables: Variables) -> Value:
    made: list[Value] = []
    inner = Variables(variables.module, variables, walk.region)
    sources = _generate(walk, node, 0, inner, made, walk.region)
    if isinstance(node, ast.DictComp):
        return new_dict(walk, made)
    if isinstance(node, ast.GeneratorExp):
        return traced(IteratorValue(new_list(walk, made), walk.region), sources)
    return traced((new_set if isinstance(node, ast.SetComp) else new_list)(walk, made), sources)


def _generate(
    walk: Walk, node: Comprehension, level: int, variables: Variables, made: list[Value], start: int
) -> Sources:
    """Runs one `for` clause. Gives the sources of its filters, where they are few."""
    clause = node.generators[level]
    sources: set[str] = set()

    def produce() -> None:
        if level + 1 < len(node.generators):
            sources.update(_generate(walk, node, level + 1, variables, made, start))
            return
        if isinstance(node, ast.DictComp):
            value: Value = walk.evaluate(node.key, variables), walk.evaluate(node.value, variables)
        else:
            value = walk.evaluate(node.elt, variables)
        made.append(value if walk.region == start else Perhaps(value))

    def consider(item: Value) -> None:
        variables.region = walk.region
        assign(walk, clause.target, held(item), variables)
        test = _operands(walk, clause.ifs, False, variables) if clause.ifs else True
        sources.update(sources_of(test))
        if (answer := truth(test)) is not False:
            produce() if answer else _either(walk, produce)

    for item in items_of(walk.evaluate(clause.iter, variables)):
        walk.step()
        _either(walk, lambda i=item: consider(i)) if type(item) is Perhaps else consider(item)  # type: ignore[misc]
    return frozenset(sources) if len(sources) <= 8 else NO_SOURCES


def _field(walk: Walk, node: ast.FormattedValue, variables: Variables) -> Value:
    spec = text_of(walk.evaluate(node.format_spec, variables)) if node.format_spec else ""
    conversion = chr(node.conversion) if node.conversion > 0 else ""
    return formatted(walk.evaluate(node.value, variables), conversion, spec)


def _named(walk: Walk, node: ast.NamedExpr, variables: Variables) -> Value:
    value = walk.evaluate(node.value, variables)
    assign(walk, node.target, value, variables)
    return value


def _yield(walk: Walk, node: ast.Yield | ast.YieldFrom, variables: Variables) -> Value:
    value = walk.evaluate(node.value, variables) if node.value else None
    items = items_of(value) if isinstance(node, ast.YieldFrom) else [value]
    if walk.frame.yielded is not None:
        is_sure = walk.region == walk.frame.variables.region and not walk.frame.pending
        walk.frame.yielded += new_list(walk, items if is_sure else map(Perhaps, items))
    return unknown_from(value)


EXPRESSIONS: dict[type, Callable[[Walk, Any, Variables], Value]] = {
    ast.Constant: lambda walk, node, variables: node.value,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.BoolOp: _boolean,
    ast.IfExp: _conditional,
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.Compare: _comparison,
    ast.Tuple: lambda walk, node, variables: tuple(elements(walk, node.elts, variables)),
    ast.List: lambda walk, node, variables: new_list(walk, elements(walk, node.elts, variables)),
    ast.Set: lambda walk, node, variables: new_set(walk, elements(walk, node.elts, variables)),
    ast.Dict: _dictionary,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.DictComp: _comprehension,
    ast.GeneratorExp: _comprehension,
    ast.JoinedStr: lambda walk, node, names: concatenated(elements(walk, node.values, names)),
    ast.FormattedValue: _field,
    ast.NamedExpr: _named,
    ast.Await: lambda walk, node, variables: walk.evaluate(node.value, variables),
    ast.Lambda: lambda walk, node, variables: FunctionValue(node, variables, "<lambda>"),
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
}
