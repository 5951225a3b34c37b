"""Where a line's prefixes end, and what they say.

Prefixes stack in any order, so each is recognised by its shape: a time, a level, something in
brackets, a name before a bar. Whatever leads up to a time or a level is a prefix as well.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from errorkb.library_words import WordKind, any_of
from errorkb.logs.events import Line
from errorkb.vocabulary import Severity

_LEVEL_NAMES = {
    Severity.CRITICAL: "CRITICAL CRIT FATAL PANIC EMERG ALERT FTL F",
    Severity.ERROR: "ERROR ERR ERRO SEVERE FAIL E",
    Severity.WARNING: "WARNING WARN WRN W",
    Severity.INFO: "INFO INF NOTICE LOG DEBUG DBG TRACE VERBOSE SUCCESS STATEMENT I D",
}
LEVELS = {name: level for level, names in _LEVEL_NAMES.items() for name in names.split()}

_UPPER_LEVEL = "|".join(name for name in LEVELS if len(name) > 1)
_LOWER_LEVEL = "critical|crit|fatal|error|err|warning|warn|info|notice|debug|trace"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# `09:41:50.123Z`
_CLOCK = (
    r"\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?(?: [AP]M)?"
    r"(?:Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT|[A-Z]{1,2}[SDE]T)\b)?"
)
# `2026-01-08T`, `0108 `, `Thu Jan 8 `, `08/Jan/2026:`
_DATE = (
    r"\d{1,4}[-/.]\d\d?(?:[-/.]\d{2,4})?[T _-]|\d{3,8} "
    rf"|(?:[A-Z][a-z]{{2}} )?{_MONTH} +\d\d?,? (?:\d{{4}} )?|\d\d[/ -]{_MONTH}[/ -]\d{{4}}[: ]"
)
_TIME = rf"(?:{_DATE})?{_CLOCK}|\d{{6}} \d{{6}}\b"
# `core.py:718`
_SOURCE = r"[\w./\\-]{1,120}\.(?:py|c|cc|cpp|cu|h|go|rs|js|ts|java|rb):\d{1,6}"
# Brackets that start a message rather than a prefix: `[Errno 2]`
_NOT_A_TAG = r"Errno |WinError |SSL[:\]]|cause\]|enforce fail|type=|['\"{]|\d+, |\w*Error[:\]] ?\w"
# `[rank3]:`, `[main]`
_BRACKETED = rf"\[(?!{_NOT_A_TAG})(?:[^\[\]]|\[[^\[\]]{{0,60}}+\]){{1,160}}+\](?::|(?=[\s\[]|$))"
# `(Worker pid=12)`
_PROCESS = (
    r"\((?=[^()]{0,100}(?:pid[= ]|rank[= ]))[^()]{1,160}+\)"
    rf"|\({any_of(WordKind.PROCESS_NAMES)}[^()]{{0,60}}+\)"
)
# `web-1  |`
_SERVICE = r"(?!File |raise )[\w][\w.@/-]{0,100}+ {1,40}+\|(?= |$)"
# `host-a python3[812]:`
_SYSLOG = r"(?:[\w.-]{1,64}+ )?[\w./@-]{1,64}+\[[\w.]{1,20}+\]:"
# Slurm's `3:`, and BuildKit's `#12 34.56`
_RANK = r"\d{1,4}:(?= )|#\d{1,3} \d+\.\d+(?= )"
# The job and step that `gh run view --log` puts before the time, each with a tab.
_JOB_STEP = r"[^\t]{1,100}+\t[^\t]{1,200}+\t(?=\d{4}-)"
# `Loading:  5%|#   | 1/20 [00:01<00:20]`
_PROGRESS = r"[^|]{0,80}?\d%\|[^|]{0,200}+\| ?[\d.]+\w*/[\d.]+\w* \[[^\]]{0,200}+\]"
# `kiln.oven:`, `com.acme.Loader -`
_LOGGER = (
    r"(?![\w.$]*(?:Error|Exception|Warning)\b|[\w.]*(?:exc|error)\w*\.[A-Z])"
    r"(?:[\w$-]++[.:]{1,2}(?=[\w<]))++[\w$<>-]++(?:\(\d+\))?(?: *+[:-](?= )|(?= +\d+ [A-Z]{4}))"
)
# Between a time and a level there may be a few fields of any kind.
_FIELDS = rf"(?:[ |-]++[\w.:/@$<>#=-]{{1,80}}+){{0,3}}?(?=[ |-]++(?:{_UPPER_LEVEL})\b)"
# Separators, a process number or a logger: ` |`, ` 812 ---`, ` - launcher -`
_AFTER_STAMP = (
    rf"(?: *+[|:-](?= |$)| +\d+(?= +(?:---|\[|{_SOURCE}\]|{_UPPER_LEVEL}))| ---| +- [\w.]++ -"
    r"(?= ))*+"
)
_STAMP = "|".join(
    (
        # `2026-01-08T09:41:50Z stderr F`
        rf"(?:{_TIME})(?: std(?:out|err) [FP]| {_SYSLOG}| \S+ kernel:|{_FIELDS})?",
        # `ERROR:root:`
        rf"(?:{_UPPER_LEVEL}):[\w.]++:(?!//)",
        # `ERROR`, `npm ERR!`
        rf"{any_of(WordKind.LEVEL_LEAD_INS, 'npm ', 'PHP ')}?(?:{_UPPER_LEVEL})"
        r"(?:!|(?=[\s:|\[]|$))",
        # `E0108 09:41:50.123 812`, `E core.cc:12]`
        rf"[IWEF]\d{{4}} {_CLOCK}(?: +\d+)?",
        rf"[IWEF](?= {_SOURCE}\])",
    )
)
_TOKEN = "|".join(
    (
        rf"(?:{_STAMP}){_AFTER_STAMP}(?: *+{_SOURCE}\]| ++{_LOGGER})?",
        r"##\[(?:error|warning)\]",
        rf"(?:##)?{_BRACKETED}(?: -(?= )| {_LOGGER})?",
        _PROCESS,
        any_of(WordKind.LINE_PREFIXES),
        _SERVICE,
        # `core.py:718]`, `{core.py:718}`
        rf"{_SOURCE}\]|\{{{_SOURCE}\}}",
        # `npm error`, `error[E0382]:`
        rf"(?:npm (?:error|warn)|(?:{_LOWER_LEVEL})(?:\[\w+\])?:)(?= |$)",
        # `kiln serve: error:`
        r"[\w./-]{1,80}+(?: [a-z-]{1,20}+){0,2}: (?:fatal )?error:(?= )",
        # A quotation, or the margin of an exception group.
        r">(?= |$)|\|(?= |$)|\+(?= Exception Group)",
        _SYSLOG,
    )
)
# A pod, host or file name before a time or a level: `api-7d9f server `
_LEAD = (
    r"(?=[^\s:]{0,80}[\d_./-])[\w./@-]{1,80}+(?::\d+:|:(?=\S)|(?: [\w./@-]{1,60}+){0,2}? )"
    rf"(?=[\[(]?(?:{_TIME}|(?:{_UPPER_LEVEL})\b))"
)
_PREFIX = re.compile(
    rf"(?:{_JOB_STEP}|{_PROGRESS}|\s{{0,3}}(?:{_RANK})|(?!{_TIME}|[IWEF]\d{{4}} ){_LEAD})?"
    rf"(?:\s{{0,40}}+(?:{_TOKEN})){{0,16}}+"
)

_FIND_TIME = re.compile(_TIME)
_FIND_SOURCE = re.compile(_SOURCE)
# `ERROR`, `E0108 09`, `E core.cc:`, `[error]`
_FIND_LEVEL = re.compile(
    rf"(?<![\w./-])(?:({_UPPER_LEVEL})(?![\w.-])|([IWEF])\d{{3,4}} \d"
    r"|([IWEF]) \S+\.c\w*:)"
    rf"|(?:^|[\[ ])({_LOWER_LEVEL})(?:[:\[]| *\]|$)"
)
_FALSE_LEVELS = re.compile(any_of(WordKind.FALSE_LEVELS))
# `web-1 |`, `(Worker pid=12)`, `[rank3]`, `[pod/api-7d9f]`, `python3[812]`, `3: `
_FIND_WORKERS = re.compile(
    rf"^(?:> )*(?P<service>{_SERVICE})|{_PROCESS}|\[rank\d+\]|\[pod/[^\]]+\]"
    rf"|{any_of(WordKind.WORKER_TAGS)}|[\w./@-]+\[[\w.]+\](?=:)|^ *\d+(?=: )"
    rf"|^(?!{_TIME}|[IWEF]\d{{4}} ){_LEAD}"
)
_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")


class _PrefixLayout(NamedTuple):
    level: Severity | None
    workers: tuple[slice, ...]
    time: slice
    source: slice
    opens: bool


def read_line(number: int, text: str, start: int = 0) -> Line:
    """`start` skips a prefix that is already known to be one."""
    found = _PREFIX.match(text, start)
    end = found.end() if found else start
    if not end:
        return Line(number, text)
    level, workers, time, source, opens = _layout(text[:end].encode().translate(_TO_ZERO))
    worker = " ".join([text[span].strip("()[]|: ") for span in workers]) if workers else ""
    end += text.startswith(" ", end)
    return Line(number, text, end, level, worker, text[time], text[source], opens)


@lru_cache(maxsize=4096)
def _layout(shape: bytes) -> _PrefixLayout:
    """Prefixes that differ only in their digits have their fields in the same places."""
    prefix = shape.decode()
    # The innermost prefix is the program's own, so the last of each kind counts.
    levels = _FIND_LEVEL.finditer(_FALSE_LEVELS.sub("", prefix))
    names = [found[found.lastindex or 0] for found in levels]
    times = list(_FIND_TIME.finditer(prefix))
    sources = list(_FIND_SOURCE.finditer(prefix))
    in_brackets = bool(times) and prefix[: times[-1].start()].endswith("[")
    return _PrefixLayout(
        level=LEVELS[names[-1].upper()] if names else None,
        workers=tuple(
            slice(*found.span()) for found in _FIND_WORKERS.finditer(prefix) if _names_worker(found)
        ),
        time=slice(*times[-1].span()) if times else slice(0),
        source=slice(*sources[-1].span()) if sources else slice(0),
        opens=bool(names) or in_brackets,
    )


def _names_worker(found: re.Match[str]) -> bool:
    return found[0].strip("> |").upper() not in LEVELS
