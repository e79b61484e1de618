"""Posing the arms from their hands' channels, against the body as it is posed now.

Each arm is worked out as a left arm, in the upper chest's frame.
"""

import math

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.body import arm
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.arm import Arm
from greenroom.motion.body.clearance import Movement, Obstacles, TableTop, escape, finger_probes, moved, table_solidity
from greenroom.motion.body.rig import ARM_JOINTS, CHEST, HEAD, HIPS, SIGNS, SPINE, UPPER_CHEST
from greenroom.motion.body.skeleton import (
    Skeleton,
    Skeletons,
    at,
    bone,
    set_turn,
    skeleton_of,
    turn_of,
    update_positions,
)
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.clips.sitting import Seats
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, ease, soft_cap
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.gaze import AIM
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.fingers import pose_fingers

_COLLARBONE_LIMIT, _COLLARBONE_SOFTNESS = 28 * DEGREE, 0.15
_CLEARING_ROUNDS = 3
_NO_EDGE = -9.0  # A lap counts as a table that reaches all round.
_FOREARM_SHARE_OF_TWIST = 0.55
_AIM_ACROSS, _AIM_OUTWARD = -40 * DEGREE, 100 * DEGREE  # From the chest's facing, toward the arm's own side.
HANGING_TURN = 0.7  # Hanging arms stay upright when the chest bends, and go this share of the way round when it turns.
_WRIST_FOLLOWS_HEAD_FROM = 0.55  # of ON_HEAD


@kernel
def pose_arms(anatomy: Anatomy, seats: Seats, moment: Moment, channels: Channels, skeletons: Skeletons) -> None:
    for who in range(len(channels.hands)):
        skeleton, torso = skeleton_of(skeletons, who), channels.torso[who]
        update_positions(skeleton, HEAD + 1)
        for side in range(2):
            hand, sign = channels.hands[who, side], SIGNS[side]
            chest = r.mirror(turn_of(skeleton.rotations, UPPER_CHEST), sign)
            head, hips = _from_chest(skeleton, HEAD, sign), _from_chest(skeleton, HIPS, sign)
            unbend = (
                _undone(hips),
                _undone(_from_chest(skeleton, SPINE, sign)),
                _undone(_from_chest(skeleton, CHEST, sign)),
            )
            top, edge = seats.table_top[who], seats.table_edge[who]
            if not moment.at_table[who]:
                top, edge = moment.lap[who], _NO_EDGE
            table = _table_top(skeleton, chest, top, edge, table_solidity(moment.seated[who]))
            centre, radii = moved(head, at(anatomy.hair_centre, who)), at(anatomy.hair_radii, who)
            obstacles = Obstacles(
                centre, head.rotation, radii, anatomy.sections[who], anatomy.limbs[who], unbend, table
            )

            collarbone = arm.collarbone(
                soft_cap(
                    hand[h.COLLARBONE_RAISED] + torso[c.SHOULDER_RAISED[side]], _COLLARBONE_LIMIT, _COLLARBONE_SOFTNESS
                ),
                soft_cap(
                    hand[h.COLLARBONE_FORWARD] + torso[c.SHOULDER_FORWARD[side]],
                    _COLLARBONE_LIMIT,
                    _COLLARBONE_SOFTNESS,
                ),
            )
            shoulder = arm.shoulder_of(skeleton.rest, collarbone)
            wrist = _wrist_target(hand, skeleton.rest, shoulder, chest, head, hips, moment.turn[who, AIM] * sign)
            solved, angles = _reach_clear(hand, shoulder, wrist, obstacles)

            forearm = r.multiply(solved.lower, r.about(v.X, angles[0] * _FOREARM_SHARE_OF_TWIST))
            turns = collarbone, solved.upper, forearm, r.multiply(solved.lower, arm.wrist_turn(angles))
            for joint in range(len(turns)):
                set_turn(skeleton.rotations, ARM_JOINTS[side, joint], r.mirror(r.multiply(chest, turns[joint]), sign))
            pose_fingers(skeleton.rotations, side, hand)


