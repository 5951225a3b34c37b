"""Stack traces of .NET."""

from errorkb.logs.formats.trace_format import LINE, TraceFormat

FORMAT = TraceFormat(
    name="dotnet",
    markers=(r"   at [^\n]",),
    lead_ins=(r"(?P<inner>---> (?:\(Inner Exception #\d++\) )?)", r"Unhandled exception[.:] "),
    trailing_frames=(
        # `at Acme.Loader.Load(Pot pot) in /src/Loader.cs:line 12`
        rf"at (?P<function>[^\s(]++) ?\([^()]*+\) in (?P<path>.{{1,500}}?):(?:line )?{LINE}$",
    ),
    filler=(
        # `at System.Int32.Parse(String s)`
        r"at [^\s(]++\(.*\)$",
        r"--- End of stack trace from previous location",
    ),
    # The frames under this are the outer exception's.
    signposts=(r"--- End of inner exception stack trace",),
    library_functions=(r"System[./]",),
)
