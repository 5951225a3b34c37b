"""Playwright fixtures on the system's Chromium. Import them into a conftest.py."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connections
from playwright.sync_api import expect, sync_playwright

_PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}

# Only a failure waits this long, and a busy machine must not be one.
PATIENCE_SECONDS = 20
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def find_program(browser):
    program = next(filter(None, map(shutil.which, _PROGRAMS[browser])), None)
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"no {browser} is on PATH")
    return program


@pytest.fixture(scope="module")
def chromium():
    """For one module only: Playwright holds an event loop that other tests must not find."""
    program = find_program("chromium")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that loop for a sign that its caller is asynchronous.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=program)
        connections.close_all()


@pytest.fixture
def new_page(chromium, live_server, transactional_db):
    """Open a page as a new visitor. A console, script or CSP error fails the test."""
    contexts, errors = [], []

    def note(message):
        # A page's own status is for the test to judge.
        if message.type == "error" and not (
            "status of" in message.text and message.location["url"] == message.page.url
        ):
            errors.append(message.text)

    def new_page(**options):
        contexts.append(chromium.new_context(base_url=live_server.url, **options))
        contexts[-1].on("console", note)
        contexts[-1].on("weberror", lambda error: errors.append(error.error.message))
        return contexts[-1].new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page(permissions=["clipboard-read", "clipboard-write"])


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def diagnose(page, log):
    page.goto("/")
    page.get_by_role("textbox").fill(log)
    with page.expect_navigation():
        page.get_by_role("button", name="Diagnose").click()


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).click()


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+V")
