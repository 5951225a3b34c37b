"""Python expressions to trees. Whatever has no operation of ours becomes an input."""

import ast
import re
from collections.abc import Sequence

from errorkb.checks.expression.operations import FUNCTIONS, METHODS, PLAIN_TYPES, Operation
from errorkb.checks.expression.tree import Const, Input, Item, Node, Op, Symbol, joined, negate, op
from errorkb.text import storable

BINARY: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
}
COMPARE: dict[type[ast.cmpop], str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}
UNARY: dict[type[ast.unaryop], str] = {ast.Not: "not", ast.USub: "neg", ast.Invert: "~"}
_DISPLAYS = {ast.List: "[]", ast.Tuple: "()", ast.Set: "{}"}
_MAX_ITEMS = 200
_SYMBOL = re.compile(
    r"(?:\w+\.)*_?[A-Z]\w*[a-z]\w*\.[A-Z]\w*"
    r"|(?:torch|np|numpy|tl|jnp|cutlass|scalar_types)\."
    r"(?:b?float\w*|u?int\w*|complex\w*|bool_?|half|double|long|short)"
)
_MEASURES = ("size", "stride", "dim", "numel", "length", "element_size")
_MEASURE = re.compile(rf".+\.(?:{'|'.join(_MEASURES)})\((?:-?\d)?\)")
# The last name of each call that we can translate. Any other call is an opaque input.
CALLED_NAMES = frozenset(
    name.rpartition(".")[2]
    for name in (*FUNCTIONS, *METHODS, *_MEASURES, "isinstance", "frozenset")
)


class UntranslatableError(Exception):
    pass


def dotted(node: ast.AST) -> str | None:
    """`a.b.c`, if the node is no more than that."""
    attributes = ""
    while type(node) is ast.Attribute:
        attributes = f".{node.attr}{attributes}"
        node = node.value
    return node.id + attributes if type(node) is ast.Name else None


def is_measure(text: str) -> bool:
    """`x.size(0)` is a call, yet as plain a value as `x.shape[0]`."""
    return text.endswith(")") and bool(_MEASURE.fullmatch(text))


