"""One program for each language that prints T, F or E (an error) for each run of each guard."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from errorkb.checks.expression.variants import INTEGERS

Row = Sequence[Any]


class Program:
    """Each guard takes one line, so that a compiler's line number says which it refused."""

    file: ClassVar[str]
    build: ClassVar[str]
    run: ClassVar[str]
    # The text before the guards, and after them with "@" for their calls.
    opening: ClassVar[str]
    closing: ClassVar[str]
    # By our names for them. "any" is only compared with null and with its like.
    types: ClassVar[Mapping[str, str]] = {}
    null: ClassVar[str] = "null"
    # NaN and infinity.
    special: ClassVar[tuple[str, str]]

    def guard(self, name: str, source: str, types: Sequence[str], rows: Sequence[Row]) -> str:
        raise NotImplementedError

    def type_name(self, name: str) -> str:
        return self.types[name.removesuffix("?")]

    def literal(self, value: Any, type_name: str) -> str:
        if value is None:
            return self.null
        if isinstance(value, float) and not math.isfinite(value):
            return self.special[math.isinf(value)]
        if type_name.startswith("char"):
            return f"'{json.dumps(value, ensure_ascii=False)[1:-1]}'".replace("'''", r"'\''")
        return json.dumps(value, ensure_ascii=False)

    def arguments(self, row: Row, types: Sequence[str]) -> str:
        return ", ".join(self.literal(*pair) for pair in zip(row, types, strict=True))


class NodeProgram(Program):
    file, build, run = "main.js", "node --check main.js", "node main.js"
    opening = (
        "const show = (f, rows) => console.log(rows.map(row => "
        '{ try { return f(...row) ? "T" : "F" } catch { return "E" } }).join(""));'
    )
    closing = "@"
    special = ("NaN", "Infinity")

    def guard(self, name: str, source: str, types: Sequence[str], rows: Sequence[Row]) -> str:
        names = ", ".join(f"v{n}" for n in range(len(types)))
        given = ", ".join(f"[{self.arguments(row, types)}]" for row in rows)
        return f"function {name}() {{ show(({names}) => {source}, [{given}]); }}"

    def literal(self, value: Any, type_name: str) -> str:
        if value in ("undefined", "[Function]"):
            return (
                "undefined"
                if value == "undefined"
                else 'Object.assign(() => 1, { toString: () => "[Function]" })'
            )
        return super().literal(value, type_name)


class JavaProgram(Program):
    file, build, run = "Main.java", "javac -encoding UTF-8 -Xmaxerrs 9999 Main.java", "java Main"
    opening = (
        "import java.util.*; class Main { static void show(java.util.function.BooleanSupplier f) "
        '{ String s; try { s = f.getAsBoolean() ? "T" : "F"; } '
        'catch (RuntimeException e) { s = "E"; } System.out.print(s); }'
    )
    closing = "public static void main(String[] a) { @ } }"
    types = {"i8": "byte", "i16": "short", "i32": "int", "i64": "long", "f64": "double"}
    types |= {"bool": "boolean", "char": "char", "str": "String", "any": "Object"}
    special = ("Double.NaN", "Double.POSITIVE_INFINITY")

    def guard(self, name: str, source: str, types: Sequence[str], rows: Sequence[Row]) -> str:
        names = ", ".join(f"{self.type_name(each)} v{n}" for n, each in enumerate(types))
        runs = "".join(f"show(() -> {name}({self.arguments(row, types)}));" for row in rows)
        return (
            f"static boolean {name}({names}) {{ return {source}; }} "
            f"static void {name}() {{ {runs} System.out.println(); }}"
        )

    def type_name(self, name: str) -> str:
        plain = super().type_name(name)
        return (
            {"int": "Integer", "char": "Character"}.get(plain, plain.title())
            if "?" in name
            else plain
        )

    def literal(self, value: Any, type_name: str) -> str:
        written, plain = super().literal(value, type_name), type_name.removesuffix("?")
        if plain not in INTEGERS or value is None:
            return written
        return f"({self.types[plain]}) {written}L"


class GoProgram(Program):
    file, build, run = "main.go", "go build -gcflags=-e -o main main.go", "./main"
    opening = (
        'package main; import ("fmt"; "math"; "net/http"; "strings"; "time"); '
        "var _, _, _, _ = math.NaN, strings.ToLower, time.Second, http.StatusOK; "
        'func show(f func() bool) { defer func() { if recover() != nil { fmt.Print("E") } }(); '
        'if f() { fmt.Print("T") } else { fmt.Print("F") } }'
    )
    closing = "func main() { @ }"
    types = {name: f"{'u' * (not signed)}int{bits}" for name, (bits, signed) in INTEGERS.items()}
    types |= {"f64": "float64", "bool": "bool", "char": "rune", "str": "string", "any": "any"}
    null, special = "nil", ("math.NaN()", "math.Inf(1)")

    def guard(self, name: str, source: str, types: Sequence[str], rows: Sequence[Row]) -> str:
        names = ", ".join(f"v{n} {self.type_name(each)}" for n, each in enumerate(types))
        runs = "".join(
            f"show(func() bool {{ return f({self.arguments(row, types)}) }});" for row in rows
        )
        function = f"func({names}) bool {{ return {source} }}"
        return f"func {name}() {{ f := {function}; {runs} fmt.Println() }}"

    def type_name(self, name: str) -> str:
        # `int` and `int64` hold the same numbers, but only the first mixes with `len`.
        return {"i64": "int", "str?": "[]byte"}.get(name) or super().type_name(name)

    def literal(self, value: Any, type_name: str) -> str:
        written = super().literal(value, type_name)
        return f"[]byte({written})" if type_name == "str?" else written


class RustProgram(Program):
    file, build, run = "main.rs", "rustc --edition=2021 -Coverflow-checks=off main.rs", "./main"
    opening = (
        "#![allow(warnings, arithmetic_overflow, unconditional_panic)] use std::cmp; "
        "fn show(f: &dyn Fn() -> bool) { "
        "let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(f)); "
        'print!("{}", match result { Ok(true) => "T", Ok(false) => "F", _ => "E" }); }'
    )
    closing = "fn main() { std::panic::set_hook(Box::new(|_| {})); @ }"
    types = {name: name for name in (*INTEGERS, "f64", "bool", "char")}
    # As with Go's `int`, only `usize` mixes with `len`.
    types |= {"u64": "usize", "str": "&str", "any": "&str"}
    null, special = "None", ("f64::NAN", "f64::INFINITY")

    def guard(self, name: str, source: str, types: Sequence[str], rows: Sequence[Row]) -> str:
        names = ", ".join(f"v{n}: {self.type_name(each)}" for n, each in enumerate(types))
        given = ", ".join(f"({self.arguments(row, types)},)" for row in rows)
        fields = ", ".join(f"row.{n}" for n in range(len(types)))
        return (
            f"fn {name}() {{ fn f({names}) -> bool {{ {source} }} "
            f"for row in [{given}] {{ show(&|| f({fields})); }} println!(); }}"
        )

    def type_name(self, name: str) -> str:
        return f"Option<{super().type_name(name)}>" if "?" in name else super().type_name(name)

    def literal(self, value: Any, type_name: str) -> str:
        written = super().literal(value, type_name)
        return f"Some({written})" if "?" in type_name and value is not None else written


PROGRAMS = {
    "javascript": NodeProgram(),
    "java": JavaProgram(),
    "go": GoProgram(),
    "rust": RustProgram(),
}
