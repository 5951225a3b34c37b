"""What an editor typed survives colleagues, double clicks, lapsed sign-ins and new releases."""

import html
import re

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from errorkb.access.models import ApiToken
from errorkb.catalog import releases
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.models import AdviceRevision, ErrorRecord, Project
from errorkb.catalog.records import get_record
from errorkb.team.changes import mute_of
from errorkb.team.differences import marked_changes
from errorkb.team.history import versions_of
from errorkb.team.merging import merge_lines
from tests.access.people import PASSWORD, account, signed_in
from tests.catalog.builders import POOL, POOL_ID, POOL_LINE
from tests.team.test_editing import ADVICE, KILN, LINE, NEW, meaning_for
from tests.web.helpers import POOL_URL, field, text_of

pytestmark = pytest.mark.usefixtures("catalog")

FROM_OUR_PAGE = {"Origin": "http://testserver"}
REWORDED = {path: text.replace("the limit", "our limit") for path, text in POOL.items()}
REWORDED_LINE = POOL_LINE.replace("the limit", "our limit")


def opened(client, path):
    """The form's fields, as a browser would send them untouched."""
    page = client.get(path)
    forms = [page.context[name] for name in ("form", "advice_form") if name in page.context]
    fields = {each.name: each.value() or "" for form in forms for each in form}
    hidden = re.findall(r'name="(base|based_on)" value="([^"]*)"', page.text)
    return fields | {name: html.unescape(value) for name, value in hidden}


def kiln_path(editor):
    editor.post(NEW, KILN)
    return f"/-/team/records/{diagnose(LINE).answers[0].view.id}/"


def test_two_lines_added_to_long_advice_are_both_kept_and_shown(editor, scan):
    scan(POOL)
    long = "\n".join(f"Step {n} of a long runbook." for n in range(200))
    editor.post(ADVICE, opened(editor, ADVICE) | {"meaning": long})
    form = opened(editor, ADVICE)
    editor.post(ADVICE, form | {"meaning": f"{long}\nTheir line."})
    held = editor.post(ADVICE, form | {"meaning": f"{long}\nOur line."})
    assert held.status_code == 409
    assert "runbook.\nTheir line.\nOur line.</textarea>" in held.text
    assert re.search(r"<ins>\s*Their line.</ins>", held.text)
    assert re.search(r"<ins>\s*Their line.</ins>", editor.get(f"{ADVICE}history/").text)


def test_a_change_of_indentation_is_shown():
    marked = marked_changes("if hot:\nvent()\n", "if hot:\n    vent()\n")
    assert marked == "if hot:\n<ins>    </ins>vent()\n"


@given(st.text("ab <&\n"), st.text("ab <&\n"))
def test_both_texts_can_be_read_back_from_their_differences(before, after):
    def without(tag):
        kept = re.sub(f"<{tag}>[^<]*</{tag}>", "", marked_changes(before, after))
        return html.unescape(re.sub("</?(?:ins|del)>|↵", "", kept))

    assert (without("ins"), without("del")) == (before, after)


@given(*[st.lists(st.sampled_from("abcdef"), unique=True)] * 3)
def test_a_merge_keeps_every_added_line_and_a_one_sided_edit_whole(base, theirs, ours):
    assert set(theirs + ours) - set(base) <= set(merge_lines(base, theirs, ours))
    assert merge_lines(base, base, ours) == merge_lines(base, ours, base) == ours


def test_edits_to_different_fields_of_a_record_are_merged(editor):
    path = kiln_path(editor)
    form = opened(editor, path)
    editor.post(path, form | {"severity": "warning", "message": "kiln reached {heat} of {limit}"})
    editor.post(path, form | {"solutions": "Call the potter."})
    view = get_record(ErrorRecord.objects.visible().get().uid)
    assert (view.site.severity, view.record.message) == (
        "warning",
        "kiln reached {heat} of {limit}",
    )
    assert view.text.solutions == ("Call the potter.",)


def test_a_form_sent_twice_is_saved_once_and_succeeds_twice(editor, scan):
    scan(POOL)
    advice = opened(editor, ADVICE) | {"meaning": "Ours."}
    assert [editor.post(ADVICE, advice).status_code for _ in range(2)] == [302, 302]
    assert [editor.post(NEW, KILN).status_code for _ in range(2)] == [302, 302]
    path = kiln_path(editor)
    record = opened(editor, path) | {"condition": "heat>limit+1", "meaning": "Hot."}
    assert [editor.post(path, record).status_code for _ in range(2)] == [302, 302]
    assert AdviceRevision.objects.count() == 3
    assert [editor.post(f"{path}delete/").status_code for _ in range(2)] == [302, 302]


def test_reloading_makes_no_second_token(editor):
    pages = [editor.post("/-/account/", {"name": "CI"}) for _ in range(2)]
    assert ApiToken.objects.count() == 1
    assert "You have a token for that" in text_of(pages[1])


