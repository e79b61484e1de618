"""A primitive's triangles and vertices, and where skinning puts them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import Floats, Ints
from greenroom.base.errors import GreenroomError
from greenroom.formats.gltf.reader import COMPONENTS, Gltf, as_floats, item
from greenroom.formats.gltf.schema import Index, Part, Primitive

DRACO = "KHR_draco_mesh_compression"
TRIANGLES, _STRIP, _FAN = 4, 5, 6

_MOST_WEIGHT_SETS = 4
_DRACO_FLOATS = (9, 10)


class _Draco(Part):
    buffer_view: Index
    attributes: dict[str, Index]


@dataclass(frozen=True, slots=True)
class Influences:
    """The nodes that move each vertex of a mesh, and the transform that they add up to."""

    nodes: Ints  # (vertices, k)
    weights: Floats  # (vertices, k), which sum to 1
    matrices: Floats  # (vertices, 3, 4), from the mesh's space to the world's

    def points(self, positions: Floats) -> Floats:
        return np.asarray(self.vectors(positions) + self.matrices[:, :, 3])

    def vectors(self, shifts: Floats) -> Floats:
        return np.asarray(np.vecdot(self.matrices[:, :, :3], shifts[:, None]))


class Geometry:
    """The decoded vertices and triangles of one glTF primitive.

    It keeps only the vertices that its triangles use, since primitives often share one long list.
    """

    def __init__(self, gltf: Gltf, primitive: Primitive) -> None:
        self._gltf, self._primitive = gltf, primitive
        self._decoded: dict[str, Floats] = {}
        self._count = item(gltf.document.accessors, primitive.attributes["POSITION"], "accessor").count
        indexed = primitive.indices is not None
        corners = item(gltf.document.accessors, primitive.indices or 0, "accessor").count if indexed else self._count
        if self._count > limits.AVATAR_TRIANGLES or corners > 3 * limits.AVATAR_TRIANGLES:
            raise too_many_triangles()
        if draco := primitive.extension(DRACO, _Draco):
            triangles = self._decode(draco)
        else:
            listed = np.arange(corners) if primitive.indices is None else gltf.integers(primitive.indices, 1)[:, 0]
            triangles = _triangles(listed, primitive.mode)
        if triangles.size and triangles.max() >= self._count:
            found = f"vertex {triangles.max():,} is out of range: it has {self._count:,}"
            raise GreenroomError(f"a triangle's {found}; export the file again")
        self._used, renumbered = np.unique(triangles, return_inverse=True)
        self.triangles: Ints = renumbered.reshape(-1, 3)  # (triangles, 3)
        # (vertices, 3), in the mesh's space
        self.positions = self._rows("POSITION", primitive.attributes["POSITION"], 3)

    def attribute(self, name: str, *widths: int) -> Floats | None:
        index = self._primitive.attributes.get(name, -1)
        return None if index < 0 else self._rows(name, index, *widths)

    def target(self, number: int, name: Literal["POSITION", "NORMAL"] = "POSITION") -> Floats:
        """A morph target's shifts; zero where it has none."""
        targets = self._primitive.targets
        index = getattr(targets[number], name.lower()) if number < len(targets) else -1
        return np.zeros_like(self.positions) if index < 0 else self._rows(f"{name} of target {number}", index, 3)

    def influences(self, node: int, world: Floats) -> Influences:
        """For the mesh as `node` holds it. `world` (nodes, 4, 4) is the pose."""
        document, count = self._gltf.document, len(self.positions)
        skin = document.nodes[node].skin
        sets = [(self.attribute(f"JOINTS_{n}", 4), self.attribute(f"WEIGHTS_{n}", 4)) for n in range(_MOST_WEIGHT_SETS)]
        given = [(slots, weights) for slots, weights in sets if slots is not None and weights is not None]
        if skin is None or not given:
            return Influences(np.full((count, 1), node), np.ones((count, 1)), np.tile(world[node, :3], (count, 1, 1)))
        joints, palette = skin_matrices(self._gltf, skin, world)
        slots, weights = (np.hstack(each) for each in zip(*given, strict=True))
        slots, weights = np.where(weights > 0, slots, 0).astype(int), np.maximum(weights, 0).astype(float)
        if count and not 0 <= slots.min() <= slots.max() < len(joints):
            raise GreenroomError(f"a vertex's joint is out of range: skin {skin} has {len(joints)}; export it again")
        weights[weights.sum(1) == 0, 0] = 1
        weights /= weights.sum(1, keepdims=True)
        matrices = sum(palette[slots[:, k], :3] * weights[:, k, None, None] for k in range(slots.shape[1]))
        return Influences(joints[slots], weights, np.asarray(matrices))

    def _rows(self, name: str, index: int, *widths: int) -> Floats:
        values = self._decoded[name] if name in self._decoded else self._gltf.floats(index, *widths)
        if len(values) != self._count or values.shape[1] not in widths:
            raise GreenroomError(f"its {name} does not fit its {self._count:,} vertices; export the file again")
        return values.take(self._used, 0)

    def _decode(self, draco: _Draco) -> Ints:
        import DracoPy

        data = bytes(self._gltf.view(draco.buffer_view))
        try:
            mesh = DracoPy.decode(data)
            triangles = np.asarray(mesh.faces, np.int64).reshape(-1, 3)
            decoded = {name: mesh.get_attribute_by_unique_id(id_) for name, id_ in draco.attributes.items()}
            self._count = len(decoded["POSITION"]["data"])
        except Exception:  # The binding raises many kinds, its own among them.
            raise GreenroomError("its Draco data is damaged or cut short; export the file again") from None
        for name, attribute in decoded.items():
            if name in self._primitive.attributes:
                accessor = item(self._gltf.document.accessors, self._primitive.attributes[name], "accessor")
                values = np.asarray(attribute["data"]).reshape(len(attribute["data"]), -1)
                self._gltf.spend(4 * values.size)
                # The binding gives some whole numbers as floats, so only the stored type tells.
                whole = attribute["data_type"] not in _DRACO_FLOATS and accessor.component_type != 5126
                typed = values.astype(COMPONENTS[accessor.component_type]) if whole else values
                self._decoded[name] = as_floats(typed, accessor.normalized)
        return triangles


def skin_matrices(gltf: Gltf, index: int, world: Floats) -> tuple[Ints, Floats]:
    """A skin's nodes, and for each what takes its vertices to the world."""
    skin = item(gltf.document.skins, index, "skin")
    item(gltf.document.nodes, max(skin.joints), "node")
    joints = np.array(skin.joints)
    if skin.inverse_bind_matrices is None:
        return joints, world[joints]
    unbind = gltf.floats(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4).mT
    if len(unbind) < len(joints):
        raise GreenroomError(f"skin {index} has {len(joints)} joints and {len(unbind)} matrices; export it again")
    return joints, world[joints] @ unbind[: len(joints)]


def too_many_triangles() -> GreenroomError:
    most = f"{limits.AVATAR_TRIANGLES:,}"
    return GreenroomError(f"has over {most} triangles or vertices; simplify it, as with Blender's Decimate modifier")


def _triangles(corners: Ints, mode: int) -> Ints:
    first = np.arange(max(len(corners) - 2, 0))
    if mode == _STRIP:
        return corners[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
    if mode == _FAN:
        return corners[np.column_stack([first + 1, first + 2, 0 * first])]
    return corners[: len(corners) // 3 * 3].reshape(-1, 3)
