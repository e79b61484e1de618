"""The page, in a real browser."""

import io
import itertools
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browsers import paused_stage, proxying, serving
from displays import changed_share
from greenroom.motion.body.quaternions import rotate
from greenroom.motion.body.rig import JOINT
from greenroom.net.address import listen, with_token
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.frames.labels import head_of
from greenroom.stage.live import LiveStage
from greenroom.view.offscreen.renderer import Renderer
from running import PAIR
from waiting import wait_for

SIZE = 640, 360
MARKUP = '<img src=x onerror="document.title=1"> & <b>bold</b>'
NO_WEBGL = "HTMLCanvasElement.prototype.getContext = () => null;"


@pytest.fixture
def visit(open_page):
    def opened(url, state="paused", size=SIZE, **options):
        page = open_page(url, size, **options)
        expect(page.locator(".greenroom-viewer")).to_have_attribute("data-state", state)
        return page

    return opened


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "pair.toml").write_text('title = "A pair"\n' + PAIR)
    return tmp_path / "pair.toml"


def say(character, text, **more):
    return {"type": "say", "character": character, "text": text, "seconds": 500, **more}


def canvas_picture(page):
    page.locator(".tag, .bubble, .tails, .notice, .reasons").evaluate_all(
        "all => all.forEach(it => it.style.opacity = 0)"
    )
    return Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")


def boxes(page, selector):
    corners = "all => all.map(it => it.getBoundingClientRect()).map(it => [it.left, it.top, it.right, it.bottom])"
    return page.locator(selector).evaluate_all(corners)


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


@pytest.mark.parametrize("scene", ["school_gate", "dinner"])
@pytest.mark.thorough
def test_the_picture_is_close_to_panda3ds_for_the_same_frame_only(visit, scene):
    live = paused_stage(scene, 9)
    frame = live.frame()
    with serving(live) as server:
        seen = canvas_picture(visit(server.url + "?quality=full")).convert("RGB")
    camera = ShotChooser().shot(frame, SIZE).camera()
    live._performance.step(1)
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        same, later = (changed_share(seen, renderer.draw(each, camera)) for each in (frame, live.frame()))
    print(f"{same=} {later=}")
    assert same < 0.01 < later


@pytest.mark.thorough
def test_hair_and_skirts_swing_as_they_do_in_panda3d(visit, tmp_path):
    (tmp_path / "swing.toml").write_text("[cast.nora]\nlook.bottom = 'long_skirt'\nposition = [0, 0]\n")
    live = paused_stage(tmp_path / "swing.toml")
    live.frame()
    live.send({"type": "leave", "character": "nora"})
    live._performance.step(0.75)
    frame = live.frame()
    with serving(live) as server:
        seen = canvas_picture(visit(server.url + "?quality=full")).convert("RGB")
    camera, frames = ShotChooser().shot(frame, SIZE).camera(), (frame, replace(frame, springs={}))
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        swinging, still = (changed_share(seen, renderer.draw(each, camera)) for each in frames)
    print(f"{swinging=} {still=}")
    assert swinging < still / 3


def test_action_units_on_one_side_are_drawn_as_they_are_in_panda3d(visit, tmp_path):
    (tmp_path / "face.toml").write_text("camera = 'face:nora'\n[cast.nora]\n")
    live = paused_stage(tmp_path / "face.toml")
    live.send({"type": "action_units", "character": "nora", "units": "L43+R10+R2"})
    live._performance.step(0.5)
    frame = live.frame()
    with serving(live) as server:
        seen = canvas_picture(visit(server.url + "?quality=full")).convert("RGB")
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        same, blank = (
            changed_share(seen, renderer.draw(each)) for each in (frame, replace(frame, faces=0 * frame.faces))
        )
    assert same < blank / 2


@pytest.mark.thorough
def test_held_props_are_drawn_as_they_are_in_panda3d_and_in_the_flat_view(visit, pair):
    held = [{"type": "hold", "character": name, "prop": prop} for name, prop in (("lisa", "book"), ("dave", "bag"))]
    live = paused_stage(pair)
    for event in held:
        live.send(event)
    live._performance.step(2)
    frame = live.frame()
    with serving(live) as server:
        seen = canvas_picture(visit(server.url + "?quality=full")).convert("RGB")
        expect(visit(server.url + "?quality=flat").locator(".prop:not([d=''])")).to_have_count(2)
    camera, frames = ShotChooser().shot(frame, SIZE).camera(), (frame, replace(frame, props=()))
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        holding, empty = (changed_share(seen, renderer.draw(each, camera)) for each in frames)
    assert holding < empty / 3


