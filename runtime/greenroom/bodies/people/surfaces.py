"""Triangle meshes under construction: lofting, painting, cutting and joining them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.bodies.people.curves import mix, turn
from greenroom.motion.body.quaternions import cross, dot, unit
from greenroom.motion.body.rig import JOINT, JOINTS

# What each vertex carries besides its place, and the value that it starts with.
_BLANK = {
    "colour": np.ones(3),  # linear
    "finish": np.zeros(4),  # how far it is patterned, ribbed, skin and glossy
    "weave": np.array([0, 0, 1.0, 0]),  # metres across and along the grain, metres from a seam, depth of folds
    "weights": np.zeros(len(JOINTS)),
    "slack": np.zeros(1),  # metres that loose cloth sinks when it lies level
    "loose": np.zeros(2),  # whether it hangs on the chains of the hair or hijab, or on those of the skirt
    "shading": np.ones(1),  # how much of the baked occlusion it takes
}
MATTE, PATTERNED, RIBBED, SKIN, GLOSSY = np.vstack([np.zeros(4), np.eye(4)])
HAIR_CHAINS, SKIRT_CHAINS = np.eye(2)
_FLIP = np.array([-1, 1, 1])
_OPPOSITE = [
    JOINT[name.replace("left", "right") if "left" in name else name.replace("right", "left")] for name in JOINTS
]


@dataclass(frozen=True, slots=True)
class Surface:
    """A triangle mesh of part of a character, with layers of values such as colour for each vertex."""

    points: Floats  # (vertices, 3), in the reference teenager's metres
    normals: Floats  # (vertices, 3), unit vectors
    triangles: Ints  # (triangles, 3), counter-clockwise from outside
    layers: dict[str, Floats]  # (vertices, width) each

    def having(self, **layers: ArrayLike) -> "Surface":
        """Each value is for every vertex, or one row for them all."""
        given = {name: np.broadcast_to(value, self.layers[name].shape) for name, value in layers.items()}
        return replace(self, layers=self.layers | given)

    def toned(self, factor: Floats | float) -> "Surface":
        return self.having(colour=self.layers["colour"] * np.asarray(factor)[..., None])

    def at(self, points: Floats) -> "Surface":
        return replace(self, points=points)

    def facing(self, normals: Floats) -> "Surface":
        return replace(self, normals=unit(normals))

    def only(self, kept: Bools) -> "Surface":
        """With the chosen triangles, and the vertices that they use."""
        used, triangles = np.unique(self.triangles[kept], return_inverse=True)
        return self.picked(used, triangles.reshape(-1, 3))

    def picked(self, vertices: Ints, triangles: Ints) -> "Surface":
        layers = {name: values[vertices] for name, values in self.layers.items()}
        return Surface(self.points[vertices], self.normals[vertices], triangles, layers)


def surface(points: Floats, triangles: Ints) -> Surface:
    corners = points[triangles]
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    layers = {name: np.broadcast_to(value, (len(points), len(value))) for name, value in _BLANK.items()}
    return Surface(points, unit(normals), triangles, layers)


def loft(rings: Floats) -> Surface:
    """A skin over closed rings, (rings, around, 3). It faces away from their middles, whichever way they wind."""
    index = np.arange(rings[..., 0].size).reshape(rings.shape[:2])
    beside = np.roll(index, -1, axis=1)
    quads = np.stack([index[:-1], beside[:-1], beside[1:], index[1:]], axis=-1).reshape(-1, 4)
    triangles = np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])
    corners = rings.reshape(-1, 3)[triangles]
    outward = (rings - rings.mean(axis=1, keepdims=True)).reshape(-1, 3)[triangles].sum(axis=1)
    faces_in = dot(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), outward).sum() < 0
    return surface(rings.reshape(-1, 3), triangles[:, ::-1] if faces_in else triangles)


def sheet(rows: Floats) -> Surface:
    """An open grid, (rows, columns, 3). It faces one who sees its rows rise and its columns run to the right."""
    index = np.arange(rows[..., 0].size).reshape(rows.shape[:2])
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1).reshape(-1, 4)
    return surface(rows.reshape(-1, 3), np.vstack([quads[:, :3], quads[:, [0, 2, 3]]]))


def inside_out(part: Surface) -> Surface:
    return Surface(part.points, -part.normals, part.triangles[:, ::-1], part.layers)


def sweep(path: Floats, up: Floats, width: Floats | float, height: Floats | float, section: Floats) -> Surface:
    """A cross-section, (around, 2), carried along a path with its second axis toward `up`."""
    along = unit(np.gradient(path, axis=0))
    side = unit(cross(along, np.broadcast_to(up, path.shape)))
    across = (side * np.reshape(width, (-1, 1)))[:, None] * section[:, :1]
    above = (cross(side, along) * np.reshape(height, (-1, 1)))[:, None] * section[:, 1:]
    return loft(path[:, None] + across + above)


def tube(path: Floats, up: Floats, radius: Floats | float, around: int) -> Surface:
    angles = turn(around)
    return sweep(path, up, radius, radius, np.column_stack([np.sin(angles), np.cos(angles)]))


def join(parts: Iterable[Surface]) -> Surface:
    listed = list(parts)
    starts = np.cumsum([0, *(len(part.points) for part in listed)])
    return Surface(
        np.vstack([part.points for part in listed]),
        np.vstack([part.normals for part in listed]),
        np.vstack([part.triangles + start for part, start in zip(listed, starts, strict=False)]),
        {name: np.vstack([part.layers[name] for part in listed]) for name in _BLANK},
    )


def paired(left: Surface) -> Surface:
    """A part and its reflection, which follows the other side's joints."""
    layers = left.layers | {"weights": left.layers["weights"][:, _OPPOSITE]}
    return join([left, Surface(left.points * _FLIP, left.normals * _FLIP, left.triangles[:, ::-1], layers)])


