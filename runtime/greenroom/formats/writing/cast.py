"""A cast and its performance as one animated GLB."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.held_props import prop_mesh
from greenroom.content.animation.props import PropName
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.formats.matrices import compose
from greenroom.formats.writing.bodies import Body, matte, painted, rigid
from greenroom.formats.writing.generated_bodies import generated_body
from greenroom.formats.writing.glb import Glb, Table
from greenroom.formats.writing.imported_bodies import imported_body
from greenroom.formats.writing.joints import AnimatedCharacter, local_pose
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import HANDS, JOINTS, LEFT, PARENTS
from greenroom.motion.clips.mocap import continuous

_OFF_STAGE = 1e-4  # glTF cannot hide a node, so it shrinks. Zero would leave players dividing by it.
_PROP_ROUGHNESS = 0.7
_PROP_HAND = HANDS[LEFT]


def write_glb(path: Path, cast: Sequence[AnimatedCharacter], fps: float, title: str) -> None:
    glb = Glb()
    animation = _Animation(glb, np.arange(len(cast[0].hips)) / fps)
    roots = []
    for character in cast:
        if isinstance(character.look, ImportedLook):
            body = imported_body(glb, character.look, character.faces)
        else:
            body = generated_body(glb, character.look, character.faces)
        roots.append(_character(glb, animation, character, body, f"{character.name}:" if len(cast) > 1 else ""))
    glb.add(
        "animations", {"name": title or "performance", "channels": animation.channels, "samplers": animation.samplers}
    )
    glb.add("scenes", {"name": title, "nodes": roots})
    glb.write(path, asset={"version": "2.0", "generator": "Greenroom"}, scene=0)


class _Animation:
    def __init__(self, glb: Glb, times: Floats) -> None:
        # panda3d-gltf shows the first key that is not before a frame, so a time that rounded down would be skipped.
        stored = times.astype(np.float32)
        stored = np.where(stored < times, np.nextafter(stored, np.float32(np.inf)), stored)
        self._glb, self._times = glb, glb.accessor(stored, bounded=True)
        self.channels: list[Table] = []
        self.samplers: list[Table] = []

    def add(self, node: int, path: str, values: Floats, interpolation: str = "LINEAR") -> None:
        self.channels.append({"sampler": len(self.samplers), "target": {"node": node, "path": path}})
        output = self._glb.accessor(values)
        self.samplers.append({"input": self._times, "output": output, "interpolation": interpolation})


def _character(glb: Glb, animation: _Animation, character: AnimatedCharacter, body: Body, prefix: str) -> int:
    """Its node. At rest it stands in a T-pose, over its first place.

    The meshes are children of that node, beside the hips. The validator warns of this, but panda3d-gltf needs it.
    """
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
    joints = list(range(hips, hips + len(JOINTS)))
    meshes: list[Table] = []
    for name, primitives in (("body", body.primitives), ("face", body.face_primitives)):
        if primitives:
            meshes.append({"name": f"{character.name} {name}", "primitives": primitives})
    if body.face_primitives:  # panda3d-gltf animates only a mesh that has default weights.
        meshes[-1] |= {"weights": [0] * len(body.weights), "extras": {"targetNames": list(body.weights)}}
    # A prop has a joint of its own, bound where the hand is, since panda3d-gltf animates no other kind of node.
    for prop, track in character.props.items():
        meshes.append(
            {"name": f"{character.name} {prop}", "primitives": [_prop_primitive(glb, prop, body, len(joints))]}
        )
        joints.append(_prop_joint(glb, animation, prefix + prop, track))
        glb.lists["nodes"][hips + _PROP_HAND]["children"].append(joints[-1])
    bound = [*range(len(JOINTS)), *[_PROP_HAND] * len(character.props)]
    back = q.inverse(q.unit(body.bind_rotations[bound].astype(float)))
    unbind = compose(-q.rotate(back, body.bind_positions[bound]), back, np.ones(3)).mT
    skin = glb.add("skins", {"name": character.name, "joints": joints, "inverseBindMatrices": glb.accessor(unbind)})
    children = [hips]
    for mesh in meshes:
        children.append(glb.add("nodes", {"name": mesh["name"], "mesh": glb.add("meshes", mesh), "skin": skin}))
        if "weights" in mesh:
            animation.add(children[-1], "weights", np.stack(list(body.weights.values()), 1).ravel())
    return glb.add("nodes", {"name": character.name, "children": children})


def _prop_primitive(glb: Glb, prop: PropName, body: Body, joint: int) -> Table:
    mesh, turn = prop_mesh(prop), q.unit(body.bind_rotations[_PROP_HAND].astype(float))
    bound = {
        "position": body.bind_positions[_PROP_HAND] + q.rotate(turn, mesh["position"]),
        "normal": q.rotate(turn, mesh["normal"]),
        "colour": mesh["colour"][:, :3],
        "triangles": mesh["triangles"],
    }
    return painted(glb, bound | rigid(joint, len(mesh["position"])), matte(prop, _PROP_ROUGHNESS))


def _prop_joint(glb: Glb, animation: _Animation, name: str, track: Floats) -> int:
    """`track` is as in `AnimatedCharacter.props`."""
    tracks = {
        "translation": track[:, :3],
        "rotation": q.unit(continuous(track[:, None, 3:7]))[:, 0],
        "scale": np.maximum(track[:, 7:], _OFF_STAGE) * np.ones(3),
    }
    node = glb.add("nodes", {"name": name} | {path: each[0].tolist() for path, each in tracks.items()})
    for path, each in tracks.items():  # A prop that changes hands leaves one as it appears in the other.
        animation.add(node, path, each, "STEP" if path == "scale" else "LINEAR")
    return node
