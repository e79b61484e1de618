"""The T-pose of a skeleton that is known only in a pose, such as one frame of its motion.

A true rest pose is taken to stand straight. A frame may stoop, twist or look away, and unless that is undone here,
it is taken out of the whole motion.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.formats.humanoid.finder import Humanoid
from greenroom.formats.humanoid.rest_pose import TRUNK, t_pose, upright
from greenroom.formats.matrices import decompose, quaternion, rotation_matrix
from greenroom.formats.motion.tracks import RestPose
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, SIDES, both

_MOST_LEAN = np.radians(15)  # of a trunk from its legs, in a true rest pose
_HIPS_ON_AN_AXIS, _SHOULDERS_ON_AN_AXIS, _BONE_ON_AN_AXIS = np.cos(np.radians([3, 30, 35]))
_ONE_JOINT_S_TURN = np.cos(np.radians(75))  # Any more between neighbours is a change of axes.
_CLEARLY_BENT = np.sin(np.radians(25))
_SHOWS_A_HEADING = 0.6  # of a foot's length, seen from above
_HEAD = JOINT["head"]


def leans(humanoid: Humanoid) -> bool:
    """Whether its T-pose still stoops or bows."""
    feet, sockets, shoulders = (humanoid.rest[both(bone)].mean(0) for bone in ("Foot", "UpperLeg", "UpperArm"))
    return bool(q.unit(shoulders - sockets) @ q.unit(sockets - feet) < np.cos(_MOST_LEAN))


def nearest_axis(direction: Floats, axes: Floats) -> Floats:
    """Of the rows of `axes` and their opposites."""
    shares = axes @ direction
    best = np.abs(shares).argmax()
    return np.asarray(axes[best] * np.copysign(1, shares[best]))


def unposed(pose: RestPose, humanoid: Humanoid, up: Floats, flat_feet: Floats) -> Humanoid:
    """`up` is the file's own axis against gravity, which a leaning body does not show.

    `flat_feet` (2, 4, 4) has each foot's world matrix at a moment when it stands on the floor.
    """
    sockets = pose.bones.positions[humanoid.bones[both("UpperLeg")]]
    level = np.eye(3)[np.abs(up) < 0.5]
    turn = upright(up, nearest_axis(sockets[0] - sockets[1], level))
    at = q.rotate(turn, pose.bones.positions[humanoid.bones])
    axes = rotation_matrix(q.multiply(turn, decompose(pose.world[humanoid.bones])[1])).mT
    trunk = [joint for joint in TRUNK if humanoid.bones[joint] >= 0]
    crown = q.rotate(turn, pose.bones.pointing(humanoid.bones[_HEAD]))
    if len(pose.bones.children[humanoid.bones[_HEAD]]) != 1:  # Then they are eyes, a jaw or hair.
        crown = np.zeros(3)
    limbs = _bent_limbs(at) | _level_feet(pose, humanoid.bones[both("Foot")], flat_feet, turn)
    # A bone's own axes are the better guide, but a file whose offsets hold the stoop turns no bone's axes.
    by_axes = _follows_axes(at, axes, trunk) and not (
        leans(humanoid) and np.allclose(axes[trunk], rotation_matrix(turn).T)
    )
    straighten, rest = t_pose(
        pose.bones, humanoid.bones, turn, limbs | _straight_trunk(trunk, at, axes, crown, by_axes)
    )
    return replace(humanoid, upright=turn, straighten=straighten, rest=rest)


def _across(at: Floats, bone: str) -> Floats:
    left, right = at[both(bone)]
    return q.unit(left - right)


def _chest(trunk: list[int]) -> int:
    return max(joint for joint in trunk if joint < JOINT["neck"])


def _follows_axes(at: Floats, axes: Floats, trunk: list[int]) -> bool:
    """Whether the body's left is one of each bone's axes, as most makers have it."""
    hips, chest = axes[0] @ _across(at, "UpperLeg"), axes[_chest(trunk)] @ _across(at, "UpperArm")
    return bool(np.abs(hips).max() > _HIPS_ON_AN_AXIS and np.abs(chest).max() > _SHOULDERS_ON_AN_AXIS)


def _straight_trunk(trunk: list[int], at: Floats, axes: Floats, crown: Floats, by_axes: bool) -> dict[int, Floats]:
    """From the hips up, each joint's up and left are found, and turned to ours."""
    least, chest = 0.02 * q.length(at[_HEAD] - at[0]), _chest(trunk)
    up: Floats = q.Y
    left, turns = _across(at, "UpperLeg"), {}
    for number, (below, joint) in enumerate(pairwise([0, *trunk])):
        # What the joint below has for up and left, read in this bone's axes.
        same_up, same_left = (axes[below] @ way @ axes[joint] for way in (up, left))
        if joint != _HEAD:
            onward = at[trunk[number + 1 :]] - at[joint]
            way = next((each for each in onward if q.length(each) > least), least * up)
            from_sockets = q.unit(at[joint] + way - at[both("UpperLeg")].mean(0))
            # Some makers put the hips' joint behind the spine, and not below it.
            up = from_sockets if not number and q.unit(way) @ from_sockets < _BONE_ON_AN_AXIS else q.unit(way)
        else:
            likely = [same_up, q.unit(crown)] if by_axes else [q.unit(crown)]
            up = next((each for each in likely if each @ up > _ONE_JOINT_S_TURN), up)
        if by_axes:
            up = axis if (axis := nearest_axis(up, axes[joint])) @ up > _BONE_ON_AN_AXIS else up
            left = same_left if same_left @ left > _ONE_JOINT_S_TURN else nearest_axis(left, axes[joint])
        elif number and joint == chest:
            left = _across(at, "UpperArm")
        turns[joint] = _turn_between((up, left), (q.Y, q.X))
    return turns


