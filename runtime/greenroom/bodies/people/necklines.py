"""The neck, and what a top has round it: a band, a collar or a hood."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import mix, ramp, spline, turn, vectors
from greenroom.bodies.people.fields import Field, cast, slope
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.surfaces import MATTE, RIBBED, SKIN, Surface, loft, paired, sweep
from greenroom.bodies.people.weights import body_weights, rigid
from greenroom.content.appearance.wardrobe import Band, Collar, Dyed, Top
from greenroom.motion.body.quaternions import X, Y, unit

_CENTRE = np.array([0, 1.219, -0.008])


def above_neckline(top: Top, points: Floats) -> Floats:
    return np.asarray((points - _CENTRE) @ (0, 1, top.scoop))


def neck_parts(fitting: Fitting, top: Top, torso: Field) -> list[Surface]:
    angles = turn(fitting.around(28))
    edge = _neckline(top, torso, angles)
    parts = [_neck(fitting, edge, angles), _band(fitting, top.neck_band, edge, angles)]
    if top.collar:
        parts.append(_collar(fitting, top, top.collar, torso))
    if top.ruff:
        parts.append(_ruff(fitting, top.ruff))
    parts = [part.having(weights=body_weights(part.points)) for part in parts]
    return [*parts, _hood(fitting)] if top.hood else parts


def _neckline(top: Top, torso: Field, angles: Floats) -> Floats:
    return cast(torso, _CENTRE, unit(vectors(np.sin(angles), -top.scoop * np.cos(angles), np.cos(angles))))


def _round_neck(fitting: Fitting, angles: Floats, heights: Floats | float, clearance: float = 0) -> Floats:
    radius = 0.041 * fitting.body.limbs + clearance
    return vectors(radius * np.sin(angles), heights, _CENTRE[2] + radius * np.cos(angles))


def _neck(fitting: Fitting, edge: Floats, angles: Floats) -> Surface:
    root = mix(edge, _round_neck(fitting, angles, edge[:, 1] - 0.004), 0.15)
    rise = np.array([0.0, 0.08, 0.2, 0.38, 0.6, 1.0])[:, None]
    column = _round_neck(fitting, angles, mix(root[:, 1], 1.35, rise))
    flare = np.array([1.0, 0.45, 0.12, 0, 0, 0.6])[:, None, None] * (1, 0, 1)
    return loft(mix(column, root, flare)).having(colour=fitting.colour("skin"), finish=SKIN)


def _band(fitting: Fitting, band: Band, edge: Floats, angles: Floats) -> Surface:
    outward = vectors(np.sin(angles), 0, np.cos(angles))
    snug = _round_neck(fitting, angles, edge[:, 1] + band.height, 0.005)
    brim = mix(edge + band.height * Y, snug, min(0.35 + band.height * 20, 1))
    rings = [
        edge + 0.006 * outward - 0.008 * Y,
        edge + 0.007 * outward,
        mix(edge, brim, 0.6) + 0.0045 * outward + 0.001 * Y,
        brim + 0.001 * outward + 0.001 * Y,
        brim - 0.002 * outward,
        brim - 0.008 * outward - (0, 0.008, 0),
    ]
    weave = np.tile(np.stack(np.broadcast_arrays(np.abs(angles) * 0.06, 0, 1, 0), axis=-1), (len(rings), 1))
    part = loft(np.array(rings)).having(colour=fitting.dye(band), finish=RIBBED * band.ribbed, weave=weave)
    return part.toned(np.repeat([0.6, 0.95, 1, 1, 0.9, 0.5], len(angles)))


def _collar(fitting: Fitting, top: Top, collar: Collar, torso: Field) -> Surface:
    """Half of it is a flap that stands up round the neck, folds over, and lies on the chest."""
    angles = np.pi * np.linspace(0.0, 1, fitting.count(16)) ** 1.5
    front = ramp(1.3, 0.0, angles)
    edge = _neckline(top, torso, 0.06 + angles * (1 - 0.06 / np.pi))
    outward = vectors(np.sin(angles), 0, np.cos(angles))
    fold = mix(edge, _round_neck(fitting, angles, edge[:, 1]), 0.4) + 0.004 * outward
    fold[:, 1] += mix(0.024, 0.012, front)
    drop = mix(collar.fall, collar.length, ramp(collar.reach, 0.0, angles)) * (
        1 - collar.rounding * ramp(0.3, 0.0, angles)
    )
    splay = collar.spread * (1 - angles / np.pi) ** 2 + angles
    hem = cast(torso, vectors(0, edge[:, 1] - drop, _CENTRE[2]), vectors(np.sin(splay), 0, np.cos(splay)))
    up = unit(slope(torso, hem))
    middle = mix(fold, hem, 0.45) + 0.011 * up
    rows = [fold - 0.004 * outward, fold + 0.004 * up, middle, hem + 0.009 * up, hem + 0.003 * up, middle - 0.008 * up]
    rings = np.stack(rows, axis=1)
    closed = rings[:1] - 0.005 * up[0] * np.array([0, 1, 1, 1, 0, 0])[:, None] - 0.002 * X
    flap = loft(np.concatenate([closed, rings])).having(colour=fitting.dye(collar), finish=MATTE, shading=0.6)
    return paired(flap)


def _ruff(fitting: Fitting, ruff: Dyed) -> Surface:
    """A fluted ring that slopes down to the front, under the chin."""
    angles = turn(fitting.around(64))
    flute = np.where(np.arange(len(angles)) % 2, 1, -1)
    out, rise = np.array([(0.0, -0.008), (0.044, -0.01), (0.05, 0.0), (0.044, 0.01), (0.0, 0.014)]).T[..., None]
    heights = 1.232 + rise + 0.1 * out * flute - (0.012 + 0.3 * out) * np.cos(angles)
    radius = 0.046 * fitting.body.limbs + out
    part = loft(vectors(radius * np.sin(angles), heights, _CENTRE[2] + 1.1 * radius * np.cos(angles)))
    return part.having(colour=fitting.dye(ruff), shading=0.5).toned(np.tile(0.86 + 0.14 * flute, len(out)))


def _hood(fitting: Fitting) -> Surface:
    """A roll that starts at the throat and swells into a pouch between the shoulder blades."""
    # Place, then half width and half height.
    half = [
        (-0.006, 1.172, 0.072, 0.005, 0.006),
        (0.036, 1.196, 0.060, 0.012, 0.017),
        (0.071, 1.222, 0.016, 0.017, 0.024),
        (0.072, 1.226, -0.046, 0.022, 0.032),
        (0.042, 1.204, -0.088, 0.027, 0.056),
        (0.0, 1.190, -0.098, 0.029, 0.068),
    ]
    whole = np.vstack([half, np.multiply(half[-2::-1], (-1, 1, 1, 1, 1))])
    rows = spline(whole, fitting.count(33)) * (fitting.girth, 1, fitting.girth, 1, 1)
    angles = turn(fitting.around(12))
    section = np.column_stack([np.sin(angles), np.cos(angles)])
    hood = sweep(rows[:, :3], np.array([0, 1, 0.12]), rows[:, 3], rows[:, 4], section)
    return hood.having(colour=fitting.colour("top") * 0.92, weights=rigid("upperChest"))
