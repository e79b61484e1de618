import numpy as np
import pytest

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.motion.body.rig import JOINT, both
from pose_measures import assert_natural
from staging import FIVE, cast, degrees_off, feel, film, look, send, stage_of

LABELS = Vocabulary().names


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "every"), [(1, 0.2), (2, 0.2), (3, 0.1), (4, 0.7), (5, 2.5)])
@pytest.mark.thorough
def test_motion_stays_within_limits_as_emotions_and_foci_change(seed, every):
    stage = stage_of('default_relationship = "friend"\n' + cast(*FIVE), seed)
    choices = np.random.default_rng(seed)
    shots = []
    for _ in range(round(15 / every)):
        for name in FIVE:
            feel(stage, name, str(choices.choice(LABELS)), choices.uniform(0.3, 1))
            if choices.random() < 0.4:
                look(stage, name, str(choices.choice([other for other in FIVE if other != name])), 1)
            if choices.random() < 0.2:
                send(stage, "say", name, text="Well, THAT was really something!")
        shots.append(film(stage, every))
    assert_natural(stage, *map(np.concatenate, zip(*shots, strict=True)))


@pytest.mark.slow
def test_feet_stay_where_they_are_while_nothing_happens():
    positions, _ = film(stage_of(cast(*FIVE)), 20, rate=10)
    assert np.ptp(positions[:, :, both("Foot")], axis=0).max() < 1e-3


def facing_a_focus(degrees, facing=0, distance=1.0):
    """The watcher has just been looking at someone on its other side."""
    places = [np.radians(facing + side * degrees) for side in (1, -1)]
    text = f"[cast.watcher]\nposition = [0, 0]\nfacing = {facing}\n"
    for name, angle in zip(("target", "decoy"), places, strict=True):
        text += f"[cast.{name}]\nposition = [{distance * np.sin(angle):.3f}, {distance * np.cos(angle):.3f}]\n"
    stage = stage_of(text)
    look(stage, "watcher", "decoy")
    return stage


@pytest.mark.slow
@pytest.mark.parametrize(("degrees", "facing"), [(70, 0), (-70, 180), (35, -90)])
def test_the_head_points_at_the_focus_after_a_second_whatever_the_emotion(degrees, facing):
    stage = facing_a_focus(degrees, facing)
    for label in LABELS:
        look(stage, "watcher", "decoy")
        feel(stage, "watcher", label, 1)
        stage.step(2)
        look(stage, "watcher", "target")
        stage.step(1)
        for _ in range(4):
            assert degrees_off(stage.pose(), "head", 0, 1) <= 25, label
            stage.step(0.4)


@pytest.mark.parametrize("degrees", [110, -110])
def test_chest_head_and_eyes_together_reach_a_neighbour(degrees):
    stage = facing_a_focus(degrees, distance=1.5)
    look(stage, "watcher", "target")
    stage.step(2)
    pose = stage.pose()
    assert degrees_off(pose, "leftEye", 0, 1) < 5
    assert 15 < degrees_off(pose, "head", 0, 1) < 40 < degrees_off(pose, "upperChest", 0, 1) < 95


@pytest.mark.slow
def test_a_focus_behind_the_head_does_not_wring_the_neck():
    stage = facing_a_focus(179)
    look(stage, "watcher", "target")
    positions, rotations = film(stage, 3)
    assert_natural(stage, positions, rotations)
    assert degrees_off(stage.pose(), "head", 0, 1) > 85


def test_the_eyes_lead_a_turn():
    stage = facing_a_focus(30)
    stage.step(2)
    look(stage, "watcher", "target")
    stage.step(0.3)
    assert degrees_off(stage.pose(), "leftEye", 0, 1) < degrees_off(stage.pose(), "head", 0, 1) - 20


def test_nobody_is_frozen_or_in_unison():
    positions, _ = film(stage_of(cast(*FIVE)), 10, rate=5)
    heads = positions[:, :, JOINT["head"], 2]
    assert np.abs(np.diff(heads, axis=0)).min() > 0
    assert np.abs(np.corrcoef(heads.T) - np.eye(5)).max() < 0.95
