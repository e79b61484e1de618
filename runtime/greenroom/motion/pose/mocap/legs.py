"""The hips and legs of imported clips, fitted to legs of any length and width, and feet of any height."""

import math

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import FEET, HIPS, LEFT, RIGHT, TOES, UPPER_LEGS
from greenroom.motion.body.skeleton import Skeleton, at, bone, carried, place, set_turn, turn_of, update_positions
from greenroom.motion.body.soles import ankle_height
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import bump
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.composition import LAYERS, ByLayer, shares_of
from greenroom.motion.pose.legs import leg_lengths, reach_with_leg, sinking
from greenroom.motion.pose.mocap.playing import Part, mixed, rotation_in, total

_USUAL = physique("teen", "average").rest
_STEP_SHARE = 0.5  # Through a cross-fade, the left foot moves and then the right.
_STEP_HEIGHT, _FULL_STEP = 0.035, 0.05
_STANDING, _STRAIGHTEST, _DEEPEST, _SOFTNESS = 0.998, 0.9999, 0.3, 0.003  # as in `LegLimits`
_HIPS_PLACE, _ANKLE_PLACES = 0, (1, 2)  # in `Capture.places`


@compiled
def pose_legs(
    legs: Part, places: Floats, imported: Bools, progress: Floats, standing: float, skeleton: Skeleton
) -> None:
    rest, positions, rotations = skeleton
    update_positions(skeleton, TOES[RIGHT])
    shares = r.scale(legs.shares, standing)
    hips = v.scale(at(positions, HIPS), 1 - total(shares))
    for layer in range(LAYERS):
        below = v.times(bone(rest, HIPS, UPPER_LEGS[LEFT]), (0.0, 1.0, 1.0))
        wanted = v.subtract(
            _place(legs, layer, places, _HIPS_PLACE, rest), r.rotate(rotation_in(legs, layer, HIPS), below)
        )
        hips = v.add_scaled(hips, wanted, shares[layer])
    place(positions, HIPS, hips)
    set_turn(rotations, HIPS, mixed(legs, shares, HIPS, turn_of(rotations, HIPS)))

    own = r.scale(_imported(imported, legs.clip), standing)
    lifts = _step(legs, places, own, progress, LEFT, skeleton), _step(legs, places, own, progress, RIGHT, skeleton)
    (thigh, shin), sunk = leg_lengths(rest), 0.0
    for side in range(2):
        # Fades may overlap, and one foot stays down.
        height = positions[FEET[side], 1] + lifts[side] - min(lifts[LEFT], lifts[RIGHT])
        lowest = ankle_height(turn_of(rotations, FEET[side]), turn_of(rotations, TOES[side]), rest)
        positions[FEET[side], 1] = height + max(lowest - height, 0.0) * total(shares)
        leg = v.subtract(carried(skeleton, HIPS, at(rest, UPPER_LEGS[side])), at(positions, FEET[side]))
        sunk = max(sunk, sinking(leg, _STANDING * (thigh + shin), _DEEPEST, _SOFTNESS))
    positions[HIPS, 1] -= sunk * total(shares)
    for side in range(2):
        line = v.subtract(at(positions, FEET[side]), carried(skeleton, HIPS, at(rest, UPPER_LEGS[side])))
        upper = mixed(legs, shares, UPPER_LEGS[side], turn_of(rotations, UPPER_LEGS[side]))
        reach_with_leg(skeleton, side, upper, line, _STRAIGHTEST)


@compiled
def _imported(imported: Bools, clips: Ints) -> ByLayer:
    return 1.0 * imported[clips[0]], 1.0 * imported[clips[1]], 1.0 * imported[clips[2]], 1.0 * imported[clips[3]]


@compiled
def _size(rest: Floats) -> float:
    """Of the legs, against those that clips are stored for."""
    return bone(rest, FEET[LEFT], UPPER_LEGS[LEFT])[1] / float(_USUAL[UPPER_LEGS[LEFT], 1] - _USUAL[FEET[LEFT], 1])


@compiled
def _place(legs: Part, layer: int, places: Floats, which: int, rest: Floats) -> Vector:
    frame, size = legs.frame[layer], _size(rest)
    x, y, z = v.scale(v.mix(v.read(places[frame, which]), v.read(places[frame + 1, which]), legs.through[layer]), size)
    if which == _HIPS_PLACE:
        return x, y + rest[FEET[LEFT], 1] - _USUAL[FEET[LEFT], 1] * size, z
    wider = rest[UPPER_LEGS[LEFT], 0] - _USUAL[UPPER_LEGS[LEFT], 0] * size
    return x + (wider if which == _ANKLE_PLACES[LEFT] else -wider), y, z


@compiled
def _step(legs: Part, places: Floats, own: ByLayer, progress: Floats, side: int, skeleton: Skeleton) -> float:
    """It moves and turns one foot from layer to layer, and gives how high the foot should lift on the way.

    `own` is how far each layer has a foot of its own, in place of the authored one.
    """
    rest, positions, rotations = skeleton
    stepping = r.add_scaled(r.scale(r.read(progress), 1 / _STEP_SHARE), (1.0, 1.0, 1.0, 1.0), -float(side))
    shares, ankle, before, travel = shares_of(stepping), v.ZERO, v.ZERO, 0.0
    for layer in range(LAYERS):
        sole = _place(legs, layer, places, _ANKLE_PLACES[side], rest)
        height = ankle_height(rotation_in(legs, layer, FEET[side]), rotation_in(legs, layer, TOES[side]), rest)
        here = v.mix(at(positions, FEET[side]), v.add_scaled(sole, v.Y, height), own[layer])
        if layer:
            travel += bump(stepping[layer]) * v.flat_length(here[0] - before[0], here[2] - before[2])
        ankle, before = v.add_scaled(ankle, here, shares[layer]), here
    place(positions, FEET[side], ankle)
    shares = shares[0] * own[0], shares[1] * own[1], shares[2] * own[2], shares[3] * own[3]
    for joint in (FEET[side], TOES[side]):
        set_turn(rotations, joint, mixed(legs, shares, joint, turn_of(rotations, joint)))
    return _STEP_HEIGHT * math.tanh(travel / _FULL_STEP)
