"""A character keeps to sound that another program plays."""

import numpy as np
import pytest

from greenroom import GreenroomError
from greenroom.content.protocol.wav_files import Wav
from greenroom.stage.calls.call import Call
from greenroom.stage.calls.cues import Attending, Finished, Heard, Interrupted, Voice, Words
from greenroom.stage.calls.setting import load_setting
from greenroom.stage.frames.line_sound import placed
from tones import hums_and_pauses

RATE, CLOCK = 8000, 5000.013  # The caller's clock starts anywhere.


class Caller:
    def __init__(self, scene=None):
        self.call, self.time, self.notices, self.placed = Call(load_setting(scene, None)), CLOCK, [], {}
        self.call.performance.listeners.append(self.notices.extend)
        self.wait(0.5)

    def wait(self, seconds, *cues, step=1 / 15):
        for _ in range(round(seconds / step)):
            self.time += step
            self.call.run_to(self.time, cues)
            cues = ()
            for line in self.call.performance.simulation.lines.speaking.values():
                self.placed |= {round(start + self.call.origin, 6): sound for start, sound in placed(line)}
        return self.call.performance.state()["characters"]["nora"]

    def lines(self, kind="line_ended"):
        return [each for each in self.notices if each["type"] == kind and each["character"] == "nora"]


def voices(start, pcm, seconds=0.1):
    size = 2 * round(seconds * RATE)
    return [Voice(start + at / 2 / RATE, pcm[at : at + size], RATE, 1) for at in range(0, len(pcm), size)]


def stamped(start, seconds, chunk):
    """Each sample says when it should play, in milliseconds."""
    moments = 1000 * (start - CLOCK + np.arange(round(seconds * RATE)) / RATE)
    return voices(start, moments.round().astype("<i2").tobytes(), chunk)


def hum(start, seconds):
    return voices(start, hums_and_pauses([0.3, 0.1] * round(seconds / 0.4), RATE))


@pytest.mark.slow
@pytest.mark.parametrize("step", [1 / 30, 1 / 15, 0.35])
@pytest.mark.parametrize("delay", [0.2, 0.03, -0.25], ids=["in time", "nearly late", "late"])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_every_sample_lies_where_the_caller_plays_it(step, delay, is_streamed):
    caller = Caller()
    for is_finished in (False, True, True):
        coming = stamped(caller.time + delay, 1.5, 0.02)
        while coming:
            count = sum(not is_streamed or each.start < caller.time + max(delay, 0.2) + step for each in coming)
            caller.wait(step, *coming[:count], *[Finished()] * (is_finished and count == len(coming)), step=step)
            coming = coming[count:]
        caller.wait(0.7 if is_streamed else 2.1, step=step)
    followed = 0
    for start, sound in caller.placed.items():
        samples = np.frombuffer(Wav.read(sound.wav).data, "<i2")
        errors = samples - 1000 * (start - CLOCK + np.arange(len(samples)) / RATE)
        assert np.abs(errors[samples > 0]).max(initial=0) < 3
        followed += (samples > 0).sum() / RATE
    assert followed > 3 * (1.5 - 0.2 + min(delay, 0))


def test_a_reply_that_follows_at_once_joins_the_line():
    caller = Caller()
    first = hum(caller.time + 0.2, 2.4)
    caller.wait(0.5, Words("One. "), *first, Finished())
    caller.wait(4, Words("Two. "), *hum(first[-1].end, 0.8), Finished())
    assert [(each["spoken"].strip(), each["to"]) for each in caller.lines()] == [("One. Two.", "you")]


@pytest.mark.parametrize("when", ["before", "just after", "well after"])
def test_the_words_give_the_feeling_whenever_they_come(when):
    caller = Caller()
    sound, words = hum(caller.time + 0.2, 8), Words("I am so sad and lonely. ", may_be_late=when != "before")
    caller.wait(0.4, *{"before": [words, *sound], "just after": [*sound, words], "well after": sound}[when])
    nora = caller.wait(1, *[words] * (when == "well after"), Finished())
    assert (nora["speaking"], nora["shown"]["emotion"]) == (True, "sadness")


def test_words_that_never_get_their_sound_are_left_out():
    caller = Caller()
    caller.wait(2, Words("Said. "), *hum(caller.time + 0.2, 0.8), Words("Unsaid. "), Finished())
    caller.wait(2, Words("Next. "), *hum(caller.time + 0.2, 0.8), Finished())
    assert [each["text"].strip() for each in caller.lines()] == ["Said.", "Next."]


def test_the_mouth_follows_a_sound_whose_words_are_refused():
    caller = Caller()
    assert caller.wait(0.5, Words("\ud800"), *hum(caller.time + 0.2, 0.8))["speaking"]


def test_an_interruption_ends_the_line_and_the_next_reply_has_none_of_it():
    caller = Caller()
    assert caller.wait(0.6, Words("First. "), *hum(caller.time + 0.2, 8), Words("Unsaid. "))["speaking"]
    nora = caller.wait(0.2, Interrupted(), Attending("listening"))
    assert (nora["speaking"], nora["activity"]) == (False, "listening")
    caller.wait(2, Words("Second. "), *hum(caller.time + 0.2, 0.8), Finished())
    assert [(each["text"].strip(), each["interrupted"]) for each in caller.lines()] == [
        ("First.", True),
        ("Second.", False),
    ]


def test_thinking_lasts_until_the_reply_or_until_none_is_likely():
    caller = Caller()
    assert caller.wait(2, Attending("thinking"), Words("Well. "))["activity"] == "thinking"
    assert "activity" not in caller.wait(1.5, *hum(caller.time + 0.2, 0.4), Finished())
    assert caller.wait(10, Attending("thinking"), step=1)["activity"] == "thinking"
    assert "activity" not in caller.wait(12, step=1)


def test_a_line_ends_though_nobody_says_that_the_reply_has_finished():
    caller = Caller()
    assert not caller.wait(5, *hum(caller.time + 0.2, 0.8))["speaking"]
    assert len(caller.lines()) == 1


def test_the_users_words_are_responded_to_and_do_not_hold_up_the_reply():
    caller = Caller({"take_turns": True, "default_relationship": "friend", "cast": {"nora": {}}})
    assert caller.wait(0.4, Heard("I am so sad and lonely."), *hum(caller.time + 0.2, 0.4), Finished())["speaking"]
    assert caller.wait(2)["felt"].keys() & {"sadness", "pity"}


def test_the_user_is_the_scenes_own_or_gets_a_free_name():
    assert load_setting({"cast": {"me": {"unseen": True}, "a": {}, "B": {}}}, "b").character == "B"
    assert load_setting({"cast": {"me": {"unseen": True}, "a": {}}}, None).user == "me"
    assert load_setting({"cast": {"You": {}}}, None).user == "you1"
    with pytest.raises(GreenroomError, match="nobody to show"):
        load_setting({"cast": {"me": {"unseen": True}}}, None)
