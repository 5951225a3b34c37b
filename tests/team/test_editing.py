import pytest
from django.test import Client

from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.exchange.exporting import export
from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.matching import indexing
from errorkb.catalog.models import Advice, ErrorRecord, Release, ScanJob
from errorkb.catalog.records import get_record
from errorkb.team import urls
from errorkb.team.changes import delete_record
from errorkb.team.history import versions_of
from tests.access.people import account, signed_in
from tests.catalog.builders import POOL, POOL_ID, POOL_LINE
from tests.web.helpers import MARKUP, POOL_URL, field, text_of

pytestmark = pytest.mark.usefixtures("catalog")

ADVICE = f"/-/team/advice/{POOL_ID}/"
NEW = "/-/team/records/new/"
LINE = "KilnError: kiln reached 1400 degrees, above 1200"
KILN = {
    "sample": LINE,
    "message": "kiln reached {heat} degrees, above {limit}",
    "condition": "heat > limit",
    "repo": "acme/kiln",
    "severity": "error",
    "meaning": "It is at {heat}.",
    "solutions": "Open the vent.\r\n\r\nWait.",
    "based_on": 0,
}


def advise(client, meaning, based_on, **others):
    return client.post(ADVICE, {"meaning": meaning, "based_on": based_on, **others})


def meaning_for(line):
    return diagnose(line).answers[0].advice.meaning


def test_every_team_route_is_for_editors_and_checks_csrf(scan):
    scan(POOL)
    reader = signed_in(account("reader"))
    forger = signed_in(account("ada", is_editor=True), enforce_csrf_checks=True)
    for pattern in urls.urlpatterns:
        path = f"/-/team/{pattern.pattern}".replace("<slug:uid>", POOL_ID).replace("<int:pk>", "1")
        assert Client().post(path).url.startswith("/-/sign-in/")
        assert (reader.post(path).status_code, forger.post(path).status_code) == (403, 403)
    assert "Edit advice" not in reader.get(POOL_URL).text


def test_of_two_edits_at_once_the_second_is_shown_the_first_and_keeps_its_text(editor, scan):
    scan(POOL)
    advise(editor, "Theirs is first.", based_on=0, tags="their-tag")
    refused = advise(editor, "Ours is second.", based_on=0)
    assert (refused.status_code, meaning_for(POOL_LINE)) == (409, "Theirs is first.")
    assert field(refused, "tags") == "their-tag"
    assert "You both changed: What it means." in text_of(refused)
    assert "Theirs is first.\nOurs is second.</textarea>" in refused.text
    advise(editor, "Ours is second.", based_on=field(refused, "based_on"))
    assert meaning_for(POOL_LINE) == "Ours is second."


def test_any_version_can_be_restored_even_that_before_the_team(editor, scan):
    scan(POOL)
    derived = meaning_for(POOL_LINE)
    advise(editor, f"Asked for {{size}}. {MARKUP}", based_on=0)
    advise(editor, "Vandalised.", based_on=1)
    assert MARKUP not in editor.get(f"{ADVICE}history/").text
    for version, based_on, shown in (
        (1, 1, "Vandalised."),
        (1, 2, "Asked for 9."),
        (0, 3, derived),
    ):
        editor.post(f"{ADVICE}restore/", {"version": version, "based_on": based_on})
        assert meaning_for(POOL_LINE).startswith(shown)
    assert [v.number for v in versions_of(get_record(POOL_ID))] == [4, 3, 2, 1, 0]


def test_editing_one_field_keeps_the_rest_of_bundled_advice(editor, bundled):
    before = get_record("8b1a41be6c564a9e").text
    path = "/-/team/advice/8b1a41be6c564a9e/"
    shown = {each.name: each.value() for each in editor.get(path).context["advice_form"]}
    editor.post(path, shown | {"meaning": "Ours.", "based_on": 0})
    after = get_record("8b1a41be6c564a9e").text
    assert after.to_json() == before.adopted().to_json() | {"meaning": "Ours."}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "heat 1400limit 1200 The check Confirmed"),
        ({"condition": "heat < limit"}, "Contradicted"),
        ({"condition": "heat >"}, "not a Python expression"),
        ({"message": "kiln reached {heat} degrees, over {limit}"}, "goes on with over"),
        ({"message": "kiln {"}, "Unmatched {"),
        ({"message": "pool size {n} exceeds", "sample": POOL_LINE}, "match this line pool size"),
    ],
)
def test_the_test_box_explains_and_saves_nothing(editor, scan, change, said):
    scan(POOL)
    assert said in text_of(editor.post(NEW, KILN | change | {"test": "", "meaning": ""}))
    assert not Advice.objects.exists()


