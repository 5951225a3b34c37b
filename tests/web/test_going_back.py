"""Back, reload and sharing, in Chromium and in Firefox."""

import pytest

from errorkb.web.models import Share
from tests.logs.packing import PNG
from tests.web.helpers import ACCEPTANCE_LOG, chatter
from tests.web.tabs import ChromiumTab, FirefoxTab, firefox

PASSWORD = "hunter2zz"
BOX, SEND, HOME, FOUND = "#paste textarea", "main .primary", "What broke?", "Found the cause"


@pytest.fixture(scope="module")
def marionette(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as driver:
        yield driver


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, live_server, transactional_db, bundled):
    """A new visitor, with the cursor in the box."""
    if request.param == "chromium":
        tab = ChromiumTab(request.getfixturevalue("page"))
    else:
        driver = request.getfixturevalue("marionette")
        driver.switch_to_window(driver.open("tab", focus=True)["handle"])
        tab = FirefoxTab(driver, live_server.url)
    tab.goto("/")
    tab.forget_cookies()
    tab.click(BOX)
    return tab


def follow(tab, selector, to):
    tab.click(selector)
    tab.expect("h1", to)


def go_back(tab, to):
    tab.back()
    tab.expect("h1", to)


def test_a_pasted_line_stays_out_of_addresses_after_back(tab):
    line = f"connect with {PASSWORD}"
    tab.paste(line)
    for typed in ("", "", "x"):
        tab.expect(BOX, line, "value")
        tab.click(BOX)
        tab.type(typed)
        tab.click(SEND)
        tab.expect("main [name=q]", line, "value")
        assert PASSWORD not in tab.run("location.href")
        go_back(tab, HOME)


def test_a_huge_paste_is_still_there_after_back_and_a_reload(tab):
    tab.paste(chatter(8000) + ACCEPTANCE_LOG)
    tab.expect("h1", FOUND)
    go_back(tab, HOME)
    tab.expect("#held", "Pasted text, 8,005 lines")
    tab.reload()
    tab.expect("#held", "Pasted text, 8,005 lines")
    follow(tab, SEND, FOUND)
    tab.expect("#finding-1", "pasted text, line 8,005")


def test_a_refused_file_keeps_the_text_and_one_chosen_after_back_goes_alone(tab, tmp_path):
    (tmp_path / "shot.png").write_bytes(PNG)
    (tmp_path / "calm.log").write_text(chatter(3))
    tab.paste(ACCEPTANCE_LOG)
    tab.choose(tmp_path / "shot.png")
    tab.expect("#problem", "shot.png is a PNG image")
    assert tab.read(BOX, "value") == ACCEPTANCE_LOG
    follow(tab, SEND, FOUND)
    go_back(tab, HOME)
    tab.expect(BOX, ACCEPTANCE_LOG, "value")
    tab.choose(tmp_path / "calm.log")
    tab.expect("h1", "No errors found")


def test_a_first_share_is_made_once_and_back_leads_through_it_to_the_result(tab):
    tab.paste(f"DB_PW={PASSWORD}\n{ACCEPTANCE_LOG}")
    follow(tab, SEND, FOUND)
    seen = tab.read("#finding-1 .best-fix")
    follow(tab, "[formaction*=markdown]", "Copy as Markdown")
    go_back(tab, FOUND)
    follow(tab, "main header button:not([formaction])", "Share this log")
    tab.double_click(SEND)
    tab.expect("#share-link", "/-/share/")
    tab.reload()
    tab.expect("main .danger", "Delete now")
    assert tab.read("#finding-1 .best-fix") == seen
    assert PASSWORD not in tab.read("html", "outerHTML")
    go_back(tab, "Share this log")
    go_back(tab, FOUND)
    tab.goto(Share.objects.get().get_absolute_url())
    follow(tab, "main .danger", HOME)
    assert not Share.objects.exists()
