"""Trousers, shorts and skirts, and the legs that show below them."""

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.bodies.people.curves import bell, mix, profile, ramp, squircle, turn, vectors
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.panels import make_panels
from greenroom.bodies.people.surfaces import MATTE, RIBBED, SKIN, SKIRT_CHAINS, Surface, loft, paired
from greenroom.bodies.people.weights import body_weights, rigid
from greenroom.content.appearance.wardrobe import Bottom

SKIRT_SQUARENESS = 2.8  # of its outline below the hips

_ANKLES = 0.12
_UNDER_TOP = 0.0095
_LAP = 0.068  # from the thigh bone to a skirt that lies on it
# Height, radius, and how far forward the middle is.
_LEG = (
    (0.05, 0.029, 0),
    (0.13, 0.028, 0),
    (0.3, 0.044, -0.006),
    (0.39, 0.042, 0),
    (0.44, 0.045, 0.002),
    (0.7, 0.06, 0),
)
# Rings crowd where the body bends.
_HEIGHTS = np.concatenate(
    [
        (0.06, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.35, 0.385, 0.41, 0.43, 0.45, 0.475, 0.51, 0.56, 0.61),
        (0.65, 0.675, 0.7, 0.72, 0.74, 0.76, 0.78, 0.8, 0.83, 0.86, 0.89),
    ]
)


def make_bottom(fitting: Fitting, bottom: Bottom, top_hem: float) -> list[Surface]:
    heights = ring_heights(fitting, bottom.hem + bottom.cuff.height + 0.012, top_hem + 0.045)
    cloth = _skirt(fitting, bottom, heights) if bottom.skirt else _trousers(fitting, bottom, heights)
    parts = [cloth, *make_panels(fitting, cloth, bottom.panels, fitting.girth)]
    return [*parts, _legs(fitting, _ANKLES if bottom.is_floor_length else bottom.hem + 0.06)]


def skirt_weights(bottom: Bottom, points: Floats) -> Floats:
    """For cloth that hangs round both legs of someone who wears `bottom`."""
    if not bottom.is_floor_length:
        return body_weights(points, bottom.shared)
    # The toes stay level as the knees bend, and so does a hem that follows them.
    x, y, _ = points.T
    toes = mix(rigid("rightToes"), rigid("leftToes"), ramp(-bottom.shared, bottom.shared, x)[:, None])
    return mix(body_weights(points, bottom.shared), toes, ramp(0.38, 0.0, y)[:, None])


def skirt_directions(angles: Floats, y: Floats) -> Floats:
    """The sine and cosine of a skirt's outline. It is squarer than the waist, to clear the front of both thighs."""
    angles = np.atleast_2d(angles)
    return mix(np.array(squircle(angles)), np.array(squircle(angles, SKIRT_SQUARENESS)), ramp(0.77, 0.64, y))


def skirt_slack(fitting: Fitting, points: Floats, depth: Floats, clearance: float = 0) -> Floats:
    """How far cloth, with that half depth at each point, sinks onto a lap. It stays `clearance` above a skirt."""
    _, y, z = points.T
    lying = ramp(0.76, 0.68, y) * np.maximum(1 - (_LAP * fitting.body.limbs + clearance) / depth, 0)
    if fitting.bottom.is_floor_length:  # Its hem keeps its width as a shin swings.
        lying = lying * ramp(0.15, 0.4, y)
    return np.asarray(lying * z)[:, None]


def ring_heights(fitting: Fitting, low: float, high: float) -> Floats:
    """The same for every layer of cloth, so that one does not cut through another where the legs bend."""
    spaced = np.interp(np.linspace(0, 1, fitting.count(len(_HEIGHTS))), np.linspace(0, 1, len(_HEIGHTS)), _HEIGHTS)
    return np.concatenate([[low], spaced[(spaced > low + 0.008) & (spaced < high - 0.008)], [high]])


def _with_cuff(bottom: Bottom, heights: Floats) -> tuple[Floats, Floats, Bools]:
    """Rings from inside the hem upward: their heights, how far each stands out, and whether it is the cuff's."""
    hem, brim = bottom.hem, bottom.hem + bottom.cuff.height
    cuff = np.array([(hem + 0.015, -0.012), (hem, -0.003), (hem + 0.003, 0.001), (brim - 0.002, 0.001), (brim, -0.001)])
    cuff[1:, 1] -= bottom.cuff.gather
    y = np.concatenate([cuff[:, 0], [brim + 0.001], heights])
    out = np.concatenate([cuff[:, 1], [min(-bottom.cuff.gather, 0) - 0.001], 0 * heights])
    return y[:, None], out[:, None], (np.arange(len(y)) < len(cuff))[:, None]


