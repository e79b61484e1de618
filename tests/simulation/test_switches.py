"""A switch turns off one model and leaves the others alone."""

from collections import Counter

import numpy as np
import pytest

from greenroom import Stage
from staging import cast, degrees_off, feel, look, of, responds, send, stage_of

FRIENDS = cast("a", "b", "c") + responds("b", "a", "sadness", "sadness", 0.6)


def history(switches, seconds=20):
    stage = stage_of(f"{FRIENDS}[models]\n{switches}")
    feel(stage, "a", "sadness")
    send(stage, "say", "a", text="Nobody came.", emotion="sadness", seconds=seconds)
    states = []
    for _ in range(10 * seconds):
        stage.step(0.1)
        states.append(stage.state()["characters"])
    return states


def column(states, key):
    return [[each[key] for each in state.values()] for state in states]


@pytest.mark.parametrize("gaze", ["random", "none"])
def test_gaze_changes_where_they_look_and_not_what_they_feel(gaze):
    usual, switched = history(""), history(f'gaze = "{gaze}"')
    assert column(switched, "felt") == column(usual, "felt")
    assert column(switched, "focus") != column(usual, "focus")


@pytest.mark.slow
def test_random_gaze_favours_nobody():
    counts = Counter(state["b"]["focus"] for state in history('gaze = "random"', 300))
    assert counts.keys() == {"a", "c", None}
    assert all(abs(count / 3000 - 1 / 3) < 0.12 for count in counts.values())


def test_with_no_gaze_they_look_ahead_until_told_to_look():
    stage = stage_of(f'{FRIENDS}[models]\ngaze = "none"')
    stage.step(5)
    assert of(stage, "a")["focus"] is None
    assert not stage._performance.simulation.state.acting.gaze.turn.any()
    look(stage, "a", "c")
    stage.step(2)
    assert of(stage, "a")["focus"] == "c"
    assert degrees_off(stage.pose(), "head", 0, 2) < 25


def test_without_responses_gaze_is_as_before():
    usual, switched = history(""), history("responses = false")
    assert usual[-1]["b"]["felt"]
    assert not any(state["b"]["felt"] for state in switched)
    assert column(switched, "focus") == column(usual, "focus")


def test_limited_animation_has_one_clip_an_emotion_and_nothing_else():
    states = history('animation = "limited"')[10:]
    assert all(state[name]["clips"] == states[0][name]["clips"] for state in states for name in "abc")
    assert states[0]["a"]["clips"] != states[0]["b"]["clips"] == states[0]["c"]["clips"]
    assert {each for row in column(states, "focus") for each in row} == {None}
    assert not any(state["b"]["felt"] for state in states)


def test_a_gesture_ends_under_limited_animation():
    stage = stage_of(f'{FRIENDS}[models]\nanimation = "limited"')
    before = of(stage, "a")["clips"]
    send(stage, "gesture", "a", clip="hug_self")
    stage.step(1)
    assert of(stage, "a")["clips"]["arms"] == "hug_self"
    stage.step(15)
    assert of(stage, "a")["clips"] == before


def test_switches_survive_a_snapshot():
    stage = stage_of(f'{FRIENDS}[models]\ngaze = "random"')
    stage.step(4)
    twin = Stage.restore(stage.snapshot())
    stage.step(7)
    twin.step(7)
    assert np.array_equal(twin.pose().rotations, stage.pose().rotations)
