"""Hands that meet and props that are held, measured from the joints that are drawn."""

import numpy as np
import pytest

from box_avatars import Rig
from greenroom.content.animation.props import PROPS
from greenroom.content.animation.touches import TOUCHES
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import ARM_JOINTS, JOINT, both
from pose_measures import TRUNK, turn_per_frame
from staging import feel, film, send, stage_of
from touching import PAIR, interact, simulation_of, until_touching

SHORT, TALL = "look = { height = 1.2 }", 'look = { height = 2.2, age = "adult", build = "heavy" }'


def pair(a="", b=""):
    return stage_of(PAIR.replace("[cast.b]", f"{a}\n[cast.b]") + b)


def palms(positions, rotations):
    """(..., 2 hands, 3): the middle of each palm's surface, and the way that it faces."""
    wrists, knuckles = positions[..., both("Hand"), :], positions[..., both("MiddleProximal"), :]
    facing = q.rotate(rotations[..., both("Hand"), :], -q.Y)
    return wrists + (knuckles - wrists) * 0.64 + facing * 0.017, facing


def frames(stage, seconds, rate=30):
    for _ in range(round(seconds * rate)):
        stage.step(1 / rate)
        yield stage._performance.frame_without_springs()


@pytest.mark.slow
@pytest.mark.parametrize(("action", "begins", "lasts"), [("handshake", 1.1, 1.2), ("high_five", 1.1, 0.14)])
@pytest.mark.parametrize("bodies", [("", ""), (SHORT, TALL), (TALL, SHORT), ("", "seated = true"), ("avatar", SHORT)])
def test_palms_meet_face_to_face(action, begins, lasts, bodies, tmp_path):
    avatar = f'avatar = "{Rig().save(tmp_path / "boxes.glb").as_posix()}"'
    stage = pair(*(avatar if each == "avatar" else each for each in bodies))
    interact(stage, action)
    until_touching(stage)
    stage.step(begins)
    places, facing = palms(*film(stage, lasts, 30))
    gaps = q.length(places[:, 0, :, None] - places[:, 1, None])
    own, theirs = np.unravel_index(gaps[0].argmin(), (2, 2))
    assert gaps[:, own, theirs].max() < 0.02
    assert q.dot(facing[:, 0, own], facing[:, 1, theirs]).max() < -0.95


@pytest.mark.parametrize("posture", [{"posture": "kneel"}, {"posture": "sit", "on": "floor"}])
def test_someone_on_the_floor_can_be_shaken_by_the_hand(posture):
    stage = pair()
    send(stage, "posture", "b", **posture)
    stage.step(4)
    interact(stage, "handshake")
    until_touching(stage)
    stage.step(1.1)
    places, _ = palms(*film(stage, 1.2, 10))
    assert q.length(places[:, 0, 1] - places[:, 1, 1]).max() < 0.02


@pytest.mark.parametrize("bodies", [("", ""), (TALL, ""), ("", "seated = true")])
def test_a_comforting_hand_follows_a_sobbing_shoulder_in_front_of_it(bodies):
    stage = pair(*bodies)
    feel(stage, "b", "sadness", 1.0)
    interact(stage, "comfort")
    until_touching(stage)
    stage.step(1.4)
    positions, rotations = film(stage, 4, 15)
    shoulder = positions[:, 1, JOINT["rightUpperArm"]]
    offset = palms(positions, rotations)[0][:, 0, 0] - shoulder
    assert np.ptp(shoulder, axis=0).max() > 0.02
    assert 0.04 < q.length(offset).min() <= q.length(offset).max() < 0.085
    assert offset[:, 1].min() > 0
    assert offset[:, 2].mean() > 0


