"""A body in glTF's terms, and a primitive of it."""

from dataclasses import dataclass, field

import numpy as np

from greenroom.base.arrays import AnyArray, Bools, Floats
from greenroom.formats.writing.glb import INDICES, VERTICES, Glb, Table
from greenroom.formats.writing.palette import with_palette
from greenroom.motion.body import quaternions as q


@dataclass(frozen=True, slots=True, eq=False)
class Body:
    """One character's meshes as glTF primitives, with its bind pose and the animation of its face."""

    bind_positions: Floats  # (joints, 3), metres
    bind_rotations: Floats  # (joints, 4)
    primitives: list[Table]
    face_primitives: list[Table] = field(default_factory=list)  # Each has a morph target for every one of `weights`.
    weights: dict[str, Floats] = field(default_factory=dict)  # (frames,) for each morph target, by name


def primitive(glb: Glb, mesh: dict[str, AnyArray], material: Table) -> Table:
    """`mesh` has triangles, and by vertex a position, normal, colour, joints, weights, and perhaps a uv and shifts.

    Shifts are (vertices, morph targets, 3).
    """
    normals = mesh["normal"][:, :3].astype(float)
    weights = np.where(mesh["weights"] > 1e-6, mesh["weights"], 0).astype(float)
    joints = np.rint(mesh["joints"]).astype(np.uint8)
    for later in range(1, 4):  # A joint may be named only once.
        for earlier in range(later):
            moving = weights[:, later] * (joints[:, later] == joints[:, earlier])
            weights[:, earlier] += moving
            weights[:, later] -= moving
    weights[weights.sum(1) == 0, 0] = 1
    values = {
        "POSITION": mesh["position"][:, :3],
        "NORMAL": np.where(q.length(normals)[:, None] > 1e-6, q.unit(normals), q.Y),
        "COLOR_0": np.clip(mesh["colour"], 0, 1),
        "JOINTS_0": joints * (weights > 0),
        "WEIGHTS_0": weights / weights.sum(1, keepdims=True),
    } | ({"TEXCOORD_0": mesh["uv"]} if "uv" in mesh else {})
    made: Table = {
        "attributes": {name: glb.accessor(each, VERTICES, name == "POSITION") for name, each in values.items()},
        "indices": glb.accessor(mesh["triangles"].astype(np.uint32).ravel(), INDICES),
        "material": glb.add("materials", material),
    }
    if "shifts" in mesh:
        made["targets"] = [{"POSITION": glb.accessor(each, VERTICES, True)} for each in mesh["shifts"].swapaxes(0, 1)]
    return made


def painted(glb: Glb, mesh: dict[str, AnyArray], material: Table) -> Table:
    """A primitive of a mesh that has no texture. It may give `flat`, which is its colour before any shading."""
    mesh, texture = with_palette(glb, mesh, mesh.get("flat", mesh["colour"]))
    material["pbrMetallicRoughness"]["baseColorTexture"] = texture
    return primitive(glb, mesh, material)


def only(mesh: dict[str, AnyArray], triangles: Bools) -> dict[str, AnyArray]:
    kept, corners = np.unique(mesh["triangles"][triangles], return_inverse=True)
    return {name: corners if name == "triangles" else values[kept] for name, values in mesh.items()}


def rigid(joint: int, vertices: int) -> dict[str, AnyArray]:
    """The joints and weights of a mesh that follows one joint."""
    return {"joints": np.tile([joint, 0, 0, 0], (vertices, 1)), "weights": np.tile([1.0, 0, 0, 0], (vertices, 1))}


def matte(name: str, roughness: float, **surface: object) -> Table:
    return {"name": name, "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": roughness, **surface}}
