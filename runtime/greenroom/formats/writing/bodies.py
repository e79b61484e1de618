"""A body in glTF's terms, and a primitive of it."""

from dataclasses import dataclass, field

import numpy as np

from greenroom.base.arrays import AnyArray, Floats
from greenroom.formats.writing.glb import INDICES, VERTICES, Glb, Table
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
    """`mesh` has triangles, and by vertex a position, normal, colour, joints, weights and perhaps a uv."""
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
    return {
        "attributes": {name: glb.accessor(each, VERTICES, name == "POSITION") for name, each in values.items()},
        "indices": glb.accessor(mesh["triangles"].astype(np.uint32).ravel(), INDICES),
        "material": glb.add("materials", material),
    }


def matte(name: str, roughness: float, **surface: object) -> Table:
    return {"name": name, "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": roughness, **surface}}
