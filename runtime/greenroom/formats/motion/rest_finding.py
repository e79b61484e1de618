"""Choosing the pose against which a motion's rotations are measured, and finding the humanoid in it."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from greenroom.base.errors import GreenroomError
from greenroom.formats.humanoid.finder import Humanoid, find_humanoid
from greenroom.formats.motion.posed_rest import leans, nearest_axis, unposed
from greenroom.formats.motion.tracks import RestPose, Tracks
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, PARENTS, both

_LIMBS = [both(bone) for bone in ("UpperArm", "LowerArm", "UpperLeg", "LowerLeg")]
_NEAR_A_T_POSE = np.radians(15)
_OVERHEAD = 0.95  # of an arm's length


def find_rest(tracks: Tracks, corrections: Mapping[str, str], notes: list[str]) -> tuple[RestPose, Humanoid]:
    """The first that will do: a calibration frame, a skin's bind pose, the skeleton at rest, or else a frame."""
    if pose := tracks.calibration:
        with suppress(GreenroomError):
            humanoid = find_humanoid(pose.bones, pose.given, corrections)
            if q.angle_between(humanoid.straighten[_LIMBS], q.IDENTITY).max() < _NEAR_A_T_POSE:
                return pose, humanoid
    if (pose := tracks.modelled) and pose is not tracks.rest:
        with suppress(GreenroomError):
            humanoid = find_humanoid(pose.bones, pose.given, corrections)
            if _same_lengths(pose, tracks.rest, humanoid):
                notes.append("its nodes are left in a pose, so the skin's bind pose is the rest pose")
                return pose, humanoid
    pose = tracks.rest
    try:
        humanoid = find_humanoid(pose.bones, pose.given, corrections)
    except GreenroomError:
        for time in np.linspace(0, tracks.seconds, 4):
            with suppress(GreenroomError):
                humanoid = find_humanoid(tracks.pose_at(time).bones, pose.given, corrections, posed=True)
                return _from_a_frame(tracks, humanoid, notes)
        raise
    if tracks.modelled is pose:
        return pose, humanoid
    if _lies_along_one_axis(pose, humanoid):
        return _from_a_frame(tracks, humanoid, notes)
    if leans(humanoid):
        notes.append("the skeleton stoops at rest, so it is straightened")
        feet, sockets = (pose.world[humanoid.bones[both(bone)]] for bone in ("Foot", "UpperLeg"))
        return pose, unposed(pose, humanoid, nearest_axis((sockets - feet).sum(0)[:3, 3], np.eye(3)), feet)
    return pose, humanoid


def _same_lengths(pose: RestPose, other: RestPose, humanoid: Humanoid) -> bool:
    """Exporters write any bind matrix for a joint that moves no flesh, which puts it out of place."""
    ends = np.column_stack([humanoid.bones, humanoid.bones[PARENTS]])[1:]
    ends = ends[(ends >= 0).all(1)]
    lengths, others = (q.length(np.diff(each.bones.positions[ends], axis=1)) for each in (pose, other))
    return bool(np.abs(lengths - others).max() < 0.05 * humanoid.leg_length)


def _lies_along_one_axis(pose: RestPose, humanoid: Humanoid) -> bool:
    """Such a skeleton passes for standing if its legs run backward along the axis, but its arms point straight up."""
    at = q.rotate(humanoid.upright, pose.bones.positions[humanoid.bones])
    return bool(q.unit(at[both("Hand")] - at[both("UpperArm")])[:, 1].max() > _OVERHEAD)


def _from_a_frame(tracks: Tracks, humanoid: Humanoid, notes: list[str]) -> tuple[RestPose, Humanoid]:
    """The frame that stands tallest has the least to undo."""
    bones = humanoid.bones[[JOINT["head"], 0, *both("LowerLeg"), *both("Foot")]].tolist()
    world = tracks.world(bones, tracks.sample_times)
    places = np.array([world[bone][:, :3, 3] for bone in bones])
    head, hips, knees, ankles = places[0], places[1], places[2:4], places[4:]
    # The head of someone who bows is not over the feet, nor are the hips of someone who sits.
    up = nearest_axis((q.unit(head - ankles) + q.unit(hips - ankles)).sum((0, 1)), np.eye(3))
    time = float(tracks.sample_times[((head - ankles) @ up).min(0).argmax()])
    notes.append(f"the skeleton does not stand at rest, so its pose at {time:.3g} s is straightened and used")
    pose = tracks.pose_at(time)
    planted = ((2 * ankles - knees) @ up).argmin(1)  # The ankle is low, and the knee is over it.
    flat_feet = np.array([world[bone][moment] for bone, moment in zip(bones[4:], planted, strict=True)])
    return pose, unposed(pose, humanoid, up, flat_feet)
