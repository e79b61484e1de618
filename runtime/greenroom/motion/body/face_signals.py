"""From the face's channels to the weights of VRM expressions and ARKit shapes."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.arkit import ARKIT_SHAPES
from greenroom.content.animation.faces import FACE, FACE_CHANNELS
from greenroom.content.appearance.avatars import Signal, face_signals


def signal_matrices(signals: Sequence[Signal]) -> Floats:
    """(signals, 2, twice the channels): each one's sum, and the most that it may be."""
    rows = [[_row(each.sum), _row(each.most or each.sum)] for each in signals]
    return np.array(rows).reshape(len(signals), 2, 2 * len(FACE_CHANNELS))


def signal_weights(matrices: Floats, faces: Floats) -> Floats:
    """(..., signals), 0..1, from (..., face channels)."""
    halves = np.maximum(np.concatenate([faces, -faces], axis=-1), 0)
    return np.asarray(np.clip(np.minimum(halves @ matrices[:, 0].T, halves @ matrices[:, 1].T), 0, 1))


def vrm_weights(faces: Floats) -> dict[str, Floats]:
    """By VRM 1.0 preset name. `blink` repeats `blinkLeft` and `blinkRight`: use it or them."""
    return dict(zip(face_signals().vrm, np.moveaxis(signal_weights(_vrm_matrices(), faces), -1, 0), strict=True))


def arkit_weights(faces: Floats) -> Floats:
    """(..., ARKIT_SHAPES). A shape that has no rule stays at zero."""
    return signal_weights(_arkit_matrices(), faces)


@cache
def _arkit_matrices() -> Floats:
    return signal_matrices([face_signals().arkit.get(name, Signal(sum={})) for name in ARKIT_SHAPES])


@cache
def _vrm_matrices() -> Floats:
    return signal_matrices(list(face_signals().vrm.values()))


def _row(terms: Mapping[str, float]) -> Floats:
    row = np.zeros((2, len(FACE_CHANNELS)))
    for name, share in terms.items():
        row[int(name.startswith("-")), FACE[name.removeprefix("-")]] = share
    return row.ravel()
