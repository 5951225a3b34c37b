"""`errorkb serve` as real processes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from tests.cli.logs import CRASH, LENGTH_ID
from tests.cli.processes import ERRORKB, environment


def children(process):
    return set(
        map(int, Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split())
    )


def wait_until(condition):
    give_up_at = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="finds the processes through /proc")
def test_processes_share_a_throttle_are_replaced_and_stop_together(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    command = [*ERRORKB, "serve", "--port=0", "--processes=2", "--no-starter", "--no-worker"]
    public = environment(ERRORKB_ACCESS="public", ERRORKB_ANONYMOUS_RATE="2", ERRORKB_PROXIES="1")
    with subprocess.Popen(command, env=public, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1] + "api/match"
            wait_until(lambda: len(children(server)) == 2)
            replies = [requests.post(url, CRASH, timeout=60) for _ in range(2)]
            assert {r.json()["findings"][0]["record"]["id"] for r in replies} == {LENGTH_ID}
            first = children(server)
            for pid in first:
                os.kill(pid, signal.SIGKILL)
            wait_until(lambda: len(children(server) - first) == 2)
            assert requests.post(url, CRASH, timeout=60).status_code == 429
            last = children(server)
        finally:
            server.terminate()
    assert server.returncode == 0
    assert not any(Path(f"/proc/{pid}").exists() for pid in last)
