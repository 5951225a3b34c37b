import pytest
from playwright.sync_api import expect

from errorkb.catalog import releases
from errorkb.catalog.models import ErrorRecord
from tests.access.people import PASSWORD, account
from tests.catalog.builders import POOL, POOL_ID, POOL_LINE
from tests.team.test_editing import KILN, NEW
from tests.web.browser import assert_accessible, diagnose
from tests.web.helpers import MARKUP

LOG = "INFO firing\nKilnError: kiln reached {} degrees, above the limit of 1200\n"


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def sign_in(page, name, password=PASSWORD):
    page.goto("/-/sign-in/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    click(page, "Sign in")


@pytest.mark.parametrize("scripts", [True, False])
def test_an_unknown_error_becomes_a_record_that_matches(new_page, catalog, scripts):
    page = new_page(java_script_enabled=scripts)
    sign_in(page, account("ada", is_editor=True).username)
    diagnose(page, LOG.format(1400))
    click(page, "Make a record of this")
    message, trial = page.get_by_label("Message"), page.locator("#trial")
    expect(message).to_have_value("kiln reached {number} degrees, above the limit of {number2}")

    def test():
        if not scripts:
            click(page, "Test again")

    message.fill("kiln reached {heat} degrees, over {limit}")
    test()
    expect(trial).to_contain_text("Does not match")
    message.fill("kiln reached {heat} degrees, above the limit of {limit}")
    page.get_by_label("Check (optional)").fill("heat > limit")
    test()
    expect(trial).to_contain_text("Confirmed")
    if scripts:
        assert_accessible(page)
    page.get_by_label("What it means").fill(f"The kiln is at {{heat}}. {MARKUP}")
    click(page, "Save")
    diagnose(page, LOG.format(1350))
    expect(page.locator("#finding-1")).to_contain_text(f"The kiln is at 1350. {MARKUP}")
    expect(page.locator("#finding-1")).to_contain_text("Confirmed")


def test_the_other_pages_work_under_the_policy(page, bundled, admin_user):
    sign_in(page, "admin", "password")
    advice = "/-/team/advice/8b1a41be6c564a9e/"
    for path in ("/-/team/", advice, f"{advice}history/", "/-/account/"):
        page.goto(path)
        assert_accessible(page)
    for path in ("catalog/errorrecord/", "catalog/project/", f"auth/user/{admin_user.pk}/change/"):
        assert page.goto(f"/-/admin/{path}").ok
    page.goto("/-/api/")
    page.get_by_text("/api/repos", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("vllm-project/vllm")


ADVICE = "/-/team/advice/8b1a41be6c564a9e/"


def editing(new_page, name):
    page = new_page()
    sign_in(page, account(name, is_editor=True).username)
    page.goto(ADVICE)
    return page


def test_typing_survives_a_reload_a_lapsed_sign_in_and_a_double_click(new_page, bundled):
    page = editing(new_page, "ada")
    page.get_by_label("What it means").fill("Typed with care.")
    page.reload()
    expect(page.get_by_label("What it means")).to_have_value("Typed with care.")
    page.context.clear_cookies()
    click(page, "Save")
    assert_accessible(page)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")
    with page.expect_navigation():
        page.get_by_role("button", name="Save it now").dblclick()
    expect(page.locator("main")).to_contain_text("The advice is saved")
    click(page, "History", "link")
    expect(page.get_by_role("heading", name="Version")).to_have_count(1)


def test_two_editors_lines_are_both_kept(new_page, bundled):
    pages = {name: editing(new_page, name) for name in ("ada", "bo")}
    for name, page in pages.items():
        solutions = page.get_by_label("Solutions")
        solutions.fill(f"{solutions.input_value()}\nAsk {name}.")
        click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("You both changed: Solutions")
    assert_accessible(page)
    click(page, "Save")
    expect(page.locator("main")).to_contain_text("Ask ada.")
    expect(page.locator("main")).to_contain_text("Ask bo.")


def test_an_editor_uploads_cancels_removes_and_makes_one_token(page, scan):
    scan(POOL, release="1.0")
    sign_in(page, account("ada", is_editor=True).username)
    page.goto("/-/team/")
    archive = {"name": "kiln.zip", "mimeType": "application/zip", "buffer": b"PK"}
    page.get_by_label("Archive").set_input_files(archive)
    page.get_by_label("Project", exact=True).fill("acme/kiln")
    click(page, "Upload and scan")
    click(page, "Cancel kiln.zip")
    expect(page.locator("#scans")).to_be_hidden()
    page.goto("/acme/widgets/")
    click(page, "Remove widgets 1.0", "link")
    click(page, "Remove")
    expect(page.get_by_role("status")).to_contain_text("widgets 1.0 is removed")
    page.goto("/-/account/")
    page.get_by_label("What is it for?").fill("CI")
    click(page, "Make a token")
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)


def test_a_records_edits_merge_and_outlast_its_deletion(new_page, editor, catalog):
    editor.post(NEW, KILN | {"repo": "acme/kiln"})
    path = f"/-/team/records/{ErrorRecord.objects.get().uid}/"
    first, second = pages = new_page(), new_page()
    for name, page in zip(("ada", "bo"), pages, strict=True):
        sign_in(page, account(name, is_editor=True).username)
        page.goto(path)
    first.get_by_label("Message").fill("kiln is at {degrees} degrees, past {limit}")
    first.get_by_label("Check (optional)").fill("")
    click(first, "Save")
    click(first, "Mute")
    second.get_by_label("Solutions").fill("Call the potter.")
    second.get_by_label("Project").fill("ACME/Kiln")
    click(second, "Save")
    for said in ("kiln is at", "It is at degrees", "Call the potter.", "Muted by ada", "acme/kiln"):
        expect(second.locator("main")).to_contain_text(said, use_inner_text=True)
    click(first, "Edit record", "link")
    click(second, "Edit record", "link")
    click(second, "Delete…", "link")
    click(second, "Delete")
    first.get_by_label("What it means").fill("Typed with care.")
    click(first, "Save")
    expect(first.get_by_role("alert")).to_contain_text("deleted meanwhile")
    click(first, "Save")
    expect(first.locator("main")).to_contain_text("Typed with care.")


def test_advice_follows_a_rewording_and_can_be_withdrawn(page, scan):
    scan(POOL, release="1.0")
    sign_in(page, account("ada", is_editor=True).username)
    page.goto(f"/-/team/advice/{POOL_ID}/")
    page.get_by_label("What it means").fill("Ask the pool's owner.")
    click(page, "Save")
    scan(
        {path: text.replace("the limit", "our limit") for path, text in POOL.items()}, release="2.0"
    )
    releases.remove("acme/widgets", "1.0")
    diagnose(page, POOL_LINE.replace("the limit", "our limit"))
    expect(page.locator("#finding-1")).to_contain_text("Ask the pool's owner.")
    click(page, "Open the record")
    click(page, "History", "link")
    click(page, "Restore")
    expect(page.locator("main")).to_contain_text("derived from the source", ignore_case=True)
