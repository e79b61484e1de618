"""Tops: the torso and sleeves in one piece, with their hems, cuffs and panels."""

from functools import partial

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import bell, mix, profile, ramp, turn, vectors
from greenroom.bodies.people.drapes import make_drape
from greenroom.bodies.people.fields import Field, blend, capsule, ellipsoid, folded, polygonise
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.necklines import above_neckline, neck_parts
from greenroom.bodies.people.panels import make_panels
from greenroom.bodies.people.surfaces import MATTE, PATTERNED, RIBBED, Surface, clip, join, loft, paired
from greenroom.bodies.people.weights import arm_weights, body_weights
from greenroom.content.appearance.wardrobe import Band, Overwear, Top
from greenroom.motion.body.physique import UPPER_ARM

_STEP = 0.016
_COAT_LIFT, _APRON_LIFT = 0.002, 0.012
_GRAIN_RADIUS = 0.115  # Turns an angle round the torso into metres of cloth.
_SLEEVE = ((0.0, 0.0395), (0.07, 0.044), (0.16, 0.0415), (0.235, 0.039), (0.30, 0.040), (0.40, 0.035), (0.5, 0.033))
# A band's cross-section from its upper edge: the share of its height, and how far it stands out.
_BAND = np.array([[0.0, -0.004], [0.06, 0.0012], [0.25, 0.0025], [0.85, 0.002], [1.0, -0.001], [0.97, -0.02]])


def top_field(fitting: Fitting, top: Top) -> Field:
    def field(points: Floats) -> Floats:
        left = folded(points)
        fillet = mix(0.022, 0.004, ramp(1.11, 1.17, points[..., 1]))
        return blend(_torso(fitting, top, left), _sleeve(fitting, top, left), fillet)

    return field


def make_top(fitting: Fitting, top: Top, overwear: Overwear | None) -> list[Surface]:
    field = top_field(fitting, top)
    waist, cuff = top.hem + 0.9 * top.hem_band.height, top.sleeve - 0.9 * top.cuff.height
    step = _STEP / fitting.fineness**1.5
    cloth = polygonise(field, (-3 * step, 0.68, -0.18), (0.62, 1.3, 0.18), step)
    cloth = clip(cloth, -cloth.points[:, 0])
    cloth = clip(cloth, above_neckline(top, cloth.points))
    cloth = cloth.having(weights=_weights(fitting, top, cloth.points))
    seam = _past_armhole(fitting, cloth.points)
    cloth = cloth.having(weave=seam[:, None])

    torso = clip(cloth, seam)
    torso = clip(torso, waist - torso.points[:, 1])
    x, y, z = torso.points.T
    folds = top.folds * bell(y, waist + 0.03, 0.07) * ramp(0.0, 0.12, x)
    weave = np.column_stack([np.arctan2(np.abs(x), z) * _GRAIN_RADIUS, y, torso.layers["weave"][:, 2], folds])
    torso = paired(torso.having(colour=fitting.colour("top"), finish=PATTERNED, weave=weave))
    torso = torso if top.drape else join([torso, _hem(fitting, top)])

    sleeve = clip(cloth, -seam)
    sleeve = clip(sleeve, fitting.along_arm(sleeve.points)[:, 0] - cuff)
    along, up, forward = fitting.along_arm(sleeve.points).T
    folds = top.folds * (bell(along, UPPER_ARM, 0.045) * ramp(-0.04, 0.03, forward) + 0.8 * bell(along, 0.39, 0.04))
    weave = np.column_stack([np.arctan2(np.abs(forward), up) * 0.042, along, sleeve.layers["weave"][:, 2], folds])
    finish = PATTERNED if top.sleeve_colour == "top" else MATTE
    sleeve = sleeve.having(colour=fitting.colour(top.sleeve_colour), finish=finish, weave=weave)
    parts = [
        torso,
        paired(join([sleeve, _cuff(fitting, top)])),
        *make_panels(fitting, torso, top.panels, fitting.girth),
        *neck_parts(fitting, top, partial(_torso, fitting, top)),
        *(make_drape(fitting, top.drape, _COAT_LIFT) if top.drape else []),
    ]
    if overwear:
        under = join([torso, paired(sleeve)]) if overwear.over_sleeves else torso
        parts += make_panels(fitting, under, overwear.panels, fitting.girth)
        parts += make_drape(fitting, overwear.drape, _APRON_LIFT) if overwear.drape else []
    return parts


