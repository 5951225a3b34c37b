"""PHP's uncaught exceptions."""

from errorkb.logs.formats.trace_format import LINE, PLACE, TraceFormat

FORMAT = TraceFormat(
    name="php",
    markers=("Fatal error:",),
    headers=(
        # `PHP Fatal error:  Uncaught Kiln\FitException: no such shelf in /app/load.php:12`
        rf"(?:PHP )?Fatal error: +Uncaught (?P<name>[\w\\]++): (?P<message>.*) in {PLACE}$",
    ),
    trailing_frames=(
        # `#0 /app/index.php(3): put()`
        rf"#\d+ (?P<path>\S+\.php)\({LINE}\): ",
    ),
    filler=(r"[Ss]tack trace:$", r"#\d+ \{main\}", r"thrown in \S+ on line \d"),
    library_paths=("/vendor/",),
)
