import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from errorkb.reply import Reply
from errorkb.report.findings import describe_reply
from errorkb.report.github import as_annotations
from errorkb.report.markdown import as_markdown
from errorkb.report.masking import masked
from errorkb.report.terminal import Terminal

PIECES = [
    *("\x1b]0;x\x07", "\x1b[2J", "\x9b", "\r", "\n", "\0", "\u202e", "\u2028", "::error::", "%0A"),
    *("`", "```", "\\", "<b>", "[a](https://a.example)", "![i](x)", "@team", "#12", "# ", "*", "_"),
    *("https://a.example", "[bold]", "1. ", " ", "word"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def reply_with(text, value=None):
    value = text if value is None else value
    record = {"id": "1" * 16, "url": "http://kb/a/", "adviceOrigin": "team", "lineNumber": 1}
    record |= dict.fromkeys(["repo", "filePath", "function", "sourceCode", "exampleFix"], "code")
    record |= {"documentation": f"Got {value}.", "solutions": [value, f"Try `{value}`"]}
    check = {"verdict": "confirmed"}
    check |= {"inputs": {"v": value}, "condition": "v > 1", "text": f"It was {value}."}
    finding = {"role": "cause", "matchType": "pattern", "line": 1, "endLine": 1, "record": record}
    finding |= {"text": text, "errorClass": "Oops", "file": value, "causeMissing": False}
    finding |= {"values": [{"name": "v", "value": value}], "check": check}
    finding |= {"userFrame": {"path": value, "line": 2, "function": value}}
    evidence = [{"package": value, "release": "1", "text": value}]
    finding |= {
        "fixes": [{"kind": "pin", "text": value, "command": value[:40], "evidence": evidence}]
    }
    return Reply.from_json({"findings": [finding], "lines": 1, "omitted": 0})


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return Screen()


def test_a_terminal_gets_colour_and_wrapped_lines(screen):
    Terminal(screen).write_document(describe_reply(reply_with("far too long " * 9, "so " * 30)))
    assert "\x1b[1;31mRoot cause" in screen.getvalue()
    lines = re.sub(r"\x1b\[[\d;]*m", "", screen.getvalue()).splitlines()
    assert max(map(len, lines[1:])) <= 60


def test_no_color_is_honoured_and_code_keeps_its_backticks(screen, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    Terminal(screen).write_document(describe_reply(reply_with("x")))
    assert "31m" not in screen.getvalue()
    assert "Try `x`" in screen.getvalue()


@given(hostile)
def test_a_log_cannot_command_the_terminal(text):
    stream = io.StringIO()
    Terminal(stream, colour=False).write_document(describe_reply(reply_with(text)))
    assert stream.getvalue().replace("\n", "").isprintable()


@given(hostile)
def test_a_log_cannot_add_a_workflow_command(text):
    (line,) = as_annotations(reply_with(text)).splitlines()
    assert line.isprintable()
    assert line.split("::")[2].startswith("Oops")


@given(hostile)
def test_a_log_cannot_add_markup_links_or_mentions(text):
    html = MarkdownIt().render(as_markdown(describe_reply(reply_with(text))))
    assert re.findall(r'<a href="([^"]*)', html) == ["http://kb/a/"]
    assert len(re.findall(r"<h\d", html)) == 1
    assert not re.search("<(b|img|em)[ >]", html)
    outside_code = re.sub("(?s)<code.*?</code>", "", html)
    assert not re.search(r"@team|#12|https://a\.example", outside_code)


@pytest.mark.parametrize(
    ("text", "value", "secret"),
    [
        ("login failed: password=hunter2zz", "hunter2zz", "hunter2zz"),
        ("login failed: password='open sesame'", "open sesame", "sesame"),
        ("login failed: password=hunter2zzhunter2zz", "hunter2zzhu…", "hunter2"),
        ("login failed: password=12345678", "12345678", "12345678"),
        ("cannot reach postgres://me:s3cretpw@db/shop", "me:s3cretpw@db", "s3cretpw"),
    ],
)
def test_a_secret_is_masked_where_it_is_quoted_without_its_context(text, value, secret):
    assert secret not in str(masked(reply_with(text, value)))


def test_masking_leaves_an_ordinary_diagnosis_alone():
    reply = reply_with("max_tokens=4096 is too large", "4096")
    assert masked(reply) == reply
