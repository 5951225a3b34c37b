"""Whether another release has the check that raised an error on purpose."""

import ast
import re
from dataclasses import dataclass
from typing import Self

from errorkb.history.names.outline import string_in
from errorkb.history.needs.usage import FailingCode
from errorkb.history.releases.packages import PackageRelease

_SHORTEST = 12
# A reworded ending should not hide a check, so only this much of its message is compared.
_LETTERS_COMPARED = 40
_MAX_SEARCHED_BYTES = 1 << 20
# Where a message breaks into pieces: %s, %(name)r, {}, {name!r}, and line ends.
_HOLE = re.compile(r"%(?:\(\w+\))?[a-z]|\{[^{}]*\}|\n")
# What differs with the way a message is wrapped and quoted in source.
_NOT_LETTERS = re.compile(r"""\\n|\b[fr]+(?=["'])|[\W_]+""")


@dataclass(frozen=True)
class DeliberateCheck:
    code: FailingCode
    # The letters of a piece of its message.
    mark: str

    @classmethod
    def of(cls, code: FailingCode, message: str) -> Self | None:
        """None unless the statement raises, and its function spells a part of the message."""
        if not (code.place and isinstance(code.place.statement, ast.Raise | ast.Assert)):
            return None
        said = _letters(message)
        for scope in filter(None, (code.place.statement, code.function)):
            pieces = [p for node in ast.walk(scope) for p in _HOLE.split(string_in(node))]
            marks = [mark for mark in map(_letters, pieces) if mark in said]
            if len(mark := max(marks, key=len, default="")) >= _SHORTEST:
                return cls(code, mark[:_LETTERS_COMPARED])
        return None

    @property
    def _opening(self) -> str:
        """The letters of `if not scheme: raise MissingSchema`, which outlive a rewording."""
        above, own = (self.code.lines[self.code.line - back].strip() for back in (2, 1))
        return _letters(above + own.partition("(")[0]) if above.startswith("if ") else ""

    def is_in(self, release: PackageRelease) -> bool:
        files, frame = release.files, self.code.frame
        letters = _letters(files.text(frame.path) or "")
        if self.mark in letters or (self._opening and self._opening in letters):
            return True
        paths = [p for p in files.paths if p.startswith(frame.top_folder) and p.endswith(".py")]
        if files.cost(paths) > _MAX_SEARCHED_BYTES:
            stem = frame.module.rpartition(".")[2].strip("_")
            paths = [path for path in paths if stem in path][:10]
        files.prefetch(paths)
        return any(self.mark in _letters(files.text(path) or "") for path in paths)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()
