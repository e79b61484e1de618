"""Solving a block, composing it with others, and the feedback that tells of it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bml_blocks import Sender, block, bml_stage, played
from greenroom import GreenroomError, Stage
from greenroom.stage.bml.network import LATEST, ZERO, Network
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import recorded
from greenroom.stage.recordings.recording import read_recording
from staging import of, send

IMPOSSIBLE = "IMPOSSIBLE_TO_SCHEDULE"
NOD = '<head id="n" lexeme="NOD" {}/>'
EVERYTHING = """
<speech id="s" start="0.5"><text>Look <sync id="a"/>over there, and then come <sync id="b"/>with me.</text></speech>
<pointing id="p" target="bluebox" stroke="s:a"/><head id="n" lexeme="NOD" stroke="s:b"/>
<gaze id="g" target="bluebox" influence="EYES" ready="s:a"/><faceLexeme id="f" lexeme="RAISE_BROWS" start="s:a"/>
<postureShift id="q"><pose part="ARMS" lexeme="ARMS_CROSSED"/></postureShift>
<locomotion id="w" target="spot" start="s:end"/>
"""


def speech(attributes="", name="s"):
    return f'<speech id="{name}" {attributes}><text>One two three <sync id="m"/>four five six seven.</text></speech>'


def lines_of(stage):
    return [(each["type"], each["time"], each.get("id")) for each in stage.notices() if "line" in each["type"]]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(-9, 9)), max_size=14), st.integers(-30, 30))
def test_the_network_agrees_with_all_longest_paths(constraints, wanted):
    network, longest = Network(), np.where(np.eye(5), 0, -np.inf)
    for _ in range(4):
        network.new_moment()
    longest[ZERO, 1:], longest[1:, ZERO], longest[1:, 1:] = 0, -LATEST, np.where(np.eye(4), 0, -LATEST)
    for first, second, least in constraints:
        is_possible = least + longest[second, first] <= 0
        assert network.require(first, second, least, None) == is_possible
        if is_possible:
            longest = np.maximum(longest, longest[:, [first]] + least + longest[[second]])
        assert network.times == longest[ZERO].tolist()
    assert network.nearest_gap(1, 2, wanted) == np.clip(wanted, longest[1, 2], -longest[2, 1])


def test_a_stretched_line_is_slowed_evenly_and_ends_on_time():
    stage, timed = bml_stage(), NOD.format('stroke="s:m"')
    natural, slow = played(block(speech() + timed)).predicted, played(block(speech('start="0" end="4"') + timed), stage)
    assert slow.predicted["s:m"] / 4 == pytest.approx(natural["s:m"] / natural["s:end"], abs=0.01)
    assert lines_of(stage) == [("line_began", 0.1, "b:s"), ("line_ended", 4.1, "b:s")]


def test_a_longer_gaze_is_held_for_longer_and_turns_no_slower():
    times = played(block('<gaze id="g" target="dave" start="0" end="10"/>')).predicted
    assert times["g:ready"] < 1
    assert times["g:relax"] > 9


def test_a_hold_is_cut_short_to_end_with_a_line_but_not_to_come_before_it():
    gaze = '<gaze id="g" target="dave" end="s:{}"/><speech id="s">Hello there.</speech>'
    assert played(block(gaze.format("end"))).predicted["s:start"] == 0
    assert played(block(gaze.format("start"))).predicted["s:start"] == 3


def test_a_quick_nod_keeps_its_proportions():
    usual, quick = (played(block(NOD.format(times))).predicted for times in ("", 'start="0" end="0.5"'))
    assert quick == pytest.approx({point: time * 0.5 / usual["n:end"] for point, time in usual.items()}, abs=0.002)


def test_a_circle_drops_the_behaviour_that_closes_it_and_the_rest_plays():
    sender = played(block(NOD.format('start="s:end"') + speech('start="n:end"')))
    assert sender.warnings == [("b:s", IMPOSSIBLE)]
    assert "b:n:stroke" in sender.passed


def test_a_behaviour_is_still_timed_by_one_whose_target_is_unknown():
    sender = played(block('<gaze id="g" target="nobody" ready="2"/>' + speech('start="g:ready"')))
    assert sender.warnings == [("b:g", "NO_SUCH_TARGET")]
    assert sender.predicted["s:start"] == 2
    assert "g:start" not in sender.predicted


def test_a_constraint_that_cannot_be_met_is_dropped_alone_unless_it_is_required():
    fixed = NOD.format('start="5"') + speech('start="0"')
    constraint = '<constraint id="c"><before ref="s:m"><sync ref="n:start"/></before></constraint>'
    sender = played(block(fixed + constraint))
    assert sender.warnings == [("b:c", IMPOSSIBLE)]
    assert {"b:n:end", "b:s:end"} <= sender.passed.keys()
    sender = played(block(f"{fixed}<required>{constraint}</required>"))
    assert sender.warnings == [("b:s", IMPOSSIBLE), ("b:c", IMPOSSIBLE), ("b", IMPOSSIBLE)]
    assert len(sender.told) == 3


def test_a_block_that_fails_replaces_nothing():
    stage = bml_stage()
    first = Sender(stage, block(speech()))
    stage.step(1)
    played(block('<required><gaze id="g" target="nobody"/></required>', "c", composition="REPLACE"), stage)
    assert first.passed["b:end"] == pytest.approx(0.1 + first.predicted["s:end"], abs=0.051)


def test_append_starts_when_the_characters_earlier_blocks_end():
    sender = played(
        block('<wait id="w" duration="2"/>', "one")
        + block('<wait id="w" max-wait="9"/>', "his", characterId="Dave")
        + block(NOD.format('start="1"'), "two", composition="APPEND")
    )
    assert (sender.passed["two:start"], sender.passed["two:n:start"], sender.passed["his:end"]) == (2.1, 3.1, 9.1)


def test_a_reference_may_name_another_blocks_sync_point():
    stage = bml_stage()
    first = Sender(stage, block(speech('start="1"'), "first"))
    stage.step(0.7)
    second = played(block(NOD.format('stroke="first:s:m + 0.5"'), characterId="dave"), stage)
    assert second.passed["b:n:stroke"] == pytest.approx(first.passed["first:s:m"] + 0.5)
    assert played(block(NOD.format('start="first:s:m"')), stage).warnings == [("b:n", IMPOSSIBLE)]


def test_an_empty_replace_interrupts_everything_and_ends_every_block():
    stage = bml_stage()
    first = Sender(stage, block(EVERYTHING) + block(speech(), "next", composition="APPEND"))
    stage.step(1.5)
    where = of(stage, "lisa")["position"]
    Sender(stage, block("", "stop", composition="REPLACE"))
    stage.step(1.5)

    assert first.passed["b:end"] == first.passed["next:end"] == 1.5
    assert "b:n:start" not in first.passed
    ended = next(each for each in stage.notices() if each["type"] == "line_ended")
    assert ended["interrupted"]
    assert ended["spoken"].startswith("Look over")
    assert stage._performance.is_finished
    assert not stage._performance.simulation.held
    assert of(stage, "lisa")["position"] == where
    assert of(stage, "lisa")["clips"]["arms"] != "fold_arms"


def test_replace_stops_a_walk_and_gives_up_a_posture():
    stage = bml_stage()
    kneeling = '<posture id="p" end="30"><stance type="CROUCHING"/></posture>'
    Sender(stage, block('<locomotion id="w" target="spot"/>') + block(kneeling, characterId="dave"))
    stage.step(1.5)
    Sender(stage, block("", composition="REPLACE") + block("", composition="REPLACE", characterId="dave"))
    stage.step(5)
    assert of(stage, "lisa")["position"][0] < 1.2
    assert of(stage, "dave")["posture"] == "stand"


def test_speech_waits_for_a_line_that_is_under_way_unless_its_time_is_fixed():
    stage = bml_stage()
    send(stage, "say", "lisa", text="I was here first.", seconds=3)
    stage.step(1)
    assert Sender(stage, block(speech('start="0"'))).warnings == [("b:s", IMPOSSIBLE)]
    sender = played(block(speech() + speech(name="t")), stage)
    began = [time for kind, time, _ in lines_of(stage) if kind == "line_began"]
    assert began == [0.1, 3.1, sender.passed["b:t:start"]]
    assert sender.passed["b:s:start"] == 3.1
    assert sender.predicted["t:start"] == sender.predicted["s:end"]


def test_speech_keeps_its_time_when_the_cast_takes_turns_and_replays_so(tmp_path):
    stage = bml_stage("take_turns = true\n")
    with recorded(stage._performance, tmp_path / "take.jsonl"):
        Sender(stage, block(EVERYTHING))
        send(stage, "say", "dave", text="Sent later, but it has the floor.", seconds=3)
        stage.step(2.05)
        Sender(stage, block(speech(), "c", composition="REPLACE"))
        stage.step(2)
    assert [time for kind, time, _ in lines_of(stage) if kind == "line_began"] == [0.1, 0.6, 3.1]

    playback = Playback(read_recording(tmp_path / "take.jsonl"))
    playback.seek(4.05)
    assert playback.state() == stage.state()
    assert np.array_equal(playback.pose(False).rotations, stage.pose().rotations)


def test_a_line_that_is_cancelled_is_warned_of_and_its_later_points_are_not_told():
    stage = bml_stage()
    sender = Sender(stage, block(speech()))
    send(stage, "cancel", "lisa", at=0.5)
    stage.step(4)
    assert sender.warnings == [("b:s", IMPOSSIBLE)]
    assert sender.passed == {"b:start": 0.1, "b:s:start": 0.1, "b:s:end": 0.5, "b:end": 0.5}


def test_a_block_ends_when_its_character_leaves():
    stage = bml_stage()
    sender = Sender(stage, block(EVERYTHING))
    send(stage, "leave", "lisa", at=1)
    stage.step(1.5)
    assert sender.passed["b:end"] == 1
    assert stage._performance.is_finished


@pytest.mark.parametrize("seconds", [0.3, 1.25, 4.4])
def test_a_snapshot_carries_on_through_a_block_and_a_join(seconds):
    stage = bml_stage()
    Sender(stage, block(EVERYTHING + '<wait id="z" end="12"/>'))
    send(stage, "join", "amy", at=1)
    stage.step(seconds)
    restored = Stage.restore(stage.snapshot())
    for _ in range(6):
        frames = [each.step(0.75) or each._performance.frame_without_springs() for each in (stage, restored)]
        assert np.array_equal(frames[0].pose.rotations, frames[1].pose.rotations)
        assert np.array_equal(frames[0].faces, frames[1].faces)
    assert not restored._performance.is_finished


def test_no_sender_can_make_a_line_that_skips_its_turn():
    with pytest.raises(GreenroomError, match="block_parts"):
        send(bml_stage(), "say", "lisa", text="Me first.", block_parts=[])
