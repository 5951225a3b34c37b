"""Pydantic's checks: choices, bounds, simple types and validators."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from errorkb.preflight.library.hints import LITERAL, NONE_TYPE, is_hint, members_of, without_extras
from errorkb.preflight.library.registry import stands_for
from errorkb.preflight.model.access import class_attribute
from errorkb.preflight.model.containers import new_dict
from errorkb.preflight.model.failing import lineage_of, throw_builtin
from errorkb.preflight.model.objects import (
    OTHER_KEYWORDS,
    Bound,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Keywords,
    Native,
    RecordField,
    Thrown,
    TypeHint,
)
from errorkb.preflight.model.outcome import Fault, FaultKind
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    ABSENT,
    ASSUMPTIONS,
    SCALARS,
    UNKNOWN,
    DictValue,
    Unknown,
    Value,
    bare,
    plain_or,
    sources_of,
    traced,
    unknown_from,
    wrapped,
)
from errorkb.preflight.nearest import candidates, is_number, nearest_passing
from errorkb.preflight.settings import BOUNDS, bounds_in_words, is_within

FIELD_INFO = External("pydantic.FieldInfo")
_INVALID = lineage_of(External("ValidationError"))
# A field's type, and the things that may add bounds to it.
Declared = tuple[Value, list[Value]]


@stands_for("pydantic.ConfigDict", "pydantic.SettingsConfigDict")
def _config(walk: Walk, **options: Value) -> Value:
    return new_dict(walk, options.items())


def read_options(cls: ClassValue) -> None:
    cls.options |= plain_or(cls.attributes.get("model_config")) or {}


def _marker(kind: str, walk: Walk, *names: Value, mode: Value = "after", **old: Value) -> Value:
    def mark(walk: Walk, function: Value) -> Value:
        function.attributes[kind] = (plain_or(names), "before" if old.get("pre") else mode)
        return function

    return Native(mark)


stands_for("pydantic.field_validator", "pydantic.validator")(partial(_marker, "<field>"))
stands_for("pydantic.model_validator")(partial(_marker, "<model>"))


def _validators(cls: ClassValue, kind: str) -> Iterator[tuple[FunctionValue, Any, str]]:
    methods = {name: each for c in cls.lineage()[::-1] for name, each in c.attributes.items()}
    for each in methods.values():
        if isinstance(each, FunctionValue) and kind in each.attributes:
            names, mode = each.attributes[kind]
            yield each, names, mode


def aliases(cls: ClassValue) -> dict[str, str]:
    declared = ((name, class_attribute(cls.lineage(), name)) for name in cls.all_fields())
    return {
        alias: name
        for name, each in (declared if cls.kind == "pydantic" else ())
        if isinstance(each, Instance) and (alias := plain_or(each.attributes.get("alias")))
    }


def before_model(walk: Walk, cls: ClassValue, given: Keywords) -> Keywords:
    if External("pydantic.BaseSettings") in cls.ancestors:
        given = _from_environment(walk, cls) | given
    for function, _, mode in _validators(cls, "<model>"):
        if mode != "after":
            data = bare(walk.call(function, [cls, new_dict(walk, given.items())], {}))
            is_known = isinstance(data, DictValue) and not data.is_open
            given = {str(k): v for k, v in data.items()} if is_known else {OTHER_KEYWORDS: UNKNOWN}
    return given


def _from_environment(walk: Walk, cls: ClassValue) -> Keywords:
    names = {name: (cls.options.get("env_prefix", "") + name).upper() for name in cls.all_fields()}
    read = partial(walk.call, External("os.getenv"))
    values = {name: read([variable], {}) for name, variable in names.items()}
    return {name: each for name, each in values.items() if bare(each) is not None}


def after_model(walk: Walk, made: Instance, cls: ClassValue) -> None:
    for function, _, mode in _validators(cls, "<model>"):
        if mode == "after":
            walk.call(function, [made], {})


def validated_field(
    walk: Walk, made: Instance, field: RecordField, declared: Declared, value: Value
) -> Value:
    """Each validator wraps those before it, with the field's own type innermost."""
    assert isinstance(made.cls, ClassValue)
    check: Value = Native(partial(_of_type, field, declared))
    for function, names, mode in _validators(made.cls, "<field>"):
        if field.name in (names or ()) or "*" in (names or ()):
            check = Native(partial(_around, Bound(function, (made.cls,)), mode, check))
    return walk.call(check, [value], {})


def _around(validator: Bound, mode: str, inner: Value, walk: Walk, value: Value) -> Value:
    if mode == "after":
        value = walk.call(inner, [value], {})
    result = walk.call(
        validator, [value, inner if mode == "wrap" else UNKNOWN, UNKNOWN][: _arity(validator)], {}
    )
    result = traced(result, sources_of(value))
    return walk.call(inner, [result], {}) if mode == "before" else result


def _arity(validator: Bound) -> int:
    return len(validator.function.node.args.args) - 1


