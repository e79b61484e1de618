"""The system's Chromium, and a stage for it to visit. Import `browser` and `open_page` into a test module."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from displays import PATIENCE, lacking
from greenroom.net.address import listen
from greenroom.web.server import WebServer

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => {
  reportError(new Error(`Content-Security-Policy: ${event.violatedDirective} blocked ${event.blockedURI}`));
}, true);
"""


@contextmanager
def serving(live, token=None, port=0, **options):
    with listen("127.0.0.1", port, token) as listener, WebServer(live, listener, token, **options) as server:
        yield server


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        lacking("Chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=_SOFTWARE_WEBGL) as it:
        yield it


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so `asyncio.run` cannot be used in the same module."""
    expect.set_options(timeout=PATIENCE * 1000)
    with chromium() as started:
        yield started


@pytest.fixture
def open_page(browser):
    """Opens an address in a new profile. The test fails if a page throws, logs an error or breaks its policy."""
    contexts, faults = [], []

    def note(message):
        # The browser also logs each refused request, which a test may well intend.
        if message.type == "error" and not message.text.startswith(("Failed to load resource", "WebSocket connection")):
            faults.append(message.text)

    def opened(url, size=(960, 540), before="", **options):
        """`before` is a script that runs ahead of the page's own. `options` are those of Playwright's contexts."""
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(_REPORT_VIOLATIONS + before)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", note)
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
