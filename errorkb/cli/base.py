"""What all of errorkb's management commands share."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any, TextIO, cast

from django.core.management import BaseCommand, CommandError, CommandParser

from errorkb.cli.startup import open_catalog
from errorkb.errors import InputError
from errorkb.report.terminal import Terminal

# No argument of a process can hold this character.
_NO_OPTION = "\0"


class Command(BaseCommand):
    """Leaves it to `main` to report a user's mistake, and keeps Django's options out of --help."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }
    # Shown under the options in --help, one a line.
    examples: tuple[str, ...] = ()
    _colour: bool | None = None

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        examples = "".join(f"\n  {example}" for example in self.examples)
        return super().create_parser(
            prog_name,
            subcommand,
            epilog=f"examples:{examples}" if examples else None,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # A new flag must never change what an abbreviation meant.
            allow_abbrev=False,
            **kwargs,
        )

    def run_from_argv(self, argv: list[str]) -> None:
        self._called_from_command_line = True
        options = vars(self.parse(self.create_parser(argv[0], argv[1]), argv[2:]))
        self.execute(*options.pop("args", ()), **options)

    def parse(self, parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
        """Options may stand between the other arguments, where argparse can allow it."""
        # `parse_intermixed_args` forgets a `--`, so the words after it are marked as no options.
        end = words.index("--") if "--" in words else len(words)
        marked = [*words[:end], *(_NO_OPTION + word for word in words[end + 1 :])]
        try:
            parsed = parser.parse_intermixed_args(marked)
        except TypeError:
            return parser.parse_args(words)
        return argparse.Namespace(**{name: _unmarked(each) for name, each in vars(parsed).items()})

    def execute(self, *args: Any, **options: Any) -> Any:
        self._colour = False if options["no_color"] else options["force_color"] or None
        self.output = cast(TextIO, options.get("stdout") or sys.stdout)
        try:
            self.prepare()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error), returncode=2) from error

    def prepare(self) -> None:
        pass

    def terminal(self, stream: TextIO | None = None) -> Terminal:
        return Terminal(stream or self.output, self._colour)

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, indent=2))


class CatalogCommand(Command):
    """Makes the database ready first."""

    def prepare(self) -> None:
        open_catalog()


def _unmarked(value: object) -> object:
    if isinstance(value, list):
        return list(map(_unmarked, value))
    if isinstance(value, Path):
        return Path(str(value).removeprefix(_NO_OPTION))
    return value.removeprefix(_NO_OPTION) if isinstance(value, str) else value


def whole_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 999999999")
    return int(text)
