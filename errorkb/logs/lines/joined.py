"""Several lines that arrive as one: with escaped newlines, or with none at all."""

import re

from errorkb.logs.formats.headers import CLASS_NAME, QUALIFIED_NAME

# `\n`, `\x1b`, `\u00e9`
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\", "/": "/"}
# '\n' by itself is a value, and syslog writes a newline in octal.
_NEWLINE_ESCAPE = re.compile(r"""(?<!['"])\\n|\\n(?!['"\\])|#012(?=[ A-Z])""")
# `C:\new\node_modules`, whose backslashes are no escapes
_WINDOWS_PATH = re.compile(r"\b[A-Za-z]:\\(?![\\n])|\b[A-Z]:\\n|\w\\[^\\ntrux\W]|\\node_modules")
# The end of a repr: `')]`
_CLOSING_QUOTE = re.compile(r"""['"],?[)\]}]{1,4}$""")

_PYTHON_FRAME = r'File "[^"]{1,500}+", line \d++'
# A traceback on one line: `File "run.py", line 7, in main go() ValueError: …`
_FLAT_PYTHON = re.compile(
    rf"most recent call last\): {{1,9}}File |{_PYTHON_FRAME}(?:, in \S++)? ++[^\s,i]"
)
# Where its line breaks were: around each frame, and before each exception.
_PYTHON_BREAK = re.compile(
    rf"(?<=\S) ++(?:(?={_PYTHON_FRAME}|Traceback \(m|During handling of|The above exception)"
    rf"|(?={CLASS_NAME}(?::|$)|{QUALIFIED_NAME}: )(?<!raise ))"
    rf"|({_PYTHON_FRAME}, in \S++) ++"
)
# The space before the next log record: ` ERROR 01-08 09:41:50`, ` [2026-01-08 09:41:50]`
_RECORD_BREAK = re.compile(
    r"(?<!\d\)) (?=(?:\([\w ]{1,30}+=\d++\) )?(?:ERROR|WARNING|INFO) \d\d-\d\d \d\d:"
    r"|\[\d{4}-\d\d-\d\d \d\d:)"
)
# `raise ValueError( ValueError: no such shelf`
_FLAT_RAISE = re.compile(rf"\s*+raise [\w.]++\( (?={CLASS_NAME}: )")
_LONG_LINE = 300
# The space before a frame: ` at put (/app/load.js:12:5)`
_NODE_BREAK = re.compile(
    r"(?<=\S) ++(?=at (?:async |new )?(?:[^\s(]{1,200}+ \()?[^\s()]{1,500}:\d++:\d++\)?(?: |$))"
)


def unfold(text: str) -> list[str]:
    """The lines of a message; most often, just the one."""
    if ("\\n" in text or "#012" in text) and _has_escaped_newline(text):
        text = _CLOSING_QUOTE.sub("", text).replace("#012", "\n")
        return unescape(text).removesuffix("\n").split("\n")
    if len(text) > _LONG_LINE and len(records := _RECORD_BREAK.split(text)) > 2:
        return records
    if '", line ' in text and _FLAT_PYTHON.search(text):
        return _PYTHON_BREAK.sub(r"\1\n", text).split("\n")
    if echo := _FLAT_RAISE.match(text):
        return [echo[0], text[echo.end() :]]
    if " at " in text and text.count(":") > 1 and not text.lstrip().startswith("at "):
        return _NODE_BREAK.split(text)
    return [text]


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    # Through UTF-16, which joins the surrogate pairs that JSON writes.
    plain = _ESCAPE.sub(_unescaped, text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _has_escaped_newline(text: str) -> bool:
    return bool(_NEWLINE_ESCAPE.search(text)) and not _WINDOWS_PATH.search(text)


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[3], escape[0])
