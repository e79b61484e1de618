"""Driving the role-play pages in a real browser."""

import re

from playwright.sync_api import expect

PHONE, LAPTOP = (360, 640), (960, 600)
# While `losing` is set, what the page sends, or what it is sent, goes missing.
LOSSY_NETWORK = """
const { send, addEventListener: listen } = WebSocket.prototype;
WebSocket.prototype.send = function (data) { if (window.losing !== "requests") send.call(this, data); };
WebSocket.prototype.addEventListener = function (type, listener, options) {
  listen.call(this, type, (event) => window.losing === "answers" || listener(event), options);
};
"""
FEW_FRAMES = (
    "window.requestAnimationFrame = (draw) => setTimeout(draw, 500); window.cancelAnimationFrame = clearTimeout;"
)
# A connection as slow as a test likes: between `hold()` and `deliver()`, nothing reaches the server.
SLOW_NETWORK = """
const post = WebSocket.prototype.send;
let held = null;
WebSocket.prototype.send = function (data) {
  // A stage's socket may give up while it waits.
  held ? held.push(() => this.readyState === WebSocket.OPEN && post.call(this, data)) : post.call(this, data);
};
window.hold = () => { held = []; };
window.deliver = () => { const waiting = held; held = null; waiting.forEach((each) => each()); };
"""
# Between `goOffline()` and `goOnline()`, every socket is closed and no new one opens.
FAILING_NETWORK = """
const sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url) { super(window.offline ? url + "-nowhere" : url); sockets.push(this); }
};
window.goOffline = () => { window.offline = true; sockets.splice(0).forEach((each) => each.close()); };
window.goOnline = () => { window.offline = false; };
"""


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def say(within, text):
    box = within.get_by_role("textbox")
    box.fill(text)
    box.press("Enter")


def heard(within):
    return within.get_by_role("log")


class Lesson:
    def __init__(self, served, opener, pupils=4, size=LAPTOP, before=""):
        self.served, self.open = served, opener
        self.director = page = opener(served.director_link.replace("#", "?quality=flat#"), size, FEW_FRAMES + before)
        button(page, "New class").or_(button(page, "Start the class")).click(trial=True)
        if button(page, "New class").count():
            button(page, "New class").click()
        page.get_by_label("Number of pupils").fill(str(pupils))
        button(page, "Start the class").click()
        self.code = page.get_by_role("dialog").locator(".code").inner_text()
        button(page, "Close").click()
        self.room, self.everyone = region(page, "Room 1"), region(page, "All rooms")

    def pupil(self, before="", size=(820, 480)):
        return self.open(f"{self.served.url}?quality=flat#code={self.code}", size, FEW_FRAMES + before)

    def actor(self, role, **options):
        page = self.pupil(**options)
        region(page, "Room 1").get_by_role("button", name=re.compile(f"^{role}")).click()
        button(page, "Go to the dressing room").click()
        button(page, "Go to the green room").click()
        expect(page.get_by_role("textbox", name=f"Speak as {role}")).to_be_focused()
        return page

    def seat(self, role):
        self.room.get_by_role("button", name=re.compile(f"^{role}")).click()
        return self.director.get_by_role("dialog")

    def go(self, name):
        self.director.get_by_role("navigation").get_by_role("button", name=re.compile(f"^{name}")).click()
