"""The mouth follows a line's own sound. The speech is by Piper's voice cori, which the model was not fitted to."""

import json

import numpy as np
import pytest

from greenroom import Stage
from greenroom.content.protocol.events import dump_event, parse_event
from greenroom.content.protocol.sounds import read_sound
from mouth_measures import by_loudness, by_model, likeness, shapes_at
from places import ROOT
from staging import cast, send, stage_of
from tones import audio, in_chunks, sounded, tone

RATE = 16_000
FILE = ROOT / "tests" / "fixtures" / "speech" / "cori.wav"
SPEECH = read_sound(FILE).samples(RATE)
TEXT, VISEMES, WORD_TIMES = json.loads(FILE.with_suffix(".json").read_text()).values()


def measured(visemes):
    return likeness([visemes], [VISEMES], [len(SPEECH) / RATE])


def hiss(seconds, level):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE))


@pytest.mark.parametrize(("gain", "seconds"), [(1, None), (1, 0.02), (0.03, 0.04), (2, 0.1)])
def test_it_beats_loudness_alone_at_any_level_and_in_pieces_without_flicker(gain, seconds):
    ours = measured(by_model(SPEECH * gain * 2**15, RATE, seconds=seconds)[0])
    baseline = measured(by_loudness(SPEECH, RATE))
    assert ours["same shape"] > baseline["same shape"] + 0.05
    assert ours["face error"] < baseline["face error"]
    assert ours["lips shut"] > baseline["lips shut"] + 0.2
    assert ours["changes a second"] < 1.3 * measured(VISEMES)["changes a second"]


@pytest.mark.parametrize("level", [0, 0.002])
@pytest.mark.parametrize("seconds", [None, 0.04])
def test_silence_closes_the_mouth(level, seconds):
    samples = np.pad(SPEECH, RATE)
    visemes, _ = by_model((samples + hiss(len(samples) / RATE, level)) * 2**15, RATE, seconds=seconds)
    quiet = np.arange(0.1, 0.9, 0.01)
    assert set(shapes_at(visemes, [*quiet, *(len(samples) / RATE - quiet)])) == {"rest"}


@pytest.mark.parametrize("seconds", [None, 0.04])
def test_words_are_timed_by_their_sound(seconds):
    _, times = by_model(SPEECH * 2**15, RATE, TEXT, seconds)
    errors = abs(np.array(times) - WORD_TIMES)
    assert np.percentile(errors, 90) < (0.2 if seconds else 0.1)


@pytest.mark.parametrize("seconds", [None, 0.04])
def test_a_beep_opens_the_mouth_and_shares_its_time_among_the_words(seconds):
    beep, text, stage = tone(3, rate=RATE), "One two three four five six seven eight", stage_of(cast("a"))
    visemes, _ = by_model(beep * 2**15, RATE, text, seconds)
    assert np.isin(shapes_at(visemes, np.arange(0.1, 2.9, 0.01)), ("aa", "oh", "ih", "ee", "ou")).all()
    for event in in_chunks(beep, round((seconds or 3) * RATE), "a", RATE, text=text):
        stage.send(event)
    stage.step(0.2)
    by_halfway = sum(time < 1.5 for time in stage._performance.simulation.lines.speaking["a"].word_times())
    assert 4 <= by_halfway <= (6 if seconds else 5)  # In pieces, it takes half a second to know a beep for one.


@pytest.mark.parametrize("size", [len(SPEECH), 640])
def test_an_interrupted_line_tells_the_words_that_were_heard(size):
    stage, words = stage_of(cast("a")), 12
    for event in in_chunks(SPEECH, size, "a", RATE, text=TEXT):
        stage.send(event)
    stage.step(WORD_TIMES[words] + 0.2 + 0.1 * (size < RATE))
    send(stage, "cancel", "a")
    stage.step(0.1)
    (ended,) = (each for each in stage.notices() if each["type"] == "line_ended")
    assert ended["spoken"].split() in (TEXT.split()[:words], TEXT.split()[: words + 1])


def test_text_that_comes_after_its_sound_is_not_pinned_to_later_sound():
    stage = stage_of(cast("a"))
    *pieces, end = in_chunks(SPEECH, 1600, "a", RATE)
    pieces[20]["text"] = TEXT
    for event in (*pieces, end):
        stage.send(event)
    stage.step(0.5)
    assert stage._performance.simulation.lines.speaking["a"].word_times()[1] < 1


def released(stage, events):
    for event in events:
        stage.send(event)
    stage.step(0.1)
    return list(map(dump_event, stage._performance.applied))


def test_a_snapshot_between_pieces_changes_nothing():
    stage, events = stage_of(cast("a")), in_chunks(SPEECH[: 2 * RATE], 700, "a", RATE, text=TEXT)
    released(stage, events[:20])
    again = Stage.restore(stage.snapshot())
    rest = released(stage, events[20:])
    assert any(each.get("word_times") for each in rest)
    assert released(again, events[20:]) == rest


def test_a_long_sound_that_was_heard_on_another_thread_gives_the_same_line():
    ahead, plain = stage_of(cast("a")), stage_of(cast("a"))
    say = parse_event(sounded(SPEECH, "a", RATE, text=f"[happy] {TEXT}", tags=True))
    heard = ahead._performance.reader_for(say)()
    (rehearsal,) = heard.audio.rehearsals
    assert ahead._performance.reader_for(heard) is None
    assert released(ahead, [heard]) == released(plain, [say])
    assert heard.audio.rehearsals[0] is rehearsal


def test_a_senders_own_timings_are_kept():
    given = {"visemes": [[0.0, "ou"]], "word_times": [0.5]}
    say = {"type": "say", "character": "a", "text": "Hi", "audio": audio(SPEECH, RATE), **given}
    assert released(stage_of(cast("a")), [say])[0].items() >= given.items()
