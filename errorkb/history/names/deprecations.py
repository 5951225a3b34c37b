"""What a release said about a name that it was about to drop."""

import ast
import re
from collections.abc import Iterator

from errorkb.history.names.lazy import module_hooks
from errorkb.history.names.outline import DEFINITIONS, FUNCTIONS, Outline, dotted_name, string_in
from errorkb.text import shorten

_LONGEST = 400
_SHORTEST = 20
_GIVES_NOTICE = re.compile(r"warn|deprec|renam", re.IGNORECASE)
_SPEAKS_OF_REMOVAL = re.compile(r"deprecat|remov|instead|renamed|moved|in favou?r", re.IGNORECASE)
# .. deprecated:: 1.4.0
#     Use :func:`concat` instead.
_DIRECTIVE = re.compile(r"^( *)\.\. deprecated::.*\n+((?:\1 +\S.*\n)+)", re.MULTILINE)
# :func:`~pandas.concat`, ``concat``
_REST_CODE = re.compile(r"(?::[\w:]+:`~?\.?|``)([^`]+)``?")
_REPLACEMENT_KEYWORDS = ("alternative", "replacement", "new_name", "new_arg_name", "new")


def notice_on(node: ast.AST, name: str, *, only_if_named: bool = False) -> str:
    """From a definition's decorators, warnings and docstring, or from a module's own warnings."""
    bodies = [node]
    if isinstance(node, ast.ClassDef):
        bodies = [
            each for each in node.body if getattr(each, "name", "") in ("__init__", "__new__")
        ]
    elif isinstance(node, ast.Module):
        bodies = [each for each in node.body if not isinstance(each, DEFINITIONS)]
    calls = [*getattr(node, "decorator_list", ()), *(n for b in bodies for n in ast.walk(b))]
    if only_if_named:
        calls = [call for call in calls if isinstance(call, ast.Call) and name in ast.unparse(call)]
    notices = [*_notices(calls, name), *([] if only_if_named else _in_docstring(node))]
    return _tidy(notices[0]) if notices else ""


def notice_in_hook(outline: Outline, name: str) -> str:
    """From the branch of a module's `__getattr__` that serves the name."""
    for hook in module_hooks(outline):
        for branch in ast.walk(hook) if isinstance(hook, FUNCTIONS) else ():
            if isinstance(branch, ast.If) and name in map(string_in, ast.walk(branch.test)):
                calls = [node for statement in branch.body for node in ast.walk(statement)]
                return _tidy(next(_notices(calls, name), ""))
    return ""


def _notices(nodes: list[ast.AST], name: str) -> Iterator[str]:
    for call in nodes:
        if isinstance(call, ast.Call) and _GIVES_NOTICE.search(dotted_name(call.func)):
            arguments = [*call.args, *(word.value for word in call.keywords)]
            texts = [_text(argument, name) for argument in arguments]
            yield from (t for t in texts if len(t) > _SHORTEST and _SPEAKS_OF_REMOVAL.search(t))
            if replacement := _replacement(call, name):
                yield _as_advice(replacement)


def _as_advice(replacement: str) -> str:
    """Packages give a name, a few words, or whole sentences."""
    if replacement.rstrip().endswith("."):
        return replacement
    is_bare_name = not re.search("[ `]", replacement)
    return f"Use `{replacement}` instead." if is_bare_name else f"Use {replacement} instead."


def _replacement(call: ast.Call, name: str) -> str:
    """From `deprecate("getsize", 10, "getbbox")`, or from a keyword such as `alternative=`."""
    given = [string_in(w.value) for w in call.keywords if w.arg in _REPLACEMENT_KEYWORDS]
    words = list(filter(None, map(string_in, call.args)))
    if name in words[:-1] and not words[-1][0].isdigit():
        given.append(words[-1])
    return next(filter(None, given), "")


def _text(node: ast.AST, name: str) -> str:
    match node:
        case ast.JoinedStr(values=parts):
            return "".join(_text(part, name) for part in parts)
        case ast.FormattedValue(value=value):
            return name if dotted_name(value) in ("name", "attr", "key", "item") else "…"
        case ast.BinOp(op=ast.Add(), left=left, right=right):
            return (_text(left, name) or "…") + (_text(right, name) or "…")
        case ast.Call(args=[first, *_]) if dotted_name(node.func).endswith("Warning"):
            return _text(first, name)
    return string_in(node)


def _in_docstring(node: ast.AST) -> list[str]:
    docstring = ast.get_docstring(node) if isinstance(node, DEFINITIONS) else ""
    # Further in, the directive is about one parameter.
    return [text for indent, text in _DIRECTIVE.findall(f"{docstring}\n") if not indent]


def _tidy(text: str) -> str:
    return shorten(_REST_CODE.sub(r"`\1`", text), _LONGEST)
