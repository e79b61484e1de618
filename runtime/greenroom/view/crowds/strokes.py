"""The shapes of stick figures and of sprites, as rounded strokes between points of the body."""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import Ints, Ints2, Layout, Singles1, Singles2, Singles3
from greenroom.content.appearance.crowd_wardrobe import DYES
from greenroom.motion.body.rig import SIDES

_BONES = ("UpperLeg", "LowerLeg", "Foot", "Toes", "UpperArm", "LowerArm", "MiddleProximal")
JOINTS = ("hips", "upperChest", *(side + bone for side in SIDES for bone in _BONES))
ON_HEAD = {"skull": (0, 0.085, 0.012), "crown": (0, 0.11, 0.012), "nose": (0, 0.085, 0.12)}  # from its joint
POINTS = (*JOINTS, *ON_HEAD)
SKULL, NOSE = POINTS.index("skull"), POINTS.index("nose")

_Row = tuple[str, str, float, float, str, str, float]  # from, to, the radius and the dye at each end, and the seam


class Strokes(NamedTuple):
    """The strokes that make one kind of figure. The one that starts at the skull is the head."""

    ends: Ints2  # (strokes, 2), among POINTS
    radii: Singles2  # (strokes, 2), metres at each end, on a figure of size 1
    dyes: Ints2  # (strokes, 2), among DYES
    seam: Singles1  # (strokes,), the share of the way at which the dyes meet
    swell: float  # The radii grow by this share for each metre that a pixel spans, so that tiny figures do not flicker.


class StrokeFigures(NamedTuple):
    """Some people, ready to be drawn as strokes."""

    places: Singles2  # (n, 2), x and z in metres
    points: Singles3  # (n, POINTS, 3) from each one's place, on a figure of size 1; or (1, POINTS, 3) for them all
    size: Singles1  # (n,), a factor
    girth: Singles1  # (n,), a factor
    hair_length: Singles1  # (n,), 0..1
    dyes: Annotated[Ints, Layout("int32", 2)]  # (n, DYES), 0xRRGGBB

    def of(self, some: slice) -> "StrokeFigures":
        """Only for people who each have their own points."""
        places, points, size, girth, hair_length, dyes = self
        return StrokeFigures(places[some], points[some], size[some], girth[some], hair_length[some], dyes[some])


def _strokes(*rows: _Row, swell: float = 0.0) -> Strokes:
    return Strokes(
        np.array([[POINTS.index(point) for point in row[:2]] for row in rows], np.int64),
        np.array([row[2:4] for row in rows], np.float32),
        np.array([[DYES.index(dye) for dye in row[4:6]] for row in rows], np.int64),
        np.array([row[6] for row in rows], np.float32),
        swell,
    )


_LIMBS: tuple[_Row, ...] = (
    ("UpperLeg", "LowerLeg", 0.078, 0.056, "bottom", "bottom", 0),
    ("LowerLeg", "Foot", 0.056, 0.046, "bottom", "bottom", 0),
    ("Foot", "Toes", 0.05, 0.046, "shoes", "shoes", 0),
    ("UpperArm", "LowerArm", 0.054, 0.044, "top", "top", 0),
    ("LowerArm", "MiddleProximal", 0.044, 0.036, "top", "skin", 0.72),
)
STICK_FIGURE = _strokes(
    *((side + limb[0], side + limb[1], *limb[2:]) for side in SIDES for limb in _LIMBS),
    ("hips", "upperChest", 0.128, 0.135, "bottom", "top", 0.01),
    ("skull", "crown", 0.128, 0.136, "skin", "hair", 0),
)

# The outline of crowd_sprite.frag.glsl, with the arms as part of the trunk.
SPRITE = _strokes(
    ("skull", "crown", 0.14, 0.14, "skin", "hair", 0),
    ("hips", "upperChest", 0.19, 0.19, "top", "top", 0),
    *((f"{side}UpperLeg", f"{side}Foot", 0.066, 0.066, "bottom", "bottom", 0) for side in SIDES),
    swell=1.3,
)
_SPRITE_POINTS = {  # metres to the right, up, and toward the camera
    "skull": (0, 1.39, 0.1),
    "crown": (0, 1.41, 0.1),
    "nose": (0, 1.39, 0.2),
    "hips": (0, 0.9, 0),
    "upperChest": (0, 1.07, 0),
    "leftUpperLeg": (0.072, 0.78, 0),
    "leftFoot": (0.072, 0.06, 0),
    "rightUpperLeg": (-0.072, 0.78, 0),
    "rightFoot": (-0.072, 0.06, 0),
}
SPRITE_POSE = np.array([_SPRITE_POINTS.get(point, (0, 0, 0)) for point in POINTS])
