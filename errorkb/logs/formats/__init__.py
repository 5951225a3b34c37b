"""How runtimes and tools print their failures: one module each. See docs/formats.md."""

from errorkb.logs.formats.runtimes import TRACE_FORMATS

_LEVEL = r'level"?[=:] ?"?'

# Errors and warnings have separate markers, so that the hits on a line tell the two apart.
_GENERAL_MARKERS = (
    # `ERROR`, `error:`, `level=err`, `"level":50`
    r'ERR|FATAL|CRIT|SEVERE|PANIC|FAIL|(?:error|fatal|critical|panic)[:\]"\[]'
    rf"|{_LEVEL}(?:err|fat|[56]0)",
    # `WARN`, `warning:`, `level=warn`, `W0108 09:41`
    rf'WARN|WRN|(?:Warning|warning|warn)[:\]"\[]|{_LEVEL}(?:warn|40)|W\d\d\d \d|W\d{{4}} \d',
    # `E0108 09:41`, `[E108 `
    r"[EF]\d{4} \d\d:|\[[EF](?:\d{3} | \w)|: [EF] \w",
    # `ValueError: `
    r"""(?:Error|Exception|Interrupt|Failure|SystemExit|DoesNotExist)[:( "'\r\n]""",
    # `kiln.errors.TooHot`, `[type=missing`
    r"(?:exceptions?|errors?|exc)\.[A-Z]|\[type=",
    # The header of a test's report: `____ test_load ____`
    r"___ \S",
)

# Patterns for Hyperscan. Every error, warning and stack trace has at least one of them.
MARKERS = (*_GENERAL_MARKERS, *("|".join(each.markers) for each in TRACE_FORMATS))
