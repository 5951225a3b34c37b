"""Records and logs for the matching benchmarks. Everything random is seeded."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import django

from errorkb.matcher import Entry
from errorkb.patterns import Hole, Part, Template
from errorkb.vocabulary import Severity

_NAMES = ("float16", "cuda:0", "heron-7b", "auto", "None", "layers.3.mlp", "/srv/models/a", "fp8")
_HEALTHY = (
    "[loggers.py:123] Engine 000: Avg prompt throughput: {a}.1 tokens/s, Running: {b} reqs, "
    "Waiting: {c} reqs, GPU KV cache usage: {b}.4%",
    "[async_llm.py:270] Added request chatcmpl-{hex}.",
    '[server.py:88] 10.0.{b}.{c}:{a} - "POST /v1/chat/completions HTTP/1.1" 200 OK',
    "[scheduler.py:912] Prefill batch, #new-seq: {b}, #new-token: {a}, #cached-token: {c}, "
    "token usage: 0.{b}",
    "[views.py:41] user {word} fetched /{other}/{hex}/ in {a} ms",
    "[tasks.py:77] Task shop.{word}.sync_{other}[{hex}] succeeded in 0.{a}s: None",
)
_TRACEBACK_EVERY = 5000
_TRACEBACK_FRAMES = 12


def catalog_entries(home: Path) -> list[Entry]:
    """Every record of an ERRORKB_HOME."""
    os.environ["ERRORKB_HOME"] = str(home)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "errorkb.settings")
    django.setup()
    from errorkb.catalog.db.setup import ensure_ready
    from errorkb.catalog.matching.index_entries import entries

    ensure_ready()
    return list(entries())


def padded(entries: Sequence[Entry], size: int) -> Iterator[Entry]:
    """The real records, then synthetic ones: real shapes, filled with the real words at random."""
    yield from entries
    chance = random.Random(1)
    models = [entry for entry in entries if entry.has_message]
    words = [word for entry in models for text in entry.template.literals for word in text.split()]

    def reworded(part: Part) -> Part:
        if isinstance(part, Hole):
            return part
        return f" {' '.join(chance.choices(words, k=len(part.split())))} "

    for number in range(size - len(entries)):
        model = chance.choice(models)
        template = Template.of(map(reworded, model.template.parts))
        place = replace(model.places[0], path=f"synthetic/m{number // 50}.py")
        yield Entry(f"{number:016x}", f"synthetic/p{number // 5000}", template, (place,))


def rendered(template: Template, chance: random.Random) -> str:
    """Half of the values are numbers, and half are names."""
    values = [
        str(chance.randrange(70_000)) if chance.random() < 0.5 else chance.choice(_NAMES)
        for _ in template.holes
    ]
    return template.render(values)


def loggable(entries: Sequence[Entry]) -> list[Entry]:
    """Errors that fit on a line, and that say enough to be known without a stack."""
    return [
        entry
        for entry in entries
        if entry.has_message
        and not entry.regex
        and entry.places[0].severity == Severity.ERROR
        and entry.template.literal_length >= 30
        and not any("\n" in literal for literal in entry.template.literals)
    ]


def log_lines(errors: Sequence[Entry], error_share: float) -> Iterator[str]:
    """An endless server log with a traceback every 5,000 lines. Hardly two lines are the same."""
    chance = random.Random(2)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=7)) for _ in range(5000)]
    for number in count(1):
        seconds = number // 40
        clock = f"01-08 {seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        worker = f"(Worker_TP{number % 4} pid={4100 + number % 4})"
        if number % _TRACEBACK_EVERY == 0:
            prefix = f"{worker} ERROR {clock} [core.py:718]"
            yield from (f"{prefix} {line}\n" for line in traceback(chance.choice(errors), chance))
        elif chance.random() < error_share:
            entry = chance.choice(errors)
            source = f"{entry.places[0].path.rpartition('/')[2]}:{entry.places[0].line}"
            yield f"{worker} ERROR {clock} [{source}] {rendered(entry.template, chance)}\n"
        else:
            bits = chance.getrandbits(128)
            numbers = {"a": bits % 60_000, "b": bits % 97, "c": bits % 251, "hex": f"{bits:032x}"}
            names = {"word": words[bits % 4999], "other": words[bits % 4993]}
            yield f"{worker} INFO {clock} {_HEALTHY[bits % 6].format(**numbers, **names)}\n"


def traceback(entry: Entry, chance: random.Random) -> Iterator[str]:
    place = entry.places[0]
    yield "Traceback (most recent call last):"
    for depth in range(_TRACEBACK_FRAMES - 1):
        yield f'  File "/srv/app/layer{depth}.py", line {chance.randrange(900)}, in step'
        yield "    result = self.inner.step(batch)"
    yield f'  File "/srv/venv/site-packages/{place.path}", line {place.line}, in check'
    yield "    raise error"
    yield f"{place.error_class or 'RuntimeError'}: {rendered(entry.template, chance)}"


def log_of(size: int, errors: Sequence[Entry], error_share: float) -> bytes:
    data = bytearray()
    for line in log_lines(errors, error_share):
        data += line.encode()
        if len(data) >= size:
            break
    return bytes(data)
