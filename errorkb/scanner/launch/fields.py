"""The fields of a release's config classes, and the guards that each setting can set off."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from errorkb.preflight.settings import DeclaredSetting, SettingKind
from errorkb.scanner.guards.facts import ClassFact
from errorkb.scanner.guards.python.declarations import CONFIG_CLASS
from errorkb.scanner.launch.flags import help_text, says_deprecated, simple_choices
from errorkb.scanner.site import ErrorSite

_MOST_GUARDS = 60


def field_settings(
    facts: Sequence[object], flags: Sequence[DeclaredSetting]
) -> Iterator[DeclaredSetting]:
    """Not those that only repeat a flag which is declared in the same file."""
    repeated = {(each.path, each.dest) for each in flags}
    for cls in facts:
        if not isinstance(cls, ClassFact) or not CONFIG_CLASS.fullmatch(cls.name):
            continue
        if not cls.is_record and not any(map(CONFIG_CLASS.fullmatch, cls.bases)):
            continue
        for name, field in cls.fields.items():
            is_repeat = field.flag or (cls.path, name) in repeated
            if not (field.internal or name.isupper() or is_repeat):
                yield DeclaredSetting(
                    kind=SettingKind.FIELD,
                    name=f"{cls.name}.{name}",
                    path=cls.path,
                    line=field.line,
                    type=field.annotation,
                    default=field.default_text,
                    choices=simple_choices(list(field.choices)),
                    bounds=dict(field.bounds),
                    help=help_text(field.doc),
                    is_deprecated=says_deprecated(field.doc),
                )


def with_guards(
    settings: Sequence[DeclaredSetting], sites: Sequence[ErrorSite]
) -> list[DeclaredSetting]:
    """Adds the checks whose inputs were traced to each setting, wherever they are."""
    places: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    for site in sites:
        for each in (site.check or {}).get("inputs", ()):
            if traced := each.get("setting"):
                for name in (
                    traced["name"],
                    f"{traced.get('owner')}.{traced['name']}",
                    traced.get("flag"),
                ):
                    places[name].append((site.path, site.line))

    def guards(setting: DeclaredSetting) -> list[tuple[str, int]]:
        found = [
            place for name in (setting.name, *setting.aliases) for place in places.get(name, ())
        ]
        return list(dict.fromkeys([*setting.guards, *found]))[:_MOST_GUARDS]

    return [replace(each, guards=guards(each)) for each in settings]
