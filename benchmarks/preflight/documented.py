"""Checks every launch command in a release's own docs and examples, and prints each error.

python -m benchmarks.preflight.documented RELEASE FOLDER...
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from errorkb.cli.startup import open_catalog
from errorkb.errors import InputError
from errorkb.preflight.commands.launches import Launch

_SUFFIXES = (".md", ".mdx", ".sh", ".yaml", ".yml", ".py")


def _texts(folders: list[str]) -> Iterator[tuple[str, str]]:
    """Python files quote commands in their docstrings, so they are read as scripts."""
    for path in sorted(each for folder in folders for each in Path(folder).rglob("*")):
        if path.suffix in _SUFFIXES and path.is_file():
            text = path.read_text(errors="replace")
            if path.suffix != ".py":
                yield str(path), text
            elif " --" in text:
                yield from ((str(path), e) for e in text.split('"""')[1::2] if " --" in e)


def main() -> None:
    open_catalog()
    gc.set_threshold(50_000)
    from errorkb.catalog.launch.preflight import find_launches, stored_program
    from errorkb.catalog.launch.programs import ScannedPrograms
    from errorkb.preflight.checking import Attachments, LaunchChecker

    version, *folders = sys.argv[1:]
    programs = ScannedPrograms()
    release = next(each for each in programs.releases if each.version == version)
    program = stored_program(release.pk)
    checker = LaunchChecker(program, Attachments())
    launches: dict[str, Launch] = {}
    for name, text in _texts(folders):
        with suppress(InputError):
            found = find_launches(programs, text, name)
            launches |= {e.text: e for e in found if e.entry in program.index.entries}
    read = refused = 0
    for launch in (each for each in launches.values() if not each.is_fragment):
        result = checker.check(launch)
        errors = [each.text[:200] for each in result.problems if each.is_error]
        read, refused = read + result.outcome.was_parsed, refused + bool(errors)
        if errors:
            print(
                f"{launch.file}:{launch.line}: {launch.text[:400]}",
                *errors,
                sep="\n    ",
                flush=True,
            )
    print(f"{refused} of {read} distinct commands have an error")


if __name__ == "__main__":
    main()
