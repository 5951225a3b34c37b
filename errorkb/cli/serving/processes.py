"""Gunicorn forks the web processes, replaces any that dies, and stops them all at the end.

They are forked from a process that has loaded the site and its index, so they share that memory.
Each runs Waitress, which unlike Gunicorn's own workers can queue a request without a thread.
"""

import gc
import mmap
import os
import signal
import socket
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, cast

from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.workers.base import Worker

from errorkb.catalog.matching import hits
from errorkb.cli.serving.server import STOP_SECONDS, WebProcess

# A process that has not answered Gunicorn for this long is replaced.
_SILENT_SECONDS = 120
# Gunicorn would reload or rescale on its other signals; here they keep their usual meaning.
_STOPPING: list[int] = [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT]


class _Site(BaseApplication):
    def __init__(self, application: Any, sockets: Sequence[socket.socket], count: int) -> None:
        self._application = application
        self._options = {
            "bind": [f"fd://{each.detach()}" for each in sockets],
            "workers": count,
            "worker_class": _WaitressWorker,
            "pre_fork": _assign_slot,
            "timeout": _SILENT_SECONDS,
            "graceful_timeout": STOP_SECONDS + 1,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        # Shared memory, where each process has a slot for how much it has to do.
        self.loads = memoryview(mmap.mmap(-1, 4 * count)).cast("I")
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            cast(Any, self.cfg).set(name, value)

    def load(self) -> Any:
        return self._application


class _WaitressWorker(Worker):
    SIGNALS = [*_STOPPING, signal.SIGCHLD]
    slot = 0

    def run(self) -> None:
        loads = cast(_Site, self.app).loads
        sockets = [cast(Any, each).sock for each in self.sockets]
        process = WebProcess(self.wsgi, sockets, lambda: loads[self.slot] > min(loads))

        def is_wanted() -> bool:
            self.notify()
            loads[self.slot] = process.load
            return self.alive and os.getppid() == self.ppid

        process.serve_while(is_wanted)
        hits.flush()

    def handle_quit(self, sig: int, frame: object) -> None:
        self.alive = False


def _assign_slot(arbiter: Arbiter, worker: _WaitressWorker) -> None:
    taken = {cast(_WaitressWorker, each).slot for each in arbiter.WORKERS.values()}
    worker.slot = min(set(range(arbiter.num_workers)) - taken, default=0)


class _Arbiter(Arbiter):
    SIGNALS = _STOPPING
    each_second: Callable[[], None]

    def manage_workers(self) -> None:
        super().manage_workers()
        self.each_second()


def serve_in_processes(
    application: Any, sockets: Sequence[socket.socket], count: int, each_second: Callable[[], None]
) -> NoReturn:
    """`each_second` is called in this process, which answers no requests itself."""
    connections.close_all()
    # A collection writes to every object that it visits, which would unshare their pages.
    gc.freeze()
    arbiter = _Arbiter(_Site(application, sockets, count))
    arbiter.each_second = each_second
    arbiter.run()
    raise SystemExit
