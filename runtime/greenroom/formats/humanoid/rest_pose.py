"""From a skeleton's own axes and rest pose to ours: Y up, facing +Z, arms out, palms down and legs straight."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.base.errors import GreenroomError
from greenroom.formats.humanoid.bones import Bones, Found
from greenroom.formats.matrices import quaternion
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import FINGERS, JOINT, JOINTS, PARENTS, SIDES, finger_joints

_NEAR_AN_AXIS = np.cos(np.radians(20))
_REFERENCE = physique("adult", "average").rest
_CHAINS = [
    [JOINT[name] for name in chain]
    for side in SIDES
    for chain in (
        [side + bone for bone in ("UpperLeg", "LowerLeg", "Foot")],
        [side + bone for bone in ("UpperArm", "LowerArm", "Hand")],
        *(finger_joints(side, finger) for finger in FINGERS),
    )
]
_NEXT = {joint: child for chain in _CHAINS for joint, child in pairwise(chain)}
TRUNK = [JOINT[name] for name in ("hips", "spine", "chest", "upperChest", "neck", "head")]


def body_axes(bones: Bones, found: Found, posed: bool = False) -> tuple[Floats, Floats]:
    """The body's up and its left, in the file's axes. One that is `posed`, and not at rest, may bow or sit."""
    hips, knees, feet, arms, elbows, hands = (
        bones.positions[[found[side + joint] for side in SIDES]]
        for joint in ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
    )
    up = q.unit((arms - feet).sum(0))
    left = (hips + arms)[0] - (hips + arms)[1]
    left = left - up * (left @ up)
    height = float(q.length((arms - feet).mean(0)))
    lengths = np.append(q.length(np.array([hips - knees, knees - feet, arms - elbows, elbows - hands])), q.length(left))
    trunk = q.unit((arms - hips).sum(0))
    stands = (q.unit(hips - feet) @ trunk).min() > (-0.5 if posed else 0.5)
    if not stands or lengths.min() <= max(0.01 * height, 1e-9) or lengths.max() > 3 * height:
        raise GreenroomError("is not a humanoid that stands on two legs at rest; export it in a T-pose or an A-pose")
    return up, q.unit(left)


def upright(up: Floats, left: Floats) -> Floats:
    """A body that leans a little was still made along the file's axes."""
    up, left = _snapped(up), _snapped(left)
    left = q.unit(left - up * (left @ up))
    return quaternion(np.array([left, up, q.cross(left, up)]))


def _snapped(direction: Floats) -> Floats:
    return np.round(direction) if np.abs(direction).max() > _NEAR_AN_AXIS else direction


def t_pose(
    bones: Bones, indices: Ints, turn: Floats, known: Mapping[int, Floats] | None = None
) -> tuple[Floats, Floats]:
    """Each joint's turn to the T-pose, and its position there. `known` has turns that are settled already."""
    known = known or {}
    present = indices >= 0
    at = _filled(q.rotate(turn, bones.positions[indices]), present)
    least = 1e-3 * float(np.ptp(at[:, 1]))
    straighten, rest = np.tile(known.get(0, q.IDENTITY), (len(JOINTS), 1)), at.copy()
    for joint, parent in list(enumerate(PARENTS))[1:]:
        carried, name = straighten[parent], JOINTS[joint]
        rest[joint] = rest[parent] + q.rotate(carried, at[joint] - at[parent])
        straighten[joint] = carried
        if not present[joint]:
            continue
        if joint in known:
            straighten[joint] = known[joint]
        elif joint in _NEXT and present[child := _NEXT[joint]]:
            straighten[joint] = _aimed(carried, at[child] - at[joint], _REFERENCE[child] - _REFERENCE[joint], least)
        elif name.endswith("Hand"):
            straighten[joint] = _hand(name.removesuffix("Hand"), carried, at, present, least)
        elif name.endswith("Foot"):
            straighten[joint] = _foot(carried, bones.flesh is not None)
    return straighten, rest


def _aimed(carried: Floats, bone: Floats, target: Floats, least: float) -> Floats:
    now, target = q.unit(q.rotate(carried, bone)), q.unit(target)
    if q.length(bone) < least or now @ target < -0.99:
        return carried
    return q.multiply(q.between(now, target), carried)


def _hand(side: str, carried: Floats, at: Floats, present: Bools, least: float) -> Floats:
    knuckles = [joint for finger in FINGERS[1:] if present[joint := JOINT[f"{side}{finger}Proximal"]]]
    if len(knuckles) < 3:
        return carried
    outward = q.X if side == "left" else -q.X
    turn = _aimed(carried, at[knuckles].mean(0) - at[JOINT[side + "Hand"]], outward, least)
    across = q.rotate(turn, at[knuckles[0]] - at[knuckles[-1]])
    return q.multiply(q.about(q.X, np.arctan2(across[1], across[2])), turn) if q.length(across) > least else turn


def _foot(carried: Floats, modelled: bool) -> Floats:
    """A model's soles are flat on the floor. A bare skeleton's feet lean sideways with its splayed legs."""
    return q.IDENTITY if modelled else q.unit(carried * (0, 0, 1, 1) + 1e-9 * q.IDENTITY)


def _filled(at: Floats, present: Bools) -> Floats:
    """A missing joint of the trunk lies between its neighbours, and any other where the reference body has it."""
    at = at.copy()
    known = [joint for joint in TRUNK if present[joint]]
    for axis in range(3):
        at[TRUNK, axis] = np.interp(_REFERENCE[TRUNK, 1], _REFERENCE[known, 1], at[known, axis])
    hip, ankle = JOINT["leftUpperLeg"], JOINT["leftFoot"]
    scale = q.length(at[hip] - at[ankle]) / q.length(_REFERENCE[hip] - _REFERENCE[ankle])
    for joint in np.flatnonzero(~present):
        parent, name = PARENTS[joint], JOINTS[joint]
        if name.endswith("Shoulder"):
            arm = at[JOINT[name.replace("Shoulder", "UpperArm")]]
            at[joint] = arm + 0.6 * (at[parent, 0] - arm[0]) * q.X
        elif joint not in TRUNK:
            offset = (_REFERENCE[joint] - _REFERENCE[parent]) * scale
            if any(finger in name for finger in FINGERS):
                side = "left" if name.startswith("left") else "right"
                forearm = at[JOINT[side + "Hand"]] - at[JOINT[side + "LowerArm"]]
                offset = q.rotate(_aimed(q.IDENTITY, q.X * np.sign(_REFERENCE[joint, 0]), forearm, 0), offset)
            at[joint] = at[parent] + offset
    return at
