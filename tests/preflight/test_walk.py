"""The walk against CPython on small programs, and its caution where CPython would vary."""

import contextlib
import io
import itertools
import shlex
import textwrap

import pytest

PARSER = """
import argparse, dataclasses, enum, json, os, re, sys
import probes
parser = argparse.ArgumentParser()
parser.add_argument("--size", "-s", type=int, default=4)
parser.add_argument("--mode", choices=["fast", "safe"], default="safe")
parser.add_argument("--tags", nargs="+", default=[])
parser.add_argument("--quiet", action="store_true")
args = parser.parse_args()
"""
COMMANDS = [
    " ".join(each)
    for each in itertools.product(
        ["", "-s 0", "--size=7", "--si -2", "--size x", "--size"],
        ["", "--mode fast", "--mode slow"],
        ["", "--tags a b --quiet", "--loud"],
    )
]
PROGRAMS = {
    "early return": """
        def check(args):
            if args.mode == "safe":
                return
            assert args.size % 2 == 0, "odd"
        check(args)""",
    "rewritten first": """
        if args.quiet:
            args.size = max(args.size, 1)
        if args.size < 1:
            parser.error("too small")""",
    "caught": """
        try:
            share = 12 // args.size
        except ZeroDivisionError:
            share = 12 if args.quiet else None
        if share is None:
            sys.exit("no share")""",
    "loops": """
        for tag in [each.upper() for each in args.tags if each != "a"]:
            if tag in ("A", "C"):
                continue
            if args.size > 5:
                raise ValueError(f"{tag} is too large")""",
    "classes": """
        class Mode(enum.Enum):
            FAST = "fast"
            SAFE = "safe"
        @dataclasses.dataclass
        class Base:
            size: int
            mode: Mode = Mode.SAFE
            @property
            def doubled(self):
                return self.size * 2
        @dataclasses.dataclass
        class Plan(Base):
            def __post_init__(self):
                if self.mode is Mode.FAST and not 0 < self.doubled <= 8:
                    raise ValueError("out of range")
        Plan(args.size, **{"mode": Mode(args.mode)})""",
    "tables and patterns": """
        limits = json.loads('{"fast": 3, "safe": 7}')
        match args.mode:
            case "fast" if re.fullmatch(r"\\d+", str(args.size)) is None:
                raise SystemExit(2)
        if sum(limits[each] for each in limits if each == args.mode) < args.size:
            print("over the limit", file=sys.stderr)
            sys.exit(1)""",
}


def is_refused(source, command, monkeypatch):
    monkeypatch.setattr("sys.argv", ["app", *shlex.split(command)])
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            exec(source.replace("import probes", ""), {"__name__": __name__})
    except (Exception, SystemExit):
        return True
    return False


def errors(result):
    return [each for each in result.problems if each.is_error]


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_refuses_exactly_what_python_refuses(name, script, monkeypatch):
    source = PARSER + textwrap.dedent(PROGRAMS[name])
    check = script(source)
    found = {each: bool(errors(check(each))) for each in COMMANDS}
    assert found == {each: is_refused(source, each, monkeypatch) for each in COMMANDS}
    assert set(found.values()) == {True, False}


@pytest.mark.parametrize(
    "before",
    [
        "if probes.is_small(): args.size = 1",
        "args.size = probes.limit(args.size)",
        "for each in probes.devices(): args.size = each",
        "if probes.is_done(): sys.exit(0)",
        "setattr(args, probes.name(), 1)",
        "(args if probes.which() else parser).size = 1",
        "try:\n    import gpu\n    args.size = 1\nexcept ImportError:\n    pass",
        "probes.current().shrink(args)",
    ],
)
def test_a_value_that_may_have_been_rewritten_is_not_judged(before, script):
    elsewhere = "class Device:\n    def shrink(self, options):\n        options.size = 1\n"
    check = script(f"{PARSER}{before}\nassert args.size < 9, 'too large'", devices=elsewhere)
    result = check("--size 20")
    assert (errors(result), result.unchecked) == ([], 1)


