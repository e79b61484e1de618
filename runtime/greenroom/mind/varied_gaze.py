"""Gaze of varied length, whose shares of time start from Argyle's and follow distance, intimacy, power and feeling.

Each tick a gaze has a chance of ending, which rises with its age. Whoever has had less than their share is looked at
sooner and for longer, so the shares hold over time. docs/models/attitudes.md gives the rules in words.
"""

import math
from typing import NamedTuple

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Bools, Bools1, Bools2, Floats, Floats1, Floats2, Floats3, Ints1, Streams
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.mind import attention
from greenroom.mind.attention import LISTENING, TARGET_PROPORTION, Attention, state_toward
from greenroom.mind.emotion import Feelings

# A factor f turns a share p into 1 - (1 - p)^f. That is about f times a small share, and never reaches 1.
_LOG_OF_REST = np.log(1 - TARGET_PROPORTION)
_WARMTHS, _BY_WARMTH = (-1.0, 0.0, 0.3, 1.0), (0.9, 0.8, 1.0, 1.35)
_PER_POWER = np.array([0.7, -0.3, 0.3])  # by state: the powerful look more as they talk, and less as they listen
_USUAL_METRES, _NEAREST, _FARTHEST, _DISTANCE_EXPONENT = 1.2, 0.5, 3.0, 0.28
_FADES_BEYOND = 4.0  # metres
_BEHIND, _BY_BEING_BEHIND = math.cos(math.radians(120)), 0.5
_PER_DOMINANCE, _PER_RESPONSE = 1.1, 2.5
_MOST_LOOKING = 0.95  # Of all the time, at all the others.

# Ticks. A mean length is its first number, and its second times the share.
SHORTEST, LONGEST, _LONGEST_AWAY = 7, 80, 40
_MEAN_LOOK, _MEAN_AWAY = (12.0, 35.0), (8.0, 25.0)
_MEAN_BESIDE_A_SPEAKER = 9.0
_MOST_ARREARS, _ARREARS_THAT_DOUBLE = 80.0, 12.0
_ENDS, _NEXT = map(randomness.purpose, ("gaze ends", "attention"))


class Habits(NamedTuple):
    """What the scene says about how much each character looks."""

    factor: Floats3  # (n, n, 3 states), by warmth and power
    dominance: Floats1  # (emotions + 1,), -1..1


def habits(warmth: Floats, power: Floats, vocabulary: Vocabulary) -> Habits:
    factor = np.interp(warmth, _WARMTHS, _BY_WARMTH)[..., None] * (1 + power[..., None] * _PER_POWER)
    return Habits(factor, np.array([vocabulary.pad(label)[2] for label in vocabulary.names], float))


def update(
    gazes: Attention,
    habits: Habits,
    feelings: Feelings,
    concern: Ints1,
    root: Floats,
    speaking: Bools,
    visible: Bools,
    streams: Streams,
    tick: int,
) -> None:
    """One tick, in place of `attention.update`. `root` (n, 3) is each one's x, z and facing."""
    felt, shares = (feelings.felt_label, feelings.felt_intensity, feelings.response), np.empty(len(streams) + 1)
    _choose(gazes, habits, *felt, concern, root, speaking, visible, streams, tick, shares)
    attention.glance_and_count(gazes, speaking, visible, streams, tick, shares[:-1])


@kernel
def _choose(
    gazes: Attention,
    habits: Habits,
    label: Ints1,
    intensity: Floats1,
    response: Floats2,
    concern: Ints1,
    root: Floats2,
    speaking: Bools1,
    visible: Bools2,
    streams: Streams,
    tick: int,
    shares: Floats1,
) -> None:
    """`shares` is to work in. It has one more place than the cast, for NOBODY."""
    count = len(streams)
    for who in range(count):
        focus, age, arrears = gazes.focus[who], gazes.age[who], gazes.arrears[who]
        is_lost = focus != NOBODY and not visible[who, focus]
        if not is_lost and (gazes.held[who] > 0 or (focus != NOBODY and gazes.owed[who, focus] > 0)):
            continue
        boldness = max(1 + _PER_DOMINANCE * habits.dominance[label[who]] * intensity[who], 0.0)
        keenness = 1 + _PER_RESPONSE * max(response[who, label[who]], 0.0) * (intensity[who] > 0)
        to_speakers = to_others = 0.0
        for other in range(count):
            state = state_toward(speaking, who, other)
            factor = gazes.interest[who, other] * habits.factor[who, other, state] * _by_place(root, who, other)
            factor *= boldness * (keenness if other == concern[who] else 1.0) * visible[who, other]
            shares[other] = 1 - math.exp(_LOG_OF_REST[state] * max(factor, 0.0))
            to_speakers += shares[other] * (state == LISTENING)
            to_others += shares[other] * (state != LISTENING)

        # Speakers have the first claim, when the shares add up to too much.
        listening = min(to_speakers, _MOST_LOOKING)
        rest = min(to_others, _MOST_LOOKING - listening)
        shares[NOBODY], owed_away, owed_focus = 1 - listening - rest, 0.0, 0.0
        mean = _MEAN_AWAY[0] + _MEAN_AWAY[1] * shares[NOBODY]
        for other in range(count):
            state = state_toward(speaking, who, other)
            if shares[other] > 0:
                shares[other] *= listening / to_speakers if state == LISTENING else rest / to_others
            owed = arrears[other, state] + shares[other] - (other == focus)
            owed = arrears[other, state] = min(max(owed, -_MOST_ARREARS), _MOST_ARREARS)
            owed_away -= owed * shares[other]
            if other == focus:
                mean, owed_focus = _MEAN_LOOK[0] + _MEAN_LOOK[1] * shares[other], owed
            shares[other] *= _urge(owed) * (other != focus)
        shares[NOBODY] *= _urge(owed_away)
        if focus == NOBODY or state_toward(speaking, who, focus) != LISTENING:
            mean += (_MEAN_BESIDE_A_SPEAKER - mean) * min(listening / TARGET_PROPORTION[LISTENING], 1.0)

        # With no arrears, the lengths have a Rayleigh distribution with this mean.
        chance = math.pi / 2 * age / (mean * mean) / _urge(owed_away if focus == NOBODY else owed_focus)
        ends = (age >= SHORTEST) & (randomness.draw(streams[who], _ENDS, tick) < chance)
        if is_lost or ends or age >= (_LONGEST_AWAY if focus == NOBODY else LONGEST):
            chosen = randomness.pick_one(shares, randomness.draw(streams[who], _NEXT, tick))
            gazes.focus[who] = NOBODY if chosen == count else chosen
            gazes.age[who] = gazes.held[who] = 0


@compiled
def _urge(arrears: float) -> float:
    return math.exp(arrears * (math.log(2) / _ARREARS_THAT_DOUBLE))


@compiled
def _by_place(root: Floats, who: int, other: int) -> float:
    """People who stand close look less (Argyle and Dean 1965). So do those who are far off, or would have to turn."""
    x, z = root[other, 0] - root[who, 0], root[other, 1] - root[who, 1]
    metres = math.sqrt(x * x + z * z)
    factor = math.pow(min(max(metres, _NEAREST), _FARTHEST) / _USUAL_METRES, _DISTANCE_EXPONENT)
    is_behind = x * math.sin(root[who, 2]) + z * math.cos(root[who, 2]) < _BEHIND * metres
    return factor * _FADES_BEYOND / max(metres, _FADES_BEYOND) * (_BY_BEING_BEHIND if is_behind else 1.0)
