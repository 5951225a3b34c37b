"""Ruby's backtraces."""

from errorkb.logs.formats.trace_format import LINE, PLACE, TraceFormat

FORMAT = TraceFormat(
    name="ruby",
    markers=(r"\.rb:\d+:in ",),
    headers=(
        # `load.rb:12:in 'put': no such shelf (Kiln::FitError)`
        rf"(?=\S+\.rb:){PLACE}:in [`'][^']++': (?P<message>.*) \((?P<name>[A-Z][\w:]++)\)$",
    ),
    trailing_frames=(
        # `from main.rb:3:in '<main>'`
        rf"from (?P<path>\S+):{LINE}:in [`'](?P<function>[^']+)'",
    ),
    library_paths=("/gems/",),
)
