"""Building and running Click's commands."""

from functools import partial

from errorkb.preflight.library.registry import constant, stands_for
from errorkb.preflight.model.containers import items_of, new_dict, new_list
from errorkb.preflight.model.failing import end_program, lineage_of, throw
from errorkb.preflight.model.logic import truth
from errorkb.preflight.model.objects import (
    OTHER_KEYWORDS,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Native,
    Thrown,
)
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    UNKNOWN,
    DictValue,
    ListValue,
    Unknown,
    Value,
    bare,
    plain_or,
)
from errorkb.preflight.parsers import reading
from errorkb.preflight.parsers.click_types import convert
from errorkb.preflight.parsers.options import KIND, NEGATIONS, PLACE, ParserOption, options_in
from errorkb.preflight.parsers.words import Dealt, Dialect, Use

COMMAND = External("click.Command")
# On a function: the options that its decorators have declared, and what it is passed first.
PARAMETERS = "<parameters>"
PASSED = "<passed>"
# A command's class that has one of these may accept more than its decorators say.
_OWN_PARSING = ("__init__", "parse_args", "get_params", "make_context", "make_parser", "main")


def new_option(
    walk: Walk, declarations: list[str], is_argument: bool, /, **options: Value
) -> Instance:
    sides = [each.partition("/") for each in declarations if each.startswith("-")]
    flags = [] if is_argument else [each[0].strip() for each in sides]
    negations = [each.partition("/")[2].strip() for each in declarations if "/" in each]
    names = [e for e in declarations if e.isidentifier()] + [e for e in flags if e.startswith("--")]
    dest = [*names, *flags, *declarations][0].lstrip("-").replace("-", "_").lower()
    kind = _kind(options, bool(negations))
    count = plain_or(options.get("nargs"))
    if is_argument:
        options.setdefault("required", options.get("default") is None and count != -1)
        count = (
            {-1: "*", 1: None}.get(count, count)
            if truth(options["required"])
            else {-1: "*", 1: "?", None: "?"}.get(count, count)
        )
    elif "flag_value" in options and kind == "store":
        count = "?"
    if type(bare(options.get("type"))) is tuple:
        count = len(bare(options["type"]))
    known = {"option_strings": ListValue(flags + negations), "nargs": None if count == 1 else count}
    known |= {"dest": dest, "name": dest, KIND: kind, NEGATIONS: negations, PLACE: walk.place}
    action = Instance(External("click.Option"), walk.region, **options | known)
    if isinstance(kind_of_value := bare(options.get("type")), Instance):
        action.attributes |= {
            k: v for k, v in kind_of_value.attributes.items() if k in ("choices", "<any case>")
        }
    if OTHER_KEYWORDS in options:
        action.attributes |= {"nargs": UNKNOWN, "default": UNKNOWN}
    return action


def _kind(options: dict[str, Value], has_negation: bool) -> str:
    if truth(options.get("count")):
        return "count"
    if "flag_value" in options and options.get("is_flag") is not False:
        return "store_const"
    return "boolean" if has_negation or truth(options.get("is_flag")) else "store"


def _declare(is_argument: bool, walk: Walk, /, *declarations: Value, **options: Value) -> Value:
    names = plain_or(declarations)
    option = new_option(walk, list(names), is_argument, **options) if names else UNKNOWN
    return Native(partial(_attach, option))


def _attach(option: Value, walk: Walk, target: Value) -> Value:
    slots = bare(target).attributes
    slots.setdefault("_actions" if "_actions" in slots else PARAMETERS, ListValue()).insert(
        0, option
    )
    return target


def _ending_option(usual: str, walk: Walk, /, *declarations: Value, **options: Value) -> Value:
    flags = [each for each in map(plain_or, declarations) if str(each).startswith("-")]
    option = new_option(walk, flags or [usual], False, expose_value=False)
    option.attributes[KIND] = "help"
    return Native(partial(_attach, option))


def _passing(what: str, walk: Walk, function: Value) -> Value:
    function.attributes[PASSED] = what
    return function


