"""Learns a text's secrets, and hides them there and wherever else they recur."""

import base64
import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import quote, unquote

from errorkb.logs.redaction.commands import command_secrets
from errorkb.logs.redaction.formats import formatted_secrets, random_secrets
from errorkb.logs.redaction.labelled import labelled_secrets
from errorkb.logs.redaction.looks import COMMON_WORDS
from errorkb.logs.redaction.people import without_people
from errorkb.logs.redaction.spans import MASK, Span
from errorkb.logs.redaction.urls import url_secrets

_FINDERS = (labelled_secrets, command_secrets, url_secrets, formatted_secrets, random_secrets)
# A colour code, raw or escaped, which may stand between a name and its value.
_COLOUR = re.compile(r"(?:\x1b|\\x1[bB]|\\u001[bB]|\\033)\[[\d;]{0,40}m")
# Default passwords that are also words of any log. Masking `postgres` everywhere would reveal it.
_DEFAULTS = COMMON_WORDS | frozenset(
    "admin root user guest test testing example password secret pass demo local localhost "  # noqa: SIM905
    "postgres mysql redis mongo rabbitmq minio airflow django docker oracle elastic grafana "
    "ubuntu python debug prod production development dummy sample server client model".split()
)
# Secrets are looked up by so many first characters. A shorter one would recur by chance.
_KEY_LENGTH = 4
_SHORTEST_NUMBER = 6
# From this length, a secret is masked even inside a longer word.
_DISTINCTIVE_LENGTH = 10
# A value that was shortened: "Zq7x9K…", "Zq7x9K...p2Lm"
_ELLIPSIS = re.compile(r"(?<![^\s'\"`=])([^\s'\"`=…]{4,200}?)(?:…|\.\.\.)[^\s'\"`]*")


class Masker:
    def __init__(self, texts: Iterable[str] = (), secrets: Iterable[str] = ()) -> None:
        """It will hide the secrets that it finds in `texts`, and the given ones."""
        self._spans: dict[str, list[Span]] = {}
        self._secrets: set[str] = set()
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for secret in secrets:
            self._remember(secret)
        for text in texts:
            self.learn(text)

    @property
    def secrets(self) -> frozenset[str]:
        return frozenset(self._secrets)

    def learn(self, text: str) -> None:
        for start, end in self._found_in(text):
            for spelling in _spellings(text[start:end]):
                self._remember(spelling)

    def mask(self, text: str) -> str:
        pieces: list[str] = []
        position = 0
        for start, end in sorted([*self._found_in(text), *self.recurrences(text)]):
            if start > position or not pieces:
                pieces += [text[position:start], MASK]
            position = max(position, end)
        return without_people("".join(pieces) + text[position:])

    def is_part_of_a_secret(self, text: str) -> bool:
        return len(text) >= _KEY_LENGTH and any(text in secret for secret in self._secrets)

    def recurrences(self, text: str) -> Iterator[Span]:
        """Where the secrets known so far occur, whole or cut short."""
        if not self._secrets:
            return
        for start in range(len(text) - _KEY_LENGTH + 1):
            for length in self._lengths.get(text[start : start + _KEY_LENGTH], ()):
                end = start + length
                if text[start:end] in self._secrets and _stands_out(text, start, end):
                    yield start, min(end, len(text))
        for cut in _ELLIPSIS.finditer(text):
            if cut[1][:_KEY_LENGTH] in self._lengths and self.is_part_of_a_secret(cut[1]):
                yield cut.span()

    def _remember(self, secret: str) -> None:
        shortest = _SHORTEST_NUMBER if secret.isdigit() else _KEY_LENGTH
        if len(secret) >= shortest and secret.lower() not in _DEFAULTS and "\n" not in secret:
            self._secrets.add(secret)
            self._lengths[secret[:_KEY_LENGTH]].add(len(secret))

    def _found_in(self, text: str) -> list[Span]:
        if text not in self._spans:
            self._spans[text] = _find_secrets(text)
        return self._spans[text]


def _find_secrets(text: str) -> list[Span]:
    """The finders see the text without its colours, and their places are mapped back."""
    places, shifts = [0], [0]
    for colour in _COLOUR.finditer(text):
        places.append(colour.start() - shifts[-1])
        shifts.append(shifts[-1] + len(colour[0]))
    plain = _COLOUR.sub("", text)

    def original(position: int) -> int:
        return position + shifts[bisect_right(places, position) - 1]

    spans = (span for find in _FINDERS for span in find(plain))
    return [(original(start), original(end - 1) + 1) for start, end in spans if start < end]


def _spellings(secret: str) -> set[str]:
    """The same secret in a URL, in JSON, and as the password in HTTP's Basic scheme."""
    spellings = {secret, unquote(secret), quote(secret, safe="", errors="replace")}
    spellings |= {json.dumps(secret)[1:-1], re.sub(r"\\(.)", r"\1", secret)}
    with suppress(ValueError):
        spellings.add(base64.b64decode(secret, validate=True).decode().split(":", 1)[-1].strip())
    return spellings


def _stands_out(text: str, start: int, end: int) -> bool:
    """The password "kiln" must not mask a part of "kilns"."""
    if end - start >= _DISTINCTIVE_LENGTH:
        return True
    before, after = text[max(start - 2, 0) : start], text[end : end + 1]
    return not after.isalnum() and (not before[-1:].isalnum() or before in ("\\n", "-p"))
