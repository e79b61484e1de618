"""How mood colours a character at rest: its face, posture, choice of clips and tempo."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.clips import PART_KEYS, Clip, Key, Part
from greenroom.content.animation.faces import FACE_CHANNELS, Expression
from greenroom.content.psychology.moods import OCTANTS
from greenroom.motion.clips import channels
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import look_up
from greenroom.motion.maths.vectors import Vector

_SIGNS = np.array([[-1 if number & bit else 1 for bit in (4, 2, 1)] for number in range(len(OCTANTS))])
_BORDER = 0.08  # Within about this much of an octant's edge, both sides show.
_DISTANCES, _STRENGTHS = np.array([0.03, 0.3, 0.8]), np.array([0, 0.65, 1])  # from the centre of PAD space
_TEMPO_PER_AROUSAL = 0.45


class _MoodStyle(Key):
    time: float = 0.0
    arms: tuple[str, ...]
    legs: tuple[str, ...]
    face: Expression


class _MoodsFile(Schema):
    format: Format = 1
    moods: dict[str, _MoodStyle]


@dataclass(frozen=True, slots=True)
class MoodStyles:
    """The face, posture and resting clips of each mood. A mood is one of the eight octants of PAD space."""

    face: Floats  # (octants, FACE_CHANNELS), -1..1
    head: Floats  # (octants, head channels), as in clips.channels
    torso: Floats  # (octants, torso channels), as in clips.channels
    clips: tuple[tuple[str, ...], ...]


@cache
def mood_styles() -> MoodStyles:
    moods = load_toml(ANIMATIONS / "moods.toml", _MoodsFile).moods
    each = [moods[name] for name in OCTANTS]

    def posture(part: Part) -> Floats:
        keys = [Key(time=0, **{name: getattr(mood, name) for name in PART_KEYS[part]}) for mood in each]
        return np.ascontiguousarray(
            channels.key_values(part, [Clip(part=part, seconds=1, keys=(key,)) for key in keys])[0]
        )

    face = np.array([[getattr(mood.face, channel) for channel in FACE_CHANNELS] for mood in each], float)
    return MoodStyles(face, posture("head"), posture("torso"), tuple(mood.arms + mood.legs for mood in each))


@compiled
def strength(mood: Vector) -> float:
    """0..1"""
    return look_up(v.length(mood), _DISTANCES, _STRENGTHS)


@compiled
def share(mood: Vector, octant: int) -> float:
    """How much of the mood lies in an octant. The shares sum to 1."""
    inside = 1.0
    for axis in range(3):
        inside *= (1 + math.tanh(mood[axis] / _BORDER) * _SIGNS[octant, axis]) / 2
    return inside


@compiled
def tempo(mood: Vector) -> float:
    return 1 + _TEMPO_PER_AROUSAL * mood[1]
