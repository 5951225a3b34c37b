"""Scans a release's files, on several cores when that pays.

The parsers are imported late: every command imports this package, and few of them scan.
"""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress

from errorkb.scanner.languages import language_of
from errorkb.scanner.site import FileScan, ScanResult, SkippedFile, SourceFile

# A worker takes about as long to start as this much source takes to scan.
_BYTES_PER_WORKER = 1_000_000
# Each worker holds a parser and a syntax tree, and the parent cannot keep more of them busy.
_MAX_WORKERS = 8


def scan(
    files: Sequence[SourceFile],
    *,
    progress: Callable[[int, int], None] | None = None,
    workers: int | None = None,
) -> ScanResult:
    """The files' sites. `progress` is told how many files are done, and how many there are."""
    wanted = list({file.path: file for file in files if language_of(file.path)}.values())
    results = []
    with closing(_results(wanted, workers or _useful_workers(wanted))) as stream:
        for result in stream:
            results.append(result)
            if progress:
                progress(len(results), len(wanted))
    return _combined(wanted, sorted(results, key=lambda result: result.path))


def _combined(files: Sequence[SourceFile], results: Sequence[FileScan]) -> ScanResult:
    from errorkb.scanner.guards.settings import link
    from errorkb.scanner.languages.uses.linking import link_uses
    from errorkb.scanner.launch.survey import survey

    facts = [fact for result in results for fact in result.facts]
    found = [site for result in results for site in result.sites]
    sites, options = link(link_uses(found, facts), facts)
    # A file that crashed a worker must not be opened again here, where it would end the whole scan.
    readable = {result.path for result in results if result.sites or not result.fault}
    return ScanResult(
        sites=tuple(sites),
        files=len(readable),
        skipped=tuple(SkippedFile(result.path, result.fault) for result in results if result.fault),
        options=options,
        launch=survey([file for file in files if file.path in readable], sites, facts),
    )


def _results(files: Sequence[SourceFile], count: int) -> Generator[FileScan, None, None]:
    from errorkb.scanner.reader import FileScanner
    from errorkb.scanner.workers import WorkerError, scan_in_processes

    done = set()
    if count > 1:
        with suppress(WorkerError):
            for result in scan_in_processes(files, count):
                done.add(result.path)
                yield result
    reader = FileScanner(files)
    yield from (reader.scan(file) for file in files if file.path not in done)


def _useful_workers(files: Sequence[SourceFile]) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_WORKERS, sum(map(_size, files)) // _BYTES_PER_WORKER)


def _size(file: SourceFile) -> int:
    try:
        return file.location.stat().st_size
    except OSError:
        return 0
