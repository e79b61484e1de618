"""Cloth that hangs from the waist over trousers or a skirt: the skirts of a coat, and aprons."""

import numpy as np

from greenroom.bodies.people.bottoms import ring_heights, skirt_directions, skirt_slack, skirt_weights
from greenroom.bodies.people.curves import profile, ramp, vectors
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.panels import make_panels, raised
from greenroom.bodies.people.surfaces import PATTERNED, SKIRT_CHAINS, Surface, inside_out, sheet
from greenroom.content.appearance.wardrobe import Drape

_OVER_TROUSERS = ((0.2, 0.04), (0.45, 0.03), (0.66, 0.016), (0.78, 0.002), (0.9, 0.0))  # height and flare
_DEPTH_FLARE = 0.4
_THICKNESS = 0.003
_OVER_SKIRT, _OVER_THIGH = 0.004, 0.011
_COLUMN = 9  # degrees
_LINING_TONE = 0.55


def make_drape(fitting: Fitting, drape: Drape, lift: float) -> list[Surface]:
    """Its outside is `lift` from the top at the waist. Over a skirt it takes that skirt's shape, and swings with it."""
    bottom, (heights, spans) = fitting.bottom, np.array(drape.spans).T
    y = ring_heights(fitting, heights[0], heights[-1])[:, None]
    across = np.linspace(-1, 1, fitting.around(round(2 * spans.max() / _COLUMN)) + 1)
    from_middle = np.radians(np.interp(y, heights, spans)) * across
    flare, depth_flare = profile(_OVER_TROUSERS, y)[..., 0], _DEPTH_FLARE
    out, clearance = np.full_like(y, lift - _THICKNESS), max(lift, _OVER_THIGH)
    if bottom.skirt:
        flare, depth_flare = profile(bottom.radii, y)[..., 0], bottom.depth_flare
        out += (bottom.pleats + _OVER_SKIRT) * ramp(0.82, 0.68, y)
    width, depth = fitting.section(y)
    depth = depth + depth_flare * flare + out
    sine, cosine = skirt_directions(from_middle + np.pi * drape.behind, y)
    cloth = sheet(vectors((width + flare + out) * sine, y, depth * cosine))
    # A coat has a vent up its back.
    seam = from_middle * 0.12 if drape.behind else 1
    cloth = cloth.having(
        colour=fitting.dye(drape),
        finish=PATTERNED * (drape.colour == "top"),
        weave=np.stack(np.broadcast_arrays(np.arccos(np.clip(cosine, -1, 1)) * 0.115, y, seam, 0), -1).reshape(-1, 4),
        weights=skirt_weights(bottom, cloth.points),
        slack=skirt_slack(fitting, cloth.points, np.repeat(depth, len(across)), clearance),
        loose=SKIRT_CHAINS * bottom.skirt,
    )
    outside = cloth.at(cloth.points + cloth.normals * _THICKNESS)
    lining = inside_out(cloth).toned(_LINING_TONE)
    return [raised(cloth, _THICKNESS), lining, *make_panels(fitting, outside, drape.panels, fitting.girth)]
