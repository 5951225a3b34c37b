"""Progress on standard error: one live line on a terminal, and an occasional plain one in a log."""

import shutil
import sys
import time

from errorkb.report.cards import visible

_LIVE_SECONDS, _LOGGED_SECONDS = 0.1, 5.0
_BAR = 20


class ProgressLine:
    def __init__(self) -> None:
        self._is_live = sys.stderr.isatty()
        self._doing = ""
        self._shown_at = 0.0
        self._length = 0

    def __call__(self, doing: str, done: int = 0, total: int = 0) -> None:
        pause = _LIVE_SECONDS if self._is_live else _LOGGED_SECONDS
        if doing == self._doing and time.monotonic() - self._shown_at < pause:
            return
        self._doing, self._shown_at = doing, time.monotonic()
        text = visible(doing[:1].upper() + doing[1:])
        if total and self._is_live:
            text += f" [{'#' * (_BAR * done // total):.<{_BAR}}]"
        text += f" {done:,}/{total:,} files" if total else f" {done:,}" if done else ""
        self._show(text)

    def clear(self) -> None:
        self._doing = ""
        if self._is_live:
            self._show("")

    def _show(self, text: str) -> None:
        if self._is_live:
            text = text[: shutil.get_terminal_size().columns - 1]
            sys.stderr.write(f"\r{text.ljust(self._length)}\r")
            self._length = len(text)
        else:
            sys.stderr.write(f"{text}\n")
        sys.stderr.flush()
