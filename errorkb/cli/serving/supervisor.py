"""Keeping a scan worker alive beside the web server."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

_RESTART_SECONDS = 2.0
_STOP_SECONDS = 5.0


@contextmanager
def supervised_worker() -> Iterator[None]:
    """A process of its own, so that a scan neither holds up pages nor takes the site down."""
    stop = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[stop], daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join(_STOP_SECONDS)


def _supervise(stop: threading.Event) -> None:
    command = [sys.executable, "-m", "errorkb", "worker", "--until-input-ends"]
    while not stop.is_set():
        # The pipe closes however this process ends, so no worker is left behind.
        with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
            while worker.poll() is None and not stop.wait(0.2):
                pass
        if not stop.wait(_RESTART_SECONDS):
            logger.warning("The scan worker ended with status %s; restarting it", worker.returncode)
