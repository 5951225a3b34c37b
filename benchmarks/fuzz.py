"""A bounded, coverage-guided run on one reader of untrusted input. Needs `pip install atheris`."""

import argparse
import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from errorkb import assets

Target = tuple[Callable[[bytes], object], list[bytes]]


def _logs(folder: Path) -> Target:
    from errorkb.catalog.diagnosis import diagnose
    from errorkb.catalog.serializers.reply import reply_json

    example = (assets.ROOT / "errorkb" / "web" / "example.txt").read_bytes()
    others = [
        b'{"level":"error","msg":"no route","stack":"Error: x\\n    at f (/app/a.js:1:2)"}\n',
        b"panic: boom\n\ngoroutine 1 [running]:\nmain.f()\n\t/app/main.go:3 +0x1\n",
        b"java.io.IOException: no\n\tat a.B.c(B.java:1)\nCaused by: a.Fault: x\n\t... 1 more\n",
        b"2026-01-01T00:00:00Z stderr F \x1b[31m(Worker_TP0 pid=1) ERROR 01-01 [a.py:1] x\r\n",
    ]
    return lambda data: reply_json(diagnose(data, max_bytes=2**20)), [example, *others]


def _templates(folder: Path) -> Target:
    from errorkb import patterns
    from errorkb.matcher import propose_template, trace_match

    def read(data: bytes) -> None:
        text, _, line = data.decode(errors="replace").partition("\n")
        patterns.from_regex(text, line)
        patterns.parse_leniently(text)
        patterns.unparse(propose_template(line))
        template = patterns.parse(text)
        assert patterns.parse(patterns.unparse(template)) == template
        patterns.to_regex(template)
        if template.has_words:
            trace_match(template, line)

    return read, [b"got {n + 1} of ${x}, {{ok}}\nE: got 4 of '/a/b', {ok}", b"a (.+?) \\.\na {b} ."]


def _imports(folder: Path) -> Target:
    from django.db import transaction

    from errorkb.catalog.exchange.importing import import_paths
    from errorkb.catalog.records import get_record
    from errorkb.catalog.serializers.public import record_json

    def read(data: bytes) -> None:
        (folder / "input.json").write_bytes(data)
        with transaction.atomic():
            import_paths([folder / "input.json"])
            transaction.set_rollback(True)

    record = record_json(get_record("8b1a41be6c564a9e"))
    short = {key: value[:60] if isinstance(value, str) else value for key, value in record.items()}
    seeds = [short, [short], {"record": short}]
    return read, [json.dumps(seed).encode() for seed in seeds]


_TARGETS = {"logs": _logs, "templates": _templates, "imports": _imports}
_WATCHED = ["errorkb.logs", "errorkb.matcher", "errorkb.patterns", "errorkb.catalog.exchange"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=_TARGETS)
    parser.add_argument("--seconds", type=int, default=50)
    options = parser.parse_args()
    # libFuzzer ends the process itself, so the folder stays, with any input that failed.
    folder = Path(mkdtemp(prefix="errorkb-fuzz-"))
    os.environ |= {"ERRORKB_HOME": str(folder), "ERRORKB_DATABASE_URL": "sqlite"}
    subprocess.run([sys.executable, "-m", "errorkb", "match"], input=b"", check=True)
    atheris = importlib.import_module("atheris")
    with atheris.instrument_imports(include=_WATCHED):
        from errorkb.cli.startup import open_catalog
        from errorkb.errors import InputError

        open_catalog()
        read, seeds = _TARGETS[options.target](folder)
    (folder / "seeds").mkdir()
    for number, seed in enumerate(seeds):
        (folder / "seeds" / str(number)).write_bytes(seed)

    def survive(data: bytes) -> None:
        with suppress(InputError):
            read(data)

    limits = [f"-max_total_time={options.seconds}", "-timeout=20", "-max_len=4096", "-seed=1"]
    atheris.Setup(["fuzz", str(folder / "seeds"), f"-artifact_prefix={folder}/", *limits], survive)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
