"""The movement that never stops: breath, sway, blinks and small eye movements, and the beats of speech."""

import math

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Floats, Floats1, Streams
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, TURN, ease, mix
from greenroom.motion.pose.buffers import Channels, Moment

_RATE, _PHASE, _BLINK, _DART = map(randomness.purpose, ("idle rate", "idle phase", "blink", "dart"))
# Each character has its own waves, with rates in hertz drawn from these ranges. A drift is a slow wave and a quick one.
_BREATH_RATES, _SLOW_RATES, _QUICK_RATES = (0.22, 0.28), (0.05, 0.11), (0.13, 0.28)
_SLOW_SHARE = 0.65
_WAIST_DRIFTS, _HEAD_DRIFTS, _FORWARD_DRIFT = 0, 3, 6  # The first two have one for each angle.
_BREATH_IN_CHEST, _BREATH_IN_SHOULDERS = 0.9 * DEGREE, 1.1 * DEGREE
_WAIST_SWAY, _HEAD_SWAY = v.scale((0.6, 1.4, 0.7), DEGREE), v.scale((1.3, 1.5, 1.6), DEGREE)
_HIPS_SWAY_LEFT, _HIPS_SWAY_FORWARD, _FINGER_SWAY = 0.007, 0.005, 0.03
_COUNTERBALANCE = 0.16  # The hips go back as the trunk goes forward, or the body would topple.

_BLINK_EVERY, _BLINK_CLOSING, _BLINK_SHUT, _BLINK_OPENING = 3.4, 0.08, 0.03, 0.16  # seconds
_BLINK_BETWEEN = (0.05, 0.85)  # of each period
_DART_EVERY, _DART_PERIODS, _DART_SECONDS = 0.9, (0.8, 1.3), 0.05
_DART_SIZES = (1.2 * DEGREE, 2 * DEGREE)  # pitch and yaw

_BEAT_NOD, _BEAT_LEAN = 2.6 * DEGREE, 1.2 * DEGREE
_BEAT_DOWN, _BEAT_OUT, _BEAT_WRIST = 0.032, 0.014, 9 * DEGREE


@kernel
def add_life(streams: Streams, idles: bool, time: float, beat: Floats1, moment: Moment, channels: Channels) -> None:
    for who in range(len(streams)):
        head, torso, legs, hands = channels.head[who], channels.torso[who], channels.legs[who], channels.hands[who]
        for channel in range(len(legs)):  # A walk takes the legs from their clip.
            legs[channel] *= 1 - moment.pace[who]
        if idles:
            _breathe(torso, _wave(streams[who], 0, _BREATH_RATES, time) * moment.vigour[who])
            _sway(head, torso, legs, hands, streams[who], time)
            _dart(moment.sight[who], streams[who], time)
            moment.blink[who] = _blink(streams[who], time)
        legs[c.HIPS_FORWARD] -= _COUNTERBALANCE * torso[c.WAIST + c.PITCH]
        _beat(head, torso, hands, beat[who] * moment.vigour[who])


@compiled
def _wave(stream: np.uint64, number: int, rates: tuple[float, float], time: float) -> float:
    hertz = mix(rates[0], rates[1], randomness.draw(stream, _RATE, number))
    return math.sin(TURN * (hertz * time + randomness.draw(stream, _PHASE, number)))


@compiled
def _drift(stream: np.uint64, number: int, time: float) -> float:
    slow, quick = _wave(stream, 2 * number + 1, _SLOW_RATES, time), _wave(stream, 2 * number + 2, _QUICK_RATES, time)
    return mix(quick, slow, _SLOW_SHARE)


@compiled
def _breathe(torso: Floats, breath: float) -> None:
    torso[c.CHEST + c.PITCH] -= _BREATH_IN_CHEST * breath
    for side in range(2):
        torso[c.SHOULDER_RAISED[side]] += _BREATH_IN_SHOULDERS * breath


@compiled
def _sway(head: Floats, torso: Floats, legs: Floats, hands: Floats, stream: np.uint64, time: float) -> None:
    for angle in range(3):
        of_waist, of_head = _drift(stream, _WAIST_DRIFTS + angle, time), _drift(stream, _HEAD_DRIFTS + angle, time)
        torso[c.WAIST + angle] += of_waist * _WAIST_SWAY[angle]
        head[angle] += of_head * _HEAD_SWAY[angle]
        if angle == c.ROLL:
            legs[c.HIPS_LEFT] += of_waist * _HIPS_SWAY_LEFT
        if angle != c.PITCH:  # The hands borrow the head's other two drifts.
            for finger in range(h.THUMB_CURL, h.SPREAD):
                hands[angle - c.YAW, finger] += of_head * _FINGER_SWAY
    legs[c.HIPS_FORWARD] += _drift(stream, _FORWARD_DRIFT, time) * _HIPS_SWAY_FORWARD


@compiled
def _beat(head: Floats, torso: Floats, hands: Floats, beat: float) -> None:
    head[c.PITCH] += _BEAT_NOD * beat
    torso[c.CHEST + c.PITCH] += _BEAT_LEAN * beat
    for side in range(2):
        stroke = beat * hands[side, h.FREE]
        hands[side, h.HEIGHT] -= _BEAT_DOWN * stroke
        hands[side, h.RADIUS] += _BEAT_OUT * stroke
        hands[side, h.WRIST_SIDEWAYS] -= _BEAT_WRIST * stroke


@compiled
def _blink(stream: np.uint64, time: float) -> float:
    periods = time / _BLINK_EVERY + randomness.draw(stream, _PHASE, 1)
    begins = mix(_BLINK_BETWEEN[0], _BLINK_BETWEEN[1], randomness.draw(stream, _BLINK, int(periods)))
    since = (periods - int(periods) - begins) * _BLINK_EVERY
    return ease(since / _BLINK_CLOSING) - ease((since - _BLINK_CLOSING - _BLINK_SHUT) / _BLINK_OPENING)


@compiled
def _dart(sight: Floats, stream: np.uint64, time: float) -> None:
    period = _DART_EVERY * mix(_DART_PERIODS[0], _DART_PERIODS[1], randomness.draw(stream, _RATE, 1))
    periods = time / period + randomness.draw(stream, _PHASE, 2)
    moved = ease((periods - int(periods)) * _DART_EVERY / _DART_SECONDS)
    for axis in range(2):
        spot = 2 * int(periods) + axis
        share = mix(randomness.draw(stream, _DART, spot), randomness.draw(stream, _DART, spot + 2), moved)
        sight[axis] += (2 * share - 1) * _DART_SIZES[axis]
