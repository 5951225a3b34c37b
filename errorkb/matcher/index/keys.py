"""The pieces of a message by which the index finds it.

An anchor is one rare stretch of a template's fixed text, which Hyperscan looks for. Pairs of
neighbouring words find the templates that a reworded message is near to.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

ANCHOR_CHARACTERS = 32

_WORD = re.compile(r"[^\W\d_]+")
# JSON, reprs, HTML and word processors all respell these, so no anchor holds one.
_RESPELT = re.compile(r"""[\0-\x1f"'`\\<>&\u2018-\u201f\ud800-\udfff]|  +""")
_REGEX_TOKEN = re.compile(
    r"(?P<literal>\\[^A-Za-z0-9]|[^\\.*+?^${}()|\[\]])(?![*?{])"
    r"|\\[pPx]\{[^}]*\}|\\x..|\\[pP].|\\\d+|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*+\]|\{[\d,]*\}|\\?.",
    re.DOTALL,
)
_REGEX_MODES = re.compile(r"\(\?[a-zA-Z]*[ix]|\\Q")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def template_pairs(literals: Sequence[str]) -> list[str]:
    """Neighbouring words of each literal; single words where no literal has two."""
    split = [words(literal) for literal in literals]
    pairs = [pair for run in split for pair in map(" ".join, pairwise(run))]
    return list(dict.fromkeys(pairs or [word for run in split for word in run]))


def text_pairs(text: str) -> dict[str, None]:
    """Every key that `template_pairs` could give for a template of this text."""
    split = words(text)
    return dict.fromkeys((*map(" ".join, pairwise(split)), *split))


def anchor_choices(literals: Sequence[str]) -> list[str]:
    """Stretches of literal text that a log repeats byte for byte, from the message's start on."""
    choices = []
    for run in filter(None, map(str.strip, _RESPELT.split("\0".join(literals)))):
        for start in range(0, len(run) - ANCHOR_CHARACTERS, ANCHOR_CHARACTERS):
            choices.append(run[start : start + ANCHOR_CHARACTERS])
        choices.append(run[-ANCHOR_CHARACTERS:])
    return choices


def required_literals(regex: str) -> list[str]:
    """Text that every match of a free-form pattern holds. It errs towards finding none."""
    if _REGEX_MODES.search(regex):
        return []
    runs, depth = [""], 0
    for token in _REGEX_TOKEN.finditer(regex):
        if token[0] == "|" and not depth:
            return []
        depth += (token[0] == "(") - (token[0] == ")")
        if token["literal"] and not depth:
            runs[-1] += token["literal"][-1]
        else:
            runs.append("")
    return [run for run in runs if run]


def site_key(path: str, function: str) -> str:
    """What a frame and a site have in common, wherever the package is installed."""
    return f"site {path.rpartition('/')[2]} {function.rpartition('.')[2]}"
