"""Cards as Markdown in which a log's text can be neither markup, a link nor a mention."""

import re
from urllib.parse import quote

from errorkb.report.cards import Card, Document, Item, Prose, Row, Url, quoted, spans, visible

# What Markdown would read as markup: *a*, [a], <b>, a leading # or "1."
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<!\w)_|_(?!\w)|^[#+=-]|(?<=^\d)[.)](?= )")
# @team, #12 and URLs: GitHub links these even when they are escaped, so they are set as code.
_LIVE = re.compile(r"(?<!\S)(?=\S*?(?:[@#]\w|://|www\.))(\S*[^\s.,;)])")


def as_markdown(document: Document) -> str:
    blocks = [block for card in document.cards for block in _card(card)]
    return "".join(f"{block}\n\n" for block in [*blocks, *map(_prose, document.footnotes)])


def _card(card: Card) -> list[str]:
    heading = f"### {card.title} ({_prose('; '.join(card.details))})"
    message = [_fenced(card.message)] if card.message else []
    return [heading, *message, *map(_row, card.rows)]


def _row(row: Row) -> str:
    text = f"**{row.label}:**"
    for index, item in enumerate(row.items):
        is_listed = isinstance(item, Prose) and item.bullet
        if index == 0 and isinstance(item, Prose | Url) and not is_listed:
            text += " "
        else:
            text += "\n" if index and is_listed else "\n\n"
        text += _item(item)
    return text


def _item(item: Item) -> str:
    match item:
        case Prose(text, bullet):
            return f"{bullet} {_prose(text)}" if bullet else _prose(text)
        case Url(url) if url.startswith(("https://", "http://")):
            return f"<{quote(url, safe=':/?#@&=+%,;', errors='replace')}>"
        case Url(url):
            return _prose(url)
    return _fenced("\n".join(gutter + line for gutter, line in item.numbered()))


def _prose(text: str) -> str:
    pieces = []
    for span, is_code in spans(text):
        for index, piece in enumerate(["", span] if is_code else _LIVE.split(span)):
            if piece:
                pieces.append(quoted(piece) if index % 2 else _MARKUP.sub(r"\\\g<0>", piece))
    # Two code spans that touch would read as one longer fence.
    return "".join(
        f" {piece}" if index and piece[0] == "`" and pieces[index - 1][-1] == "`" else piece
        for index, piece in enumerate(pieces)
    )


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{visible(text)}\n{fence}"
