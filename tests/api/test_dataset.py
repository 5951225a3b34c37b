import hashlib
import json

import pytest
from filelock import FileLock

from errorkb.api.views import dataset
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.editing import delete_team_record, save_advice, save_team_record
from errorkb.catalog.exchange import exporting
from errorkb.catalog.records import get_record
from errorkb.patterns import Template
from tests.catalog.builders import POOL, POOL_ID

pytestmark = pytest.mark.usefixtures("bundled")


def read(client, path):
    return client.get(path).getvalue()


def test_the_manifest_leads_to_files_that_match_its_hashes(client, scan):
    scan(POOL)
    manifest = json.loads(read(client, "/data/manifest.json"))
    for listed in manifest["files"].values():
        assert hashlib.sha256(read(client, listed["path"])).hexdigest() == listed["sha256"]
    assert manifest["datasetVersion"] == client.get("/api/repos").json()["datasetVersion"]
    assert POOL_ID in [r["id"] for r in json.loads(read(client, "/data/repos/acme/widgets.json"))]


def test_it_is_written_once_a_version_and_the_old_one_goes(client, scan, settings, monkeypatch):
    builds, write = [], dataset.write_listings
    monkeypatch.setattr(dataset, "write_listings", lambda f: (builds.append(f), write(f)))
    for name in ("manifest", "index", "repos", "repos/vllm-project/vllm"):
        read(client, f"/data/{name}.json")
    assert len(builds) == 1
    scan(POOL)
    assert POOL_ID.encode() in read(client, "/data/index.json")
    assert list((settings.ERRORKB_HOME / "dataset").iterdir()) == builds[1:]


@pytest.mark.parametrize("path", ["/data/index.json", "/api/repos", "/api/search?q=length"])
def test_an_etag_holds_until_the_catalog_changes(client, scan, path):
    known = {"If-None-Match": client.get(path)["ETag"]}
    assert client.get(path, headers=known).status_code == 304
    scan(POOL)
    assert client.get(path, headers=known).status_code == 200


@pytest.mark.parametrize("name", ["repos/no/such.json", "repos/../index.json", "errorkb.jsonl", ""])
def test_nothing_else_is_there(client, name):
    reply = client.get(f"/data/{name}")
    assert (reply.status_code, reply.json()) == (404, {"error": "not found"})


def test_a_long_build_elsewhere_holds_up_no_thread(client, settings, monkeypatch):
    monkeypatch.setattr(dataset, "_PATIENCE_SECONDS", 0.01)
    with FileLock(settings.ERRORKB_HOME / "dataset.lock"):
        assert "being written" in client.get("/data/index.json").json()["error"]


def test_an_edit_rewrites_only_its_own_record(client, scan, monkeypatch, tmp_path):
    scan(POOL)
    path = "/data/repos/acme/widgets.json"
    read(client, path)
    written, record_json = [], exporting.record_json
    monkeypatch.setattr(exporting, "record_json", lambda v: written.append(v.id) or record_json(v))
    record = get_record(POOL_ID).record
    save_advice(record.project, record.template, AdviceText(meaning="Edited."))
    added = save_team_record("acme/widgets", Template.of(["the kiln is cold"]))
    served = read(client, path)
    assert b"Edited." in served
    assert added.uid.encode() in served
    delete_team_record(added)
    served, written[:] = read(client, path), []
    save_advice(record.project, record.template, AdviceText(meaning="Edited."))
    assert (read(client, path), written) == (served, [POOL_ID])
    exporting.write_repo(tmp_path, "acme/widgets")
    assert served == (tmp_path / "repos/acme/widgets.json").read_bytes()
