"""Follows an input back to the attribute, parameter or environment variable that it came from."""

import ast
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from errorkb.checks.expression.python_syntax import dotted
from errorkb.scanner.guards.facts import ValueOrigin
from errorkb.scanner.guards.python.flow import Position, children, start
from errorkb.scanner.guards.python.module import ModuleNames, literal
from errorkb.scanner.guards.python.route import Function, Route, parameters

_SETTINGS_ENDINGS = ("Config", "Args", "Arguments", "Params", "Settings", "Options")
_GETTER = re.compile(r"get_(?:global_|current_)?(\w+)")
_ENVIRONMENT_READS = ("os.getenv", "os.environ.get", "get_bool_env_var", "get_int_env_var")
_MOST_HOPS = 4

Caller = tuple[ast.Call, Function, str]


def chain(node: ast.expr) -> tuple[str, ...]:
    """`get_server_args().tp_size` is ("server_args()", "tp_size"); () if it is no such chain."""
    match node:
        case ast.Name(name):
            return (name,)
        case ast.Attribute(value, name) | ast.Call(
            ast.Attribute(value, "get"), [ast.Constant(str(name))], []
        ):
            root = chain(value)
            return (*root, name) if root else ()
        case ast.Call(ast.Name(function), [], []) if getter := _GETTER.fullmatch(function):
            return (f"{getter[1]}()",)
    return ()


def environment_variable(node: ast.expr) -> str | None:
    match node:
        case ast.Call(function, [name, *_]) if dotted(function) in _ENVIRONMENT_READS:
            return text if isinstance(text := literal(name), str) else None
        case ast.Subscript(table, name) if dotted(table) == "os.environ":
            return text if isinstance(text := literal(name), str) else None
        case ast.Call(ast.Attribute(variable, "get"), []):
            return environment_variable(variable)
        case ast.Attribute(holder, variable_name) if variable_name.isupper():
            return variable_name if chain(holder)[-1:] == ("envs",) else None
    return None


def attribute_origin(
    names: tuple[str, ...], owner: str, known: Mapping[str, ast.arg], module: ModuleNames
) -> ValueOrigin:
    if names[0] in ("self", "cls"):
        return ValueOrigin("attribute", (owner,), names)
    annotation = known[names[0]].annotation if names[0] in known else None
    return ValueOrigin("attribute", module.type_of(annotation).classes, names)


class Tracer:
    def __init__(self, route: Route, module: ModuleNames) -> None:
        self._route = route
        self._module = module
        self._owner = route.owner.name if route.owner else ""

    def origins(self, node: ast.expr, at: Position, hops: int = 0) -> list[ValueOrigin]:
        """Each place that the value may be a plain copy of."""
        if variable := environment_variable(node):
            return [ValueOrigin("environment", (), (variable,))]
        match node:
            case ast.Call(ast.Name("int" | "float" | "str"), [inner], []):
                return self.origins(inner, at, hops)
            case ast.BoolOp(ast.Or(), values):
                return [found for each in values for found in self.origins(each, at, hops)]
        names = chain(node)
        if not names or hops > _MOST_HOPS:
            return []
        if write := self._route.last_write(names[0], at):
            sources = [self.origins(v, start(v), hops + 1) if v else [] for v in write.values[:4]]
            if all(sources):
                return [_extended(each, names[1:]) for found in sources for each in found]
            return [ValueOrigin("attribute", (), names)] if names[1:] else []
        if names[1:]:
            return [attribute_origin(names, self._owner, self._route.parameters, self._module)]
        return self._parameter(names[0])

    def _parameter(self, name: str) -> list[ValueOrigin]:
        if name not in self._route.parameters or len(self._route.functions) != 1:
            return []
        function = self._route.functions[0]
        qualified = f"{self._owner}.{function.name}".lstrip(".")
        field = _validated_field(function, name) or (function.name == "__init__" and name)
        origins = [ValueOrigin("attribute", (self._owner,), ("self", field))] if field else []
        # Other methods are mostly called from other files.
        is_called_here = not self._owner or function.name.startswith("_")
        if function.name != "__init__" and (
            is_called_here or self._owner.endswith(_SETTINGS_ENDINGS)
        ):
            origins += _passed_to(function, name, _calls(self._module.module), 0)
        return [*origins, ValueOrigin("parameter", (qualified,), (name,))]


def _extended(origin: ValueOrigin, attributes: tuple[str, ...]) -> ValueOrigin:
    if not attributes:
        return origin
    owners = origin.owners if origin.kind == "attribute" else ()
    return ValueOrigin("attribute", owners, origin.names + attributes)


def _validated_field(function: Function, name: str) -> str | None:
    """`value` in a method marked `@field_validator("port")`."""
    match function.decorator_list, function.args.args:
        case [ast.Call(ast.Name("field_validator"), [ast.Constant(str(field))]), *_], [
            _,
            value,
            *_,
        ]:
            return field if value.arg == name else None
    return None


def _passed_to(
    function: Function, name: str, calls: Mapping[str, list[Caller]], hops: int
) -> list[ValueOrigin]:
    """The one attribute that every call in the file passes for a parameter."""
    positional = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
    found: set[ValueOrigin] = set()
    for call, caller, owner in calls.get(function.name, ()) if hops <= _MOST_HOPS else ():
        passed = dict(zip(positional, call.args, strict=False))
        passed |= {each.arg: each.value for each in call.keywords if each.arg}
        names = chain(passed[name]) if name in passed else ()
        if names[1:]:
            found.add(ValueOrigin("attribute", (owner,) if names[0] == "self" else (), names))
        elif len(names) == 1 and any(each.arg == names[0] for each in parameters(caller)):
            found.update(_passed_to(caller, names[0], calls, hops + 1))
        elif name in passed:
            return []
    return [*found] if len(found) == 1 else []


@lru_cache(maxsize=1)
def _calls(module: ast.Module) -> dict[str, list[Caller]]:
    """Calls that are a statement's whole value, by the name called. Deeper ones cost too much."""
    calls = defaultdict(list)
    classes = (each for each in module.body if isinstance(each, ast.ClassDef))
    for owner, body in (("", module.body), *((each.name, each.body) for each in classes)):
        for function in (each for each in body if isinstance(each, Function)):
            pending = list(function.body)
            for statement in pending:
                call = getattr(statement, "value", None)
                if isinstance(call, ast.Call):
                    called = (dotted(call.func) or "").removeprefix("self.")
                    calls[called.removeprefix(f"{owner}.")].append((call, function, owner))
                elif call is None:
                    pending += children(statement)
    return calls
