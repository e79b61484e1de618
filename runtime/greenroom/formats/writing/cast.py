"""A cast and its performance as one animated GLB."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from greenroom.base.arrays import AnyArray, Floats
from greenroom.bodies.held_props import prop_mesh
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.formats.matrices import compose
from greenroom.formats.writing.bodies import Body, matte
from greenroom.formats.writing.generated_bodies import generated_body
from greenroom.formats.writing.glb import INDICES, VERTICES, Glb, Table
from greenroom.formats.writing.imported_bodies import imported_body
from greenroom.formats.writing.joints import AnimatedCharacter, local_pose
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import HANDS, JOINTS, LEFT, PARENTS
from greenroom.motion.clips.mocap import continuous

_OFF_STAGE = 1e-4  # glTF cannot hide a node, so it shrinks. Zero would leave players dividing by it.
_PROP_ROUGHNESS = 0.7


def write_glb(path: Path, cast: Sequence[AnimatedCharacter], fps: float, title: str) -> None:
    glb = Glb()
    animation = _Animation(glb, np.arange(len(cast[0].hips)) / fps)
    roots = []
    for character in cast:
        if isinstance(character.look, ImportedLook):
            body = imported_body(glb, character.look, character.faces)
        else:
            body = generated_body(glb, character.look, character.faces)
        roots += _character(glb, animation, character, body, f"{character.name}:" if len(cast) > 1 else "")
    glb.add(
        "animations", {"name": title or "performance", "channels": animation.channels, "samplers": animation.samplers}
    )
    glb.add("scenes", {"name": title, "nodes": roots})
    glb.write(path, asset={"version": "2.0", "generator": "Greenroom"}, scene=0)


class _Animation:
    def __init__(self, glb: Glb, times: Floats) -> None:
        self._glb, self._times = glb, glb.accessor(times, bounded=True)
        self.channels: list[Table] = []
        self.samplers: list[Table] = []

    def add(self, node: int, path: str, values: Floats, interpolation: str = "LINEAR") -> None:
        self.channels.append({"sampler": len(self.samplers), "target": {"node": node, "path": path}})
        output = self._glb.accessor(values)
        self.samplers.append({"input": self._times, "output": output, "interpolation": interpolation})


def _character(glb: Glb, animation: _Animation, character: AnimatedCharacter, body: Body, prefix: str) -> list[int]:
    """The nodes that it adds to the scene. At rest it stands in a T-pose, over its first place."""
    hips = len(glb.lists["nodes"])
    offsets = local_pose(body.bind_positions, body.bind_rotations)[0]
    offsets[0, ::2] += character.hips[0, ::2] * bool(prefix)
    rotations = q.unit(continuous(character.rotations))
    for joint, name in enumerate(JOINTS):
        children = (hips + np.flatnonzero(joint == PARENTS)).tolist()
        node: Table = {"name": prefix + name, "translation": offsets[joint].tolist()}
        glb.add("nodes", node | ({"children": children} if children else {}))
        animation.add(hips + joint, "rotation", rotations[:, joint])
    animation.add(hips, "translation", character.hips)
    if not character.present.all():
        animation.add(hips, "scale", np.where(character.present[:, None], np.ones(3), _OFF_STAGE), "STEP")
    back = q.inverse(q.unit(body.bind_rotations.astype(float)))
    unbind = compose(-q.rotate(back, body.bind_positions), back, np.ones(3)).mT
    joints = list(range(hips, hips + len(JOINTS)))
    skin = glb.add("skins", {"name": character.name, "joints": joints, "inverseBindMatrices": glb.accessor(unbind)})
    nodes = [glb.add("nodes", {"name": character.name, "children": [hips]})]
    for name, primitives in (("body", body.primitives), ("face", body.face_primitives)):
        if primitives:
            mesh: Table = {"name": f"{character.name} {name}", "primitives": primitives}
            nodes.append(glb.add("nodes", {"name": mesh["name"], "mesh": glb.add("meshes", mesh), "skin": skin}))
            if name == "face":
                mesh["extras"] = {"targetNames": list(body.weights)}
                animation.add(nodes[-1], "weights", np.stack(list(body.weights.values()), 1).ravel())
    for prop, track in character.props.items():
        held = _prop(glb, animation, prefix + prop, prop_mesh(prop), track)
        glb.lists["nodes"][hips + HANDS[LEFT]]["children"].append(held)
    return nodes


def _prop(glb: Glb, animation: _Animation, name: str, mesh: dict[str, AnyArray], track: Floats) -> int:
    """`track` is as in `AnimatedCharacter.props`."""
    values = {"POSITION": mesh["position"], "NORMAL": q.unit(mesh["normal"]), "COLOR_0": mesh["colour"][:, :3]}
    primitive = {
        "attributes": {key: glb.accessor(each, VERTICES, key == "POSITION") for key, each in values.items()},
        "indices": glb.accessor(mesh["triangles"].astype(np.uint32).ravel(), INDICES),
        "material": glb.add("materials", matte(name, _PROP_ROUGHNESS)),
    }
    tracks = {
        "translation": track[:, :3],
        "rotation": q.unit(continuous(track[:, None, 3:7]))[:, 0],
        "scale": np.maximum(track[:, 7:], _OFF_STAGE) * np.ones(3),
    }
    at_rest = {path: each[0].tolist() for path, each in tracks.items()}
    node = glb.add(
        "nodes", {"name": name, "mesh": glb.add("meshes", {"name": name, "primitives": [primitive]})} | at_rest
    )
    for path, each in tracks.items():  # A prop that changes hands leaves one as it appears in the other.
        animation.add(node, path, each, "STEP" if path == "scale" else "LINEAR")
    return node