def test_a_guard_that_fires_on_both_sides_of_an_unknown_branch_is_an_error(script):
    source = """
def check(size):
    assert size < 9, "too large"
if probes.is_small():
    check(args.size)
else:
    check(args.size + 1)
"""
    assert [each.text for each in errors(script(PARSER + source)("--size 20"))] == ["too large"]


def test_a_registry_that_another_module_adds_to_refuses_nothing(script):
    source = PARSER + "from names import KNOWN\nassert args.mode in KNOWN"
    names = "KNOWN = ['safe']\ndef register(name):\n    KNOWN.append(name)\n"
    assert errors(script(source, names=names)("--mode fast"))
    plugin = "from names import register\nregister('fast')\n"
    assert not errors(script(source, names=names, plugin=plugin)("--mode fast"))


def test_an_unknown_flag_is_only_a_warning_if_hidden_code_had_the_parser(script):
    source = PARSER.replace("args =", "probes.add_flags(parser)\nargs =")
    assert [each.is_error for each in script(source)("--loud").problems] == [False]


def test_a_variable_that_is_not_set_here_is_only_a_warning(script):
    check = script(PARSER + "assert int(os.getenv('APP_SLOTS', '0')) > 0, 'no slots'")
    assert [each.is_error for each in check("").problems] == [False]
    assert [each.is_error for each in check("", APP_SLOTS="0").problems] == [True]
    assert check("", APP_SLOTS="2").problems == []


@pytest.mark.parametrize(
    "source",
    [
        "open(MARK, 'w').write('x'); os.system('touch ' + MARK); eval('open(MARK, \"w\")')",
        "while True: pass",
        "def again(): return again()\nagain()",
        "text = 'x' * 10**12; number = 9 ** 9 ** 9; wide = f'{1:999999999999}'",
        "items = [1]\nfor _ in range(10**9): items = [items, items] + items\nstr(items)",
        "re.match('(a+)+$', 'a' * 5000 + 'b')",
    ],
)
def test_scanned_source_is_never_run_and_cannot_run_away(source, script, tmp_path):
    mark = tmp_path / "mark"
    result = script(f"{PARSER}MARK = {str(mark)!r}\n{source}")("--size x")
    assert [each.settings for each in errors(result)] == [("--size",)]
    assert not mark.exists()


CLICK = """
import click
@click.group()
def cli():
    pass
@cli.command()
@click.argument("name")
@click.option("--workers", "-w", type=click.IntRange(1, 8), default=1)
@click.option("--log", type=click.Choice(["info", "debug"]))
@click.option("--reload/--no-reload", default=False)
def serve(name, workers, log, reload):
    if reload and workers > 1:
        raise click.UsageError("--reload needs one worker")
if __name__ == "__main__":
    cli()
"""
TYPER = """
import enum, typer
from typing import Annotated
class Level(str, enum.Enum):
    info = "info"
    debug = "debug"
app = typer.Typer()
@app.command()
def stop():
    pass
@app.command()
def serve(
    name: str,
    workers: Annotated[int, typer.Option("--workers", "-w", min=1, max=8)] = 1,
    log: Level = typer.Option("info"),
    reload: bool = False,
):
    if reload and workers > 1:
        raise typer.BadParameter("--reload needs one worker")
if __name__ == "__main__":
    app()
"""


@pytest.mark.parametrize("source", [CLICK, TYPER], ids=["click", "typer"])
def test_click_and_typer(source, script):
    check = script(source)
    expected = {
        "serve a -w 2 --no-reload --log debug": [],
        "serve a -w 9 --log loud": [("--workers",), ("--log",)],
        "serve a --work 2": [("--work",)],
        "serve a --reload -w2": [("--reload", "--workers")],
        "serve": [("name",)],
    }
    found = {command: {e.settings for e in errors(check(command))} for command in expected}
    assert found == {command: set(each) for command, each in expected.items()}
