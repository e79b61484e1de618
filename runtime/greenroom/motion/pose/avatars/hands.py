"""Where an avatar's hand goes: to the place on or near its own body that matches its stand-in's."""

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.content.scenes.furniture import TABLE_GAP, TABLE_HEIGHT
from greenroom.motion.body.anatomy import torso_radii
from greenroom.motion.body.clearance import TABLE_EDGE
from greenroom.motion.body.physique import FOREARM, UPPER_ARM, physique
from greenroom.motion.body.rig import HANDS, HEAD, HIPS, JOINT, LEFT, UPPER_ARMS, UPPER_CHEST, UPPER_LEGS
from greenroom.motion.body.skeleton import Skeleton, at, bone, carried, carried_back, turn_of
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import clamp, ease, mix, read_between
from greenroom.motion.maths.vectors import Vector

_REFERENCE = physique("teen", "average").rest
_TORSO_BOTTOM, _TORSO_TOP = float(_REFERENCE[UPPER_LEGS[LEFT], 1]), float(_REFERENCE[UPPER_ARMS[LEFT], 1])
_KNUCKLES = (JOINT["leftMiddleProximal"], JOINT["rightMiddleProximal"])
_ARM = UPPER_ARM + FOREARM
_TOUCHING, _FREE, _HEAD_MARGIN = 0.07, 0.24, 0.05  # gaps between a hand and the body, in the stand-in's units
_CHEST_FROM, _CHEST_RAMP = 0.85, 0.25  # the height above which a place goes with the chest, and not the hips
_STRAIGHT, _STRAIGHT_RAMP = 0.97, 0.12  # A straight arm hangs as it is.
_SKIN, _DEEPEST, _ABOVE_SHOULDERS = 0.02, 0.3, 0.2
_RESTS_BELOW, _RESTS_FROM, _RESTING_RAMP = 0.16, 0.16, 0.1  # above the stand-in's table, and before its edge


@compiled
def wrist_place(
    acted: Skeleton,
    own: Skeleton,
    side: int,
    sections: Floats,
    torso: Floats,
    heads: tuple[Vector, Vector, Vector, Vector],
) -> Vector:
    """A hand near the stand-in's torso or head keeps its place against the avatar's. A free one keeps its way.

    `sections` is the stand-in's torso and `torso` the avatar's. `heads` holds the centre and radii of each head.
    """
    # It is the middle of the hand that touches things, and hands differ in length.
    palm = carried(acted, HANDS[side], at(acted.rest, _KNUCKLES[side]))
    own_palm = carried(own, HANDS[side], at(own.rest, _KNUCKLES[side]))
    size = v.length(bone(own.rest, UPPER_ARMS[side], HANDS[side])) / _ARM
    by_hips, by_chest = carried_back(acted, HIPS, palm), carried_back(acted, UPPER_CHEST, palm)
    upper = ease((by_hips[1] - _CHEST_FROM) / _CHEST_RAMP)
    ends = own.rest[UPPER_LEGS[LEFT], 1], own.rest[UPPER_ARMS[side], 1]
    low, low_gap = _by_torso(by_hips, sections, torso, ends, size)
    high, high_gap = _by_torso(by_chest, sections, torso, ends, size)
    bent = ease((_STRAIGHT - v.length(bone(acted.positions, UPPER_ARMS[side], HANDS[side])) / _ARM) / _STRAIGHT_RAMP)
    on_torso = v.mix(carried(own, HIPS, low), carried(own, UPPER_CHEST, high), upper)
    wanted = v.mix(own_palm, on_torso, _nearness(mix(low_gap, high_gap, upper)) * bent)
    for joint in (HIPS, UPPER_CHEST):
        push = _out_of_torso(carried_back(own, joint, wanted), torso, ends, size)
        wanted = v.add_scaled(
            wanted, r.rotate(turn_of(own.rotations, joint), push), 1 - upper if joint == HIPS else upper
        )

    centre, radii, own_centre, own_radii = heads
    from_head = v.subtract(carried_back(acted, HEAD, palm), centre)
    outward = v.unit(v.over(from_head, radii))
    gap = v.length(from_head) - v.length(v.times(outward, radii))
    on_head = v.add_scaled(v.add(own_centre, v.times(outward, own_radii)), v.unit(from_head), gap * size)
    wanted = v.mix(wanted, carried(own, HEAD, on_head), _nearness(gap + _HEAD_MARGIN))
    return v.add(at(own.positions, HANDS[side]), v.subtract(wanted, own_palm))


@compiled
def over_table(wrist: Vector, acted: Vector, its_table: tuple[float, float], scale: float, down: float) -> Vector:
    """A hand that rests on the stand-in's table, given by top and edge, rests on the real one. None goes through it."""
    top, edge = TABLE_HEIGHT / scale, TABLE_GAP / scale
    above, beyond = acted[1] - its_table[0], acted[2] - its_table[1]
    resting = ease((_RESTS_BELOW - above) / _RESTING_RAMP) * ease((beyond + _RESTS_FROM) / _RESTING_RAMP) * down
    x, y, z = v.mix(wrist, (wrist[0], top + above, edge + beyond), resting)
    return x, y + max(top + _SKIN - y, 0.0) * ease((z - edge) / TABLE_EDGE + 1) * down, z


@compiled
def _nearness(gap: float) -> float:
    return ease((_FREE - gap) / (_FREE - _TOUCHING))


@compiled
def _section(torso: Floats, share: float) -> Vector:
    row = share * (len(torso) - 1)
    return read_between(torso, row, 0), read_between(torso, row, 1), read_between(torso, row, 2)


@compiled
def _by_torso(
    point: Vector, sections: Floats, torso: Floats, ends: tuple[float, float], size: float
) -> tuple[Vector, float]:
    """From a place by the stand-in's torso at rest to one by the avatar's, and how far off it is."""
    level, flat = clamp(point[1], _TORSO_BOTTOM, _TORSO_TOP), (point[0], 0.0, point[2])
    share, beyond = (level - _TORSO_BOTTOM) / (_TORSO_TOP - _TORSO_BOTTOM), point[1] - level
    width, depth = torso_radii(sections, min(point[1], _TORSO_TOP))
    outward = v.unit(v.over(flat, (width, 1.0, depth)))
    gap = v.length(flat) - v.length(v.times(outward, (width, 1.0, depth)))
    own_width, own_depth, forward = _section(torso, share)
    surface = outward[0] * own_width, mix(ends[0], ends[1], share) + beyond * size, outward[2] * own_depth + forward
    return v.add_scaled(surface, v.unit(flat), gap * size), v.flat_length(gap, beyond)


@compiled
def _out_of_torso(point: Vector, torso: Floats, ends: tuple[float, float], size: float) -> Vector:
    share = (point[1] - ends[0]) / (ends[1] - ends[0])
    width, depth, forward = _section(torso, share)
    x, z = point[0], point[2] - forward
    level = max(v.flat_length(x / (width + _SKIN * size), z / (depth + _SKIN * size)), _DEEPEST)
    return v.scale((x, 0.0, z), max(1 / level - 1, 0.0) * ease((1 - share) / _ABOVE_SHOULDERS + 1))
