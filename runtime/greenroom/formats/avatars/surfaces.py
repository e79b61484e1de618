"""Every visible primitive of a file, in one pose of its nodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import Floats, Ints
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import FieldError, at_field
from greenroom.formats.gltf.meshes import TRIANGLES, Geometry, Influences, too_many_triangles
from greenroom.formats.gltf.reader import Gltf, item
from greenroom.formats.gltf.schema import Primitive
from greenroom.motion.body import quaternions as q


@dataclass(frozen=True, slots=True)
class Surface:
    """One visible glTF primitive, skinned into the pose of the file's nodes."""

    name: str
    mesh: int
    material: int  # -1 for none
    geometry: Geometry
    influences: Influences
    positions: Floats  # (vertices, 3), in the file's world, with its default morph weights
    normals: Floats  # (vertices, 3), unit vectors
    triangles: Ints  # (triangles, 3)

    def normal_shifts(self, target: int) -> Floats:
        return _turned_normals(self.influences, self.geometry.target(target, "NORMAL"))


def read_surfaces(gltf: Gltf, world: Floats, hide: Sequence[str]) -> list[Surface]:
    """`world` has the nodes' matrices. `hide` has patterns for the names of nodes, meshes or materials."""
    shown = _in_scene(gltf)
    if len(shown) > limits.AVATAR_PARTS:
        raise GreenroomError(f"has over {limits.AVATAR_PARTS:,} parts; join some of its meshes")
    names = [_names(gltf, node, mesh, primitive) for node, mesh, primitive in shown]
    for number, pattern in enumerate(hide):
        if not any(_matches(each, [pattern]) for each in names):
            raise FieldError(("hide", number), str(unknown("mesh", pattern, (name for each in names for name in each))))
    surfaces: list[Surface] = []
    for (node, mesh, primitive), known_as in zip(shown, names, strict=True):
        if not _matches(known_as, hide):
            surfaces.append(at_field(("meshes", mesh), _surface, gltf, world, node, mesh, primitive, known_as[0]))
            if sum(max(len(each.triangles), len(each.positions)) for each in surfaces) > limits.AVATAR_TRIANGLES:
                raise too_many_triangles()
    if not any(len(each.triangles) for each in surfaces):
        raise FieldError(("hide",), "leaves nothing to draw") if hide else GreenroomError("has no mesh to draw")
    return [each for each in surfaces if len(each.triangles)]


def _in_scene(gltf: Gltf) -> list[tuple[int, int, Primitive]]:
    document, nodes = gltf.document, gltf.nodes
    inside = np.full(len(document.nodes), not document.scenes)
    for root in item(document.scenes, document.scene or 0, "scene").nodes if document.scenes else ():
        item(document.nodes, root, "node")
        inside[root] = True
    found: list[tuple[int, int, Primitive]] = []
    for node in nodes.order.tolist():
        inside[node] |= nodes.parents[node] >= 0 and inside[nodes.parents[node]]
        if inside[node] and (mesh := document.nodes[node].mesh) is not None and len(found) <= limits.AVATAR_PARTS:
            primitives = item(document.meshes, mesh, "mesh").primitives
            found += [
                (node, mesh, each) for each in primitives if each.mode >= TRIANGLES and "POSITION" in each.attributes
            ]
    return found


def _names(gltf: Gltf, node: int, mesh: int, primitive: Primitive) -> list[str]:
    document, material = gltf.document, _material(primitive)
    names = [document.nodes[node].name, document.meshes[mesh].name, f"mesh {mesh}"]
    names += [item(document.materials, material, "material").name] if material >= 0 else []
    return [name for name in names if name]


def _material(primitive: Primitive) -> int:
    return -1 if primitive.material is None else primitive.material


def _matches(names: list[str], patterns: Sequence[str]) -> bool:
    return any(name == pattern or fnmatchcase(name.lower(), pattern.lower()) for name in names for pattern in patterns)


def _surface(gltf: Gltf, world: Floats, node: int, mesh: int, primitive: Primitive, name: str) -> Surface:
    geometry = Geometry(gltf, primitive)
    influences = geometry.influences(node, world)
    local, normals = geometry.positions, geometry.attribute("NORMAL", 3)
    weights = gltf.document.nodes[node].weights or gltf.document.meshes[mesh].weights or ()
    for target, weight in enumerate(weights[: len(primitive.targets)]):
        if weight:
            local = local + weight * geometry.target(target).astype(float)
    positions, triangles = influences.points(local), geometry.triangles
    if np.linalg.det(influences.matrices[:, :, :3]).sum() < 0:
        triangles = triangles[:, ::-1]  # A mirror turns a surface inside out.
    normals = _smooth_normals(positions, triangles) if normals is None else _turned_normals(influences, normals)
    return Surface(name, mesh, _material(primitive), geometry, influences, positions, q.unit(normals), triangles)


def _turned_normals(influences: Influences, normals: Floats) -> Floats:
    """By the inverse transpose, scaled to keep their length."""
    axes = influences.matrices[:, :, :3]
    cofactors = q.cross(axes[:, [1, 2, 0]], axes[:, [2, 0, 1]])
    volume = np.vecdot(axes[:, 0], cofactors[:, 0])
    size = np.sign(volume) / np.maximum(np.abs(volume), 1e-100) ** (2 / 3)
    return np.asarray(np.vecdot(cofactors, normals[:, None]) * size[:, None])


def facing_areas(positions: Floats, triangles: Ints) -> Floats:
    """Each triangle's normal, times twice its area."""
    a, b, c = positions[triangles].swapaxes(0, 1)
    return q.cross(b - a, c - a)


def _smooth_normals(positions: Floats, triangles: Ints) -> Floats:
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, facing_areas(positions, triangles)[:, None])
    return normals / max(np.abs(normals).max(initial=0), 1e-100)
