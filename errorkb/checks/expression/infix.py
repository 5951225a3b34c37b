"""Trees as JavaScript, Java, Go or Rust would write them, for people to read."""

import json
from dataclasses import dataclass

from errorkb.checks.expression.tree import Const, Input, Item, Node, Op, Scalar, Symbol

_LEVELS = ("if", "or ??", "and", "== != < <= > >=", "& | ^ << >> >>>", "+ -", "* / % c/ c%")
_BINDING = {name: level for level, names in enumerate(_LEVELS) for name in names.split()}
_BITWISE = _BINDING["&"]
_UNARY = len(_LEVELS)
_ATOM = _UNARY + 1
_SYMBOLS = {"and": "&&", "or": "||", "c/": "/", "c%": "%"}
_PREFIXES = {"not": "!", "neg": "-", "~": "~", "typeof": "typeof "}


@dataclass(frozen=True)
class Spelling:
    null: str
    # By an operation's name, or by its name and variant: a format for its operands and `type`.
    calls: dict[str, str]
    list_brackets: tuple[str, str] = ("[", "]")
    # The language's names for the integer types.
    types: tuple[tuple[str, str], ...] = ()


_MATH = {name: f"Math.{name}({{all}})" for name in ("min", "max", "abs")}
_CAMEL_CASE = {
    ".startswith": "{0}.startsWith({plain[1]})",
    ".endswith": "{0}.endsWith({plain[1]})",
    ".lower": "{0}.toLowerCase()",
    ".upper": "{0}.toUpperCase()",
    ".strip": "{0}.trim()",
}
SPELLINGS = {
    "javascript": Spelling(
        "null",
        {
            **_MATH,
            **_CAMEL_CASE,
            "len": "{0}.length",
            "in": "{1}.includes({plain[0]})",
            "bool": "Boolean({all})",
            "str": "String({all})",
            "float": "Number({all})",
            "int": "parseInt({all}, 10)",
            "is_array": "Array.isArray({all})",
            "math.floor": "Math.floor({all})",
            "math.isnan": "isNaN({all})",
            "math.isfinite": "Number.isFinite({all})",
            ".is_integer": "Number.isInteger({all})",
        },
    ),
    "java": Spelling(
        "null",
        {
            **_MATH,
            **_CAMEL_CASE,
            "==:equals": "{0}.equals({plain[1]})",
            "==:caseless": "{0}.equalsIgnoreCase({plain[1]})",
            "len": "{0}.length()",
            "index": "{0}.charAt({plain[1]})",
            "in": "{1}.contains({plain[0]})",
            "int": "({type}) {0}",
            "float": "(double) {0}",
            "math.isnan": "Double.isNaN({all})",
            "math.isinf": "Double.isInfinite({all})",
            "math.isfinite": "Double.isFinite({all})",
        },
        ("List.of(", ")"),
        (("i8", "byte"), ("i16", "short"), ("u16", "char"), ("i32", "int"), ("i64", "long")),
    ),
    "go": Spelling(
        "nil",
        {
            "~": "^{0}",
            "index": "{0}[{plain[1]}]",
            "in": "strings.Contains({plain[1]}, {plain[0]})",
            "int": "{type}({all})",
            "float": "float64({all})",
            "math.isnan": "math.IsNaN({all})",
            "math.isinf": "math.IsInf({all}, 0)",
            ".startswith": "strings.HasPrefix({all})",
            ".endswith": "strings.HasSuffix({all})",
            ".lower": "strings.ToLower({all})",
            ".upper": "strings.ToUpper({all})",
            ".strip": "strings.TrimSpace({all})",
        },
        types=tuple(
            (f"{sign}{bits}", f"{name}{bits}")
            for sign, name in (("i", "int"), ("u", "uint"))
            for bits in (8, 16, 32, 64)
        ),
    ),
    "rust": Spelling(
        "None",
        {
            "~": "!{0}",
            "len": "{0}.len()",
            "in": "{1}.contains({plain[0]})",
            "int": "({0} as {type})",
            "float": "({0} as f64)",
            "min": "{0}.min({plain[1]})",
            "max": "{0}.max({plain[1]})",
            "abs": "{0}.abs()",
            "math.isnan": "{0}.is_nan()",
            "math.isinf": "{0}.is_infinite()",
            "math.isfinite": "{0}.is_finite()",
            "is_power_of_two": "{0}.is_power_of_two()",
            ".startswith": "{0}.starts_with({plain[1]})",
            ".endswith": "{0}.ends_with({plain[1]})",
            ".lower": "{0}.to_lowercase()",
            ".upper": "{0}.to_uppercase()",
            ".strip": "{0}.trim()",
        },
    ),
}


class InfixWriter:
    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling

    def text(self, node: Node, least_binding: int = 0) -> str:
        text, binding = self._written(node)
        return f"({text})" if binding < least_binding else text

    def constant(self, value: Scalar) -> str:
        if isinstance(value, Symbol):
            return str(value)
        return self._spelling.null if value is None else json.dumps(value, ensure_ascii=False)

    def _written(self, node: Node) -> tuple[str, int]:
        match node:
            case Const(value):
                return self.constant(value), _ATOM
            case Input(name) | Item(name):
                return name, _UNARY if name.startswith("typeof ") else _ATOM
            case Op("ord", (Const(str(character)),)):
                return repr(character), _ATOM
            case Op("ord", (inner,)) | Op("bool", (Input() as inner,)):
                return self._written(inner)
            case Op("not in", args) | Op("!=", args, "equals" | "caseless"):
                positive = Op("in" if node.name == "not in" else "==", args, node.variant)
                return f"!{self.text(positive)}", _UNARY
        return self._call(node) or self._operator(node)

    def _call(self, node: Op) -> tuple[str, int] | None:
        calls = self._spelling.calls
        pattern = calls.get(f"{node.name}:{node.variant}") or calls.get(node.name)
        if pattern is None:
            return None
        written = [self._written(arg) for arg in node.args]
        plain = [text for text, _ in written]
        bracketed = [text if binding == _ATOM else f"({text})" for text, binding in written]
        type_name = dict(self._spelling.types).get(node.variant, node.variant or "int")
        try:
            text = pattern.format(*bracketed, plain=plain, all=", ".join(plain), type=type_name)
        except IndexError:
            return None  # An imported check may give it fewer operands.
        return text, _UNARY if pattern.startswith(("({type", "(double", "!", "^")) else _ATOM

    def _operator(self, node: Op) -> tuple[str, int]:
        if node.name in _PREFIXES:
            return _PREFIXES[node.name] + self.text(node.args[0], _UNARY), _UNARY
        if node.name == "if":
            test, then, otherwise = (self.text(arg, 1) for arg in node.args)
            return f"{test} ? {then} : {otherwise}", 0
        if node.name not in _BINDING:
            brackets = self._spelling.list_brackets if node.name == "[]" else (f"{node.name}(", ")")
            return ", ".join(map(self.text, node.args)).join(brackets), _ATOM
        level = _BINDING[node.name]
        symbol = _SYMBOLS.get(node.name, node.name)
        symbol += "=" if node.variant == "js" and symbol in ("==", "!=") else ""
        operands = (self._operand(arg, level, n == 0) for n, arg in enumerate(node.args))
        return f" {symbol} ".join(operands), level

    def _operand(self, node: Node, level: int, is_first: bool) -> str:
        """The languages rank bit operations differently, so those always get brackets."""
        text, binding = self._written(node)
        is_chained = is_first and binding == level > _BITWISE
        has_bits = _BITWISE in (binding, level) and binding < _UNARY
        return f"({text})" if has_bits or (binding <= level and not is_chained) else text
