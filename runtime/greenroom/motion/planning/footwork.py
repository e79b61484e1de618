"""Where each character stands or sits, and the steps that keep its feet under it.

A foot moves only in a step, from one fixed place on the floor to the next, so it cannot slide. A place here is x and z
in metres, and a facing in radians.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Floats, Floats2, Floats3, Ints2
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import LEFT, RIGHT, SIGNS
from greenroom.motion.body.skeleton import at, place
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, within, wrap
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import Members
from greenroom.motion.planning import steering
from greenroom.motion.planning.composition import LEGS, NEWEST, Composition
from greenroom.motion.planning.goals import STAND, Goals
from greenroom.motion.planning.steering import WALKING_SPEED, on_floor

STEP_TICKS = 5

# A stance is how far a foot is out, forward and turned.
_USUAL_STANCE, _SEATED_STANCE = (0.018, 0.0, 7 * DEGREE), (0.01, 0.29, 0.0)
_STANCE_KEPT_SEATED = 0.5
_STANCE_SIZES = 3  # So few that a fading emotion does not shuffle the feet all the way down.
_LONG_LEGS, _STRETCH_UNDER_TABLE = 1.1, 0.65  # a scale, and how far the feet go forward for each unit above it
_SITTING_RATE, _SITS_WITHIN = 1 / 14, 0.03
_FEET_FORWARD_FROM, _FEET_BACK_FROM = 0.1, 0.75  # how far down someone is, while sitting down and standing up
_ARRIVED, _ON_THE_MARK = 0.05, 1e-6
_FACING_WITHIN = 6 * DEGREE
_FULL_PACE, _PACE_STEP = 0.7 * WALKING_SPEED, 0.15
# A foot lands where the body will be halfway through the time that it stands there.
_LEAD_SECONDS, _LEAD_BY_INTENT, _LEAD_OF_TURN = 1.42 * STEP_TICKS * TICK, 0.55, 0.6
_FOOT_REACH, _SLOWEST = 0.3, 0.1
_STEP_FOR = 0.022  # A foot this far from where it should be takes a step.
_FOOT_TURN_AS_METRES = 0.12
_NO_DISTANCE = 1e-9


class Footwork(NamedTuple):
    """Where each character's body and feet are, and how they move through this tick."""

    root: Floats2  # (n, 3), a place at the start of this tick
    velocity: Floats2  # (n, 3), per second, through this tick
    pace: Floats2  # (n, 2 moments), 0 standing to 1 walking, at the tick's start and end
    seated: Floats2  # (n, 2 moments), 0 standing to 1 sitting
    lifted_from: Floats3  # (n, 2 feet, 3), where the latest step began
    planted_at: Floats3  # (n, 2 feet, 3), where it ends
    step_began: Ints2  # (n, 2 feet), tick


def initial(members: Members, root: Floats, composition: Composition, stances: Floats) -> Footwork:
    count, seated = len(root), members.has_chair & (root == members.marks).all(1)
    feet = np.zeros((count, 2, 3))
    for who, side in product(range(count), (LEFT, RIGHT)):
        stance = _stance(composition, stances, who, side, seated[who], members.scale[who])
        feet[who, side] = _foot_for(at(root, who), stance, side, members.half_stance[who], members.scale[who])
    return Footwork(
        root=root.copy(),
        velocity=np.zeros((count, 3)),
        pace=np.zeros((count, 2)),
        seated=np.stack([seated, seated], 1).astype(float),
        lifted_from=feet,
        planted_at=feet.copy(),
        step_began=np.full((count, 2), -2 * STEP_TICKS),
    )


def arrived(footwork: Footwork, goals: Goals) -> Bools:
    return np.asarray(np.hypot(*(goals.place - footwork.root).T[:2]) < _ARRIVED)


def posture_of(footwork: Footwork, goals: Goals, who: int) -> int:
    """The one that it is in, or mostly in."""
    return int(goals.posture[who]) if footwork.seated[who, 1] > 0.5 else STAND


