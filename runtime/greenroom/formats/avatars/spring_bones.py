"""The spring bones that a VRM file declares, in one form for versions 0.x and 1.0. A faulty spring is left out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from greenroom.base import limits
from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError, at_field, validate
from greenroom.formats.gltf.nodes import Nodes
from greenroom.formats.gltf.reader import Gltf, item
from greenroom.formats.gltf.schema import Index, Part, Real, Vector3
from greenroom.motion.body import quaternions as q

_LEAF_TAIL = 0.07  # metres; version 0.x adds this past the last node of a chain
_Size = Annotated[Real, Field(ge=0)]
_Share = Annotated[Real, Field(ge=0, le=1)]
_FEW = Field(max_length=limits.GLTF_NODES)
_FEW_SPRINGS = Field(max_length=limits.SPRINGS)
_FEW_COLLIDERS = Field(max_length=limits.SPRING_COLLIDERS)


class _Capsule(Part):
    offset: Vector3 = (0, 0, 0)
    radius: _Size = 0
    tail: Vector3 | None = None


class _Shape(Part):
    sphere: _Capsule | None = None
    capsule: _Capsule | None = None


class _Collider(Part):
    node: Index
    shape: _Shape


class _Group(Part):
    colliders: Annotated[list[Index], _FEW_COLLIDERS] = Field(default_factory=list)


class _Joint(Part):
    node: Index
    hit_radius: _Size = 0
    stiffness: _Size = 1
    gravity_power: Real = 0
    gravity_dir: Vector3 = (0, -1, 0)
    drag_force: _Share = 0.5


class _Spring(Part):
    joints: Annotated[list[_Joint], _FEW]
    collider_groups: Annotated[list[Index], _FEW_COLLIDERS] = Field(default_factory=list)
    center: Index | None = None


class _OldVector(Part):
    x: Real = 0
    y: Real = 0
    z: Real = 0

    @property
    def right_handed(self) -> Vector3:
        """Version 0.x writes these in Unity's axes."""
        return self.x, self.y, -self.z


class _OldCollider(Part):
    offset: _OldVector = _OldVector()
    radius: _Size = 0


class _OldGroup(Part):
    node: Index
    colliders: Annotated[list[_OldCollider], _FEW_COLLIDERS] = Field(default_factory=list)


class _OldSpring(Part):
    bones: Annotated[list[Index], _FEW] = Field(default_factory=list)
    collider_groups: Annotated[list[Index], _FEW_COLLIDERS] = Field(default_factory=list)
    center: int = -1
    hit_radius: _Size = 0
    stiffiness: _Size = 1
    gravity_power: Real = 0
    gravity_dir: _OldVector = _OldVector(y=-1)
    drag_force: _Share = 0.5


class _Lists(Part):
    """Their items are checked one by one."""

    springs: Annotated[list[Any], _FEW_SPRINGS] = Field(default_factory=list)
    bone_groups: Annotated[list[Any], _FEW_SPRINGS] = Field(default_factory=list)
    colliders: Annotated[list[Any], _FEW] = Field(default_factory=list)
    collider_groups: Annotated[list[Any], _FEW] = Field(default_factory=list)


class Capsule(NamedTuple):
    """A collider at rest, in the file's world. A sphere's ends are the same."""

    node: int
    ends: tuple[Vector3, Vector3]
    radius: float


@dataclass(frozen=True, slots=True)
class SpringBone:
    """A node that swings, with its tail at rest. Lengths and directions are those of the file's world."""

    node: int
    tail: Floats  # (3,)
    stiffness: float
    gravity: Floats  # (3,)
    drag: float
    radius: float
    centre: int | None  # a node
    colliders: tuple[Capsule, ...]


