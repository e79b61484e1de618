"""What each behaviour does to the joints and the face, and when."""

import numpy as np
import pytest

from bml_blocks import Sender, block, bml_stage, played
from greenroom.content.animation.faces import FACE
from greenroom.content.animation.gestures import gesture_shapes
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from staging import degrees_off, feel, of, send

START = 0.1  # A block that is sent before the first tick starts on it.
BLUEBOX = np.array([-3, 1.4, 2])


def to(stage, seconds):
    stage.step(START + seconds - stage._performance.time)
    return stage


def face(stage, channel):
    return stage._performance.frame_without_springs().faces[0, FACE[channel]]


def facing(stage, joint):
    return q.rotate(stage.pose().rotations[0, JOINT[joint]], q.Z)


def yaw(stage, joint):
    x, _, z = facing(stage, joint)
    return np.degrees(np.arctan2(x, z))


def off_bluebox(stage, joint):
    way = q.unit(BLUEBOX - stage.pose().positions[0, JOINT["head"]])
    return np.degrees(np.arccos(q.dot(facing(stage, joint), way)))


def place_of(stage, joint):
    return stage.pose().positions[0, JOINT[joint]]


def acting(behaviours, **more):
    stage = bml_stage(**more)
    assert Sender(stage, block(behaviours)).warnings == []
    return stage


def test_a_nod_is_deepest_at_its_stroke():
    stage, plain = acting('<head id="n" lexeme="NOD" amount="1" stroke="1.23"/>'), bml_stage()
    times = np.arange(0.5, 2, 0.01)
    dips = [facing(to(plain, time), "head")[1] - facing(to(stage, time), "head")[1] for time in times]
    assert times[np.argmax(dips)] == pytest.approx(1.23, abs=0.03)
    assert max(dips) > 0.25


@pytest.mark.parametrize(("mode", "used", "unused"), [("LEFT_HAND", "left", "right"), ("RIGHT_HAND", "right", "left")])
def test_pointing_aims_the_hand_that_is_named_at_its_stroke(mode, used, unused):
    stage = to(acting(f'<pointing id="p" target="camera" mode="{mode}" stroke="2"/>'), 2)
    arm = q.unit(place_of(stage, f"{used}Hand") - place_of(stage, f"{used}UpperArm"))
    assert arm[2] > 0.9
    assert place_of(stage, f"{unused}Hand")[1] < place_of(stage, f"{used}Hand")[1] - 0.15


def test_a_lexeme_may_name_a_clip():
    stage = acting('<gesture id="g" lexeme="THUMBS_UP" start="1" end="4"/>')
    assert [of(to(stage, time), "lisa")["clips"]["arms"] == "thumbs_up" for time in (0.8, 1, 3, 4)] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("written", "channel", "sign"),
    [
        ('<faceLexeme lexeme="RAISE_BROWS" {}/>', "brow_outer", 1),
        ('<faceLexeme lexeme="RAISE_LEFT_BROW" {}/>', "brow_skew", 1),
        ('<faceLexeme lexeme="LOWER_RIGHT_MOUTH_CORNER" {}/>', "smirk", 1),
        ('<faceLexeme lexeme="CLOSE_EYES" {}/>', "blink", 1),
        ('<face {}><lexeme lexeme="LOWER_MOUTH_CORNERS"/></face>', "smile", -1),
        ('<ext:faceFacs au="12" side="RIGHT" {}/>', "smirk", -1),
    ],
)
def test_a_face_is_full_from_its_peak_until_it_relaxes(written, channel, sign):
    stage = acting(written.format('id="f" amount="0.9" start="1" attackPeak="2" relax="2.5" end="3"'))
    before, half, peak, relax, after = (sign * face(to(stage, time), channel) for time in (1, 1.5, 2, 2.5, 3))
    assert max(abs(before), abs(after)) < 0.1
    assert 0.35 < half < 0.55
    assert min(peak, relax) > 0.85


def test_a_face_shows_over_the_opposite_expression():
    stage = acting('<faceLexeme id="f" lexeme="LOWER_MOUTH_CORNERS" amount="1" start="2"/>')
    feel(stage, "lisa", "joy", 1)
    assert face(to(stage, 2), "smile") > 0.7
    assert face(to(stage, 2.5), "smile") < -0.9


def test_a_face_shift_lasts_until_the_next():
    shift = '<faceShift id="{0}" start="{1}"><lexeme lexeme="{0}" amount="1"/></faceShift>'
    stage = acting(shift.format("OPEN_MOUTH", 0) + shift.format("WIDEN_EYES", 10))
    assert face(to(stage, 9), "mouth_open") > 0.9
    assert face(to(stage, 11), "mouth_open") < 0.1
    assert face(stage, "lid_upper") > 0.8


def test_a_gaze_arrives_at_ready_however_slowly_and_is_the_focus():
    stage = acting('<gaze id="g" target="bluebox" influence="HEAD" start="1" ready="4" relax="5" end="6"/>')
    send(stage, "look", "lisa", target="dave", seconds=3.5)
    start, middle, ready = (off_bluebox(to(stage, time), "head") for time in (1, 2.5, 4))
    assert ready < 6
    assert 0.35 * start < middle < 0.65 * start
    assert off_bluebox(stage, "leftEye") < 3

    stage = to(acting('<gaze id="g" target="dave" start="1"/>'), 2)
    assert of(stage, "lisa")["focus"] == "dave"
    assert degrees_off(stage.pose(), "leftEye", 0, 1) < 4


