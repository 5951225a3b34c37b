"""Real errorkb and PostgreSQL processes on loopback, in a folder of their own."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests

_ERRORKB = [sys.executable, "-m", "errorkb"]
_ENQUEUE = "from errorkb.catalog import jobs; print(jobs.enqueue({!r}).pk)"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition: Callable[[], object], what: str, seconds: float = 120) -> float:
    """Waits until the condition holds, and returns how many seconds that took."""
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > seconds:
            raise SystemExit(f"FAILED: no sign of {what} in {seconds} s")
        time.sleep(0.05)
    return time.monotonic() - start


class Postgres:
    """A throwaway cluster, from the programs on PATH or in Debian's place for them."""

    def __init__(self, folder: Path) -> None:
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._programs, self._folder, self._port = Path(found).parent, folder, free_port()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self.url = f"postgresql://errorkb@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "-U", "errorkb", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "-N")

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        self._run("pg_ctl", "-l", str(self._folder / "log"), "-o", options, "-w", "start")

    @contextmanager
    def pooled(self) -> Iterator[str]:
        """The database's address through PgBouncer, in transaction mode."""
        port, settings = free_port(), self._folder / "pgbouncer.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._port} user=errorkb\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
        )
        command = [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", "--quiet", str(settings)]
        with subprocess.Popen(command, user=self._user, cwd="/") as pooler:
            try:
                wait_for(lambda: _is_listening(port), "PgBouncer")
                yield f"postgresql://errorkb@127.0.0.1:{port}/postgres"
            finally:
                pooler.terminate()

    def crash(self) -> None:
        self._run("pg_ctl", "-m", "immediate", "stop", check=False)

    def _run(self, program: str, *words: str, check: bool = True) -> None:
        command = [str(self._programs / program), "-D", str(self._folder / "data"), *words]
        subprocess.run(command, user=self._user, cwd="/", check=check, stdout=subprocess.DEVNULL)


@contextmanager
def postgres() -> Iterator[Postgres]:
    with TemporaryDirectory(prefix="errorkb-postgres-") as folder:
        cluster = Postgres(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.crash()


class Node:
    """One data folder, and the processes that use it. They end with `cleanup`."""

    def __init__(self, cleanup: ExitStack, home: Path, database: str = "sqlite") -> None:
        self._cleanup, self.home = cleanup, home
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith("ERRORKB_")}
        self._environment |= {"ERRORKB_HOME": str(home), "ERRORKB_DATABASE_URL": database}
        self._log = Path(cleanup.enter_context(TemporaryDirectory()), "log")
        self.url = f"http://127.0.0.1:{free_port()}"

    def run(self, *words: str) -> str:
        command = [*_ERRORKB, *words]
        return subprocess.check_output(command, env=self._environment, text=True).strip()

    def start(self, *words: str) -> "subprocess.Popen[bytes]":
        with self._log.open("ab") as log:
            command = [*_ERRORKB, *words]
            process = subprocess.Popen(command, env=self._environment, stdout=log, stderr=log)
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.terminate)
        return process

    def serve(self, *options: str) -> "subprocess.Popen[bytes]":
        port = self.url.rpartition(":")[2]
        process = self.start("serve", "--port", port, "--no-starter", "--no-worker", *options)
        wait_for(self.is_healthy, "the server")
        return process

    def enqueue(self, source: Path) -> int:
        """Queues the scan of a folder. The API accepts no folders, so this uses the shell."""
        return int(self.run("shell", "--no-imports", "-c", _ENQUEUE.format(str(source))))

    def is_healthy(self) -> bool:
        try:
            return self.ask("GET", "/healthz").ok
        except requests.ConnectionError:
            return False

    def ask(self, method: str, path: str, token: str = "", **options: Any) -> requests.Response:
        with direct_session(token) as session:
            return session.request(method, self.url + path, timeout=120, **options)

    def log(self) -> str:
        return self._log.read_text(errors="replace")


@contextmanager
def served(home: Path, database: str = "sqlite") -> Iterator[Node]:
    """A running `errorkb serve` on that data folder."""
    with ExitStack() as cleanup:
        node = Node(cleanup, home, database)
        node.serve()
        yield node


def direct_session(token: str = "") -> requests.Session:
    """A session that ignores the environment's proxies."""
    session = requests.Session()
    session.trust_env = False
    if token:
        session.headers["Authorization"] = f"Bearer {token}"
    return session