def test_a_record_can_be_edited_but_not_over_a_later_save(editor):
    editor.post(NEW, KILN)
    view = diagnose(LINE).answers[0].view
    assert view.text.solutions == ("Open the vent.", "Wait.")
    path = f"/-/team/records/{view.id}/"
    assert field(editor.get(path), "condition") == "heat > limit"
    editor.post(path, KILN | {"message": "kiln reached {heat} deg", "condition": "", "based_on": 1})
    assert editor.post(path, KILN | {"based_on": 1}).status_code == 409
    assert editor.get(view.record.get_absolute_url(), follow=True).status_code == 200
    assert ErrorRecord.objects.visible().get().message == "kiln reached {heat} deg"
    editor.post(f"{path}delete/")
    assert diagnose(LINE).answers[0].view is None


def test_saving_warns_when_the_test_line_finds_something_else(editor, scan):
    scan(POOL)
    saved = editor.post(NEW, KILN | {"sample": POOL_LINE}, follow=True)
    assert "does not find it first" in text_of(saved)


def test_team_knowledge_survives_a_rescan_and_an_export(editor, scan, tmp_path):
    scan(POOL)
    editor.post(NEW, KILN | {"repo": "acme/widgets"})
    advise(editor, "Ours.", based_on=0)
    scan(POOL)
    assert (meaning_for(POOL_LINE), meaning_for(LINE)) == ("Ours.", "It is at 1400.")
    export(tmp_path)
    delete_record(diagnose(LINE).answers[0].view)
    Advice.objects.all().delete()
    import_paths([tmp_path])
    indexing.build_index()
    assert (meaning_for(POOL_LINE), meaning_for(LINE)) == ("Ours.", "It is at 1400.")
    assert diagnose(LINE).answers[0].verdict.verdict == "confirmed"
    assert "Ours." in text_of(editor.get(f"{ADVICE}history/"))


def test_hit_counts_list_what_needs_advice_until_it_is_muted_or_advised(editor, scan):
    scan(POOL)

    def listed(name):
        return [record.uid for record in editor.get(f"/-/team/?list={name}").context["page"]]

    diagnose(POOL_LINE)
    assert listed("wanted") == [POOL_ID]
    editor.post(f"{ADVICE}mute/", {"muted": "yes"})
    assert (listed("wanted"), listed("muted")) == ([], [POOL_ID])
    editor.post(f"{ADVICE}mute/", {"muted": "no"})
    advise(editor, "Ours.", based_on=0)
    assert (listed("wanted"), listed("muted"), listed("advised")) == ([], [], [POOL_ID])


def test_a_pinned_release_is_the_one_shown(editor, scan):
    scan(POOL, release="1.0")
    scan(POOL, release="2.0")
    old = Release.objects.get(version="1.0")
    page = editor.post(f"/-/team/releases/{old.pk}/pin/", {"deployed": "yes"}, follow=True)
    assert "Unpin" in text_of(page)
    assert get_record(POOL_ID).release == old


def test_a_package_is_added_by_name_and_never_by_path(editor):
    def add(ecosystem, name, version=""):
        form = {"ecosystem": ecosystem, "name": name, "version": version}
        return text_of(editor.post("/-/team/scans/", form, follow=True))

    assert "npm:@acme/kiln@1.2 waiting" in add("npm", "@acme/kiln", "1.2")
    assert "upload the folder as an archive" in add("pypi", "../code")
    assert "Cannot read" in add("pypi", "two words")
    assert "Name a package" in add("git", "code.test/kiln")
    assert ScanJob.objects.count() == 1
