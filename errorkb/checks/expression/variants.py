"""Operations as one language or type performs them: `+` on a Java `int`, or `<` in JavaScript.

A variant keeps its operation's name, so the solver and the phrases know of one `+` only. To be run
or exported, it is expanded into plain operations and calls of helpers: `wrap(a + b, 32, True)`.
"""

from collections.abc import Callable
from inspect import isfunction
from typing import Any

from errorkb.checks.expression import javascript, machine
from errorkb.checks.expression.tree import ORDERINGS, Const, Node, Op, op

# Each integer type's bits, and whether it is signed.
INTEGERS = {f"{sign}{bits}": (bits, sign == "i") for sign in "iu" for bits in (8, 16, 32, 64, 128)}
FLOAT = "f64"
JS = "js"
# Added to an integer type where a shift uses only the low bits of its count, as in Java and Rust.
MASKED = "/masked"

# A stored check cannot name these itself, so their constant operands are always ours.
HELPERS: dict[str, Callable[..., Any]] = {
    name: helper
    for module in (machine, javascript)
    for name, helper in vars(module).items()
    if isfunction(helper)
}

Expansion = Callable[..., Node]


def expand(node: Op) -> Node:
    return VARIANTS[node.name, node.variant](*node.args)


def _calling(helper: str) -> Expansion:
    return lambda *args: op(helper, *args)


def _negated(helper: str) -> Expansion:
    return lambda *args: op("not", op(helper, *args))


def _integer_variants(name: str) -> dict[tuple[str, str], Expansion]:
    bits, signed = map(Const, INTEGERS[name])

    def wrapped(operation: str) -> Expansion:
        return lambda *args: op("wrap", op(operation, *args), bits, signed)

    def masked(shift: str) -> Expansion:
        return lambda value, count: wrapped(shift)(value, op("%", count, bits))

    operations = ("+", "-", "*", "c/", "neg", "~", "abs", "<<")
    return {
        **{(each, name): wrapped(each) for each in operations},
        **{(each, name + MASKED): masked(each) for each in ("<<", ">>")},
        (">>>", name + MASKED): lambda a, b: masked(">>")(op("wrap", a, bits, Const(False)), b),
        ("int", name): lambda value: op("to_integer", value, bits, signed),
    }


def _js_variants() -> dict[str, Expansion]:
    def numeric(operation: str) -> Expansion:
        return lambda *args: op("js_result", op(operation, *(op("js_number", a) for a in args)))

    def bitwise(operation: str) -> Expansion:
        return lambda *args: op(operation, *(op("js_int32", each) for each in args))

    def shifted(shift: str, variant: str) -> Expansion:
        return lambda *args: Op(shift, tuple(op("js_int32", each) for each in args), variant)

    def ordered(ordering: str) -> Expansion:
        return lambda left, right: op(ordering, op("js_order", left, right), Const(0))

    def textual(method: str) -> Expansion:
        return lambda text, *args: op(
            method, op("js_string", text), *(op("js_text", each) for each in args)
        )

    methods = (".lower", ".upper", ".strip", ".startswith", ".endswith")
    helpers = {"+": "js_add", "bool": "js_truth", "float": "js_to_number", "int": "js_parse_int"}
    helpers |= {"==": "js_same", "in": "js_includes", "len": "js_length", "str": "js_text"}
    helpers |= {"or": "js_or", "math.isfinite": "js_is_finite", ".is_integer": "js_is_integer"}
    helpers |= {"math.floor": "js_floor", "min": "js_min", "max": "js_max"}
    return {
        **{name: _calling(helper) for name, helper in helpers.items()},
        **{name: numeric(name) for name in ("-", "*", "neg", "abs")},
        **{name: bitwise(name) for name in ("&", "|", "^", "~")},
        **{name: shifted(name, "i32" + MASKED) for name in ("<<", ">>")},
        **{name: ordered(name) for name in ORDERINGS},
        **{name: textual(name) for name in methods},
        ">>>": shifted(">>>", "u32" + MASKED),
        "/": numeric("float_divide"),
        "%": numeric("float_remainder"),
        "!=": _negated("js_same"),
        "not in": _negated("js_includes"),
        "math.isnan": lambda value: op("math.isnan", op("js_number", value)),
    }


VARIANTS: dict[tuple[str, str], Expansion] = {
    **{key: each for name in INTEGERS for key, each in _integer_variants(name).items()},
    **{(name, JS): expansion for name, expansion in _js_variants().items()},
    ("==", "loose"): _calling("js_alike"),
    ("!=", "loose"): _negated("js_alike"),
    ("==", "equals"): _calling("equals"),
    ("!=", "equals"): _negated("equals"),
    ("==", "caseless"): _calling("equals_ignoring_case"),
    ("!=", "caseless"): _negated("equals_ignoring_case"),
    ("/", FLOAT): _calling("float_divide"),
    ("%", FLOAT): _calling("float_remainder"),
    ("len", "utf8"): _calling("utf8_length"),
    ("len", "utf16"): _calling("utf16_length"),
    ("index", "utf8"): _calling("byte_at"),
    ("index", "utf16"): _calling("character_at"),
}
