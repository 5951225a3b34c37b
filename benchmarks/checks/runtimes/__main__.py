"""Compares derived checks with the real runtime, on guards sampled from real libraries.

python -m benchmarks.checks.runtimes LANGUAGE SOURCE... [--count 500] [--seed 1]

The product never runs scanned code; this offline run does, within limits. The runtime gets only
guard expressions in which every name and unknown call has been replaced by a variable of the
type that the library declares. Nothing of the library is imported or linked.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.checks.coverage import files_of
from benchmarks.checks.runtimes.programs import PROGRAMS, Program, Row
from benchmarks.checks.runtimes.sampling import SampledGuard, guards_in
from errorkb.checks import BudgetError, Runnable
from errorkb.checks.evaluate.interpreter import GUARD_ERRORS, Interpreter
from errorkb.checks.explain.python_export import export, parameters
from errorkb.checks.expression.tree import Const, walk
from errorkb.checks.expression.variants import INTEGERS
from errorkb.checks.model import InputKind, Variable

ROWS = 12
_NAN, _INFINITY = float("nan"), float("inf")
_OUTCOMES = {"T": "fire", "F": "pass", "E": "fail"}
_SMALL = [0, 1, 2, 3, 7, 16, 100, -1, -7]
_TEXTS = ["", "a", " Abc ", "12", "é😀"]
_POOLS: dict[str, list[Any]] = {
    "f64": [0.0, 0.5, 1.0, -1.5, 1e9, _NAN, _INFINITY],
    "bool": [True, False],
    "char": [*"a0Z -é"],
    "str": _TEXTS,
    "any": ["a", "b"],
    "js": [*_SMALL, *_TEXTS, 0.5, _NAN, True, False, None, "undefined", "[Function]", [], [1], {}],
}
_OF_KIND = {InputKind.BOOL: "bool", InputKind.CHAR: "char", InputKind.STR: "str"}
_OF_KIND |= {InputKind.FLOAT: "f64", InputKind.ANY: "any"}


def type_for(declared: str, variable: Variable, language: str) -> str:
    """A type that the file does not give is taken from its use. "?" marks one that may be null."""
    if language == "javascript":
        # `a instanceof B` is an input too, and only ever true or false.
        return "bool" if declared == "bool" else "js"
    whole = "u64" if language == "rust" else "i64"
    name = (
        declared
        if declared in {*_POOLS, *INTEGERS}
        else _OF_KIND.get(variable.kind or InputKind.ANY, whole)
    )
    return name + "?" * (variable.nullable and name != "bool")


def pool_for(
    type_name: str, is_declared: bool, variable: Variable, constants: list[Any]
) -> list[Any]:
    name = type_name.removesuffix("?")
    numbers = [each for each in constants if type(each) in (int, float)]
    if name in INTEGERS:
        bits, signed = INTEGERS[name]
        lowest, highest = -(signed << bits - 1), (1 << bits - signed) - 1
        lowest = 0 if variable.kind is InputKind.SIZE else lowest
        near = [each + step for each in numbers if isinstance(each, int) for step in (-1, 0, 1)]
        near += [ord(each) for each in constants if isinstance(each, str) and len(each) == 1]
        pool = [*_SMALL, *near, *([lowest, highest] if is_declared else [])]
        pool = [each for each in pool if lowest <= each <= highest]
    else:
        texts = [each for each in constants if isinstance(each, str) and each.isprintable()]
        own: dict[str, list[Any]] = {"f64": [*map(float, numbers)], "str": texts, "js": constants}
        pool = _POOLS[name] + 2 * own.get(
            name, [each for each in texts if name == "char" and len(each) == 1]
        )
    return [*pool, None] if "?" in type_name else pool


def rows_for(guard: SampledGuard, chance: random.Random) -> tuple[list[str], list[Row]]:
    runnable, language = Runnable(guard.check), guard.check.language
    constants = [each.value for each in walk(guard.check.guard) if isinstance(each, Const)]
    constants = [str(each) if isinstance(each, str) else each for each in constants]
    types, pools = [], []
    for name, declared in zip(guard.names, guard.types, strict=True):
        types.append(type_for(declared, runnable.variables[name], language))
        pools.append(pool_for(types[-1], declared in INTEGERS, runnable.variables[name], constants))
    drawn = [[chance.choice(pool) for pool in pools] for _ in range(6 * ROWS)]
    # Of many random rows, keep some of each outcome, so that a rare one is tried too.
    by_outcome: dict[str, list[Row]] = {}
    for row in drawn:
        by_outcome.setdefault(ours(guard, row), []).append(row)
    by_outcome.pop("", None)
    return types, [row for rows in by_outcome.values() for row in rows[: ROWS // len(by_outcome)]]


def ours(guard: SampledGuard, row: Row) -> str:
    try:
        return "FT"[Interpreter(dict(zip(guard.names, row, strict=True))).truth(guard.check.guard)]
    except GUARD_ERRORS:
        return "E"
    except BudgetError:
        return ""


def exported(guard: SampledGuard, rows: Sequence[Row]) -> Iterator[str]:
    scope: dict[str, Any] = {}
    exec(export(guard.check), scope)  # noqa: S102
    for row in rows:
        inputs = dict(zip(guard.names, row, strict=True))
        try:
            yield "FT"[scope["check"](*map(inputs.get, parameters(guard.check))) is not None]
        except GUARD_ERRORS:
            yield "E"


def theirs(program: Program, lines: dict[str, str]) -> dict[str, str]:
    """What each guard printed. Those that the compiler refuses are left out."""
    with tempfile.TemporaryDirectory() as folder:
        while True:
            calls = " ".join(f"{name}();" for name in lines)
            source = [program.opening, *lines.values(), program.closing.replace("@", calls)]
            Path(folder, program.file).write_text("\n".join(source), "utf-8")
            built = _run(program.build, folder)
            if built.returncode == 0:
                return dict(zip(lines, _run(program.run, folder).stdout.splitlines(), strict=True))
            refused = {int(n) - 2 for n in re.findall(rf"{program.file}:(\d+)", built.stderr)}
            kept = {name: line for n, (name, line) in enumerate(lines.items()) if n not in refused}
            if len(kept) == len(lines):
                raise SystemExit(built.stderr[:2000])
            lines = kept


def _run(command: str, folder: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command.split(), cwd=folder, capture_output=True, encoding="utf-8", timeout=900, check=False
    )


def compare(language: str, sample: Sequence[SampledGuard], count: int, seed: int) -> Counter[str]:
    program, chance = PROGRAMS[language], random.Random(seed)
    cases = {f"g{n}": (guard, *rows_for(guard, chance)) for n, guard in enumerate(sample)}
    lines = {
        name: program.guard(name, guard.source, types, rows)
        for name, (guard, types, rows) in cases.items()
    }
    printed = theirs(program, lines)
    counts = Counter({"guards": 0, "guards that disagree": 0})
    for name, (guard, _, rows) in cases.items():
        if counts["guards"] == count:
            break
        if name not in printed:
            counts["left out, as their stand-ins' types did not compile"] += 1
            continue
        counts["guards"] += 1
        counts.update(f"runs that {_OUTCOMES[each]}" for each in printed[name])
        results = zip(rows, printed[name], exported(guard, rows), strict=True)
        if wrong := [each for each in results if not each[1] == each[2] == ours(guard, each[0])]:
            counts["guards that disagree"] += 1
            row, real, _ = wrong[0]
            print(f"{guard.source}\n  {Runnable(guard.check).condition}")
            print(f"  {guard.types} {row}: {ours(guard, row)}, but {real}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=PROGRAMS)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    found: dict[object, SampledGuard] = {}
    for source in options.sources:
        with files_of(source) as files:
            found |= {
                (each.source, each.types): each for each in guards_in(files, options.language)
            }
    sample = random.Random(options.seed).sample(
        [*found.values()], min(len(found), options.count * 3 // 2)
    )
    print(f"distinct guards in the sources: {len(found):,}")
    for label, number in compare(options.language, sample, options.count, options.seed).items():
        print(f"{label}: {number:,}")


if __name__ == "__main__":
    main()
