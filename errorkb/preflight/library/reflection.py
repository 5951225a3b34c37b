"""Built-ins that look at objects: `getattr`, `isinstance`, `super` and copying."""

from errorkb.preflight.library.hints import NONE_TYPE, members_of
from errorkb.preflight.library.models import MODEL_CONFIG
from errorkb.preflight.library.registry import stands_for
from errorkb.preflight.model import logic
from errorkb.preflight.model.access import blur, set_attribute
from errorkb.preflight.model.containers import like
from errorkb.preflight.model.objects import (
    Bound,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    Native,
    SuperValue,
    TypeHint,
)
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    ABSENT,
    MODEL,
    SCALARS,
    UNKNOWN,
    DictValue,
    IteratorValue,
    ListValue,
    Perhaps,
    SetValue,
    Traced,
    Unknown,
    Value,
    bare,
    held,
    joined,
    options_of,
    sources_of,
    traced,
    unknown_from,
)

_TYPE_NAMES: dict[type, str] = {
    ListValue: "list",
    SetValue: "set",
    DictValue: "dict",
    tuple: "tuple",
}
_TYPE_NAMES |= {each: each.__name__ for each in SCALARS}
# What else a value of each built-in type is an instance of.
_ALSO = {
    "bool": {"int", "Number", "Integral", "Real"},
    "int": {"Number", "Integral", "Real"},
    "float": {"Number", "Real"},
    "str": {"Sequence", "Iterable"},
    "list": {"Sequence", "Iterable", "List"},
    "tuple": {"Sequence", "Iterable"},
    "set": {"frozenset", "Iterable"},
    "dict": {"Mapping", "MutableMapping", "Iterable", "Dict"},
}


def _may_lack(owner: Value, name: str) -> bool:
    return isinstance(owner, Instance) and type(owner.attributes.get(name)) is Perhaps


@stands_for("getattr", "object.__getattribute__")
def _getattr(walk: Walk, owner: Value, name: Value, default: Value = UNKNOWN) -> Value:
    if type(bare(name)) is not str:
        return unknown_from(name)
    found = walk.attribute(owner, bare(name))
    if found is ABSENT and getattr(bare(owner), "cls", None) == MODEL_CONFIG:
        return traced(default, frozenset({MODEL}))
    if found is ABSENT or _may_lack(bare(owner), bare(name)):
        return joined(found, default)
    return UNKNOWN if type(found) is External and default is not UNKNOWN else found


@stands_for("hasattr")
def _hasattr(walk: Walk, owner: Value, name: Value) -> Value:
    inner, text = bare(owner), bare(name)
    if isinstance(inner, Instance) and text in inner.attributes:
        return logic.answer_from(None if _may_lack(inner, text) else True)
    found = walk.attribute(owner, text) if type(text) is str else UNKNOWN
    is_hidden = type(found) in (Unknown, External)
    return logic.answer_from(None if is_hidden else found is not ABSENT, owner)


@stands_for("setattr", "object.__setattr__")
def _setattr(walk: Walk, owner: Value, name: Value, value: Value) -> None:
    for option in options_of(name):
        if type(option) is str:
            set_attribute(walk, owner, option, value, surely=type(name) is not Unknown)
        elif isinstance(inner := bare(owner), Instance):
            blur(inner, list(inner.attributes))
            inner.is_open = True


@stands_for("vars")
def _vars(walk: Walk, owner: Value) -> Value:
    table = DictValue(bare(owner).attributes.items(), walk.region)
    table.is_open = bare(owner).is_open
    # From now on the two are one, as in Python.
    bare(owner).attributes, table.region = table, bare(owner).region
    return table


@stands_for("type")
def _type(walk: Walk, value: Value) -> Value:
    value = bare(value)
    if isinstance(value, Instance):
        return UNKNOWN if value.cls == MODEL_CONFIG else value.cls
    return External(_TYPE_NAMES[type(value)]) if type(value) in _TYPE_NAMES else UNKNOWN


