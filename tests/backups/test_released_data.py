"""What each release stored must open whole in this one."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from errorkb import assets
from errorkb.backups.restoring import restore
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.records import get_record
from errorkb.catalog.search import search
from errorkb.catalog.serializers.public import record_json
from errorkb.errors import InputError
from tests.backups.save_release import RELEASES
from tests.catalog.builders import POOL_ID, POOL_LINE, raising, schema2

QUOTA_LINE = "ERROR tenant is over its quota: 12 of 10"
# Bookkeeping that opening a database may change.
RESTATED = {"catalog.catalogstate", "auth.permission", "contenttypes.contenttype"}

saved_releases = pytest.mark.parametrize("saved", sorted(RELEASES.iterdir()), ids=lambda p: p.name)


def tables(backup):
    rows = {}
    for line in map(json.loads, backup.splitlines()):
        if isinstance(line, dict):
            heading = line
        else:
            row = dict(zip(heading["columns"], line, strict=True))
            rows.setdefault(heading["model"].lower(), []).append(row)
    return {name: held for name, held in rows.items() if name not in RESTATED}


@saved_releases
def test_its_database_migrates_with_every_row_and_still_answers(saved, tmp_path):
    """In a new SQLite file, since the tests' own database is already at the newest schema."""
    environment = os.environ | {"ERRORKB_HOME": str(tmp_path), "ERRORKB_DATABASE_URL": "sqlite"}
    environment.pop("DJANGO_SETTINGS_MODULE", None)

    def errorkb(*words, log=""):
        command = [sys.executable, "-m", "errorkb", *words]
        return subprocess.check_output(
            command, cwd=assets.ROOT, env=environment, input=log, text=True
        )

    backup = (saved / "backup.jsonl").read_bytes()
    (tmp_path / "old.gz").write_bytes(gzip.compress(backup))
    errorkb("restore", tmp_path / "old.gz")
    errorkb("backup", tmp_path / "new.gz")
    now = tables(gzip.decompress((tmp_path / "new.gz").read_bytes()))
    for name, rows in tables(backup).items():
        kept = [{column: row[column] for column in rows[0]} for row in now[name]]
        assert [row for row in rows if row not in kept] == [], name
    (finding,) = json.loads(errorkb("match", "--json", log=POOL_LINE))["findings"]
    assert finding["record"]["documentation"] == "The pool cannot hold 9."
    assert (finding["record"]["release"], finding["check"]["verdict"]) == ("1.0", "confirmed")


@saved_releases
def test_its_backup_replaces_a_newer_site_or_if_damaged_leaves_it(
    saved, transactional_db, scan, tmp_path
):
    scan(raising("the kiln is cold tonight"), repo="acme/kiln")
    backup, path = (saved / "backup.jsonl").read_bytes(), tmp_path / "old.gz"
    path.write_bytes(gzip.compress(backup.rpartition(b'{"end"')[0]))
    with pytest.raises(InputError, match="cut short"):
        restore(path, replace=True)
    assert len(search("kiln")) == 1
    path.write_bytes(gzip.compress(backup))
    restore(path, replace=True)
    assert len(search("kiln")) == 0
    assert diagnose(POOL_LINE).answers[0].advice.meaning == "The pool cannot hold 9."


@saved_releases
def test_its_export_imports(saved, catalog):
    import_paths([saved / "errorkb.jsonl"])
    assert record_json(get_record(schema2()["id"])) == schema2()
    assert get_record("0" * 16).id == POOL_ID
    assert diagnose(POOL_LINE).answers[0].advice.meaning == "The pool cannot hold 9."
    assert diagnose(QUOTA_LINE).answers[0].verdict.verdict == "confirmed"
