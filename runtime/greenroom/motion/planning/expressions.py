"""How far emotion and mood show in the face, the posture and the breath. Each follows its cause smoothly."""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import Column, Floats, Floats1, Floats2, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.animation.faces import FACE, FACE_CHANNELS
from greenroom.content.psychology.moods import OCTANTS
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.clips import mood_style
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import look_up, mix
from greenroom.motion.model import MotionCues, MotionModel

# Intensities, and how much of an expression each gets. A face shows a weak emotion more readily than a body does.
FACE_INTENSITIES, FACE_SIZES = np.array([0, 0.25, 0.7, 1]), np.array([0.1, 0.55, 0.95, 1.1])

_RATES, _AT_ONCE = (0.45, 0.2), (1.0, 1.0)  # The share of the way that the face and the body go in a tick.
_TEARS, _WEEPS_ABOVE = FACE["tears"], 0.65
_VIGOUR_PER_AROUSAL = 1.5
# Two emotions share a face by region, since a smile and a frown would only cancel. The one that smiles more has the
# mouth, and the other has the eyes and brows.
_SMILE = FACE["smile"]
_OF_MOUTH = np.isin(FACE_CHANNELS, ("smile", "smirk", "mouth_open", "mouth_width", "teeth", "pucker", "press"))
_IN_ITS_REGION, _ELSEWHERE = 0.9, 0.25  # a second emotion's shares
_FULL_SHARES_FROM = 0.55  # of the first's intensity
_COVERS_MOOD = 1.5  # An emotion hides the mood well before it fills the face.


class Expressions(NamedTuple):
    """How each character's emotion and mood show. The two moments are the tick's start and end."""

    face: Annotated[Floats3, Column(across="face_channels")]  # (n, channels, 2 moments), about -1..1
    vigour: Floats2  # (n, 2 moments), the size of breaths and beats; 1 is neutral
    moods: Floats3  # (n, octants, 2 moments), 0..1, how much of each mood's posture shows


def initial(motion: MotionModel, cues: MotionCues) -> Expressions:
    count = len(motion.everyone)
    expressions = Expressions(
        np.zeros((count, len(FACE_CHANNELS), 2)), np.zeros((count, 2)), np.zeros((count, len(OCTANTS), 2))
    )
    update(expressions, motion, cues, cues, _AT_ONCE)
    for moments in expressions:
        moments[..., 0] = moments[..., 1]
    return expressions


def update(
    expressions: Expressions,
    motion: MotionModel,
    cues: MotionCues,
    body: MotionCues,
    rates: tuple[float, float] = _RATES,
) -> None:
    """The face follows `cues`, and the posture and the breath follow `body`."""
    traits, mood_faces = motion.clip_library.traits, mood_style.mood_styles().face
    _update(expressions, cues, body, traits.expressions, traits.arousal, mood_faces, rates, np.empty(len(OCTANTS)))


def face_of_emotion(motion: MotionModel, label: int, intensity: float) -> Floats:
    """(FACE_CHANNELS,): the face that settles on someone who shows it, and nothing else."""
    size = np.interp(intensity, FACE_INTENSITIES, FACE_SIZES) * (label != NEUTRAL_INDEX and intensity > 0)
    face: Floats = motion.clip_library.traits.expressions[label] * size
    face[_TEARS] *= intensity > _WEEPS_ABOVE
    return face


@kernel
def _update(
    expressions: Expressions,
    cues: MotionCues,
    body: MotionCues,
    faces: Floats2,
    arousal: Floats1,
    mood_faces: Floats2,
    rates: tuple[float, float],
    moods: Floats1,
) -> None:
    face_rate, body_rate = rates
    for who in range(len(cues.label)):
        label, intensity, mood = cues.label[who], cues.intensity[who], v.read(cues.mood[who])
        size = 0.0 if label == NEUTRAL_INDEX else look_up(intensity, FACE_INTENSITIES, FACE_SIZES)
        second, strength = cues.second_label[who], cues.second_intensity[who]
        second_size, has_mouth = (
            look_up(strength, FACE_INTENSITIES, FACE_SIZES),
            faces[second, _SMILE] > faces[label, _SMILE],
        )
        blend = strength / max(_FULL_SHARES_FROM * intensity, strength, v.TINY)
        showing = mood_style.strength(mood) * max(1 - size * _COVERS_MOOD, 0.0)
        has_mood = v.length(v.read(body.mood[who])) > 0
        for octant in range(len(moods)):
            moods[octant] = showing * mood_style.share(mood, octant) if showing else 0.0
            _follow(expressions.moods[who, octant], moods[octant] * has_mood, body_rate)
        for channel in range(faces.shape[1]):
            target = faces[label, channel] * size * (channel != _TEARS or intensity > _WEEPS_ABOVE)
            share = blend * (_IN_ITS_REGION if _OF_MOUTH[channel] == has_mouth else _ELSEWHERE) * (channel != _TEARS)
            target = mix(target, faces[second, channel] * second_size, share)
            for octant in range(len(moods)):
                target += moods[octant] * mood_faces[octant, channel]
            _follow(expressions.face[who, channel], target, face_rate)
        aroused = arousal[body.label[who]] * body.intensity[who]
        vigour = (1 + aroused * _VIGOUR_PER_AROUSAL) * mood_style.tempo(v.read(body.mood[who]))
        _follow(expressions.vigour[who], vigour, body_rate)


@compiled
def _follow(moments: Floats, target: float, rate: float) -> None:
    before = moments[0] = moments[1]
    moments[1] = before + rate * (target - before)