def clip(whole: Surface, values: Floats) -> Surface:
    """The part where `values`, one for each vertex, is negative. Triangles are cut, so the edge is clean."""
    inside = (values < 0)[whole.triangles]
    count = inside.sum(axis=1)
    crossed = (count == 1) | (count == 2)
    tips = count[crossed] == 1
    # Turn each crossed triangle so that it starts with the corner that is alone on its side.
    alone = np.argmax(inside[crossed] == tips[:, None], axis=1)
    a, b, c = np.take_along_axis(whole.triangles[crossed], (alone[:, None] + np.arange(3)) % 3, axis=1).T
    size = len(values)
    keys = np.concatenate([np.minimum(a, end) * size + np.maximum(a, end) for end in (b, c)])
    edges, added = np.unique(keys, return_inverse=True)
    ab, ac = size + added.reshape(2, -1)
    start, end = np.divmod(edges, size)
    share = (values[start] / (values[start] - values[end]))[:, None]

    def extended(rows: Floats) -> Floats:
        return np.vstack([rows, mix(rows[start], rows[end], share)])

    pieces = [np.column_stack(corners) for corners in ((a, ab, ac), (ab, b, c), (ab, c, ac))]
    triangles = np.vstack([whole.triangles[count == 3], pieces[0][tips], pieces[1][~tips], pieces[2][~tips]])
    layers = {name: extended(rows) for name, rows in whole.layers.items()}
    cut = Surface(extended(whole.points), unit(extended(whole.normals)), triangles, layers)
    return cut.only(np.ones(len(triangles), bool))


def neighbour_mean(values: Floats, triangles: Ints) -> Floats:
    """Each vertex's row, averaged over the triangles that it belongs to."""
    corners = triangles.ravel()
    means = np.repeat(values[triangles].mean(axis=1), 3, axis=0)
    sums = np.column_stack([np.bincount(corners, column, len(values)) for column in means.T])
    return np.asarray(sums / np.maximum(np.bincount(corners, minlength=len(values)), 1)[:, None])
