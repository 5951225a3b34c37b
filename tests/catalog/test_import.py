import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from errorkb.catalog import editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.exchange.readers import json_stream
from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.catalog.exchange.readers.schema2 import read_record
from errorkb.catalog.models import Advice, CatalogState, ErrorRecord, Release
from errorkb.catalog.records import get_record
from errorkb.catalog.serializers.public import record_json
from errorkb.errors import InputError, TooLargeError
from tests.catalog.builders import POOL, POOL_ID, POOL_MESSAGE, schema2, write_json

pytestmark = pytest.mark.usefixtures("catalog")

RECORD = schema2()
OTHER = schema2("ledger {name} is corrupt at page {page}")
READABLE = json.dumps([RECORD], indent=2, ensure_ascii=False)

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


def served(record):
    return record_json(get_record(record["id"]))


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(RECORD).encode(),
        json.dumps({"record": RECORD, "datasetVersion": "x"}).encode(),
        f"\n{json.dumps(RECORD)}\r\n\r\n{json.dumps(RECORD)}\r\n".encode(),
        READABLE.encode("utf-8-sig"),
        READABLE.replace("\n", "\r\n").encode("utf-16"),
        READABLE.encode("cp1252"),
        gzip.compress(READABLE.encode(), mtime=0),
    ],
    ids=["record", "reply", "lines", "bom", "utf-16", "cp1252", "gzip"],
)
def test_a_record_comes_back_unchanged_however_it_was_saved(tmp_path, data):
    (tmp_path / "in.json").write_bytes(data)
    import_paths([tmp_path / "in.json"])
    assert served(RECORD) == RECORD


def test_nul_and_surrogates_come_back_too(tmp_path):
    record = schema2(documentation="a\0b\ud800c")
    import_paths([write_json(tmp_path, record)])
    assert served(record) == record
    assert get_record(record["id"]).advice().meaning == "a\ufffdb\ufffdc"


def test_repeating_an_import_changes_nothing(tmp_path):
    path = write_json(tmp_path, [RECORD, OTHER])
    assert import_paths([path]).changed == 2
    version = CatalogState.current().dataset_version
    assert import_paths([path]).changed == 0
    assert CatalogState.current().dataset_version == version


def test_a_later_import_adds_to_and_corrects_an_earlier_one(tmp_path):
    import_paths([write_json(tmp_path, [RECORD, OTHER])])
    corrected = RECORD | {"documentation": "New.", "messagePattern": "ledger (.+?) is busy for now"}
    import_paths([write_json(tmp_path, corrected)])
    assert (served(RECORD), served(OTHER)) == (corrected, OTHER)
    assert diagnose("LockError: ledger a is busy for now").answers[0].advice.meaning == "New."
    assert Release.objects.count() == 1


def test_records_that_share_a_message_keep_their_own_advice(tmp_path):
    twin = schema2(filePath="src/ledger/other.py", documentation="Another reason.")
    import_paths([write_json(tmp_path, [RECORD, twin])])
    assert get_record(twin["id"]).advice().meaning == "Another reason."
    assert (served(RECORD), served(twin)) == (RECORD, twin)


