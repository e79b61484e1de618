import numpy as np
import pytest

from gesturing import made
from greenroom import GreenroomError, Stage
from greenroom.content.animation.clips import built_in_clips
from greenroom.content.animation.gestures import STROKE
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from greenroom.motion.clips.strokes import stroke_of
from staging import cast, feel, film, of, send, stage_of

ROOM = 'staging = "natural"\ndetection = false\nset = "living_room"\n' + cast("Ana", "Ben", "Will")
STORY = (
    "Last summer we rented a narrow boat and drifted along the canal for three weeks, but the engine failed near "
    "Oxford. My brother repaired everything with string, and you never saw a prouder mechanic. Honestly, the whole "
    "holiday became a lesson in patience, weather and cheap sandwiches."
)


def gestures_for(text, stage=None, seconds=5):
    stage = stage or stage_of(ROOM)
    send(stage, "say", "Ana", text=text, to="Ben")
    return {(text.split()[word], name, each.target) for (word, name), each in made(stage, "Ana", seconds).items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No, that one is broken.", ("No,", "shake", None)),
        ("Yes", ("Yes", "nod", None)),
        ("Hello there!", ("Hello", "wave", None)),
        ("That letter was meant for me.", ("me.", "me", None)),
        ("The choice is yours.", ("yours.", "you", "Ben")),
        ("It was all Will's idea.", ("Will's", "point", "Will")),
        ("Somebody has opened the window again.", ("window", "point", None)),
        ("The soup is cheap but tasty.", ("but", "contrast", None)),
        ("Tell us, where has it gone?", ("where", "question", None)),
        ("Honestly, I don\u2019t know.", ("know.", "shrug", None)),
    ],
)
def test_words_call_for_their_gestures(text, expected):
    assert expected in gestures_for(text)


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("Absolutely not.", "nod"),
        ("That is not very good.", "nod"),
        ("Right now it rains.", "nod"),
        ("Tomorrow it will rain.", "point"),
        ("Every room needs a window.", "point"),
    ],
)
def test_words_that_mean_something_else_here_do_not(text, unwanted):
    assert unwanted not in {name for _, name, _ in gestures_for(text)}


def test_you_is_the_unseen_user_who_makes_no_gestures():
    stage = stage_of('staging = "natural"\n[cast.Ana]\n[cast.user]\nunseen = true\n')
    send(stage, "say", "user", text="No, that was meant for me.")
    assert not made(stage, "user", 3)
    send(stage, "say", "Ana", text="The choice is yours.")
    assert made(stage, "Ana", 3)[3, "you"].target == "user"


def test_a_prop_is_shown_by_its_holder_and_pointed_at_by_others():
    stage = stage_of(ROOM)
    send(stage, "hold", "Ana", prop="book")
    send(stage, "hold", "Will", prop="cup")
    found = gestures_for("Somebody stained this book and then hid behind that cup.", stage)
    assert {("book", "show", None), ("cup.", "point", "Will")} <= found


@pytest.mark.parametrize("scene", [ROOM.replace("natural", "tableau"), ROOM + "[models]\ngestures = false\n"])
def test_a_tableau_and_the_switch_leave_words_alone(scene):
    assert not gestures_for("No, that was meant for me.", stage_of(scene))


def test_the_sad_and_the_shy_gesture_less_and_smaller_than_the_angry_and_the_outgoing():
    def measured(emotion, extraversion):
        scene = ROOM.replace("[cast.Ana]\n", f"[cast.Ana]\npersonality = {{ extraversion = {extraversion} }}\n")
        stage = stage_of(scene)
        if emotion:
            feel(stage, "Ana", emotion)
        send(stage, "say", "Ana", text=STORY, to="Ben")
        found = made(stage, "Ana", 20).values()
        return np.array([len(found), np.mean([each.amount for each in found])])

    sad, angry, shy, outgoing = measured("sadness", 0), measured("anger", 0), measured(None, -1), measured(None, 1)
    assert (angry > 1.4 * sad).all()
    assert (outgoing > 1.4 * shy).all()
    assert angry[0] < len(STORY.split()) / 2


def in_pieces(stage, text):
    send(stage, "say", "Ana", text="", open=True)
    for number, first in enumerate(range(0, len(text), 4)):
        send(stage, "more", "Ana", text=text[first : first + 4], at=0.1 * number, end=first + 4 >= len(text))


