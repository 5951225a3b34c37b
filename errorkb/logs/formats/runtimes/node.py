"""Node's stack traces. Other JavaScript runtimes print the same."""

from errorkb.logs.formats.trace_format import LINE, TraceFormat

FORMAT = TraceFormat(
    name="node",
    markers=(r"(?:   |\t)at [^\n]", r"\.[cm]?[jt]s:\d+\r?\n"),
    lead_ins=(
        r"(?P<inner>\[cause\]: |cause: )",
        r"Unhandled rejection |Uncaught (?:\(in promise\) )?",
        # `(node:81) [DEP0040] `
        r"\(node:\d+\) (?:\[\w+\] )?",
    ),
    leading_frames=(
        # The line that threw is shown before the error: `/app/load.js:3`
        rf"(?P<path>(?:/.+|\S+)\.[cm]?[jt]s|node:\S+):{LINE}$",
    ),
    trailing_frames=(
        # `at async load (/app/pots (old)/load.js:12:5)`
        r"at (?:async |new )?(?P<function>[^\s(/]++|[^\s(]++(?= ))(?: \[as \w+\])? ?\("
        rf"(?P<path>.{{1,500}}?):{LINE}(?::\d+)?\)(?: \{{|,)?$",
        # `at file:///app/load.js:12:5`
        rf"at (?:async )?(?P<path>.{{1,500}}?):{LINE}(?::\d+)?\)?(?: \{{|,)?$",
    ),
    filler=(
        # `at async Promise.all (index 0)`
        r"at (?:async |new )?\S++ ?\([^()]*+\)$",
        # `... 4 lines matching cause stack trace ...`
        r"\.\.\. \d+ lines",
    ),
    function_lines=(r"(?<=\s)at \S",),
    stack_lines=(
        # The error's properties: `  code: 'ENOENT',`, `}`
        r"(?<=\s)(?:[a-z_]\w*+|\[\w++\]|'[^']++'): \S|(?<=\s\s\s\s)['\[{]|[\]}],?$",
    ),
    source_code=(r"throw (?:new |\w++;)",),
    signposts=(
        # The frames under this only show how the error was passed on.
        r"Emitted 'error' event .*at:$",
        r"Node\.js v\d[\d.]++$",
    ),
    library_paths=(r"^(?:node:|internal/)",),
)
