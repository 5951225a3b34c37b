"""Reading a large import in a second process, while this one writes what has been read."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO

from errorkb.catalog.exchange.readers.paths import Item, read_paths
from errorkb.errors import InputError

# About as much as can be read in the time that a process takes to start.
WORTH_A_PROCESS = 10_000_000

# More might not fit on a command line.
_MOST_ARGUMENTS = 100
# Not multiprocessing, which would run the caller's own script again, and so its import.
_READER = [sys.executable, "-P", "-m", "errorkb.catalog.exchange.readers.second_process_main"]


def read_apart(paths: Sequence[Path]) -> Generator[Item, None, None]:
    """The items of `read_paths`, from this process if another is not worth starting or fails to."""
    if len(paths) <= _MOST_ARGUMENTS and _is_large(paths):
        with subprocess.Popen(
            [*_READER, *paths],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # Ctrl-C is this process's to answer.
            start_new_session=True,
        ) as process:
            try:
                if process.stdout and process.stdout.read(1):
                    yield from _received(process.stdout)
                    return
            finally:
                process.kill()
    yield from read_paths(paths)


def _is_large(paths: Sequence[Path]) -> bool:
    # What is known only by its descriptor, such as `<(zcat …)`, no other process can open.
    if any(path.is_relative_to(top) for path in paths for top in ("/dev", "/proc")):
        return False
    total = 0
    with suppress(OSError):
        for file in (each for path in paths for each in chain([path], path.rglob("*.json*"))):
            if (total := total + file.stat().st_size) >= WORTH_A_PROCESS:
                return True
    return False


def _received(stream: IO[bytes]) -> Iterator[Item]:
    while True:
        try:
            message = pickle.load(stream)
        except (EOFError, pickle.UnpicklingError):
            raise InputError("the process reading the files died; nothing was imported") from None
        if isinstance(message, Exception):
            raise message
        if not message:
            return
        yield from message
