"""A parser's options as settings."""

import ast
import re
from typing import Any

from errorkb.preflight.library.hints import members_of, without_extras
from errorkb.preflight.library.validation import bounds_of, choices_of
from errorkb.preflight.model.objects import External, Instance, RecordField
from errorkb.preflight.model.outcome import WalkOutcome
from errorkb.preflight.model.text import GAP, text_of
from errorkb.preflight.model.values import ABSENT, Unknown, plain_or
from errorkb.preflight.parsers.argparse import SUPPRESS
from errorkb.preflight.parsers.options import KIND, ParserOption
from errorkb.preflight.settings import DeclaredSetting, SettingKind
from errorkb.text import shorten, storable

_HELP_CHARACTERS = 600
_MOST_CHOICES = 200
# "[Deprecated] Use --size", "This flag is deprecated"; not "the deprecated mode".
_DEPRECATED = re.compile(
    r"^\W*deprecated|\b(?:is|been|now) deprecated|\[deprecated\]", re.IGNORECASE
)
# "Use --size instead", "in favor of `APP_SIZE`"
_SUCCESSOR = re.compile(
    r"(?i:use|favou?r of|replaced (?:by|with)|alias (?:for|of)|renamed to) (?:the )?[`'\"]*"
    r"(--[a-z][\w.-]*\w|[A-Z]+_\w+)"
)


def flag_setting(option: ParserOption, outcome: WalkOutcome) -> DeclaredSetting:
    field, declared = _field_of(option, outcome)
    hint, extras = without_extras(field.hint) if field else (None, ())
    text = _own_help(option) or (field.doc if field else "")
    default = outcome.defaults.get(option.name, Unknown())
    kind = option["type"]
    ranged = kind.attributes.get("bounds") if isinstance(kind, Instance) else None
    is_deprecated = option.is_marked_deprecated or says_deprecated(text)
    return DeclaredSetting(
        kind=SettingKind.FLAG,
        name=option.name,
        path=option.place.path,
        line=option.place.line,
        aliases=[each for each in option.spellings if each != option.name],
        dest=text_of(option["dest"]),
        type=_type_name(option, field),
        default="" if isinstance(default, Unknown) or option.is_required else _printed(default),
        choices=simple_choices(option.choices or choices_of(list(members_of(hint)))),
        bounds=ranged or bounds_of([declared, *extras]),
        help=help_text(text),
        is_required=option.is_required,
        is_deprecated=is_deprecated,
        successor=option.named_successor or successor_in(text, option.name)
        if is_deprecated
        else "",
    )


def _field_of(option: ParserOption, outcome: WalkOutcome) -> tuple[RecordField | None, Any]:
    """The documented field that its value goes into."""
    dest = text_of(option["dest"])
    fields = [each for each in outcome.fields.get(option.name, ()) if each[0].name in dest]
    return max(fields, key=lambda each: bool(each[0].doc), default=(None, None))


def _own_help(option: ParserOption) -> str:
    text = text_of(option["help"] or "")
    return "" if text.startswith((GAP, SUPPRESS)) else text.replace("%%", "%")


def _type_name(option: ParserOption, field: RecordField | None) -> str:
    if option.arity[1] == 0:
        return "count" if option[KIND] == "count" else "switch"
    kind = option["type"]
    kind = kind.attributes.get("of") if isinstance(kind, Instance) else kind
    if not isinstance(kind, External) and field:
        return type_text(field.node.annotation)
    name = getattr(kind, "name", "").rpartition(".")[2].replace("loads", "JSON")
    name = name if isinstance(kind, External) else "str" if kind is None else ""
    return f"list of {name}" if name and option.arity[1] != 1 else name


def type_text(annotation: ast.expr) -> str:
    match annotation:
        case ast.Subscript(ast.Name(), ast.Tuple([inner, *extras])) if any(
            isinstance(each, ast.Call) for each in extras
        ):
            return type_text(inner)
    return storable(shorten(ast.unparse(annotation), 100))


def _printed(default: Any) -> str:
    data = sorted(default, key=repr) if isinstance(default, set) else default
    return "" if default is ABSENT or default == SUPPRESS else shorten(repr(data), 200)


def simple_choices(choices: list[Any]) -> list[Any]:
    plain = [plain_or(each) for each in choices]
    kept = [storable(e) if isinstance(e, str) else e for e in plain if isinstance(e, str | int)]
    return kept if len(kept) <= _MOST_CHOICES else []


def help_text(text: str) -> str:
    return storable(shorten(text, _HELP_CHARACTERS))


def says_deprecated(text: str) -> bool:
    return bool(_DEPRECATED.search(text[:300]))


def successor_in(text: str, name: str) -> str:
    return next((each for each in _SUCCESSOR.findall(text) if each != name), "")
