"""The Java and Kotlin compilers, alone or under Maven and Gradle."""

from errorkb.logs.formats.compilers.diagnostics import report_diagnostic
from errorkb.logs.formats.tool_format import Found, ToolFormat
from errorkb.logs.formats.trace_format import LINE
from errorkb.logs.jobs.cursor import Cursor

FORMAT = ToolFormat("javac")

_MAVEN = r"(?:[\d:.,]++ )?\[ERROR\] "
# `  symbol:   variable mugs`
_SAID = rf"(?:{_MAVEN} *+)?(?:symbol|location|required|found|reason) *+:"


# `Shop.java:3: error: cannot find symbol`
@FORMAT.on(r"\.java:\d+: error: ", rf"(?:\[javac\] )?(?P<path>\S+\.java):{LINE}: error: ")
# `[ERROR] /src/Shop.java:[3,36] cannot find symbol`, and Checkstyle's `Shop.java:3:36: …`
@FORMAT.on(
    r"\.java:\[\d|\.java:\d+:(?:\d+:)? ",
    rf"(?:\[ant:\w++\] )?{_MAVEN}(?P<path>\S+\.java):\[?{LINE}(?:[,:]\d++)?[\]:] (?:error: )?",
)
# `e: file:///src/Shop.kt:3:36 Unresolved reference`, `e: /src/Shop.kt: (3, 36): …`
@FORMAT.on(
    r"\.kts?:(?: \(|\d+:)\d",
    rf"(?:e: |{_MAVEN})(?:file://)?(?P<path>\S+\.kts?):(?: \()?{LINE}(?::|, )\d++\)?:? ",
)
def _error(at: Cursor, found: Found) -> None:
    report_diagnostic(at, found, _SAID, said=_SAID)