def _torso(fitting: Fitting, top: Top, points: Floats) -> Floats:
    x, y, z = np.moveaxis(points, -1, 0)
    width, depth = fitting.section(y)
    gather = top.hem_band.gather * ramp(top.hem + top.hem_band.height + 0.03, top.hem + top.hem_band.height - 0.01, y)
    trunk = (np.hypot(x / width, z / depth) - 1) * depth + gather + 0.5 * np.maximum(y - 1.22, 0)
    if top.bust and fitting.is_shaped:
        trunk = trunk - top.bust * bell(y, 1.055, 0.055) * ramp(0.13, 0.05, np.abs(x)) * ramp(0, 0.06, z)
    shoulder = fitting.joint("leftUpperArm")
    yoke = capsule(folded(points), (0.03, 1.188, -0.012), shoulder - (0.012, 0, 0), 0.04, 0.037 * fitting.body.limbs)
    return blend(trunk, yoke, 0.03)


def _sleeve_radius(fitting: Fitting, top: Top, along: Floats) -> Floats:
    cuff = top.sleeve - top.cuff.height
    gather = top.cuff.gather * ramp(cuff - 0.035, cuff + 0.005, along)
    return np.asarray((profile(_SLEEVE, along)[..., 0] - gather) * fitting.body.limbs)


def _sleeve(fitting: Fitting, top: Top, points: Floats) -> Floats:
    on_arm = fitting.along_arm(points)
    along, up, forward = np.moveaxis(on_arm, -1, 0)
    beyond = along - np.clip(along, 0, top.sleeve + 0.02)
    sleeve = np.asarray(np.sqrt(beyond**2 + up**2 + forward**2) - _sleeve_radius(fitting, top, along))
    if not top.puff:
        return sleeve
    radius = top.puff * fitting.body.limbs
    return blend(sleeve, ellipsoid(on_arm, (0.03, 0.014, 0), (0.075, radius, radius)), 0.014)


def _past_armhole(fitting: Fitting, points: Floats) -> Floats:
    """Positive on the sleeve. The seam runs from the shoulder to the armpit, then through the air beside the ribs."""
    shoulder, ribs = fitting.joint("leftUpperArm")[0], fitting.body.torso[4, 1]
    seam = np.interp(points[:, 1], [0.7, 1.0, 1.085, 1.2], [0.34, ribs + 0.04, ribs + 0.004, shoulder - 0.014])
    return np.asarray(points[:, 0] - seam)


def _weights(fitting: Fitting, top: Top, points: Floats) -> Floats:
    along = fitting.along_arm(points)[:, 0]
    nearer_arm = _torso(fitting, top, points) - _sleeve(fitting, top, points)
    share = ramp(-0.06, 0.04, along) * ramp(-0.035, 0.03, nearer_arm)
    return mix(body_weights(points), arm_weights(along), share[:, None])


def _banded(fitting: Fitting, rings: Floats, band: Band, across: Floats, along: Floats) -> Surface:
    weave = np.stack(np.broadcast_arrays(across, along, 1, 0), axis=-1).reshape(-1, 4)
    finish = RIBBED if band.ribbed else PATTERNED * band.patterned
    tones = np.repeat([0.6, 0.95, 1, 1, 0.9, 0.4], rings.shape[1])
    return loft(rings).having(colour=fitting.dye(band), finish=finish, weave=weave).toned(tones)


def _hem(fitting: Fitting, top: Top) -> Surface:
    band, angles = top.hem_band, turn(fitting.around(36))
    y, out = top.hem + band.height * (1 - _BAND[:, :1]), _BAND[:, 1:] - band.gather
    width, depth = fitting.section(y)
    rings = vectors(width * (1 + out / depth) * np.sin(angles), y, (depth + out) * np.cos(angles))
    hem = _banded(fitting, rings, band, np.abs(angles) * _GRAIN_RADIUS, y)
    return hem.having(weights=body_weights(hem.points))


def _cuff(fitting: Fitting, top: Top) -> Surface:
    band, angles = top.cuff, turn(fitting.around(16))
    along = top.sleeve - band.height * (1 - _BAND[:, :1])
    radius = _sleeve_radius(fitting, top, along) + _BAND[:, 1:]
    rings = vectors(along, radius * np.cos(angles), radius * np.sin(angles))
    cuff = _banded(fitting, rings, band, np.abs(angles) * 0.035, along)
    # A cuff stays with the forearm, and the wrist bends inside it.
    return fitting.on_arm(cuff.having(weights=arm_weights(np.minimum(cuff.points[:, 0], 0.42))))
