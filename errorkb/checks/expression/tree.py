"""The expression tree that every language's guards are translated to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

MAX_DEPTH = 40
MAX_NODES = 5000

ORDERINGS = frozenset({"<", "<=", ">", ">="})
COMPARISONS = ORDERINGS | {"==", "!=", "in", "not in", "is", "is not"}
REMAINDERS = frozenset({"%", "c%"})
COMPREHENSIONS = frozenset({"each", "generate"})
# Orderings have no exact opposite: NaN fails both `a < b` and `a >= b`.
_OPPOSITES = {
    "==": "!=",
    "!=": "==",
    "in": "not in",
    "not in": "in",
    "is": "is not",
    "is not": "is",
}


class Symbol(str):
    """An enum member or the like, known only by its name. Compare it with `str(value)`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


# JavaScript's two values that JSON lacks.
UNDEFINED = Symbol("undefined")
A_FUNCTION = Symbol("[Function]")

Scalar = bool | int | float | str | None


@dataclass(frozen=True, slots=True)
class Const:
    value: Scalar


@dataclass(frozen=True, slots=True)
class Input:
    """A value from outside, named by its source text."""

    name: str


@dataclass(frozen=True, slots=True)
class Item:
    """A comprehension's variable."""

    name: str


@dataclass(frozen=True, slots=True)
class Op:
    name: str
    args: tuple["Node", ...]
    # Whose rules it follows, where they are not Python's: "i32", "js". See `variants`.
    variant: str = ""


Node = Const | Input | Item | Op


def op(name: str, *args: Node) -> Op:
    return Op(name, args)


def walk(*roots: Node) -> Iterator[Node]:
    """Every node, in reading order."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Op):
            pending.extend(reversed(node.args))


def operations_in(*roots: Node) -> Iterator[Op]:
    return (node for node in walk(*roots) if isinstance(node, Op))


def input_names(*roots: Node) -> list[str]:
    names: dict[str, None] = {}
    _add_input_names(roots, names)
    return list(names)


def _add_input_names(nodes: Iterable[Node], names: dict[str, None]) -> None:
    for node in nodes:
        if type(node) is Input:
            names[node.name] = None
        elif type(node) is Op:
            _add_input_names(node.args, names)


def depth(node: Node) -> int:
    return 1 + max(map(depth, node.args), default=0) if isinstance(node, Op) else 1


def rewrite(node: Node, replacement: Callable[[Node], Node | None]) -> Node:
    """Replace each outermost subtree for which `replacement` gives a node."""
    replaced = replacement(node)
    if replaced is not None:
        return replaced
    if isinstance(node, Op):
        return Op(node.name, tuple(rewrite(arg, replacement) for arg in node.args), node.variant)
    return node


def negate(test: Node) -> Node:
    """A node with the opposite truth."""
    if isinstance(test, Op):
        if test.name == "not":
            return test.args[0]
        if test.name in _OPPOSITES:
            return Op(_OPPOSITES[test.name], test.args, test.variant)
    return op("not", test)


def joined(name: str, tests: Iterable[Node]) -> Node:
    """The tests joined by "and" or by "or"."""
    args = tuple(tests)
    if not args:
        return Const(name == "and")
    return args[0] if len(args) == 1 else Op(name, args)


def operands(test: Node, name: str) -> tuple[Node, ...]:
    """What the node joins by `name`, or else the node itself."""
    return test.args if isinstance(test, Op) and test.name == name else (test,)


def conjuncts(test: Node) -> list[Node]:
    """The parts that must all hold for `test` to hold."""
    match test:
        case Op("and", args):
            return [part for arg in args for part in conjuncts(arg)]
        case Op("not", (Op("or", args),)):
            return [part for arg in args for part in conjuncts(negate(arg))]
    return [test]


def atoms(test: Node) -> Iterator[Node]:
    """The tests that "and", "or" and "not" combine."""
    if isinstance(test, Op) and test.name in ("and", "or", "not"):
        for arg in test.args:
            yield from atoms(arg)
    else:
        yield test


def is_switch(test: Node) -> bool:
    """Whether the test only asks which inputs are on or set, and compares no values."""
    return all(map(_asks_if_set, atoms(test)))


def bare_input(test: Node) -> str | None:
    """The input whose own truth is the whole test, as in `if name:` or `if (name)`."""
    match test:
        case Input(name) | Op("bool", (Input(name),), "js"):
            return name
    return None


def is_nothing(node: Node) -> bool:
    """Whether the node is null or `undefined`."""
    if not isinstance(node, Const):
        return False
    return node.value is None or (isinstance(node.value, Symbol) and node.value == UNDEFINED)


def _asks_if_set(atom: Node) -> bool:
    match atom:
        case Op("is" | "is not", (Input(), Const())):
            return True
        case Op(_, (Input(), other)) if is_nothing(other):
            return True
        case Op(">" | "==" | "!=", (Op("len", (Input(),)), Const(0))):
            return True
    return bare_input(atom) is not None
