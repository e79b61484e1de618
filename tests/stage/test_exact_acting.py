"""Action units, an emotion in the face or the body alone, and set angles, measured on the pose."""

import re
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.content.animation.action_units import action_units, has_sides
from greenroom.content.animation.faces import FACE, faces
from greenroom.motion.body.rig import JOINT
from greenroom.motion.body.unit_levels import UNITS, face_with, levels_in
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.eye_contact import meet_lens
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import recorded
from greenroom.stage.recordings.recording import read_recording
from places import FIXTURES, ROOT
from staging import feel, look, send

MANUAL = (ROOT / "docs/reference/action-units.md").read_text("utf-8")
PAIR = {"staging": "natural", "cast": {"ana": {}, "ben": {}}, "relationships": {"ben": {"ana": {"kind": "friend"}}}}
NOT_GAZE = [index for name, index in FACE.items() if not name.startswith("gaze")]
EYES = [JOINT["leftEye"], JOINT["rightEye"]]


def frame_of(stage):
    return stage._performance.frame_without_springs()


def units_of(stage):
    """Those that show on the first face, by side and number."""
    left, right = levels_in(frame_of(stage).faces[0]).round(6).tolist()
    return {
        f"{side}{n}": by for side, row in (("L", left), ("R", right)) for n, by in zip(UNITS, row, strict=True) if by
    }


def frames_of(stage, seconds, rate=12):
    return [frame_of(stage) for _ in range(round(seconds * rate)) if not stage.step(1 / rate)]


def film_with(kind, seconds=6, **fields):
    stage = Stage.load(PAIR, 3)
    send(stage, "say", "ben", text="Here is some news for you.", emotion="neutral")
    if kind:
        send(stage, kind, "ana", onset=0, **fields)
    stage.step(0.1)
    frames = frames_of(stage, seconds)
    return np.array([each.pose.rotations for each in frames]), np.array([each.faces for each in frames]), stage


def test_every_unit_and_every_pair_that_is_allowed_reads_back_as_it_was_set():
    known = action_units().units
    for pair in combinations(UNITS, 2):
        if not any(other in known[unit].excludes for unit, other in (pair, pair[::-1])):
            levels = np.zeros((2, len(UNITS)))
            for unit, amounts in zip(pair, ((0.5, 0.1), (0.0, 0.4)), strict=True):
                levels[:, UNITS.index(unit)] = amounts if has_sides(unit) else max(amounts)
            assert np.allclose(levels_in(face_with(levels)), levels), pair


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"units": 12}, {"L12": 1, "R12": 1}),
        ({"units": [1, "4"], "side": "right", "intensity": 0.5}, {"R1": 0.5, "R4": 0.5}),
        ({"units": "AU06 + l12C+R 12A"}, {"L6": 1, "R6": 1, "L12": 0.6, "R12": 0.2}),
        ({"units": "L12+R15"}, {"L12": 1, "R15": 1}),
        ({"units": 0}, {}),
    ],
    ids=str,
)
def test_units_hold_exactly_through_emotion_blinks_and_a_wandering_gaze(fields, shown):
    stage = Stage.load(PAIR)
    feel(stage, "ana", "shame")
    stage.step(1)
    send(stage, "action_units", "ana", **fields)
    stage.step(0.4)
    for _ in range(40):
        assert units_of(stage) == shown
        stage.step(0.13)


def test_a_unit_rises_holds_and_falls_on_time_and_then_the_face_is_given_back():
    stage, untouched = Stage.load(PAIR), Stage.load(PAIR)
    for each in (stage, untouched):
        feel(each, "ana", "anger")
    send(stage, "action_units", "ana", units="L14", at=1, delay=0.05, onset=0.4, apex=0.25, offset=0.8)
    for time in np.arange(1, 76) * 0.04:
        stage.step(0.04)
        expected = np.interp(time, (1.05, 1.45, 1.7, 2.5), (0, 1, 1, 0))
        assert units_of(stage).get("L14", 0) == pytest.approx(expected, abs=1e-6)
        assert stage._performance.is_finished == (time > 2.5) or abs(time - 2.5) < 0.1
    untouched.step(3)
    assert np.allclose(frame_of(stage).faces, frame_of(untouched).faces)
    assert not stage._performance.simulation.exact


def test_blinks_and_emotion_show_with_units_when_they_are_asked_for():
    stage = Stage.load(PAIR)
    feel(stage, "ana", "anger")
    send(stage, "action_units", "ana", units=14, blinks=True, over_emotion=True)
    levels = levels_in(np.array([each.faces[0] for each in frames_of(stage, 6, 20)[20:]]))[:, 0]
    assert levels[:, UNITS.index(4)].min() > 0.8
    assert levels[:, UNITS.index(14)].min() == 1
    assert levels[:, UNITS.index(45)].max() > 0.8


