"""Warning of an avatar that holds several things in one hand.

A game's character often holds every weapon and shield that it may be given, and leaves the game to show one.
"""

import json
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from greenroom.base.arrays import AnyArray, Floats
from greenroom.motion.body.rig import JOINT, SIDES

_LARGER_THAN_A_HAND = 0.13  # of the height


def crowded_hands(names: Sequence[str], meshes: Sequence[dict[str, AnyArray]], hidden: Sequence[str]) -> str | None:
    """A warning with the `hide` line that empties both hands, if either holds two things in one place."""
    held = {side: _held(JOINT[side + "Hand"], names, meshes) for side in SIDES}
    if not any(_overlap(*pair) for boxes in held.values() for pair in combinations(boxes.values(), 2)):
        return None
    hands = " and ".join(f"{len(boxes)} in its {side} hand" for side, boxes in held.items() if boxes)
    line = json.dumps([*hidden, *(name for boxes in held.values() for name in boxes)], ensure_ascii=False)
    return f"it holds all of its things at once, {hands}; put this in its cast table, less any to keep: hide = {line}"


def _held(hand: int, names: Sequence[str], meshes: Sequence[dict[str, AnyArray]]) -> dict[str, AnyArray]:
    """The bounds of each named mesh that moves with the hand alone. One of several materials comes in pieces."""
    pieces: dict[str, list[dict[str, AnyArray]]] = {}
    for name, mesh in zip(names, meshes, strict=True):
        pieces.setdefault(name, []).append(mesh)
    points = {
        name: np.concatenate([each["position"] for each in own])
        for name, own in pieces.items()
        if all((each["joints"] == hand).all() for each in own)
    }
    boxes = {name: np.array([each.min(0), each.max(0)]) for name, each in points.items()}
    return {name: box for name, box in boxes.items() if np.ptp(box, axis=0).max() > _LARGER_THAN_A_HAND}


def _overlap(a: Floats, b: Floats) -> bool:
    """By much of the smaller, as a blade and its hilt do not."""
    shared = np.maximum(np.minimum(a[1], b[1]) - np.maximum(a[0], b[0]), 0)
    return bool(shared.prod() > 0.25 * min(np.ptp(box, axis=0).prod() for box in (a, b)))
