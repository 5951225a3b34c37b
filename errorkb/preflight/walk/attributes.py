"""Reading names and attributes."""

from functools import partial

from errorkb.preflight.library import registry
from errorkb.preflight.library.methods import method_of
from errorkb.preflight.library.records import class_default
from errorkb.preflight.model.access import class_attribute, settled
from errorkb.preflight.model.objects import (
    Bound,
    ClassValue,
    External,
    FunctionValue,
    Instance,
    ModuleValue,
    Native,
    SuperValue,
    Thrown,
    TypeHint,
    Variables,
)
from errorkb.preflight.model.state import RaisedError, Walk
from errorkb.preflight.model.values import (
    ABSENT,
    UNKNOWN,
    Traced,
    Unknown,
    Value,
    bare,
    for_each_option,
    held,
    traced,
)

# Bases that add no attribute that a program would ask for.
_PLAIN_BASES = ("object", "abc.", "typing.", "enum.", "pydantic", "argparse.Namespace")


def variable(walk: Walk, name: str, variables: Variables) -> Value:
    scope: Variables | None = variables
    while scope is not None:
        if name in scope.attributes:
            return held(settled(scope.attributes, name))
        scope = scope.parent
    if variables.module.starred:
        found = _starred(walk, variables.module, name)
        if found is not ABSENT:
            return found
    return registry.builtin(name)


def _starred(walk: Walk, module: ModuleValue, name: str, depth: int = 0) -> Value:
    for other in map(walk.module, module.starred[::-1] if depth < 4 else ()):
        if isinstance(other, ModuleValue):
            found = settled(other.variables.attributes, name)
            found = _starred(walk, other, name, depth + 1) if found is ABSENT else held(found)
            if found is not ABSENT:
                return found
    return ABSENT


def attribute(walk: Walk, owner: Value, name: str) -> Value:
    if type(owner) is Traced:
        # An object's attributes have sources of their own.
        found = attribute(walk, owner.value, name)
        keeps_own = type(owner.value) is Instance or isinstance(owner.value, ClassValue)
        return found if keeps_own else traced(found, owner.sources)
    if isinstance(owner, Instance):
        return _of_instance(walk, owner, name)
    if isinstance(owner, Unknown):
        if not owner.options:
            return Unknown(owner.sources) if owner.sources else UNKNOWN
        return for_each_option(owner, partial(_of_option, walk, name))
    if isinstance(owner, ModuleValue):
        return _of_module(walk, owner, name)
    if isinstance(owner, ClassValue):
        return _of_class(walk, owner, name)
    if isinstance(owner, External):
        return registry.external_attribute(walk, owner, name)
    if isinstance(owner, SuperValue):
        return _inherited(owner, name)
    return _of_other(owner, name)


def _of_option(walk: Walk, name: str, option: Value) -> Value:
    def read() -> Value:
        found = attribute(walk, option, name)
        return UNKNOWN if found is ABSENT else found

    try:
        results = walk.fork([read])
    except RaisedError:
        return UNKNOWN
    return results[0] if results else UNKNOWN


def _of_other(owner: Value, name: str) -> Value:
    if isinstance(owner, FunctionValue):
        return owner.name if name == "__name__" else held(owner.attributes.get(name, UNKNOWN))
    if isinstance(owner, TypeHint):
        module = "builtins" if "." not in getattr(owner.origin, "name", ".") else "typing"
        known = {"__origin__": owner.origin, "__args__": owner.args, "__module__": module}
        return known.get(name, UNKNOWN)
    if isinstance(owner, Thrown):
        return owner.message if name == "message" else UNKNOWN
    return ABSENT if owner is None else method_of(owner, name)


def _of_instance(walk: Walk, owner: Instance, name: str) -> Value:
    if name in owner.attributes:
        return held(settled(owner.attributes, name))
    classes = owner.cls.lineage() if isinstance(owner.cls, ClassValue) else []
    found = class_attribute(classes, name)
    if found is not ABSENT:
        return _bound(walk, found, owner)
    if name == "__class__":
        return owner.cls
    if native := registry.method(owner.external_bases(), name):
        return Bound(native, (owner,))
    if name == "__dict__":
        return walk.call(External("vars"), [owner], {})
    if (fallback := class_attribute(classes, "__getattr__")) is not ABSENT:
        return _quietly(walk, fallback, [owner, name])
    return UNKNOWN if owner.is_open or _has_hidden_base(owner.cls) else ABSENT


def _has_hidden_base(cls: ClassValue | External) -> bool:
    bases = [cls] if isinstance(cls, External) else cls.ancestors
    return any(
        not each.name.startswith((*_PLAIN_BASES, "<"))
        if isinstance(each, External)
        else not isinstance(each, ClassValue)
        for each in bases
    )


def _quietly(walk: Walk, fallback: Value, args: list[Value]) -> Value:
    """Call a `__getattr__`, for which AttributeError is an answer."""
    walk.catchers.append(frozenset({"AttributeError"}))
    try:
        return walk.call(fallback, args, {})
    except RaisedError as error:
        if "AttributeError" not in error.thrown.lineage:
            raise
        return UNKNOWN
    finally:
        walk.catchers.pop()


def _bound(walk: Walk, found: Value, owner: Instance) -> Value:
    function = bare(found)
    if not isinstance(function, FunctionValue) or function.binding == "staticmethod":
        return found
    if function.binding == "property":
        return walk.call(function, [owner], {})
    return Bound(function, (owner.cls if function.binding == "classmethod" else owner,))


def _of_class(walk: Walk, owner: ClassValue, name: str) -> Value:
    if name in owner.members:
        return owner.members[name]
    found = class_attribute(owner.lineage(), name)
    if isinstance(found, FunctionValue) and found.binding == "classmethod":
        return Bound(found, (owner,))
    if found is not ABSENT:
        return class_default(found)
    if name in ("__name__", "__qualname__", "__module__"):
        return owner.module if name == "__module__" else owner.name
    return registry.class_attribute(walk, owner, name)


def _inherited(owner: SuperValue, name: str) -> Value:
    receiver = owner.receiver
    cls = receiver.cls if isinstance(receiver, Instance) else receiver
    order = [cls, *cls.ancestors] if isinstance(cls, ClassValue) else []
    if not any(each is owner.after for each in order):
        return UNKNOWN
    later = order[order.index(owner.after) + 1 :]
    found = class_attribute((each for each in later if isinstance(each, ClassValue)), name)
    if isinstance(found, FunctionValue) and found.binding != "property":
        first = {"classmethod": (cls,), "staticmethod": ()}.get(found.binding, (receiver,))
        return Bound(found, first)
    native = registry.method([each.name for each in later if isinstance(each, External)], name)
    return Bound(native, (receiver,)) if isinstance(native, Native) else UNKNOWN


def _of_module(walk: Walk, module: ModuleValue, name: str) -> Value:
    if name in walk.stand_ins.unknown:
        return UNKNOWN
    own = module.variables.attributes
    found = held(settled(own, name))
    # `from . import tools` in a package's own `__init__` refers to itself while it is worked out.
    if found is ABSENT or found is UNKNOWN:
        inner = walk.module(f"{module.name}.{name}")
        if isinstance(inner, ModuleValue):
            return inner
    if found is ABSENT:
        found = _starred(walk, module, name)
    if found is ABSENT and "__getattr__" in own:
        found = _quietly(walk, settled(own, "__getattr__"), [name])
    return External(f"{module.name}.{name}") if found is ABSENT else found