def test_only_a_team_edit_changes_an_imported_record(tmp_path, scan):
    record = schema2(POOL_MESSAGE, "acme/widgets", filePath="widgets/pool.py")
    import_paths([write_json(tmp_path, record)])
    scan(POOL, release="1.0")
    view = get_record(POOL_ID)
    assert (served(record), view.site.line) == (record, 4)
    editing.save_advice(view.record.project, view.record.template, AdviceText(meaning="Ours."))
    assert (served(record)["documentation"], served(record)["lineNumber"]) == ("Ours.", 12)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"severity": "fatal"}, "field severity: expected one of critical, error"),
        ({"errorMessage": None}, "field errorMessage: is missing"),
        ({"documentation": " "}, "field documentation: is empty"),
        ({"lineNumber": "12"}, "field lineNumber: expected a whole number, got '12'"),
        ({"solutions": [1]}, "field solutions: expected only text"),
        ({"id": "../x"}, "field id: expected 16"),
        ({"repo": "api/errors"}, "field repo: .* not a repository name"),
        ({"githubUrl": "javascript:alert(1)"}, "field githubUrl: expected an http"),
        ({"messagePattern": "open ("}, "field messagePattern: is not a regular expression"),
        ({"analyzedAt": "yesterday"}, "field analyzedAt: expected an ISO 8601 time"),
        ({"schemaVersion": 3}, "field schemaVersion: only schema 2"),
        ({"colour": "red"}, "field 'colour': is not a known field"),
        ({"id": RECORD["id"]}, "field id: an earlier record"),
    ],
)
def test_a_bad_record_is_named_and_nothing_is_imported(tmp_path, monkeypatch, changes, problem):
    monkeypatch.setattr("errorkb.catalog.exchange.intake.FLUSH_EVERY", 1)
    path = tmp_path / "in.jsonl"
    path.write_text(f"{json.dumps(RECORD)}\n\n{json.dumps(OTHER | changes)}\n")
    with pytest.raises(InputError, match=rf"in\.jsonl, record 2 \(line 3\), {problem}"):
        import_paths([path])
    assert not ErrorRecord.objects.exists()
    assert not Advice.objects.exists()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "holds no records"),
        ('[\n{"a": }]', "line 2: not valid JSON: expecting value"),
        (f"[{json.dumps(RECORD)}", "ends inside an array"),
        ('{"id": "8b1', "line 1: not valid JSON: unterminated string$"),
        ("[" * 5000, "too deeply nested"),
        ("[7]", "record 1 .*expected an object, got 7"),
    ],
    ids=["empty", "syntax", "cut", "cut text", "deep", "number"],
)
def test_a_bad_file_is_named(tmp_path, text, problem):
    (tmp_path / "in.json").write_text(text)
    with pytest.raises(InputError, match=rf"in\.json.*{problem}"):
        import_paths([tmp_path / "in.json"])


def test_an_endless_record_is_refused():
    endless = io.BytesIO(b'{"a": "' + b"x" * 3 * json_stream.LARGEST_VALUE)
    with pytest.raises(TooLargeError, match="over 8 MB"):
        list(json_stream.read_values(endless, "big"))


def test_a_free_form_pattern_matches(tmp_path):
    record = schema2("shard N lost quorum", messagePattern=r"shard (\d+) lost (?:its )?quorum")
    import_paths([write_json(tmp_path, record)])
    assert diagnose("ERROR shard 12 lost its quorum").answers[0].view.id == record["id"]


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        (r"shard ([^]*) lost its quorum", "shard 12 lost its quorum"),
        (r"shard (\d+)\cIlost its quorum", "shard 12\tlost its quorum"),
        (r"shard (\p{Script=Han}+) lost its quorum", "shard \u4e00 lost its quorum"),
        (r"shard ([\u00e0-\u00ff]) lost its quorum", "shard \xe9 lost its quorum"),
    ],
)
def test_javascripts_own_spellings_are_understood(tmp_path, pattern, line):
    record = schema2("a message that is no help", messagePattern=pattern)
    assert import_paths([write_json(tmp_path, record)]).notes == []
    assert diagnose(f"ERROR {line}").answers[0].view.id == record["id"]


@pytest.mark.parametrize("beyond", ["(?!x)", r"\p{Emoji}?", r"\e?"])
def test_a_pattern_beyond_re2_falls_back_on_the_message_and_says_so(tmp_path, beyond):
    record = schema2(messagePattern=rf"ledger {beyond}(.+?) is locked")
    assert "RE2 cannot run" in import_paths([write_json(tmp_path, record)]).notes[0]
    found = diagnose("LockError: ledger a is locked by another writer")
    assert found.answers[0].view.id == record["id"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(st.text(max_size=3), json_values)), st.integers(1, 9))
def test_values_are_read_whole_wherever_the_chunks_fall(monkeypatch, values, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    stream = io.BytesIO(json.dumps(values, indent=1).encode())
    assert [value for _, value in json_stream.read_values(stream, "in")] == values


@given(st.sampled_from(sorted(RECORD)), json_values)
def test_any_value_in_any_field_is_kept_or_refused_by_name(key, value):
    try:
        stored = read_record(Fields(RECORD | {key: value}, "in")).draft.fields["imported_json"]
    except InputError as error:
        assert f"field {key}:" in str(error)
    else:
        assert json.loads(stored)[key] in (value, [])
