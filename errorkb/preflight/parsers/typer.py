"""Typer's commands: Click's, declared by a function's signature."""

import ast
from functools import partial

from errorkb.preflight.library.hints import NONE_TYPE, annotation_value, members_of, without_extras
from errorkb.preflight.library.registry import stands_for
from errorkb.preflight.model.logic import truth
from errorkb.preflight.model.objects import (
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Native,
    SourceLine,
    TypeHint,
)
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import ABSENT, UNKNOWN, ListValue, Value, bare, plain_or
from errorkb.preflight.parsers import click
from errorkb.preflight.parsers.click_types import number_range
from errorkb.preflight.parsers.options import PLACE

_PARAMETER = External("<typer parameter>")
_COMPLETION_FLAGS = ("--install-completion", "--show-completion")


@stands_for("typer.Typer.__init__")
def _application(walk: Walk, app: Instance, /, **options: Value) -> None:
    app.attributes |= {"options": options, "parts": [], "main": options.get("callback")}


@stands_for("typer.Typer.command")
def _command(walk: Walk, app: Instance, name: Value = None, **options: Value) -> Value:
    def add(walk: Walk, function: Value) -> Value:
        app.attributes["parts"].append((bare(function), options | {"name": name}))
        return function

    return Native(add)


@stands_for("typer.Typer.callback")
def _callback(walk: Walk, app: Instance, /, **options: Value) -> Value:
    def add(walk: Walk, function: Value) -> Value:
        app.attributes["main"] = bare(function)
        return function

    return Native(add)


@stands_for("typer.Typer.add_typer")
def _add_application(walk: Walk, app: Instance, inner: Value, **options: Value) -> None:
    app.attributes["parts"].append((bare(inner), options))


@stands_for("typer.Typer.__call__")
def _call(walk: Walk, app: Instance, /, *args: Value, **options: Value) -> None:
    parts = app.attributes["parts"]
    is_single = (
        len(parts) == 1 and not app.attributes["main"] and isinstance(parts[0][0], FunctionValue)
    )
    shared = app.attributes["options"]
    command = (
        _as_command(walk, parts[0][0], shared | parts[0][1])
        if is_single
        else _as_command(walk, app, {})
    )
    for flag in _COMPLETION_FLAGS if truth(shared.get("add_completion", True)) else ():
        walk.call(walk.call(External("click.help_option"), [flag], {}), [command], {})
    click.main(walk, command, *args)


@stands_for("typer.run")
def _run(walk: Walk, function: Value) -> None:
    click.main(walk, _as_command(walk, bare(function), {}))


def _as_command(walk: Walk, part: Value, options: dict[str, Value]) -> Instance:
    is_group = isinstance(part, Instance)
    function = part.attributes["main"] if is_group else part
    if isinstance(function, FunctionValue):
        function.attributes[click.PARAMETERS] = _parameters(walk, function)
    options = part.attributes["options"] | options if is_group else options
    command = click.new_command(walk, function, is_group, options)
    for inner, inner_options in part.attributes["parts"] if is_group else ():
        if isinstance(inner, FunctionValue | Instance):
            made = _as_command(walk, inner, inner_options)
            command.attributes["commands"][made.attributes["name"]] = made
    return command


def _marker(is_argument: bool, walk: Walk, /, *args: Value, **options: Value) -> Value:
    return Instance(_PARAMETER, walk.region, is_argument=is_argument, args=args, options=options)


stands_for("typer.Option")(partial(_marker, False))
stands_for("typer.Argument")(partial(_marker, True))


def _parameters(walk: Walk, function: FunctionValue) -> ListValue:
    spec = function.node.args
    defaults = [*[None] * (len(spec.args) - len(spec.defaults)), *spec.defaults, *spec.kw_defaults]
    found = ListValue()
    for each, default in zip(spec.args + spec.kwonlyargs, defaults, strict=True):
        hint = annotation_value(walk, each.annotation or ast.Name("str"), function.closure)
        if isinstance(hint, External) and hint.name.endswith(".Context"):
            function.attributes["<contexts>"] = [each.arg]
            continue
        value = walk.evaluate(default, function.closure) if default else ABSENT
        found.append(option := _parameter(walk, each.arg, hint, value))
        if isinstance(option, Instance):
            option.attributes[PLACE] = SourceLine(function.closure.module.path, each.lineno)
    return found


def _parameter(walk: Walk, name: str, hint: Value, default: Value) -> Value:
    hint, extras = without_extras(hint)
    if hint is UNKNOWN or UNKNOWN in extras or default is UNKNOWN:
        return UNKNOWN
    markers = [
        e for e in (bare(default), *extras) if isinstance(e, Instance) and e.cls == _PARAMETER
    ]
    marker: dict[str, Value] = (
        markers[0].attributes
        if markers
        else {"is_argument": default is ABSENT, "args": (), "options": {}}
    )
    flags, options = list(marker["args"]), dict(marker["options"])
    if markers and markers[0] is bare(default):
        default = flags.pop(0) if flags else options.get("default", ABSENT)
    is_required = (default is ABSENT or default is ...) and "default_factory" not in options
    options |= {
        "required": is_required,
        "default": UNKNOWN if default is ABSENT or default is ... else default,
    }
    options |= _of_hint(walk, hint, options, marker["is_argument"])
    spelt = name.replace("_", "-").lower()
    usual = f"--{spelt}/--no-{spelt}" if options.get("is_flag") else f"--{spelt}"
    declared = [] if marker["is_argument"] else plain_or(tuple(flags)) or [usual]
    option = click.new_option(walk, [name, *declared], marker["is_argument"], **options)
    option.attributes["dest"] = name
    return option


def _of_hint(
    walk: Walk, hint: Value, options: dict[str, Value], is_argument: bool
) -> dict[str, Value]:
    """Click's keywords for a parameter of this type."""
    kind = next((each for each in members_of(hint) if each != NONE_TYPE), hint)
    if isinstance(kind, TypeHint) and kind.origin == External("list"):
        many = {"nargs": -1} if is_argument else {"multiple": True}
        return _of_hint(walk, kind.args[0], options, is_argument) | many
    if isinstance(kind, TypeHint) and kind.origin == External("tuple"):
        return {"type": kind.args}
    if options.keys() & {"parser", "click_type"}:
        return {"type": options.get("parser") or options["click_type"]}
    if kind == External("bool") and not is_argument:
        return {"is_flag": True}
    if kind in (External("int"), External("float")):
        limits = {name: options[name] for name in ("min", "max", "clamp") if name in options}
        return {"type": number_range(kind.name, walk, **limits) if limits else kind}
    return _choices(kind, options) or {"type": kind if kind == External("str") else UNKNOWN}


def _choices(kind: Value, options: dict[str, Value]) -> dict[str, Value]:
    any_case = {
        "<any case>": not truth(options.get("case_sensitive", True)),
        "type": External("str"),
    }
    if isinstance(kind, ClassValue) and kind.kind == "enum":
        values = [plain_or(each.attributes["value"]) for each in kind.members.values()]
        is_text = all(isinstance(each, str) for each in values)
        return any_case | {"choices": tuple(values), "<enum>": kind} if is_text else {}
    is_literal = isinstance(kind, TypeHint) and kind.origin == External("typing.Literal")
    return (
        any_case | {"choices": kind.args}
        if is_literal and all(type(e) is str for e in kind.args)
        else {}
    )
