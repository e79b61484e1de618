"""Posing the neck, head and eyes: clips move the head about the line of gaze, and the eyes make up the rest."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import both
from greenroom.motion.body.skeleton import Skeleton
from greenroom.motion.clips import channels
from greenroom.motion.easing import clamp, mix, soft_cap, wrap
from greenroom.motion.planning.gaze import HEAD_PITCH, HEAD_YAW, SLACK, Gaze, pitch_and_yaw

EYE_LIMITS = np.radians([24, 35])  # Pitch and yaw.
_CONE_ON_A_FACE, _CONE_ON_NOTHING = np.radians([20.5, 42])
_MOST_PARALLAX = np.radians(22)
_CARRIED_BY_CHEST = np.array([0.45, 0.0, 0.6])  # Of the chest's pitch, yaw and roll.


def parallax(gaze: Gaze, through: float, resting: Floats, posed: Floats) -> tuple[Floats, Floats]:
    """How far leaning has moved each focus from where the tick aimed, (n, 2), and how settled each gaze is, (n,)."""
    regard = mix(gaze.regard[..., 0], gaze.regard[..., 1], through)
    moved = wrap(pitch_and_yaw(posed - posed[:, None]) - pitch_and_yaw(resting - resting[:, None]))
    shift = (_MOST_PARALLAX * np.tanh(moved / _MOST_PARALLAX) * regard[..., None]).sum(1)
    return shift, np.minimum(regard.sum(1), 1)


def pose_head(
    skeleton: Skeleton, clip: Floats, chest_angles: Floats, turn: Floats, shift: Floats, settled: Floats
) -> None:
    angles = clip[:, channels.HEAD_ANGLES] + chest_angles * _CARRIED_BY_CHEST
    astray = angles[:, :2].copy()
    astray[:, 1] -= turn[:, SLACK]
    wide = q.length(astray) + 1e-9
    cone = _CONE_ON_NOTHING + (_CONE_ON_A_FACE - _CONE_ON_NOTHING) * settled
    angles[:, :2] = astray * (soft_cap(wide, cone, np.radians(8)) / wide)[:, None] + shift
    angles[:, 0] += turn[:, HEAD_PITCH]
    angles[:, 1] += turn[:, HEAD_YAW] + turn[:, SLACK]
    head = q.from_angles(angles)
    chest = skeleton["upperChest"]
    skeleton["neck"] = q.multiply(q.blend(chest, head, 0.45), q.about(q.X, clip[:, channels.JUT]))
    skeleton["head"] = head


def pose_eyes(skeleton: Skeleton, clip: Floats, target: Floats) -> Floats:
    """Turns the eyes toward `target` (pitch, yaw), and gives their offsets as shares of their limits, left and up."""
    head = skeleton["head"]
    sight = q.rotate(q.about(q.Y, target[:, 1]), q.rotate(q.about(q.X, target[:, 0]), q.Z))
    local = q.rotate(q.inverse(head), sight)
    # Sines stay continuous while the focus is still behind the turning head.
    wanted = clamp(np.arcsin(clamp(local[:, 1::-1] * (-1, 1), -1, 1)), -EYE_LIMITS, EYE_LIMITS)
    averted = clip[:, channels.EYES][:, ::-1] * (-1, 1) * EYE_LIMITS
    angles = clamp(mix(wanted, averted, np.minimum(clip[:, channels.AVERT, None], 1)), -EYE_LIMITS, EYE_LIMITS)
    eye = q.multiply(head, q.multiply(q.about(q.Y, angles[:, 1]), q.about(q.X, angles[:, 0])))
    skeleton.rotations[:, both("Eye")] = eye[:, None]
    return np.asarray((angles / EYE_LIMITS)[:, ::-1] * (1, -1))
