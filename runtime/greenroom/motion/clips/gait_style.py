"""The numbers that describe a way of walking, and what each emotion and mood adds to them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Flag, Format, Number, Schema, Unit
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.clips import Clip, Key
from greenroom.content.animation.hands import Hand
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import clothes
from greenroom.content.psychology.moods import OCTANTS
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.motion.maths.ramps import DEGREE

# A gait's channels. The first are a style's, in the order of `_Style`, as differences from a neutral walk.
SPEED, CADENCE, ARM_SWING, BOUNCE, WEIGHT, LIFT, CROUCH, WIDTH, ARMS_OUT = range(9)
LEAN, CHEST, HEAD, HUNCH, SWAY, SHOULDERS, STAMP, ELBOWS, FISTS, HOLDS_ARMS = range(9, 19)
STYLE_CHANNELS = 19
SWINGING = 19  # 0..1, how far the gait has taken the arms from their clip
RUNNING = 20  # 0..1
TWIST = 21  # radians by which the legs are turned from the facing, toward the line of travel
STEP = 22  # the length of a step, for the reference teenager
BACKING = 23  # 0..1, how far the travel is sideways or backward
GAIT_CHANNELS = 24

# Where a swinging hand is: hanging, and then with a runner's bent elbow, at the back and the front of its swing.
HANGING, BENT_BACK, BENT_MIDWAY, BENT_FORWARD = range(4)
_BENT = Hand(at="front", palm="in", elbow="back back back down out", shape="loose_fist")
SWINGING_HANDS = Clip(
    part="arms",
    seconds=4,
    keys=(
        Key(time=0, both=Hand(at="side")),
        Key(time=1, both=_BENT.model_copy(update={"offset": (7, -16, -27), "fingers": "forward down"})),
        Key(time=2, both=_BENT.model_copy(update={"offset": (5, -10, -9), "fingers": "forward"})),
        Key(time=3, both=_BENT.model_copy(update={"offset": (-3, 5, 0), "fingers": "forward forward up up in"})),
    ),
)

_UNITS = np.repeat([1, 0.01, DEGREE, 1], [3, 6, 6, 4])


class _Style(Schema):
    # Factors
    speed: Number = 1.0
    cadence: Number = 1.0
    arm_swing: Number = 1.0
    # Centimetres
    bounce: Number = 0.0
    weight: Number = 0.0
    lift: Number = 0.0
    crouch: Number = 0.0
    width: Number = 0.0
    arms_out: Number = 0.0
    # Degrees
    lean: Number = 0.0
    chest: Number = 0.0
    head: Number = 0.0
    hunch: Number = 0.0
    sway: Number = 0.0
    shoulders: Number = 0.0
    # Shares
    stamp: Unit = 0.0
    elbows: Unit = 0.0
    fists: Unit = 0.0
    holds_arms: Flag = False


class _GaitsFile(Schema):
    format: Format = 1
    emotions: dict[str, _Style]
    moods: dict[str, _Style]
    ages: dict[str, _Style]
    floor_length_skirt: _Style


def emotion_styles(vocabulary: Vocabulary) -> Floats:
    """(labels, STYLE_CHANNELS)."""
    known = _gaits().emotions
    return np.array([_row(known.get(label) or known.get(vocabulary.head(label))) for label in vocabulary.names])


@cache
def mood_styles() -> Floats:
    """(octants, STYLE_CHANNELS)."""
    return np.array([_row(_gaits().moods[name]) for name in OCTANTS])


def own_styles(looks: Sequence[Look]) -> Floats:
    """(looks, STYLE_CHANNELS), from each one's age and clothes."""
    gaits, styles = _gaits(), np.zeros((len(looks), STYLE_CHANNELS))
    for style, look in zip(styles, looks, strict=True):
        style += _row(gaits.ages.get(look.age))
        if clothes().bottoms[look.bottom].is_floor_length and not isinstance(look, ImportedLook):
            style += _row(gaits.floor_length_skirt)
    return styles


@cache
def _gaits() -> _GaitsFile:
    return load_toml(ANIMATIONS / "gaits.toml", _GaitsFile)


@cache
def _row(style: _Style | None) -> Floats:
    own, neutral = (np.array([value for _, value in each], float) for each in (style or _Style(), _Style()))
    return np.asarray((own - neutral) * _UNITS)
