"""The spring solver, against the steps of the VRM specification written plainly."""

import numpy as np
import pytest

from greenroom.content.appearance.springs import BodyPoint, SpringJoint, Springs
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINTS
from greenroom.motion.springs.rig import spring_rig
from greenroom.motion.springs.solver import SHIFT, TURN, BodyPose, swing
from greenroom.motion.springs.swinging_body import SwingingBody

PATH = np.array([(0, 1, 0.12), (0.02, 0.8, 0.15), (0, 0.65, 0.13), (0, 0.5, 0.16)])
CAPSULE, CLEARANCE = np.array([(0, 0.9, 0), (0.02, 0.4, 0)]), 0.12
STIFFNESS, GRAVITY, DRAG = 0.3, np.array([0.05, -0.2, 0]), 0.1


def point(at):
    return BodyPoint(at=tuple(map(float, at)), on=((0, 1.0),))


def rig(path=PATH, capsule=CAPSULE, **settings):
    usual = {"stiffness": STIFFNESS, "gravity": tuple(GRAVITY.tolist()), "drag": DRAG, "clearances": [(0, CLEARANCE)]}
    joints = [
        SpringJoint(head=point(path[link]), tail=point(path[link + 1]), parent=link - 1, **usual | settings)
        for link in range(len(path) - 1)
    ]
    return spring_rig(Springs(joints=joints, colliders=[map(point, capsule)]), np.zeros((len(JOINTS), 3)), 1.0)


def shaken(step):
    place, turn = np.array([0.3 * np.sin(step / 9), 0, 0.2 * np.sin(step / 7)]), q.about(q.Y, 1.5 * np.sin(step / 13))
    return BodyPose(np.tile(place, (len(JOINTS), 1)), np.tile(turn, (len(JOINTS), 1)))


def in_world(pose, points):
    return pose.positions[0] + q.rotate(pose.rotations[0], points)


def swung_tails(pose, moves):
    hips = pose.positions[0]
    return hips + q.rotate(moves[:, TURN], in_world(pose, PATH[1:]) - hips) + moves[:, SHIFT, :3]


def specified_step(pose, tails, earlier):
    """Gives how many tails met the collider."""
    head, parent, (start, end), met = in_world(pose, PATH[0]), pose.rotations[0], in_world(pose, CAPSULE), 0
    for link, bone in enumerate(np.diff(PATH, axis=0)):
        length, axis = np.linalg.norm(bone), q.unit(bone)
        free = tails[link] + (tails[link] - earlier[link]) * (1 - DRAG)
        tail = head + q.unit(free + (STIFFNESS * q.rotate(parent, axis) + GRAVITY) / 60 - head) * length
        nearest = start + (end - start) * np.clip((tail - start) @ (end - start) / np.sum((end - start) ** 2), 0, 1)
        if np.linalg.norm(tail - nearest) < CLEARANCE:
            tail, met = head + q.unit(nearest + q.unit(tail - nearest) * CLEARANCE - head) * length, met + 1
        earlier[link], tails[link] = tails[link], tail
        parent, head = q.multiply(parent, q.between(axis, q.rotate(q.inverse(parent), q.unit(tail - head)))), tail
    return met


def test_the_kernel_takes_the_specifications_steps():
    springs, met = rig(), 0
    tails, points, moves = np.full((3, 2, 3), np.nan), np.full((3, 8, 3), np.nan), np.full((3, 2, 4), np.nan)
    expected, earlier = (in_world(shaken(0), PATH[1:]) for _ in range(2))
    for step in range(90):
        swing(springs, shaken(step), shaken(step + 1), 1.0, step == 0, tails, points, moves)
        met += specified_step(shaken(step + 1), expected, earlier)
        np.testing.assert_allclose(swung_tails(shaken(step + 1), moves), expected, atol=1e-7)
    assert met > 10


def followed(springs):
    body = SwingingBody(springs, shaken(0))
    for step in range(2, 80, 2):
        body.follow(shaken(step))
        yield shaken(step), body.moves(shaken(step), 0.0)


def widest_turn(springs):
    return max(np.degrees(2 * np.arccos(min(abs(moves[0, TURN, 3]), 1))) for _, moves in followed(springs))


def test_a_spring_does_not_feel_what_its_centre_does():
    assert widest_turn(rig(centre=0, gravity=(0, 0, 0))) < 0.5 < 20 < widest_turn(rig(gravity=(0, 0, 0)))


def test_a_joint_stays_within_its_widest_angle():
    assert widest_turn(rig(widest=10, clearances=())) == pytest.approx(10, abs=0.01)


def test_a_tail_comes_no_nearer_to_a_wall_than_it_rests():
    behind = PATH[1] - (0, 0, 2)
    for pose, moves in followed(rig(PATH[:2], [behind, behind], clearances=(), walls=(0,))):
        assert np.linalg.norm(swung_tails(pose, moves)[0] - in_world(pose, behind)) > 2 - 0.002


@pytest.mark.parametrize("keeps_side", [False, True])
def test_a_tail_lodges_beyond_a_collider_unless_it_keeps_its_side(keeps_side):
    path, bar = np.array([(0, 1, 0), (0, 0.8, 0.01)]), [(-1, 0.8, -0.01), (1, 0.8, -0.01)]
    springs, pose = rig(path, bar, gravity=(0, 0, 0), clearances=[(0, 0.05)], keeps_side=keeps_side), shaken(0)
    tails, points, moves = np.tile((0, 0.83, -0.1), (1, 2, 1)), np.zeros((3, 4, 3)), np.zeros((1, 2, 4))
    swing(springs, pose, pose, 120.0, False, tails, points, moves)
    assert tails[0, 0, 2] == pytest.approx(0.04 if keeps_side else -0.06, abs=0.003)


def test_frames_just_before_and_at_a_sample_agree():
    body = SwingingBody(rig(), shaken(0))
    before = body.moves(shaken(2), 1 / 30 - 1e-9)
    body.follow(shaken(2))
    np.testing.assert_allclose(body.moves(shaken(2), 0.0), before, atol=0.005)


@pytest.mark.parametrize(
    "springs",
    [
        {"path": np.zeros((3, 3)), "capsule": np.zeros((2, 3))},
        {"path": [(0, 0, 0), (0, 1, 0)], "gravity": (0, -1000, 0), "stiffness": 0, "drag": 0},
        {"stiffness": 1000, "clearances": [(0, 10)]},
    ],
)
def test_degenerate_springs_give_rotations(springs):
    for _, moves in followed(rig(**springs)):
        assert np.isfinite(moves).all()
        np.testing.assert_allclose(q.length(moves[:, TURN]), 1, atol=1e-6)
