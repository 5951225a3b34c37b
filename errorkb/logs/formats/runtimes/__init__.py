"""Each runtime's stack traces. Where two patterns fit a line, the earlier format's wins."""

from errorkb.logs.formats.runtimes import dotnet, go, jvm, native, node, php, python, ruby, rust

TRACE_FORMATS = tuple(
    module.FORMAT for module in (python, jvm, dotnet, node, go, rust, ruby, php, native)
)
