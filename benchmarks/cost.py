"""The cost of an errorkb command with its child processes. Memory is from Linux's /proc."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_POLL_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        memory = f", {self.peak_bytes / 1e6:,.0f} MB at the peak" if self.peak_bytes else ""
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU{memory}"


def cost_of(home: Path, *words: str, database: str = "sqlite") -> Cost:
    command = [sys.executable, "-m", "errorkb"]
    environment = os.environ | {"ERRORKB_HOME": str(home), "ERRORKB_DATABASE_URL": database}
    # Creating the catalog is no part of the command.
    subprocess.run([*command, "projects"], env=environment, check=True, capture_output=True)
    started, before, peak = time.perf_counter(), _children_cpu(), 0
    with subprocess.Popen([*command, *words], env=environment) as process:
        while process.poll() is None:
            peak = max(peak, _resident_bytes(str(process.pid)))
            time.sleep(_POLL_SECONDS)
    if process.returncode:
        raise SystemExit(process.returncode)
    return Cost(time.perf_counter() - started, _children_cpu() - before, peak)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _resident_bytes(pid: str) -> int:
    """Of a process and its descendants; pages that they share count once for each."""
    with suppress(OSError):
        folder = Path("/proc", pid)
        own = int((folder / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        children = " ".join(path.read_text() for path in folder.glob("task/*/children"))
        return own + sum(map(_resident_bytes, children.split()))
    return 0
