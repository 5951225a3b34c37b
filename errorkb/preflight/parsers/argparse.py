"""Building and running an argparse parser."""

from functools import partial

from errorkb.preflight.library.registry import constant, stands_for
from errorkb.preflight.model.access import set_attribute
from errorkb.preflight.model.containers import items_of, new_list
from errorkb.preflight.model.failing import end_program, throw
from errorkb.preflight.model.logic import is_exact, truth
from errorkb.preflight.model.objects import (
    OTHER_KEYWORDS,
    ClassValue,
    External,
    Instance,
    SourceLine,
    Thrown,
)
from errorkb.preflight.model.state import CLEAN_EXIT, RaisedError, Walk
from errorkb.preflight.model.values import (
    ABSENT,
    UNKNOWN,
    DictValue,
    ListValue,
    Perhaps,
    Unknown,
    Value,
    bare,
    held,
    joined,
    plain_or,
    traced,
    unknown_from,
)
from errorkb.preflight.parsers import reading
from errorkb.preflight.parsers.options import (
    EXCLUSIVE,
    KIND,
    NEGATIONS,
    PLACE,
    UNUSED,
    ParserOption,
    may_have_more,
    options_in,
)
from errorkb.preflight.parsers.words import REMAINDER, Dealt, Dialect, Use

SUPPRESS = "==SUPPRESS=="
_NAMESPACE = External("argparse.Namespace")
_GROUP = External("argparse._ArgumentGroup")
_DEFAULTS = "<defaults>"

_CONSTANTS = {"OPTIONAL": "?", "ZERO_OR_MORE": "*", "ONE_OR_MORE": "+"}

for _name, _text in (_CONSTANTS | {"SUPPRESS": SUPPRESS, "REMAINDER": REMAINDER}).items():
    constant(f"argparse.{_name}", partial(lambda text, walk: text, _text))


def _on_containers(name: str) -> tuple[str, ...]:
    return f"argparse.ArgumentParser.{name}", f"argparse._ArgumentGroup.{name}"


@stands_for("argparse.Namespace.__init__", "types.SimpleNamespace.__init__")
def _namespace(walk: Walk, made: Instance, /, **attributes: Value) -> None:
    made.is_open = attributes.pop(OTHER_KEYWORDS, None) is not None
    made.attributes |= attributes


@stands_for("argparse.ArgumentParser.__init__")
def _parser(walk: Walk, parser: Instance, /, *args: Value, **options: Value) -> None:
    parser.attributes |= {
        "_actions": new_list(walk, ()),
        "_action_groups": new_list(walk, ()),
        "_option_string_actions": DictValue((), walk.region),
        _DEFAULTS: DictValue((), walk.region),
        "allow_abbrev": options.get("allow_abbrev", True),
        "argument_default": options.get("argument_default"),
    }
    if truth(options.get("add_help", True)) is not False:
        _add_argument(walk, parser, "-h", "--help", action="help", default=SUPPRESS)
    if {"prefix_chars", "fromfile_prefix_chars", OTHER_KEYWORDS} & options.keys():
        parser.attributes["_actions"].append(UNKNOWN)
    for parent in (bare(held(each)) for each in items_of(options.get("parents", ()))):
        is_known = isinstance(parent, Instance)
        parser.attributes["_actions"] += parent.attributes["_actions"] if is_known else [UNKNOWN]
        parser.attributes[_DEFAULTS] |= parent.attributes[_DEFAULTS] if is_known else {}


@stands_for("argparse._ArgumentGroup.__init__")
def _group(walk: Walk, group: Instance, container: Value, /, *args: Value, **_: Value) -> None:
    group.attributes |= bare(container).attributes


@stands_for(*_on_containers("add_argument_group"))
def _add_group(walk: Walk, container: Instance, /, *args: Value, **_: Value) -> Value:
    return Instance(_GROUP, container.region, **container.attributes)


@stands_for(*_on_containers("add_mutually_exclusive_group"))
def _add_exclusive_group(walk: Walk, container: Instance, /, **_: Value) -> Value:
    group = _add_group(walk, container)
    group.attributes[EXCLUSIVE] = group
    return group


@stands_for("argparse.Action.__init__")
def _action(walk: Walk, action: Instance, /, *args: Value, **options: Value) -> None:
    names = ("option_strings", "dest", "nargs", "const", "default", "type", "choices", "required")
    action.attributes |= dict.fromkeys(names) | dict(zip(names, args, strict=False)) | options


