"""A result's log as text that its owner can edit before sharing it.

Each line keeps its number, so that the findings still point to it after others are deleted.
"""

import re

from errorkb.logs.redaction.spans import MASK
from errorkb.reply import Reply
from errorkb.report.masking import texts_of, with_text_changed
from errorkb.web.result.excerpts import LogExcerpt
from errorkb.web.result.page import Result

# ==> worker-1.log <==
_HEADING = re.compile(r"==> (.*) <==")
# 17343| ValueError: too hot
_NUMBERED = re.compile(r" *(\d{1,12})\|(?: |$)(.*)")
_WORD = re.compile(r"[^\W_]+")


def as_text(result: Result) -> str:
    lines = []
    for excerpt in result.excerpts:
        width = len(str(excerpt.line_count))
        lines += [_heading(excerpt.name)] if excerpt.name else []
        lines += [f"{number:>{width}}| {text}" for number, text in excerpt.lines.items()]
    return "\n".join(lines)


def edited(result: Result, text: str) -> Result | None:
    """The result with the edits to its text. None if the text was replaced by another log."""
    sections = _sections(text)
    if not any(lines for _, lines in sections):
        return None
    names = _renamed(result, [name for name, _ in sections])
    before = {excerpt.name: excerpt for excerpt in result.excerpts}
    excerpts = tuple(
        LogExcerpt.of(name, max([before[old].line_count if old in before else 0, *lines]), lines)
        for (name, lines), old in zip(sections, names, strict=True)
    )
    removed = set(_WORD.findall(as_text(result))) - set(_WORD.findall(text))
    new_names = {old: excerpt.name for old, excerpt in zip(names, excerpts, strict=True) if old}
    return result.replace(reply=_without(result.reply, removed, new_names), excerpts=excerpts)


def _heading(name: str) -> str:
    return f"==> {' '.join(name.splitlines())} <=="


def _sections(text: str) -> list[tuple[str, dict[int, str]]]:
    sections: list[tuple[str, dict[int, str]]] = [("", {})]
    for line in re.split(r"\r?\n", text):
        lines = sections[-1][1]
        if heading := _HEADING.fullmatch(line.strip()):
            sections.append((heading[1], {}))
        elif numbered := _NUMBERED.fullmatch(line):
            lines[max(int(numbered[1]), 1)] = numbered[2]
        elif lines and line.strip():
            # A remark on a line of its own joins the line above.
            lines[next(reversed(lines))] += f" {line}"
    return sections if sections[0][1] else sections[1:]


def _renamed(result: Result, names: list[str]) -> list[str]:
    """What each file was called before its heading was edited."""
    before = [excerpt.name for excerpt in result.excerpts]
    return before if len(before) == len(names) else names


def _without(reply: Reply, removed: set[str], new_names: dict[str, str]) -> Reply:
    """A word that was edited out of the log must not live on in a finding or its advice."""
    bare = (
        each.replace(record=None, check=None, fixes=(), reasons=(), history=None)
        for each in reply.findings
    )
    logged = {word for each in bare for text in texts_of(each) for word in _WORD.findall(text)}
    # Deleting a line also removes plain words, which the advice uses for its own reasons.
    hidden = {word for word in removed if word in logged or not word.isalpha()}
    hidden = {word for word in hidden if not (word.isdigit() and word not in logged)}

    def change(text: str) -> str:
        if text in new_names:
            return new_names[text]
        return _WORD.sub(lambda word: MASK if word[0] in hidden else word[0], text)

    return with_text_changed(reply, change)
