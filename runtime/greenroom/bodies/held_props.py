"""The meshes of the props that characters hold, made of the same shapes as scenery."""

from functools import cache

import numpy as np

from greenroom.base.arrays import AnyArray
from greenroom.base.paths import CHARACTERS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.bodies.scenery.solids import copies, solids_of
from greenroom.bodies.scenery.surfaces import join
from greenroom.bodies.shading import linear
from greenroom.content.animation.props import PropName
from greenroom.content.scenes.sets import Part

_METRES_PER_CENTIMETRE = 0.01
_BUILT_AT = 0.08  # Scenery is only as smooth as a distant view needs, so a prop is built eight times too large.


class _ShapesFile(Schema):
    format: Format = 1
    props: dict[PropName, tuple[Part, ...]]


@cache
def prop_mesh(name: PropName) -> dict[str, AnyArray]:
    """Triangles, and by vertex a position in metres, a normal, and a linear colour whose fourth number is its glow."""
    solids = [
        solid
        for part in load_toml(CHARACTERS / "wardrobe" / "props.toml", _ShapesFile).props[name]
        for origin, axes in copies(part)
        for solid in solids_of(part, origin * _BUILT_AT, axes * _BUILT_AT, {})
    ]
    surfaces = [solid.surface() for solid in solids]
    whole, colours = join(surfaces), [(*linear(solid.colour), solid.part.glow) for solid in solids]
    return {
        "position": whole.positions * _METRES_PER_CENTIMETRE / _BUILT_AT,
        "normal": whole.normals,
        "colour": np.repeat(colours, [len(surface.positions) for surface in surfaces], axis=0),
        "triangles": whole.triangles,
    }
