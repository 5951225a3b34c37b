"""Splits shell text into commands and words. `shlex` knows neither operators nor variables."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from errorkb.preflight.model.outcome import UNRESOLVED

_MOST_WORD_CHARACTERS = 100_000
_TOKEN = re.compile(
    r"""(?P<space>[ \t]+|\\[ \t]*\n)
    |(?P<heredoc><<-?[ \t]*["']?(?P<tag>\w+)["']?)
    |(?P<redirect>\d?(?:>>?|<<<|<)&?[ \t]*|&>>?[ \t]*)
    |(?P<end>\n|;;?|&&?|\|[|&]?)
    |(?P<bracket>[()])
    |\$?'(?P<single>[^']*)'
    |"(?P<double>(?:[^"\\]|\\.)*+)"
    |\\(?P<escaped>.)
    |(?P<plain>(?:[^\s'"\\;&|<>()$`]|\$\{[^}]*+\}+|\$\((?:[^()]|\([^()]*+\))*+\)+|`[^`]*+`|\$(?!'))++)
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
# "$PORT", "${PORT:-8000}", "${ARGS[@]}", "$(nproc)", "${{ matrix.size }}", "{{ .Values.size }}"
_EXPANSION = re.compile(
    r"\\([$`\"\\\n])|\$(\w+|[@*#?$!])|\$\{(\w+)(?:\[[@*]\]|:?[-=]([^}$]*))?\}"
    r"|\$\{[^}]*+\}+|\$\((?:[^()]|\([^()]*+\))*+\)+|`[^`]*+`|\{\{[^{}\"]*+\}\}"
)
# A blank that a reader is meant to fill in: "<model path>", "{size}" or "...".
_BLANK = re.compile(
    r"<[A-Za-z][^<>\n]{0,60}?(?<! )>(?!&)|\{\{[^{}\"\n]*+\}\}|(?:\.\.\.|\{[\w,-]+\})(?!\S)"
)
# Between the items of an array, until the word is split.
ITEM_BREAK = "\ue001"


@dataclass(slots=True)
class ShellCommand:
    line: int
    words: list[str] = field(default_factory=list)


def unresolved(text: str) -> str:
    return UNRESOLVED + text


def expanded(text: str, variables: Mapping[str, str], *, splits: bool = False) -> str:
    """With known variables filled in, and the others marked."""

    def value(match: re.Match[str]) -> str:
        if match[1]:
            return match[1].strip("\n")
        known = variables.get(match[2] or match[3] or "") or None
        if known is None and (match[4] is not None or (match[2] or match[3]) in variables):
            known = match[4] or ""
        if known is None or len(known) * text.count("$") > _MOST_WORD_CHARACTERS:
            return unresolved(match[0])
        return ITEM_BREAK.join(known.split()) if splits and UNRESOLVED not in known else known

    return _EXPANSION.sub(value, text)


class ShellLexer:
    """`variables` is read as each word is reached, so the caller may change it between commands."""

    def __init__(self, text: str, variables: Mapping[str, str]) -> None:
        self._text = text
        self._variables = variables
        self._position = 0
        self._line = 1
        self._command = ShellCommand(1)
        self._word: str | None = None
        self._drops_word = False
        self._in_array = False
        self._heredoc = ""

    def commands(self) -> Iterator[ShellCommand]:
        while self._position < len(self._text):
            is_between_words = self._word is None or self._word.endswith(ITEM_BREAK)
            if is_between_words and self._text[self._position] == "#":
                self._skip_to("\n")
            elif self._take_token():
                self._end_word()
                yield from [self._command] * bool(self._command.words)
                self._command = ShellCommand(self._line)
        self._end_word()
        yield from [self._command] * bool(self._command.words)

    def _skip_to(self, mark: str) -> None:
        end = self._text.find(mark, self._position)
        self._advance(len(self._text) if end < 0 else end)

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._position, end)
        self._position = end

    def _take_token(self) -> bool:
        """True at the end of a command."""
        if blank := _BLANK.match(self._text, self._position):
            self._advance(blank.end())
            self._add(unresolved(blank[0]))
            return False
        match = _TOKEN.match(self._text, self._position)
        assert match and match.lastgroup
        self._advance(match.end())
        if match.lastgroup in ("end", "bracket"):
            return self._punctuation(match[0])
        if match.lastgroup in ("space", "redirect", "heredoc"):
            self._end_word()
            self._drops_word |= match.lastgroup == "redirect"
            self._heredoc = match["tag"] or self._heredoc
        else:
            self._add(self._text_of(match.lastgroup, match[match.lastgroup]))
        return False

    def _text_of(self, kind: str, text: str) -> str:
        if kind not in ("plain", "double"):
            return text
        is_assignment = re.match(r"\w+=", (self._word or "") + text) and not self._in_array
        return expanded(text, self._variables, splits=kind == "plain" and not is_assignment)

    def _punctuation(self, mark: str) -> bool:
        if mark == "(" and (self._word or "").endswith("="):
            self._in_array = True
        elif self._in_array:
            self._in_array = mark != ")"
            self._add(ITEM_BREAK * self._in_array)
        else:
            if mark == "\n" and self._heredoc:
                self._position -= 1
                self._line -= 1
                end = re.compile(rf"\n\s*?{self._heredoc}\b|\Z").search(self._text, self._position)
                self._advance(end.end() if end else len(self._text))
                self._heredoc = ""
            return True
        return False

    def _add(self, text: str) -> None:
        self._word = (self._word or "") + text

    def _end_word(self) -> None:
        if self._in_array:
            self._add(ITEM_BREAK)
        elif self._word is not None:
            is_assignment = re.match(r"\w+\+?=", self._word)
            parts = [self._word] if is_assignment else self._word.split(ITEM_BREAK)
            self._command.words += [] if self._drops_word else filter(None, parts)
            self._word, self._drops_word = None, False
