"""What a program can depend on: exported names with their parameters, flags and routes.

At a release, save its interface for the tests to hold later code to:

    python -m tests.released.interface > tests/released/interfaces/VERSION.txt
"""

import inspect
import os
import pkgutil
from enum import Enum
from importlib import import_module

import django
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

import errorkb

_MARKS = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}


def interface():
    """Maps each name, flag and route to its parameters, of which most have none."""
    return dict(sorted([*exported_names(), *flags(), *routes(get_resolver(), "/")]))


def exported_names():
    found = pkgutil.walk_packages(errorkb.__path__, "errorkb.")
    for package in (errorkb, *(import_module(each.name) for each in found if each.ispkg)):
        for name in getattr(package, "__all__", ()):
            value, path = getattr(package, name), f"{package.__name__}.{name}"
            yield f"name {path}", parameters(value)
            for member in members(value) if inspect.isclass(value) else ():
                yield f"name {path}.{member}", parameters(getattr(value, member))


def members(cls):
    if issubclass(cls, Enum):
        return list(cls.__members__)
    ours = [base for base in cls.__mro__ if base.__module__.startswith("errorkb")]
    names = {name for base in ours for name in vars(base) if not name.startswith("_")}
    return [name for name in names if hasattr(cls, name)]


def parameters(value):
    """Spelt as `name`, `name=` if it has a default, and `.name` if it is keyword-only."""
    is_ours = str(getattr(value, "__module__", "")).startswith("errorkb")
    is_plain_class = inspect.isclass(value) and not issubclass(value, Enum | Exception)
    if not (is_ours and (inspect.isroutine(value) or is_plain_class)):
        return []
    return [
        _MARKS.get(each.kind.name, "." * (each.kind is each.KEYWORD_ONLY))
        + each.name
        + "=" * (each.default is not each.empty)
        for each in inspect.signature(value).parameters.values()
    ]


def flags():
    for name, app in get_commands().items():
        if app == "errorkb.cli":
            parser = load_command_class(app, name).create_parser("errorkb", name)
            yield from flags_of(parser, name)


def flags_of(parser, command):
    yield f"command {command}", []
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for name, inner in action.choices.items():
                yield from flags_of(inner, f"{command} {name}")
        elif action.help != "==SUPPRESS==" and action.dest not in ("help", "verbosity"):
            for flag in action.option_strings:
                yield f"flag {command} {flag}", []
                yield from ((f"flag {command} {flag} {c}", []) for c in action.choices or ())


def routes(resolver, prefix):
    for each in resolver.url_patterns:
        path = prefix + str(each.pattern)
        if not isinstance(each, URLResolver):
            yield f"route {path}", []
        elif each.app_name != "admin":
            yield from routes(each, path)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    for name, taken in interface().items():
        print(f"{name}\t{' '.join(taken)}".strip())
