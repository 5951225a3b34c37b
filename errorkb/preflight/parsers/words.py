"""Deals a command's words out to a parser's options."""

import re
from dataclasses import dataclass, field

from errorkb.preflight.model.outcome import UNRESOLVED
from errorkb.preflight.parsers.options import KIND, ParserOption

# "-1", "-.5", "-1e3"
_NEGATIVE_NUMBER = re.compile(r"-\.?\d[\d._eE+-]*")
REMAINDER = "..."


@dataclass(frozen=True, slots=True)
class Use:
    option: ParserOption
    # The declared spelling that was meant; empty for a positional argument.
    spelling: str
    values: list[str]


@dataclass(slots=True)
class Dealt:
    uses: list[Use] = field(default_factory=list)
    # Flags that the parser does not have, and all the words that no option took.
    unknown: list[str] = field(default_factory=list)
    left_over: list[str] = field(default_factory=list)
    # A setting, with what is wrong with its use.
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    # The long spelling of each flag, by the way that it was written.
    written: dict[str, str] = field(default_factory=dict)
    is_partial: bool = False


@dataclass(frozen=True, slots=True)
class Dialect:
    allows_prefixes: bool = True
    # Click takes the word after a flag as its value, even if it starts with a dash.
    takes_any_value: bool = False
    # Whether the words after an unknown flag are taken for its values.
    refuses_unknown: bool = True


class Dealer:
    def __init__(self, options: list[ParserOption], dialect: Dialect, words: list[str]) -> None:
        self._flags = {spelling: each for each in options for spelling in each.spellings}
        self._positionals = [each for each in options if not each.spellings]
        self._dialect = dialect
        self._words = words[::-1]
        self._loose: list[str] = []
        # "..." in an example stands for more arguments.
        self._dealt = Dealt(is_partial=UNRESOLVED + "..." in words)

    def deal(self) -> Dealt:
        while self._words:
            word = self._words.pop()
            if word == "--":
                self._loose += self._rest()
            elif self._is_flag(word):
                self._flag(word)
            else:
                self._loose += [word, *(self._rest() if self._ends_the_flags() else ())]
        self._deal_positionals()
        return self._dealt

    def _rest(self) -> list[str]:
        rest, self._words = self._words[::-1], []
        return rest

    def _ends_the_flags(self) -> bool:
        """Whether this loose word is a subcommand or the like, which takes all that follows."""
        needed = 0
        for each in self._positionals:
            if each[KIND] == "parsers":
                return len(self._loose) >= needed
            if each["nargs"] == REMAINDER:
                return len(self._loose) + 1 >= needed
            needed += each.arity[0]
        return False

    def _is_flag(self, word: str) -> bool:
        if word.partition("=")[0] in self._flags:
            return True
        is_value = " " in word.partition("=")[0] or _NEGATIVE_NUMBER.fullmatch(word)
        return len(word) > 1 and word.startswith("-") and not is_value

    def _flag(self, word: str) -> None:
        written, equals, attached = word.partition("=")
        meant = self._meant(written)
        if UNRESOLVED in written:
            self._dealt.is_partial = True
            self._values_ahead(None)
        elif len({self._flags[each] for each in meant}) > 1:
            self._dealt.mistakes.append(
                (written, f"is ambiguous: it could be {', '.join(meant[:6])}")
            )
            self._values_ahead(None)
        elif meant:
            self._use(written, meant[0], [attached] if equals else [])
        elif not word.startswith("--") and word[:2] in self._flags:
            self._short_flags(word)
        else:
            self._dealt.unknown.append(written)
            if self._dialect.refuses_unknown:
                self._values_ahead(None)
            else:
                self._dealt.left_over.append(word)
                self._dealt.left_over += self._values_ahead(None) if not self._positionals else []

    def _meant(self, written: str) -> list[str]:
        if written in self._flags:
            return [written]
        if not self._dialect.allows_prefixes:
            return []
        return [each for each in self._flags if each.startswith(written)]

    def _short_flags(self, word: str) -> None:
        """`-j4`, or `-vq` for `-v -q`."""
        takes_value = self._flags[word[:2]].arity[1] != 0
        self._use(word[:2], word[:2], [word[2:]] if takes_value else [])
        if not takes_value:
            self._words.append("-" + word[2:])

    def _use(self, written: str, spelling: str, attached: list[str]) -> None:
        option = self._flags[spelling]
        fewest, most = option.arity
        self._dealt.written[written] = option.name
        values = attached or (
            self._rest() if option["nargs"] == REMAINDER else self._values_ahead(most, fewest)
        )
        if attached and self._dialect.takes_any_value and fewest > 1:
            values += self._values_ahead(fewest - 1, fewest - 1)
        if most == 0 and attached:
            self._dealt.mistakes.append((option.name, "takes no value"))
        elif len(values) < fewest and not any(UNRESOLVED in each for each in values):
            wanted = "a value" if fewest == 1 else f"{fewest} values"
            self._dealt.mistakes.append((option.name, f"needs {wanted}"))
        elif most == 0 and self._is_followed_by_a_truth_value():
            self._dealt.mistakes.append((option.name, "takes no value"))
            self._words.pop()
        else:
            self._dealt.uses.append(Use(option, spelling, values))

    def _is_followed_by_a_truth_value(self) -> bool:
        room = sum(each.arity[1] or len(self._words) for each in self._positionals)
        is_stray = self._dialect.refuses_unknown and len(self._loose) >= room
        return is_stray and bool(self._words) and self._words[-1].lower() in ("true", "false")

    def _values_ahead(self, most: int | None, fewest: int = 0) -> list[str]:
        values: list[str] = []
        while self._words and (most is None or len(values) < most):
            is_forced = self._dialect.takes_any_value and len(values) < fewest
            if not is_forced and (self._words[-1] == "--" or self._is_flag(self._words[-1])):
                break
            values.append(self._words.pop())
        self._dealt.is_partial |= any(each.startswith(UNRESOLVED) for each in values[1:])
        return values

    def _deal_positionals(self) -> None:
        loose = self._loose
        for position, option in enumerate(self._positionals):
            fewest, most = option.arity
            spare = len(loose) - sum(each.arity[0] for each in self._positionals[position + 1 :])
            count = max(fewest, spare if most is None else min(most, spare))
            if 0 < count <= len(loose):
                self._dealt.uses.append(Use(option, "", loose[:count]))
                self._dealt.is_partial |= option[KIND] != "parsers" and any(
                    each.startswith(UNRESOLVED) for each in loose[1:count]
                )
                loose = loose[count:]
        self._dealt.is_partial |= any(each.startswith(UNRESOLVED) for each in loose)
        self._dealt.left_over += [each for each in loose if not each.startswith(UNRESOLVED)]
