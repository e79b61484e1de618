"""The pose to take an avatar from. A file's nodes may be left in mid-stride, but its skin knows how it was modelled."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from greenroom.content.arrays import Floats
from greenroom.content.avatars import Adjustments
from greenroom.content.errors import GreenroomError
from greenroom.formats.avatars.surfaces import Surface, read_surfaces
from greenroom.formats.avatars.vrm import Vrm
from greenroom.formats.gltf.meshes import skin_matrices
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.humanoid.finder import Humanoid, find_humanoid
from greenroom.formats.matrices import compose, decompose, rotation_matrix
from greenroom.motion import quaternions as q

_SAME_POSE = np.radians(2)


@dataclass(frozen=True, slots=True)
class Standing:
    surfaces: list[Surface]
    bones: Bones
    humanoid: Humanoid


def stand(gltf: Gltf, vrm: Vrm, adjustments: Adjustments) -> Standing:
    surfaces = read_surfaces(gltf, gltf.nodes.world, adjustments.hide)
    bones = _bones(gltf, gltf.nodes.world, surfaces)
    if not vrm.version and (world := _as_modelled(gltf, bones)) is not None:  # VRM's nodes are always in a T-pose.
        with suppress(GreenroomError):
            unposed = read_surfaces(gltf, world, adjustments.hide)
            its_bones = _bones(gltf, world, unposed)
            return Standing(unposed, its_bones, find_humanoid(its_bones, None, adjustments.bones))
    return Standing(surfaces, bones, find_humanoid(bones, vrm.bones, adjustments.bones))


def _as_modelled(gltf: Gltf, bones: Bones) -> Floats | None:
    """The nodes' world matrices in the largest skin's bind pose. None if they are in it, or if it cannot be trusted."""
    skins, nodes = gltf.document.skins, gltf.nodes
    if not skins or bones.flesh is None:
        return None
    joints, moved = skin_matrices(gltf, max(range(len(skins)), key=lambda each: len(skins[each].joints)), nodes.world)
    has_flesh = np.isfinite(bones.flesh[joints, 0])  # Exporters write anything for the others.
    joints, moved = joints[has_flesh], moved[has_flesh]
    if not len(joints):
        return None
    moved[:, 3] = 0, 0, 0, 1
    _, turns, scales = decompose(moved)
    top = np.take(bones.depths, joints).argmin()
    if not np.allclose(scales / scales[top, 0], 1, atol=0.02) or q.angle_between(turns, turns[top]).max() < _SAME_POSE:
        return None
    whole = np.eye(4)
    whole[:3, :3] = _squared(rotation_matrix(turns[top])) * scales[top]
    known = dict(zip(joints.tolist(), whole @ np.linalg.inv(moved) @ nodes.world[joints], strict=True))
    local, world = compose(nodes.translations, nodes.rotations, nodes.scales), nodes.world.copy()
    for node in nodes.order:
        if node in known or nodes.parents[node] >= 0:
            world[node] = known[node] if node in known else world[nodes.parents[node]] @ local[node]
    return world


def _squared(turn: Floats) -> Floats:
    """The nearest turn by right angles: the file's own axes, without the hips' part in the pose."""
    square = np.where(np.abs(turn) > np.sqrt(0.5), np.sign(turn), 0)
    return square if np.linalg.det(square) > 0.5 else np.eye(3)


def _bones(gltf: Gltf, world: Floats, surfaces: Sequence[Surface]) -> Bones:
    """A skinned file's bones are its skins' joints. Without skins, any node may be one."""
    nodes, written = gltf.nodes, gltf.document.nodes
    sums = np.zeros((len(written), 4))
    for each in surfaces:
        points = np.column_stack([each.positions, np.ones(len(each.positions))])
        np.add.at(sums, each.influences.nodes, each.influences.weights[..., None] * points[:, None])
    joints = [joint for skin in gltf.document.skins for joint in skin.joints if joint < len(written)]
    usable = np.full(len(written), not joints)
    usable[joints] = True
    # A skin may leave out the joints that move nothing themselves.
    in_skeleton = usable.copy()
    for node in nodes.order:
        if (parent := nodes.parents[node]) >= 0 and in_skeleton[parent]:
            in_skeleton[node] = True
            like_a_bone = bool(nodes.names[node]) or any(usable[child] for child in written[node].children)
            usable[node] |= like_a_bone and written[node].mesh is None
    for node in nodes.order[::-1]:
        if (parent := nodes.parents[node]) >= 0 and not usable[node]:
            sums[parent] += sums[node]
    flesh = sums[:, :3] / np.where(sums[:, 3:] > 0.5, sums[:, 3:], np.nan)
    return Bones(nodes.names, nodes.parents, world[:, :3, 3], usable, flesh)
