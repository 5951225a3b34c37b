"""Rust's panics, and the lists of causes that its error libraries print."""

from errorkb.logs.formats.trace_format import PLACE, TraceFormat

# `thread 'main' (81) panicked at`
_PANICKED = r"thread '[^']*+'(?: \(\d+\))? (?P<name>panic)ked at"
# `1: anyhow::context::<impl Context<T,E> for Result<T,E>>::context`, `8: <&dyn A + B as C>::call`
_GENERIC_FUNCTION = r"(?:\d++: ++)?(?:\w++::)*+<(?=.*>(?:::\S++)?$).*::"

FORMAT = TraceFormat(
    name="rust",
    markers=("panicked at", "Caused by", "tack backtrace:"),
    headers=(
        # `… src/load.rs:12:9:`, with the message on the next line
        rf"{_PANICKED} {PLACE}:\d+:(?P<message>)$",
        # Before Rust 1.73: `… 'no such shelf', src/load.rs:12:9`
        rf"{_PANICKED} '(?P<message>.*)', {PLACE}:\d+$",
    ),
    filler=(r"[Ss]tack backtrace:$", r"note: (?:run with `RUST_|Some details are omitted)"),
    function_lines=(
        # `2: kiln::shelf::put`
        r"(?:\d++: ++)?[\w<]++(?: as \w++)?::\S++$",
        _GENERIC_FUNCTION,
    ),
    stack_lines=(
        # `32: 0x55bd427d0e3e - main`, `3: rust_begin_unwind`
        # The number may have been taken for a prefix.
        r"(?:\d++: ++)?(?:0x[\da-f]++ - |<\S++ as |\S*(?:::|_)\S*+$|main$|<unknown>)",
    ),
    signposts=(r"(?P<causes>Caused by:$)",),
    library_paths=(r"^/rustc/", r"/\.cargo/"),
)
