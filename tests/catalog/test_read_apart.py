import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from errorkb.catalog.exchange.exporting import export
from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.exchange.readers import second_process
from errorkb.catalog.exchange.readers.paths import read_paths
from errorkb.catalog.models import ErrorRecord, Release
from errorkb.errors import InputError
from tests.catalog.builders import POOL, schema2, write_json

RECORDS = [schema2(f"ledger {{name}} is locked by writer number {n}") for n in range(450)]


@pytest.fixture
def started(monkeypatch):
    """The processes that imports start, with every import counted as large."""
    processes = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            processes.append(self)

    monkeypatch.setattr(second_process, "WORTH_A_PROCESS", 1)
    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return processes


def test_a_second_process_reads_what_this_one_would(tmp_path, started, monkeypatch):
    paths = [write_json(tmp_path, RECORDS)]
    expected = list(read_paths(paths))
    monkeypatch.setattr(second_process, "read_paths", None)
    assert list(second_process.read_apart(paths)) == expected
    assert len(expected) == 450


def test_an_archive_comes_through_it(tmp_path, scan, started):
    scan(POOL)
    export(tmp_path / "out")
    before = set(ErrorRecord.objects.values_list("uid", "words"))
    ErrorRecord.objects.all().delete()
    Release.objects.all().delete()
    import_paths([tmp_path / "out"])
    assert set(ErrorRecord.objects.visible().values_list("uid", "words")) == before != set()
    assert len(started) == 1


def test_its_faults_are_named_and_nothing_is_imported(tmp_path, catalog, started, monkeypatch):
    monkeypatch.setattr("errorkb.catalog.exchange.intake.FLUSH_EVERY", 100)
    with pytest.raises(InputError, match=r"record 451 \(line 1\), field severity"):
        import_paths([write_json(tmp_path, [*RECORDS, schema2(severity="dire")])])
    assert not ErrorRecord.objects.exists()
    assert started[0].returncode is not None


def test_its_death_is_no_end_of_file(tmp_path, started):
    items = second_process.read_apart([write_json(tmp_path, RECORDS)])
    next(items)
    started[0].kill()
    with pytest.raises(InputError, match="died; nothing was imported"):
        list(items)


def test_it_ends_by_itself_when_no_one_listens(tmp_path, started):
    items = second_process.read_apart([write_json(tmp_path, RECORDS)])
    next(items)
    started[0].stdout.close()
    assert started[0].wait(60) == 1


def test_it_ends_with_an_abandoned_import(tmp_path, started):
    items = second_process.read_apart([write_json(tmp_path, RECORDS)])
    next(items)
    items.close()
    assert started[0].returncode == -signal.SIGKILL


def test_an_import_goes_on_where_it_cannot_start(tmp_path, started, monkeypatch):
    monkeypatch.setattr(second_process, "_READER", [sys.executable, "-c", "raise SystemExit(1)"])
    assert len(list(second_process.read_apart([write_json(tmp_path, RECORDS)]))) == 450


def test_a_file_known_by_its_descriptor_is_read_here(tmp_path, started):
    (tmp_path / "in.json").write_text(json.dumps(RECORDS[0]))
    with (tmp_path / "in.json").open() as file:
        path = Path(f"/dev/fd/{file.fileno()}")
        assert len(list(second_process.read_apart([path]))) == 1
    assert not started
