"""Lines that come a piece at a time."""

import pytest

from greenroom import GreenroomError
from greenroom.base import limits
from greenroom.content.animation.faces import FACE
from staging import cast, felt, of, send, stage_of
from tones import audio, tone

PAIR = cast("a", "b")
TEXT = "Hello there, how are you doing on this fine day?"


def lines_told(stage):
    return [each for each in stage.notices() if each["type"].startswith("line")]


def mouth(stage, seconds):
    opening = []
    for _ in range(round(seconds * 50)):
        stage.step(0.02)
        opening.append(stage._performance.frame().faces[0, FACE["mouth_open"]])
    return opening


def test_pieces_make_one_line_that_lasts_as_long_as_the_whole_would():
    stage = stage_of(PAIR)
    send(stage, "say", "b", text=TEXT, id="whole")
    send(stage, "say", "a", open=True, id="pieces")
    for start in range(0, len(TEXT), 3):
        send(stage, "more", "a", text=TEXT[start : start + 3], end=start + 3 >= len(TEXT))
    stage.step(9)
    _, _, whole, pieces = lines_told(stage)
    assert (pieces["time"], pieces["text"], pieces["spoken"]) == (whole["time"], TEXT, TEXT)


def test_the_mouth_moves_at_the_first_piece_and_rests_until_the_next():
    stage = stage_of(PAIR)
    send(stage, "say", "a", text="Ha", open=True)
    assert max(mouth(stage, 0.3)) > 0.2
    stage.step(0.5)
    assert max(mouth(stage, 0.5)) < 0.05
    send(stage, "more", "a", text="llo")
    assert max(mouth(stage, 0.4)) > 0.2
    assert stage._performance.frame().figures[0].speech.text == "Hallo"


def test_an_open_line_keeps_the_floor_until_its_sender_has_been_quiet_too_long():
    stage = stage_of("take_turns = true\n" + PAIR)
    send(stage, "say", "a", text="Well", open=True)
    send(stage, "say", "b", text="Yes?")
    stage.step(limits.QUIET_SECONDS)
    assert [of(stage, name)["speaking"] for name in "ab"] == [True, False]
    stage.step(2)
    assert [(each["type"], each["character"]) for each in lines_told(stage)[1:]] == [
        ("line_ended", "a"),
        ("line_began", "b"),
    ]
    with pytest.raises(GreenroomError, match="no open line"):
        send(stage, "more", "a", text=" then")


def test_feeling_follows_the_sentences_as_they_are_said_unless_the_line_has_its_own():
    stage = stage_of(PAIR)
    for name, own in (("a", {}), ("b", {"emotion": "pride"})):
        send(stage, "say", name, text="I am so happy to see you all here today! But now I am ve", open=True, **own)
        send(stage, "more", name, text="ry sad and lonely.", end=True)
    stage.step(1.5)
    assert [of(stage, name)["shown"]["emotion"] for name in "ab"] == ["joy", "pride"]
    stage.step(3)
    assert [of(stage, name)["shown"]["emotion"] for name in "ab"] == ["sadness", "pride"]


def test_tags_are_acted_on_their_words_and_never_shown():
    stage = stage_of(PAIR)
    send(stage, "say", "a", text="[hap", open=True, tags=True)
    for piece in ("py] I hate **all** of this so much. *sig", "hs* Well, that is that. [sad]"):
        send(stage, "more", "a", text=piece)
    send(stage, "more", "a", end=True)
    stage.step(1.5)
    assert (of(stage, "a")["shown"]["emotion"], felt(stage, "a", "sadness")) == ("joy", 0)
    stage.step(1)
    assert of(stage, "a")["clips"]["torso"] == "sigh"
    stage.step(3)
    assert of(stage, "a")["shown"]["emotion"] == "sadness"
    assert lines_told(stage)[-1]["text"] == "I hate all of this so much. Well, that is that."


def test_a_piece_after_a_cancel_is_refused_and_the_next_line_is_kept():
    stage = stage_of(PAIR)
    send(stage, "say", "a", text=TEXT, open=True, id=1)
    stage.step(1.2)
    send(stage, "cancel", "a")
    with pytest.raises(GreenroomError, match="no open line"):
        send(stage, "more", "a", text="stale")
    send(stage, "say", "a", text="Sor", open=True, id=2)
    send(stage, "more", "a", text="ry.", end=True)
    stage.step(3)
    ended = [(each["interrupted"], each["spoken"]) for each in lines_told(stage) if each["type"] == "line_ended"]
    assert ended == [(True, "Hello there, how"), (False, "Sorry.")]


def test_chunks_that_come_in_real_time_play_without_a_gap():
    stage = stage_of(PAIR)
    send(stage, "say", "a", open=True)
    stage.step(0.03)
    for _ in range(30):
        send(stage, "more", "a", audio=audio(tone(0.04)))
        stage.step(0.04)
    sounds = stage._performance.simulation.lines.speaking["a"].pieces.sounds
    assert [each.start - sounds[0].start for each in sounds] == pytest.approx([0.04 * n for n in range(len(sounds))])


def test_text_that_runs_ahead_of_its_sound_is_not_counted_as_spoken():
    stage = stage_of(PAIR)
    send(stage, "say", "a", text=TEXT, open=True, audio=audio(tone(0.7)))
    stage.step(5)
    send(stage, "cancel", "a")
    stage.step(0.1)
    assert lines_told(stage)[-1]["spoken"] in ("Hello", "Hello there,", "Hello there, how")


def test_a_line_and_the_waiting_sound_have_limits(monkeypatch):
    monkeypatch.setattr(limits, "WAITING_SOUND_BYTES", 150_000)
    stage = stage_of("detection = false\n" + PAIR)
    send(stage, "say", "a", open=True, audio=audio(tone(2)))
    for _ in range(2):
        with pytest.raises(GreenroomError, match="audio: takes the sound that is waiting past the limit"):
            send(stage, "more", "a", audio=audio(tone(2)))
        stage.step(1)
    stage.step(3)
    send(stage, "more", "a", audio=audio(tone(2)))
    for _ in range(limits.STREAMED_CHARACTERS // 2000):
        send(stage, "more", "a", text="word " * 400)
    with pytest.raises(GreenroomError, match="limit of 20,000 characters"):
        send(stage, "more", "a", text="x")
    monkeypatch.setattr(limits, "STREAMED_TIMINGS", 3)
    send(stage, "more", "a", visemes=[[0, "aa"], [0.1, "rest"]])
    with pytest.raises(GreenroomError, match="limit of 3 visemes"):
        send(stage, "more", "a", visemes=[[0, "aa"], [0.1, "rest"]])