def has_settled(footwork: Footwork, goals: Goals, who: int) -> bool:
    """Whether it is at its goal, facing the right way, and in the posture that was asked for."""
    x, z, turn = (goals.place[who] - footwork.root[who]).tolist()
    is_there = math.hypot(x, z) < _ARRIVED and abs(wrap(turn)) < _FACING_WITHIN
    return is_there and bool(footwork.seated[who, 1] == (goals.posture[who] != STAND))


@kernel
def update(
    footwork: Footwork, goals: Goals, members: Members, composition: Composition, stances: Floats3, tick: int
) -> None:
    """One tick. `stances` (clips, 2 feet, 3) is what each legs clip asks for."""
    root, pace, seated = footwork.root, footwork.pace, footwork.seated
    for who in range(len(root)):
        place(root, who, v.add_scaled(at(root, who), at(footwork.velocity, who), TICK))
    for who in range(len(root)):
        x, z, turn = v.subtract(at(goals.place, who), at(root, who))
        remaining, scale = (x, z, wrap(turn)), members.scale[who]
        farthest = max(abs(x), abs(z), abs(remaining[2]))
        sits = goals.posture[who] != STAND and farthest < _SITS_WITHIN
        pace[who, 0], seated[who, 0] = pace[who, 1], seated[who, 1]
        seated[who, 1] = clamp(seated[who, 0] + (_SITTING_RATE if sits else -_SITTING_RATE), 0.0, 1.0)
        if seated[who, 0] > 0 and not sits:  # Stand up first.
            remaining = v.ZERO
        ahead = at(root, who)
        if farthest > _ON_THE_MARK or pace[who, 0] or v.length(at(footwork.velocity, who)):
            ahead = v.add(ahead, _walk(footwork, goals, who, remaining, scale, tick))
        feet_forward = seated[who, 1] > _FEET_FORWARD_FROM if sits else seated[who, 0] > _FEET_BACK_FROM
        left = v.scale(_stance(composition, stances, who, LEFT, feet_forward, scale), 1 - pace[who, 1])
        right = v.scale(_stance(composition, stances, who, RIGHT, feet_forward, scale), 1 - pace[who, 1])
        half = members.half_stance[who]
        _step(
            footwork,
            who,
            (_foot_for(ahead, left, LEFT, half, scale), _foot_for(ahead, right, RIGHT, half, scale)),
            tick,
        )


@compiled
def _stance(composition: Composition, stances: Floats, who: int, side: int, is_seated: bool, scale: float) -> Vector:
    clip, mirrored = composition.clip[who, LEGS, NEWEST], composition.mirrored[who, LEGS, NEWEST]
    size = np.rint(composition.size[who, LEGS, NEWEST] * _STANCE_SIZES) / _STANCE_SIZES
    stance = v.scale(at(stances[clip], 1 - side if mirrored else side), size)
    if not is_seated:
        return stance
    out, forward, turn = v.add_scaled(_SEATED_STANCE, stance, _STANCE_KEPT_SEATED)
    return out, forward + _STRETCH_UNDER_TABLE * max(scale - _LONG_LEGS, 0.0), turn


@compiled
def _foot_for(root: Vector, stance: Vector, side: int, half_stance: float, scale: float) -> Vector:
    out, forward, turn = v.add(stance, _USUAL_STANCE)
    out, forward = (half_stance + out) * SIGNS[side] * scale, forward * scale
    sine, cosine = math.sin(root[2]), math.cos(root[2])
    return v.add((out * cosine + forward * sine, forward * cosine - out * sine, turn * SIGNS[side]), root)