@stands_for("isinstance")
def _isinstance(walk: Walk, value: Value, classes: Value) -> Value:
    wanted = _flattened(bare(classes))
    answers = (logic.any_of(_is_instance(e, cls) for cls in wanted) for e in options_of(value))
    return logic.answer_from(logic.agreed(answers), value)


def _flattened(classes: Value) -> list[Value]:
    if type(classes) is tuple:
        return [cls for each in classes for cls in _flattened(bare(each))]
    return [NONE_TYPE if each is None else each for each in members_of(classes)]


def _is_instance(value: Value, cls: Value) -> bool | None:
    if not isinstance(cls, ClassValue | External):
        return None
    name = cls.name.rpartition(".")[2]
    if type(value) in _TYPE_NAMES:
        own = _TYPE_NAMES[type(value)]
        return isinstance(cls, External) and name in {own, "object", *_ALSO.get(own, ())}
    if isinstance(value, Instance):
        if value.cls == MODEL_CONFIG and name not in logic.BUILTIN_TYPES:
            return name.lower() == "pretrainedconfig" or None
        return _derives(value.cls, cls)
    if isinstance(value, ClassValue):
        return name == "type"
    is_plain = isinstance(value, FunctionValue | TypeHint) and name in logic.BUILTIN_TYPES
    return False if is_plain else None


def _derives(cls: Value, base: Value) -> bool | None:
    classes = [cls, *cls.ancestors] if isinstance(cls, ClassValue) else [cls]
    if any(logic.identical(each, base) for each in classes):
        return True
    hidden = [each for each in classes if not isinstance(each, ClassValue)]
    if isinstance(base, ClassValue):
        return None if any(type(each) is Unknown for each in hidden) else False
    is_plain = all(
        isinstance(e, External)
        and (logic.is_symbol(e) or "pydantic" in e.name or "enum" in e.name or "<" in e.name)
        for e in hidden
    )
    return False if is_plain and not base.name.startswith(("collections", "enum")) else None


@stands_for("issubclass")
def _issubclass(walk: Walk, cls: Value, bases: Value) -> Value:
    return logic.answer_from(logic.any_of(_derives(bare(cls), e) for e in _flattened(bare(bases))))


@stands_for("callable")
def _callable(walk: Walk, value: Value) -> Value:
    if isinstance(bare(value), FunctionValue | ClassValue | Bound | Native):
        return True
    return logic.answer_from(False if type(bare(value)) in _TYPE_NAMES else None, value)


@stands_for("super")
def _super(walk: Walk, cls: Value = None, receiver: Value = None) -> Value:
    function = walk.frame.function
    if cls is None and function and function.owner:
        first = (function.node.args.posonlyargs + function.node.args.args)[0].arg
        cls, receiver = function.owner, walk.frame.variables.attributes[first]
    return SuperValue(cls, bare(receiver)) if isinstance(cls, ClassValue) else UNKNOWN


@stands_for("copy.copy")
def _copy(walk: Walk, value: Value) -> Value:
    return _copied(walk, value, 1)


@stands_for("copy.deepcopy")
def _deepcopy(walk: Walk, value: Value) -> Value:
    return _copied(walk, value, 4)


def _copied(walk: Walk, value: Value, depth: int) -> Value:
    kind = type(value)
    if kind in SCALARS or not depth:
        return value
    if kind is Traced or kind is Perhaps:
        return like(value, traced(_copied(walk, bare(held(value)), depth), sources_of(held(value))))
    if kind in (ListValue, SetValue, IteratorValue):
        walk.step(len(value) // 16)
        return kind((_copied(walk, each, depth - 1) for each in value), walk.region)
    if kind is not DictValue and kind is not Instance:
        return value
    slots = value if kind is DictValue else value.attributes
    walk.step(1 + len(slots) // 16)
    pairs = {key: _copied(walk, each, depth - 1) for key, each in slots.items()}
    made: Value = (
        DictValue(pairs.items(), walk.region)
        if kind is DictValue
        else Instance(value.cls, walk.region, **pairs)
    )
    made.is_open = value.is_open
    return made
