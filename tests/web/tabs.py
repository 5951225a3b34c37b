"""One browser tab, driven alike in Chromium and Firefox.

Playwright drives only its own build of Firefox, so Mozilla's Marionette drives the system's.
"""

import subprocess
import time
from contextlib import contextmanager

import pytest
from marionette_driver.errors import MarionetteException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import Error

from tests.web.browser import PATIENCE_SECONDS, find_program, paste


class Tab:
    def read(self, selector, attribute="innerText"):
        return self.run(f"document.querySelector({selector!r})?.{attribute} ?? ''")

    def expect(self, selector, text, attribute="innerText"):
        deadline, found = time.monotonic() + PATIENCE_SECONDS, None
        while time.monotonic() < deadline:
            try:
                found = self.read(selector, attribute) or ""
                if text in found and self.run("document.readyState") == "complete":
                    return
            except (Error, MarionetteException) as error:
                # The page was being replaced.
                found = error
            time.sleep(0.05)
        pytest.fail(f"{selector} has {found!r}, not {text!r}")


class ChromiumTab(Tab):
    def __init__(self, page):
        self._page = page
        self.goto, self.click, self.double_click = page.goto, page.click, page.dblclick
        self.run, self.reload, self.type = page.evaluate, page.reload, page.keyboard.type
        self.back = page.go_back

    def paste(self, text):
        paste(self._page, text)

    def choose(self, path):
        self._page.set_input_files("#file", path)

    def forget_cookies(self):
        self._page.context.clear_cookies()


class FirefoxTab(Tab):
    def __init__(self, driver, site):
        self._driver, self._site = driver, site
        self.back, self.reload = driver.go_back, driver.refresh
        self.forget_cookies = driver.delete_all_cookies

    def goto(self, path):
        self._driver.navigate(self._site + path)

    def run(self, script):
        return self._driver.execute_script(f"return {script}", sandbox=None)

    def click(self, selector):
        self._element(selector).click()

    def double_click(self, selector):
        mouse = self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        self.run(f"document.querySelector({selector!r}).scrollIntoView()")
        mouse.click(self._element(selector)).click().perform()

    def type(self, *keys):
        self._driver.get_active_element().send_keys(*keys)

    def paste(self, text):
        script = "navigator.clipboard.writeText(arguments[0]).then(arguments[1])"
        self._driver.execute_async_script(script, [text], sandbox=None)
        self.type(Keys.CONTROL, "v")

    def choose(self, path):
        self._element("#file").send_keys(str(path))

    def _element(self, selector):
        return self._driver.find_element("css selector", selector)


@contextmanager
def firefox(folder):
    (folder / "user.js").write_text(
        'user_pref("marionette.port", 0);\nuser_pref("dom.events.testing.asyncClipboard", true);\n'
    )
    command = [find_program("firefox"), "--marionette", "--headless", "--profile", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            driver = Marionette(port=_port(folder / "MarionetteActivePort"))
            driver.start_session()
            yield driver
            driver.delete_session()
        finally:
            process.terminate()


def _port(file):
    deadline = time.monotonic() + 6 * PATIENCE_SECONDS
    while not (file.exists() and file.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return int(file.read_text())
