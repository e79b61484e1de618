import numpy as np
import pytest

from greenroom.base import randomness
from greenroom.mind import attention
from greenroom.mind.attention import LISTENING, NEITHER, TALKING
from staging import FIVE, cast, feel, felt, look, of, send, stage_of


def converse(size, monologue=False):
    """Half an hour of 2 to 10 s turns with gaps of up to 2 s. Gives proportions by state, and gazes and delays."""
    turns = np.random.default_rng(size)
    streams = randomness.streams(1, map(str, range(size)))
    state, visible = attention.initial(streams), ~np.eye(size, dtype=bool)
    tick, speaker, longest, delays = 0, 0, 0, []
    while tick < 18_000:
        speaker = 0 if monologue else (speaker + turns.integers(1, size)) % size
        talk, gap = turns.integers(20, 101), 0 if monologue else turns.integers(0, 21)
        unseen = np.arange(size) != speaker
        for since in range(talk + gap):
            tick += 1
            attention.update(state, (np.arange(size) == speaker) & (since < talk), visible, streams, tick)
            longest = max(longest, state.age[state.focus >= 0].max(initial=0))
            delays += [since / 10] * int((unseen & (state.focus == speaker)).sum())
            unseen &= state.focus != speaker
    return state.looked.sum((0, 1)) / np.maximum(state.spent.sum((0, 1)), 1), longest / 10, np.array(delays)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "talking", "neither", "delay"),
    [(2, 0.35, 0.32, 0.7), (3, 0.35, 0.29, 0.5), (5, 0.25, 0.12, 0.7), (8, 0.14, 0.06, 0.8)],
)
def test_the_attention_table(size, talking, neither, delay):
    proportions, longest, delays = converse(size)
    assert proportions[[LISTENING, TALKING, NEITHER]] == pytest.approx([0.75, talking, neither], abs=0.025)
    assert longest == 5
    assert delays.mean() == pytest.approx(delay, abs=0.25)
    assert np.percentile(delays, 95) <= 2


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 8])
def test_a_monologue_is_watched_three_quarters_of_the_time(size):
    proportions, longest, _ = converse(size, monologue=True)
    assert proportions[LISTENING] == pytest.approx(0.75, abs=0.01)
    assert longest == 5


def test_a_choice_is_in_proportion_to_the_deficits():
    draws = randomness.uniform(randomness.streams(0, map(str, range(3000))), "test")
    picked = randomness.pick(np.tile([0.0, 0.2, 0.1], (3000, 1)), draws)
    assert np.bincount(picked) / 3000 == pytest.approx([0, 2 / 3, 1 / 3], abs=0.03)
    assert randomness.pick(np.zeros((1, 3)), np.array([0.5])) == [-1]


def seconds_to_respond(seed, setting=""):
    stage = stage_of(setting + cast(*FIVE) + '[relationships.b.a]\nkind = "friend"', seed)
    stage.step(seed * 0.37 % 9)
    send(stage, "emotion", "a", emotion="sad")
    for tick in range(1, 41):
        stage.step(0.1)
        if of(stage, "b")["shown"]["emotion"] == "sadness":
            return tick / 10
    return np.inf


@pytest.mark.slow
@pytest.mark.thorough
def test_a_friend_in_a_silent_group_of_five_responds_within_two_seconds():
    assert max(map(seconds_to_respond, range(150))) <= 2


@pytest.mark.slow
def test_with_glances_off_a_friend_is_often_slower():
    assert sum(seconds_to_respond(seed, "glances = false\n") > 2 for seed in range(30)) >= 8


def test_glances_keep_to_the_longest_gaze():
    stage = stage_of('default_relationship = "friend"\n' + cast("a", "b", "c"))
    run = longest = 0
    for _ in range(300):
        feel(stage, "a", "anger")
        stage.step(0.1)
        run = run + 1 if of(stage, "b")["focus"] == "a" else 0
        longest = max(longest, run)
    assert longest == 30


def test_a_look_outlasts_the_longest_gaze_and_any_glance_and_then_ends():
    stage = stage_of('default_relationship = "friend"\n' + cast("a", "b", "c"))
    look(stage, "b", "c", seconds=12)
    feel(stage, "a", "fear")
    for _ in range(120):
        stage.step(0.1)
        assert of(stage, "b")["focus"] == "c"
    stage.step(0.1)
    assert of(stage, "b")["focus"] != "c"
    stage.step(2)
    assert felt(stage, "b", "fear") > 0


def test_a_speaker_turns_to_whom_the_line_is_for():
    stage = stage_of(cast(*FIVE))
    send(stage, "say", "a", text="Over here.", to="D")
    stage.step(1)
    assert of(stage, "a")["focus"] == "d"
