"""Motion's whole state, and its part of a tick. `posing` turns this state and a time into a pose."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, column, some
from greenroom.content.animation.faces import FACE
from greenroom.content.psychology.moods import OCTANTS
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.model import MotionCues, MotionModel
from greenroom.motion.planning import composer, footwork, gaze, mocap_sync, mood_style
from greenroom.motion.planning.composer import LEGS, Composition
from greenroom.motion.planning.footwork import Footwork
from greenroom.motion.planning.gaze import Gaze

# Intensities, and how much of an expression each gets. A face shows a weak emotion more readily than a body does.
FACE_SIZES = np.array([0, 0.25, 0.7, 1]), np.array([0.1, 0.55, 0.95, 1.1])

_FACE_RATE = 0.45
_WEEPS_ABOVE = 0.65
_VIGOUR_RATE = 0.2
_COVERS_MOOD = 1.5  # An emotion hides the mood well before it fills the face.


@dataclass(slots=True)
class Expressions:
    """How each character's emotion and mood show in its face and posture, smoothed over time."""

    face: Floats = column(across="face_channels")  # (n, channels, 2 moments), about -1..1, at the tick's start and end
    vigour: Floats = column()  # (n, 2 moments), the size of breaths and beats; 1 is neutral
    moods: Floats = column()  # (n, octants, 2 moments), 0..1, how much of each mood's posture shows


@dataclass(slots=True)
class MotionState:
    """Everything about the cast's motion that a tick changes: their clips, gaze, steps and expressions."""

    composition: Composition
    gaze: Gaze
    footwork: Footwork
    expressions: Expressions


def initial(motion: MotionModel, cues: MotionCues, root: Floats) -> MotionState:
    composition = composer.initial(motion, cues, (root != motion.marks).any(1))
    mocap_sync.start_in_step(composition, motion.clip_library)
    expressions = (np.stack([each, each], -1) for each in _expression(motion, cues))
    return MotionState(
        composition,
        gaze.initial(motion),
        footwork.initial(motion, root, _stance(composition, motion)),
        Expressions(*expressions),
    )


def update(state: MotionState, motion: MotionModel, cues: MotionCues) -> None:
    footwork.update(state.footwork, motion, cues.tick, _stance(state.composition, motion))
    root = state.footwork.root
    heads = resting_heads(motion, root, state.footwork.seated[:, 1])
    gaze.update(state.gaze, motion, cues, heads, root[:, 2], state.footwork.pace[:, 1])
    composer.update(state.composition, motion, cues, state.gaze.aim, footwork.walking(state.footwork, motion))
    mocap_sync.keep_in_step(state.composition, motion.clip_library, cues.tick)
    face, vigour, moods = _expression(motion, cues)
    _follow(state.expressions.face, face, _FACE_RATE)
    _follow(state.expressions.vigour, vigour, _VIGOUR_RATE)
    if cues.mood is not None or some(state.expressions.moods):
        _follow(state.expressions.moods, moods, _VIGOUR_RATE)


def resting_heads(motion: MotionModel, root: Floats, seated: Floats) -> Floats:
    """(n, 3): where the head joints would be with no clips playing."""
    heads = np.empty((len(root), 3))
    heads[:, ::2], heads[:, 1] = root[:, :2], motion.head_height - motion.seat_drop * seated
    return heads


def _follow(moments: Floats, target: Floats, rate: float) -> None:
    before = moments[..., 0] = moments[..., 1]
    moments[..., 1] = before + rate * (target - before)


def _expression(motion: MotionModel, cues: MotionCues) -> tuple[Floats, Floats, Floats]:
    size = np.interp(cues.intensity, *FACE_SIZES) * (cues.label != NEUTRAL_INDEX)
    clip_library = motion.clip_library
    face = clip_library.expressions[cues.label] * size[:, None]
    face[:, FACE["tears"]] *= cues.intensity > _WEEPS_ABOVE
    vigour = 1 + clip_library.arousal[cues.label] * cues.intensity * 1.5
    if cues.mood is None:
        return face, vigour, np.zeros((len(face), len(OCTANTS)))
    moods = mood_style.shares(cues.mood) * np.maximum(1 - size * _COVERS_MOOD, 0)[:, None]
    return face + moods @ mood_style.mood_styles().face, vigour * mood_style.tempo(cues.mood), moods


def _stance(composition: Composition, motion: MotionModel) -> Floats:
    stance = motion.clip_library.stance[composition.clip[:, LEGS, -1]]
    stance = np.where(composition.mirrored[:, LEGS, -1, None, None], stance[:, ::-1], stance)
    # In thirds, so that a fading emotion does not shuffle the feet all the way down.
    return np.asarray(stance * (np.rint(composition.size[:, LEGS, -1] * 3) / 3)[:, None, None])
