"""Posing the arms and fingers from blended hand channels, against the body as it is posed now."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body import arm_ik
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.clearance import LOWER_SPINE, Obstacles, TableTop, escape
from greenroom.motion.body.rig import FINGERS, JOINT, SIDES, both, finger_joints
from greenroom.motion.body.skeleton import MIRROR_POINT, MIRROR_ROTATION, Skeleton
from greenroom.motion.clips import hand_keys as channel
from greenroom.motion.clips.sitting import table_place
from greenroom.motion.easing import clamp, ease, mix, soft_cap

_CARRIERS = [JOINT[name] for name in (*LOWER_SPINE, "head")]
_COLLARBONE_LIMIT = np.radians(28)
_CLEARING_ROUNDS = 3
_FOREARM_SHARE_OF_TWIST = 0.55
_AIM_RANGE = np.radians([-40, 100])  # From the chest's facing, toward the arm's own side.
# On a long journey between two clips a hand swings ahead of the body, or out from it on the way to or from its back.
_ARC, _LEAST_ARC, _BEHIND = 0.6, 0.16, np.radians(122)
_FINGER_JOINTS = np.array([[[JOINT[name] for name in finger_joints(side, each)] for each in FINGERS] for side in SIDES])
_FIST = np.cumsum(np.radians([84, 98, 52]))
_FAN = np.radians([-13, -3, 8, 19])
_THUMB_FIST = np.radians([0, 36, 84])
_THUMB_HINGE = q.unit(np.array([0.25, 1.0, -0.35]))


def blend_hands(layers: Floats, shares: Floats) -> Floats:
    """From the composer's layers to (n, 2 hands, HAND_CHANNELS)."""
    hands = (layers * shares[..., None, None]).sum(1)
    apart = (layers - hands[:, None])[..., : channel.HEIGHT + 1] * (0.3, 1, 1)
    spread = (q.dot(apart, apart) * shares[..., None]).sum(1)
    bulge = spread / np.sqrt(spread + 0.01)
    around = hands[..., channel.AROUND]
    in_front = ease((_BEHIND - (shares[..., None] * layers[..., channel.AROUND] ** 2).sum(1) ** 0.5) / 0.7)
    radius = hands[..., channel.RADIUS] + mix(_ARC * bulge, _LEAST_ARC * bulge, in_front)
    ahead = (_ARC - _LEAST_ARC) * bulge * in_front
    along, across = radius + ahead * np.cos(around), ahead * np.sin(around)
    hands[..., channel.AROUND], hands[..., channel.RADIUS] = around - np.arctan2(across, along), np.hypot(along, across)
    return np.asarray(hands)


def pose_arms(
    skeleton: Skeleton, anatomy: Anatomy, hands: Floats, shoulders: Floats, aim: Floats, at_table: Floats
) -> None:
    """`shoulders` (n, 2, 2) is the torso's part in the collarbones; `aim` (n,) is the yaw to point at.

    `at_table` (n,) is how far each character has sat down at a table.
    """
    rest = skeleton.rest[:, None]
    chest = skeleton["upperChest"][:, None]
    positions = skeleton.positions()

    turns, shifts = _seen_from_chest(skeleton, positions)
    head, head_shift, hips, hips_shift = turns[:, :, -1], shifts[:, :, -1], turns[:, :, 0], shifts[:, :, 0]
    collarbone = arm_ik.collarbone(soft_cap(hands[..., channel.COLLARBONE] + shoulders, _COLLARBONE_LIMIT, 0.15))
    root, bone = (
        rest[:, :, JOINT["leftShoulder"]],
        rest[:, :, JOINT["leftUpperArm"]] - rest[:, :, JOINT["leftShoulder"]],
    )
    shoulder = root + q.rotate(collarbone, bone)
    shoulder_in_clip = root + q.rotate(arm_ik.collarbone(hands[..., channel.COLLARBONE]), bone)

    around, radius = hands[..., channel.AROUND], hands[..., channel.RADIUS]
    point = np.stack([radius * np.sin(around), hands[..., channel.HEIGHT], radius * np.cos(around)], -1)
    level = q.inverse(chest) * MIRROR_ROTATION
    ahead = q.rotate(chest * MIRROR_ROTATION, q.Z)
    chest_yaw = np.arctan2(ahead[..., 0], ahead[..., 2])
    aim_yaw = chest_yaw + clamp(aim[:, None] * MIRROR_POINT[:, 0] - chest_yaw, *_AIM_RANGE)
    wrist = point.copy()
    for share, moved in (
        (channel.ON_HEAD, q.rotate(head, point) + head_shift),
        (channel.ON_HIPS, q.rotate(hips, point) + hips_shift),
        (channel.UPRIGHT, shoulder + q.rotate(_without_yaw(level, chest_yaw), point - shoulder_in_clip)),
        (channel.AIMED, shoulder + q.rotate(q.multiply(level, q.about(q.Y, aim_yaw)), point - shoulder_in_clip)),
    ):
        wrist += (moved - point) * hands[..., share, None]

    head_centre = q.rotate(head, anatomy.hair_centre[:, None]) + head_shift
    table = _table_top(level, positions, anatomy, at_table) if at_table.any() else None
    unbend = q.inverse(turns[:, :, :-1])
    obstacles = Obstacles(anatomy, head_centre, head, unbend, -q.rotate(unbend, shifts[:, :, :-1]), table)
    swivel = hands[..., channel.SWIVEL]
    arm = arm_ik.reach(shoulder, wrist, swivel)
    angles = _wrists(arm, hands, head)
    for _ in range(_CLEARING_ROUNDS):
        shift, turn = escape(arm, angles, hands[..., channel.CURL], obstacles)
        wrist, swivel = wrist + shift, swivel + turn
        arm = arm_ik.reach(shoulder, wrist, swivel)

    forearm = q.multiply(arm.lower, q.about(q.X, angles[..., 0] * _FOREARM_SHARE_OF_TWIST))
    hand = arm_ik.hand_rotation(arm.lower, angles)
    for name, rotation in (("Shoulder", collarbone), ("UpperArm", arm.upper), ("LowerArm", forearm), ("Hand", hand)):
        skeleton.rotations[:, both(name)] = q.multiply(chest, rotation * MIRROR_ROTATION)
    in_hand = _fingers(hands) * MIRROR_ROTATION[:, None, None]
    skeleton.rotations[:, _FINGER_JOINTS] = q.multiply(skeleton.rotations[:, both("Hand"), None, None], in_hand)


