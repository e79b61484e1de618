"""The shapes of a mouth, worked out from a line's own sound."""

import numpy as np

from greenroom.content.protocol.sounds import Sound
from greenroom.motion.clips.speech_tracks import REST, Visemes

_RATE, _STEP = 16_000, 320
_LEVELS, _SHAPES = (0.01, 0.06), (REST, "ih", "aa")


def visemes_of_sound(sound: Sound) -> Visemes:
    samples = sound.samples(_RATE)
    steps = np.pad(samples, (0, -len(samples) % _STEP)).reshape(-1, _STEP)
    levels = np.digitize(steps.std(axis=1), _LEVELS)
    changes = np.flatnonzero(np.diff(levels, prepend=-1))
    return tuple((round(int(step) * _STEP / _RATE, 3), _SHAPES[levels[step]]) for step in changes)
