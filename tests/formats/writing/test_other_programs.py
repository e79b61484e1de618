"""An exported GLB, played by the examples in the real panda3d-gltf and the real Blender.

A script beside this one runs each example. It is given the example, a folder that holds `wanted.json`, and the GLB. It
leaves a picture for each wanted frame, and `found.npz`, which has each mesh's vertices at those frames and one hand's
place at every frame. Both programs have Z up.
"""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import pdist
from typer.testing import CliRunner

from box_avatars import Rig
from greenroom import Stage
from greenroom.cli.app import app
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from needs import lacking
from places import ROOT
from running import lines
from waiting import PATIENCE

pytestmark = [pytest.mark.process, pytest.mark.graphics]

BLENDER = ROOT / ".venv" / "blender" / "bin" / "python"
SKIN = (141, 85, 54)
SCENE = f"""script = "script.jsonl"
[cast.ana]
position = [-1, 0.5]
facing = 20
look = {{ skin = "#{bytes(SKIN).hex()}", hair = "bald" }}
[cast.boxes]
avatar = "boxes.glb"
"""
SCRIPT = lines(
    {"type": "hold", "character": "ana", "prop": "cup", "at": 0.5},
    {"type": "say", "character": "ana", "text": "Sss", "seconds": 1, "visemes": [[0, "ss"], [1, "ss"]], "at": 1},
    {"type": "emotion", "character": "boxes", "emotion": "joy", "intensity": 1, "at": 0.5},
)
FPS, FRAMES, SILENT, SPEAKING, PIXELS = 30, 150, 3, 48, 96
Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def camera(pose):
    """It looks straight at her face, which has its eyes in the upper half of the picture and its mouth in the lower."""
    up, forward = q.rotate(pose.rotations[0, JOINT["head"]], np.array([q.Y, q.Z]))
    target = pose.positions[0, both("Eye")].mean(0) - 0.04 * up
    return {
        name: (each @ Z_UP).tolist() for name, each in {"place": target + forward, "target": target, "up": up}.items()
    }


@pytest.fixture(scope="module")
def acted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("acted")
    (folder / "scene.toml").write_text(SCENE)
    (folder / "script.jsonl").write_bytes(SCRIPT)
    Rig().shapes("Smile").save(folder / "boxes.glb")
    arguments = ["export", folder, "-o", folder / "cast.glb", "--seconds", FRAMES / FPS]
    CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    stage, poses = Stage.load(folder), []
    for _ in range(FRAMES):
        poses.append(stage.pose())
        stage.step(1 / FPS)
    blinking = int(np.argmax([pose.faces[0, pose.face_shapes.index("eyeBlinkLeft")] for pose in poses]))
    return SimpleNamespace(glb=folder / "cast.glb", poses=poses, blinking=blinking)


@pytest.fixture(scope="module", params=["panda3d", "blender"])
def shown(request, acted, tmp_path_factory):
    program, folder = request.param, tmp_path_factory.mktemp(request.param)
    if program == "blender" and not BLENDER.exists():
        lacking("Blender, which scripts/install-blender installs")
    cameras = {frame: camera(acted.poses[frame]) for frame in (SILENT, SPEAKING, acted.blinking)}
    wanted = {"cameras": cameras, "fov": 9, "pixels": PIXELS, "hand": "ana:leftHand"}
    (folder / "wanted.json").write_text(json.dumps(wanted))
    scripts = Path(__file__).with_name(f"in_{program}.py"), ROOT / "examples" / f"glb_in_{program}.py"
    python = BLENDER if program == "blender" else sys.executable
    subprocess.run([python, "-I", *scripts, folder, acted.glb], check=True, timeout=PATIENCE)
    with np.load(folder / "found.npz") as found:
        points = {name: found[name] @ Z_UP.T for name in found.files}
    pictures = {frame: np.asarray(Image.open(folder / f"{frame}.png").convert("RGB"), int) for frame in cameras}
    return SimpleNamespace(points=points, pictures=pictures)


def whites(picture):
    """The number of white pixels in the eyes, and in the mouth."""
    white = (picture.min(2) > 190) & (np.ptp(picture, axis=2) < 30)
    return white[: PIXELS // 2].sum(), white[PIXELS // 2 : -PIXELS // 8, PIXELS // 3 : -PIXELS // 3].sum()


def test_every_frame_has_its_own_pose(acted, shown):
    expected = np.array([pose.positions[0, JOINT["leftHand"]] for pose in acted.poses])
    assert np.ptp(expected, axis=0).max() > 0.2
    # panda3d-gltf shows the second frame in place of the first.
    assert np.abs(shown.points["hand"][1:] - expected[1:]).max() < 0.001


@pytest.mark.parametrize("name", ["ana", "boxes"])
def test_bodies_follow_their_joints(acted, shown, name):
    pose, body = acted.poses[SPEAKING], shown.points[f"{name} body {SPEAKING}"]
    for joint in pose.positions[pose.characters.index(name), [*both("Hand"), *both("Foot")]]:
        assert q.length(body - joint).min() < 0.1


def test_a_prop_appears_in_the_hand_when_it_is_taken(shown):
    before, held = (shown.points[f"ana cup {frame}"] for frame in (SILENT, SPEAKING))
    assert (np.ptp(before, axis=0).max() < 0.001, np.ptp(held, axis=0).max() > 0.08) == (True, True)
    assert q.length(held.mean(0) - shown.points["hand"][SPEAKING]) < 0.15


def test_a_generated_face_has_its_colour_and_blinks_and_speaks(acted, shown):
    silent, speaking, blinking = (whites(shown.pictures[frame]) for frame in (SILENT, SPEAKING, acted.blinking))
    assert np.median(shown.pictures[SILENT].reshape(-1, 3), axis=0) == pytest.approx(SKIN, abs=20)
    assert (silent[0] > 100, blinking[0] < 10) == (True, True)
    assert (silent[1] < 5, speaking[1] > 50) == (True, True)


def test_an_avatar_s_shapes_move(acted, shown):
    calm, smiling = (pdist(shown.points[f"boxes face {frame}"]) for frame in (SILENT, SPEAKING))
    assert 0.003 < np.abs(smiling - calm).max() < 0.011  # Its smile moves one corner of its head by up to 1 cm.
