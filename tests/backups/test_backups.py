import gzip
import json
import stat
import threading

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection

from errorkb.backups import writing
from errorkb.backups.restoring import restore
from errorkb.backups.writing import back_up
from errorkb.catalog import editing, jobs
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.known_projects import projects_file
from errorkb.catalog.models import ScanJob
from errorkb.catalog.records import get_record
from errorkb.catalog.search import Filters, search
from errorkb.errors import InputError
from errorkb.web.models import Share
from tests.access.people import account, with_token
from tests.catalog.builders import POOL, POOL_ID, POOL_LINE, raising


@pytest.fixture
def site(transactional_db, scan, monkeypatch):
    monkeypatch.setattr("errorkb.backups.restoring.ensure_ready", lambda: None)
    scan(POOL, release="1.0")
    record = get_record(POOL_ID).record
    for meaning in ("First.", "The café's pool is full."):
        editing.save_advice(record.project, record.template, AdviceText(meaning), author="ada")
    editing.set_muted(record.project, "0" * 16, True)
    jobs.enqueue("pypi:kiln")
    Share.objects.create(text="a log", expires_at="2999-01-01T00:00:00.123456Z")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.jsonl.gz"


def contents():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.model_name != "catalogstate"
    }


def rewrite(file, change):
    lines = gzip.decompress(file.read_bytes()).splitlines(keepends=True)
    file.write_bytes(gzip.compress(b"".join(change(lines))))


def test_a_restored_site_is_the_site_as_it_was(site, file, scan):
    robot = with_token(account("robot", is_editor=True))
    projects_file().write_text("# ours\n")
    before = contents()
    back_up(file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    scan(raising("the kiln is cold"), release="1.0")
    User.objects.all().delete()
    projects_file().unlink()
    with pytest.raises(InputError, match="--replace"):
        restore(file)
    restore(file, replace=True)
    assert contents() == before
    assert projects_file().read_text() == "# ours\n"
    projects_file().unlink()
    assert diagnose(POOL_LINE).answers[0].advice.meaning == "The café's pool is full."
    assert (len(search("café", Filters())), len(search("kiln", Filters()))) == (1, 0)
    assert robot.post("/api/scans", {"source": "npm:a"}, "application/json").status_code == 202


def newer(lines):
    header = json.loads(lines[0])
    header["migrations"].append(["catalog", "9999_later"])
    return [json.dumps(header).encode() + b"\n", *lines[1:]]


def test_a_bad_file_is_named_and_changes_nothing(site, file):
    damages = [
        ("cut short", lambda: rewrite(file, lambda lines: lines[:-1])),
        ("is damaged", lambda: file.write_bytes(file.read_bytes()[:-200])),
        ("is damaged", lambda: rewrite(file, lambda lines: [*lines[:2], b"[1]\n", *lines[2:]])),
        ("not an errorkb backup", lambda: file.write_text("plain text")),
        ("not an errorkb backup", lambda: rewrite(file, lambda lines: [])),
        ("newer errorkb", lambda: rewrite(file, newer)),
    ]
    back_up(file)
    whole = file.read_bytes()
    account("since")
    before = contents()
    for problem, damage in damages:
        file.write_bytes(whole)
        damage()
        with pytest.raises(InputError, match=problem):
            restore(file, replace=True)
        assert contents() == before


def test_writers_go_on_during_a_backup_and_it_holds_one_moment(site, file, monkeypatch):
    def write():
        jobs.enqueue("npm:later")
        connection.close()

    def encoded(line, encode=writing._encoded):
        if isinstance(line, dict) and line.get("model") == "auth.User":
            (writer := threading.Thread(target=write)).start()
            writer.join(10)
        return encode(line)

    monkeypatch.setattr(writing, "_encoded", encoded)
    back_up(file)
    assert ScanJob.objects.count() == 2
    assert b"npm:later" not in gzip.decompress(file.read_bytes())


def test_a_failed_backup_leaves_the_earlier_one(site, file, monkeypatch):
    def full(line):
        raise OSError(28, "No space left on device")

    file.write_text("earlier")
    monkeypatch.setattr(writing, "_encoded", full)
    with pytest.raises(InputError, match="No space left"):
        back_up(file)
    assert [each.read_text() for each in file.parent.iterdir()] == ["earlier"]
