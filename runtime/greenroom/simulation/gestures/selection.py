"""Choosing among the gestures that words call for, and timing each so that its stroke lands on its word."""

from collections.abc import Sequence
from typing import NamedTuple

from greenroom.content.animation.gestures import STROKE, PhaseTimes, usual_times
from greenroom.motion.clips.timed_gestures import QUICKEST_HAND, QUICKEST_HEAD, Gesturing, uses_hands
from greenroom.motion.maths.ramps import clamp
from greenroom.simulation.gestures.surroundings import Bearing
from greenroom.simulation.gestures.word_cues import Call

LEAD = 0.08  # seconds by which a stroke comes before its word
_ROUNDING = 1e-6
_USUAL_AMOUNT, _LIVELY_AMOUNT = 0.58, 0.4
# The least seconds from a stroke to another of the same part, by its rule's priority from 1, for a speaker at ease.
_HAND_GAPS, _HEAD_GAPS = (0.7, 0.8, 0.85, 1.05, 1.2, 1.3), (0.6, 1.1, 1.2, 1.6)
_CLOSEST_HANDS, _CLOSEST_HEADS = 0.65, 0.45
_LIVELY_GAP, _LIVELY_CHANCE = 2.0, 2.5  # What a liveliness of 1 divides a gap by, and the exponent of a chance.
_SAME_AGAIN_AFTER, _SAME_PROMPT_AGAIN_AFTER = 3.0, 1.2  # seconds
_LEADING, _MEANINGFUL = 1, 4  # priorities: one that is never thinned out, and the last that is more than emphasis
_FEELING_ALONE = 1.75  # seconds before `feeling_until`, until which even a meaningful gesture waits
_LIVELY_TEMPO = 0.15
_AFTER_A_STROKE = 0.14  # seconds for which a stroke is left alone before the next gesture takes over


class Stroke(NamedTuple):
    """A gesture that has been chosen for a word. Times are stage seconds."""

    name: str
    word: int
    spoken: float  # when that word was expected to begin
    time: float


class Candidate(NamedTuple):
    """A call, with its word's start and end in stage seconds, and a random number from 0 to 1."""

    call: Call
    spoken: float
    ended: float
    luck: float


def choose(
    candidates: Sequence[Candidate], made: Sequence[Stroke], asked: Sequence[Gesturing], bearing: Bearing, now: float
) -> list[tuple[Stroke, Call]]:
    """In the order of their times. They keep clear of the strokes `made`, and of gestures `asked` for."""
    taken, chosen, slowness = list(made), [], _LIVELY_GAP**-bearing.liveliness
    for call, spoken, ended, luck in sorted(candidates, key=lambda each: (each.call.rule.priority, -each.call.weight)):
        rule, name = call.rule, str(call.rule.gesture)
        has_hands = uses_hands(name)
        quickest = QUICKEST_HAND if has_hands else QUICKEST_HEAD
        # A hurried beat would lose the lift that makes it one.
        time = max(spoken - LEAD, now + (usual_times(name)[STROKE] if rule.priority > _MEANINGFUL else quickest))
        if time > (ended if rule.is_prompt else spoken) + _ROUNDING:
            continue
        if luck > rule.chance ** (_LIVELY_CHANCE**-bearing.liveliness) or not _is_free(call, time, asked, bearing):
            continue
        gaps, closest = (_HAND_GAPS, _CLOSEST_HANDS) if has_hands else (_HEAD_GAPS, _CLOSEST_HEADS)
        gap = max(gaps[min(rule.priority, len(gaps)) - 1] * (slowness if rule.priority > _LEADING else 1), closest)
        again = _SAME_PROMPT_AGAIN_AFTER if rule.is_prompt else gap if name in ("beat", "point") else _SAME_AGAIN_AFTER
        others = (each for each in taken if uses_hands(each.name) == has_hands)
        if all(abs(each.time - time) >= (max(again, gap) if each.name == name else gap) for each in others):
            taken.append(Stroke(name, call.word, spoken, time))
            chosen.append((taken[-1], call))
    return sorted(chosen, key=lambda each: each[0].time)


def amount_for(call: Call, bearing: Bearing) -> float:
    return round(clamp((_USUAL_AMOUNT + _LIVELY_AMOUNT * bearing.liveliness) * call.rule.size, 0.0, 1.0), 2)


def phases_for(stroke: Stroke, repetitions: int, earlier: Sequence[Stroke], bearing: Bearing, now: float) -> PhaseTimes:
    """Its usual phases about its stroke. It prepares faster where the line or the last stroke leaves less time."""
    usual, has_hands = usual_times(stroke.name, repetitions), uses_hands(stroke.name)
    before = [each.time for each in earlier if each.time < stroke.time and uses_hands(each.name) == has_hands]
    room = stroke.time - max(now, max(before, default=-_AFTER_A_STROKE) + _AFTER_A_STROKE)
    stretch = 1 + _LIVELY_TEMPO * max(-bearing.liveliness, 0.0)
    hurry = min(room / usual[STROKE], stretch)
    a, b, c, d, e, f, g = (
        stroke.time + (time - usual[STROKE]) * (hurry if time < usual[STROKE] else stretch) for time in usual
    )
    return a, b, c, d, e, f, g


def _is_free(call: Call, time: float, asked: Sequence[Gesturing], bearing: Bearing) -> bool:
    name = str(call.rule.gesture)
    has_hands, usual = uses_hands(name), usual_times(name)
    start, end = time - usual[STROKE], time - usual[STROKE] + usual[-1]
    if any(uses_hands(each.name) == has_hands and each.start < end and start < each.end for each in asked):
        return False
    if not has_hands:
        return time >= bearing.head_free_at
    waits = 0.0 if call.rule.priority > _MEANINGFUL else _FEELING_ALONE
    return start >= bearing.hands_free_at and (call.rule.priority == _LEADING or time >= bearing.feeling_until - waits)