stands_for("click.option")(partial(_declare, False))
stands_for("click.argument")(partial(_declare, True))
stands_for("click.version_option")(partial(_ending_option, "--version"))
stands_for("click.help_option")(partial(_ending_option, "--help"))
stands_for("click.pass_context")(partial(_passing, "context"))
stands_for("click.pass_obj")(partial(_passing, "object"))
constant("click.UNPROCESSED", lambda walk: External("str"))


def new_command(walk: Walk, function: Value, is_group: bool, options: dict[str, Value]) -> Instance:
    declared = (
        function.attributes.get(PARAMETERS, ()) if isinstance(function, FunctionValue) else ()
    )
    settings = plain_or(options.get("context_settings") or DictValue())
    command = Instance(COMMAND, walk.region, callback=function, settings=settings or {})
    command.attributes |= {
        "_actions": ListValue(declared),
        "commands": DictValue() if is_group else None,
    }
    command.attributes["name"] = (
        plain_or(options.get("name"))
        or getattr(function, "name", "").strip("_").replace("_", "-").lower()
    )
    walk.call(
        _ending_option("--help", walk, *(settings or {}).get("help_option_names", ())),
        [command],
        {},
    )
    cls = bare(options.get("cls"))
    is_plain = isinstance(cls, ClassValue) and not any(
        n in c.attributes for c in cls.lineage() for n in _OWN_PARSING
    )
    if (
        settings is None
        or "token_normalize_func" in settings
        or "params" in options
        or not (cls is None or is_plain)
    ):
        command.attributes["_actions"].append(UNKNOWN)
    return command


def _command(
    is_group: bool, walk: Walk, name: Value = None, cls: Value = None, **options: Value
) -> Value:
    if isinstance(name, FunctionValue):
        return new_command(walk, name, is_group, {})
    options |= {"name": name, "cls": cls}
    return Native(lambda walk, function: new_command(walk, bare(function), is_group, options))


def _subcommand(
    is_group: bool, walk: Walk, group: Instance, /, *args: Value, **options: Value
) -> Value:
    made = _command(is_group, walk, *args, **options)
    if isinstance(made, Instance):
        return _add_command(walk, group, made)
    return Native(lambda walk, function: _add_command(walk, group, walk.call(made, [function], {})))


stands_for("click.command")(partial(_command, False))
stands_for("click.group")(partial(_command, True))
stands_for("click.Command.command")(partial(_subcommand, False))
stands_for("click.Command.group")(partial(_subcommand, True))


@stands_for("click.Command.add_command")
def _add_command(walk: Walk, group: Instance, cmd: Value, name: Value = None) -> Value:
    group.attributes["commands"][plain_or(name) or bare(cmd).attributes["name"]] = bare(cmd)
    return cmd


@stands_for("click.Context.exit")
def _exit(walk: Walk, context: Instance, code: Value = 0) -> None:
    end_program(walk, code)


@stands_for("click.Context.fail", "click.ParamType.fail")
def _fail(walk: Walk, owner: Instance, message: Value, *args: Value, **_: Value) -> None:
    throw(walk, Thrown(lineage_of(External("UsageError")), message))


@stands_for("click.Command.__call__", "click.Command.main")
def main(walk: Walk, command: Instance, args: Value = None, *_: Value, **options: Value) -> Value:
    words = plain_or(
        args
        if args is not None
        else ListValue(items_of(walk.attribute(External("sys"), "argv"))[1:])
    )
    if words is not None:
        prefix = plain_or(options.get("auto_envvar_prefix"))
        _run(walk, command, list(words), {"auto_envvar_prefix": prefix} if prefix else {})
    return None


