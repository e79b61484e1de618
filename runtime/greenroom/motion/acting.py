"""Motion's whole state, and its part of a tick. `posing` turns this state and a time into a pose."""

from dataclasses import dataclass

import numpy as np

from greenroom.content.arrays import Floats, column, some
from greenroom.content.faces import FACE
from greenroom.content.moods import OCTANTS
from greenroom.content.vocabulary import NEUTRAL_INDEX
from greenroom.motion import bearing, capture_cueing, composer, footwork, gaze
from greenroom.motion.composer import LEGS, Composition
from greenroom.motion.footwork import Footwork
from greenroom.motion.gaze import Gaze
from greenroom.motion.troupe import Cues, Troupe

# Intensities, and how much of an expression each gets. A face shows a weak emotion more readily than a body does.
FACE_SIZES = np.array([0, 0.25, 0.7, 1]), np.array([0.1, 0.55, 0.95, 1.1])

_FACE_RATE = 0.45
_WEEPS_ABOVE = 0.65
_VIGOUR_RATE = 0.2
_COVERS_MOOD = 1.5  # An emotion hides the mood well before it fills the face.


@dataclass(slots=True)
class Expressions:
    face: Floats = column(across="face_channels")  # (n, channels, 2 moments), at the tick's start and end
    vigour: Floats = column()  # (n, 2 moments), the size of breaths and beats; 1 is neutral
    moods: Floats = column()  # (n, octants, 2 moments), how much of each mood's posture shows


@dataclass(slots=True)
class Acting:
    composition: Composition
    gaze: Gaze
    footwork: Footwork
    expressions: Expressions


def initial(troupe: Troupe, cues: Cues, root: Floats) -> Acting:
    composition = composer.initial(troupe, cues, (root != troupe.marks).any(1))
    capture_cueing.start_in_step(composition, troupe.repertoire)
    expressions = (np.stack([each, each], -1) for each in _expression(troupe, cues))
    return Acting(
        composition,
        gaze.initial(troupe),
        footwork.initial(troupe, root, _stance(composition, troupe)),
        Expressions(*expressions),
    )


def update(acting: Acting, troupe: Troupe, cues: Cues) -> None:
    footwork.update(acting.footwork, troupe, cues.tick, _stance(acting.composition, troupe))
    root = acting.footwork.root
    heads = resting_heads(troupe, root, acting.footwork.seated[:, 1])
    gaze.update(acting.gaze, troupe, cues, heads, root[:, 2], acting.footwork.pace[:, 1])
    composer.update(acting.composition, troupe, cues, acting.gaze.aim, footwork.walking(acting.footwork, troupe))
    capture_cueing.keep_in_step(acting.composition, troupe.repertoire, cues.tick)
    face, vigour, moods = _expression(troupe, cues)
    _follow(acting.expressions.face, face, _FACE_RATE)
    _follow(acting.expressions.vigour, vigour, _VIGOUR_RATE)
    if cues.mood is not None or some(acting.expressions.moods):
        _follow(acting.expressions.moods, moods, _VIGOUR_RATE)


def resting_heads(troupe: Troupe, root: Floats, seated: Floats) -> Floats:
    """(n, 3): where the head joints would be with no clips playing."""
    heads = np.empty((len(root), 3))
    heads[:, ::2], heads[:, 1] = root[:, :2], troupe.head_height - troupe.seat_drop * seated
    return heads


def _follow(moments: Floats, target: Floats, rate: float) -> None:
    before = moments[..., 0] = moments[..., 1]
    moments[..., 1] = before + rate * (target - before)


def _expression(troupe: Troupe, cues: Cues) -> tuple[Floats, Floats, Floats]:
    size = np.interp(cues.intensity, *FACE_SIZES) * (cues.label != NEUTRAL_INDEX)
    repertoire = troupe.repertoire
    face = repertoire.expressions[cues.label] * size[:, None]
    face[:, FACE["tears"]] *= cues.intensity > _WEEPS_ABOVE
    vigour = 1 + repertoire.arousal[cues.label] * cues.intensity * 1.5
    if cues.mood is None:
        return face, vigour, np.zeros((len(face), len(OCTANTS)))
    moods = bearing.shares(cues.mood) * np.maximum(1 - size * _COVERS_MOOD, 0)[:, None]
    return face + moods @ bearing.bearings().face, vigour * bearing.tempo(cues.mood), moods


def _stance(composition: Composition, troupe: Troupe) -> Floats:
    stance = troupe.repertoire.stance[composition.clip[:, LEGS, -1]]
    stance = np.where(composition.mirrored[:, LEGS, -1, None, None], stance[:, ::-1], stance)
    # In thirds, so that a fading emotion does not shuffle the feet all the way down.
    return np.asarray(stance * (np.rint(composition.size[:, LEGS, -1] * 3) / 3)[:, None, None])
