"""Shoes: a sole and an upper, each lofted through level outlines, so that the sole is flat and its edge clean."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import mix, ramp, spline, squircle, turn, vectors
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.panels import make_panels
from greenroom.bodies.people.surfaces import GLOSSY, SKIN, Surface, join, loft, paired
from greenroom.bodies.people.weights import chain, rigid
from greenroom.content.appearance.wardrobe import Shoe

# The sole from the ground up: the share of its height, and how far it stands out from the upper.
_SOLE = np.array([[0, -0.04], [0, 0.001], [0.15, 0.004], [0.85, 0.004], [1.0, 0.002], [1.05, -0.004]])


def make_shoes(fitting: Fitting, shoe: Shoe) -> Surface:
    upper = loft(_outlines(fitting, spline(shoe.levels, fitting.count(11))))
    bare = shoe.upper.colour == "legs" and not fitting.look.tights_colour
    upper = upper.having(colour=fitting.dye(shoe.upper), finish=SKIN if bare else GLOSSY * shoe.gloss, shading=0.6)
    thickness, heel, toe, width = shoe.levels[0]
    share, out = _SOLE.T
    sole = loft(_outlines(fitting, np.column_stack([share * thickness, heel - out, toe + out, width + out])))
    whole = join(
        [upper, sole.having(colour=fitting.dye(shoe.sole), shading=0.4), *make_panels(fitting, upper, shoe.panels)]
    )

    _, y, z = whole.points.T
    weights = chain(z, "leftFoot", [("leftToes", 0.07, 0.115)])
    weights = mix(weights, rigid("leftLowerLeg"), (ramp(0.08, 0.13, y) * ramp(0.1, 0.05, z))[:, None])
    girth = fitting.body.limbs**0.7
    points = whole.points * vectors(girth, 1, mix(1.0, girth, ramp(0.05, 0.1, y)))
    return paired(whole.at(points + vectors(fitting.joint("leftFoot")[0], 0, 0)).having(weights=weights))


def _outlines(fitting: Fitting, levels: Floats) -> Floats:
    y, heel, toe, width = levels.T[..., None]
    sine, cosine = squircle(turn(fitting.around(24)), 2.4)
    # A long outline is wider at the ball of the foot than at the heel.
    taper = 1 + 0.13 * cosine * ramp(0.1, 0.2, toe - heel)
    return vectors(width * taper * sine, y, mix(heel, toe, 0.5 + 0.5 * cosine))