@compiled
def _from_chest(skeleton: Skeleton, joint: int, sign: float) -> Movement:
    """How a point of the T-pose moves with a joint of the spine, as this arm sees it."""
    back = r.inverse(turn_of(skeleton.rotations, UPPER_CHEST))
    turn = r.mirror(r.multiply(back, turn_of(skeleton.rotations, joint)), sign)
    origin = v.mirror(r.rotate(back, bone(skeleton.positions, UPPER_CHEST, joint)), sign)
    return Movement(
        turn, v.subtract(v.add(origin, at(skeleton.rest, UPPER_CHEST)), r.rotate(turn, at(skeleton.rest, joint)))
    )


@compiled
def _undone(movement: Movement) -> Movement:
    back = r.inverse(movement.rotation)
    return Movement(back, r.rotate(back, v.scale(movement.shift, -1.0)))


@compiled
def _table_top(skeleton: Skeleton, chest: Rotation, top: float, edge: float, solid: float) -> TableTop:
    posed, rest = at(skeleton.positions, UPPER_CHEST), at(skeleton.rest, UPPER_CHEST)
    up, ahead = r.rotate(r.inverse(chest), v.Y), r.rotate(r.inverse(chest), v.Z)
    return TableTop(up, top - posed[1] + v.dot(up, rest), ahead, edge - posed[2] + v.dot(ahead, rest), solid)


@compiled
def _wrist_target(
    hand: Floats, rest: Floats, shoulder: Vector, chest: Rotation, head: Movement, hips: Movement, aim: float
) -> Vector:
    """The clip's place, moved with whatever it is attached to."""
    point = hand[h.RADIUS] * math.sin(hand[h.AROUND]), hand[h.HEIGHT], hand[h.RADIUS] * math.cos(hand[h.AROUND])
    in_clip = arm.shoulder_of(rest, arm.collarbone(hand[h.COLLARBONE_RAISED], hand[h.COLLARBONE_FORWARD]))
    ahead, level, out = r.rotate(chest, v.Z), r.inverse(chest), v.subtract(point, in_clip)
    chest_yaw = math.atan2(ahead[0], ahead[2])
    hanging = r.multiply(level, r.about(v.Y, HANGING_TURN * chest_yaw))
    aiming = r.multiply(level, r.about(v.Y, chest_yaw + clamp(aim - chest_yaw, _AIM_ACROSS, _AIM_OUTWARD)))
    places = (  # in the order of their channels
        moved(head, point),
        moved(hips, point),
        v.add(shoulder, r.rotate(hanging, out)),
        v.add(shoulder, r.rotate(aiming, out)),
    )
    wrist = point
    for each in range(len(places)):
        wrist = v.add_scaled(wrist, v.subtract(places[each], point), hand[h.ON_HEAD + each])
    return wrist


@compiled
def _reach_clear(hand: Floats, shoulder: Vector, wrist: Vector, obstacles: Obstacles) -> tuple[Arm, Vector]:
    """The arm, out of the obstacles, and its wrist's angles."""
    swivel, angles = hand[h.SWIVEL], v.read(hand, h.WRIST_TWIST)
    solved = arm.reach(shoulder, wrist, swivel)
    on_head = ease((hand[h.ON_HEAD] - _WRIST_FOLLOWS_HEAD_FROM) / (1 - _WRIST_FOLLOWS_HEAD_FROM))
    if on_head:  # A hand on the face turns with the head.
        fingers = r.rotate(obstacles.head_rotation, v.read(hand, h.HEAD_FINGERS))
        palm = r.rotate(obstacles.head_rotation, v.read(hand, h.HEAD_PALM))
        angles = arm.wrist_nudged(solved.lower, angles, fingers, palm, on_head)
    wrist_turn, probes = arm.wrist_turn(angles), finger_probes(hand, h.FINGER_CURLS)
    for _ in range(_CLEARING_ROUNDS):
        shift, turn = escape(solved, r.multiply(solved.lower, wrist_turn), probes, obstacles)
        if not (turn or v.dot(shift, shift)):
            break
        wrist, swivel = v.add(wrist, shift), swivel + turn
        solved = arm.reach(shoulder, wrist, swivel)
    return solved, angles
