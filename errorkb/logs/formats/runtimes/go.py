"""Go's panics."""

from errorkb.logs.formats.trace_format import LINE, TraceFormat

FORMAT = TraceFormat(
    name="go",
    markers=("panic:", r"goroutine \d+ \[", r"\.go:\d+ \+0x"),
    headers=(
        # `panic: no such shelf [recovered]`
        r"(?P<name>panic): (?P<message>.*?)(?: \[recovered.*\])?$",
    ),
    trailing_frames=(
        # `/app/main.go:12 +0x25`
        rf"(?P<path>\S+\.(?:go|s)):{LINE}(?: \+0x\w+.*)?$",
    ),
    filler=(r"goroutine \d+ \[", r"\[signal SIG"),
    function_lines=(
        r"created by \S",
        # `example.org/kiln.(*Shelf).Put(0xc000010000, {0x4b2, 0x3})`
        r"[\w./-]++(?:\(\*\w+\))?[\w.\[\]]*+\((?:[{0].*|\.\.\.)?\)$",
    ),
    library_paths=(r"/(?:go/src|pkg/mod|vendor)/",),
)
