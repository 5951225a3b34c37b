"""The room that the catalog takes, and what happens where there is none."""

import errno
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.db.backends.sqlite3 import base

from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.matching import indexing
from errorkb.catalog.models import Excerpt, Release, Site
from errorkb.catalog.records import get_record
from errorkb.catalog.releases import remove
from errorkb.errors import InputError
from tests.catalog.builders import POOL, POOL_ID, POOL_LINE

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL tidies itself")


def test_releases_share_their_source_until_the_last_is_removed(scan):
    scan(POOL, release="1.0")
    stored, excerpt = Excerpt.objects.count(), get_record(POOL_ID).site.excerpt
    scan(POOL, release="2.0")
    assert Excerpt.objects.count() == stored
    assert not Site.objects.exclude(excerpt="").exists()
    remove("acme/widgets", "1.0")
    assert "raise" in excerpt == get_record(POOL_ID).site.excerpt
    remove("acme/widgets")
    assert not Excerpt.objects.exists()


@on_sqlite
def test_removing_a_release_shrinks_the_file(transactional_db, scan):
    raises = "".join(
        f"    if x == {n}: raise ValueError('shelf {n} is full')\n" for n in range(400)
    )
    scan({"kiln.py": f"def load(x):\n{raises}"})
    file = Path(connection.settings_dict["NAME"])
    connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    before = file.stat().st_size
    remove("acme/widgets")
    assert file.stat().st_size < before - 300_000


@on_sqlite
def test_a_scan_stops_before_the_disk_is_full(transactional_db, scan, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    with pytest.raises(InputError, match="is full; nothing was changed"):
        scan(POOL)
    assert not Release.objects.exists()
    assert not Path(f"{connection.settings_dict['NAME']}-wal").stat().st_size


@on_sqlite
def test_a_database_that_cannot_be_written_is_still_read(transactional_db, scan, monkeypatch):
    scan(POOL)
    connect = base.DatabaseWrapper.get_new_connection

    def only_to_read(self, options):
        if "mode=ro" not in str(options["database"]):
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorname = "SQLITE_IOERR_SHMSIZE"
            raise error
        return connect(self, options)

    monkeypatch.setattr(base.DatabaseWrapper, "get_new_connection", only_to_read)
    with closing(connection.copy()) as reader, reader.cursor() as cursor:
        assert (POOL_ID,) in cursor.execute("SELECT uid FROM catalog_errorrecord").fetchall()
        with pytest.raises(OperationalError, match="readonly"):
            cursor.execute("DELETE FROM catalog_alias")


def test_an_index_that_cannot_be_saved_is_kept_in_memory(scan, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    scan(POOL)
    monkeypatch.setattr(indexing, "write_index", full)
    assert diagnose(POOL_LINE).answers[0].view.id == POOL_ID


def test_an_index_truncated_while_in_use_is_rebuilt(scan, settings):
    scan(POOL)
    diagnose("ERROR anything")
    (index,) = (settings.ERRORKB_HOME / "index").iterdir()
    index.write_bytes(b"")
    assert diagnose(POOL_LINE).answers[0].view.id == POOL_ID
