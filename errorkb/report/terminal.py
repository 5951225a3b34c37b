"""Draws cards for a terminal. In a pipe or file, the text has no colour and is not wrapped."""

from collections.abc import Iterator, Sequence
from typing import TextIO

from rich.console import Console
from rich.text import Text

from errorkb.report.cards import Card, Code, Document, Item, Prose, Url, spans, visible
from errorkb.report.ci_commands import without_commands

_TONES = {"cause": "red", "consequence": "magenta", "warning": "yellow", "passed": "green"}
_MARGIN = 13
_BRIEF_ROWS = 3
_WIDEST, _NARROWEST = 110, 40


class Terminal:
    def __init__(self, stream: TextIO, colour: bool | None = None) -> None:
        """`colour` overrides what the stream and NO_COLOR or FORCE_COLOR say."""
        self._stream = stream
        self.console = Console(file=stream, force_terminal=colour, highlight=False)
        self._width = max(min(self.console.width, _WIDEST), _NARROWEST) if stream.isatty() else 0

    def write_document(self, document: Document) -> None:
        lines = [line for card in document.cards for line in (*self._card(card), Text())]
        for note in document.footnotes:
            lines += self._wrapped(self._prose(note), 0)
        self.write_lines(lines)

    def write_table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """The last column takes what room is left."""
        cells = [[visible(" ".join(cell.split())) for cell in row] for row in (header, *rows)]
        widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)][:-1]
        lines = []
        for row in cells:
            head = Text("".join(map(str.ljust, row, widths)))
            lines += _hanging(head, self._wrapped(Text(row[-1]), len(head)))
        lines[0].stylize("bold")
        self.write_lines(lines)

    def write_lines(self, lines: Sequence[Text]) -> None:
        # Captured, since rich would end the program with status 1 on a closed pipe.
        with self.console.capture() as capture:
            for line in lines:
                line.rstrip()
                self.console.print(line, soft_wrap=True)
        self._stream.write(without_commands(capture.get()))
        self._stream.flush()

    def _card(self, card: Card) -> Iterator[Text]:
        title = Text(card.title, style=f"bold {_TONES.get(card.tone, 'blue')}")
        details = visible(" ".join(f" ({'; '.join(card.details)})".splitlines()))
        yield Text.assemble(title, (details, "dim"))
        if card.message:
            message = self._wrapped(Text(visible(card.message), style="bold"), 2)
            yield from _hanging(Text("  "), message)
        # A short card stays compact; in a full one, a long row has space around it.
        is_full, was_long = len(card.rows) > _BRIEF_ROWS, True
        for row in card.rows:
            lines = [line for item in row.items for line in self._item(item)]
            if is_full and (was_long or len(lines) > 2):
                yield Text()
            was_long = len(lines) > 2
            yield from _hanging(Text(f"  {row.label}".ljust(_MARGIN), style="bold dim"), lines)

    def _item(self, item: Item) -> list[Text]:
        match item:
            case Prose(text, bullet):
                head = Text(f"{bullet} " if bullet else "")
                return _hanging(head, self._wrapped(self._prose(text), _MARGIN + len(head)))
            case Url(url):
                return [Text(visible("".join(url.split())), style="dim underline")]
        return self._code(item)

    def _prose(self, text: str) -> Text:
        in_colour = self.console.color_system and not self.console.no_color
        line = Text()
        for piece, is_code in spans(text):
            shown = f"`{piece}`" if is_code and not in_colour else piece
            line.append(shown, "cyan" if is_code else None)
        return line

    def _code(self, code: Code) -> list[Text]:
        lines = []
        for gutter, source in code.numbered():
            is_marked = gutter.startswith(">")
            style = "bold" if is_marked else "" if gutter else "cyan"
            head = (gutter, "bold red" if is_marked else "dim")
            lines.append(Text.assemble(head, (visible(source.expandtabs(4)), style)))
        return lines

    def _wrapped(self, text: Text, margin: int) -> list[Text]:
        if not self._width:
            return list(text.split(allow_blank=True))
        return list(text.wrap(self.console, max(self._width - margin, _NARROWEST // 2)))


def _hanging(head: Text, lines: Sequence[Text]) -> list[Text]:
    indent = " " * head.cell_len
    return [Text.assemble(indent if index else head, line) for index, line in enumerate(lines)]