def test_later_events_take_over_only_their_own_units_and_cancel_ends_them_all():
    stage = Stage.load(PAIR)
    send(stage, "action_units", "ana", units="L2+L12")
    for step in range(limits.EXACT_EVENTS + 20):  # As a slider would.
        send(stage, "action_units", "ana", units="L12", intensity=step % 2 / 2, onset=0)
        stage.step(0.1)
    assert units_of(stage) == {"L2": 1, "L12": 0.5}
    send(stage, "cancel", "ana")
    stage.step(0.25)
    assert units_of(stage)["L2"] == 0.5
    stage.step(1)
    assert not stage._performance.simulation.exact


def test_one_sided_units_reach_the_shapes_of_avatars():
    stage = Stage.load(PAIR)
    send(stage, "action_units", "ana", units="L12+R43")
    send(stage, "gaze", "ana")
    stage.step(1)
    pose = stage.pose()
    assert {name for name, by in zip(pose.face_shapes, pose.faces[0], strict=True) if by > 1e-6} == {
        "mouthSmileLeft",
        "eyeBlinkRight",
    }


@pytest.mark.slow
def test_the_face_and_the_body_each_show_their_own_emotion_and_nothing_of_the_other():
    neutral, face_alone, body_alone, mixed = (
        film_with("express", face=face, body=body, intensity=0.9)
        for face, body in (("neutral", "neutral"), ("happy", "neutral"), ("neutral", "shame"), ("happy", "shame"))
    )
    bones = [index for name, index in JOINT.items() if name != "jaw"]
    for same_body in ((neutral, face_alone), (body_alone, mixed)):
        assert np.array_equal(*(each[0][:, :, bones] for each in same_body))
    for same_face in ((neutral, body_alone), (face_alone, mixed)):
        assert np.allclose(*(each[1][:, 0][:, NOT_GAZE] for each in same_face))
    assert np.abs(neutral[0] - body_alone[0])[-1, 0].max() > 0.2
    assert face_alone[1][:, 0, FACE["smile"]].min() > 0.9
    assert neutral[1][:, 0, FACE["blink"]].max() > 0.5


@pytest.mark.slow
def test_a_body_that_is_given_an_emotion_shows_nothing_of_what_is_felt():
    poses = []
    for felt in ("joy", "anger"):
        stage = Stage.load({"cast": {"ana": {}}})
        send(stage, "express", "ana", face="fear", body="sadness")
        stage.step(1)
        feel(stage, "ana", felt)
        stage.step(3)
        poses.append(frame_of(stage))
    assert np.allclose(poses[0].pose.positions, poses[1].pose.positions)
    assert np.allclose(poses[0].faces, poses[1].faces)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "fields"), [("action_units", {"units": "1+4+L15"}), ("gaze", {"gaze_yaw": 30, "head_pitch": 10})]
)
def test_they_leave_everyone_else_and_every_feeling_and_choice_as_it_was(kind, fields):
    plain, changed = film_with(None), film_with(kind, **fields)
    assert not np.allclose(plain[1][:, 0], changed[1][:, 0])
    assert plain[2].state() == changed[2].state()
    assert np.array_equal(plain[1][:, 1, FACE["blink"]], changed[1][:, 1, FACE["blink"]])
    assert np.abs(plain[0] - changed[0])[:, 1].max() < 0.01  # He looks at her head, which moves a little.


@pytest.mark.parametrize(
    ("head", "gaze"), [((0, 0, 0), (35, 0)), ((-40, 15, 20), (-20, 0)), ((80, -40, -30), None)], ids=str
)
def test_the_head_and_eyes_keep_their_angles_through_speech_emotion_and_a_look_at_the_lens(head, gaze):
    stage = Stage.load({"staging": "natural", "cast": {"ana": {"facing": 25, "position": [0, 0]}}})
    angles = dict(
        zip(("head_yaw", "head_pitch", "head_roll", "gaze_yaw", "gaze_pitch"), head + (gaze or ()), strict=False)
    )
    send(stage, "say", "ana", text="I cannot believe that you would do this to me!", emotion="anger")
    look(stage, "ana", "camera")
    send(stage, "gaze", "ana", **angles)
    stage.step(0.4)
    for frame in frames_of(stage, 3, 7):
        pose = meet_lens(frame, Camera((2, 2, 2), (0, 1, 0))).pose
        body = Rotation.from_euler("Y", frame.figures[0].heading, degrees=True)
        turns = body.inv() * Rotation.from_quat(pose.rotations[0, [JOINT["head"], *EYES]])
        of_head, *of_eyes = turns.as_euler("YXZ", degrees=True) * (1, -1, -1)
        assert of_head == pytest.approx(head, abs=1e-6)
        assert np.allclose(np.array(of_eyes)[:, :2], gaze or head[:2], atol=1e-6)


def test_without_idle_movement_a_character_who_shows_nothing_keeps_quite_still():
    stage = Stage.load({"staging": "natural", "models": {"idle": False, "gaze": "none"}, "cast": {"ana": {}}})
    frames = frames_of(stage, 20, 3)
    assert np.ptp([each.pose.positions for each in frames], axis=0).max() < 1e-6
    assert not np.any([each.faces for each in frames])


