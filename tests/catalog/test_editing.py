import pytest

from errorkb.catalog import editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.matching import hits, indexing
from errorkb.catalog.models import CatalogState, ErrorRecord
from errorkb.catalog.records import get_record
from errorkb.errors import InputError
from errorkb.patterns import parse
from tests.catalog.builders import POOL, POOL_ID, POOL_LINE

QUOTA = parse("tenant {name} is over its storage quota")
QUOTA_LINE = "QuotaError: tenant blue is over its storage quota"


def index_files(settings):
    return list((settings.ERRORKB_HOME / "index").iterdir())


def test_a_team_record_matches_at_once_without_a_new_main_index(scan):
    scan(POOL)
    assert diagnose(QUOTA_LINE).answers[0].view is None
    generation = CatalogState.current().generation
    record = editing.save_team_record("acme/app", QUOTA, error_class="QuotaError")
    assert diagnose(QUOTA_LINE).answers[0].view.id == record.uid
    assert CatalogState.current().generation == generation


def test_a_deleted_team_record_stops_matching(scan):
    record = editing.save_team_record("acme/widgets", QUOTA)
    scan(POOL)
    assert diagnose(QUOTA_LINE).answers[0].view.id == record.uid
    editing.delete_team_record(record)
    assert diagnose(QUOTA_LINE).answers[0].finding.record_id is None


def test_saving_a_team_record_again_replaces_it(catalog):
    editing.save_team_record("acme/app", QUOTA, error_class="A")
    record = editing.save_team_record("acme/app", QUOTA, error_class="B")
    assert (record.error_class, record.sites.count()) == ("B", 1)


def test_a_template_of_holes_alone_is_refused(catalog):
    with pytest.raises(InputError, match="fixed words"):
        editing.save_team_record("acme/app", parse("{a}: {b}"))


def test_the_second_of_two_editors_is_told_and_history_is_kept(scan):
    scan(POOL)
    record = get_record(POOL_ID).record

    def save(meaning, based_on):
        text = AdviceText(meaning=meaning)
        return editing.save_advice(record.project, record.template, text, based_on=based_on)

    save("first", based_on=0)
    with pytest.raises(editing.StaleEditError) as stale:
        save("lost", based_on=0)
    assert stale.value.current.text.meaning == "first"
    history = save("second", based_on=1).revisions.values_list("content", flat=True)
    assert [content["meaning"] for content in history] == ["second", "first"]


def test_a_value_that_looks_like_a_placeholder_stays_text():
    advice = AdviceText(meaning="{a} then {b}, not {c}").quoting({"a": "{b}", "b": r"\1"})
    assert advice.meaning == r"{b} then \1, not {c}"


def test_a_muted_record_is_no_cause(scan):
    scan(POOL)
    record = get_record(POOL_ID).record
    assert diagnose(POOL_LINE).answers[0].finding.role == "cause"
    editing.set_muted(record.project, record.template_key, muted=True)
    assert diagnose(POOL_LINE).answers[0].finding.role == "info"


@pytest.mark.parametrize(
    "damage", [None, b"", b"not an index" * 100], ids=["gone", "empty", "junk"]
)
def test_a_lost_index_rebuilds_itself(scan, settings, damage):
    scan(POOL)
    indexing.build_index()
    (file,) = index_files(settings)
    file.unlink()
    if damage is not None:
        file.write_bytes(damage)
    assert diagnose(POOL_LINE).answers[0].view.id == POOL_ID
    assert index_files(settings) == [file]


def test_hits_are_buffered_then_saved(scan):
    hits.flush()
    scan(POOL)
    diagnose(POOL_LINE)
    diagnose(POOL_LINE)
    assert ErrorRecord.objects.get(uid=POOL_ID).hits == 0
    hits.flush()
    assert ErrorRecord.objects.get(uid=POOL_ID).hits == 2
