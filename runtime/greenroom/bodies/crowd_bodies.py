"""A crowd's meshes: the cast's own, thinned out, with each vertex marked by the dye that colours it."""

from functools import cache

import numpy as np

from greenroom.bodies.cache import load_figure
from greenroom.bodies.people.figure import Mesh
from greenroom.bodies.people.surfaces import SKIN
from greenroom.content.appearance.crowd_wardrobe import DYES, crowd_wardrobe
from greenroom.content.appearance.looks import Look
from greenroom.motion.body.quaternions import length, unit
from greenroom.motion.crowd.baking import AGE

# A body is built in pure colours, one for each of DYES, which tell its parts apart afterwards.
_MARKERS = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
_THINNED = {"body": 1500, "hair": 420, "face": 260}  # triangles
_MAGNIFIED = 10
_SEAM = 0.0005  # metres


@cache
def crowd_bodies() -> tuple[Look, ...]:
    keys = [dye if dye == "skin" else f"{dye}_colour" for dye in DYES]
    markers = {key: "#" + bytes((255 * marker).tolist()).hex() for key, marker in zip(keys, _MARKERS, strict=True)}
    return tuple(body.model_copy(update={"age": AGE, **markers}) for body in crowd_wardrobe().bodies)


def crowd_meshes(body: Look, thinned: bool) -> dict[str, Mesh]:
    """As `load_figure`, with a "dye" attribute: an index into DYES, or -1. A dyed vertex's colour is only its tone."""
    meshes = {material: _marked(mesh) for material, mesh in load_figure(body, "light").items()}
    return {material: _thin(mesh, _THINNED[material]) for material, mesh in meshes.items()} if thinned else meshes


def _marked(mesh: Mesh) -> Mesh:
    colour = mesh["colour"].copy()
    likeness = unit(colour[:, :3]) @ unit(_MARKERS.astype(float)).T
    dyed = (likeness.max(1) > 0.995) | (mesh["finish"] @ SKIN > 0.5)  # Palms are paler than their marker.
    colour[dyed, :3] = colour[dyed, :3].max(1, keepdims=True)
    still = {name: values for name, values in mesh.items() if not name.startswith("spring_")}
    return still | {"colour": colour, "dye": np.where(dyed, likeness.argmax(1), -1)}


def _thin(mesh: Mesh, triangles: int) -> Mesh:
    """Each new vertex takes its attributes from the nearest of those that were merged into it."""
    from fast_simplification import replay_simplification, simplify

    if len(mesh["triangles"]) <= triangles:
        return mesh
    # Seams are joined first, or they would open.
    spots = np.column_stack([np.rint(mesh["position"][:, :3] / _SEAM).astype(int), mesh["dye"]])
    _, kept, joined = np.unique(spots, axis=0, return_index=True, return_inverse=True)
    points, corners = mesh["position"][kept, :3], joined[mesh["triangles"]].astype(np.int32)
    corners = corners[(corners != np.roll(corners, 1, axis=1)).all(1)]
    # Its thresholds are absolute, and suit a model of this size.
    *_, collapses = simplify(points * _MAGNIFIED, corners, target_count=triangles, agg=4, return_collapses=True)
    merged, corners, into = replay_simplification(points * _MAGNIFIED, corners, collapses)
    merged = merged / _MAGNIFIED
    order = np.flatnonzero(into >= 0)
    order = order[np.lexsort((length(points[order] - merged[into[order]]), into[order]))]
    nearest = order[np.searchsorted(into[order], np.arange(len(merged)))]
    thinned = {name: values[kept[nearest]] for name, values in mesh.items() if name != "triangles"}
    return thinned | {"triangles": corners}
