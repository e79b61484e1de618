"""A crowd's bodies, through the public pose."""

import numpy as np
import pytest

from caches import forget_bakes
from greenroom import Stage
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS, both
from greenroom.motion.crowd import baking
from staging import cast, stage_of

RATE = 60


def crowd(count=40, more="", side=16):
    return f"[crowd]\ncount = {count}\narea = [{side}, {side}]\n{more}\n"


def alarm(stage, emotion="fear"):
    stage.send({"type": "stimulus", "position": [0, 0], "radius": 50, "emotion": emotion, "intensity": 1})


def film(stage, seconds):
    poses = [stage.step(1 / RATE) or stage.pose(crowd=True) for _ in range(round(seconds * RATE))]
    return np.array([pose.positions for pose in poses]), np.array([pose.rotations for pose in poses])


@pytest.fixture(scope="module")
def stroll_then_flight():
    stage = stage_of(crowd(side=30))
    stroll = film(stage, 3)
    alarm(stage)
    return [np.concatenate(each) for each in zip(stroll, film(stage, 4), strict=True)]


def test_the_cast_comes_first_and_every_name_is_unique():
    stage = stage_of(cast("lisa", "crowd_3") + crowd(600, side=40))
    stage.step(0.55)
    alone, everyone = stage.pose(), stage.pose(crowd=True)
    assert everyone.characters[:2] == alone.characters == ("lisa", "crowd_3")
    assert len(set(everyone.characters)) == 602
    assert everyone.joints == JOINTS
    assert (everyone.positions.shape, everyone.rotations.shape) == ((602, 55, 3), (602, 55, 4))
    assert np.array_equal(everyone.positions[:2], alone.positions)
    assert np.allclose(q.length(everyone.rotations), 1, atol=1e-5)
    heights = everyone.positions[2:, JOINT["head"], 1]
    assert 1.25 < heights.min() < heights.max() - 0.2 < 1.45


@pytest.mark.parametrize("rest", ["", crowd(0)])
def test_with_nobody_in_a_crowd_the_pose_is_the_casts(rest):
    assert stage_of(cast("lisa") + rest).pose(crowd=True).characters == ("lisa",)


def test_a_pose_does_not_depend_on_the_frame_rate_or_a_snapshot():
    fine, coarse = stage_of(crowd()), stage_of(crowd())
    for _ in range(25):
        fine.step(0.05)
        fine.pose(crowd=True)
    coarse.step(0.63)
    coarse = Stage.restore(coarse.snapshot())
    coarse.step(0.62)
    assert np.array_equal(fine.pose(crowd=True).positions, coarse.pose(crowd=True).positions)


@pytest.mark.slow
def test_feet_on_the_ground_stay_put_in_a_walk_and_a_run(stroll_then_flight):
    positions, _ = stroll_then_flight
    hips = q.length(np.diff(positions[:, :, 0, ::2], axis=0)) * RATE
    assert 0.5 < np.median(hips[2 * RATE]) < 1.5 < 2 < np.median(hips[5 * RATE])
    down = positions[:, :, both("Toes"), 1] < 0.028
    # A foot that rolls keeps its heel or its ball still.
    slip = np.min([q.length(np.diff(positions[:, :, both(bone), ::2], axis=0)) for bone in ("Foot", "Toes")], 0)
    assert down[-2 * RATE :].mean() > 0.2
    assert slip[down[1:] & down[:-1]].mean() * RATE < 0.002
    assert slip[down[1:] & down[:-1]].max() < 0.01
    assert positions[:, :, both("Toes"), 1].min() > 0.015


def test_nothing_pops_as_emotions_and_gaits_change(stroll_then_flight):
    positions, rotations = stroll_then_flight
    turns = np.degrees(q.angle_between(rotations[1:], rotations[:-1]))
    assert turns[..., JOINT["head"]].max() < 12
    assert turns[..., both("UpperArm") + both("LowerArm") + both("UpperLeg")].max() < 22
    assert q.length(np.diff(positions[:, :, JOINT["head"]], 2, axis=0)).max() < 0.05
    assert np.ptp(q.length(positions[:, :, 1:] - positions[:, :, PARENTS[1:]]), axis=0).max() < 1e-4


def test_people_are_out_of_step(stroll_then_flight):
    left, right = np.moveaxis(stroll_then_flight[0][-RATE:, :, both("Foot"), 1], -1, 0)
    assert np.abs(np.sign(left - right).mean(1)).max() < 0.6


@pytest.mark.slow
def test_bodies_act_what_is_shown_and_not_what_is_felt():
    def bowed(more):
        stage = stage_of(crowd(more=f'walk = "stand"\nrate = 0\n{more}'))
        stage.step(2)
        return np.degrees(-np.arcsin(q.rotate(stage.pose(crowd=True).rotations[:, JOINT["head"]], q.Z)[:, 1])).mean()

    sad = "emotions = { sadness = 0.9 }\n"
    assert bowed(sad) > bowed("") + 15
    assert bowed(sad + 'mask = { intensity = 0.5, mode = "published" }') == pytest.approx(bowed(""), abs=4)


def test_heads_turn_to_whom_they_look_at():
    stage = stage_of(crowd(120, 'walk = "stand"', side=12))
    stage.step(3)
    state, pose = stage._performance.simulation.crowd, stage.pose(crowd=True)
    who = np.flatnonzero(state.focus >= 0)
    ways = q.unit((pose.positions[state.focus[who], 0] - pose.positions[who, 0]) * (1, 0, 1))
    head, hips = (q.dot(q.rotate(pose.rotations[who, JOINT[joint]], q.Z), ways) for joint in ("head", "hips"))
    assert len(who) > 20
    assert np.median(np.arccos(head)) < min(0.6 * np.median(np.arccos(hips)), np.radians(20))


@pytest.mark.slow
def test_a_bake_is_kept_and_a_damaged_one_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("GREENROOM_CACHE", str(tmp_path))
    baked, bake = [], baking.bake_takes
    monkeypatch.setattr(baking, "bake_takes", lambda *order: baked.append(order[1]) or bake(*order))

    def posed():
        forget_bakes()
        return stage_of(crowd(3)).pose(crowd=True).positions

    first, second = posed(), posed()
    assert len(baked) == 1
    (kept,) = tmp_path.glob("crowds/*")
    kept.write_bytes(kept.read_bytes()[:5000] + bytes(100) + kept.read_bytes()[5100:])
    third = posed()
    assert len(baked) == 2
    assert np.array_equal(first, second)
    assert np.array_equal(first, third)


@pytest.mark.slow
def test_an_emotion_that_the_scene_adds_is_acted_with_its_own_clips():
    added = '[emotions.elation]\nfamily = "happiness"\nclips = ["cheer"]\n'
    stage = stage_of(added + crowd(20, 'walk = "stand"\nrate = 0\nemotions = { elation = 1 }'))
    stage.step(1)
    positions = stage.pose(crowd=True).positions
    assert (positions[:, both("Hand"), 1].max(1) > positions[:, JOINT["neck"], 1]).mean() > 0.8
