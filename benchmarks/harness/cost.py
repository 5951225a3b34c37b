"""The cost of an errorkb command with its child processes. Memory is from Linux's /proc."""

import os
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness.processes import Node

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
    with ExitStack() as cleanup:
        node = Node(cleanup, home, database)
        # Creates the catalog first, so that its cost is not counted.
        node.run("projects")
        started, before, peak = time.perf_counter(), _children_cpu(), 0
        process = node.start(*words)
        while process.poll() is None:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(_POLL_SECONDS)
        print(node.log(), end="")
    if process.returncode:
        raise SystemExit(process.returncode)
    return Cost(time.perf_counter() - started, _children_cpu() - before, peak)


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def resident_bytes(pid: int | str) -> int:
    """The memory of a process and its descendants. Shared pages are counted in each."""
    with suppress(OSError):
        folder = Path("/proc", str(pid))
        own = int((folder / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        children = " ".join(path.read_text() for path in folder.glob("task/*/children"))
        return own + sum(map(resident_bytes, children.split()))
    return 0
