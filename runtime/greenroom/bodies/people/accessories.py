"""Glasses and earrings, in the head's own space."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import spline, squircle, vectors
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.head import EAR
from greenroom.bodies.people.surfaces import GLOSSY, Surface, join, paired, tube
from greenroom.bodies.people.weights import rigid
from greenroom.content.appearance.wardrobe import Glasses
from greenroom.motion.body.quaternions import Y, Z

_LENS_CENTRE = (0.055, -0.007)


def make_glasses(fitting: Fitting, glasses: Glasses) -> Surface:
    sine, cosine = squircle(_closed_turn(fitting.count(26)), glasses.squareness)
    width, height = glasses.lens
    rim = _on_frame(_LENS_CENTRE[0] + width * sine, _LENS_CENTRE[1] + height * cosine)
    bridge = _on_frame(np.linspace(0, _LENS_CENTRE[0] - width + 0.002, 3), np.array([0.005, 0.004, 0.001]))
    hinge = _on_frame(np.array(_LENS_CENTRE[0] + width - 0.001), np.array(0.004))
    arm = spline([tuple(hinge), (0.116, 0.005, 0.094), (0.129, 0.005, 0.04), (0.127, 0.002, -0.012)], fitting.count(8))
    around = fitting.count(6, 4)
    frame = join(tube(path, up, glasses.wire, around) for path, up in ((rim, Z), (bridge, Z), (arm, Y)))
    return paired(frame.having(colour=fitting.colour("glasses"), finish=GLOSSY, weights=rigid("head"), shading=0))


def make_earrings(fitting: Fitting) -> Surface:
    angles = _closed_turn(fitting.count(14))
    ring = EAR + (0.008, -0.032, 0.002) + 0.011 * vectors(0.75 * np.sin(angles), np.cos(angles), 0.66 * np.sin(angles))
    hoop = tube(ring, np.array([0.66, 0, -0.75]), 0.0022, fitting.count(5, 4))
    return paired(hoop.having(colour=fitting.colour("#f0c258"), finish=GLOSSY, weights=rigid("head"), shading=0))


def _closed_turn(count: int) -> Floats:
    """Overlaps itself by a step, so that a tube along it has no gap."""
    return np.arange(count + 2) * 2 * np.pi / count


def _on_frame(x: Floats, y: Floats) -> Floats:
    return vectors(x, y, 0.139 - 2.7 * x * x)
