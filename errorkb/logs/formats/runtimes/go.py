"""Go's panics."""

from errorkb.logs.formats.trace_format import LINE, TraceFormat

FORMAT = TraceFormat(
    name="go",
    markers=("panic:", r"goroutine \d+ [\[g]", r"\.go:\d+ \+0x"),
    headers=(
        # `panic: no such shelf [recovered]`
        r"(?P<name>panic): (?P<message>.*?)(?: \[recovered.*\])?$",
        # `fatal error: concurrent map writes`
        r"(?P<name>fatal error): (?P<message>[a-z][^']*+)$",
    ),
    trailing_frames=(
        # `/app/main.go:12 +0x25`
        rf"(?P<path>\S+\.(?:go|s)):{LINE}(?: \+0x\w+.*)?$",
    ),
    filler=(r"goroutine \d+ (?:gp=.*)?\[", r"runtime stack:$", r"\[signal SIG"),
    function_lines=(
        r"created by \S",
        # `example.org/kiln.(*Shelf).Put(0xc000010000, {0x4b2, 0x3})`
        r"[\w./-]++(?:\(\*\w+\))?[\w.\[\]]*+\((?:[{0].*|\.\.\.)?\)$",
    ),
    stack_lines=(
        # A function with type parameters, or in a package with an odd name: `kiln.Map[...](0x1)`
        r"[^\s(]++(?:\(\*\S+?\)[^\s(]++)?\(.*\)$",
        r"exit status \d++$",
    ),
    library_paths=(r"/(?:go/src|pkg/mod|vendor)/",),
)