def test_influence_says_how_much_of_the_body_turns():
    turns = {}
    for influence in ("EYES", "HEAD", "SHOULDER", "WAIST", "WHOLE"):
        stage = acting(f'<gaze id="g" target="bluebox" influence="{influence}" start="1" relax="5"/>')
        send(stage, "look", "lisa", target="camera", seconds=1)
        turns[influence] = [-yaw(to(stage, 4), joint) for joint in ("leftEye", "head", "upperChest", "leftFoot")]
    eyes, head, chest, foot = zip(*turns.values(), strict=True)
    assert eyes[0] > head[0] + 30
    assert head[1] > head[0] + 40
    assert chest[1] + 15 < chest[2] < chest[3] - 8
    assert foot[4] > foot[3] + 30


def test_an_offset_is_to_the_characters_own_side():
    def looking(offset):
        return to(acting(f'<gazeShift id="g" target="camera" {offset}/>'), 2)

    ahead = looking("")
    assert yaw(looking('offsetAngle="25"'), "head") - yaw(ahead, "head") == pytest.approx(-25, abs=3)
    assert facing(looking('offsetAngle="20" offsetDirection="UP"'), "head")[1] > facing(ahead, "head")[1] + 0.25


def test_a_gaze_returns_to_the_shift_under_it():
    stage = acting('<gazeShift id="s" target="bluebox"/><gaze id="g" target="dave" start="2" end="4"/>')
    assert [off_bluebox(to(stage, time), "head") < 8 for time in (1.5, 3, 4, 30)] == [True, False, True, True]


def test_the_eyes_are_free_of_a_head_direction():
    stage = acting(
        '<headDirectionShift id="h" target="bluebox"/><gaze id="g" target="camera" influence="EYES" start="2"/>'
    )
    assert off_bluebox(to(stage, 3), "head") < 8
    assert off_bluebox(stage, "leftEye") > 25


def test_a_gaze_at_someone_who_leaves_fades_out():
    stage = to(acting('<gazeShift id="s" target="dave"/>'), 1)
    send(stage, "leave", "dave")
    assert np.isfinite(to(stage, 1.3).pose().rotations).all()
    assert not to(stage, 3)._performance.simulation.held


def test_a_posture_is_taken_by_ready_and_given_up_by_its_end():
    stage = acting(
        '<posture id="p" start="1" ready="3" relax="5" end="7"><stance type="CROUCHING"/>'
        '<pose part="ARMS" lexeme="ARMS_CROSSED"/></posture>'
    )
    seen = [of(to(stage, time), "lisa") for time in (0.8, 3, 4.8, 7)]
    assert [(each["posture"], each["clips"]["arms"] == "fold_arms") for each in seen] == [
        ("stand", False),
        ("kneel", True),
        ("kneel", True),
        ("stand", False),
    ]


def test_a_shifted_pose_comes_back_after_another_clip_and_ends_with_a_neutral_one():
    shift = '<postureShift id="{0}" start="{1}"><pose part="ARMS" lexeme="{0}"/></postureShift>'
    stage = acting(
        shift.format("ARMS_AKIMBO", 0) + shift.format("ARMS_NEUTRAL", 20) + '<gazeShift id="g" target="dave"/>'
    )
    send(stage, "gesture", "lisa", clip="wave", at=3, seconds=2)
    assert [of(to(stage, time), "lisa")["clips"]["arms"] for time in (2, 4, 6, 19)] == [
        "akimbo",
        "wave",
        *["akimbo"] * 2,
    ]
    assert of(to(stage, 23), "lisa")["clips"]["arms"] != "akimbo"
    assert [each.type for each in stage._performance.simulation.held["lisa"]] == ["held_gaze"]


@pytest.mark.parametrize("written", ['manner="WALK"', 'manner="RUN"', 'end="8"'])
def test_a_walk_arrives_when_it_was_predicted_to(written):
    stage = bml_stage()
    sender = played(block(f'<locomotion id="w" target="spot" {written}/>'), stage)
    arrived = next(each["time"] for each in stage.notices() if each["type"] == "arrived")
    assert arrived - START == pytest.approx(sender.predicted["w:end"], abs=0.6)
    assert sender.passed["b:w:end"] >= arrived
    assert of(stage, "lisa")["position"] == pytest.approx([2, 2], abs=0.2)


def test_the_mouth_keeps_to_a_stretched_line():
    stage = acting('<speech id="s" start="0" s1="1"><text>Mm mm mm mm, <sync id="s1"/>ah ah.</text></speech>')
    assert face(to(stage, 0.85), "mouth_open") < 0.1
    assert face(to(stage, 1.08), "mouth_open") > 0.4


def test_words_call_for_no_gestures_on_a_part_that_the_block_moves():
    def gestured(behaviour):
        words = "No, I told you that I would never go. Do you want me to? Everyone knows that, but you still ask me."
        stage, seen = acting(f'<speech id="s">{words}</speech>{behaviour}', settings='staging = "natural"\n'), set()
        for _ in range(70):
            stage.step(0.1)
            seen |= {
                each.name for each in stage._performance.simulation.gestures.get("lisa", ()) if each.word is not None
            }
        return {part for name in seen for part in gesture_shapes()[name].parts}

    assert gestured("") >= {"head", "arms"}
    assert gestured('<gesture id="g" lexeme="BEAT" start="20"/>') == {"head"}
    assert "head" not in gestured('<head id="h" lexeme="NOD" start="20"/>')
