"""Hanging a file's meshes on the rig: every bone moves with one of the rig's joints."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.formats.gltf.meshes import Influences
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.humanoid.finder import Humanoid
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS, both

_TORSO = [JOINT[name] for name in ("spine", "chest", "upperChest")]
_FACE = [JOINT["jaw"], *both("Eye")]
_INFLUENCES = 4
_SAME_PIVOT = 0.15  # of a leg's length


def without_gaps(humanoid: Humanoid) -> Humanoid:
    """A joint that moves no flesh must not move the next one, or the head and arms would leave the body."""
    bones, rest = humanoid.bones.copy(), humanoid.rest.copy()
    torso = [joint for joint in _TORSO if bones[joint] >= 0]
    if torso and torso[-1] != _TORSO[-1]:
        rest[torso[-1] : _TORSO[-1] + 1] = rest[torso[-1]]
        bones[[torso[-1], _TORSO[-1]]] = -1, bones[torso[-1]]
    if bones[JOINT["neck"]] < 0:
        rest[JOINT["neck"]] = rest[JOINT["head"]]
    return replace(humanoid, bones=bones, rest=rest)


def joints_of_bones(bones: Bones, humanoid: Humanoid, still: list[int], leaders: Mapping[int, int]) -> Ints:
    """Joints in `still` are left to their parents. A bone goes with its leader if the two turn about one place."""
    joints = _inherited(bones, humanoid, still, {})
    near = _SAME_PIVOT * humanoid.leg_length
    led = {bone: joints[to] for bone, to in leaders.items() if bones.distance(bone, humanoid.bones[joints[to]]) < near}
    return _inherited(bones, humanoid, still, led) if led else joints


def _inherited(bones: Bones, humanoid: Humanoid, still: list[int], led: Mapping[int, int]) -> Ints:
    """Each bone's nearest joint up its own line, or else in space."""
    joints = np.full(len(bones.names), -1)
    joints[list(led)] = list(led.values())
    present = np.flatnonzero(humanoid.bones >= 0)
    joints[humanoid.bones[present]] = np.where(np.isin(present, still), PARENTS[present], present)
    above_hips = set(bones.lineage(humanoid.bones[JOINT["hips"]])[:-1])
    limbs = np.setdiff1d(present, _FACE)
    starts = bones.positions[humanoid.bones[limbs]]
    for bone in bones.order:
        parent = bones.parents[bone]
        if joints[bone] >= 0 or bone in above_hips:
            continue
        if parent >= 0 and joints[parent] >= 0:
            joints[bone] = joints[parent]
        elif bones.usable[bone] and bones.flesh is not None and np.isfinite(bones.flesh[bone, 0]):
            joints[bone] = limbs[q.length(starts - bones.positions[bone]).argmin()]
    return np.where(joints < 0, JOINT["hips"], joints)


def strongest(influences: Influences, joints: Ints) -> tuple[Ints, Floats]:
    """Each vertex's four strongest joints, strongest first, and their weights."""
    count = len(influences.nodes)
    shares = np.zeros((count, len(JOINTS)), np.float32)
    for nodes, weights in zip(influences.nodes.T, influences.weights.T, strict=True):
        shares[np.arange(count), joints[nodes]] += weights
    chosen = np.argsort(-shares, axis=1, kind="stable")[:, :_INFLUENCES]
    weights = np.take_along_axis(shares, chosen, 1)
    return np.where(weights > 0, chosen, chosen[:, :1]), weights / weights.sum(1, keepdims=True)
