"""Stack traces of .NET."""

from errorkb.logs.formats.trace_format import LINE, TraceFormat

FORMAT = TraceFormat(
    name="dotnet",
    markers=(r"   at [^\n]",),
    lead_ins=(r"(?P<inner>---> )", r"Unhandled exception[.:] "),
    trailing_frames=(
        # `at Acme.Loader.Load(Pot pot) in /src/Loader.cs:line 12`
        rf"at (?P<function>[^\s(]++) ?\([^()]*+\) in (?P<path>[^()]{{1,500}}?):(?:line )?{LINE}$",
    ),
    library_functions=(r"System[./]",),
)
