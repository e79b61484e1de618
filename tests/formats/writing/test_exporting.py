import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from greenroom import GreenroomError, Stage
from greenroom.cli.app import app
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.motion.bvh import Bvh
from greenroom.formats.motion.gltf_tracks import GltfTracks
from greenroom.formats.motion.retargeting import Retargeter
from greenroom.formats.writing.joints import UNITY_NAMES
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, both
from motion_files import playing
from needs import lacking
from outside_data import data_file
from places import ROOT
from running import lines
from waiting import PATIENCE

HERE = Path(__file__).parent
SCENE = """script = "script.jsonl"
[cast.lisa]
position = [-1, 0.5]
facing = 20
look = { pattern = "stripes" }
"""
SCRIPT = lines(
    {"type": "emotion", "character": "lisa", "emotion": "anger", "intensity": 1},
    {"type": "hold", "character": "lisa", "prop": "cup", "at": 0.5},
    {"type": "join", "character": "dave", "at": 1},
)


def export(*arguments):
    CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)


def findings(path):
    """The validator's errors and warnings, but for the one about an arrangement that panda3d-gltf needs."""
    if not shutil.which("node") or not (ROOT / "node_modules" / "gltf-validator").is_dir():
        lacking("Node.js, and `npm install` for gltf-validator")
    done = subprocess.run(["node", HERE / "validate_gltf.js", path], capture_output=True, check=True, timeout=PATIENCE)
    messages = json.loads(done.stdout)["messages"]
    return [each for each in messages if each["severity"] < 2 and each["code"] != "NODE_SKINNED_MESH_NON_ROOT"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    (folder / "scene.toml").write_text(SCENE)
    (folder / "script.jsonl").write_bytes(SCRIPT)
    for name in ("cast.glb", "lisa.bvh"):
        export(folder, "-o", folder / name, "--seconds", 2.5, "--fps", 10)
    return folder


@pytest.fixture(scope="module")
def pose(folder):
    """At 2 s."""
    stage = Stage.load(folder)
    stage.step(2)
    return stage.pose()


def positions(tracks, names, time):
    bones = [tracks.rest.bones.names.index(name) for name in names]
    world = tracks.world(bones, np.array([time]))
    return np.array([world[bone][0, :3, 3] for bone in bones])


@pytest.mark.process
def test_the_glb_passes_the_khronos_validator_which_can_fail(folder):
    assert findings(folder / "cast.glb") == []
    (folder / "bad.glb").write_bytes((folder / "cast.glb").read_bytes().replace(b'"VEC3"', b'"VEC2"', 1))
    assert findings(folder / "bad.glb")


def test_the_glb_has_a_prop_in_the_hand_from_when_it_is_taken(folder):
    stage, tracks = Stage.load(folder), GltfTracks(Gltf(folder / "cast.glb"), 0)
    stage.step(2)
    (cup,), bone = stage._performance.frame().props, tracks.rest.bones.names.index("lisa:cup")
    before, held = tracks.world([bone], np.array([0.2, 2.0]))[bone]
    assert np.allclose(held[:3, 3], cup.position, atol=1e-4)
    assert np.allclose(held[:3, 1], (0, cup.size, 0), atol=1e-3)
    assert np.abs(before[:3, :3]).max() < 1e-3


def test_the_glb_holds_everyone_s_pose_and_hides_whoever_is_off_stage(folder, pose):
    tracks = GltfTracks(Gltf(folder / "cast.glb"), 0)
    for row, name in enumerate(pose.characters):
        assert np.allclose(
            positions(tracks, [f"{name}:{joint}" for joint in JOINTS], 2), pose.positions[row], atol=1e-4
        )
    assert np.ptp(positions(tracks, ["dave:head", "dave:leftFoot"], 0.5), axis=0).max() < 1e-3


def test_the_glb_s_meshes_are_bound_to_the_joints_and_its_face_moves(folder, pose):
    gltf = Gltf(folder / "cast.glb")
    document, skin = gltf.document, gltf.document.skins[0]
    head = GltfTracks(gltf, 0).world([skin.joints[JOINT["head"]]], np.array([2.0]))[skin.joints[JOINT["head"]]][0]
    to_world = head @ gltf.floats(skin.inverse_bind_matrices)[JOINT["head"]].reshape(4, 4).T
    face = document.meshes[1]
    points = gltf.floats(face.primitives[0].attributes["POSITION"]) @ to_world[:3, :3].T + to_world[:3, 3]
    assert q.length(points.mean(0) - pose.positions[0, both("Eye")].mean(0)) < 0.05
    (animation,), names = document.animations, face.extras["targetNames"]
    sampler = next(each.sampler for each in animation.channels if each.target.path == "weights")
    angry = gltf.floats(animation.samplers[sampler].output).reshape(-1, len(names))[:, names.index("angry")]
    assert (angry[0], angry[20] > 0.8) == (0, True)


def test_the_bvh_holds_the_pose_in_centimetres(folder, pose):
    assert np.allclose(positions(Bvh.read(folder / "lisa.bvh"), UNITY_NAMES, 2), pose.positions[0] * 100, atol=0.01)


@pytest.mark.parametrize("name", ["lisa.bvh", "cast.glb"])
def test_an_export_comes_back_in_as_a_clip(folder, pose, name, tmp_path):
    tracks = Bvh.read(folder / name) if name.endswith("bvh") else GltfTracks(Gltf(folder / name), 0)
    found = Retargeter(tracks, {}).at(np.array([2.0])).rotations[0]
    assert np.degrees(q.angle_between(found, pose.rotations[0])).max() < 2
    stage = playing(tmp_path, folder / name)
    stage.step(2)
    arms = [*both("UpperArm"), *both("LowerArm"), *both("IndexDistal")]
    again, first = (
        q.multiply(q.inverse(each.rotations[0, JOINT["upperChest"]]), each.rotations[0, arms])
        for each in (stage.pose(), pose)
    )
    assert np.degrees(q.angle_between(again, first)).max() < 2


def test_a_recording_exports_as_its_scene_does(folder, tmp_path):
    CliRunner().invoke(app, ["simulate", str(folder), "--seconds", "3", "--record", str(tmp_path / "r.jsonl")])
    export(tmp_path / "r.jsonl", "-o", tmp_path / "a.bvh", "--seconds", 2.5, "--fps", 10, "--character", "LISA")
    assert (tmp_path / "a.bvh").read_bytes() == (folder / "lisa.bvh").read_bytes()


@pytest.mark.process
def test_an_imported_avatar_is_exported_with_its_textures_and_expressions(tmp_path):
    (tmp_path / "scene.toml").write_text(f"[cast.a]\navatar = '{data_file('avatars', 'Godette_vrm_v4.vrm')}'")
    export(tmp_path, "-o", tmp_path / "a.glb", "--seconds", 0.5, "--fps", 4)
    assert findings(tmp_path / "a.glb") == []
    document = Gltf(tmp_path / "a.glb").document
    assert document.images
    assert "happy" in document.meshes[-1].extras["targetNames"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-o", "a.fbx"], "end it with .glb or .bvh"),
        (["-o", "a.bvh", "--character", "liza"], "did you mean 'lisa'"),
        (["-o", "a.bvh", "--character", "lisa", "--character", "dave"], "holds one character"),
        (["-o", "a.bvh", "--character", "dave", "--seconds", 0.5], "nobody to export"),
        (["-o", "a.glb", "--seconds", 100_000], "the limit is"),
        (["-o", "a.glb", "--fps", 0], "--fps"),
    ],
)
def test_a_bad_export_is_refused_and_leaves_no_file(folder, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(GreenroomError, match=words):
        export(folder, *arguments)
    assert list(tmp_path.iterdir()) == []