def _painted(fitting: Fitting, bottom: Bottom, rings: Floats, in_cuff: Bools, weave: Floats) -> Surface:
    cuff = np.repeat(in_cuff, rings.shape[1], axis=0)
    part = loft(rings).having(
        colour=np.where(cuff, fitting.dye(bottom.cuff), fitting.colour("bottom")),
        finish=RIBBED * cuff * bottom.cuff.ribbed,
        weave=weave.reshape(-1, 4),
    )
    return part.having(weights=skirt_weights(bottom, part.points) if bottom.skirt else body_weights(part.points))


def _trousers(fitting: Fitting, bottom: Bottom, heights: Floats) -> Surface:
    """Each leg widens into the whole pelvis, and is flattened where it would cross the middle."""
    angles = turn(fitting.around(22))
    y, out, in_cuff = _with_cuff(bottom, heights)
    hip = fitting.joint("leftUpperLeg")[0]
    radius = profile(bottom.radii, y)[..., 0] * fitting.body.limbs + out
    width, depth = (size - _UNDER_TOP for size in fitting.section(y))
    pelvis = ramp(0.63, 0.79, y)
    outer, inner = mix(hip + radius, width - 0.003, pelvis), mix(hip - radius, -width, ramp(0.665, 0.86, y))
    x = mix(inner, outer, 0.5 + 0.5 * np.sin(angles))
    z = mix(radius * 1.05, depth, pelvis) * np.cos(angles)
    # Near the waist, stay inside the ellipse that a top's hem follows.
    z /= mix(1.0, np.maximum(np.hypot(np.maximum(x, 0) / width, z / depth), 1), ramp(0.70, 0.76, y))
    ankle = bell(y, bottom.hem + bottom.cuff.height + 0.04, 0.05)
    folds = bottom.folds * (ankle + 0.8 * bell(y, 0.43, 0.05) + 0.6 * bell(y, 0.69, 0.04)) * ~in_cuff
    seam = x - (inner + outer) / 2 + ramp(0.66, 0.72, y) * 0.2 if bottom.creased else z
    weave = np.stack(np.broadcast_arrays(np.arccos(np.sin(angles)) * 0.055, y, seam, folds), axis=-1)
    leg = _painted(fitting, bottom, vectors(x, y, z), in_cuff, weave)
    leg = leg.at(np.maximum(leg.points, (0, -1, -1)))
    worn = ramp(0.2, 1.0, leg.normals[:, 2]) * bell(leg.points[:, 1], 0.53, 0.17)
    leg = leg.having(colour=leg.layers["colour"] + bottom.fade * worn[:, None] * (fitting.colour("bottom") + 0.04))
    return paired(leg.having(weights=body_weights(leg.points)))


def _skirt(fitting: Fitting, bottom: Bottom, heights: Floats) -> Surface:
    around = fitting.around(60 if bottom.pleats else 36)
    angles = turn(around)
    y, out, in_cuff = _with_cuff(bottom, heights)
    flare = profile(bottom.radii, y)[..., 0]
    width, depth = (size - _UNDER_TOP * ramp(0.70, 0.77, y) for size in fitting.section(y))
    pleat = bottom.pleats * ramp(0.79, 0.62, y) * np.where(np.arange(around) % 4 < 2, 1, -1)
    out = out + flare + pleat
    sine, cosine = skirt_directions(angles, y)
    rings = vectors((width + out) * sine, y, (depth + bottom.depth_flare * flare + out - flare) * cosine)
    weave = np.stack(np.broadcast_arrays(np.abs(angles) * 0.15, y, 1, 0), axis=-1)
    # It is closed just inside the hem, so that nothing shows from below.
    rings[0] *= (1, 1, 0)
    skirt = _painted(fitting, bottom, rings, in_cuff, weave).toned(1 + 22 * pleat.ravel())
    slack = skirt_slack(fitting, skirt.points, np.repeat(depth + bottom.depth_flare * flare, around))
    return skirt.having(slack=slack, loose=SKIRT_CHAINS)


def _legs(fitting: Fitting, high: float) -> Surface:
    angles, y = turn(fitting.around(14)), ring_heights(fitting, 0.05, high)[:, None]
    radius, forward = np.moveaxis(profile(_LEG, y), -1, 0)
    radius = radius * fitting.body.limbs
    leg = loft(
        vectors(fitting.joint("leftUpperLeg")[0] + radius * np.sin(angles), y, forward + radius * np.cos(angles))
    )
    finish = MATTE if fitting.look.tights_colour else SKIN
    return paired(leg.having(colour=fitting.colour("legs"), finish=finish, weights=body_weights(leg.points)))
