import base64
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from greenroom import GreenroomError
from greenroom.content.animation.imported_clips import Excerpt
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.motion.bvh import Bvh
from greenroom.formats.motion.capturing import capture
from greenroom.formats.motion.gltf_tracks import Curve, GltfTracks
from greenroom.formats.motion.retargeting import Retargeter
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from greenroom.stage.live import LiveStage
from motion_files import ARMS_DOWN, SKELETON, bvh, playing, stage_with, standing
from outside_data import data_file
from running import invoke
from waiting import wait_for

TIMES = np.array([0.2, 0.5])
Z_UP = Rotation.from_euler("x", 90, True)


def twisted(time):
    return (0, 98, 0), {"Hips": (0, 20, 5), "LeftArm": (30, -40 * time, -50), "RightLeg": (60 * time, 0, 0)}


def rotations(text):
    return Retargeter(Bvh(text), {}).at(TIMES).rotations


def clip_of(tracks, **cut):
    return capture(tracks, Retargeter(tracks, {}), Excerpt(**cut))


def blender_name(name):
    return name.removeprefix("Left").removeprefix("Right").lower() + {"L": ".L", "R": ".R"}.get(name[0], "")


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"orders": ("XYZ", "ZYX", "YXZ", "XZY", "YZX")},
        {"position_first": False},
        {"rename": "mixamorig:{}".format},
        {"rename": "Bip01 {}".format, "unit": 1 / 2.54},
        {"rename": blender_name, "unit": 0.01, "axes": Z_UP},
        {"rename": lambda name: f"j{list(SKELETON).index(name)}"},
        {"axes": Rotation.from_euler("y", 180, True), "unit": 10},
    ],
    ids=range(8),
)
def test_every_way_of_writing_a_bvh_gives_the_same_rotations(style):
    found = rotations(bvh(twisted, 0.6, **style))[1]
    hips = Rotation.from_rotvec((0, 20, 5), True)
    for joint, turn in (("leftUpperArm", (30, -20, -50)), ("rightLowerLeg", (30, 0, 0)), ("head", (0, 0, 0))):
        assert q.angle_between(found[JOINT[joint]], (hips * Rotation.from_rotvec(turn, True)).as_quat()) < 0.005


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-16", "\r\n"), ("utf-8-sig", "\r"), ("cp1252", "\n"), ("shift_jis", "\r\n")]
)
def test_encodings_and_line_ends(tmp_path, encoding, ending):
    text = bvh(twisted, 0.6, rename=("ダンス:{}" if encoding == "shift_jis" else "Zoë:{}").format)
    (tmp_path / "a.bvh").write_bytes(text.replace("\n{", " {").replace("\n", ending).encode(encoding))
    assert np.allclose(Retargeter(Bvh.read(tmp_path / "a.bvh"), {}).at(TIMES).rotations, rotations(text))


def test_a_skeleton_that_its_root_stands_up_is_upright():
    def stood(time):
        return (0, 0, -98), {"Hips": (-90, 0, 0)}

    assert q.rotate(rotations(bvh(stood, 0.6, axes=Z_UP))[0, JOINT["head"]], q.Y) == pytest.approx(q.Y, abs=0.01)


def test_a_skeleton_that_is_a_heap_at_rest_takes_a_frame_as_its_rest():
    legs = [name for name, (_, offset) in SKELETON.items() if name.endswith(("Leg", "Foot", "Toe")) and not offset[0]]
    heap = SKELETON | {name: (SKELETON[name][0], np.multiply(SKELETON[name][1], (1, -1, -1))) for name in legs}
    unfolded = {"LeftUpLeg": (180, 0, 0), "RightUpLeg": (180, 0, 0)}
    clip = clip_of(Bvh(bvh(lambda time: ((0, 98, 0), ARMS_DOWN | unfolded), 0.5, orders=("YZX",), bones=heap)))
    assert clip.places[0, :, 1] == pytest.approx([0.77, 0, 0], abs=0.01)


def test_a_calibration_frame_and_a_flipped_limb_are_left_out():
    def flawed(time):
        return (0, 98, 0), {} if time == 0 else ARMS_DOWN | {"LeftUpLeg": (0, 170 * (0.5 < time < 0.6), 0)}

    clip = clip_of(Bvh(bvh(flawed, 1)))
    assert np.degrees(q.angle_between(clip.rotations, clip.rotations[-1])).max() < 1


