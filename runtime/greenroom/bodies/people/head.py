"""The head and ears, in the head's own space. The features are drawn on it by face.frag."""

from functools import partial

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import bell, direction_at, mix, profile, ramp, turn, vectors
from greenroom.bodies.people.fields import blend, capsule, cast, ellipsoid, folded, slope
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.surfaces import SKIN, Surface, loft, paired
from greenroom.bodies.people.weights import rigid
from greenroom.content.appearance.wardrobe import HairStyle, features, hair_styles
from greenroom.motion.body.quaternions import from_angles, length, rotate

CRANIUM = np.array([0, 0.022, -0.006])
CRANIUM_RADII = np.array([0.125, 0.130, 0.130])
_CHIN = -0.145
_NOSE_GROWTH = 0.002  # from a teenager to an adult
EAR = np.array([0.124, -0.024, -0.006])
# The share of the rows or columns, and the degrees reached by then: most of them go to the nose and mouth.
_ROWS = ((0, -89.9), (0.09, -62), (0.2, -47), (0.44, -29), (0.66, -12), (0.78, 8), (0.9, 42), (1, 89.9))
_COLUMNS = ((-1, -180), (-0.8, -92), (-0.58, -40), (-0.3, -14), (0.3, 14), (0.58, 40), (0.8, 92), (1, 180))
# An ear from its root to the bottom of its bowl: the size of each ring, how far it stands out, and its tone.
_EAR_RINGS = np.array(
    [
        (0.6, -0.014, 0.8),
        (0.95, -0.004, 1),
        (1, 0.003, 1),
        (0.88, 0.008, 1),
        (0.7, 0.0065, 0.9),
        (0.5, 0.001, 0.62),
        (0.01, 0.0, 0.55),
    ]
)


def skull(fitting: Fitting, points: Floats) -> Floats:
    """The bare head, without its nose."""
    face = features().faces[fitting.look.face]
    x, y, z = np.moveaxis(folded(points), -1, 0)
    # Below the temples the cranium's ellipsoid leans forward and tapers into the jaw, so the outline has no lumps.
    rise = np.maximum(y - CRANIUM[1], 0) / CRANIUM_RADII[1]
    fall = np.clip((CRANIUM[1] - y) / (CRANIUM[1] - _CHIN), 0, 1.4)
    across = x / (CRANIUM_RADII[0] * (1 - face.taper * fall**2))
    forward = (z - CRANIUM[2] - 0.058 * fall**2.2) / (CRANIUM_RADII[2] * (1 - 0.2 * fall**2))
    flat = 2 + 0.25 * ramp(0, 0.5, forward) * ramp(0.9, 0.3, rise + fall)
    level = (across**flat + np.abs(forward) ** flat) ** (2 / flat)
    shape = (np.sqrt(level + rise**2 + fall**face.jaw) - 1) * CRANIUM_RADII[0]
    sockets = 0.003 * bell(x, 0.048, 0.034) * bell(y, -0.002, 0.026)
    cheeks = face.cheeks * bell(x, 0.072, 0.04) * bell(y, -0.055, 0.034)
    if maturity := fitting.age.maturity:
        hollows = 0.0035 * bell(x, 0.075, 0.03) * bell(y, -0.075, 0.03)
        cheeks = cheeks + maturity * (0.006 * bell(x, 0, 0.036) * bell(y, -0.132, 0.022) - hollows)
    return np.asarray(shape + (sockets - cheeks) * ramp(0, 0.05, z))


def above_hairline(hairline: str, points: Floats) -> Floats:
    """Roughly in metres."""
    x, y, z = np.moveaxis(points - CRANIUM, -1, 0)
    edge = hairline_elevation(hairline, np.arctan2(x, z))
    return np.asarray((np.arctan2(y, np.hypot(x, z)) - edge) * 0.13)


def into_hair(style: HairStyle, points: Floats, hairline: str | None = None) -> Floats:
    """Roughly metres from the nearest bare skin. `hairline` takes the place of the style's own."""
    depth = above_hairline(hairline or style.hairline, points)
    return np.minimum(depth, -above_hairline(style.bald_line, points)) if style.bald_line else depth


def hairline_elevation(hairline: str, azimuth: Floats) -> Floats:
    return np.asarray(np.radians(profile(hair_styles().hairlines[hairline], np.degrees(np.abs(azimuth)))[..., 0]))


def make_head(fitting: Fitting) -> Surface:
    elevation = profile(_ROWS, np.linspace(0, 1, fitting.count(60)))
    azimuth = profile(_COLUMNS, turn(fitting.around(62)) / np.pi)[:, 0]
    field = partial(_whole_head, fitting)
    head = loft(cast(field, np.zeros(3), direction_at(np.radians(azimuth), np.radians(elevation))))
    points = head.points
    x, y, z = points.T
    jaw = ramp(-0.055, -0.115, y) * ramp(-0.03, 0.05, z) * mix(1.0, 0.6, ramp(0.03, 0.1, np.abs(x)))
    # In place of a grain, the face carries its depth into the beard and the scalp.
    style = hair_styles().styles[fitting.look.hair]
    scalp = into_hair(style, points, style.stubble_line)
    weave = np.column_stack([_into_beard(fitting, points), scalp, 0 * x, 0 * x])
    return head.facing(slope(field, points, 0.003 / fitting.fineness)).having(
        colour=fitting.colour("skin"),
        weave=weave,
        weights=mix(rigid("head"), rigid("jaw"), jaw[:, None]),
        shading=0.8,
    )


def make_ears(fitting: Fitting) -> Surface:
    angles = turn(fitting.around(14))
    size, out, tone = _EAR_RINGS.T[..., None]
    rings = vectors(out, 0.027 * size * np.cos(angles), size * (0.018 + 0.003 * np.cos(angles)) * np.sin(angles))
    ear = loft(rotate(from_angles(np.radians([-10, -38, -8])), rings) + EAR + (0.006, 0, 0))
    colour = fitting.colour("skin") * np.repeat(tone, len(angles), axis=0) ** (0.6, 1.2, 1.3) * (1, 0.9, 0.87)
    return paired(ear.having(colour=colour, finish=SKIN, weights=rigid("head"), shading=0.5))


def _whole_head(fitting: Fitting, points: Floats) -> Floats:
    nose = features().noses[fitting.look.nose]
    grown = _NOSE_GROWTH * fitting.age.maturity
    tip = np.array([0, -0.042, nose.reach - nose.tip + grown])
    shape = capsule(points, (0, -0.006 + 4 * grown, nose.bridge - 0.008 + grown), tip - (0, 0, 0.004), 0.008, nose.tip)
    shape = blend(shape, ellipsoid(points, tip, np.multiply(nose.tip, (1.15, 0.95, 1))), 0.01)
    shape = blend(shape, length(folded(points) - (nose.wings, -0.046, 0.121)) - 0.008, 0.012)
    beard = features().facial_hair[fitting.look.facial_hair].thickness
    below_mouth = mix(0.35, 1.0, ramp(-0.09, -0.135, points[..., 1]))
    fullness = beard * ramp(-0.002, 0.02, _into_beard(fitting, points)) * below_mouth
    return blend(skull(fitting, points) - fullness, shape, 0.016)


def _into_beard(fitting: Fitting, points: Floats) -> Floats:
    beard = features().facial_hair[fitting.look.facial_hair]
    x, y, z = np.moveaxis(points, -1, 0)
    below = profile(beard.line, np.degrees(np.arctan2(np.abs(x), z)))[..., 0] - y
    return np.asarray(np.minimum(np.minimum(below, y - beard.lowest), z - 0.004))
