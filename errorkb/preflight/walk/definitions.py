"""`def` and `class`."""

import ast
from functools import partial
from itertools import zip_longest

from errorkb.preflight.library.enums import make_members
from errorkb.preflight.library.validation import read_options
from errorkb.preflight.model.logic import defines
from errorkb.preflight.model.objects import (
    ClassValue,
    Deferred,
    External,
    FunctionValue,
    Instance,
    RecordField,
    SourceLine,
    TypeHint,
    Variables,
)
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import UNKNOWN, ListValue, Value, bare, plain_or
from errorkb.preflight.parsers.click import PARAMETERS
from errorkb.preflight.walk.syntax import last_name, spelling

_BINDINGS = {
    "classmethod": "classmethod",
    "staticmethod": "staticmethod",
    "property": "property",
    "cached_property": "property",
}
_KINDS = {"BaseModel": "pydantic", "BaseSettings": "pydantic", "NamedTuple": "dataclass"}
_KINDS |= {"Struct": "dataclass", "Enum": "enum", "IntEnum": "enum", "StrEnum": "enum"}


def function_value(
    walk: Walk,
    node: ast.FunctionDef | ast.AsyncFunctionDef,
    variables: Variables,
) -> Value:
    owner = variables.cls
    closure = variables.parent if owner and variables.parent else variables
    function = FunctionValue(node, closure, node.name, owner, region=walk.region)
    if walk.frame.function and not owner:
        defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
        function.defaults = {each: walk.evaluate(each, variables) for each in defaults}
    value: Value = function
    for decorator in node.decorator_list[::-1]:
        name = last_name(decorator)
        if name in _BINDINGS:
            function.binding = _BINDINGS[name]
        elif name.endswith("contextmanager"):
            function.is_context_manager = True
        elif "cache" in name:
            function.cache = {}
        elif name == "setter" and owner:
            return _with_setter(variables.attributes.get(node.name), function)
        else:
            value = _decorated(walk, decorator, value, variables)
    return value


def _with_setter(getter: Value, setter: FunctionValue) -> Value:
    if isinstance(getter, FunctionValue):
        getter.attributes["fset"] = setter
    return getter


def _decorated(walk: Walk, node: ast.expr, value: Value, variables: Variables) -> Value:
    """A decorator is followed for what it registers. The wrapper that it may return is not."""
    result = bare(walk.call(walk.evaluate(node, variables), [value], {}))
    if isinstance(result, Instance) and "_actions" in result.attributes:
        return result
    if isinstance(value, FunctionValue) and result is not value:
        # Click's options may have gone on the wrapper, and a hidden decorator may add any.
        added = (
            result.attributes.get(PARAMETERS, ())
            if isinstance(result, FunctionValue)
            else [UNKNOWN]
        )
        value.attributes[PARAMETERS] = ListValue([*added, *value.attributes.get(PARAMETERS, ())])
    return value


def class_value(walk: Walk, node: ast.ClassDef, variables: Variables) -> Value:
    module = variables.module
    ancestors = _ancestors([bare(walk.evaluate(each, variables)) for each in node.bases])
    cls = ClassValue(node.name, SourceLine(module.path, node.lineno), module.name, ancestors)
    cls.region, cls.kind = walk.region, _inherited_kind(ancestors)
    for each in cls.lineage()[:0:-1]:
        cls.options |= each.options
    cls.options |= {
        k.arg: plain_or(walk.evaluate(k.value, variables)) for k in node.keywords if k.arg
    }
    inner = Variables(module, variables, walk.region)
    inner.attributes, inner.cls = cls.attributes, cls
    _class_body(walk, cls, node.body, inner)
    if cls.kind == "enum":
        make_members(walk, cls)
    elif cls.kind == "pydantic":
        read_options(cls)
    for decorator in node.decorator_list[::-1]:
        _decorated(walk, decorator, cls, variables)
    return cls


def _ancestors(bases: list[Value]) -> list[Value]:
    """Depth first, with a shared ancestor last, which is Python's order for ordinary classes."""
    found: list[Value] = []
    for base in (each.origin if isinstance(each, TypeHint) else each for each in bases):
        found += [base, *base.ancestors] if isinstance(base, ClassValue) else [base]
    return list(dict.fromkeys(each for each in found[::-1] if each.__hash__))[::-1]


def _inherited_kind(ancestors: list[Value]) -> str:
    kinds = (
        _KINDS.get(each.name.rpartition(".")[2])
        if isinstance(each, External)
        else getattr(each, "kind", "")
        for each in ancestors
    )
    return next(filter(None, kinds), "")


def _class_body(walk: Walk, cls: ClassValue, body: list[ast.stmt], variables: Variables) -> None:
    line = walk.frame.line
    for statement, following in zip_longest(body, body[1:]):
        match statement:
            case ast.AnnAssign(ast.Name(name), annotation) if not _is_class_variable(annotation):
                cls.fields[name] = RecordField(name, statement, variables, _docstring(following))
            case ast.Assign([ast.Name(name)], ast.Call() as call) if (
                name.isupper() and not cls.kind
            ):
                work = partial(_class_constant, walk, name, call, variables)
                cls.attributes[name] = Deferred(partial(walk.apart, variables.module, work))
                continue
        walk.execute([statement], variables)
    walk.frame.line = line


def _class_constant(walk: Walk, name: str, node: ast.expr, variables: Variables) -> Value:
    value = walk.evaluate(node, variables)
    if type(value) is Instance and defines(value, "__set_name__"):
        walk.call(walk.attribute(value, "__set_name__"), [variables.cls, name], {})
    return value


def _is_class_variable(annotation: ast.expr) -> bool:
    outer = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    return spelling(outer).endswith(("ClassVar", "KW_ONLY"))


def _docstring(node: ast.stmt | None) -> str:
    match node:
        case ast.Expr(ast.Constant(str(text))):
            return text
    return ""
