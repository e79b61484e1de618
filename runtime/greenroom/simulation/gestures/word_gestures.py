"""Planning each speaker's gestures a few seconds ahead of their words, and again whenever the line changes."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from greenroom.base import randomness
from greenroom.base.timing import TICK
from greenroom.content.animation.gesture_rules import gesture_rules
from greenroom.content.animation.gestures import READY, RELAX, STROKE
from greenroom.motion.clips.speech_tracks import spelled_seconds
from greenroom.motion.clips.timed_gestures import Gesturing, uses_hands
from greenroom.simulation.gestures import gesturing, selection
from greenroom.simulation.gestures.selection import LEAD, Candidate, Stroke
from greenroom.simulation.gestures.surroundings import Bearing, bearing_of, surroundings_of
from greenroom.simulation.gestures.word_cues import Call, calls_in
from greenroom.simulation.gestures.words import read_word
from greenroom.simulation.speech.lines import Line

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_PLANS_EVERY, _PLANS_AHEAD = 25, 5.0  # ticks, and seconds
_PLANS_PER_TICK = 8  # The rest wait, so that a chorus cannot hold up the stage.
_REMEMBERED_SECONDS, _REMEMBERED_STEMS = 3.0, 200
_WORDS_BEFORE, _WORDS_AFTER = 60, 30  # of context
_LONGEST_WORD, _SHORTEST_WORD = 0.5, 0.4  # seconds for which a prompt gesture may still land on it
_EARLIEST = 0.2  # seconds before its word
_HANDS_STAY_UP_WITHIN = 1.7  # seconds from one stroke to the next
_TICKS_PER_LINE = 100_000  # keeps the random numbers of two lines apart


@dataclass(slots=True)
class Speaker:
    """How far one line's gestures have been planned."""

    began: int  # the line's tick
    due: int  # the tick of the next plan
    text: str = ""  # These two are as they were on the last tick.
    ends: int = 0
    strokes: list[Stroke] = field(default_factory=list)  # recent and planned


@dataclass(slots=True)
class WordGestures:
    """The plans of those who are speaking, and the words that are no longer new."""

    speakers: dict[str, Speaker] = field(default_factory=dict)
    heard: dict[str, None] = field(default_factory=dict)  # stems, the oldest first

    def reconsider(self, character: str) -> None:
        """Call it when something else has asked for their hands or head."""
        if speaker := self.speakers.get(character):
            speaker.due = 0


def update(simulation: "Simulation") -> None:
    """One tick, after motion's own."""
    speakers, lines, tick = simulation.word_gestures.speakers, simulation.lines.speaking, simulation.ticks
    for name in [name for name, each in speakers.items() if name not in lines or lines[name].began != each.began]:
        _finish(simulation, name)
    due = []
    for name, line in lines.items():
        speaker = speakers.get(name) or speakers.setdefault(name, Speaker(line.began, tick))
        if line.ends != speaker.ends or len(line.say.text) != len(speaker.text):
            speaker.due, speaker.text, speaker.ends = min(speaker.due, tick), line.say.text, line.ends
        if speaker.due <= tick:
            due.append((speaker.due, name))
    for _, name in sorted(due)[:_PLANS_PER_TICK] if due else ():
        line = lines[name]
        is_last = not line.is_open and (line.ends - tick) * TICK <= _PLANS_AHEAD
        speakers[name].due = line.ends if is_last else tick + _PLANS_EVERY
        _plan(simulation, speakers[name], line)


def _finish(simulation: "Simulation", character: str) -> None:
    state, now = simulation.word_gestures, simulation.ticks * TICK
    words = state.speakers.pop(character).text.split()[-_REMEMBERED_STEMS:]
    state.heard |= dict.fromkeys(filter(None, [read_word(word).stem for word in words]))
    while len(state.heard) > _REMEMBERED_STEMS:
        del state.heard[next(iter(state.heard))]
    gesturing.ease_out(simulation, character, lambda each: each.word is not None and each.times[STROKE] > now)