def _of_type(field: RecordField, declared: Declared, walk: Walk, value: Value) -> Value:
    hint, extras = declared
    sources = sources_of(value)
    if any(type(each) is External for each in extras[1:]) or UNKNOWN in extras[1:]:
        return value  # `SkipValidation`, or a validator of a kind that is not followed.
    members = [without_extras(each)[0] for each in members_of(hint)]
    value = _coerced(walk, members, value)
    choices, bounds = choices_of(members), bounds_of(extras)
    data = plain_or(value, ABSENT)
    if sources and (choices or bounds):
        is_known = data is not ABSENT and walk.is_sure
        (walk.outcome.judged if is_known else walk.outcome.unjudged)[field.place] = sources
    if data is not ABSENT and sources and (wanted := _refusal(data, members, choices, bounds)):
        limits = list(bounds.values())
        tried = candidates(data, limits, choices)
        passing = nearest_passing(
            data, tried, lambda new: not _refusal(new, members, choices, bounds)
        )
        message = f"`{field.name}` must be {wanted}, not {data!r}."
        fault = Fault(FaultKind.BAD_VALUE, message, field.place, sources, error_class=_INVALID[0])
        fault.context = walk.frame.context & ASSUMPTIONS
        fault.passing = {e: passing for e in sources if walk.outcome.given.get(e, ABSENT) == data}
        walk.fail(Thrown(_INVALID, message), fault)
        return Unknown(sources)
    return value


def choices_of(members: list[Value]) -> list[Any]:
    if not all(is_hint(each, LITERAL) or each == NONE_TYPE for each in members):
        return []
    found = [plain_or(each.args) for each in members if isinstance(each, TypeHint)]
    return [] if None in found else [choice for each in found for choice in each]


def bounds_of(extras: list[Value]) -> dict[str, float]:
    infos = [each.attributes for each in extras if isinstance(each, Instance)]
    limits = {name: plain_or(each.get(name)) for each in infos for name in BOUNDS if name in each}
    return {name: each for name, each in limits.items() if is_number(each)}


def _refusal(data: Any, members: list[Value], choices: list[Any], bounds: dict[str, float]) -> str:
    """What the value would have to be, if it is not."""
    if data is None:
        return ""
    if choices and data not in choices:
        return "one of " + ", ".join(map(str, choices))
    if is_number(data) and not is_within(data, bounds):
        return bounds_in_words(bounds)
    if _only(members, "int", "float") and isinstance(data, str | list | dict):
        return "a number"
    return ""


def _only(members: list[Value], *names: str) -> bool:
    return all(type(e) is External and e.name in (*names, "NoneType") for e in members)


def _coerced(walk: Walk, members: list[Value], value: Value) -> Value:
    data = bare(value)
    classes = [each for each in members if isinstance(each, ClassValue)]
    if type(data) is DictValue and len(classes) == 1 and classes[0].kind != "enum":
        takes_dict = any(isinstance(each, TypeHint) for each in members)
        return unknown_from(value) if takes_dict else validated_record(walk, classes[0], value)
    if type(data) in SCALARS and data is not None and any(e.kind == "enum" for e in classes):
        is_only = len(members) - (NONE_TYPE in members) == 1
        # Pydantic takes "2" for the member 2.
        is_member = data in [each.attributes["value"] for each in classes[0].members.values()]
        given = value if is_member or type(data) is not str else _number(data)
        given = traced(given, sources_of(value))
        return walk.call(classes[0], [given], {}) if is_only else unknown_from(value)
    if type(data) is str and _only(members, "int", "float"):
        return traced(_number(data), sources_of(value))
    if type(data) is str and not any(is_hint(e, LITERAL) or e == External("str") for e in members):
        return unknown_from(value)
    return value


def _number(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            pass
    return text


@stands_for("pydantic.BaseModel.model_validate")
def validated_record(walk: Walk, cls: Value, data: Value) -> Value:
    table = bare(data)
    if type(table) is not DictValue or table.is_open:
        return unknown_from(data)
    keywords = {str(key): traced(each, sources_of(data)) for key, each in table.items()}
    return traced(walk.call(cls, [], keywords), sources_of(data))


@stands_for("pydantic.TypeAdapter.__init__")
def _adapter(walk: Walk, adapter: Instance, cls: Value) -> None:
    adapter.attributes["cls"] = cls


@stands_for("pydantic.TypeAdapter.validate_json", "pydantic.BaseModel.model_validate_json")
def _validate_json(walk: Walk, owner: Value, text: Value) -> Value:
    cls = bare(owner.attributes["cls"]) if isinstance(owner, Instance) else owner
    try:
        data = json.loads(bare(text))
    except json.JSONDecodeError as error:
        throw_builtin(walk, "ValidationError", f"Invalid JSON: {error}", sources_of(text))
        return unknown_from(text)
    if not isinstance(cls, ClassValue):
        return unknown_from(text)
    if not isinstance(data, dict):
        throw_builtin(walk, "ValidationError", "It must be a JSON object.", sources_of(text))
    return validated_record(walk, cls, wrapped(data, walk.region, sources_of(text)))