@dataclass(slots=True)
class DeclaredSprings:
    """A file's sound springs, by their places in its JSON, and why the others are left out."""

    springs: dict[str, list[SpringBone]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


def read_springs(gltf: Gltf) -> DeclaredSprings:
    extensions, found = gltf.document.extensions or {}, DeclaredSprings()
    old = extensions.get("VRM")
    is_old = "VRMC_springBone" not in extensions and isinstance(old, dict)
    name, key = ("secondaryAnimation", "boneGroups") if is_old else ("VRMC_springBone", "springs")
    try:
        lists = at_field((name,), validate, _Lists, (old if is_old and old else extensions).get(name) or {})
    except FieldError as error:
        return DeclaredSprings(faults=[str(error)])
    reader, taken = _Reader(gltf, lists, is_old), set[int]()
    for number, written in enumerate(lists.bone_groups if is_old else lists.springs):
        try:
            bones = at_field((key, number), reader.bones, written, taken)
            found.springs[f"{key}[{number}]"] = bones
            taken.update(bone.node for bone in bones)
        except FieldError as error:
            found.faults.append(str(error))
    return found


class _Reader:
    def __init__(self, gltf: Gltf, lists: _Lists, is_old: bool) -> None:
        self._written, self._nodes, self._lists, self._is_old = gltf.document.nodes, gltf.nodes, lists, is_old
        self._group: Callable[[int], list[Capsule]] = cache(self._old_group if is_old else self._new_group)

    def bones(self, written: object, taken: set[int]) -> list[SpringBone]:
        bones: dict[int, SpringBone] = {}
        old = self._old_bones(validate(_OldSpring, written)) if self._is_old else None
        for bone in old or self._new_bones(validate(_Spring, written)):
            if bone.node in taken or bone.node in bones:
                raise GreenroomError(f"node {bone.node} is in a spring already")
            if len(bones) >= limits.SPRING_JOINTS:
                raise GreenroomError(f"has over {limits.SPRING_JOINTS} joints")
            bones[bone.node] = bone
        return list(bones.values())

    def _new_bones(self, spring: _Spring) -> Iterator[SpringBone]:
        colliders, centre = self._colliders(spring.collider_groups), self._node(spring.center)
        for joint, following in pairwise(spring.joints):
            self._node(joint.node), self._node(following.node)
            if not _hangs_from(self._nodes, following.node, joint.node):
                raise GreenroomError(f"node {following.node} does not hang from node {joint.node}, which is before it")
            gravity, tail = joint.gravity_power * q.unit(np.array(joint.gravity_dir)), self._place(following.node)
            yield SpringBone(
                joint.node, tail, joint.stiffness, gravity, joint.drag_force, joint.hit_radius, centre, colliders
            )

    def _old_bones(self, spring: _OldSpring) -> Iterator[SpringBone]:
        """Every node under a root swings, toward its first child."""
        colliders = self._colliders(spring.collider_groups)
        centre = self._node(spring.center if spring.center >= 0 else None)
        gravity = spring.gravity_power * q.unit(np.array(spring.gravity_dir.right_handed, float))
        nodes, seen = list(spring.bones), set()
        for node in nodes:  # It grows as it is read.
            if node in seen:  # Some files list a chain's every node.
                continue
            seen.add(node)
            nodes += (children := item(self._written, node, "node").children)
            head, before = self._place(node), self._place(max(int(self._nodes.parents[node]), 0))
            tail = self._place(children[0]) if children else head + _LEAF_TAIL * q.unit(head - before)
            yield SpringBone(
                node, tail, spring.stiffiness, gravity, spring.drag_force, spring.hit_radius, centre, colliders
            )

    def _colliders(self, groups: Sequence[int]) -> tuple[Capsule, ...]:
        found = tuple(dict.fromkeys(each for group in groups for each in self._group(group)))
        if len(found) > limits.SPRING_COLLIDERS:
            raise GreenroomError(f"has over {limits.SPRING_COLLIDERS} colliders")
        return found

    def _new_group(self, number: int) -> list[Capsule]:
        written, capsules = item(self._lists.collider_groups, number, "collider group"), []
        for each in at_field(("colliderGroups", number), validate, _Group, written).colliders:
            collider = at_field(("colliders", each), validate, _Collider, item(self._lists.colliders, each, "collider"))
            if sphere := collider.shape.sphere:
                capsules.append(self._capsule(collider.node, sphere.offset, sphere.offset, sphere.radius))
            elif shape := collider.shape.capsule:
                capsules.append(self._capsule(collider.node, shape.offset, shape.tail or (0, 0, 0), shape.radius))
        return capsules

    def _old_group(self, number: int) -> list[Capsule]:
        written = item(self._lists.collider_groups, number, "collider group")
        group = at_field(("colliderGroups", number), validate, _OldGroup, written)
        spheres = ((each.offset.right_handed, each.radius) for each in group.colliders)
        return [self._capsule(group.node, offset, offset, radius) for offset, radius in spheres]

    def _capsule(self, node: int, start: Vector3, end: Vector3, radius: float) -> Capsule:
        self._node(node)
        world = self._nodes.world[node]
        first, second = (tuple((world[:3, :3] @ each + world[:3, 3]).tolist()) for each in (start, end))
        return Capsule(node, (first, second), radius * float(q.length(world[:3, :3].T).max()))

    def _node(self, node: int | None) -> int | None:
        if node is not None:
            item(self._written, node, "node")
        return node

    def _place(self, node: int) -> Floats:
        return np.asarray(self._nodes.world[node, :3, 3])


def _hangs_from(nodes: Nodes, node: int, ancestor: int) -> bool:
    while (node := int(nodes.parents[node])) >= 0:
        if node == ancestor:
            return True
    return False
