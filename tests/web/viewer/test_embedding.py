"""<greenroom-stage>, in a real browser, on a page from another port."""

import io
from functools import partial
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import Error, expect

from accessibility import assert_accessible
from browsers import another_site, paused_stage, serving
from greenroom.net.address import parse_allowed_origin, with_token
from greenroom.stage.live import LiveStage
from listening import TAP, heard
from places import ROOT
from running import PAIR
from tones import RATE, sounded, tone
from waiting import wait_for

FLAT = '<greenroom-stage id="stage" quality="flat"></greenroom-stage>'
NO_WEBGL = "HTMLCanvasElement.prototype.getContext = () => null;"  # Drawing in software is slow.
NOTE_EVERYTHING = """
[window.notices, window.states, window.sockets] = [[], [], []];
addEventListener("notice", ({ target, detail }) => notices.push({ ...detail, element: target.id }));
addEventListener("connection", ({ detail }) => states.push(detail));
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    sockets.push(this);
  }
};
window.openSockets = () => sockets.filter((each) => each.readyState <= WebSocket.OPEN).length;
"""


@pytest.fixture
def site(tmp_path):
    with another_site(tmp_path) as origin:
        yield origin


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "pair.toml").write_text(PAIR)
    return tmp_path / "pair.toml"


@pytest.fixture
def welcoming(site):
    return partial(serving, allowed_origins=[parse_allowed_origin(site)])


@pytest.fixture
def embed(open_page, site, tmp_path):
    def opened(server, body, head="", before="", **options):
        script = f'<script type="module" src="{server.url}greenroom-stage.js"></script>'
        (tmp_path / "page.html").write_text(
            f"<!doctype html><html lang=en><title>A site</title>{head}{script}<body>{body}"
        )
        return open_page(f"{site}/page.html", (480, 400), NOTE_EVERYTHING + before, **options)

    return opened


def wait_until(page, condition):
    wait_for(lambda: page.evaluate(condition), condition)


def test_the_example_speaks_a_typed_line_and_follows_it(open_page, welcoming, site, tmp_path):
    example = (ROOT / "examples" / "web_page.html").read_text()
    assert example in (ROOT / "docs" / "guides" / "embedding.md").read_text()
    with welcoming(LiveStage(ROOT / "examples" / "web_page.toml")) as server:
        (tmp_path / "index.html").write_text(example.replace("http://127.0.0.1:7341/", server.url))
        page = open_page(site, (320, 260), NOTE_EVERYTHING + NO_WEBGL)
        page.get_by_role("textbox").fill("Hello")
        page.keyboard.press("Enter")
        wait_until(page, "notices.some((it) => it.type === 'line_ended' && it.spoken === 'Hello')")
        expect(page.locator("output")).to_contain_text(": ")
        expect(page.locator(".name")).to_have_count(2)
        assert "Start the stage" not in page.locator("body").inner_text()


def test_send_gives_each_event_its_own_answer_under_a_strict_policy(embed, welcoming, pair):
    send = """() => Promise.all([
      { type: "say", character: "lisa", text: "Hi", seconds: 0.1 },
      { type: "emotion", character: "liza", emotion: "joy" },
      { type: "state" }, { type: "look", character: "dave", target: "lisa", id: 7 }, "hello", { type: "subscribe" },
      { type: "emotion", character: "lisa", emotion: "joy", intensity: NaN },
    ].map((event) => stage.send(event).catch((error) => error.message)))"""
    with welcoming(LiveStage(pair)) as server:
        policy = f"default-src 'none'; script-src {server.url}; connect-src {server.url} ws{server.url[4:]}"
        page = embed(server, FLAT, f'<meta http-equiv="Content-Security-Policy" content="{policy}">')
        said, misspelt, state, looked, text, request, not_a_number = page.evaluate(send)
        wait_until(page, f"notices.some((it) => it.type === 'line_ended' && it.id === '{said['id']}')")
        expect(page.locator(".name")).to_have_text(["Lisa", "Dave"])
    assert "liza" in misspelt
    assert (list(state["characters"]), looked) == (["lisa", "dave"], {"type": "ok", "id": 7})
    assert ("is an object" in text, "own requests" in request, "intensity" in not_a_number) == (True, True, True)


