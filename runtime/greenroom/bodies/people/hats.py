"""Hats, in the head's own space, and what they do to the hair under them."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import mix, ramp, turn, vectors
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.surfaces import GLOSSY, Surface, clip, join, loft
from greenroom.bodies.people.weights import rigid
from greenroom.content.appearance.wardrobe import Hat, HatPart
from greenroom.motion.body.quaternions import X, about, inverse, rotate

_OVAL = 1.06  # A hat is longer than it is wide.
_HEAD_RADIUS = 0.13
_GATHERED_WITHIN, _KEPT_INSIDE = 0.06, 0.008  # below the opening, and above it


def make_hat(fitting: Fitting, hat: Hat) -> Surface:
    whole = join(_part(fitting, part) for part in hat.parts)
    points = rotate(_tilt(hat), whole.points) + vectors(0, *hat.seat)
    return whole.at(points).facing(rotate(_tilt(hat), whole.normals)).having(weights=rigid("head"), shading=0.5)


def under_hat(hat: Hat, hair: Surface) -> Surface:
    """Hair is gathered into the hat's opening, and whatever would be above that is left out."""
    x, y, z = rotate(inverse(_tilt(hat)), hair.points - vectors(0, *hat.seat)).T
    fits = np.minimum(hat.opening / np.maximum(np.hypot(x, z / _OVAL), 1e-6), 1)
    share = mix(1.0, fits, ramp(-_GATHERED_WITHIN, 0, y))
    gathered = hair.at(rotate(_tilt(hat), vectors(x * share, y, z * share)) + vectors(0, *hat.seat))
    return clip(gathered, y - _KEPT_INSIDE)


def _tilt(hat: Hat) -> Floats:
    return about(X, np.radians(-hat.tilt))


def _part(fitting: Fitting, part: HatPart) -> Surface:
    angles = turn(part.flutes * fitting.around(4) if part.flutes else fitting.around(44))
    radius, y, forward = np.array(part.outline).T[..., None]
    # Flutes grow from nothing at the first ring to their full depth at the widest or highest.
    depth = np.hypot(radius - radius[0], y - y[0])
    wave = np.cos(part.flutes * angles) * depth / depth.max()
    radius = radius + part.fluting[0] * wave * (radius > 0.01)
    y = y + part.fluting[1] * wave + part.curl * np.maximum(radius - _HEAD_RADIUS, 0) * np.sin(angles) ** 2
    made = loft(vectors(radius * np.sin(angles), y, forward + _OVAL * radius * np.cos(angles)))
    return made.having(colour=fitting.dye(part), finish=GLOSSY * part.glossy)
