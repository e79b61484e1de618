"""The movement that never stops: breath, sway, blinks and small eye movements, as functions of time."""

from dataclasses import dataclass

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Floats, Ints
from greenroom.motion.easing import ease, mix

_WAVES = np.arange(16)
_BLINK_EVERY, _BLINK_CLOSING, _BLINK_OPENING = 3.4, 0.08, 0.16
_DART_EVERY, _DART_SECONDS = 0.9, 0.05


@dataclass(frozen=True, slots=True)
class Idle:
    """Each character's breath, sway, blink and eye dart at one moment."""

    breath: Floats  # (n,), -1..1
    drift: Floats  # (n, 7), slow independent wanderings in -1..1
    blink: Floats  # (n,), 0..1
    dart: Floats  # (n, 2), -1..1


def idle(streams: Ints, time: float) -> Idle:
    rates, phases = (randomness.uniform(streams[:, None], purpose, _WAVES) for purpose in ("idle rate", "idle phase"))
    hertz = np.where(_WAVES == 0, 0.22 + 0.06 * rates, np.where(_WAVES % 2, 0.05 + 0.06 * rates, 0.13 + 0.15 * rates))
    waves = np.sin(2 * np.pi * (hertz * time + phases))

    window, into = np.divmod(time / _BLINK_EVERY + phases[:, 1], 1)
    since = (into - randomness.between(0.05, 0.85, streams, "blink", window.astype(int))) * _BLINK_EVERY
    blink = ease(since / _BLINK_CLOSING) - ease((since - _BLINK_CLOSING - 0.03) / _BLINK_OPENING)

    window, into = np.divmod(time / (_DART_EVERY * (0.8 + 0.5 * rates[:, 1])) + phases[:, 2], 1)
    spots = randomness.between(-1, 1, streams[:, None], "dart", 2 * window.astype(int)[:, None] + np.arange(4))
    dart = mix(spots[:, :2], spots[:, 2:], ease(into * _DART_EVERY / _DART_SECONDS)[:, None])
    return Idle(waves[:, 0], 0.65 * waves[:, 1:15:2] + 0.35 * waves[:, 2:16:2], blink, dart)