def test_it_follows_a_stage_that_goes_then_refuses_it_then_lets_it_in(embed, welcoming, pair, site, caplog):
    with welcoming(paused_stage(pair)) as server:
        page = embed(server, FLAT)
        wait_until(page, "stage.connection === 'connected'")
        expect(page.locator(".name")).to_have_count(2)
    wait_until(page, "stage.connection === 'disconnected'")
    with pytest.raises(Error, match=server.url):
        page.evaluate("stage.send({ type: 'state' })")
    port = urlsplit(server.url).port
    with serving(paused_stage(pair), port=port, allowed_origins=[]):
        expect(page.get_by_role("alert")).to_contain_text(f"--allow-origin {site}")
        assert_accessible(page)
        assert f"--allow-origin {site}" in page.evaluate("states.at(-1).message")
    assert f"--allow-origin {site}" in caplog.text
    pair.write_text("[cast.mayid]")
    with welcoming(paused_stage(pair), port=port):
        expect(page.locator(".name")).to_have_text(["Mayid"])
        wait_until(page, "stage.connection === 'connected'")
        assert list(page.evaluate("stage.send({ type: 'state' })")["characters"]) == ["mayid"]


def test_only_an_allowed_site_gets_the_script_or_a_frame(browser, welcoming, pair, site, tmp_path, caplog):
    with welcoming(paused_stage(pair)) as server, another_site(tmp_path) as stranger, browser.new_page() as page:
        script = f"{server.url}greenroom-stage.js"
        tags = f'<script type="module" src="{script}"></script><iframe src="{server.url}?quality=flat"></iframe>'
        (tmp_path / "index.html").write_text(tags)
        page.goto(stranger)
        assert page.evaluate("customElements.get('greenroom-stage')") is None
        assert f"--allow-origin {stranger}" in page.evaluate(f"fetch('{script}').then((it) => it.text())")
        assert not page.frames[1].url.startswith(server.url)
        assert (
            f"frame the viewer; to let it embed the stage, start Greenroom with --allow-origin {stranger}"
            in caplog.text
        )
        page.goto(site)
        expect(page.frame_locator("iframe").locator(".name")).to_have_count(2)
        with pytest.raises(Error):
            page.add_script_tag(url=script)
        assert 'add type="module"' in caplog.text


def test_elements_keep_their_own_stage_and_token_and_follow_their_attributes(embed, welcoming, pair, tmp_path):
    (tmp_path / "solo.toml").write_text("[cast.mayid]")
    with welcoming(LiveStage(pair)) as first, welcoming(LiveStage(tmp_path / "solo.toml"), "é &") as second:
        other = f'<greenroom-stage id="other" quality="flat" src="{second.url[:-1]}"></greenroom-stage>'
        page = embed(first, f'{FLAT}{other}<script type="module" src="{second.url}greenroom-stage.js"></script>')
        expect(page.locator("#other").get_by_role("alert")).to_contain_text("token")
        page.evaluate("other.setAttribute('token', 'é &'), other.send({ type: 'say', character: 'mayid', text: 'Hi' })")
        wait_until(page, "notices.some((it) => it.type === 'line_began')")
        assert page.evaluate("notices.filter((it) => it.character === 'mayid').every((it) => it.element === 'other')")
        expect(page.locator(".name")).to_have_text(["Lisa", "Dave", "Mayid"])
        page.evaluate("stage.setAttribute('src', 'tcp://127.0.0.1')")
        expect(page.locator("#stage").get_by_role("alert")).to_contain_text("not the address")
        page.evaluate("(src) => stage.setAttribute('src', src)", with_token(second.url, "é &"))
        expect(page.locator(".name")).to_have_text(["Mayid", "Mayid"])
        assert page.evaluate("openSockets()") == 4


