"""Points spread evenly over an avatar's surface, since its vertices may be few, or crowded into the face."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.bodies.avatar_model import PLACE, TINT
from greenroom.bodies.shading import GAMMA
from greenroom.formats.avatars.materials import Finish
from greenroom.formats.avatars.measuring import HEAD, TRUNK, Fit
from greenroom.formats.avatars.surfaces import facing_areas
from greenroom.formats.avatars.textures import Textures
from greenroom.motion.body import quaternions as q

_POINTS = 30_000
_SPREAD = np.array([0.7548776662, 0.5698402910])  # Multiples of these fill a square evenly, with no randomness.


@dataclass(frozen=True, slots=True)
class Samples:
    """Points on an avatar's surface, by which its size and colours are measured."""

    points: Floats  # (points, 3), in the file's world
    joints: Ints  # (points,), the joint that moves each most
    colours: Floats  # (points, 3), as displayed, 0 to 1

    def look_colours(self, fit: Fit) -> dict[str, str]:
        """For name tags and flat portraits."""
        on_head = (fit.points(self.points) - fit.measures.head_centre) / fit.measures.head_radii
        head = self.joints == HEAD
        places = {
            "top_colour": np.isin(self.joints, TRUNK[1:]),
            "skin": head & (on_head[:, 2] > 0.3) & (np.abs(on_head[:, 0]) < 0.5) & (on_head[:, 1] < -0.2),
            "hair_colour": head & (on_head[:, 1] > 0.6),
        }
        medians = {key: np.median(self.colours[where], axis=0) for key, where in places.items() if where.any()}
        return {key: "#" + np.rint(255 * each).astype(np.uint8).tobytes().hex() for key, each in medians.items()}


def joined(meshes: Sequence[dict[str, AnyArray]]) -> dict[str, AnyArray]:
    starts = np.cumsum([0, *(len(each["position"]) for each in meshes[:-1])])
    whole = {name: np.concatenate([each[name] for each in meshes]) for name in meshes[0]}
    return whole | {"triangles": np.concatenate([m["triangles"] + at for m, at in zip(meshes, starts, strict=True)])}


def sample(meshes: Sequence[dict[str, AnyArray]], finishes: Sequence[Finish], textures: Textures) -> Samples:
    whole = joined(meshes)
    areas = np.cumsum(q.length(facing_areas(whole["position"], whole["triangles"])))
    picked = np.minimum(np.searchsorted(areas, (np.arange(_POINTS) + 0.5) * areas[-1] / _POINTS), len(areas) - 1)
    corners = whole["triangles"][picked]
    shares = np.diff(np.sort(np.arange(_POINTS)[:, None] * _SPREAD % 1), prepend=0, append=1)[..., None]
    points, colours, uvs = ((whole[name][corners] * shares).sum(1) for name in ("position", "colour", "uv"))
    owners = np.searchsorted(np.cumsum([len(each["triangles"]) for each in meshes]), picked, side="right")
    colours = colours[:, :3]
    for number, finish in enumerate(finishes):
        own = owners == number
        colours[own] *= finish.rows[TINT, :3]
        if (picture := textures.number(finish.texture)) >= 0:
            swatch = textures.swatches[picture]
            placed = (uvs[own] * finish.rows[PLACE, :2] + finish.rows[PLACE, 2:]) % 1
            across, down = np.minimum(placed * len(swatch), len(swatch) - 1).astype(int).T
            colours[own] *= swatch[down, across] ** GAMMA
    return Samples(points, whole["joints"][corners[:, 0], 0], np.clip(colours, 0, 1) ** (1 / GAMMA))