@stands_for(*_on_containers("add_argument"))
def _add_argument(walk: Walk, container: Instance, /, *names: Value, **options: Value) -> Value:
    spellings = plain_or(names)
    if not spellings:
        container.attributes["_actions"].append(UNKNOWN)
        return UNKNOWN
    options = {k: joined(held(v), UNKNOWN) if type(v) is Perhaps else v for k, v in options.items()}
    if options.pop(OTHER_KEYWORDS, None) is not None:
        options = {"nargs": UNKNOWN, "default": UNKNOWN, "action": UNKNOWN} | options
    flags = [each for each in spellings if each.startswith("-")]
    long = [each for each in flags if each.startswith("--")]
    dest = [*long, *flags][0].lstrip("-").replace("-", "_") if flags else spellings[0]
    options = {"dest": dest, "option_strings": new_list(walk, flags)} | options
    if not flags:
        options["required"] = plain_or(options.get("nargs"), "?") not in ("?", "*", REMAINDER)
    action = _new_action(walk, container, bare(options.pop("action", None)) or "store", options)
    action.attributes |= {PLACE: _declared_at(walk), EXCLUSIVE: container.attributes.get(EXCLUSIVE)}
    add_action(container, action)
    return action


def add_action(container: Instance, action: Value) -> None:
    container.attributes["_actions"].append(action)
    for each in ParserOption(action).spellings if isinstance(action, Instance) else ():
        container.attributes["_option_string_actions"][each] = action


def _declared_at(walk: Walk) -> SourceLine:
    """The call of `add_argument`, and not a subclass's own `add_argument` in between."""
    frames = (walk.frame, *walk.callers[::-1])
    frame = next(e for e in frames if not e.function or e.function.name != "add_argument")
    return SourceLine(frame.variables.module.path, frame.line)


def _new_action(
    walk: Walk, container: Instance, kind: Value, options: dict[str, Value]
) -> Instance:
    if kind == External("argparse.BooleanOptionalAction"):
        negations = [f"--no-{e[2:]}" for e in options["option_strings"] if e.startswith("--")]
        options["option_strings"] += negations
        kind, options[NEGATIONS] = "boolean", negations
    usual = {"store_true": False, "store_false": True}.get(plain_or(kind))
    shared = container.attributes[_DEFAULTS].get(
        bare(options["dest"]), container.attributes["argument_default"]
    )
    if shared is not None or usual is not None:
        options.setdefault("default", usual if shared is None else shared)
    action = Instance(
        External(f"argparse._{str(plain_or(kind)).title().replace('_', '')}Action"), walk.region
    )
    if isinstance(kind, ClassValue) and isinstance(
        made := bare(walk.call(kind, [], options)), Instance
    ):
        action, options = made, options | made.attributes
    _action(walk, action, **options)
    action.attributes[KIND] = (
        kind if type(kind) is str else "custom" if action.cls is kind else "unknown"
    )
    if action.attributes[KIND] == "unknown" or (
        action.cls is kind and action.external_bases() != ["argparse.Action"]
    ):
        action.attributes |= {KIND: "unknown", "nargs": UNKNOWN, "default": UNKNOWN}
    return action


@stands_for(*_on_containers("set_defaults"))
def _set_defaults(walk: Walk, parser: Instance, /, **defaults: Value) -> None:
    for name, value in defaults.items():
        walk.store(parser.attributes[_DEFAULTS], name, value)
    for option in options_in(parser):
        if OTHER_KEYWORDS in defaults or option["dest"] in defaults:
            walk.store(option.action, "default", defaults.get(option["dest"], UNKNOWN))


@stands_for("argparse.ArgumentParser.add_subparsers")
def _add_subparsers(walk: Walk, parser: Instance, /, **options: Value) -> Value:
    action = Instance(External("argparse._SubParsersAction"), walk.region)
    _action(walk, action, new_list(walk, ()), options.get("dest", SUPPRESS), "*")
    action.attributes |= {KIND: "parsers", PLACE: walk.place, "choices": DictValue()}
    action.attributes["<class>"] = options.get("parser_class", parser.cls)
    parser.attributes["_actions"].append(action)
    return action


@stands_for("argparse._SubParsersAction.add_parser")
def _add_parser(
    walk: Walk, action: Instance, /, name: Value, aliases: Value = (), **options: Value
) -> Value:
    names = plain_or(ListValue([name, *items_of(aliases)]))
    parser = bare(walk.call(action.attributes["<class>"], [], options))
    if names is None or not isinstance(parser, Instance):
        action.attributes["choices"].is_open = True
        return UNKNOWN
    action.attributes["choices"] |= dict.fromkeys(names, parser)
    if not set(names) & set(walk.input.arguments):
        parser.attributes[UNUSED] = True
    return parser


@stands_for("argparse.ArgumentParser.error")
def _error(walk: Walk, parser: Instance, message: Value) -> None:
    throw(walk, Thrown(CLEAN_EXIT.lineage, message))


@stands_for("argparse.ArgumentParser.exit")
def _exit(walk: Walk, parser: Instance, status: Value = 0, message: Value = None) -> None:
    end_program(walk, message if truth(status) and message else status)


@stands_for("argparse.ArgumentParser.parse_args", "argparse.ArgumentParser.parse_intermixed_args")
def _parse_args(walk: Walk, parser: Instance, args: Value = None, namespace: Value = None) -> Value:
    return _parse_words(walk, parser, args, namespace, strictly=True)[0]