@pytest.mark.thorough
def test_the_user_is_met_eye_to_eye_and_has_captions_but_no_figure(visit, pair):
    pair.write_text('camera = "closeup:lisa"\n[cast.you]\nunseen = true\n[cast.lisa]\nfacing = 40\n')
    live = paused_stage(pair, 1, say("you", "Can you hear me?"))
    frame = live.frame()
    with serving(live) as server:
        for quality, person in (("flat", ".card"), ("full", ".tag")):
            page = visit(f"{server.url}?quality={quality}")
            expect(page.locator(".bubble .words")).to_have_text("Can you hear me?")
            expect(page.locator(person)).to_have_count(1)
        seen = canvas_picture(page).convert("RGB")
    unturned = replace(frame, figures=(replace(frame.figures[0], eye_contact=None),))
    camera = ShotChooser().shot(frame, SIZE).camera()
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        meeting, missing = (changed_share(seen, renderer.draw(each, camera)) for each in (frame, unturned))
    assert meeting < missing / 3


@pytest.mark.thorough
def test_a_backdrop_covers_the_page_upright_and_transparency_leaves_it_out(visit, pair):
    picture = Image.new("RGB", (300, 300), "red")
    picture.paste("blue", (0, 150, 300, 300))
    picture.paste("lime", (0, 0, 300, 40))  # A wide page crops this away.
    picture.save(pair.with_name("behind.png"))
    pair.write_text('backdrop = "behind.png"\n' + PAIR)
    with serving(paused_stage(pair)) as server:
        covered = np.asarray(canvas_picture(visit(server.url)), int)
        clear = np.asarray(canvas_picture(visit(server.url + "?transparent")), int)
    assert np.abs(covered[[2, -3], 2] - [(255, 0, 0, 255), (0, 0, 255, 255)]).max() < 8
    assert not clear[:, :100, 3].any()
    bodies = clear[..., 3] == 255
    assert bodies.mean() > 0.05
    assert np.abs(clear[bodies] - covered[bodies]).mean() < 1


@pytest.mark.parametrize("size", [(960, 540), (360, 640)])
def test_bubbles_are_text_and_cover_no_face_name_or_other_bubble(visit, size):
    lines = {"dave": MARKUP, "lisa": "Please stop. " * 100, "mayid": "שלום, מה שלומך?", "teacher": "W" * 80}
    live = paused_stage("school_gate", 0.5, *itertools.starmap(say, lines.items()))
    frame = live.frame()
    with serving(live) as server:
        page = visit(server.url, size=size)
        spoken = page.locator("[aria-live=polite] .bubble:not(.unplaced) .words").all_text_contents()
        labels = boxes(page, ".bubble:not(.unplaced), .tag:not(.unplaced)")
        assert page.locator(".tag:not(.unplaced)").count() == 5
        assert page.locator("img, b").count() == 0
    assert {text.strip() for text in spoken} >= {text.strip() for text in lines.values()}
    offsets, radii = map(np.array, zip(*(head_of(each.look) for each in frame.figures), strict=True))
    heads = frame.pose.positions[:, JOINT["head"]] + rotate(frame.pose.rotations[:, JOINT["head"]], offsets)
    centres, scales = ShotChooser().shot(frame, size).camera().project(heads, size)
    reach = 0.8 * (radii * scales)[:, None]
    faces = np.hstack([centres - reach, centres + reach])
    assert not any(overlap(a, b) for a, b in [*itertools.combinations(labels, 2), *itertools.product(labels, faces)])
    assert all(min(box) >= 0 and box[2] <= size[0] and box[3] <= size[1] for box in labels)


