"""Carrying a stand-in's pose over to an avatar, which takes its rotations and then bends its limbs to fit."""

from greenroom.base.arrays import Floats, Floats1
from greenroom.base.compiling.kernels import IMPORTS, compiled, kernel_for
from greenroom.motion.body import two_bone_ik
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.eye_ranges import mapped_eye
from greenroom.motion.body.rig import EYES, FEET, HANDS, HEAD, SIGNS, UPPER_ARMS, UPPER_LEGS
from greenroom.motion.body.skeleton import (
    EVERY_JOINT,
    Skeleton,
    Skeletons,
    add_turn,
    at,
    bone,
    set_turn,
    skeleton_of,
    turn_of,
    update_positions,
)
from greenroom.motion.body.two_bone_ik import HARD, NO_POLE, Limb, Reach
from greenroom.motion.clips.sitting import Seats
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import ease
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import MotionModel
from greenroom.motion.pose.avatars import hands
from greenroom.motion.proportions import SOLES, Avatars, SeenBodies

_UNSEEN, _MOST_LIFT = 0.003, 0.25  # of a sole under the floor
_NEAREST, _STRAIGHTEST_ARM, _ARM_SOFTNESS = 0.2, 0.998, 0.005  # shares of a limb's length
_UNLIMITED = 2.0
_HINGE_BIAS = 0.02  # A straight limb has no plane of its own, and bends as the rig's do.


def fit_avatars(motion: MotionModel, at_table: Floats, stand_ins: Skeletons) -> Skeletons:
    """The whole cast, with the skeletons that are seen. They share the stand-ins' rotations, which it changes."""
    own = Skeletons(motion.seen.rest, stand_ins.body, stand_ins.positions.copy(), stand_ins.rotations)
    _fit(motion.avatars, motion.anatomy, motion.seen, motion.seats, at_table, stand_ins, own)
    return own


@kernel_for(IMPORTS)
def _fit(
    avatars: Avatars,
    anatomy: Anatomy,
    seen: SeenBodies,
    seats: Seats,
    at_table: Floats1,
    stand_ins: Skeletons,
    skeletons: Skeletons,
) -> None:
    for number in range(len(avatars.rows)):
        who = avatars.rows[number]
        acted, own = skeleton_of(stand_ins, who), skeleton_of(skeletons, who)
        update_positions(acted, EVERY_JOINT)
        update_positions(own, EVERY_JOINT)
        head = turn_of(own.rotations, HEAD)
        heads = (
            at(anatomy.head_centre, who),
            at(anatomy.head_radii, who),
            at(seen.head_centre, who),
            at(seen.head_radii, who),
        )
        for side in range(2):
            eye = r.multiply(r.inverse(head), turn_of(own.rotations, EYES[side]))
            set_turn(own.rotations, EYES[side], r.multiply(head, mapped_eye(eye, side, avatars.eye_ranges[number])))
            wrist = hands.wrist_place(acted, own, side, anatomy.sections[who], avatars.torso[number], heads)
            if at_table[who]:
                table = seats.table_top[who], seats.table_edge[who]
                wrist = hands.over_table(
                    wrist, at(acted.positions, HANDS[side]), table, anatomy.scale[who], ease(at_table[who])
                )
            _bend_to(own, UPPER_ARMS[side], wrist, v.scale(v.DOWN, SIGNS[side]), _STRAIGHTEST_ARM)
            _lift_out_of_floor(own, side, avatars.soles[number])


@compiled
def _lift_out_of_floor(own: Skeleton, side: int, soles: Floats) -> None:
    """A boot that is longer or wider than the rig's foot would dip as it tilts, so its knee bends to lift it."""
    lowest = 0.0
    for sole in range(side, len(SOLES), 2):
        up = r.rotate(r.inverse(turn_of(own.rotations, SOLES[sole])), v.Y)
        for point in range(soles.shape[1]):
            lowest = min(lowest, own.positions[SOLES[sole], 1] + v.dot(at(soles[sole], point), up))
    if lowest < -_UNSEEN:
        ankle = v.add_scaled(at(own.positions, FEET[side]), v.Y, min(-lowest - _UNSEEN, _MOST_LIFT))
        _bend_to(own, UPPER_LEGS[side], ankle, v.X, _UNLIMITED)


@compiled
def _bend_to(own: Skeleton, top: int, target: Vector, usual_hinge: Vector, straightest: float) -> None:
    """The limb of the joint `top` and the next two. Its end keeps its rotation."""
    upper, lower = bone(own.positions, top, top + 1), bone(own.positions, top + 1, top + 2)
    bias = r.rotate(turn_of(own.rotations, top), usual_hinge)
    hinge, length = (
        v.unit(v.add_scaled(v.cross(v.unit(upper), v.unit(lower)), bias, _HINGE_BIAS)),
        v.length(upper) + v.length(lower),
    )
    reach = Reach(_NEAREST * length, HARD, straightest * length, _ARM_SOFTNESS * length)
    solved = two_bone_ik.solve(
        Limb(upper, lower, hinge), v.subtract(target, at(own.positions, top)), NO_POLE, 1.0, reach
    )
    add_turn(own.rotations, top, solved.upper)
    add_turn(own.rotations, top + 1, solved.lower)
