import pickle
from dataclasses import replace

import numpy as np
import pytest

from box_avatars import Rig
from greenroom import Pose, Stage
from greenroom.content.animation.arkit import ARKIT_SHAPES
from greenroom.content.appearance.avatars import face_signals
from staging import cast, feel, look, send, stage_of

PAIRED = """browDown browOuterUp cheekSquint eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp eyeSquint eyeWide jaw
mouth mouthDimple mouthFrown mouthLowerDown mouthPress mouthSmile mouthStretch mouthUpperUp noseSneer"""
SINGLE = """browInnerUp cheekPuff jawForward jawOpen mouthClose mouthFunnel mouthPucker mouthRollLower mouthRollUpper
mouthShrugLower mouthShrugUpper tongueOut"""


def face(stage, name="a"):
    pose = stage.pose()
    return dict(zip(pose.face_shapes, pose.faces[pose.characters.index(name)], strict=True))


def showing(emotion):
    stage = stage_of(cast("a"))
    feel(stage, "a", emotion, 1)
    stage.step(1)
    return face(stage)


def test_the_shapes_are_arkit_s_and_every_rule_names_one():
    names = [*SINGLE.split(), *(each + side for each in PAIRED.split() for side in ("Left", "Right"))]
    pose = stage_of(cast("a", "b")).pose()
    assert (sorted(pose.face_shapes), pose.faces.shape) == (sorted(names), (2, 52))
    assert face_signals().arkit.keys() <= set(ARKIT_SHAPES)


@pytest.mark.parametrize(
    ("emotion", "strong", "absent"),
    [
        ("joy", "mouthSmileLeft mouthSmileRight", "mouthFrownLeft browDownRight"),
        ("sadness", "browInnerUp mouthFrownLeft mouthFrownRight", "mouthSmileLeft jawOpen"),
        ("anger", "browDownLeft browDownRight", "browInnerUp mouthSmileRight"),
        ("surprise", "browInnerUp browOuterUpLeft jawOpen", "browDownLeft mouthSmileLeft"),
        ("disgust", "noseSneerLeft noseSneerRight", "eyeWideLeft"),
        ("confusion", "browOuterUpLeft browDownRight", "browDownLeft mouthDimpleLeft"),
        ("gloating", "mouthSmileLeft", "mouthDimpleRight mouthRight"),
    ],
)
def test_an_emotion_moves_the_shapes_that_show_it(emotion, strong, absent):
    shown = showing(emotion)
    assert min(shown[name] for name in strong.split()) > 0.4
    assert max(shown[name] for name in absent.split()) < 0.05


@pytest.mark.parametrize(("x", "turned"), [(3, "eyeLookOutLeft eyeLookInRight"), (-3, "eyeLookInLeft eyeLookOutRight")])
def test_left_and_right_are_the_character_s_own(x, turned):
    stage = stage_of(f"[cast.a]\nposition = [0, 0]\nfacing = 0\n[cast.b]\nposition = [{x}, 0]")
    pose = stage.pose()
    assert pose.positions[0, pose.joints.index("leftEye"), 0] > pose.positions[0, pose.joints.index("rightEye"), 0]
    look(stage, "a", "b")
    stage.step(0.3)
    sideways = {name for name, weight in face(stage).items() if weight > 0.1 and name[:9] in ("eyeLookIn", "eyeLookOu")}
    assert sideways == set(turned.split())


def test_eyes_blink_and_lips_close_and_open_for_speech():
    stage, frames = stage_of(cast("a")), []
    feel(stage, "a", "joy", 1)
    send(stage, "say", "a", text="Ma", seconds=9, visemes=[[0, "mbp"], [2, "mbp"], [2.2, "aa"], [8, "aa"]])
    for _ in range(240):
        stage.step(1 / 30)
        frames.append(face(stage))
    blinks = [each["eyeBlinkLeft"] for each in frames]
    assert (max(blinks) > 0.8, np.median(blinks) < 0.2) == (True, True)
    assert (frames[45]["jawOpen"], frames[45]["mouthPressLeft"] > 0.5, frames[90]["jawOpen"] > 0.4) == (0, True, True)
    assert all(0 <= weight <= 1 for each in frames for weight in each.values())


@pytest.mark.process
def test_an_avatar_with_no_shapes_of_its_own_has_a_face_too(tmp_path):
    Rig().save(tmp_path / "a.glb")
    (tmp_path / "scene.toml").write_text("[cast.a]\navatar = 'a.glb'")
    stage = Stage.load(tmp_path)
    feel(stage, "a", "joy", 1)
    stage.step(1)
    assert face(stage) == pytest.approx(showing("joy"), abs=0.1)


def test_rows_follow_the_characters_past_the_unseen_and_into_the_crowd():
    stage = stage_of("[cast.you]\nunseen = true\n" + cast("a", "b") + "[crowd]\ncount = 20\narea = [10, 10]")
    feel(stage, "b", "anger", 1)
    stage.step(1)
    alone, everyone = stage.pose(), stage.pose(crowd=True)
    assert everyone.faces.shape == (len(alone.characters) + 20, 52)
    assert np.allclose(everyone.faces[: len(alone.characters)], alone.faces)
    assert alone.characters[alone.faces[:, ARKIT_SHAPES.index("browDownLeft")].argmax()] == "b"
    assert everyone.faces[-20:].any()


def test_a_pose_keeps_its_moment_s_faces_however_late_they_are_read():
    stage = stage_of(cast("a"))
    feel(stage, "a", "joy", 1)
    stage.step(1)
    unread, expected = stage.pose(), stage.pose().faces
    feel(stage, "a", "anger", 1)
    stage.step(2)
    stage.pose()
    for pose in (pickle.loads(pickle.dumps(unread)), replace(unread, positions=unread.positions + 1), unread):
        assert np.array_equal(pose.faces, expected)


def test_a_pose_made_from_joints_alone_has_resting_faces():
    pose = stage_of(cast("a")).pose()
    assert np.array_equal(Pose(pose.characters, pose.joints, pose.positions, pose.rotations).faces, np.zeros((1, 52)))