def _seen_from_chest(skeleton: Skeleton, positions: Floats) -> tuple[Floats, Floats]:
    """The rotations and shifts that move a point with each of _CARRIERS, as (n, 2 arms, carriers, ...).

    Each arm sees them from the upper chest, as a left arm would.
    """
    chest = [JOINT["upperChest"]]
    back = q.inverse(skeleton.rotations[:, chest])
    turns = q.multiply(back, skeleton.rotations[:, _CARRIERS])[:, None] * MIRROR_ROTATION[:, None]
    origins = q.rotate(back, positions[:, _CARRIERS] - positions[:, chest])[:, None] * MIRROR_POINT[:, None]
    return turns, origins + skeleton.rest[:, None, chest] - q.rotate(turns, skeleton.rest[:, None, _CARRIERS])


def _table_top(level: Floats, positions: Floats, anatomy: Anatomy, at_table: Floats) -> TableTop:
    posed, rest = positions[:, None, JOINT["upperChest"]], anatomy.rest[:, None, JOINT["upperChest"]]
    up, ahead, (top, gap) = q.rotate(level, q.Y), q.rotate(level, q.Z), table_place(anatomy)
    height = top[:, None] - posed[..., 1] + q.dot(up, rest)
    edge = gap[:, None] - posed[..., 2] + q.dot(ahead, rest)
    return TableTop(up, height, ahead, edge, ease(2 * at_table - 1)[:, None])


def _without_yaw(level: Floats, chest_yaw: Floats) -> Floats:
    """Hanging arms stay upright when the chest bends, and go part of the way round when it turns."""
    return q.multiply(level, q.about(q.Y, 0.7 * chest_yaw))


def _wrists(arm: arm_ik.Arm, hands: Floats, head: Floats) -> Floats:
    """A hand on the face turns with the head."""
    angles = hands[..., channel.WRIST]
    on_head = ease((hands[..., channel.ON_HEAD, None] - 0.55) / 0.45)
    if not on_head.any():
        return angles
    fingers, palm = q.rotate(head, np.stack([hands[..., channel.HEAD_FINGERS], hands[..., channel.HEAD_PALM]]))
    return arm_ik.wrist_nudged(arm.lower, angles, fingers, palm, on_head)


def _fingers(hands: Floats) -> Floats:
    """(n, 2, fingers, 3 joints, 4), against the hand."""
    curl = hands[..., channel.CURL]
    fan = q.about(q.Y, hands[..., channel.SPREAD, None] * _FAN)[..., None, :]
    fingers = q.multiply(fan, q.about(q.Z, -curl[..., 1:, None] * _FIST))
    closed, opened = np.maximum(curl[..., :1], 0), np.minimum(curl[..., :1], 0)
    base = q.multiply(q.about(q.X, closed * np.radians(48)), q.about(q.Y, opened * np.radians(45) + closed * 0.15))
    thumb = q.multiply(base, q.about(_THUMB_HINGE, (closed + 0.4 * opened) * _THUMB_FIST))
    return np.concatenate([thumb[:, :, None], fingers], axis=2)
