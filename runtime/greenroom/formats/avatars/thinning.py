"""Reducing an avatar's triangles for a machine with no graphics card.

They join the same vertices, so skins and shapes still fit.
"""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.formats.avatars.sampling import joined
from greenroom.formats.avatars.surfaces import facing_areas
from greenroom.motion.body import quaternions as q

_BODY, _FACE = 8_000, 6_000  # triangles; the face is whatever an expression moves
_USUAL_ERROR, _WORST_ERROR = 0.0009, 0.03  # of the height: how far a triangle may leave its plane
_CHOICES = 16


def thinned(meshes: Sequence[dict[str, AnyArray]]) -> list[Ints]:
    """Each mesh's triangles. The meshes share one allowance, which goes where the shape needs it."""
    whole = joined([{name: each[name] for name in ("position", "morphs", "triangles")} for each in meshes])
    triangles = whole["triangles"].astype(np.int64)
    in_face = (whole["morphs"][triangles, 1] > 0).any(1)
    parts = ((triangles[~in_face], _BODY), (triangles[in_face], _FACE))
    kept = np.concatenate([_simplified(whole["position"], *part) for part in parts])
    ends = np.cumsum([len(each["position"]) for each in meshes])
    owners = ends.searchsorted(kept[:, 0], side="right")
    own = (kept[owners == number] - end + len(meshes[number]["position"]) for number, end in enumerate(ends))
    return [each if len(each) else mesh["triangles"] for each, mesh in zip(own, meshes, strict=True)]


def _simplified(positions: Floats, triangles: Ints, count: int) -> Ints:
    if len(triangles) <= count:
        return triangles
    from fast_simplification import simplify

    used, renumbered = np.unique(triangles, return_inverse=True)
    points, faces = positions[used], renumbered.reshape(-1, 3).astype(np.int32)
    # Open edges are kept, or every seam of a texture would come apart.
    *_, collapses = simplify(points, faces, target_count=count, return_collapses=True, preserve_border=True)
    areas = facing_areas(points, faces)
    normals, shares = q.unit(areas)[:, None], q.length(areas) / max(q.length(areas).sum(), 1e-12)

    def is_too_many(steps: int) -> bool:
        strayed = np.abs(q.dot(points[_merged(points, collapses[:steps])[faces]] - points[faces], normals)).mean(1)
        return bool(strayed @ shares > _USUAL_ERROR or strayed.max() > _WORST_ERROR)

    # The collapses do ever more harm, and a mesh that is mostly seams reaches the count only by losing its shape.
    choices = np.linspace(0, len(collapses), _CHOICES).astype(int).tolist()
    steps = choices[bisect_left(choices, True, lo=1, key=is_too_many) - 1]
    corners = _merged(points, collapses[:steps])[faces]
    return np.asarray(used[corners[(corners != np.roll(corners, 1, 1)).all(1)]])


def _merged(points: Floats, collapses: Ints) -> Ints:
    """For each vertex, the most central of those that it is collapsed with."""
    into = list(range(len(points)))
    for stays, goes in collapses[::-1].tolist():
        into[goes] = into[stays]
    groups = np.array(into)
    middles = (
        np.column_stack([np.bincount(groups, axis)[groups] for axis in points.T]) / np.bincount(groups)[groups, None]
    )
    central_last = np.argsort(-q.length(points - middles), kind="stable")
    chosen = np.zeros(len(points), int)
    chosen[groups[central_last]] = central_last
    return np.asarray(chosen[groups])