@compiled
def _step(footwork: Footwork, who: int, wanted: tuple[Vector, Vector], tick: int) -> None:
    planted, began = footwork.planted_at[who], footwork.step_began[who]
    left, right = _astray(at(planted, LEFT), wanted[LEFT]), _astray(at(planted, RIGHT), wanted[RIGHT])
    if max(left, right) <= _STEP_FOR or tick - max(began[LEFT], began[RIGHT]) < STEP_TICKS:
        return
    if min(left, right) > _STEP_FOR:  # A foot that has just landed lets the other go.
        left, right = left * (tick - began[LEFT] != STEP_TICKS), right * (tick - began[RIGHT] != STEP_TICKS)
    foot = RIGHT if right > left else LEFT
    place(footwork.lifted_from[who], foot, at(planted, foot))
    place(planted, foot, wanted[foot])
    began[foot] = tick


@compiled
def _astray(foot: Vector, wanted: Vector) -> float:
    x, z, turn = v.subtract(wanted, foot)
    return math.hypot(x, z) + abs(turn) * _FOOT_TURN_AS_METRES


@compiled
def _walk(footwork: Footwork, goals: Goals, who: int, remaining: Vector, scale: float, tick: int) -> Vector:
    """It sets this tick's velocity and pace, and gives how far ahead of the body the next foot should land."""
    velocity, pace, facing = footwork.velocity[who], footwork.pace[who], footwork.root[who, 2]
    distance = v.flat_length(remaining[0], remaining[1])
    to_corner = v.subtract(on_floor(goals.via[who]), on_floor(footwork.root[who])) if distance else v.ZERO
    way = steering.around_others(footwork.root, who, to_corner)
    speed = steering.wanted_speed(way, distance, facing, scale)
    limited = min(speed, _speed_limit(footwork, who, way, scale, tick))
    moving = steering.accelerated(on_floor(velocity), v.scale(way, limited))
    if pace[0] > 0:
        moving = _after_leading_foot(footwork, who, moving, scale, tick)
    steering.set_velocity(velocity, moving, way, remaining, facing)
    full = min(v.length(on_floor(velocity)) / (_FULL_PACE * scale), 1.0)
    pace[1] = max(pace[0] + within(full - pace[0], _PACE_STEP), 0.0)
    lead = v.scale(v.mix(on_floor(velocity), v.scale(way, speed), _LEAD_BY_INTENT), _LEAD_SECONDS)
    lead = v.scale(lead, min(distance / (v.length(lead) + _NO_DISTANCE), 1.0))  # It lands no farther than the mark.
    return lead[0], lead[2], velocity[2] * _LEAD_SECONDS * _LEAD_OF_TURN


@compiled
def _speed_limit(footwork: Footwork, who: int, way: Vector, scale: float, tick: int) -> float:
    """The greatest speed that leaves neither foot too far behind before its next turn to step."""
    limit, began = math.inf, footwork.step_began[who]
    for side in range(2):
        behind = v.dot(v.subtract(on_floor(footwork.root[who]), on_floor(footwork.planted_at[who, side])), way)
        wait = max(began[side] + 2 * STEP_TICKS - tick, began[1 - side] + STEP_TICKS - tick, 0) + 1
        limit = min(limit, max((_FOOT_REACH * scale - behind) / (wait * TICK), _SLOWEST))
    return limit


@compiled
def _after_leading_foot(footwork: Footwork, who: int, moving: Vector, scale: float, tick: int) -> Vector:
    """A step cannot be taken back, so a body that has changed its mind still goes after it."""
    began = footwork.step_began[who]
    foot = RIGHT if began[RIGHT] > began[LEFT] else LEFT
    offset = v.subtract(on_floor(footwork.planted_at[who, foot]), on_floor(footwork.root[who]))
    needed = (v.length(offset) - _FOOT_REACH * scale) / (max(began[foot] + STEP_TICKS - 1 - tick, 1) * TICK)
    way = v.unit(offset)
    return v.add_scaled(moving, way, max(needed - v.dot(moving, way), 0.0)) if needed > 0 else moving
