"""Action units and the data for each frame, against the pixels that are drawn."""

import io

import av
import numpy as np
import pandas as pd
import pytest
from PIL import ImageChops

from greenroom import Stage
from greenroom.content.animation.action_units import has_sides
from greenroom.motion.body.unit_levels import UNITS
from greenroom.stage.output.frame_data import FrameData
from greenroom.view.offscreen.renderer import Renderer
from places import FIXTURES
from running import invoke
from staging import send

pytestmark = pytest.mark.graphics

SIZE = 160, 160
BALD = {"look": {"hair": "bald"}}  # No skin is drawn under hair.
BOX = ["face_left", "face_top", "face_right", "face_bottom"]


@pytest.fixture
def renderer():
    with Renderer(SIZE, "face:dave", tags=False, bubbles=False, live=True, software_antialias=False) as renderer:
        yield renderer


def draw(renderer, units, member=BALD, **angles):
    stage = Stage.load({"models": {"idle": False}, "cast": {"dave": member}})
    send(stage, "action_units", "dave", units=units, onset=0)
    send(stage, "gaze", "dave", onset=0, **angles)
    stage.step(0.1)
    frame, text = stage._performance.frame(), io.StringIO()
    picture = renderer.draw(frame)
    FrameData(text, ["dave"], SIZE).add(0, 0.0, frame, renderer.camera)
    return picture, pd.read_csv(io.StringIO(text.getvalue())).iloc[0]


def changed(first, second):
    """The x and y of the middles of the pixels that differ."""
    return np.argwhere(np.asarray(ImageChops.difference(first, second)).max(2) > 16)[:, ::-1] + 0.5


def test_each_unit_shows_unlike_any_other_and_only_on_its_own_side(renderer):
    resting, data = draw(renderer, 0)
    assert data.gaze_from_lens < 0.5
    seen = [resting]
    for unit in UNITS:
        picture, _ = draw(renderer, unit)
        assert unit == 45 or min(len(changed(picture, other)) for other in seen) > 10, unit
        seen.append(picture)
        for side, toward in (("L", 1), ("R", -1)) if has_sides(unit) else ():
            across = (changed(resting, draw(renderer, f"{side}{unit}")[0])[:, 0] - data.mouth_x) * toward
            assert len(across) > 8, (side, unit)
            assert across.min() > -5, (side, unit)


@pytest.mark.parametrize("angles", [{}, {"head_yaw": 35, "head_pitch": -15, "head_roll": 20}], ids=["ahead", "turned"])
def test_the_box_fits_the_head_that_is_drawn_and_the_points_lie_on_its_eyes_and_mouth(renderer, angles):
    resting, data = draw(renderer, 0, **angles)
    assert [data[name] for name in angles] == list(angles.values())
    for units, name in (("L43", "left_eye"), ("R43", "right_eye"), (24, "mouth")):
        moved = changed(resting, draw(renderer, units, **angles)[0])
        assert np.median(moved, axis=0) == pytest.approx(data[[f"{name}_x", f"{name}_y"]].tolist(), abs=3)

    root = renderer._engine.root
    root.find("**/cast/**/body").hide()  # It has the ears.
    head, data = draw(renderer, 27, **angles)
    root.find("**/cast/**/face").hide()
    pixels = changed(head, draw(renderer, 27, **angles)[0])
    assert [*pixels.min(0), *pixels.max(0)] == pytest.approx(data[BOX].tolist(), abs=1.5)


def test_an_avatar_has_a_box_round_its_head(renderer):
    _, data = draw(renderer, 0, {"avatar": str(FIXTURES / "avatar/boxes.glb")})
    assert data.face_left < data.right_eye_x < data.left_eye_x < data.face_right
    assert data.face_in_picture == 1
    assert np.isnan(data.mouth_x)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["mp4", "gif"])
def test_the_data_have_the_videos_frames_and_times(tmp_path, kind):
    (tmp_path / "scene.toml").write_text('script = "events.jsonl"\nmodels.idle = false\n[cast.dave]\n')
    (tmp_path / "events.jsonl").write_text(
        '{"type": "gaze", "character": "dave", "onset": 0}\n'
        '{"type": "action_units", "character": "dave", "units": 27, "at": 1, "delay": 0.25, "onset": 0}\n'
    )
    options = "--at", 1, "--seconds", 0.5, "--fps", 12, "--size", "96x96", "--camera", "face:dave", "--no-tags"
    done = invoke("render", tmp_path, "-o", tmp_path / f"v.{kind}", "--data", tmp_path / "v.csv", *options)
    assert done.returncode == 0
    data = pd.read_csv(tmp_path / "v.csv")
    with av.open(tmp_path / f"v.{kind}") as video:
        times, pictures = zip(*((each.time, each.to_image()) for each in video.decode(video=0)), strict=True)
    assert data.time.tolist() == pytest.approx(times, abs=1e-6)
    assert data.stage_time.tolist() == pytest.approx(1 + np.arange(6) / 12, abs=1e-6)
    assert [len(changed(pictures[0], each)) > 30 for each in pictures] == data.au27.tolist() == [0, 0, 0, 1, 1, 1]
    assert pd.read_csv(tmp_path / "v.columns.csv").column.tolist() == data.columns.tolist()


def test_data_cannot_replace_an_input(tmp_path):
    chat = tmp_path / "chat.csv"
    chat.write_text("speaker,text\nAna,Hello there\nBen,Good morning\n")
    assert "give --data another name" in invoke("render", chat, "-o", tmp_path / "chat.png", "--data", chat).stderr
    assert [each.name for each in tmp_path.iterdir()] == ["chat.csv"]