@pytest.mark.parametrize("access", ["local", "private"])
def test_a_save_after_the_sign_in_has_lapsed_is_offered_again(scan, settings, access):
    scan(POOL)
    settings.ERRORKB_ACCESS = access
    account("ada", is_editor=True)
    browser = Client(enforce_csrf_checks=True, headers=FROM_OUR_PAGE)
    asked = browser.post(ADVICE, {"meaning": "Typed with care.", "based_on": 0})
    assert "Typed with care." in text_of(asked)
    carried = {name: field(asked, name) for name in ("unsaved", "csrfmiddlewaretoken")}
    offer = browser.post("/-/sign-in/", carried | {"username": "ada", "password": PASSWORD})
    names = ("meaning", "based_on", "csrfmiddlewaretoken")
    browser.post(ADVICE, {name: field(offer, name) for name in names})
    assert meaning_for(POOL_LINE) == "Typed with care."


def test_another_sites_text_is_never_offered_for_saving(scan):
    scan(POOL)
    browser = signed_in(account("ada", is_editor=True), enforce_csrf_checks=True)
    post = {"meaning": "Forged.", "based_on": 0}
    assert "Forged." in browser.post(ADVICE, post, headers=FROM_OUR_PAGE).text
    assert "Forged." not in browser.post(ADVICE, post, headers={"Origin": "http://a.test"}).text


def test_a_save_after_the_record_was_deleted_keeps_the_text(editor, scan):
    path = kiln_path(editor)
    form = opened(editor, path)
    editor.post(f"{path}delete/")
    page = editor.post(path, form | {"meaning": "Typed with care."})
    assert "Typed with care.</textarea>" in page.text
    assert f'action="{NEW}"' in page.text
    gone = editor.post(ADVICE, {"meaning": "Also typed."}, headers=FROM_OUR_PAGE)
    assert (gone.status_code, "Also typed." in gone.text) == (404, True)


def test_advice_follows_a_reworded_message_as_one_text(editor, scan):
    scan(POOL, release="1.0")
    editor.post(ADVICE, opened(editor, ADVICE) | {"meaning": "Asked for {size}."})
    scan(REWORDED, release="2.0")
    view = diagnose(REWORDED_LINE).answers[0].view
    assert (view.id != POOL_ID, meaning_for(REWORDED_LINE)) == (True, "Asked for 9.")
    path = f"/-/team/advice/{view.id}/"
    editor.post(path, opened(editor, path) | {"meaning": "Now {size}."})
    assert meaning_for(POOL_LINE) == meaning_for(REWORDED_LINE) == "Now 9."
    assert [each.number for each in versions_of(get_record(view.id))] == [2, 1, 0]
    editor.post(f"{path}restore/", {"version": 0, "based_on": 2})
    assert {get_record(uid).origin for uid in (POOL_ID, view.id)} == {"derived"}


def test_advice_and_its_history_outlive_their_release(editor, scan):
    scan(POOL, release="1.0")
    editor.post(ADVICE, opened(editor, ADVICE) | {"meaning": "Ours."})
    assert releases.remove("acme/widgets", "1.0").kept == 1
    assert (meaning_for(POOL_LINE), ErrorRecord.objects.count()) == ("Ours.", 1)
    assert "raise ValueError" not in text_of(editor.get(POOL_URL))
    assert "Ours." in text_of(editor.get(f"{ADVICE}history/"))
    scan(REWORDED, release="2.0")
    assert diagnose(REWORDED_LINE).answers[0].view.text.written_for.startswith("pool size")


def test_restored_derived_text_is_not_called_the_teams(editor, scan):
    scan(POOL)
    editor.post(ADVICE, opened(editor, ADVICE) | {"meaning": "Ours."})
    editor.post(f"{ADVICE}restore/", {"version": 0, "based_on": 1})
    assert get_record(POOL_ID).origin == "derived"
    assert "History" in text_of(editor.get(POOL_URL))
    editor.post(f"{ADVICE}restore/", {"version": 1, "based_on": 0})
    assert [each.number for each in versions_of(get_record(POOL_ID))] == [3, 2, 1, 0]
    assert meaning_for(POOL_LINE) == "Ours."


def test_new_words_keep_the_history_and_mute_and_rename_the_advices_holes(editor):
    path = kiln_path(editor)
    editor.post(path.replace("records", "advice") + "mute/", {"muted": "yes"})
    changed = {"message": "kiln is at {degrees} degrees, past {limit}", "condition": ""}
    editor.post(path, opened(editor, path) | changed)
    view = get_record(ErrorRecord.objects.visible().get().uid)
    assert [each.text.meaning for each in versions_of(view)] == [
        "It is at {degrees}.",
        "It is at {heat}.",
    ]
    assert mute_of(view).author == "editor"
    assert "Muted by editor on" in text_of(editor.get(view.record.get_absolute_url()))


def test_a_record_of_an_exception_with_no_message_matches(editor):
    log = 'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\nkiln.Cold\n'
    finding = diagnose(log).answers[0].finding
    proposed = {"text": finding.text, "error_class": finding.error_class, "severity": "error"}
    form = editor.post("/-/team/records/propose/", proposed).context["form"]
    fields = {each.name: each.value() or "" for each in form}
    editor.post(NEW, fields | {"meaning": "Light it."})
    assert meaning_for(log) == "Light it."


def test_a_project_in_another_case_is_the_same_project(editor, scan):
    scan(POOL)
    editor.post(NEW, KILN | {"repo": "ACME/Widgets"})
    assert [project.repo for project in Project.objects.all()] == ["acme/widgets"]
