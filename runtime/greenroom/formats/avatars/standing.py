"""Choosing the pose to take an avatar from.

A file's nodes may be left in mid-stride, but its skin records how it was modelled.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.surfaces import Surface, read_surfaces
from greenroom.formats.avatars.vrm import Vrm
from greenroom.formats.gltf.bind_pose import bind_pose
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.humanoid.finder import Humanoid, find_humanoid


@dataclass(frozen=True, slots=True)
class Standing:
    """A file's meshes and skeleton in the pose that the avatar is taken from, with the rig's joints found in it."""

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
    skins = gltf.document.skins
    if not skins or bones.flesh is None:
        return None
    has_flesh = np.isfinite(bones.flesh[:, 0])  # Exporters write anything for the others.
    return bind_pose(gltf, max(range(len(skins)), key=lambda each: len(skins[each].joints)), has_flesh, bones.depths)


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
