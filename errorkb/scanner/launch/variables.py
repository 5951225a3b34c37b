"""The environment variables that a release reads."""

import ast
import re
from collections.abc import Iterator, Mapping

from errorkb.preflight.program import parsed
from errorkb.preflight.settings import DeclaredSetting, SettingKind
from errorkb.scanner.guards.python.declarations import ENVIRONMENT_FILE
from errorkb.scanner.launch.flags import help_text, says_deprecated, successor_in
from errorkb.text import shorten, storable

_NAME = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]{4,}"
# `os.getenv("APP_SIZE", "4")`, `os.environ["APP_SIZE"]`, `get_bool_env_var("APP_FAST")`
_READ = re.compile(
    rf"""env\w*(?:\.get)?[(\[=]\s*["']({_NAME})["']"""
    r"""(?:, *("[^"\n]*"|'[^'\n]*'|[\d.]+)\s*\))?(\] = )?"""
)
_CONVERSIONS = ("bool", "int", "float")


def variable_settings(texts: Mapping[str, str]) -> list[DeclaredSetting]:
    """A module that only declares variables says the most about them, so it is read first."""
    found: dict[str, DeclaredSetting] = {}
    for path, text in texts.items():
        if ENVIRONMENT_FILE.fullmatch(path) and (tree := parsed(text)):
            found |= {each.name: each for each in _declared(path, text.split("\n"), tree)}
    for path, text in texts.items():
        for match in _READ.finditer(text):
            if match[1] not in found and not match[3]:
                line = text.count("\n", 0, match.start()) + 1
                before = text[text.rfind("\n", 0, match.start()) : match.end()]
                found[match[1]] = _setting(match[1], path, line, _type_in(before), match[2] or "")
    return list(found.values())


def _setting(
    name: str, path: str, line: int, kind: str, default: str, comment: str = ""
) -> DeclaredSetting:
    is_deprecated = says_deprecated(comment)
    return DeclaredSetting(
        kind=SettingKind.VARIABLE,
        name=name,
        path=path,
        line=line,
        type=storable(shorten(kind, 100)),
        default=storable(shorten(default, 200)),
        help=help_text(comment),
        is_deprecated=is_deprecated,
        successor=successor_in(comment, name) if is_deprecated else "",
    )


def _type_in(text: str) -> str:
    return next((each for each in _CONVERSIONS if each in text.lower().partition('"')[0]), "str")


def _declared(path: str, lines: list[str], tree: ast.Module) -> Iterator[DeclaredSetting]:
    annotated: dict[str, tuple[str, str]] = {}
    for node in ast.walk(tree):
        match node:
            case ast.AnnAssign(ast.Name(name), hint, value) if re.fullmatch(_NAME, name):
                annotated[name] = ast.unparse(hint), ast.unparse(value) if value else ""
    for name, line, value in _entries(tree):
        spelt = ast.unparse(value)
        first = ast.unparse(value.args[0]) if isinstance(value, ast.Call) and value.args else ""
        usual = match[2] or "" if (match := _READ.search(spelt)) else first
        kind, default = annotated.get(name) or (_type_in(spelt.partition("'")[0]), usual)
        yield _setting(name, path, line, kind, default, _comment_above(lines, line))


def _entries(tree: ast.Module) -> Iterator[tuple[str, int, ast.expr]]:
    """`"APP_SIZE": lambda: …` in a table, and `APP_SIZE = EnvInt(4)`."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(maker) as value) if re.fullmatch(
                _NAME, name
            ):
                if "env" in ast.unparse(maker).lower() and not _READ.search(ast.unparse(value)):
                    yield name, node.lineno, value
            case ast.Dict(keys, values):
                for key, each in zip(keys, values, strict=True):
                    text = getattr(key, "value", None)
                    is_name = isinstance(text, str) and re.fullmatch(_NAME, text)
                    if key and is_name and not isinstance(each, ast.Constant):
                        yield str(text), key.lineno, each


def _comment_above(lines: list[str], line: int) -> str:
    first = line - 1
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return " ".join(each.strip().lstrip("# =-") for each in lines[first : line - 1])


def mentioned_variables(texts: Mapping[str, str], prefixes: set[str]) -> set[str]:
    """Every name with one of the prefixes, since some are read in ways that are not recognised."""
    patterns = [re.compile(re.escape(each) + r"[A-Z0-9_]+") for each in prefixes]
    return {name for each in patterns for text in texts.values() for name in each.findall(text)}