@pytest.mark.parametrize(
    "say",
    [
        lambda stage, text: send(stage, "say", "Ana", text=text),
        lambda stage, text: send(stage, "say", "Ana", text=text, word_times=[0, 0.3, 0.9, 1.2, 1.7, 2.33]),
        in_pieces,
    ],
)
def test_the_hand_reaches_the_chest_just_before_the_word_me(say):
    stage = stage_of(ROOM)
    say(stage, "And that would be for me.")
    stage.step(1)
    line = stage._performance.simulation.lines.speaking["Ana"]
    spoken = line.began / 10 + line.word_times()[-1]
    joints = film(stage, spoken - 0.7, rate=50)[0][:, 0]
    hands = joints[:, [JOINT["leftIndexProximal"], JOINT["rightIndexProximal"]]]
    away = q.length(hands - joints[:, None, JOINT["upperChest"]]).min(1)
    assert spoken - 0.2 <= 1 + (np.argmax(away < away.min() + 0.002) + 1) / 50 <= spoken


def test_a_first_word_that_is_not_whole_yet_is_not_taken_for_no():
    stage = stage_of(ROOM)
    send(stage, "say", "Ana", text="No", open=True)
    send(stage, "more", "Ana", text="rmally it works.", end=True, at=0.3)
    assert "shake" not in {name for _, name in made(stage, "Ana", 2)}


def test_a_line_with_sound_and_no_text_has_beats_on_its_stresses():
    stage = stage_of(ROOM)
    shapes = [[at * 0.8 + after, shape] for at in range(6) for after, shape in ((0, "nn"), (0.3, "aa"), (0.6, "rest"))]
    send(stage, "say", "Ana", text="", open=True, visemes=shapes)
    beats = made(stage, "Ana", 4.5).values()
    line = stage._performance.simulation.lines.speaking["Ana"]
    assert len(beats) >= 2
    assert all(0 <= line.began / 10 + line.pieces.stresses[each.word] - each.times[STROKE] <= 0.2 for each in beats)


def test_the_hand_stays_up_between_close_gestures():
    stage = stage_of(ROOM)
    send(stage, "say", "Ana", text="It was me, then Will.", word_times=[0, 0.4, 1, 2, 2.5])
    stage.step(1.2)
    first, second = (each for each in stage._performance.simulation.gestures["Ana"] if each.name in ("me", "point"))
    side = ("left", "right")[second.sides[0]]
    heights = film(stage, 1.4, rate=20)[0][:, 0, JOINT[f"{side}Hand"], 1]
    assert first.sides == second.sides
    assert heights.min() > min(heights[0], heights[-1]) - 0.05


def test_a_cancel_ends_them_and_a_clip_that_is_asked_for_keeps_the_hands():
    cancelled, asked = stage_of(ROOM), stage_of(ROOM)
    for stage in (cancelled, asked):
        send(stage, "say", "Ana", text="That letter was meant for me, and for nobody else.")
        stage.step(1.3)
        assert of(stage, "Ana")["clips"]["arms"] == "me"
    send(cancelled, "cancel", "Ana")
    send(asked, "gesture", "Ana", clip="akimbo", seconds=5)
    assert not made(cancelled, "Ana", 3)
    assert {name for _, name in made(asked, "Ana", 3)} <= {"nod", "shake", "tilt"}


@pytest.mark.slow
def test_a_snapshot_at_any_moment_goes_on_to_the_same_gestures():
    stage = stage_of(ROOM)
    send(stage, "say", "Ana", text=STORY[:70])
    in_pieces(stage, STORY[:150])
    for _ in range(12):
        restored = Stage.restore(stage.snapshot())
        np.testing.assert_array_equal(film(stage, 1.2, rate=5)[0], film(restored, 1.2, rate=5)[0])


@pytest.mark.parametrize(("clip", "stroke"), [("nod", 0.75), ("point", 0.6), ("hand_on_heart", 0)])
def test_a_clips_stroke_is_the_end_of_its_first_quick_movement(clip, stroke):
    assert stroke_of(built_in_clips()[clip]) == stroke


def test_a_clip_lands_the_stroke_that_it_gives_on_its_word(tmp_path):
    keys = "keys = [{ time = 0 }, { time = 1.2 }, { time = 1.5, head = [18, 0, 0] }, { time = 1.8, head = [0, 0, 0] }]"
    (tmp_path / "scene.toml").write_text('[cast.a]\n[clips.dip]\nfile = "dip.toml"\n[models]\ngaze = "none"\n')
    (tmp_path / "dip.toml").write_text(f'part = "head"\nseconds = 3\nstroke = 3\n{keys}')
    with pytest.raises(GreenroomError, match="before the clip ends"):
        Stage.load(tmp_path / "scene.toml")
    (tmp_path / "dip.toml").write_text(f'part = "head"\nseconds = 3\nstroke = 1.5\n{keys}')
    stage = Stage.load(tmp_path / "scene.toml")
    send(stage, "say", "a", text="a b c d", word_times=[0, 1, 2.44, 4], id="line")
    send(stage, "gesture", "a", clip="dip", during="line", word=2)
    lowest = q.rotate(film(stage, 3.5, rate=50)[1][:, 0, JOINT["head"]], q.Z)[:, 1].argmin()
    assert -0.2 <= (lowest + 1) / 50 - (0.1 + 2.44) <= 0
