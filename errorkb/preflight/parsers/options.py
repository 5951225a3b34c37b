"""One option of a parser. It is kept as an argparse action, which the program may look at."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from errorkb.preflight.model.logic import is_exact, truth
from errorkb.preflight.model.objects import Instance, SourceLine
from errorkb.preflight.model.values import UNKNOWN, Value, bare, held, plain_or

# An action's attributes of our own. No program can spell these names.
KIND = "<kind>"
PLACE = "<place>"
NEGATIONS = "<negations>"
EXCLUSIVE = "<exclusive>"
# On a parser: the command does not name its subcommand, so it was not filled in.
UNUSED = "<unused>"

_TAKE_NO_VALUE = frozenset(
    {
        "store_true",
        "store_false",
        "store_const",
        "append_const",
        "count",
        "boolean",
        "help",
        "version",
    }
)


@dataclass(frozen=True, eq=False)
class ParserOption:
    action: Instance

    def __getitem__(self, name: str) -> Value:
        return bare(held(self.action.attributes.get(name)))

    @cached_property
    def spellings(self) -> list[str]:
        return list(plain_or(self["option_strings"]) or ())

    @cached_property
    def name(self) -> str:
        """Its first long spelling, or a positional argument's name."""
        long = [each for each in self.spellings if each.startswith("--")]
        return str([*long, *self.spellings, self["dest"]][0])

    @property
    def place(self) -> SourceLine:
        place: SourceLine = self[PLACE]
        return place

    @property
    def choices(self) -> list[Any] | None:
        """None unless all of them are known."""
        choices = self["choices"]
        if isinstance(choices, dict) and is_exact(choices):
            choices = tuple(choices)
        known = plain_or(choices)
        return list(known) if isinstance(known, list | tuple | set) else None

    @property
    def is_required(self) -> bool:
        return bool(truth(self["required"]))

    @property
    def arity(self) -> tuple[int, int | None]:
        """The fewest and most values that it takes."""
        count = self["nargs"]
        if self[KIND] in _TAKE_NO_VALUE:
            return 0, 0
        if count is None or type(count) is int:
            return (1, 1) if count is None else (count, count)
        return {"?": (0, 1), "+": (1, None)}.get(plain_or(count), (0, None))

    @property
    def is_marked_deprecated(self) -> bool:
        return bool(truth(self["deprecated"])) or "deprecat" in self.action.cls.name.lower()

    @property
    def named_successor(self) -> str:
        """Another flag that its action holds, as `new_flag="--size"`."""
        texts = (bare(held(each)) for each in self.action.attributes.values())
        flags = (each for each in texts if type(each) is str and each.startswith("--"))
        return next((each for each in flags if " " not in each), "")

    @property
    def is_vague(self) -> bool:
        """Whether it is not known how many values it takes."""
        return self["nargs"] is UNKNOWN


def options_in(parser: Instance) -> list[ParserOption]:
    actions = (bare(held(each)) for each in parser.attributes["_actions"])
    return [ParserOption(each) for each in actions if isinstance(each, Instance)]


def may_have_more(parser: Instance) -> bool:
    """Whether code that was not followed may have added options."""
    actions = (bare(held(each)) for each in parser.attributes["_actions"])
    return UNUSED in parser.attributes or not all(isinstance(each, Instance) for each in actions)