def _plan(simulation: "Simulation", speaker: Speaker, line: Line) -> None:
    character, now = line.say.character, simulation.ticks * TICK
    who, began = simulation.model.index[character], line.began * TICK
    if who in simulation.model.unseen:
        return
    has_words = bool(line.say.text.strip())
    times = line.word_times() if has_words else line.pieces.stresses if line.pieces else []
    bearing = bearing_of(simulation, who)
    if speaker.strokes:
        spoken = [began + times[each.word] if each.word < len(times) else math.inf for each in speaker.strokes]
        _withdraw(simulation, character, speaker, bearing, spoken)
    first, last = (bisect_left(times, now - began + side) for side in (-_LONGEST_WORD, _PLANS_AHEAD))
    if has_words:
        calls = _word_calls(simulation, line, first, last)
    else:
        calls = [Call(at, rule) for at in range(first, last) for rule in gesture_rules().by_cue["stress"]]
    if bearing.hands_free_at == math.inf:
        calls = [call for call in calls if not uses_hands(str(call.rule.gesture))]
    if not calls:
        return
    counters = line.began * _TICKS_PER_LINE + np.arange(first, last)
    luck = randomness.uniform(simulation.model.motion.streams[who : who + 1], "word gestures", counters).tolist()
    words = line.say.text.split()
    candidates = [
        Candidate(call, began + times[call.word], began + _end_of(call, words, times), luck[call.word - first])
        for call in calls
    ]
    own = simulation.gestures.get(character, ())
    asked = [each for each in own if each.word is None and each.cut is None and each.times[STROKE] >= began]
    for stroke, call in selection.choose(candidates, speaker.strokes, asked, bearing, now):
        _start(simulation, character, speaker, stroke, call, bearing)


def _withdraw(
    simulation: "Simulation", character: str, speaker: Speaker, bearing: Bearing, spoken: list[float]
) -> None:
    """It drops what has yet to start, and cuts short what has lost its word or its part of the body."""
    now = simulation.ticks * TICK
    moved = {
        stroke.word
        for stroke, time in zip(speaker.strokes, spoken, strict=True)
        if stroke.time > now + TICK and not -LEAD <= time - stroke.spoken <= _EARLIEST - LEAD
    }

    def is_withdrawn(gesture: Gesturing) -> bool:
        free_at = bearing.hands_free_at if uses_hands(gesture.name) else bearing.head_free_at
        is_displaced = free_at > max(gesture.times[STROKE], now)
        return gesture.word is not None and (gesture.start >= now or gesture.word in moved or is_displaced)

    gesturing.ease_out(simulation, character, is_withdrawn)
    running = {(each.name, each.word) for each in simulation.gestures.get(character, ()) if each.cut is None}
    speaker.strokes = [
        each for each in speaker.strokes if now - _REMEMBERED_SECONDS < each.time <= now or each[:2] in running
    ]


def _word_calls(simulation: "Simulation", line: Line, first: int, last: int) -> list[Call]:
    written, skipped = line.say.text.split(), max(first - _WORDS_BEFORE, 0)
    words = list(map(read_word, written[skipped : last + _WORDS_AFTER]))
    if line.is_open and last == len(written) and line.say.text[-1].isalnum():
        last -= 1  # "No" may yet become "Normally".
    around = surroundings_of(simulation, line, simulation.word_gestures.heard)
    return [
        call._replace(word=call.word + skipped) for call in calls_in(words, first - skipped, last - skipped, around)
    ]


def _end_of(call: Call, words: list[str], times: list[float]) -> float:
    """With any pause after it."""
    if not call.rule.is_prompt:
        return times[call.word]
    return times[call.word] + min(max(spelled_seconds(words[call.word]), _SHORTEST_WORD), _LONGEST_WORD)


def _start(
    simulation: "Simulation", character: str, speaker: Speaker, stroke: Stroke, call: Call, bearing: Bearing
) -> None:
    now, repetitions = simulation.ticks * TICK, call.rule.repetitions
    times = selection.phases_for(stroke, repetitions, speaker.strokes, bearing, now)
    hands = "spare" if stroke.time < bearing.feeling_until else "one" if bearing.keeps_a_hand else None
    manner = selection.amount_for(call, bearing), hands, call.target, repetitions
    is_user = any(call.target == simulation.model.names[who] for who in simulation.model.unseen)
    glances = call.target is not None and bearing.may_glance and not is_user  # Eye contact has its own rules.
    speaker.strokes.append(stroke)
    started = gesturing.start(simulation, character, stroke.name, times, *manner, stroke.word, glances)
    if uses_hands(stroke.name):
        _keep_hands_up(simulation.gestures[character], started, now)


def _keep_hands_up(own: list[Gesturing], following: Gesturing, now: float) -> None:
    """The gesture before holds its last pose until this one has taken over its hand."""
    earlier = [at for at, each in enumerate(own) if uses_hands(each.name) and each.start < following.start]
    if not earlier:
        return
    before = own[earlier[-1]]
    is_close = following.times[STROKE] - before.times[STROKE] < _HANDS_STAY_UP_WITHIN
    is_holding = before.word is not None and before.cut is None and now <= before.times[RELAX] < following.times[READY]
    if is_close and is_holding and before.sides[0] in following.sides:
        relax = following.times[READY]
        start, ready, stroke_start, stroke, stroke_end, was, end = before.times
        times = start, ready, stroke_start, stroke, stroke_end, relax, relax + end - was
        own[earlier[-1]] = before._replace(times=times)
