"""How mood colours a character at rest: its face, posture, choice of clips and tempo."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.clips import PART_KEYS, PARTS, Clip, Key, Part
from greenroom.content.animation.faces import FACE_CHANNELS, Expression
from greenroom.content.psychology.moods import OCTANTS
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.clips import channels
from greenroom.motion.clips.clip_library import SPEAKING, WALKING, ClipLibrary

_SIGNS = np.array([[-1 if number & bit else 1 for bit in (4, 2, 1)] for number in range(len(OCTANTS))])
_BORDER = 0.08  # Within about this much of an octant's edge, both sides show.
_CHOOSES_CLIPS_ABOVE = 0.5  # strength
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
        return np.asarray(channels.key_values(part, [Clip(part=part, seconds=1, keys=(key,)) for key in keys])[0])

    face = np.array([[getattr(mood.face, channel) for channel in FACE_CHANNELS] for mood in each])
    return MoodStyles(face, posture("head"), posture("torso"), tuple(mood.arms + mood.legs for mood in each))


def shares(mood: Floats) -> Floats:
    """(n, octants): how much of each shows. They sum to the mood's strength, 0..1."""
    sides = (1 + np.tanh(mood / _BORDER)[:, None] * _SIGNS) / 2
    strength = np.interp(np.sqrt((mood * mood).sum(1)), [0.03, 0.3, 0.8], [0, 0.65, 1])
    return np.asarray(sides.prod(2) * strength[:, None])


def tempo(mood: Floats) -> Floats:
    return np.asarray(1 + _TEMPO_PER_AROUSAL * mood[:, 1])


def resting_clips(
    usual: Bools, clip_library: ClipLibrary, mood: Floats, label: Ints, activity: Ints, part: Ints
) -> Bools:
    """For each draw, the clips of its mood if it has one and is at rest, and otherwise the usual ones."""
    shown = shares(mood)
    of_mood = np.zeros_like(usual)
    for row, octant in zip(of_mood, shown.argmax(1), strict=True):
        row[[clip_library.index[name] for name in mood_styles().clips[octant]]] = True
    of_mood &= clip_library.part == part[:, None]
    free = (activity != WALKING) & ((activity != SPEAKING) | (part == PARTS.index("legs")))
    resting = free & (label == NEUTRAL_INDEX) & (shown.sum(1) > _CHOOSES_CLIPS_ABOVE) & (of_mood.sum(1) > 1)
    return np.where(resting[:, None], of_mood, usual)
