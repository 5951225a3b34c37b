"""Cargo's own errors. Those of the compiler are read by `compilers/rustc.py`."""

from errorkb.logs.events import ReportKind
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.jobs.cursor import Cursor, starting_at, up_to

FORMAT = ToolFormat("cargo")


# `error: failed to run custom build command for `openssl-sys v0.9.1``, then the script's output
@FORMAT.on(
    "failed to run custom build command", r"error: failed to run custom \D+ `(?P<crate>.*?)[`(]"
)
def _build_script_fails(at: Cursor, found: Found) -> None:
    lines = at.after(only=r"$|Caused by:|note: ", limit=3)
    output = [*lines, *up_to(r"(?<!\s)\S", at.after()[len(lines) :])]
    printed = starting_at("--- stderr", output)
    at.claim(output[: len(output) - len(printed) + 1] if printed else lines)
    at.step_failed(f"building {found['crate']}", at.line.number, printed[1:] or output)


# `error: failed to select a version for the requirement `itoa = "^99"``
@FORMAT.on(
    "error: failed to select a version|error: no matching package",
    "error: (?=failed to select a version|no matching package)",
)
def _cannot_resolve(at: Cursor, found: Found) -> None:
    lines = at.after(
        only=r"$|(?<=\s)\S|candidate|location|required by|versions that|all possible"
        r"|failed to select|searched|perhaps|the package|package `|if you|As a reminder"
        r"|help:|note:",
        limit=40,
    )
    at.report(ReportKind.VERDICT, [at.line, *lines], lines, start=found.end())


# `error: could not compile `shop` (lib) due to 1 previous error`
@FORMAT.on("error: could not compile", "error: could not compile `(?P<crate>[^`]++)`")
def _crate_fails(at: Cursor, found: Found) -> None:
    at.step_failed(f"compiling {found['crate']}")
    at.claim()
