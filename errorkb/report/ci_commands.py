"""A CI runner obeys commands in a step's output, so text from a log must never form one."""

import re

# Where a backslash spoils one: `|::stop-commands::x`, `##|[error]`, `##vso|[task.complete]`
_COMMAND = re.compile(r"^([^\S\n]*+)(?=::.*::)|(##(?:vso|teamcity)?)(?=\[)", re.MULTILINE)


def without_commands(text: str) -> str:
    return _COMMAND.sub(r"\1\2\\", text)


def json_without_commands(text: str) -> str:
    """The same JSON value. Only the older `##[…]` form can stand in the middle of a line."""
    return re.sub(r"##(?=(?:vso|teamcity)?\[)", r"#\\u0023", text)
