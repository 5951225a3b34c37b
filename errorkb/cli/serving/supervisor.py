"""Keeps a scan worker alive beside the web server."""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress

logger = logging.getLogger(__name__)

_RESTART_SECONDS = 2.0
_STOP_SECONDS = 5.0


class ScanWorker:
    """A process of its own, so that a scan neither holds up pages nor takes the site down."""

    def __init__(self) -> None:
        self._parent = os.getpid()
        self._process: subprocess.Popen[bytes] | None = None
        self._next_start = 0.0

    def keep_alive(self) -> None:
        if time.monotonic() < self._next_start or (self._process and self._process.poll() is None):
            return
        if self._process:
            logger.warning("The scan worker has ended; restarting it")
            self.stop()
        command = [sys.executable, "-m", "errorkb", "worker", "--until-input-ends"]
        # The pipe closes however the server ends, so no worker is left behind.
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE)
        self._next_start = time.monotonic() + _RESTART_SECONDS

    def stop(self) -> None:
        """Does nothing in a forked web process, which also passes here as it exits."""
        if self._process and os.getpid() == self._parent:
            with suppress(subprocess.TimeoutExpired):
                self._process.communicate(timeout=_STOP_SECONDS)
