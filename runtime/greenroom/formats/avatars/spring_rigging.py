"""Hanging a VRM file's spring bones on the rig, and weighting its vertices to them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from greenroom.base import limits
from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.base.errors import GreenroomError
from greenroom.bodies.shader_inputs import spring_attributes
from greenroom.content.appearance.springs import NO_JOINT, BodyPoint, SpringJoint, Springs
from greenroom.formats.avatars.measuring import Fit
from greenroom.formats.avatars.spring_bones import Capsule, SpringBone, read_springs
from greenroom.formats.avatars.surfaces import Surface
from greenroom.formats.gltf.meshes import Influences
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.humanoid.finder import Humanoid
from greenroom.motion.body import quaternions as q

_SHORTEST = 1e-4  # of the height; a shorter bone has no direction to swing
_DECIMALS = 5
_MOST_WARNINGS = 5


@dataclass(frozen=True, slots=True)
class RiggedSprings:
    """An avatar's springs, which of them moves each of its nodes, and what was left out."""

    springs: Springs
    of_nodes: Ints  # (nodes,), a spring joint, or NO_JOINT
    warnings: list[str]

    def attributes(self, influences: Influences) -> dict[str, AnyArray]:
        joints = self.of_nodes[influences.nodes]
        return spring_attributes(joints, influences.weights * (joints != NO_JOINT))


def rig_springs(gltf: Gltf, surfaces: Sequence[Surface], humanoid: Humanoid, joints: Ints, fit: Fit) -> RiggedSprings:
    """`joints` has the rig's joint that each node moves with."""
    nodes, declared = gltf.nodes, read_springs(gltf)
    has_flesh, holds_the_rig = np.zeros((2, len(nodes.parents)), bool)
    for influences in (each.influences for each in surfaces):
        has_flesh[influences.nodes[influences.weights > 0]] = True
    holds_the_rig[humanoid.bones[humanoid.bones >= 0]] = True
    for node in nodes.order[::-1]:
        if (parent := nodes.parents[node]) >= 0:
            has_flesh[parent] |= has_flesh[node]
            holds_the_rig[parent] |= holds_the_rig[node]

    placer, faults = _Placer(gltf, humanoid, joints, fit), declared.faults
    for name, bones in declared.springs.items():
        try:
            if held := [bone.node for bone in bones if holds_the_rig[bone.node]]:
                raise GreenroomError(f"node {held[0]} carries a part of the humanoid skeleton")
            placer.add([bone for bone in bones if has_flesh[bone.node]])
        except GreenroomError as error:
            faults.append(f"{name}: {error}")

    of_nodes, ordered = np.full(len(nodes.parents), NO_JOINT), list[SpringJoint]()
    for node in nodes.order.tolist():
        of_nodes[node] = of_nodes[nodes.parents[node]] if nodes.parents[node] >= 0 else NO_JOINT
        if joint := placer.joints.get(node):
            ordered.append(joint.model_copy(update={"parent": int(of_nodes[node])}))
            of_nodes[node] = len(ordered) - 1
    warnings = [f"a spring is left out, and will not swing: {fault}" for fault in faults[:_MOST_WARNINGS]]
    if len(faults) > _MOST_WARNINGS:
        warnings.append(f"{len(faults) - _MOST_WARNINGS} more springs are left out")
    return RiggedSprings(Springs(joints=tuple(ordered), colliders=placer.collider_ends()), of_nodes, warnings)


class _Placer:
    """Takes springs from the file's world to the T-pose, with the avatar's height as the unit, while they fit."""

    def __init__(self, gltf: Gltf, humanoid: Humanoid, joints: Ints, fit: Fit) -> None:
        self._heads, self._humanoid, self._carriers, self._fit = gltf.nodes.world[:, :3, 3], humanoid, joints, fit
        self.joints: dict[int, SpringJoint] = {}  # by node, with no parents yet
        self._colliders: dict[Capsule, int] = {}

    def add(self, bones: list[SpringBone]) -> None:
        """All of one spring, or none of it."""
        bones = [each for each in bones if q.length(each.tail - self._heads[each.node]) > _SHORTEST * self._fit.height]
        if len(self.joints) + len(bones) > limits.SPRING_JOINTS:
            raise GreenroomError(f"it would give the avatar over {limits.SPRING_JOINTS} spring joints")
        colliders = self._colliders.copy()
        for capsule in dict.fromkeys(each for bone in bones for each in bone.colliders):
            if capsule not in colliders:
                self._ends(capsule)
                colliders[capsule] = len(colliders)
        if len(colliders) > limits.SPRING_COLLIDERS:
            raise GreenroomError(f"it would give the avatar over {limits.SPRING_COLLIDERS} colliders")
        self.joints |= {bone.node: self._joint(bone, colliders) for bone in bones}
        self._colliders = colliders

    def collider_ends(self) -> tuple[tuple[BodyPoint, BodyPoint], ...]:
        return tuple(map(self._ends, self._colliders))

    def _joint(self, bone: SpringBone, colliders: dict[Capsule, int]) -> SpringJoint:
        height, force = self._fit.height, limits.SPRING_FORCE
        x, y, z = _bounded(q.rotate(self._fit.upright, bone.gravity) / height, force, "its gravity")
        radii = _bounded(
            [(each.radius + bone.radius) / height for each in bone.colliders], limits.SPRING_REACH, "a radius"
        )
        return SpringJoint(
            head=self._point(bone.node, self._heads[bone.node]),
            tail=self._point(bone.node, bone.tail),
            centre=None if bone.centre is None else int(self._carriers[bone.centre]),
            stiffness=_bounded([bone.stiffness / height], force, "its stiffness")[0],
            gravity=(x, y, z),
            drag=bone.drag,
            clearances=tuple(zip((colliders[each] for each in bone.colliders), radii, strict=True)),
        )

    def _ends(self, capsule: Capsule) -> tuple[BodyPoint, BodyPoint]:
        start, end = (self._point(capsule.node, np.array(each)) for each in capsule.ends)
        return start, end

    def _point(self, node: int, place: Floats) -> BodyPoint:
        joint, fit = int(self._carriers[node]), self._fit
        offset = q.rotate(self._humanoid.straighten[joint], fit.points(place) - fit.bind_positions[joint])
        x, y, z = _bounded(offset + fit.measures.rest[joint], limits.SPRING_REACH, f"a place on node {node}")
        return BodyPoint(at=(x, y, z), on=((joint, 1.0),))


def _bounded(values: ArrayLike, most: float, what: str) -> list[float]:
    if not (np.abs(values) <= most).all():
        raise GreenroomError(f"{what} is out of all proportion to the body")
    return [round(each, _DECIMALS) for each in np.asarray(values, float).tolist()]