@stands_for("argparse.ArgumentParser.parse_known_args")
def _parse_known_args(
    walk: Walk, parser: Instance, args: Value = None, namespace: Value = None
) -> Value:
    return _parse_words(walk, parser, args, namespace, strictly=False)


def _parse_words(
    walk: Walk, parser: Instance, args: Value, namespace: Value, *, strictly: bool
) -> tuple[Value, Value]:
    if bare(args) is None:
        args = ListValue(items_of(walk.attribute(External("sys"), "argv"))[1:])
    words = plain_or(args)
    # `parse_args([])` asks for the defaults, and is no reading of the command.
    has_more = list(walk.input.arguments) != walk.outcome.subcommands
    if words is None or (not words and walk.outcome.was_parsed and has_more):
        return unknown_from(args), UNKNOWN
    made = bare(namespace) or Instance(_NAMESPACE, walk.region)
    return made, new_list(walk, _parse(walk, parser, list(words), made, strictly))


def _parse(
    walk: Walk, parser: Instance, words: list[str], namespace: Instance, strictly: bool
) -> list[str]:
    dialect = Dialect(truth(parser.attributes["allow_abbrev"]) is not False, False, strictly)
    dealt = reading.dealt_out(walk, parser, words, dialect)
    namespace.is_open |= may_have_more(parser)
    _fill_in_defaults(walk, parser, dealt, namespace)
    for use in dealt.uses:
        if use.option[KIND] == "parsers":
            dealt.left_over += _subcommand(walk, use, namespace, strictly)
        else:
            _apply(walk, parser, use, namespace)
    return dealt.left_over


def _fill_in_defaults(walk: Walk, parser: Instance, dealt: Dealt, namespace: Instance) -> None:
    used = {each.option.name for each in dealt.uses}
    for option in options_in(parser):
        dest, default = option["dest"], option.action.attributes["default"]
        if option[KIND] == "parsers" and option.name not in used:
            walk.outcome.further_subcommands = list(option["choices"])
        if (
            type(dest) is not str
            or SUPPRESS in (dest, bare(default))
            or dest in namespace.attributes
        ):
            continue
        if option.name not in used and option[KIND] != "parsers":
            default = reading.value_when_missing(walk, option, dealt, _typed_default(walk, option))
        namespace.attributes[dest] = default
    namespace.attributes = parser.attributes[_DEFAULTS] | namespace.attributes


def _typed_default(walk: Walk, option: ParserOption) -> Value:
    default = option.action.attributes["default"]
    if default is None and not option.spellings and option["nargs"] in ("*", REMAINDER):
        return new_list(walk, ())
    if type(bare(default)) is not str or option["type"] is None:
        return default
    return walk.call(option["type"], [default], {})


def _subcommand(walk: Walk, use: Use, namespace: Instance, strictly: bool) -> list[str]:
    commands = use.option["choices"]
    parser = reading.chosen_subcommand(walk, commands, use.values[0], is_exact(commands))
    if parser is None:
        raise RaisedError(CLEAN_EXIT, None)
    namespace.attributes[use.option["dest"]] = use.values[0]
    inner = Instance(_NAMESPACE, walk.region)
    left_over = _parse(walk, parser, use.values[1:], inner, strictly)
    namespace.attributes |= inner.attributes
    namespace.is_open |= inner.is_open
    return left_over


def _apply(walk: Walk, parser: Instance, use: Use, namespace: Instance) -> None:
    option = use.option
    value = reading.note_given(walk, option, _value(walk, use))
    if option[KIND] == "custom":
        with reading.handling(walk, option):
            walk.call(option.action, [parser, namespace, value, use.spelling or None], {})
        return
    old = namespace.attributes.get(option["dest"])
    if option[KIND] in ("append", "append_const", "extend"):
        added = items_of(value) if option[KIND] == "extend" else [value]
        value = new_list(walk, [*(items_of(old) if bare(old) else ()), *added])
    elif option[KIND] == "count":
        value = plain_or(old, ABSENT) + 1 if type(bare(old)) is int else 1
    set_attribute(walk, namespace, option["dest"], traced(value, reading.only(option.name)))


def _value(walk: Walk, use: Use) -> Value:
    option, kind = use.option, use.option[KIND]
    if kind in ("store_true", "store_false", "boolean"):
        return kind != "store_false" and use.spelling not in (option[NEGATIONS] or ())
    if option.is_vague:
        return Unknown(reading.only(option.name))
    if kind.endswith("_const") or (option["nargs"] == "?" and not use.values):
        return option["const"]
    convert = option["type"] or External("str")
    values = [
        reading.converted(walk, option, each, lambda word: walk.call(convert, [word], {}))
        for each in use.values
    ]
    return values[0] if values and option["nargs"] in (None, "?") else new_list(walk, values)
