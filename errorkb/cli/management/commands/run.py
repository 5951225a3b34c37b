import argparse
import sys
import traceback
from dataclasses import replace
from typing import Any

from django.core.management import CommandError

from errorkb.cli import base
from errorkb.cli.diagnosing import asking
from errorkb.cli.diagnosing.child import KEPT_BYTES, ChildOutcome, run_command
from errorkb.cli.failures import FORESEEN, complain
from errorkb.errors import InputError
from errorkb.history.traces.environment import versions_of_run
from errorkb.logs import LogInput


class Command(base.Command):
    help = (
        "Run a command, and diagnose its output if it fails.\n"
        "Its output and exit status pass through; the diagnosis goes to standard error."
    )
    examples = ("errorkb run -- vllm serve my-model", "errorkb run --format github -- pytest -x")

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.usage = "%(prog)s [OPTIONS] -- COMMAND [ARGUMENT ...]"
        asking.add_options(parser)
        parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)

    def handle(self, *args: Any, command: list[str], **options: Any) -> None:
        command = command[1:] if command[:1] == ["--"] else command
        if not command:
            raise InputError("give a command to run: errorkb run -- COMMAND")
        # Better now than after the command has run for an hour.
        asker = asking.Asker.of(options)
        with asking.opened(asker.baseline):
            pass
        try:
            outcome = run_command(command)
        except OSError as error:
            status = 127 if isinstance(error, FileNotFoundError) else 126
            message = f"cannot run {command[0]}: {error.strerror}"
            raise CommandError(message, returncode=status) from error
        try:
            if outcome.status and not outcome.was_stopped:
                self._diagnose(command[0], outcome, asker, options)
        except FORESEEN as error:
            complain(error)
        except Exception:
            traceback.print_exc()
        finally:
            # Whatever becomes of the diagnosis, the status is the command's.
            sys.exit(outcome.status)

    def _diagnose(
        self, program: str, outcome: ChildOutcome, asker: asking.Asker, options: dict[str, Any]
    ) -> None:
        ending = f"errorkb: the command exited with {outcome.status}."
        if options["format"] != "json":
            print(f"\n{ending}\n", file=sys.stderr)
        if not asker.lookup.versions:
            versions = versions_of_run(program, outcome.output)
            asker = replace(asker, lookup=replace(asker.lookup, versions=versions))
        # With this last line, the diagnosis always has a cause, if only a guess.
        log = outcome.output.removesuffix(b"\n") + f"\n{ending}\n".encode()
        reply = asker.ask([LogInput.of(log)], options["limit"])
        reply = reply.replace(lines=reply.lines - 1)
        if outcome.dropped_lines:
            note = f"Only the last {KEPT_BYTES >> 20} MiB of the output were read."
            reply = reply.moved_down(outcome.dropped_lines).replace(notes=(*reply.notes, note))
        asking.write_reply(reply, options, sys.stderr, self.terminal(sys.stderr), asker.secrets)
