"""Dataclasses and pydantic models: classes whose fields are their constructor's parameters."""

from collections.abc import Sequence

from errorkb.preflight.library import validation
from errorkb.preflight.library.hints import INIT_VAR, hint_of, is_hint, without_extras
from errorkb.preflight.library.registry import stands_for
from errorkb.preflight.model.access import class_attribute, set_attribute
from errorkb.preflight.model.containers import like, new_dict
from errorkb.preflight.model.failing import throw_builtin
from errorkb.preflight.model.objects import (
    OTHER_KEYWORDS,
    ClassValue,
    Deferred,
    External,
    Instance,
    Keywords,
    Native,
    RecordField,
)
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    ABSENT,
    MARKS,
    NO_SOURCES,
    UNKNOWN,
    DictValue,
    Perhaps,
    Sources,
    Unknown,
    Value,
    bare,
    held,
    joined,
    plain_or,
    sources_of,
    traced,
)

MISSING = External("dataclasses.MISSING")
_SMALL_RECORD = 6
_FIELD = External("dataclasses.Field")


def _is_a(value: Value, cls: External) -> bool:
    return isinstance(value, Instance) and value.cls == cls


@stands_for("dataclasses.dataclass", "attrs.define", "attr.define", "attrs.frozen")
def _dataclass(walk: Walk, cls: Value = None, **options: Value) -> Value:
    if cls is None:
        return Native(_dataclass)
    bare(cls).kind = "dataclass"
    return cls


@stands_for("pydantic.dataclasses.dataclass")
def _pydantic_dataclass(walk: Walk, cls: Value = None, config: Value = None, **_: Value) -> Value:
    if cls is None:
        return Native(lambda walk, cls: _pydantic_dataclass(walk, cls, config))
    bare(cls).kind = "pydantic"
    bare(cls).options |= plain_or(config) or {}
    return cls


@stands_for("dataclasses.field", "attrs.field", "attr.field", "msgspec.field")
def _field(walk: Walk, **options: Value) -> Value:
    usual = {"default": MISSING, "default_factory": options.get("factory", MISSING), "init": True}
    return Instance(_FIELD, walk.region, **usual | {"metadata": DictValue()} | options)


@stands_for("pydantic.Field")
def _pydantic_field(walk: Walk, default: Value = MISSING, **options: Value) -> Value:
    usual = {"default": MISSING if default is ... else default, "default_factory": None}
    return Instance(validation.FIELD_INFO, walk.region, **usual | {"init": None} | options)


def class_default(declared: Value) -> Value:
    """What a class's attribute holds once the decorator has seen to its `field(…)`."""
    if _is_a(declared, _FIELD) or _is_a(declared, validation.FIELD_INFO):
        default = declared.attributes["default"]
        return UNKNOWN if default is MISSING or default == MISSING else default
    return declared


def _class_of(record: Value) -> Value:
    return bare(record).cls if isinstance(bare(record), Instance) else bare(record)


@stands_for("dataclasses.is_dataclass")
def _is_dataclass(walk: Walk, record: Value) -> Value:
    cls = _class_of(record)
    if isinstance(cls, ClassValue):
        return cls.kind in ("dataclass", "pydantic")
    return UNKNOWN if type(cls) is Unknown else False


@stands_for("dataclasses.fields")
def _fields(walk: Walk, record: Value) -> Value:
    cls = _class_of(record)
    if (cls.name, cls.place) not in walk.singletons:
        fields = [each for each in cls.all_fields().values() if not _is_init_only(walk, each)]
        walk.singletons[cls.name, cls.place] = tuple(_described(walk, cls, e) for e in fields)
    return walk.singletons[cls.name, cls.place]


def _is_init_only(walk: Walk, field: RecordField) -> bool:
    outer = getattr(field.node.annotation, "value", None)
    is_spelt_so = "InitVar" in (getattr(outer, "id", ""), getattr(outer, "attr", ""))
    return is_spelt_so and is_hint(hint_of(walk, field), INIT_VAR)


def _described(walk: Walk, cls: ClassValue, field: RecordField) -> Instance:
    declared = class_attribute(cls.lineage(), field.name)
    if not _is_a(declared, _FIELD):
        declared = _field(walk, default=MISSING if declared is ABSENT else declared)
    known = {"name": field.name, "type": Deferred(lambda: hint_of(walk, field))}
    return Instance(_FIELD, walk.region, **declared.attributes | known)


