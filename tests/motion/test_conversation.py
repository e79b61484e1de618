import numpy as np
import pytest

from greenroom import GreenroomError
from greenroom.content.animation.clips import clip_sets
from greenroom.content.animation.faces import FACE
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from greenroom.motion.pose import buffers
from greenroom.motion.pose.speech import Utterance, perform_lines
from staging import cast, feel, film, look, of, send, stage_of


def spoken(text, seconds=3.0, visemes=()):
    times = np.arange(0, seconds, 0.02)
    *_, speaking = buffers.allocate(len(times))
    for row, time in enumerate(times):
        perform_lines({row: Utterance(text, 0, seconds, visemes)}, time, speaking)
    return times, speaking.mouth, speaking.beat


def test_the_mouth_follows_the_sounds_of_the_text():
    wide, pursed, closed = (spoken(text)[1].mean(0) for text in ("ah la la", "ooh woo woo", "mm bmp mm"))
    assert wide[FACE["mouth_open"]] > 3 * closed[FACE["mouth_open"]]
    assert pursed[FACE["pucker"]] > 3 * wide[FACE["pucker"]]
    assert closed[FACE["press"]] > 3 * wide[FACE["press"]]


@pytest.mark.parametrize("text", ["\u4f60\u597d\uff0c\u4e16\u754c", "12345", "\u041f\u0440\u0438\u0432\u0435\u0442"])
def test_the_mouth_moves_for_any_script(text):
    assert np.ptp(spoken(text)[1][:, FACE["mouth_open"]]) > 0.15


def test_the_beat_falls_on_the_stressed_word():
    def stress(text):
        times, _, beats = spoken(text, 2.6)
        return times[beats.argmax()]

    assert stress("and NEVER as it is to be so") < 0.8
    assert stress("and as it is to be so NEVER") > 1.7


def test_viseme_timings_replace_the_spelling_and_set_the_lines_length():
    visemes = ((0.0, "mbp"), (1.0, "aa"), (2.0, "ou"), (2.5, "rest"))
    times, mouths, _ = spoken("ignored", 2.8, visemes)
    opening = mouths[:, FACE["mouth_open"]]
    assert opening[times < 0.9].max() < 0.05 < 0.4 < opening[(times > 1.1) & (times < 1.9)].min()
    stage = stage_of(cast("a"))
    send(stage, "say", "a", text="Hi", visemes=[list(each) for each in visemes])
    stage.step(2.7)
    assert of(stage, "a")["speaking"]
    stage.step(0.3)
    assert not of(stage, "a")["speaking"]


@pytest.mark.parametrize(("visemes", "reason"), [([[0, "ah"]], "unknown viseme"), ([[1, "aa"], [0, "ee"]], "in order")])
def test_bad_viseme_timings_are_refused(visemes, reason):
    with pytest.raises(GreenroomError, match=reason):
        send(stage_of(cast("a")), "say", "a", text="Hi", visemes=visemes)


def test_a_speaker_keeps_its_smile_while_its_mouth_moves():
    stage = stage_of(cast("a"))
    send(stage, "say", "a", text="What a marvellous morning", emotion="joy", seconds=6)
    stage.step(1)
    faces = np.array([(stage.step(0.05), stage._performance.frame().faces[0])[1] for _ in range(60)])
    assert faces[:, FACE["smile"]].min() > 0.4
    assert np.ptp(faces[:, FACE["mouth_open"]]) > 0.3


@pytest.mark.parametrize(("emotion", "family"), [("neutral", "neutral"), ("hate", "anger"), ("shame", "sadness")])
def test_a_speaker_gestures_in_the_manner_of_its_emotion(emotion, family):
    stage = stage_of(cast("a", "b"))
    look(stage, "a", "b")
    send(stage, "say", "a", text="Listen to what I have to say about it", emotion=emotion, seconds=8)
    stage.step(3)
    assert of(stage, "a")["clips"]["arms"] in clip_sets().speaking[family].arms


def test_listeners_nod_lean_and_shift():
    stage = stage_of(cast("a", "b", "c"))
    send(stage, "say", "a", text="It is a long story", seconds=60)
    clips = {clip for _ in range(60) for clip in (stage.step(1), of(stage, "b")["clips"])[1].values()}
    assert clips >= {"nod", "lean_in", "shift_weight"}


@pytest.mark.parametrize("x", [-2.0, -0.6, 0.8, 2.5])
def test_pointing_aims_at_the_focus_with_the_nearer_arm(x):
    stage = stage_of(f"[cast.a]\nposition = [0, 0]\nfacing = 0\n[cast.b]\nposition = [{x}, 1.5]")
    look(stage, "a", "b")
    feel(stage, "a", "neutral")
    send(stage, "gesture", "a", clip="point")
    positions = film(stage, 1.8, rate=10)[0][-1]
    side = "left" if x > 0 else "right"
    shoulder = positions[0, JOINT[side + "UpperArm"]]
    arm = q.unit(positions[0, JOINT[side + "IndexDistal"]] - shoulder)
    assert np.degrees(np.arccos(q.dot(arm, q.unit(positions[1, JOINT["neck"]] - shoulder)))) < 12
