import numpy as np
import pytest

from gesturing import perform
from greenroom import GreenroomError, Stage
from greenroom.content.animation.gestures import STROKE, gesture_shapes
from greenroom.content.protocol.timed_acting import EndGestures
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from pose_measures import fastest
from staging import cast, feel, film, of, send, stage_of

ALONE = "[cast.a]\nposition = [0, 0]\nfacing = 0\n"
NAMES = list(gesture_shapes())


def assert_smooth(rotations):
    trunk, limb = fastest(rotations)
    assert trunk[0] <= 7.5, trunk  # A shake may add to a turn of the gaze.
    assert limb[0] <= 20, limb


def test_a_nod_is_deepest_at_its_stroke_between_two_ticks_and_repeats():
    nodding, still = stage_of(ALONE), stage_of(ALONE)
    times = perform(nodding, "a", "nod", 0.53, repetitions=3)
    down = [q.rotate(film(each, 3, rate=100)[1][:, 0, JOINT["head"]], q.Z)[:, 1] for each in (still, nodding)]
    dip = down[0] - down[1]
    peaks = [at for at in range(1, len(dip) - 1) if dip[at - 1] < dip[at] > max(dip[at + 1], 0.1)]
    assert len(peaks) == 3
    assert (peaks[0] + 1) / 100 == pytest.approx(times[STROKE], abs=0.02)
    assert np.abs(dip[-10:]).max() < 1e-6


@pytest.mark.parametrize(
    ("target", "hands", "sides"),
    [((3, 1.2, 1), None, ["left"]), ((-2, 2.5, 2), None, ["right"]), ((0.5, 0.2, 3), "both", ["left", "right"])],
)
def test_a_pointing_arm_is_aimed_at_its_target(target, hands, sides):
    stage = stage_of(ALONE)
    stage.step(perform(stage, "a", "point", 0.2, target=target, hands=hands)[STROKE])
    joints = stage.pose().positions[0]
    for side in sides:
        shoulder, hand = joints[JOINT[f"{side}UpperArm"]], joints[JOINT[f"{side}Hand"]]
        assert np.degrees(np.arccos(q.dot(q.unit(hand - shoulder), q.unit(target - shoulder)))) < 10


def test_a_finger_stops_short_of_someone_near():
    stage = stage_of(ALONE + "[cast.b]\nposition = [0.6, 0.35]\n")
    stage.step(perform(stage, "a", "point", 0.2, target="b", amount=1)[STROKE])
    joints = stage.pose().positions
    assert q.length(joints[0, JOINT["leftIndexDistal"], ::2] - joints[1, JOINT["upperChest"], ::2]) > 0.16


def test_the_state_names_a_gesture_until_it_is_ended():
    stage = stage_of(ALONE)
    perform(stage, "a", "wave", 0.5, repetitions=5)
    perform(stage, "a", "shake", 2)
    named = []
    for _ in range(6):
        stage.step(0.4)
        named.append({"wave", "shake"} & set(of(stage, "a")["clips"].values()))
        if len(named) == 3:
            stage._performance.send(EndGestures(type="end_gestures", character="a"))
    assert named == [set(), {"wave"}, {"wave"}, set(), set(), set()]


def test_a_hand_that_holds_something_leaves_gestures_to_the_other():
    stage = stage_of(ALONE)
    send(stage, "hold", "a", prop="cup")
    stage.step(perform(stage, "a", "wave", 1)[STROKE])
    heights = stage.pose().positions[0, :, 1]
    assert heights[JOINT["rightHand"]] > heights[JOINT["leftHand"]] + 0.15


def test_an_unknown_gesture_is_refused_and_no_program_can_send_one():
    stage = stage_of(ALONE)
    with pytest.raises(GreenroomError, match="unknown gesture"):
        perform(stage, "a", "wink", 1, times=range(7))
    with pytest.raises(GreenroomError, match="unknown event type"):
        send(stage, "timed_gesture", "a", gesture="nod", times=list(range(7)))


def test_a_gesture_goes_on_through_a_snapshot_and_the_exit_of_its_target():
    stage = stage_of(cast("a", "b"))
    perform(stage, "a", "point", 0.2, target="b")
    send(stage, "leave", "b", at=0.6)
    stage.step(0.45)
    restored = Stage.restore(stage.snapshot())
    for each in (stage, restored):
        each.step(1)
    np.testing.assert_array_equal(stage.pose().positions, restored.pose().positions)
    assert of(restored, "a")["clips"]["arms"] == "point"


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["standing", "table", "walking", "touching"])
@pytest.mark.thorough
def test_gestures_that_overlap_or_are_cut_short_or_have_no_time_never_jump(setting):
    names, choices = ["a", "b", "c", "d"], np.random.default_rng(1)
    stage = stage_of(("table = true\n" if setting == "table" else "") + cast(*names))
    send(stage, "hold", "d", prop="phone")
    feel(stage, "c", "sadness")
    if setting == "walking":
        send(stage, "move", "a", to=[5, 4])
        send(stage, "move", "d", to=[-5, 3])
    if setting == "touching":
        send(stage, "interact", "a", action="handshake", **{"with": "b"})
    for name in names:
        for number, gesture in enumerate(choices.permutation(NAMES).tolist()):
            times = [0] * 7 if number % 6 == 5 else None
            perform(stage, name, gesture, 0.2 + 0.73 * number, times, amount=0.8, target="b" if name == "a" else "a")
    send(stage, "cancel", "b", at=4.4)
    assert_smooth(film(stage, 12)[1])