@pytest.mark.parametrize("bodies", [("", ""), ("look = { height = 1.5 }", 'look = { height = 1.8, age = "adult" }')])
def test_in_a_hug_hands_are_on_backs_and_heads_keep_clear(bodies):
    stage = pair(*bodies)
    interact(stage, "hug")
    until_touching(stage)
    positions, rotations = film(stage, 3.4, 15)
    anatomy, head, chest = simulation_of(stage).model.motion.anatomy, JOINT["head"], JOINT["chest"]
    centres = (anatomy.head_centre - anatomy.rest[:, head]) * anatomy.scale[:, None]
    centres = positions[:, :, head] + q.rotate(rotations[:, :, head], centres)
    assert q.length(centres[:, 0] - centres[:, 1]).min() > 0.95 * anatomy.head_radii[:, 0] @ anatomy.scale
    for who, other in ((0, 1), (1, 0)):
        offsets = palms(positions[-1], rotations[-1])[0][who] - positions[-1, other, chest]
        behind = -q.rotate(q.inverse(rotations[-1, other, chest]), offsets)[:, 2]
        assert 0.03 < behind.min() <= behind.max() < 0.15


@pytest.mark.parametrize("cut_short", [False, True])
@pytest.mark.parametrize("action", TOUCHES)
def test_no_arm_or_trunk_jumps_even_when_a_touch_is_cut_short(action, cut_short):
    stage = pair()
    send(stage, "hold", "a", prop="cup" if action == "give" else None)
    interact(stage, action)
    until_touching(stage)
    if cut_short:
        stage.send({"type": "move", "character": "b", "to": [2, 0], "at": stage.state()["time"] + 1.1})
    turns = turn_per_frame(film(stage, 3 if cut_short else 4.6)[1])
    assert turns[..., TRUNK].max() < 7
    assert turns[..., ARM_JOINTS].max() < 20


@pytest.mark.parametrize("prop", PROPS)
def test_a_prop_goes_from_hand_to_hand_with_no_jump(prop):
    stage = pair(SHORT, "")
    send(stage, "hold", "a", prop=prop)
    interact(stage, "give")
    until_touching(stage)
    seen = [(frame.props, frame.pose.positions[:, JOINT["leftHand"]]) for frame in frames(stage, 3, 60)]
    held = [only for (only,), _ in seen]
    assert (held[0].holder, held[-1].holder) == (0, 1)
    assert max(q.length(hands - each.position).min() for each, (_, hands) in zip(held, seen, strict=True)) < 0.17
    positions, rotations = np.array([each.position for each in held]), np.array([each.rotation for each in held])
    assert q.length(np.diff(positions, axis=0)).max() < 0.04
    assert np.degrees(q.angle_between(rotations[1:], rotations[:-1])).max() < 15


@pytest.mark.parametrize("prop", ["cup", "bag"])
def test_a_cup_and_a_bag_stay_upright_whatever_their_holder_feels(prop):
    stage = pair()
    send(stage, "hold", "a", prop=prop)
    feel(stage, "a", "sadness", 1.0)
    stage.step(1)
    send(stage, "move", "a", to=[-3, -1], at=4)
    assert min(q.rotate(np.array(frame.props[0].rotation), q.Y)[1] for frame in frames(stage, 6, 10)) > 0.98


def test_a_phone_is_looked_at_now_and_then():
    stage = pair()
    send(stage, "hold", "a", prop="phone")
    stage.step(1)
    looks = [q.rotate(frame.pose.rotations[0, JOINT["leftEye"]], q.Z)[1] < -0.5 for frame in frames(stage, 25, 4)]
    assert 0.15 < np.mean(looks) < 0.6


@pytest.mark.parametrize("seed", range(4))
def test_a_holder_waves_with_the_free_hand(seed):
    stage = stage_of(PAIR, seed)
    send(stage, "hold", "a", prop="book")
    stage.step(1)
    send(stage, "gesture", "a", clip="wave")
    stage.step(1.2)
    heights = stage.pose().positions[0, :, 1]
    assert heights[JOINT["rightHand"]] > heights[JOINT["rightUpperArm"]] > heights[JOINT["leftHand"]]
