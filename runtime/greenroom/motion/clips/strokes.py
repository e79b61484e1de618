"""The moment of a clip that should land on a word."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.clips import Clip
from greenroom.motion.clips import channels, hand_keys

_LATEST = 2.2  # seconds
_LEAST_SPEEDS = {"head": 0.15, "torso": 0.12, "arms": 0.1, "legs": 0.05}  # of its channels; any slower is a held pose
_ANOTHER_PLACE = 0.3  # metres
_NEARLY_AS_FAST = 0.7


def stroke_of(clip: Clip) -> float:
    """Seconds into it. Unless it says, that is the end of its first quick movement, or 0 for a pose that it holds."""
    if clip.stroke is not None:
        return clip.stroke
    times = np.array([key.time for key in clip.keys])
    speeds = (_distances(clip) / np.diff(times))[times[1:] <= _LATEST]
    if not len(speeds) or speeds.max() < _LEAST_SPEEDS[clip.part]:
        return 0.0
    return float(times[1 + np.argmax(speeds >= _NEARLY_AS_FAST * speeds.max())])


def _distances(clip: Clip) -> Floats:
    """From each key to the next."""
    if clip.part != "arms":
        values = channels.key_values(clip.part, [clip])[0]
        moves = np.diff(values[:, : channels.JUT + 1] if clip.part == "head" else values, axis=0)
        return np.asarray(np.linalg.norm(moves, axis=1))
    keys = hand_keys.read_keys([clip])
    moved = np.linalg.norm(np.diff(keys.offset, axis=0), axis=2)
    return np.asarray(np.where(np.diff(keys.place, axis=0) != 0, _ANOTHER_PLACE, moved).max(1, initial=0))