def test_they_survive_a_snapshot_and_a_recording(tmp_path):
    stage = Stage.load(PAIR)
    with recorded(stage._performance, tmp_path / "take.jsonl"):
        send(stage, "action_units", "ana", units=[6, 12], side="left", at=0.25, onset=2, over_emotion=True)
        send(stage, "express", "ana", face="sad", body="angry", onset=1.5, apex=0.1, offset=2)
        send(stage, "gaze", "ben", head_yaw=-20, gaze_pitch=10, delay=1.2, onset=1)
        stage.step(1)
        twin = Stage.restore(stage.snapshot())
        stage.step(1)
    twin.step(1)
    playback = Playback(read_recording(tmp_path / "take.jsonl"))
    playback.seek(2)
    for other in (frame_of(twin), playback.frame_without_springs()):
        assert np.allclose(other.faces, frame_of(stage).faces)
        assert np.allclose(other.pose.rotations, frame_of(stage).pose.rotations)
    assert units_of(stage)["L6"] > 0.8


def test_the_stored_snapshot_and_recording_keep_their_units_angles_and_emotions():
    stage = Stage.restore((FIXTURES / "snapshot-format-2-exact.json.gz").read_bytes())
    stage.step(9.5)
    playback = Playback(read_recording(FIXTURES / "recording-format-1-exact.jsonl"))
    playback.seek(10.5)  # This is past the snapshot that the recording holds.
    for frame in (frame_of(stage), playback.frame_without_springs()):
        ana, ben = levels_in(frame.faces)
        assert ana[:, [UNITS.index(6), UNITS.index(12)]] == pytest.approx(np.array([[1, 0.6], [0, 0.6]]), abs=1e-6)
        assert ben[:, UNITS.index(12)].min() > 0.5
        body = Rotation.from_euler("Y", frame.figures[0].heading, degrees=True)
        turns = body.inv() * Rotation.from_quat(frame.pose.rotations[0, [JOINT["head"], *EYES]])
        assert turns.as_euler("YXZ", degrees=True)[:, 0] == pytest.approx([30, 10, 10], abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("action_units", {"units": 46}, "cannot show unit 46 (wink); the nearest is L43 or R43"),
        ("action_units", {"units": 3}, "cannot show unit 3; choose from 1, 2, 4"),
        ("action_units", {"units": "61"}, "send a `gaze` event"),
        ("action_units", {"units": "12+25", "side": "left"}, "unit 25 (lips part) only on both sides"),
        ("action_units", {"units": "12+L15"}, "12 and 15 undo each other"),
        ("action_units", {"units": "12+L12"}, "twice"),
        ("action_units", {"units": "1 2"}, "'1 2' is not an action unit"),
        ("action_units", {"units": []}, "is not an action unit"),
        ("action_units", {"units": 1.2}, "should be the numbers of action units"),
        ("express", {"body": "angre"}, "body: "),
        ("gaze", {"gaze_yaw": 20, "head_yaw": -20}, "gaze_yaw: needs the eyes to turn 40 degrees"),
        ("gaze", {"gaze_pitch": -30}, "gaze_pitch: needs"),
        ("gaze", {"gaze_yaw": 35, "head_roll": 30, "gaze_pitch": 15}, "gaze_pitch: needs"),
    ],
    ids=str,
)
def test_what_cannot_be_shown_is_refused(kind, fields, message):
    with pytest.raises(GreenroomError, match=re.escape(message)):
        send(Stage.load(PAIR), kind, "ana", **fields)


def test_the_manual_lists_the_units_that_can_and_cannot_be_shown():
    known = action_units()
    for number, unit in known.units.items():
        others = sorted({*unit.excludes, *(n for n, each in known.units.items() if number in each.excludes)})
        sides = "Yes" if has_sides(number) else "No"
        assert f"| {number} | {unit.name} | {sides} | {', '.join(map(str, others))} |" in MANUAL
    for number, unit in known.missing.items():
        assert f"| {number} | {unit.name} | {unit.instead or ''} |" in MANUAL
    assert len(re.findall(r"(?m)^\| \d", MANUAL)) == len(known.units) + len(known.missing)


def test_the_manual_says_which_units_each_emotion_uses():
    table = dict(re.findall(r"(?m)^\| `(\w+)` \| ([0-9LR][^|]*) \|", MANUAL))
    stage, measured = Stage.load({"models": {"idle": False}, "cast": {"ana": {}}}), {}
    for emotion in faces().emotions:
        send(stage, "express", "ana", face=emotion, onset=0)
        stage.step(0.1)
        shown, terms = units_of(stage), []
        for unit in UNITS:
            left, right = (" ABCDE"[int(5 * shown.get(f"{side}{unit}", 0) + 0.5)] for side in "LR")
            sides = {"": left} if left == right else {"L": left, "R": right}
            terms += [f"{side}{unit}{letter}" for side, letter in sides.items() if letter > "A"]
        measured[emotion] = " + ".join(terms)
    assert table == measured
