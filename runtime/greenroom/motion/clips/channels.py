"""The numbers that a head, torso or legs clip animates. Zero is standing at ease; units are radians and metres."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.clips import Clip, Part

PITCH, YAW, ROLL = range(3)  # Down, to the left, and the top to the right. A group of angles is in this order.
# Head. Its angles come first.
JUT, EYES_LEFT, EYES_UP, AVERT, LIDS = range(3, 8)
# Torso. Each shoulder is raised, and brought forward.
WAIST, CHEST = 0, 3  # angles
SHOULDER_RAISED, SHOULDER_FORWARD = (6, 8), (7, 9)  # by side
# Legs. Each foot has its heel raised, and is lifted.
HIPS_LEFT, HIPS_UP, HIPS_FORWARD = range(3)
PELVIS = 3  # angles
HEEL_RAISED, FOOT_LIFTED = (6, 8), (7, 9)  # by side

_DEGREE, _CENTIMETRE = np.pi / 180, 0.01
_ANGLES, _FOOT = [_DEGREE] * 3, [_DEGREE, _CENTIMETRE]
# For each field of a key: its first channel and its units. A field for both sides comes before those for one.
_FIELDS: dict[Part, dict[str, tuple[int, list[float]]]] = {
    "head": {"head": (0, _ANGLES), "jut": (3, [_DEGREE]), "eyes": (4, [1, 1]), "avert": (6, [1]), "lids": (7, [1])},
    "torso": {
        "waist": (0, _ANGLES),
        "chest": (3, _ANGLES),
        "shoulders": (6, [_DEGREE] * 4),
        "left_shoulder": (6, [_DEGREE] * 2),
        "right_shoulder": (8, [_DEGREE] * 2),
    },
    "legs": {
        "hips": (0, [_CENTIMETRE] * 3),
        "pelvis": (3, _ANGLES),
        "feet": (6, _FOOT * 2),
        "left_foot": (6, _FOOT),
        "right_foot": (8, _FOOT),
    },
}
_SWAP_SIDES = [0, 1, 2, 3, 4, 5, 8, 9, 6, 7]
_MIRRORS: dict[Part, tuple[list[int], list[int]]] = {
    "head": (list(range(8)), [1, -1, -1, 1, -1, 1, 1, 1]),
    "torso": (_SWAP_SIDES, [1, -1, -1, 1, -1, -1, 1, 1, 1, 1]),
    "legs": (_SWAP_SIDES, [-1, 1, 1, 1, -1, -1, 1, 1, 1, 1]),
}
COUNTS = {part: len(order) for part, (order, _) in _MIRRORS.items()}


def key_values(part: Part, clips: Sequence[Clip]) -> Floats:
    """(2, keys, channels): every key of the clips as written, and mirrored."""
    order, signs = _MIRRORS[part]
    rows = []
    for clip in clips:
        row = [0.0] * len(order)
        for key in clip.keys:
            for name, (first, units) in _FIELDS[part].items():
                if (value := getattr(key, name)) is not None:
                    numbers = value * 2 if isinstance(value, tuple) else (value,)
                    row[first : first + len(units)] = [each * unit for each, unit in zip(numbers, units, strict=False)]
            rows.append(list(row))
    values = np.array(rows)
    return np.stack([values, values[:, order] * signs])
