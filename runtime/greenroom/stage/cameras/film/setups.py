"""A setup is one position of the camera, with its lens and whom it is on."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from greenroom.base.arrays import NOBODY, Floats

Point = tuple[float, float, float]

EYE_LINE = 1 / 3  # of the way from the middle of the picture to its top, which is a third from the top


class Kind(IntEnum):
    """What a setup shows."""

    WIDE = 0  # everyone, from head to foot
    GROUP = 1  # two or more, from about the waist
    OVER = 2  # one, over the shoulder of another
    SINGLE = 3


class Tightness(IntEnum):
    """The size of a shot."""

    FULL = 0
    MEDIUM = 1
    MEDIUM_CLOSE = 2
    CLOSE = 3


@dataclass(frozen=True, slots=True, eq=False)
class Setup:
    """A lens that stays in one place. It pans to keep a lone subject's eyes at their spot in the picture."""

    kind: Kind
    tightness: Tightness
    subjects: tuple[int, ...]  # columns of the survey; a wide shot has none
    lens: Point
    slope: float  # the tangent of half the vertical field of view
    anchor: Point  # what is at `spot`, as it was set up
    spot: tuple[float, float]  # right and up from the middle, in halves of the picture's height
    bias: float  # the cost for each second of an awkward angle or lens
    partner: int = NOBODY  # whom a lone subject faces
    off_line: float = 0.0  # degrees round a lone subject, from the partner or else from straight ahead; signed

    @property
    def follows(self) -> int:
        return self.subjects[0] if self.kind >= Kind.OVER else NOBODY

    @property
    def pair(self) -> tuple[int, int]:
        """The two whose line it keeps to one side of."""
        if self.kind >= Kind.OVER:
            return self.subjects[0], self.partner
        return (self.subjects[0], self.subjects[1]) if len(self.subjects) == 2 else (NOBODY, NOBODY)


class Setups:
    """The numbers of several setups, as arrays with a row for each."""

    def __init__(self, setups: Sequence[Setup], people: int) -> None:
        whole = np.array([(each.kind, each.tightness, each.follows, *each.pair) for each in setups])
        self.kinds, self.tightness, self.follows, self.pairs = whole[:, 0], whole[:, 1], whole[:, 2], whole[:, 3:]
        real = np.array([(*s.lens, *s.anchor, *s.spot, s.slope, s.bias, s.off_line) for s in setups])
        self.lenses, self.anchors, self.spots = real[:, :3], real[:, 3:6], real[:, 6:8]
        self.slopes, self.biases, self.off_lines = real[:, 8:].T
        self.is_wide, self.is_lone = self.kinds == Kind.WIDE, self.kinds >= Kind.OVER
        self.subjects = np.zeros((len(setups), people), bool)
        for row, each in zip(self.subjects, setups, strict=True):
            row[list(each.subjects)] = True


def aimed(ways: Floats, tangents: Floats) -> Floats:
    """The axes (..., right up and forward, 3) of level cameras that see each of `ways` at `tangents`, right and up."""
    right, up = tangents[..., 0], tangents[..., 1]
    rise = ways[..., 1] / np.maximum(np.linalg.norm(ways, axis=-1), 1e-9)
    pitch = np.arcsin(np.clip(rise * np.sqrt((1 + right**2 + up**2) / (1 + up**2)), -1, 1)) - np.arctan(up)
    sine, cosine = np.sin(pitch), np.cos(pitch)
    yaw = np.arctan2(ways[..., 0], ways[..., 2]) + np.arctan2(right, cosine - up * sine)
    x, z = np.sin(yaw), np.cos(yaw)
    axes = [-z, 0 * x, x, -sine * x, cosine, -sine * z, cosine * x, sine, cosine * z]
    return np.stack(axes, axis=-1).reshape(*yaw.shape, 3, 3)