class Translator:
    """Takes every name as an input. The scanner's subclass resolves locals and constants."""

    def __init__(self) -> None:
        self.opaque: set[str] = set()
        self._items: frozenset[str] = frozenset()

    def expression(self, node: ast.expr) -> Node:
        try:
            return self._translate(node)
        except UntranslatableError:
            # One input cannot stand for a different value on each turn of a comprehension.
            if self._items and any(
                isinstance(each, ast.Name) and each.id in self._items for each in ast.walk(node)
            ):
                raise
            return self.unknown(node)

    def name(self, node: ast.expr, text: str) -> Node:
        return Input(text)

    def unknown(self, node: ast.expr) -> Input:
        text = ast.unparse(node)
        if not isinstance(node, ast.Call | ast.Attribute | ast.Subscript | ast.Name):
            text = f"({text})"
        if not is_measure(text):
            self.opaque.add(text)
        return Input(text)

    def is_local(self, name: str) -> bool:
        return name in self._items

    def members(self, node: ast.expr) -> Node:
        """Translates a collection that is only searched or iterated.

        For a dict, its keys will do.
        """
        if isinstance(node, ast.Dict) and all(node.keys) and len(node.keys) <= _MAX_ITEMS:
            return op("[]", *(self.comparand(key) for key in node.keys if key))
        return self.comparand(node)

    def comparand(self, node: ast.expr) -> Node:
        """An operand of an equality, where an enum member can stand as its name."""
        if isinstance(node, ast.List | ast.Tuple | ast.Set) and _is_plain_display(node):
            return op(_DISPLAYS[type(node)], *map(self.comparand, node.elts))
        if _is_bytes(node):
            return Const(Symbol(ast.unparse(node)))
        text = dotted(node)
        if text and self.is_symbol(text):
            return Const(Symbol(text))
        return self.expression(node)

    def is_symbol(self, text: str) -> bool:
        return bool(_SYMBOL.fullmatch(text)) and not self.is_local(text.partition(".")[0])

    def _translate(self, node: ast.expr) -> Node:
        match node:
            case ast.Name() | ast.Attribute():
                return self._reference(node)
            case ast.Constant(value) if _is_plain(value):
                return Const(value)  # type: ignore[arg-type]
            case ast.Compare():
                return self._comparison(node)
            case ast.Call(keywords=[]):
                return self._call(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.List() | ast.Tuple() | ast.Set() if _is_plain_display(node):
                return op(_DISPLAYS[type(node)], *map(self.expression, node.elts))
            case ast.ListComp():
                return self._comprehension("each", node)
            case ast.SetComp():
                return op("set", self._comprehension("generate", node))
            case ast.NamedExpr():
                return self.expression(node.value)
        return self._operator(node)

    def _operator(self, node: ast.expr) -> Node:
        match node:
            case ast.BoolOp(operator, values):
                name = "and" if isinstance(operator, ast.And) else "or"
                return joined(name, map(self.expression, values))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))) if _is_plain(
                value
            ):
                return Const(-value)
            case ast.UnaryOp(ast.Not(), ast.Compare() as comparison):
                return negate(self.expression(comparison))
            case ast.UnaryOp(unary, operand) if type(unary) in UNARY:
                return op(UNARY[type(unary)], self.expression(operand))
            case ast.BinOp(ast.Constant(str()), ast.Mod()):
                pass
            case ast.BinOp(left, binary, right) if type(binary) in BINARY:
                return op(BINARY[type(binary)], self.expression(left), self.expression(right))
            case ast.IfExp(test, then, otherwise):
                return op("if", *map(self.expression, (test, then, otherwise)))
        raise UntranslatableError

    def _reference(self, node: ast.expr) -> Node:
        text = dotted(node)
        if text in self._items:
            return Item(text)
        if text is None or text.partition(".")[0] in self._items:
            raise UntranslatableError
        return self.name(node, text)

    def _comparison(self, node: ast.Compare) -> Node:
        pairs = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        return joined("and", (self._pair(a, COMPARE[type(test)], b) for a, test, b in pairs))

    def _pair(self, left: ast.expr, name: str, right: ast.expr) -> Node:
        if name in ("in", "not in") and not (_is_bytes(left) or _is_bytes(right)):
            return op(name, self.comparand(left), self.members(right))
        if name in ("==", "!="):
            return op(name, self.comparand(left), self.comparand(right))
        if _is_bytes(left) or _is_bytes(right):
            raise UntranslatableError
        if name not in ("is", "is not"):
            return op(name, self.expression(left), self.expression(right))
        if isinstance(right, ast.Constant) and isinstance(right.value, bool | None):
            return op(name, self.expression(left), Const(right.value))
        if self.is_symbol(dotted(right) or ""):
            return op("==" if name == "is" else "!=", self.comparand(left), self.comparand(right))
        # Inputs are plain data, so we cannot tell whether two objects are the same one.
        raise UntranslatableError

    def _subscript(self, node: ast.Subscript) -> Node:
        match node.slice:
            case ast.Slice(start, stop, None):
                ends = (self.expression(end) if end else Const(None) for end in (start, stop))
                return op("slice", self.expression(node.value), *ends)
            case ast.Slice() | ast.Tuple():
                raise UntranslatableError
        return op("index", self.expression(node.value), self.expression(node.slice))

    def _call(self, node: ast.Call) -> Node:
        name = dotted(node.func) or ""
        if any(isinstance(arg, ast.Starred) or _is_bytes(arg) for arg in node.args):
            raise UntranslatableError
        if name == "isinstance" and len(node.args) == 2:
            types = _plain_types(node.args[1])
            return op(name, self.expression(node.args[0]), *map(Const, dict.fromkeys(types)))
        name = "set" if name == "frozenset" else name
        if _accepts(FUNCTIONS.get(name), len(node.args)) and not self.is_local(name):
            return Op(name, self._arguments(name, node.args))
        if isinstance(node.func, ast.Attribute):
            name = f".{node.func.attr}"
            if _accepts(METHODS.get(name), len(node.args) + 1) and not _is_module(node.func.value):
                return op(name, self.expression(node.func.value), *self._arguments(name, node.args))
        raise UntranslatableError

    def _arguments(self, function: str, args: Sequence[ast.expr]) -> tuple[Node, ...]:
        if len(args) == 1 and isinstance(args[0], ast.GeneratorExp):
            return (self._comprehension("generate", args[0]),)
        iterates = function in ("list", "tuple", "set", "sorted", ".join")
        return tuple(map(self.members if iterates else self.expression, args))

    def _comprehension(self, name: str, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Op:
        loop, *more = node.generators
        if more or loop.is_async:
            raise UntranslatableError
        target, iterable = _target(loop.target), self.members(loop.iter)
        outer = self._items
        self._items |= {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
        try:
            condition = joined("and", map(self.expression, loop.ifs))
            return op(name, self.expression(node.elt), target, iterable, condition)
        finally:
            self._items = outer


def _is_plain(value: object) -> bool:
    if isinstance(value, int):
        return value.bit_length() <= 128
    # No database stores a NUL, and a changed text would change the test.
    return (
        value is None
        or isinstance(value, float)
        or (isinstance(value, str) and storable(value) == value)
    )


def _is_bytes(node: ast.expr) -> bool:
    """JSON has no bytes, so `b"PK"` can be compared by its spelling and used in no other way."""
    return isinstance(node, ast.Constant) and isinstance(node.value, bytes)


def _is_plain_display(node: ast.List | ast.Tuple | ast.Set) -> bool:
    return len(node.elts) <= _MAX_ITEMS and not any(isinstance(e, ast.Starred) for e in node.elts)


def _is_module(node: ast.expr) -> bool:
    """`os.path.join` and `torch.split` only share their names with text methods."""
    return dotted(node) in ("os.path", "path", "osp", "re", "shlex", "torch", "np", "numpy")


def _accepts(operation: Operation | None, operands: int) -> bool:
    return operation is not None and operation.fewest <= operands <= operation.most


def _plain_types(node: ast.expr) -> list[str]:
    match node:
        case ast.Name(name) if name in PLAIN_TYPES:
            return [name]
        case ast.Tuple([_, *_] as types):
            return [name for each in types for name in _plain_types(each)]
        case ast.BinOp(left, ast.BitOr(), right):
            return _plain_types(left) + _plain_types(right)
    raise UntranslatableError


def _target(node: ast.expr) -> Node:
    if isinstance(node, ast.Name):
        return Item(node.id)
    if isinstance(node, ast.Tuple):
        return op("()", *map(_target, node.elts))
    raise UntranslatableError