def _run(walk: Walk, command: Instance, words: list[str], inherited: dict[str, Value]) -> None:
    settings, commands = inherited | command.attributes["settings"], command.attributes["commands"]
    if commands is not None:
        rest = {"dest": "<subcommand>", KIND: "parsers", "nargs": "*"}
        command.attributes["_actions"].append(Instance(COMMAND, walk.region, **rest))
    is_lenient = settings.get("ignore_unknown_options") or settings.get("allow_extra_args")
    dealt = reading.dealt_out(walk, command, words, Dialect(False, True, not is_lenient))
    chosen = next((each.values for each in dealt.uses if each.option[KIND] == "parsers"), [])
    context = Instance(External("click.Context"), walk.region, resilient_parsing=False)
    context.attributes["invoked_subcommand"] = chosen[0] if chosen else None
    values = _values(walk, command, dealt, context, settings.get("auto_envvar_prefix"))
    context.attributes["params"] = new_dict(walk, values.items())
    if isinstance(callback := command.attributes["callback"], FunctionValue):
        passed = callback.attributes.get(PASSED)
        values |= dict.fromkeys(callback.attributes.get("<contexts>", ()), context)
        walk.call(callback, [context if passed == "context" else UNKNOWN] * bool(passed), values)
    if commands is not None and not chosen:
        walk.outcome.further_subcommands = list(commands)
    # Another module may add subcommands as it is imported, so a missing one is no fault.
    elif chosen and (inner := reading.chosen_subcommand(walk, commands, chosen[0], False)):
        _run(walk, inner, chosen[1:], {})


def _values(
    walk: Walk, command: Instance, dealt: Dealt, context: Instance, prefix: str | None
) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for option in options_in(command):
        if option[KIND] in ("parsers", "help"):
            continue
        uses = [each for each in dealt.uses if each.option.action is option.action]
        if uses:
            value = reading.note_given(walk, option, _given(walk, option, uses))
        elif option["dest"] in values:
            continue
        else:
            value = _not_given(walk, option, dealt, prefix)
        if option["callback"] is not None:
            with reading.handling(walk, option):
                value = _called_back(walk, option, context, value)
        if truth(option.action.attributes.get("expose_value", True)):
            values[option["dest"]] = value
    return values


def _called_back(walk: Walk, option: ParserOption, context: Instance, value: Value) -> Value:
    callback = option["callback"]
    count = len(callback.node.args.args) if isinstance(callback, FunctionValue) else 3
    args = {1: [value], 2: [context, value]}.get(count, [context, option.action, value])
    return walk.call(callback, args, {})


def _given(walk: Walk, option: ParserOption, uses: list[Use]) -> Value:
    if option[KIND] == "count":
        return len(uses)
    values = [_one_use(walk, each) for each in uses]
    return tuple(values) if truth(option["multiple"]) else values[-1]


def _one_use(walk: Walk, use: Use) -> Value:
    option = use.option
    if option[KIND] == "boolean":
        return use.spelling not in option[NEGATIONS] and (
            bool(option[NEGATIONS]) or not truth(option["default"])
        )
    if option.is_vague or not use.values:
        return option["flag_value"] if option["flag_value"] is not None else Unknown()
    values = [
        reading.converted(walk, option, each, partial(convert, walk, option)) for each in use.values
    ]
    if option["<enum>"]:
        values = [
            walk.call(option["<enum>"], [e], {}) if not truth(option["<any case>"]) else Unknown()
            for e in values
        ]
    return values[0] if option["nargs"] in (None, "?") else tuple(new_list(walk, values))


def _not_given(walk: Walk, option: ParserOption, dealt: Dealt, prefix: str | None) -> Value:
    named = plain_or(option["envvar"]) or ([f"{prefix}_{option['dest']}".upper()] if prefix else [])
    for variable in [named] if isinstance(named, str) else named:
        walk.outcome.variables_read.add(variable)
        if variable in walk.input.environment:
            return Unknown(frozenset({variable, option.name}))
    default = option["default"]
    if option["prompt"] or isinstance(default, FunctionValue):
        return Unknown(reading.only(option.name))
    if option[KIND] == "store_const" and truth(default):
        default = option["flag_value"]
    elif default is None:
        is_many = truth(option["multiple"]) or option["nargs"] == "*"
        usual = (
            {"count": 0, "boolean": False}.get(option[KIND])
            if "default" not in option.action.attributes
            else None
        )
        default = () if is_many else usual
    elif type(default) is str and option["type"] is not None and option.choices is None:
        default = default if option["type"] == External("str") else UNKNOWN
    return reading.value_when_missing(walk, option, dealt, default)
