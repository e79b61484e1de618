"""MToon's shade, rim, matcap and outline as pixels, in Panda3D and in a browser."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browsers import paused_stage, serving
from displays import changed_share
from greenroom.motion.body import quaternions as q
from greenroom.motion.proportions import body_of
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.view.offscreen.renderer import Renderer
from toon_avatars import AHEAD, LEVEL, PLACES, RADIUS, SCREEN_WIDTH, WORLD_WIDTH, toon_balls

SIZE = 640, 360
NEAR, FAR = (Camera((0, LEVEL, distance), (0, LEVEL, 0), 4) for distance in (27, 54))
BLACK, RED, BLUE, MAGENTA = (0, 0, 0), (255, 0, 0), (0, 0, 255), (255, 0, 255)


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("balls")
    toon_balls().save(folder / "a.vrm")
    (folder / "scene.toml").write_text('[cast.a]\navatar = "a.vrm"\nposition = [0, 0]\nfacing = 0')
    return folder / "scene.toml"


@pytest.fixture(scope="module")
def pictures(scene):
    frame = paused_stage(scene).frame()
    body, rotations = body_of(frame.figures[0].look), np.broadcast_to(q.IDENTITY, frame.pose.rotations.shape)
    frame = replace(frame, pose=replace(frame.pose, positions=body.rest[None] * body.scale, rotations=rotations))
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        return {camera: np.asarray(renderer.draw(frame, camera), int) for camera in (NEAR, FAR)}


def pixel_of(camera, ball, height=0.0):
    """Its row and column, and the pixels in a metre. `height` is above the ball's centre, in radii."""
    (across, down), scale = camera.project(np.array([PLACES[ball], LEVEL + height * RADIUS, AHEAD]), SIZE)
    return int(down), int(across), float(scale)


def colour_at(pictures, ball, height):
    return pictures[NEAR][pixel_of(NEAR, ball, height)[:2]]


@pytest.mark.graphics
@pytest.mark.parametrize(
    ("ball", "height", "colour"),
    [
        ("shade", 0.6, RED),
        ("shade", -0.6, BLUE),
        ("shift", 0.6, (255, 255, 255)),
        ("shift", -0.6, BLACK),
        ("matcap", 0.6, RED),
        ("matcap", -0.6, BLUE),
        ("masked rim", -0.8, BLACK),
        ("world", 0, BLACK),
        ("world", -1.15, MAGENTA),
        ("masked outline", 1.15, MAGENTA),
        ("masked outline", -0.6, BLACK),
        ("lit outline", 1.15, RED),
    ],
)
def test_each_feature_has_its_colour(pictures, ball, height, colour):
    assert colour_at(pictures, ball, height) == pytest.approx(colour, abs=14)


@pytest.mark.graphics
@pytest.mark.parametrize("ball", ["rim", "masked rim"])
def test_a_rim_grows_as_the_surface_turns_away(pictures, ball):
    heights = np.array([0.4, 0.6, 0.8])
    light = np.array([colour_at(pictures, ball, each)[1] / 255 for each in heights]) ** 2.2
    assert light == pytest.approx(1 - np.sqrt(1 - heights**2), abs=0.06)


@pytest.mark.graphics
@pytest.mark.parametrize("camera", [NEAR, FAR], ids=["near", "far"])
def test_an_outline_is_measured_in_metres_or_on_the_screen(pictures, camera):
    def widths(ball):
        """In pixels, above the ball and below it."""
        row, column, _ = pixel_of(camera, ball)
        outlined = np.abs(pictures[camera][:, column] - MAGENTA).max(1) < 110
        return outlined[:row].sum(), outlined[row:].sum()

    world = WORLD_WIDTH * pixel_of(camera, "world")[2]
    assert widths("world") == pytest.approx((world, world), abs=1.2)
    assert widths("screen") == pytest.approx((SCREEN_WIDTH * SIZE[1],) * 2, abs=1.2)
    assert widths("masked outline") == pytest.approx((world, 0), abs=1.2)
    assert widths("plain") == (0, 0)


def test_a_browser_draws_the_same_balls(scene, open_page):
    live = paused_stage(scene)
    frame = live.frame()
    with serving(live) as server:
        page = open_page(server.url + "?quality=full", SIZE)
        expect(page.locator(".greenroom-viewer")).to_have_attribute("data-state", "paused")
        page.locator(".tag, .notice").evaluate_all("all => all.forEach(it => it.style.opacity = 0)")
        seen = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    with Renderer(SIZE, tags=False, bubbles=False) as renderer:
        same = renderer.draw(frame, ShotChooser().shot(frame, SIZE).camera())
    assert (np.asarray(seen) == MAGENTA).all(2).sum() > 300
    assert changed_share(seen, same) < 0.004
