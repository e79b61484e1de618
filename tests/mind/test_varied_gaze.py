import numpy as np
import pytest

from greenroom.base import randomness
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.mind import attention, emotion, varied_gaze
from greenroom.mind.attention import LISTENING, NEITHER, TALKING
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from staging import cast, degrees_off, look, of, send, stage_of

VARIED = "[models]\nvaried_gaze = true\n"


def converse(size=2, metres=1.2, warmth=0.3, power=0.0, interest=1.0, feeling="neutral", ticks=6000):
    """A ring takes turns of 2 to 10 s, with gaps of up to 2 s. Gives the shares by state, and the first one's looks."""
    vocabulary, turns = Vocabulary(), np.random.default_rng(size)
    feelings = emotion.initial(stage_of(cast(*"abcdefgh"[:size]))._performance.simulation.model.temperament)
    feelings.felt_label[:], feelings.felt_intensity[:] = vocabulary.index[feeling], 0.8
    streams, visible = randomness.streams(1, map(str, range(size))), ~np.eye(size, dtype=bool)
    gazes, nobody = attention.initial(streams), np.full(size, -1)
    gazes.interest[:] = interest
    habits = varied_gaze.habits(np.full((size, size), warmth), np.full((size, size), power), vocabulary)
    facing, radius = np.arange(size) * 2 * np.pi / size, metres / 2 / np.sin(np.pi / size)
    root = np.column_stack([-radius * np.sin(facing), -radius * np.cos(facing), facing])
    tick, speaker, looks = 0, 0, []
    while tick < ticks:
        speaker, talk, gap = (speaker + turns.integers(1, size)) % size, turns.integers(20, 101), turns.integers(0, 21)
        for since in range(talk + gap):
            tick, focus, age = tick + 1, gazes.focus[0], gazes.age[0]
            speaking = (np.arange(size) == speaker) & (since < talk)
            varied_gaze.update(gazes, habits, feelings, nobody, root, speaking, visible, streams, tick)
            if focus >= 0 and gazes.focus[0] != focus:
                looks.append(age / 10)
    return gazes.looked.sum((0, 1)) / gazes.spent.sum((0, 1)), np.array(looks)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "neither"), [(2, 0.29), (3, 0.23)])
def test_argyles_proportions_hold_while_lengths_vary(size, neither):
    shares, looks = converse(size, ticks=18_000)
    assert shares[[TALKING, LISTENING, NEITHER]] == pytest.approx([0.35, 0.75, neither], abs=0.02)
    shortest, longest = np.percentile(looks, [10, 90])
    assert shortest < 1.6
    assert 4 < longest < 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("less", "more"),
    [
        ({"metres": 0.6}, {"metres": 3}),
        ({"warmth": 0}, {"warmth": 0.8}),
        ({"feeling": "shame"}, {"feeling": "anger"}),
        ({"interest": 0.15}, {"interest": 3}),
    ],
)
def test_what_makes_people_look_more(less, more):
    assert (converse(**more)[0] - converse(**less)[0] > 0.07).all()


def test_the_powerful_look_more_as_they_talk_and_less_as_they_listen():
    difference = converse(power=0.7)[0] - converse(power=-0.7)[0]
    assert difference[TALKING] > 0.2
    assert difference[LISTENING] < -0.1


def test_a_pairs_gaze_differs_with_the_seed():
    def looks(seed):
        stage, ages = stage_of(VARIED + cast("a", "b"), seed), []
        gazes = stage._performance.simulation.state.attention
        for _ in range(400):
            focus, age = gazes.focus[0], gazes.age[0]
            stage.step(0.1)
            ages += [age] * int(focus == 1 and gazes.focus[0] != 1)
        return ages[:3]

    assert looks(1) == looks(1)
    assert len({tuple(looks(seed)) for seed in range(4)}) == 4


def world_yaw(pose, joint):
    x, _, z = q.rotate(pose.rotations[0, JOINT[joint]], q.Z)
    return np.degrees(np.arctan2(x, z))


@pytest.mark.parametrize("facing", [0, 45, 90])
def test_a_head_stays_open_to_the_audience_and_the_eyes_make_up_the_rest(facing):
    stage = stage_of(VARIED + f"[cast.a]\nposition = [0, 0]\nfacing = {facing}\n[cast.b]\nposition = [1.2, 0]\n")
    look(stage, "a", "b")
    stage.step(3)
    heads, eyes = [], []
    for _ in range(20):
        stage.step(0.5)
        heads.append(world_yaw(stage.pose(), "head"))
        eyes.append(degrees_off(stage.pose(), "leftEye", 0, 1))
    assert 45 < np.median(heads) < 60
    assert np.median(eyes) < 8


def test_a_walker_does_not_look_back():
    stage = stage_of(VARIED + "[cast.a]\nposition = [-3, 0]\nfacing = 90\n[cast.b]\nposition = [-4, 0.3]\n")
    look(stage, "a", "b")
    send(stage, "move", "a", to=[4, 0])
    stage.step(3.5)
    assert -2 < of(stage, "a")["position"][0] < 3
    assert world_yaw(stage.pose(), "head") == pytest.approx(90, abs=15)