@stands_for("dataclasses.asdict", "pydantic.BaseModel.model_dump", "pydantic.BaseModel.dict")
def _as_dict(walk: Walk, record: Value) -> Value:
    record = bare(record)
    values = ((name, record.attributes.get(name, UNKNOWN)) for name in record.cls.all_fields())
    return new_dict(walk, (like(each, (name, _dumped(walk, held(each)))) for name, each in values))


def _dumped(walk: Walk, value: Value) -> Value:
    walk.step()
    return _as_dict(walk, value) if _is_dataclass(walk, value) is True else value


@stands_for("dataclasses.replace")
def _replace(walk: Walk, record: Value, /, **changes: Value) -> Value:
    made = Instance(bare(record).cls, walk.region, **bare(record).attributes)
    for name, value in changes.items():
        set_attribute(walk, made, name, value)
    return made


@stands_for("pydantic.BaseModel.__init__", "pydantic.BaseSettings.__init__")
def _initialise(walk: Walk, made: Instance, /, **keywords: Value) -> None:
    construct(walk, made, [], keywords)


def construct(walk: Walk, made: Instance, args: Sequence[Value], keywords: Keywords) -> None:
    cls = made.cls
    assert isinstance(cls, ClassValue)
    fields = cls.all_fields()
    given = dict(zip(fields, args, strict=False)) | keywords
    if cls.kind == "pydantic":
        given = validation.before_model(walk, cls, given)
    _refuse_other_keywords(walk, cls, given)
    init_only, builders = [], _built_by(walk, given)
    for name, field in fields.items():
        value = _field_value(walk, made, field, given)
        value = traced(value, builders) if value is None and name not in given else value
        if _is_init_only(walk, field):
            init_only.append(UNKNOWN if value is ABSENT else value)
        elif value is not ABSENT:
            made.attributes[name] = value
    for hook, hook_args in (("__post_init__", init_only), ("model_post_init", [None])):
        if class_attribute(cls.lineage(), hook) is not ABSENT:
            walk.call(walk.attribute(made, hook), hook_args, {})
    if cls.kind == "pydantic":
        validation.after_model(walk, made, cls)


def _built_by(walk: Walk, given: Keywords) -> Sources:
    """The one or two flags that a small record is made from. A field that it lacks is theirs."""
    flags = sources_of(*given.values()) - {*walk.stand_ins.model_flags}
    used = flags.intersection(walk.outcome.given)
    return used if len(given) <= _SMALL_RECORD and len(used) <= 2 else NO_SOURCES


def _refuse_other_keywords(walk: Walk, cls: ClassValue, given: Keywords) -> None:
    if cls.kind == "pydantic" and cls.options.get("extra") != "forbid":
        return
    if not all(isinstance(each, ClassValue) for each in cls.ancestors) and cls.kind != "pydantic":
        return
    known = {*cls.all_fields(), OTHER_KEYWORDS, *validation.aliases(cls)}
    for name, value in given.items():
        if name not in known and type(value) is not Perhaps and sources_of(value):
            kind = "ValidationError" if cls.kind == "pydantic" else "TypeError"
            throw_builtin(walk, kind, f"{cls.name} has no field `{name}`.", sources_of(value))


def _field_value(walk: Walk, made: Instance, field: RecordField, given: Keywords) -> Value:
    cls = made.cls
    assert isinstance(cls, ClassValue)
    declared = class_attribute(cls.lineage(), field.name)
    value = given.get(field.name, UNKNOWN if OTHER_KEYWORDS in given else ABSENT)
    if value is ABSENT or type(value) is Perhaps:
        value = joined(held(value), _default(walk, declared))
        return UNKNOWN if validation.aliases(cls).keys() & given.keys() else value
    settings = sources_of(value) - MARKS
    if len(settings := settings & {"--" + field.name.replace("_", "-")} or settings) == 1:
        walk.outcome.fields[min(settings)].append((field, declared))
    if cls.kind != "pydantic":
        return value
    hint, extras = without_extras(hint_of(walk, field))
    checked = validation.validated_field(walk, made, field, (hint, [declared, *extras]), value)
    return traced(checked, sources_of(value))


def _default(walk: Walk, declared: Value) -> Value:
    if not _is_a(declared, _FIELD) and not _is_a(declared, validation.FIELD_INFO):
        return declared
    default, factory = declared.attributes["default"], declared.attributes["default_factory"]
    if type(default) is not External or default != MISSING:
        return _default(walk, default)
    is_missing = factory is None or (type(factory) is External and factory == MISSING)
    return ABSENT if is_missing else walk.call(factory, [], {})
