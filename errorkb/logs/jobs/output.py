"""A tool's own output, without what CI runners and task runners put before each line."""

import re
from typing import NamedTuple

from errorkb.logs.decoding import decode
from errorkb.logs.lines.cleanup import clean

_MAX_LINE_BYTES = 4000
_TIME = r"\d{4}-\d\d-\d\dT[\d:.]++Z"
_MARGIN = re.compile(
    # `gh run view --log`: `test<TAB>Run the tests<TAB>`
    rf"(?:(?P<job>[^\t]{{1,200}}+)\t(?P<step>[^\t]{{1,200}}+)\t(?={_TIME}))?"
    # `[pod/api-0/app] `, `web-1  | `
    r"(?P<service>\[pod/[^\]]++\] |[a-z][\w.-]*[-_]\d++ ++\|(?: |$))?"
    # `2026-01-08T09:41:50.123Z `, GitLab's `…Z 01O `, Jenkins' `[…Z] ` and `09:41:50  `
    rf"(?:{_TIME}(?: \d\d[OE][ +]| |$)|\[{_TIME}\](?: |$)|\d\d:\d\d:\d\d(?:  |$))?"
    r"(?P<annotation>##\[error\])?"
    # BuildKit's `#12 34.56 `, Turborepo's `web:build: `, pnpm's `packages/web build: `
    r"(?:(?P<stage>#\d++) \d++\.\d++(?: |$)"
    r"|(?P<task>[\w@/.-]++(?::|(?<=[a-z]) (?<!npm ))(?:build|test|lint|type-?check|check-types)"
    r"(?::[\w-]++)?):(?: |$))?"
)


class OutputLine(NamedTuple):
    number: int
    text: str
    # Lines of parallel stages and services are mixed. This tells them apart.
    writer: str = ""
    # The job and step that the line's own prefix names.
    job: str = ""
    step: str = ""
    # The runner has marked it as an error.
    is_annotated: bool = False

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


def read_output(number: int, raw: bytes) -> OutputLine:
    # Only the last drawing of a line that was redrawn is left on the screen.
    drawn = raw.rstrip(b"\r").split(b"\r")
    text = clean(decode(drawn[-1][:_MAX_LINE_BYTES]), keep_markup=True)
    margin = _MARGIN.match(text)
    if not (margin and margin.end()):
        return OutputLine(number, text)
    writer = (margin["stage"] or margin["task"] or margin["service"] or "").strip()
    job, step = margin["job"] or "", margin["step"] or ""
    return OutputLine(number, text[margin.end() :], writer, job, step, bool(margin["annotation"]))
