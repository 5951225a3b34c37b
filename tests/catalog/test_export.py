import gzip
import hashlib
import json

import pytest

from errorkb.catalog import editing, models
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.exchange.exporting import export
from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.exchange.index_rows import KEYS
from errorkb.catalog.matching import indexing
from errorkb.catalog.records import get_record
from errorkb.catalog.serializers.public import record_json
from errorkb.checks import compile_check
from errorkb.errors import InputError
from errorkb.patterns import parse
from tests.catalog.builders import POOL, POOL_ID, schema2, write_json

QUOTA = parse("tenant is over its quota: {used} of {allowed}")


@pytest.fixture
def exported(scan, tmp_path):
    """A catalog with every kind of record, exported and then emptied."""
    scan(POOL, release="1.0")
    scan(POOL, release="2.0")
    import_paths([write_json(tmp_path, schema2())])
    ours = editing.save_team_record("acme/app", QUOTA, check=compile_check("used > allowed", QUOTA))
    editing.save_advice(ours.project, QUOTA, AdviceText(meaning="Buy more.", tags=("billing",)))
    pool = get_record(POOL_ID).record
    editing.set_muted(pool.project, pool.template_key, muted=True)
    models.Alias.objects.create(uid="0" * 16, project=pool.project, slug="old", target=POOL_ID)
    export(tmp_path / "out")
    for name in ("ErrorRecord", "Release", "AdviceRevision", "Advice", "Mute", "Alias", "Project"):
        getattr(models, name).objects.all().delete()
    indexing.discard()
    return tmp_path / "out"


def read(path):
    return json.loads(path.read_text())


def test_the_manifest_describes_the_files(exported):
    manifest, index = read(exported / "manifest.json"), (exported / "index.json").read_bytes()
    assert manifest["counts"] == {"repos": 3, "errors": 4}
    assert manifest["files"]["index"] == {
        "path": "/data/index.json",
        "bytes": len(index),
        "sha256": hashlib.sha256(index).hexdigest(),
    }
    assert (
        " ".join(json.loads(index)["errors"][0])
        == "id repo slug code msg pattern type cls tags sev"
    )
    assert read(exported / "repos/acme/ledger.json") == [schema2()]


def test_the_index_agrees_with_each_whole_record(exported):
    whole = {record["id"]: record for file in exported.glob("repos/*/*") for record in read(file)}
    rows = read(exported / "index.json")["errors"]
    assert rows == [{short: whole[row["id"]][key] for short, key in KEYS.items()} for row in rows]
    assert sorted(row["tags"] for row in rows) == [[], [], ["billing"], ["locking", "file-system"]]


def test_everything_round_trips(exported, tmp_path):
    import_paths([exported])
    export(tmp_path / "again")
    for name in ("errorkb.jsonl", "repos/acme/widgets.json", "repos/acme/app.json"):
        assert (tmp_path / "again" / name).read_text() == (exported / name).read_text()
    answer = diagnose("ERROR tenant is over its quota: 12 of 10").answers[0]
    assert (answer.view.origin, answer.verdict.verdict) == ("team", "confirmed")
    assert get_record("0" * 16).id == POOL_ID


def test_repeating_the_round_trip_changes_nothing(exported):
    import_paths([exported])
    version = models.CatalogState.current().dataset_version
    assert import_paths([exported]).changed == 0
    assert models.CatalogState.current().dataset_version == version


def test_the_dataset_alone_imports_with_a_packed_index(exported):
    (exported / "errorkb.jsonl").unlink()
    packed = gzip.compress((exported / "index.json").read_bytes())
    (exported / "index.json").unlink()
    (exported / "index.json.gz").write_bytes(packed)
    manifest = read(exported / "manifest.json")
    digest = hashlib.sha256(packed).hexdigest()
    manifest["files"]["index"] = {"path": "/data/index.json.gz", "sha256": digest}
    write_json(exported, manifest, "manifest.json")
    assert import_paths([exported]).changed == 4
    assert record_json(get_record(POOL_ID)) in read(exported / "repos/acme/widgets.json")


@pytest.mark.parametrize(
    ("name", "problem"),
    [("index.json", "does not match its SHA-256"), ("repos/acme/app.json", "counts 4 records")],
)
def test_a_damaged_dataset_is_refused(exported, name, problem):
    (exported / "errorkb.jsonl").unlink()
    (exported / name).write_text("[]")
    with pytest.raises(InputError, match=problem):
        import_paths([exported])
    assert not models.ErrorRecord.objects.exists()


def test_an_archive_cut_short_is_refused(exported):
    lines = (exported / "errorkb.jsonl").read_text().splitlines(keepends=True)
    (exported / "errorkb.jsonl").write_text("".join(lines[:-2]))
    with pytest.raises(InputError, match="cut short"):
        import_paths([exported])


def test_a_malformed_check_is_refused_by_field(exported):
    lines = [json.loads(line) for line in (exported / "errorkb.jsonl").read_text().splitlines()]
    next(line for line in lines if line["type"] == "site")["stored_check"] = {"version": "x"}
    (exported / "errorkb.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(InputError, match="field stored_check"):
        import_paths([exported])
