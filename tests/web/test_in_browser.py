import re

import pytest
from playwright.sync_api import expect

from errorkb.catalog.exchange.importing import import_paths
from errorkb.catalog.models import ScanJob
from tests.catalog.builders import POOL, POOL_LINE, raising, schema2, write_json
from tests.web.browser import assert_accessible, click, diagnose, paste
from tests.web.helpers import (
    ACCEPTANCE_LINE,
    ACCEPTANCE_LOG,
    ACCEPTANCE_URL,
    MARKUP,
    POOL_URL,
    chatter,
)

WARNING = (
    "UserWarning: The parameter max_tokens will be overwritten by speculated number of tokens."
)
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def requests_of(page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    return urls


@pytest.mark.parametrize("scripts", [True, False])
def test_a_paste_leads_to_the_record_and_its_check(new_page, bundled, scripts):
    page = new_page(java_script_enabled=scripts)
    diagnose(page, ACCEPTANCE_LOG)
    expect(page.locator("#finding-1 h2 mark")).to_have_text(["4", "6.0"])
    click(page, "Try other values")
    assert page.url.endswith(f"{ACCEPTANCE_URL}#check")
    expect(page.locator("#check .values")).to_have_text("n + 1 4length 6.0")
    expect(page.locator("#outcome")).to_contain_text("Fires")
    page.get_by_label("n int").fill("5")
    page.get_by_label("n int").press("Enter")
    expect(page.locator("#outcome")).to_contain_text("Passes")
    page.get_by_role("button", name="Firing example").click()
    expect(page.get_by_label("n int")).to_have_value("3")
    if scripts:
        page.go_back()
        expect(page.locator("h1")).to_have_text("Found the cause")


def test_marked_log_lines_open_their_findings_and_the_result_copies(page, bundled):
    diagnose(page, f"{WARNING}\n{chatter(50)}{ACCEPTANCE_LOG}")
    expect(page.locator("#finding-2")).to_be_hidden()
    page.locator("#log1-1").click()
    expect(page.locator("#finding-2")).to_be_visible()
    assert_accessible(page)
    click(page, "Copy as Markdown")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert f"```text\n{ACCEPTANCE_LINE}\n```" in page.evaluate("navigator.clipboard.readText()")


def test_results_come_as_one_types_and_the_keyboard_reaches_them(page, bundled):
    page.goto("/")
    page.keyboard.type("buffer too smal")
    expect(page.locator("#hits")).to_contain_text("out_tokens buffer too small")
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search/?q=buffer+too+smal")
    page.keyboard.press("/")
    page.keyboard.type("acceptance length must be in")
    page.wait_for_url("**/search/?q=acceptance+length+must+be+in")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**{ACCEPTANCE_URL}")


@pytest.mark.parametrize("path", ["/", "/search/"])
def test_pasted_text_never_enters_an_address(page, bundled, path):
    page.clock.install()
    page.goto(path)
    urls = requests_of(page)
    paste(page, ACCEPTANCE_LINE)
    page.keyboard.type(" ")
    page.clock.run_for(1000)
    page.locator("main .primary").click()
    expect(page.locator("h1")).to_have_text("Found the cause")
    assert not [url for url in urls if "acceptance" in url]


def test_a_dropped_file_and_a_huge_paste_are_diagnosed_at_once(page, bundled):
    page.goto("/")
    make_file = (
        "t => { const d = new DataTransfer(); d.items.add(new File([t], 'a.log')); return d }"
    )
    page.dispatch_event(
        "h1", "drop", {"dataTransfer": page.evaluate_handle(make_file, ACCEPTANCE_LOG)}
    )
    expect(page.locator("#finding-1")).to_contain_text("a.log, line 5")
    page.go_back()
    paste(page, chatter(8000) + ACCEPTANCE_LOG)
    expect(page.locator("#finding-1")).to_contain_text("pasted text, line 8,005")
    expect(page.locator("#log1-8005")).to_be_in_viewport()


def test_scan_progress_updates_itself(page, catalog):
    ScanJob.objects.create(source="pypi:widgets", status="running", files_done=1, files_total=9)
    page.clock.install()
    page.goto("/")
    expect(page.locator("#scans")).to_contain_text("1 of 9 files")
    ScanJob.objects.update(status="done")
    page.clock.run_for(2000)
    expect(page.locator("#scans")).to_contain_text("Indexing is done")


def test_markup_in_logs_records_and_source_stays_text(page, catalog, tmp_path):
    texts = ("sourceCode", "documentation", "errorClass", "exampleFix", "triggerScenarios")
    fields = dict.fromkeys(texts, f"`{MARKUP}` {MARKUP}") | {
        "tags": [MARKUP],
        "solutions": [MARKUP],
    }
    record = schema2(f"ledger {MARKUP} is locked by {{who}}", filePath="<img>.py", **fields)
    import_paths([write_json(tmp_path, [record])])
    diagnose(page, f'"></pre>{MARKUP}\nError: ledger {MARKUP} is locked by {MARKUP}')
    for path in ("", f"/acme/ledger/{record['slug']}/", "/acme/ledger/", f"/search/?q={MARKUP}"):
        if path:
            page.goto(path)
        expect(page.locator("main")).to_contain_text(f"ledger {MARKUP} is locked")
        expect(page.locator("main img")).to_have_count(0)


@pytest.mark.parametrize("options", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}])
def test_pages_are_accessible_and_fit_the_screen(new_page, bundled, scan, options):
    scan(POOL | raising("the gear is stuck"), release="1.0")
    scan(POOL | raising("the gear is now stuck"), release="2.0")
    page = new_page(**options)
    for path in (
        *("/-/example/", POOL_URL, "/search/?q=size&severity=error"),
        *("/acme/widgets/", "/-/compare/acme/widgets/"),
    ):
        page.goto(path)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_the_first_screen_holds_cause_fix_verdict_and_raising_line(new_page, scan):
    scan(POOL)
    page = new_page(viewport={"width": 1280, "height": 800})
    diagnose(page, f"{POOL_LINE}\n{chatter(30)}")
    for part in ("h2", ".best-fix", ".verdict", ".source mark"):
        box = page.locator(f"#finding-1 {part}").first.bounding_box()
        assert box["y"] + box["height"] <= 800


def test_live_results_give_way_to_a_notice_when_the_server_fails(page, bundled):
    page.goto("/")
    page.keyboard.type("buffer too smal")
    expect(page.locator("#hits")).to_contain_text("out_tokens buffer too small")
    page.evaluate("window.fetch = () => Promise.reject(new TypeError()); null")
    page.keyboard.type("l")
    expect(page.locator("#hits")).to_have_text(re.compile("^The server did not answer"))


def test_the_api_leads_to_its_docs_which_follow_a_dark_scheme(new_page, catalog):
    page = new_page(color_scheme="dark")
    page.goto("/api")
    expect(page.locator("#reference")).to_contain_text("/api/match")
    expect(page.locator("#reference")).to_have_css("background-color", "rgb(26, 28, 33)")
    colour = page.locator(".opblock-tag").first.evaluate("tag => getComputedStyle(tag).color")
    assert min(map(int, re.findall(r"\d+", colour))) > 180
