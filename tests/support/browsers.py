"""The system's Chromium, and a stage for it to visit."""

import select
import shutil
import socket
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from greenroom.net.address import listen
from greenroom.stage.live import LiveStage
from greenroom.web.viewer.server import WebServer
from needs import lacking, require_mark
from waiting import PATIENCE

# The first has no browser window around a page. Making one costs the others five times as much as the page does.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
_SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
WITHOUT_WEBGL = ["--disable-gpu", "--disable-software-rasterizer"]  # A page then costs far less to draw.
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
def another_site(folder):
    """Serves a folder on a port of its own, and gives its origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def paused_stage(scene, seconds=0.0, *events):
    """Played for so long, and for a second more if there are events to send then."""
    live = LiveStage(scene)
    live.toggle_pause()
    live._performance.step(seconds)
    for event in events:
        live.send(event)
    live._performance.step(1 if events else 0)
    return live


@contextmanager
def proxying(listener, prefix, upstream):
    """A reverse proxy that takes off a prefix and rewrites Host, as nginx does. Gives the paths that were asked for."""
    target, asked, done = urlsplit(upstream), [], threading.Event()

    def relay(client):
        with suppress(OSError, ValueError), client, client.makefile("rb", buffering=0) as head:
            method, path, version = head.readline().decode().split()
            headers = list(iter(lambda: head.readline().decode().rstrip(), ""))
            asked.append(path)
            if not path.startswith(prefix):
                return
            kept = [each for each in headers if not each.lower().startswith(("host:", "connection:"))]
            connection = "upgrade" if any(each.lower().startswith("upgrade:") for each in headers) else "close"
            first = f"{method} /{path.removeprefix(prefix)} {version}"
            request = [first, f"Host: {target.netloc}", f"Connection: {connection}", *kept, "", ""]
            with socket.create_connection((target.hostname, target.port)) as server:
                server.sendall("\r\n".join(request).encode())
                while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                    (server if source is client else client).sendall(data)

    def accept():
        while not done.is_set():
            if select.select([listener], [], [], 0.05)[0]:
                threading.Thread(target=relay, args=(listener.accept()[0],), daemon=True).start()

    accepting = threading.Thread(target=accept)
    accepting.start()
    try:
        yield asked
    finally:
        done.set()
        accepting.join()


def chromium_path():
    return next(filter(None, map(shutil.which, _NAMES)), None) or lacking("Chromium")


@contextmanager
def chromium(args=_SOFTWARE_WEBGL, path=None):
    require_mark("browser")
    path = path or chromium_path()
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=args) as it:
        yield it


@contextmanager
def page_opener(browser):
    """Gives a function that opens an address in a new profile, and checks at the end that no page had a fault."""
    contexts, faults = [], []

    def note(message):
        # The browser also logs each refused request, which a test may well intend.
        if message.type == "error" and not message.text.startswith(("Failed to load resource", "WebSocket connection")):
            faults.append(message.text)

    def opened(url, size=(960, 540), before="", **options):
        """`before` is a script that runs ahead of the page's own. `options` are those of Playwright's contexts."""
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        contexts[-1].set_default_timeout(PATIENCE * 1000)  # On the context, so that it covers tabs that a page opens.
        page = contexts[-1].new_page()
        page.add_init_script(_REPORT_VIOLATIONS + before)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", note)
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults, faults
