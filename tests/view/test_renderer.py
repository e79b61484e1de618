import os
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from PIL import Image

from displays import changed_share
from greenroom.base.errors import GreenroomError
from greenroom.bodies.shading import shader_source
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.shots import Orbit
from greenroom.stage.cameras.tableau import tableau
from greenroom.stage.performance import Performance
from greenroom.view.gl.engine import Engine
from greenroom.view.gl.geoms import load_shader, mesh_node
from greenroom.view.offscreen.renderer import Renderer
from greenroom.view.overlay.projection import FigureProjector
from greenroom.view.window.screenshots import save_screenshot

SIZE = (640, 360)


@pytest.fixture(scope="module")
def chorus():
    """A frame in which all five are speaking."""
    performance = Performance.load("school_gate")
    for figure in performance.frame().figures:
        performance.send(
            {"type": "say", "character": figure.name, "text": f"I am {figure.name}, and so say all of us."}
        )
    performance.step(0.8)
    return performance.frame()


def picture(frame, size=SIZE, **options):
    with Renderer(size, **options) as renderer:
        return renderer.draw(frame)


@pytest.mark.graphics
def test_tags_and_bubbles_leave_every_face_untouched(chorus):
    bare, whole = (
        np.asarray(picture(frame, tags=tags), int)
        for frame, tags in [
            (replace(chorus, figures=tuple(replace(each, speech=None) for each in chorus.figures)), False),
            (chorus, True),
        ]
    )
    changed = np.abs(whole - bare).max(axis=2) > 16
    rows, columns = np.indices(changed.shape)
    screen_figures = FigureProjector().project(chorus, Orbit().camera(tableau(chorus.figures, SIZE)), SIZE)
    assert len(screen_figures) == 5
    for each in screen_figures:
        x, y = np.round(each.head).astype(int)
        assert not changed[np.hypot(columns - x, rows - y) < 0.85 * each.radius].any()
        assert changed[: y - round(each.radius), x].sum() > 20, "a bubble is above the head"
        assert changed[round(each.feet[1]) :, round(each.feet[0])].sum() > 8, "a tag is below the feet"


@pytest.mark.graphics
def test_the_same_frame_gives_the_same_opaque_picture_whatever_else_is_open(chorus):
    first = picture(chorus, (321, 203))
    with Renderer((64, 64)) as other, Renderer((321, 203)) as renderer:
        other.draw(chorus)
        renderer.draw(replace(chorus, set="studio", time=50.0))
        assert renderer.draw(chorus).tobytes() == first.tobytes()
    assert (first.mode, first.size) == ("RGB", (321, 203))


@pytest.mark.graphics
def test_the_overlay_adds_to_the_picture(chorus):
    assert changed_share(picture(chorus), picture(chorus, overlay=True)) > 0.05


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1, 1), (16, 400), (900, 20)])
def test_any_shape_of_picture_can_be_drawn(chorus, size):
    assert picture(chorus, size, overlay=True).size == size


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(0, 10), (100_000, 10)])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(GreenroomError, match="give a width and height of 1 to"):
        Renderer(size)


@pytest.fixture
def triangle():
    engine = Engine.offscreen((100, 100))
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    node = mesh_node({"position": corners, "colour": np.tile([1, 0, 0], (3, 1))}, np.array([[0, 1, 2]]))
    node.reparent_to(engine.root)
    yield engine, node
    engine.close()


@pytest.mark.graphics
def test_y_is_up_x_is_right_and_edges_are_antialiased(triangle):
    engine, node = triangle
    node.set_shader(load_shader("set.vert.glsl", "set.frag.glsl"))
    engine.set_camera(Camera((0, 0, 5), (0, 0, 0)))
    image = engine.capture()
    rows, columns = np.nonzero((np.asarray(image) == (255, 0, 0)).all(axis=2))
    assert (rows.max(), columns.min()) == (49, 50)
    assert len(image.getcolors()) > 2


@pytest.mark.graphics
def test_a_shader_that_does_not_compile_is_reported(triangle):
    engine, node = triangle
    node.set_shader(load_shader("set.vert.glsl", "set.frag.glsl", ("vec4 nonsense",)))
    with pytest.raises(GreenroomError, match=r"cannot compile set\.vert\.glsl"):
        engine.render()


def test_the_two_dialects_differ_only_in_their_preamble():
    desktop, web = (shader_source("card.vert.glsl", dialect) for dialect in ("150", "300 es"))
    assert web.startswith("#version 300 es\n")
    assert web.endswith(desktop.removeprefix("#version 150\n"))
    assert "#include" not in web


@pytest.mark.graphics
@pytest.mark.process
def test_with_no_display_the_window_is_refused_quietly_and_offscreen_still_works():
    program = """
from greenroom.view.gl.engine import Engine
from greenroom.view.window.window import NoDisplayError, open_window
try:
    open_window()
except NoDisplayError as error:
    print(error, Engine.offscreen((8, 8)).capture().size)
"""
    environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("there is no display (DISPLAY is not set) (8, 8)\n", "")


def test_screenshots_taken_in_one_second_never_overwrite(tmp_path):
    moment = datetime(2030, 1, 2, 3, 4, 5)
    paths = [save_screenshot(Image.new("RGB", (n, n)), tmp_path, moment) for n in (1, 2)]
    assert [path.name for path in paths] == ["greenroom-20300102-030405.png", "greenroom-20300102-030405-2.png"]
    with Image.open(paths[0]) as first:
        assert first.size == (1, 1)


def test_a_screenshot_that_cannot_be_saved_says_why(tmp_path):
    with pytest.raises(GreenroomError, match="cannot be written"):
        save_screenshot(Image.new("RGB", (1, 1)), tmp_path / "gone", datetime(2030, 1, 2))


@pytest.mark.graphics
def test_the_same_moment_gives_the_same_picture_every_time():
    performance = Performance.load("dinner")
    performance.step(8)
    pictures = set()
    for _ in range(4):
        with Renderer((400, 240), "tableau") as renderer:
            pictures.add(renderer.draw(performance.frame()).tobytes())
    assert len(pictures) == 1