def test_a_scene_can_correct_the_map(tmp_path):
    swapped = {"leftUpperArm": "RightArm", "leftLowerArm": "RightForeArm", "leftHand": "RightHand"}
    text = bvh(rename=lambda name: name.replace("Left", "Right") + "2" * name.startswith("Right"))
    stage = playing(tmp_path, text, "bones = {" + ", ".join(f'{a} = "{b}"' for a, b in swapped.items()) + "}")
    stage.step(2)
    assert stage.pose().positions[0, JOINT["leftHand"], 1] > stage.pose().positions[0, JOINT["head"], 1]


def test_the_interpolation_sample_gives_the_values_that_its_data_implies():
    gltf = Gltf(data_file("motion", "InterpolationTest", "InterpolationTest.gltf"))
    kinds = set()
    for number, animation in enumerate(gltf.document.animations):
        (channel,), (sampler,) = animation.channels, animation.samplers
        keys, values = gltf.floats(sampler.input)[:, 0], gltf.floats(sampler.output).astype(float)
        kinds.add((sampler.interpolation, channel.target.path))
        curve = GltfTracks(gltf, number).curves[channel.target.node, channel.target.path]
        for key, t in ((0, 0.25), (1, 0.6), (2, 0.0)):
            span, turning = float(keys[key + 1] - keys[key]), channel.target.path == "rotation"
            if sampler.interpolation == "CUBICSPLINE":
                _, start, leaving, arriving, end, _ = values[3 * key : 3 * key + 6]
                expected = (2 * t**3 - 3 * t**2 + 1) * start + (3 * t**2 - 2 * t**3) * end
                expected += span * ((t**3 - 2 * t**2 + t) * leaving + (t**3 - t**2) * arriving)
            elif sampler.interpolation == "STEP":
                expected = values[key]
            elif turning:
                start, end = Rotation.from_quat(values[key : key + 2])
                expected = (start * (start.inv() * end) ** t).as_quat()
            else:
                expected = values[key] * (1 - t) + values[key + 1] * t
            found = curve.at(np.array([keys[key] + t * span]))[0]
            assert (
                q.angle_between(found, q.unit(expected)) < 1e-3 if turning else np.allclose(found, expected, atol=1e-5)
            )
    assert len(kinds) == 9


def test_a_cubic_uses_its_slopes_and_holds_its_ends():
    slopes = np.array([[[9.0], [1], [2]], [[-1], [3], [9]]])
    values = Curve(np.array([1.0, 3.0]), slopes, "CUBICSPLINE", False).at(np.array([0, 2, 5.0]))
    assert values[:, 0] == pytest.approx([1, 2.75, 3])


SHORT = bvh(standing, 0.2)


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        (SHORT[: SHORT.index("JOINT Head")], "", "is cut short before its MOTION"),
        (SHORT[:-900], "", "promises 7 frames of 60 channels"),
        (SHORT.replace("Frames: 7", "Frames: 999999999"), "", "promises 999,999,999 frames"),
        (SHORT.replace("0.0333333", "0"), "", "Frame Time should be from"),
        (SHORT.replace("98.000000", "nan"), "", "not an ordinary number"),
        (SHORT.replace("Zrotation", "Wrotation"), "", "line 5: 'wrotation' is not a channel"),
        (SHORT.replace("}", "", 1), "", "a brace is missing"),
        ("HIERARCHY ROOT a {" + " JOINT a {" * 100_000, "", "limit of 1000 joints"),
        (bvh(standing, 0.2, bones=dict(list(SKELETON.items())[:5])), "", "is not a humanoid"),
        (b"Kaydara FBX Binary  \0\x1a\0", "", "File > Export > glTF"),
        (b"\x89PNG\0\xff", "", "is not a BVH file"),
        (SHORT, "start = 9", "`start` is after that"),
        (SHORT, "start = 2\nend = 1", "end: should be after the start"),
        (SHORT, "animation = 'x'", "remove `animation`"),
        (SHORT, "bones = { head = 'Haed' }", "did you mean 'Head'"),
        (bvh(standing, 0.5).replace("0.0333333", "59"), "", "over the limit of 600 s"),
    ],
    ids=range(16),
)
def test_a_bad_motion_is_refused_at_its_place_in_the_scene(tmp_path, text, keys, words):
    with pytest.raises(GreenroomError, match=r"scene\.toml, line \d+: clips\.mine") as refusal:
        stage_with(tmp_path, text, keys)
    assert words in str(refusal.value)