@pytest.mark.thorough
def test_it_is_transparent_with_clean_edges_and_frees_everything_when_removed(embed, welcoming, pair):
    def over(colour):
        page.evaluate("(colour) => document.body.style.background = colour", colour)
        return np.asarray(Image.open(io.BytesIO(page.locator("#stage").screenshot())).convert("RGB"), int)

    with welcoming(paused_stage(pair), "secret") as server:
        page = embed(server, '<greenroom-stage id="stage" transparent quality="full" token="secret"></greenroom-stage>')
        expect(page.locator(".greenroom-viewer")).to_have_attribute("data-state", "paused")
        black, white = over("black"), over("white")
        clear = (white - black).max(axis=2)
        assert (clear[:, :20] == 255).all()
        assert (clear == 0).mean() > 0.05
        is_edge = (abs(clear[:, :-1] - 128) < 20) & (clear[:, 1:] == 0)  # half covered, and beside a body
        assert is_edge.sum() > 50
        assert black[:, :-1][is_edge].sum() / black[:, 1:][is_edge].sum() == pytest.approx(0.5, abs=0.1)
        assert np.ptp(white - black, axis=2).max() <= 3  # An edge brighter than its alpha would clip over white.
        assert page.evaluate("document.elementFromPoint(240, 100).tagName") == "BODY"

        page.locator("canvas.layer").evaluate("(it) => { window.gl = it.getContext('webgl2'); }")
        page.evaluate("document.body.appendChild(document.createElement('div')).append(stage)")
        page.evaluate("stage.style = 'width: 200px; height: 300px'")
        expect(page.locator("canvas.layer")).to_have_attribute("height", "300")
        assert page.evaluate("[sockets.length, openSockets(), gl.isContextLost()]") == [2, 2, False]
        page.evaluate("(window.removed = stage).remove()")
        assert page.evaluate("[openSockets(), gl.isContextLost(), removed.connection]") == [0, True, "closed"]
        page.evaluate("document.body.append(removed)")
        expect(page.locator(".tag")).to_have_count(2)


@pytest.mark.parametrize("before", ["", "delete ShadowRoot.prototype.adoptedStyleSheets;"], ids=["new", "old"])
def test_it_and_the_page_keep_their_own_styles_keys_and_scrolling(embed, welcoming, pair, before):
    loud = "<style>* { letter-spacing: 9px; text-transform: uppercase } .name { display: none }</style>"
    with welcoming(paused_stage(pair)) as server:
        page = embed(server, f'{FLAT}<input class="notice"><div style="height: 3000px"></div>', loud, before)
        name = page.locator(".name").first
        expect(name).to_be_visible()
        for style, value in {"letter-spacing": "normal", "text-transform": "none", "font-weight": "700"}.items():
            expect(name).to_have_css(style, value)
        expect(page.locator("input")).to_have_css("position", "static")
        assert page.locator("#stage").bounding_box() == {"x": 8, "y": 8, "width": 464, "height": 261}
        page.mouse.click(240, 100)
        page.keyboard.press("PageDown")
        wait_until(page, "scrollY > 0")
        page.evaluate("scrollTo(0, 0)")
        page.mouse.wheel(0, 50)
        wait_until(page, "scrollY > 0")


def test_out_of_sight_it_is_still_heard_unless_it_is_view_only(embed, welcoming, pair):
    def loudness():
        return abs(heard(page, RATE // 10)[0]).max(initial=0)

    with welcoming(LiveStage(pair)) as server:
        page = embed(server, f'{FLAT}<div style="height: 3000px"></div>', before=TAP)
        as_bytes = "stage.send({ ...event, audio: Uint8Array.from(atob(event.audio), (it) => it.charCodeAt(0)) })"
        page.evaluate(f"(event) => {as_bytes}", sounded(tone(100, rate=8000), rate=8000))
        page.evaluate("stage.toggleAttribute('muted')")
        page.get_by_role("button", name="Turn on sound").click()
        page.evaluate("scrollTo(0, 2000)")
        wait_for(lambda: loudness() > 0.1, "the line")
        page.evaluate("stage.toggleAttribute('view-only')")
        assert page.evaluate("openSockets()") == 0
        page.evaluate("scrollTo(0, 0)")
        expect(page.locator(".name")).to_have_count(2)
        assert page.evaluate("openSockets()") == 1
