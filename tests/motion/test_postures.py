"""Sitting on furniture and on the floor, kneeling, and getting up."""

import numpy as np
import pytest

from box_avatars import Rig
from greenroom import Stage
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.furniture import TABLE_HEIGHT
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from greenroom.stage.cameras.stature import stature
from motion_files import bvh, stage_with
from pose_measures import assert_natural
from staging import feel, film, look, of, send, stage_of

BODIES = """
set = "living_room"
[cast.short]
position = [-2.3, -1.5]
look = { height = 1.25, bottom = "jeans" }
[cast.skirt]
position = [-1.75, -1]
look = { bottom = "skirt" }
[cast.tall]
position = [-1.1, -1.5]
look = { age = "adult", build = "heavy", height = 2, bottom = "jeans" }
"""
NAMES = ("short", "skirt", "tall")
POSTURES = {
    "sofa": {"posture": "sit", "on": "sofa"},
    "floor": {"posture": "sit", "on": "floor"},
    "knees": {"posture": "kneel"},
    "feet": {"posture": "stand"},
}


def take(stage, posture, names=NAMES):
    for name in names:
        send(stage, "posture", name, **POSTURES[posture])


@pytest.mark.slow
def test_every_change_of_posture_is_smooth_and_keeps_out_of_the_floor():
    stage, shots = stage_of(BODIES), []
    for posture, seconds in (("knees", 2.2), ("floor", 3), ("knees", 3), ("sofa", 6), ("floor", 4), ("feet", 2.5)):
        take(stage, posture)
        shots.append(film(stage, seconds))
        assert {of(stage, name)["posture"] for name in NAMES} == {POSTURES[posture]["posture"]}
    positions, rotations = map(np.concatenate, zip(*shots, strict=True))
    assert_natural(stage, positions, rotations)
    assert positions[:, :, both("LowerLeg"), 1].min() > 0.03


@pytest.mark.slow
@pytest.mark.parametrize("posture", ["sofa", "floor", "knees"])
def test_no_emotion_puts_a_hand_through_the_floor_or_a_thigh(posture):
    stage = stage_of(BODIES)
    take(stage, posture)
    stage.step(7)
    for label in Vocabulary().names:
        for name in NAMES:
            feel(stage, name, label)
        stage.step(1.5)
        positions, _ = film(stage, 6, rate=1)
        assert positions[..., 1].min() > 0.005, label
        hands = positions[:, :, both("Hand") + both("MiddleProximal"), None]
        hips, knees = positions[:, :, None, both("UpperLeg")], positions[:, :, None, both("LowerLeg")]
        along = np.clip(q.dot(hands - hips, knees - hips) / q.dot(knees - hips, knees - hips), 0, 1)[..., None]
        assert q.length(hands - hips - along * (knees - hips)).min() > 0.03, label


def test_the_feet_stay_planted_while_the_hips_go_back_onto_a_seat():
    stage = stage_of('set = "green_room"\n[cast.a]\nposition = [0, -2.19]\nfacing = 0\nlook = { height = 1.8 }')
    take(stage, "sofa", "a")
    stage.step(0.6)
    positions = film(stage, 1.5, rate=10)[0][:, 0]
    assert np.ptp(positions[5:, both("Toes")], axis=0).max() < 0.005
    assert positions[-1, both("UpperLeg")].mean(0) == pytest.approx((0, 0.53, -2.55), abs=0.02)


def test_the_posture_is_the_bodys_until_it_has_risen_and_arrival_waits_for_the_new_one():
    stage, notices = stage_of("[cast.a]"), []
    take(stage, "knees", "a")
    stage.step(3)
    stage._performance.listeners.append(notices.extend)
    take(stage, "floor", "a")
    seen = []
    while not notices:
        stage.step(0.1)
        seen.append(of(stage, "a")["posture"])
    assert (seen[5], seen[-1]) == ("kneel", "sit")
    assert "stand" not in seen
    assert stage.pose().positions[0, 0, 1] < 0.13
    send(stage, "move", "a", to=[3, 0])
    stage.step(0.5)
    assert of(stage, "a")["posture"] == "sit"


@pytest.mark.parametrize("posture", ["sofa", "floor", "knees"])
def test_eyes_and_cameras_find_a_lowered_head(posture):
    stage = stage_of(BODIES)
    standing = stature(stage._performance.frame().figures[1]) - stage.pose().positions[1, JOINT["head"], 1]
    take(stage, posture, ["skirt"])
    send(stage, "move", "tall", to=[0, -0.5], facing="skirt")
    look(stage, "tall", "skirt")
    stage.step(8)
    pose = stage.pose()
    head = pose.positions[1, JOINT["head"]]
    assert stature(stage._performance.frame().figures[1]) - head[1] == pytest.approx(standing, abs=0.05)
    facing = q.rotate(pose.rotations[2, JOINT["head"]], q.Z)
    assert facing[1] == pytest.approx(q.unit(head - pose.positions[2, JOINT["head"]])[1], abs=0.15)


def test_someone_seated_away_from_the_table_rests_their_hands_on_their_lap():
    stage = stage_of("table = true\n[cast.a]\n[cast.b]\n[cast.apart]\nposition = [3, 0]")
    for name in ("a", "apart"):
        send(stage, "gesture", name, clip="hang_arms")
    stage.step(1.5)
    heights = stage.pose().positions[:, JOINT["leftHand"], 1]
    assert heights[2] < TABLE_HEIGHT - 0.03 < TABLE_HEIGHT < heights[0]


@pytest.mark.slow
@pytest.mark.parametrize("posture", ["floor", "knees"])
def test_an_avatar_stays_down_through_imported_motion_and_a_snapshot(tmp_path, posture):
    Rig().save(tmp_path / "boxes.glb")
    stage = stage_with(tmp_path, bvh(), cast='avatar = "boxes.glb"')
    standing = stage.pose().positions[0, 0, 1]
    take(stage, posture, "a")
    stage.step(3)
    send(stage, "gesture", "a", clip="mine")
    stage.step(0.1)
    positions, _ = film(Stage.restore(stage.snapshot()), 2, rate=10)
    assert np.ptp(positions[:, 0, 0, 1]) < 0.01
    assert positions[:, 0, 0, 1].max() < standing / 2
    assert positions[..., 1].min() > 0
