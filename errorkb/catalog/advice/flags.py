"""Command-line flags that advice names, and whether a release declares them."""

import re
from collections.abc import Collection

_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9_-]*[a-z0-9]")
# `docker run --shm-size=8g` is about another program's flags.
_COMMAND = re.compile(r"`(?!-)([^`\s]+)\s[^`]*`|`[^`]*`")


def flags_in(text: str, program: str = "") -> list[str]:
    """Those outside a quoted command line, and those in one that runs `program`."""

    def keep(span: re.Match[str]) -> str:
        foreign = span[1] and not (program and program in span[0] and span[1] != "pip")
        return "" if foreign else span[0]

    return list(dict.fromkeys(_FLAG.findall(_COMMAND.sub(keep, text))))


def is_declared(flag: str, options: Collection[str]) -> bool:
    """Parsers take `-` and `_` alike, make flags from fields, and add `--no-` forms."""
    name = flag.removeprefix("--")
    spellings = {name, name.replace("_", "-"), name.replace("-", "_")}
    spellings |= {spelling[3:] for spelling in spellings if name.startswith("no-")}
    return any(spelling in options or f"--{spelling}" in options for spelling in spellings)
