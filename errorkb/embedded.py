"""`errorkb.diagnose()`, answered by a helper process that is started once.

Django's settings belong to a whole process. Started in the caller's, ours would clash with a Django
project's own, change its logging and time zone, and refuse to run under an event loop.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from errorkb.errors import InputError

# The helper must import this very copy of errorkb, installed or not.
_START = """
import sys
if sys.argv[1] not in sys.path:
    sys.path.insert(0, sys.argv[1])
from errorkb.cli.helper import serve
serve()
"""


class _Helper:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: bytes) -> bytes:
        with self._lock:
            try:
                return self._exchange(request)
            except BaseException:
                # A reply that arrived later would be taken for the next request's.
                self.stop()
                raise

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()

    def _exchange(self, request: bytes) -> bytes:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[1])]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(request)
        self._process.stdin.flush()
        if not (reply := self._process.stdout.readline()):
            raise RuntimeError("errorkb's helper process ended; see its standard error")
        return reply


_helper = _Helper()
atexit.register(_helper.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helper.forget)


def ask(
    log: bytes,
    repo: str | None,
    limit: int,
    online: bool | None = None,
    deployment: str | None = None,
) -> dict[str, Any]:
    header = json.dumps([repo, limit, online, deployment, len(log)]).encode()
    reply: dict[str, Any] = json.loads(_helper.ask(header + b"\n" + log))
    if "error" in reply:
        raise InputError(reply["error"])
    return reply