def gltf_of(times=(0, 1), values=(0, 0, 0, 1) * 2, node=0, count=1):
    data = np.array([*times, *values], "<f4").tobytes()
    animation = {"channels": [{"sampler": 0, "target": {"node": node, "path": "rotation"}}]}
    accessor = {"bufferView": 0, "componentType": 5126}
    return {
        "asset": {"version": "2.0"},
        "nodes": [{"name": "box"}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            accessor | {"count": len(times), "type": "SCALAR"},
            accessor | {"count": len(values) // 4, "type": "VEC4", "byteOffset": 4 * len(times)},
        ],
        "animations": [animation | {"samplers": [{"input": 0, "output": 1}], "name": "Wave"}] * count,
    }


@pytest.mark.parametrize(
    ("document", "keys", "words"),
    [
        (gltf_of(count=0), "", "holds no animation"),
        (gltf_of(count=2), "", 'holds 2 animations; choose one, as in animation = "Wave"'),
        (gltf_of(), "animation = 'Waev'", "did you mean 'Wave'"),
        (gltf_of(node=7), "", "node 7, which is out of range"),
        (gltf_of(times=(1, 0)), "", "go back in time"),
        (gltf_of(times=(0, 1, 2)), "", "2 values for 3 keys"),
        (gltf_of(), "", "is not a humanoid"),
        (gltf_of() | {"buffers": [{"byteLength": 40, "uri": "../a.bin"}]}, "", "leaves the model's folder"),
    ],
    ids=range(8),
)
def test_a_bad_gltf_animation_is_refused(tmp_path, document, keys, words):
    (tmp_path / "a.gltf").write_text(json.dumps(document))
    with pytest.raises(GreenroomError, match=words):
        stage_with(tmp_path, tmp_path / "a.gltf", keys)


def test_a_running_stage_outlives_a_bad_save_and_takes_the_next(tmp_path):
    stage_with(tmp_path, SHORT)
    live = LiveStage(tmp_path)
    try:
        live.advance()
        (tmp_path / "mine.bvh").write_text(SHORT[:-900])
        assert "cut short" in wait_for(lambda: live.notice, "the refusal")
        live.send({"type": "gesture", "character": "a", "clip": "mine"})
        (tmp_path / "mine.bvh").write_text(bvh(standing, 1))
        wait_for(lambda: live._performance.model.motion.clip_library.traits.seconds[-1] > 0.9, "the new file")
    finally:
        live.stop()


def test_check_reports_on_motion_and_says_how_to_convert_fbx(tmp_path):
    (tmp_path / "a.bvh").write_text(bvh(axes=Z_UP))
    (tmp_path / "b.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0")
    done = invoke("check", "a.bvh", "b.fbx", cwd=tmp_path)
    for words in ("a motion of 3.0 s", "leftLowerLeg = LeftLeg", "+Z is up", "Missing: upperChest", "Licence:"):
        assert words in " ".join(done.stdout.split())
    assert (done.returncode, "Export > glTF" in done.stderr) == (2, True)


WORDS = bvh(twisted, 0.2).split()
SCRAPS = ["{", "}", "JOINT", "End", "ROOT", "OFFSET", "CHANNELS", "MOTION", "0", "-1", "1e8", "1e-30", "inf", "6", ""]


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.integers(0, len(WORDS) - 1), st.sampled_from(SCRAPS) | st.text(max_size=3)), max_size=4),
    st.booleans(),
)
@pytest.mark.filterwarnings("error")
def test_a_damaged_bvh_is_refused_or_gives_a_sound_clip(edits, loop):
    words = list(WORDS)
    for place, scrap in edits:
        words[place] = scrap
    with suppress(GreenroomError):
        clip = clip_of(Bvh(" ".join(words)), loop=loop, end=2)
        assert np.allclose(q.length(clip.rotations), 1, atol=1e-3)
        assert np.abs(clip.places).max() < 10