def test_the_page_says_why_on_request_and_who_caught_what(visit, pair):
    pair.write_text(
        "[cast.lisa]\nextroversion = 1\npersonality = { agreeableness = 0.5 }\n[cast.mayid]\n"
        '[cast.dave]\nsusceptibility = 1\nmask = { emotion = "joy" }\n[relationships.dave.lisa]\nmodel = "contagion"\n'
    )
    live = paused_stage(pair, 1, {"type": "happen", "name": "<b>gift</b>", "affects": "lisa", "gain": -0.8})
    with serving(live) as server:
        page = visit(server.url + "?quality=flat")
        notes = page.locator(".reasons p")
        expect(notes.first).to_be_hidden()
        page.get_by_text("Why?").click()
        expect(notes.first).to_be_visible()
        assert notes.all_text_contents() == [
            "\u201cI feel sadness because of the <b>gift</b>.\u201d",
            "Mood: dependent.",
            "Feels sadness, behind a mask of joy.",
            "Caught sadness from Lisa.",
        ]
        live.send({"type": "leave", "character": "lisa"})
        live.toggle_pause()
        expect(page.locator(".reasons .name")).to_have_text(["Dave"])


@pytest.mark.thorough
def test_it_moves_follows_joins_and_edits_and_finds_a_restarted_stage(visit, pair):
    live = LiveStage(pair)
    with serving(live) as server:
        page = visit(server.url, "live", size=(400, 225))
        names = page.locator(".tag")
        expect(names).to_have_count(2)
        first = page.screenshot()
        wait_for(lambda: page.screenshot() != first, "the picture to move")
        live.send({"type": "join", "character": "elise"})
        live.send({"type": "leave", "character": "dave"})
        expect(names.filter(has_text="Elise")).to_have_count(1)
        expect(names.filter(has_text="Dave")).to_have_count(0)
        pair.write_text('title = "Edited"\n' + PAIR)
        expect(page).to_have_title("Edited · Greenroom")
    expect(page.get_by_role("status")).to_contain_text("Trying again")
    pair.write_text("[cast.mayid]\n")
    with serving(LiveStage(pair), port=urlsplit(server.url).port):
        expect(names).to_have_text(["Mayid"])
        expect(page.locator(".greenroom-viewer")).to_have_attribute("data-state", "live")


@pytest.mark.thorough
def test_it_works_behind_a_proxy_under_a_prefix_and_only_with_its_token(visit, pair):
    token = "s3cret +&#é"
    with listen("127.0.0.1", 0, None) as front:
        public = f"http://127.0.0.1:{front.getsockname()[1]}/school/stage/"
        with (
            serving(paused_stage(pair), token, public_urls=[public]) as server,
            proxying(front, "/school/stage/", server.url) as asked,
        ):
            stranger = visit(public, "refused")
            expect(stranger.get_by_role("status")).to_contain_text("token")
            assert "Lisa" not in stranger.locator(".viewer").inner_text()
            stranger.close()
            page = visit(with_token(public, token))
            assert sorted(page.locator(".tag").all_text_contents()) == ["Dave", "Lisa"]
            fetched = page.evaluate("performance.getEntriesByType('resource').map(it => it.name)")
    assert all(url.startswith(public) for url in fetched)
    assert any("/assets/" in path for path in asked)
    assert not any("s3cret" in path for path in asked)


def test_without_webgl_it_shows_faces_words_and_emotions(visit, pair):
    live = paused_stage(pair)
    with serving(live) as server:
        page = visit(server.url, before=NO_WEBGL, size=(360, 640))
        lisa = page.get_by_role("listitem").filter(has_text="Lisa")
        expect(lisa.locator(".mood")).to_have_text("neutral")
        mouth = lisa.locator('.portrait > [fill="#5d1f2b"]')
        at_rest = mouth.get_attribute("d")
        with live._lock:
            live.send(say("lisa", MARKUP, emotion="sad"))
            live._performance.step(2)
        expect(lisa.locator(".mood")).to_have_text("sadness")
        expect(lisa.locator("[aria-live=polite] .words")).to_have_text(MARKUP)
        assert mouth.get_attribute("d") != at_rest
        assert all(box[0] >= 0 and box[2] <= 360 for box in boxes(page, ".portrait, .bubble"))
        assert not page.evaluate("performance.getEntriesByType('resource').some(it => it.name.includes('assets/'))")


