"""C++ exceptions, and the crashes of native programs."""

from errorkb.logs.formats.trace_format import LINE, TraceFormat

FORMAT = TraceFormat(
    name="native",
    markers=(
        r"what\(\):|terminate called|double free|stack smashing|Assertion ",
        "egmentation fault|core dumped|[Kk]illed|ut of memory|Bus error|llegal instruction",
    ),
    headers=(
        # `what():  no such shelf`
        r"what\(\):\s*+(?P<message>.*)$",
    ),
    trailing_frames=(
        # `Exception raised from put at /src/shelf.cpp:12 (most recent call first):`
        rf"Exception raised from (?P<function>\S+) at (?P<path>\S+):{LINE}",
    ),
    filler=(
        # `frame #0: kiln::Shelf::put() + 0x42`
        r"frame \\?#\d+: ",
        # `/usr/lib/libkiln.so(+0x9ad05c) [0x7c11e3e0005c]`, `#1 0x4f2a in put`, `@ 0x7f00 put()`
        r"\S++\(\S*\) ?\[0x\w++\]|(?:#\d++|@) ++0x[\da-f]++ ",
    ),
    source_code=(
        # `throw std::length_error(`
        r"throw [\w:]++[(;]",
    ),
    signposts=(r"terminate called after throwing an instance of '(?P<error_class>[^']++)'",),
)
