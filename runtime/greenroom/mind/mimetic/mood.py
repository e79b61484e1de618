"""Mood, by ALMA's push and pull (Gebhard 2005), and the drift of personality (Stertz 2017, section 4.2.3)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Bools1, Floats, Floats2
from greenroom.base.timing import TICK
from greenroom.content.psychology.personality import TRAITS
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Scene

# Mehrabian (1996), by trait and PAD axis. His fifth factor is emotional stability, so neuroticism's signs are reversed.
TO_PAD = np.array([[0, 0.15, 0.25], [0, 0, 0.17], [0.21, 0, 0.60], [0.59, 0.30, -0.32], [-0.19, 0.57, 0]])
_TO_TRAITS = np.linalg.pinv(TO_PAD)  # The least change of traits that makes a given change of PAD.
# Ours, for one tick.
_RETURN = 1 - math.exp(-TICK / 60)
_PUSH = 0.05 * TICK
_DRIFT = 0.0005 * TICK
_TINY = 1e-12


@dataclass(frozen=True, slots=True)
class Natures:
    """The personalities that the scene gives the cast, as Big Five traits."""

    has: Bools  # (n,), whether it has a personality
    traits: Floats  # (n, TRAITS), -1..1
    drifts: Bools  # (n,), whether its traits follow its mood over time
    points: Floats  # (emotions, 4): each label's PAD, and a 1 that sums the weights


class Moods(NamedTuple):
    """Each character's mood, and how far its personality has drifted.

    Kept as departures from what is authored, so that an edited personality shows at once.
    """

    swing: Floats2  # (n, 3), in PAD: the mood less the personality's point
    drift: Floats2  # (n, TRAITS), added to the authored traits
    spoken: Bools1  # (n,), the own emotion came with a line
    appraised: Bools1  # (n,), the own emotion is the strongest of an appraisal
    undertone: Floats2  # (n, 4), that appraisal's other emotions: the sum of intensity x `Natures.points`


def compile_natures(scene: Scene, vocabulary: Vocabulary) -> Natures | None:
    """None for a scene that needs none of this."""
    given = [member.personality for member in scene.cast]
    if not scene.models.personality or not any(given):
        return None
    return Natures(
        has=np.array([each is not None for each in given]),
        traits=np.array([each.scores() if each else (0.0,) * len(TRAITS) for each in given]),
        drifts=np.array([each is not None and each.drift for each in given]),
        points=np.array([(*vocabulary.pad(label), 1.0) for label in vocabulary.labels]),
    )


def initial(count: int) -> Moods:
    spoken, appraised = np.zeros(count, bool), np.zeros(count, bool)
    return Moods(np.zeros((count, 3)), np.zeros((count, len(TRAITS))), spoken, appraised, np.zeros((count, 4)))


def traits(moods: Moods, natures: Natures) -> Floats:
    return _clipped(natures.traits + moods.drift * natures.drifts[:, None])


def resting(scores: Floats) -> Floats:
    """The PAD point of these traits."""
    return _clipped(scores @ TO_PAD)


def present(moods: Moods, natures: Natures) -> Floats:
    """(n, 3); the origin for those without a personality."""
    return _clipped(resting(traits(moods, natures)) + moods.swing) * natures.has[:, None]


def update(moods: Moods, natures: Natures, stirred: Floats) -> None:
    """One tick. `stirred` (n, emotions) is what each feels above its base."""
    moods.swing[:] *= 1 - _RETURN
    sums = (stirred @ natures.points + moods.undertone * moods.appraised[:, None]) * natures.has[:, None]
    if sums.any():
        rest = resting(traits(moods, natures))
        centre = sums[:, :3] / np.maximum(sums[:, 3:], _TINY)
        moods.swing[:] = _moved(rest + moods.swing, centre, _PUSH * np.minimum(sums[:, 3:], 1)) - rest
    if natures.drifts.any():
        # Only a pull: pushed as the thesis has it, an idle personality runs off to a corner.
        before = traits(moods, natures)
        after = _clipped(before + (_towards(moods.swing, _DRIFT) * natures.drifts[:, None]) @ _TO_TRAITS)
        moods.drift[:] += after - before
        moods.swing[:] -= resting(after) - resting(before)


def _moved(mood: Floats, centre: Floats, distance: Floats) -> Floats:
    reach = _length(centre)
    beyond = ((mood >= 0) == (centre >= 0)).all(1, keepdims=True) & (_length(mood) >= reach - _TINY)
    push = centre * distance / np.maximum(reach, _TINY)
    return _clipped(mood + np.where(beyond, push, _towards(centre - mood, distance)))


def _towards(gap: Floats, distance: Floats | float) -> Floats:
    return np.asarray(gap * np.minimum(distance / np.maximum(_length(gap), _TINY), 1))


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt((vectors * vectors).sum(1, keepdims=True)))


def _clipped(values: Floats) -> Floats:
    return np.asarray(np.minimum(np.maximum(values, -1), 1))
