import pytest
from playwright.sync_api import expect

from tests.access.people import PASSWORD, account
from tests.catalog.builders import POOL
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