def test_the_flat_view_scrolls_to_a_speaker_below_the_fold(visit, pair):
    pair.write_text("".join(f"[cast.person{number}]\n" for number in range(8)))
    with serving(paused_stage(pair, 0, say("person7", "Down here."))) as server:
        page = visit(server.url + "?quality=flat", size=(375, 500))
        expect(page.locator(".bubble")).to_be_in_viewport(ratio=0.99)


@pytest.mark.thorough
def test_a_lost_context_gives_the_flat_view_until_it_is_restored(visit, pair):
    with serving(paused_stage(pair)) as server:
        page = visit(server.url)
        before = canvas_picture(page)
        lose = "it => (window.context = it.getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext()"
        page.locator("canvas.layer").evaluate(lose)
        expect(page.locator(".portrait")).to_have_count(2)
        page.evaluate("window.context.restoreContext()")
        expect(page.locator(".tag")).to_have_count(2)
        expect(page.locator(".greenroom-viewer")).to_have_attribute("data-state", "paused")
        assert changed_share(before, canvas_picture(page)) < 0.001


@pytest.mark.thorough
def test_a_paused_stage_is_not_drawn_again_for_each_sign_of_life(visit, pair):
    count = """
    [window.frames_received, window.clears] = [0, 0];
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) { clears += 1; clear.call(this, mask); };
    window.WebSocket = class extends WebSocket {
      constructor(address) {
        super(address);
        this.addEventListener("message", ({ data }) => { frames_received += typeof data !== "string"; });
      }
    };"""

    def stays_undrawn():
        received, clears = page.evaluate("[frames_received, clears]")
        wait_for(lambda: page.evaluate("frames_received") > received + 2, "three more frames")
        return page.evaluate("clears") == clears > 0

    with serving(paused_stage(pair)) as server:
        page = visit(server.url, size=(160, 90), before=count)
        wait_for(stays_undrawn, "the page to stop drawing")


def test_frames_that_arrive_unevenly_are_played_evenly(visit, pair):
    play = """async () => {
      const { Playhead } = await import("./static/viewer/stream/playhead.js");
      const [playhead, places] = [new Playhead(), []];
      const camera = { eye: [0, 1, 5], target: [0, 1, 0], take: 0 };
      const description = { cast: [{ name: "walker" }] };
      const pose = (time) => ({ hips: [time, 0, 0], rotations: [], springs: [], face: [] });
      const frame = (time) => ({ time, camera, description, poses: [pose(time)] });
      for (let now = 0, sent = 0; now < 4; now += 1 / 60) {
        while (sent / 20 + [0, 0.045, 0.01, 0.03][sent % 4] <= now) playhead.add(frame(sent++ / 20), now);
        places.push(playhead.frame(now).poses[0].hips[0]);
      }
      return places;
    }"""
    with serving(paused_stage(pair)) as server:
        places = visit(server.url + "?quality=flat").evaluate(play)
    assert np.diff(places)[60:] * 60 == pytest.approx(1, abs=0.1)
    assert 4 - places[-1] < 0.2


def test_a_page_of_many_stages_asks_for_no_more_contexts_than_a_browser_keeps(visit, tmp_path):
    count_losses = """
    window.lost = 0;
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (...asked) {
      this.addEventListener("webglcontextlost", () => { if (this.isConnected) window.lost += 1; });
      return getContext.apply(this, asked);
    };"""
    mount = """async () => {
      const { mountViewer } = await import("./static/viewer/viewer.js");
      const hidden = () => document.body.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
      window.viewers = Array.from({ length: 23 }, () => mountViewer(hidden(), { quality: "light" }));
    }"""
    (tmp_path / "empty.toml").write_text('title = "Nobody"')
    with serving(paused_stage(tmp_path / "empty.toml")) as server:
        page = visit(server.url, size=(160, 90), before=count_losses)
        page.evaluate(mount)
        solid, flat = (page.locator(f".greenroom-viewer[data-view={view}]") for view in ("light", "flat"))
        assert (solid.count(), flat.count()) == (12, 12)
        page.evaluate("viewers.slice(0, 2).forEach((each) => each.close())")
        expect(flat).to_have_count(10)
        assert (solid.count(), page.evaluate("lost")) == (12, 0)
