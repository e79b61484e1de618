import gzip
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom import GreenroomError, Stage
from staging import FIVE, cast, feel, look, of, send, stage_of


def assert_same(first, second):
    assert first.state() == second.state()
    assert np.array_equal(first.pose().positions, second.pose().positions)
    assert np.array_equal(first.pose().rotations, second.pose().rotations)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.lists(st.integers(0, 9000), max_size=30))
def test_the_result_does_not_depend_on_how_time_is_sliced(cuts):
    whole, sliced = Stage.load("school_gate"), Stage.load("school_gate")
    whole.step(9.037)
    for milliseconds in np.diff([0, *sorted(cuts), 9037]):
        sliced.step(milliseconds / 1000)
        sliced.pose()
    assert_same(whole, sliced)


def test_24_steps_of_a_24th_run_ten_ticks():
    stage = stage_of(cast("a"))
    send(stage, "emotion", "a", emotion="joy", at=1.0)
    for _ in range(23):
        stage.step(1 / 24)
    assert of(stage, "a")["felt"] == {}
    stage.step(1 / 24)
    assert of(stage, "a")["felt"] == {"joy": 0.7}


def foci(stage, name):
    return [(stage.step(0.5), of(stage, name)["focus"], of(stage, name)["clips"]) for _ in range(40)]


def test_another_seed_gives_another_performance():
    assert foci(stage_of(cast(*FIVE), 1), "a") != foci(stage_of(cast(*FIVE), 2), "a")


def test_one_characters_emotion_leaves_an_unrelated_ones_choices_alone():
    calm, upset = stage_of(cast(*FIVE)), stage_of(cast(*FIVE))
    feel(upset, "b", "anger")
    assert foci(calm, "a") == foci(upset, "a")


@pytest.mark.slow
@pytest.mark.parametrize("moment", [0, 0.05, 5.23, 17.1])
def test_a_restored_snapshot_continues_identically(moment):
    stage = Stage.load("school_gate")
    send(stage, "relate", "mayid", to="lisa", kind="friend")
    send(stage, "join", "Zo\u00eb")
    send(stage, "gesture", "dave", clip="wave", at=18)
    stage.step(moment)
    look(stage, "zo\u00eb", "lisa", 4)
    send(stage, "say", "lisa", text="One more thing.", emotion="hope")
    send(stage, "leave", "teacher")
    twin = Stage.restore(stage.snapshot())
    for _ in range(12):
        assert_same(stage, twin)
        twin = Stage.restore(twin.snapshot())
        stage.step(1.73)
        twin.step(1.73)
    assert stage.snapshot() == twin.snapshot()


def test_a_snapshot_of_an_empty_stage_restores():
    stage = Stage.restore(stage_of("").snapshot())
    stage.step(1)
    assert stage.state() == {"type": "state", "time": 1.0, "characters": {}}
    assert stage.pose().positions.shape == (0, 55, 3)


def test_a_damaged_snapshot_is_refused():
    good = Stage.load("school_gate").snapshot()
    text = gzip.decompress(good)
    for bad, reason in [
        (b"", "not a Greenroom snapshot"),
        (good[:-20], "damaged"),
        (good[:200] + b"xx" + good[202:], "damaged"),
        (gzip.compress(text.replace(b'"format":2,"nano', b'"format":99,"nano')), "later Greenroom"),
        (gzip.compress(text.replace(b'"ticks"', b'"tocks"')), "damaged"),
    ]:
        with pytest.raises(GreenroomError, match=reason):
            Stage.restore(bad)


@pytest.mark.process
def test_the_python_api_imports_no_graphics():
    code = "import sys, greenroom; greenroom.Stage.load('school_gate').pose(); sys.exit('panda3d' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
