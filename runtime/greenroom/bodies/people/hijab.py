"""A hijab: a hood that frames the face, and a drape over the neck and shoulders."""

from functools import partial

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import direction_at, mix, ramp, turn, vectors
from greenroom.bodies.people.fields import Field, blend, capsule, cast
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.head import skull
from greenroom.bodies.people.surfaces import HAIR_CHAINS, Surface, loft
from greenroom.bodies.people.weights import body_weights, rigid
from greenroom.motion.body.quaternions import Y

# From the face backward: radians past the opening's edge, the cloth's height over the head, and its tone.
_HOOD = np.array(
    [
        (0.0, -0.002, 0.5),
        (0.0, 0.004, 0.75),
        (0.07, 0.005, 0.7),
        (0.075, 0.012, 0.95),
        (0.13, 0.016, 1.05),
        (0.26, 0.016, 1),
        (0.34, 0.013, 0.8),
        (0.38, 0.018, 1),
        (0.55, 0.019, 1),
    ]
)


def make_hijab(fitting: Fitting, top: Field) -> list[Surface]:
    parts = [fitting.on_head(_hood(fitting)), _drape(fitting, top)]
    return [part.having(colour=part.layers["colour"] * fitting.colour("headwear")) for part in parts]


def _hood(fitting: Fitting) -> Surface:
    angles = turn(fitting.around(44))  # round the face, from the chin
    opening = 0.965 - 0.16 * np.cos(angles) - 0.045 * np.cos(2 * angles)
    past, lift, tone = _HOOD.T
    behind = np.linspace(0, 1, fitting.count(10))[1:, None]
    polar = np.vstack([opening + past[:, None], mix(opening + past[-1], np.pi - 0.001, behind)])
    lift = np.concatenate([lift, mix(lift[-1], 0.03, ramp(0, 0.8, behind[:, 0]))])
    directions = vectors(np.sin(polar) * np.sin(angles), np.sin(polar) * np.cos(angles), np.cos(polar))
    rings = cast(partial(skull, fitting), np.zeros(3), directions) + directions * lift[:, None, None]
    hood = loft(rings).toned(np.repeat(np.concatenate([tone, np.ones(len(behind))]), len(angles)))
    _, y, z = hood.points.T
    jaw = ramp(-0.055, -0.115, y) * ramp(-0.03, 0.05, z)
    return hood.having(weights=mix(rigid("head"), rigid("jaw"), jaw[:, None]))


def _drape(fitting: Fitting, top: Field) -> Surface:
    def field(points: Floats) -> Floats:
        wrap = capsule(points, (0, 1.37, -0.018), (0, 1.25, -0.006), 0.122 * fitting.body.head_size, 0.08)
        return blend(top(points) - 0.011, wrap, 0.05)

    angles = turn(fitting.around(40))
    fall = np.linspace(0, 1, fitting.count(26))[:, None]
    outward = vectors(np.sin(angles), 0, np.cos(angles))
    # The lowest rays climb to land on top of the shoulders, and dip to land on the chest and back.
    rays = direction_at(angles, np.radians(34 - 48 * np.cos(angles) ** 2) * fall)
    # Folds sag at the front and climb toward the shoulder where the scarf is pinned.
    fold = np.sin(2 * np.pi * (4.2 * fall + 0.35 * np.sin(angles))) * ramp(1.0, 0.8, fall)
    rings = cast(field, vectors(0, mix(1.36, 1.12, fall), -0.008), rays) + (outward + 0.5 * Y) * 0.004 * fold[..., None]
    tucked = rings[-1:] - 0.012 * rays[-1] - 0.004 * Y
    drape = loft(np.concatenate([rings, tucked])).toned(np.append(0.93 + 0.12 * fold, np.full(len(angles), 0.6)))
    return drape.having(weights=body_weights(drape.points), loose=HAIR_CHAINS)
