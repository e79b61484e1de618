"""A gesture with a time for each of its phases, and how far through its poses it is at any moment."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.clips import Clip, Key
from greenroom.content.animation.gestures import (
    END,
    READY,
    START,
    STROKE_END,
    PhaseTimes,
    gesture_shapes,
    smallest_hand,
)
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import LEFT
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths.ramps import DEGREE, ease, mix
from greenroom.motion.maths.vectors import Vector

# However it is timed, no part of a gesture takes fewer seconds than these.
QUICKEST_HAND, QUICKEST_HEAD, _QUICKEST_SWING, _QUICKEST_HAND_STROKE = 0.38, 0.14, 0.1, 0.18
_QUICKEST_FINGERS = 0.55  # from a fist to an open hand
_GLANCING = 0.6
_FULL_HEAD_SWING = 0.25  # seconds. A quicker one is smaller in proportion.
SETTLING = 0.25  # seconds from the stroke's end to the hold
_EASING_OUT, _COMING_TO_REST = 0.55, 0.08  # seconds, of one that is cut short
_READY, _STROKE, _REBOUND, _HOLD = range(4)

_BODY_FIELDS = {"head": 3, "waist": 3, "chest": 3, "shoulders": 2, "brows": 1, "lids": 1}
_UNITS = np.array([*[DEGREE] * 11, 1, 1])
_MIRROR = np.array([*(1, -1, -1) * 3, 1, 1, 1, 1])
_SIZED = [h.AROUND, h.RADIUS, h.HEIGHT, h.COLLARBONE_RAISED, h.COLLARBONE_FORWARD]


class Gesturing(NamedTuple):
    """One gesture of one character, running or to come. Times are stage seconds."""

    name: str
    times: PhaseTimes
    amount: float  # 0..1
    sides: tuple[int, ...]  # the leading one first
    repetitions: int = 1
    target: str | None = None  # a character, whom `point` follows
    point: Vector | None = None  # where it aims, at the start of this tick
    drift: tuple[float, float] = (0.0, 0.0)  # that point's metres a second in x and z
    cut: float | None = None  # when it was cut short
    word: int | None = None  # that of its speaker's line which called for it
    glances: bool = False  # Whether the head and eyes turn to `point` too.
    reach: float = 1.0  # 0..1, how far toward it the arm has room to go

    @property
    def start(self) -> float:
        return self.times[START]

    @property
    def end(self) -> float:
        return self.times[END] if self.cut is None else min(self.cut + _EASING_OUT, self.times[END])


@cache
def uses_hands(name: str) -> bool:
    return "arms" in gesture_shapes()[name].parts


def playable(name: str, times: PhaseTimes, repetitions: int, now: float) -> tuple[PhaseTimes, int]:
    """The nearest times and repetitions that a body can keep to, from now on, without a jump."""
    start, ready, stroke_start, stroke, stroke_end, relax, end = times
    quickest = QUICKEST_HAND if uses_hands(name) else QUICKEST_HEAD
    start = max(start, now)
    swing = _QUICKEST_HAND_STROKE if uses_hands(name) else _QUICKEST_SWING
    ready, stroke_end = max(ready, start + quickest), max(stroke_end, stroke + _QUICKEST_SWING)
    relax = max(relax, stroke_end, ready)
    fitting = int(((stroke_end - stroke) / swing + 1) / 2 + 1e-6)
    kept = start, ready, min(stroke_start, stroke - min(quickest, _QUICKEST_HAND_STROKE)), stroke, stroke_end, relax
    return (*kept, max(end, relax + (_QUICKEST_FINGERS if uses_hands(name) else quickest))), max(
        min(repetitions, fitting), 1
    )


def largest_amount(name: str, times: PhaseTimes, repetitions: int) -> float:
    """That at which the head keeps within its speed."""
    start, _, _, stroke, stroke_end, _, _ = times
    swing = min(max(stroke - start, QUICKEST_HEAD), (stroke_end - stroke) / (2 * repetitions - 1))
    return 1.0 if uses_hands(name) else swing / _FULL_HEAD_SWING


def progress(gesture: Gesturing, time: float) -> tuple[float, int, int, float]:
    """How far it has taken over the body, the two poses that it is between, and the second one's share."""
    start, ready, stroke_start, stroke, stroke_end, relax, end = gesture.times
    weight = 1 - ease((time - relax) / (end - relax))
    if gesture.cut is not None and time > gesture.cut:
        weight *= 1 - ease((time - gesture.cut) / _EASING_OUT)
        time = gesture.cut - _COMING_TO_REST * math.expm1((gesture.cut - time) / _COMING_TO_REST)
    weight *= ease((time - start) / (ready - start))
    if time < stroke:
        return weight, _READY, _STROKE, ease((time - stroke_start) / (stroke - stroke_start))
    if time >= stroke_end:
        return weight, _REBOUND, _HOLD, ease((time - stroke_end) / SETTLING)
    swing, share = divmod((time - stroke) / (stroke_end - stroke) * (2 * gesture.repetitions - 1), 1)
    return weight, _STROKE, _REBOUND, ease(1 - share if swing % 2 else share)


def fingers_behind(gesture: Gesturing, time: float) -> float:
    """The share of their way that the fingers have made, against the hand's. They follow a hurried hand."""
    elapsed, preparing = time - gesture.start, gesture.times[READY] - gesture.start
    if preparing >= _QUICKEST_FINGERS or not 0 < elapsed < _QUICKEST_FINGERS:
        return 1.0
    return ease(elapsed / _QUICKEST_FINGERS) / ease(elapsed / preparing)


def glance(gesture: Gesturing, time: float) -> float:
    """How far the eyes have gone to its target. They come back while the hand is still held."""
    leaves = min(gesture.times[STROKE_END], math.inf if gesture.cut is None else gesture.cut)
    return ease((time - gesture.start) / _GLANCING) * (1 - ease((time - leaves) / _EASING_OUT))


@cache
def body_poses(name: str, lead: int) -> Floats:
    """(poses, values), in the order of _BODY_FIELDS."""
    latest, rows = {field: np.zeros(count) for field, count in _BODY_FIELDS.items()}, []
    for pose in gesture_shapes()[name].poses:
        latest |= {field: np.atleast_1d(value) for field in latest if (value := getattr(pose, field)) is not None}
        rows.append(np.concatenate(list(latest.values())) * _UNITS)
    return np.array(rows if lead == LEFT else rows * _MIRROR)


@lru_cache(maxsize=1024)
def hand_poses(name: str, amount: float, age: str, build: str) -> Floats:
    """(poses, HAND_CHANNELS)."""
    smallest, *_ = fitted = _fitted(name, age, build)
    poses, size = fitted[1:].copy(), mix(gesture_shapes()[name].least_size, 1.0, amount)
    poses[:, _SIZED] = smallest[_SIZED] + (poses[:, _SIZED] - smallest[_SIZED]) * size
    return poses


@cache
def _fitted(name: str, age: str, build: str) -> Floats:
    hands = [smallest_hand(), *(pose.hand for pose in gesture_shapes()[name].poses)]
    clip = Clip(part="arms", seconds=len(hands), keys=tuple(Key(time=at, left=hand) for at, hand in enumerate(hands)))
    return np.asarray(h.fit(h.read_keys([clip]), physique(age, build))[:, LEFT])
