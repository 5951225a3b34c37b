"""Sorts requests by how long they may take.

`errorkb serve` gives each lane its own threads and queue, so slow work never holds up a page.
"""

from dataclasses import dataclass

TAKING_LOGS = ("/", "/api/match", "/api/match/")
# Checking a launch command, and masking a text, cost about as much as a small log.
_OTHER_WORK = ("/-/preflight", "/api/preflight", "/-/share", "/-/markdown")
# Routes that wait for the network or write a large file.
_SLOW_PATHS = ("/data/", "/-/lookup")
LARGE_BYTES = 1 << 18


@dataclass(frozen=True, slots=True)
class Lane:
    name: str
    # Both are for each process.
    threads: int
    most_waiting: int


PAGES = Lane("pages", threads=4, most_waiting=400)
SMALL_LOGS = Lane("small logs", threads=2, most_waiting=64)
# A diagnosis holds Python's lock, so a second thread would only make both slower.
LARGE_LOGS = Lane("large logs", threads=1, most_waiting=8)
SLOW = Lane("slow requests", threads=2, most_waiting=16)
LANES = (PAGES, SMALL_LOGS, LARGE_LOGS, SLOW)


def lane_of(method: str, path: str, body_bytes: int, query: str = "") -> Lane:
    if path.startswith(_SLOW_PATHS) or (path in TAKING_LOGS and "online=" in query):
        return SLOW
    if body_bytes > LARGE_BYTES:
        return LARGE_LOGS
    is_work = path in TAKING_LOGS or path.startswith(_OTHER_WORK)
    return SMALL_LOGS if method == "POST" and is_work else PAGES