def _bent_limbs(at: Floats) -> dict[int, Floats]:
    """An elbow bends forward and a knee back, which shows how far the limb is twisted."""
    turns = {}
    for side, outward in zip(SIDES, (q.X, -q.X), strict=True):
        for bones, at_rest in (
            (("UpperArm", "LowerArm", "Hand"), (outward, q.Z)),
            (("UpperLeg", "LowerLeg", "Foot"), (-q.Y, -q.Z)),
        ):
            joints = [JOINT[side + bone] for bone in bones]
            upper, lower = q.unit(np.diff(at[joints], axis=0))
            if q.length(q.cross(upper, lower)) > _CLEARLY_BENT:
                turns[joints[0]] = _turn_between((upper, lower), at_rest)
    return turns


def _level_feet(pose: RestPose, feet: Ints, flat_feet: Floats, turn: Floats) -> dict[int, Floats]:
    """Each is put as it stands on the floor, and then turned to point ahead."""
    flatten = q.multiply(turn, decompose(flat_feet @ np.linalg.pinv(pose.world[feet]))[1])
    toes = q.unit(q.rotate(flatten, np.array([pose.bones.pointing(foot) for foot in feet])))
    headings = np.arctan2(toes[:, 0], toes[:, 2]) * (q.length(toes[:, ::2]) > _SHOWS_A_HEADING)
    turns = q.multiply(q.about(q.Y, -headings), q.multiply(flatten, q.inverse(turn)))
    return dict(zip(both("Foot"), turns, strict=True))


def _turn_between(start: tuple[Floats, Floats], end: tuple[Floats, Floats]) -> Floats:
    """Each is a direction, which is matched exactly, and a second one that settles the twist about it."""
    return quaternion(_basis(*end).T @ _basis(*start))


def _basis(first: Floats, second: Floats) -> Floats:
    normal = q.unit(q.cross(first, second))
    return np.array([first, normal, q.cross(first, normal)])
