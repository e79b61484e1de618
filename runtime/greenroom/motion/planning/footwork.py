"""Where each character stands or sits, and the steps that keep its feet under it while it stays or walks to a mark.

A foot moves only in a step, from one place on the floor to the next, so it cannot slide. A place here is x and z in
metres, and a facing in radians.
"""

import math
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Bools1, Column, Floats, Floats2, Floats3, Ints1
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import LEFT, RIGHT, SIGNS
from greenroom.motion.body.skeleton import at, place
from greenroom.motion.clips.gait_style import GAIT_CHANNELS, SWINGING
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, wrap
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import Members
from greenroom.motion.planning import postures, steering
from greenroom.motion.planning.composition import LEGS, NEWEST, Composition
from greenroom.motion.planning.goals import CUT_BEYOND, PLACED, STAND, TO_MARK, Goals
from greenroom.motion.planning.postures import ON_CHAIR, SEATS
from greenroom.motion.planning.steering import STEP_TICKS

# A step's row: the ticks that it lasts, its length in full strides, and how far it goes straight ahead, from -1 to 1.
LASTS, STRIDE, FORWARD = range(3)
FULL_STRIDE = 0.8  # metres
STEP_FOR = 0.022  # A foot this far from where it should be takes a step.
# A journey's row. It is all zeros for someone who stays, or who walks to a mark.
LEAD = 0  # x, y and z of the velocity that the feet expect
UNDER_WAY, FACES_WAY = 3, 4  # Each is 0 or 1. A short way is stepped without turning toward it.
HELD_UP = 5  # about how many ticks something has been in its way
LEFT_TO_GO, LEFT_TO_TURN = 6, 7  # Metres, or -1 where a host decides, and radians.
GIVING_WAY = 8  # 0 or 1
JOURNEY_FIELDS = 9

# A stance is how far a foot is out, forward and turned.
_USUAL_STANCE, _SEATED_STANCE = (0.018, 0.0, 7 * DEGREE), (0.01, 0.29, 0.0)
_STANCE_KEPT_SEATED = 0.5
_STANCE_SIZES = 3  # So few that a fading emotion does not shuffle the feet all the way down.
_LONG_LEGS, _STRETCH_UNDER_TABLE = 1.1, 0.65  # a scale, and how far the feet go forward for each unit above it
_SITS_WITHIN = 0.03
_FEET_FORWARD_FROM, _FEET_BACK_FROM = 0.1, 0.75  # how far down someone is, while sitting down and standing up
_ARRIVED, _ON_THE_MARK = 0.05, 1e-6
_FACING_WITHIN = 6 * DEGREE
_FOOT_TURN_AS_METRES = 0.12


class Footwork(NamedTuple):
    """Where each character's body and feet are, and how they move through this tick."""

    root: Floats2  # (n, 3), a place at the start of this tick
    velocity: Floats2  # (n, 3), per second, through this tick
    pace: Floats2  # (n, 2 moments), 0 standing to 1 walking, at the tick's start and end
    seated: Floats2  # (n, 2 moments), 0 standing to 1 sitting or kneeling
    seat: Annotated[Ints1, Column(choices=len(SEATS))]  # (n,), what it is lowered onto, as in `postures`
    seat_place: Floats2  # (n, 2): that seat's height, and how far it is behind the root, in metres
    head_shift: Floats3  # (n, 2 moments, 3), metres by which the posture moves the head
    lifted_from: Floats3  # (n, 2 feet, 3), where the latest step began
    planted_at: Floats3  # (n, 2 feet, 3), where it ends
    step_began: Floats2  # (n, 2 feet), ticks
    steps: Floats3  # (n, 2 feet, 3), its row
    gait: Floats3  # (n, 2 moments, GAIT_CHANNELS), as in clips.gait_style
    journey: Floats2  # (n, JOURNEY_FIELDS)


def initial(members: Members, root: Floats, composition: Composition, stances: Floats) -> Footwork:
    count, seated = len(root), members.has_chair & (root == members.marks).all(1)
    feet, clips = np.zeros((count, 2, 3)), composition.clip[:, LEGS, NEWEST]
    for who, side in product(range(count), (LEFT, RIGHT)):
        cell, scale = (who, LEGS, NEWEST), members.scale[who]
        stance = _stance(stances[clips[who]], composition.mirrored[cell], composition.size[cell], side)
        stance = _on_chair(stance, scale) if seated[who] else stance
        feet[who, side] = foot_for(at(root, who), stance, side, members.half_stance[who], scale)
    return Footwork(
        root=root.copy(),
        velocity=np.zeros((count, 3)),
        pace=np.zeros((count, 2)),
        seated=np.stack([seated, seated], 1).astype(float),
        seat=np.full(count, ON_CHAIR),
        seat_place=np.tile(postures.CHAIR, (count, 1)),
        head_shift=np.multiply.outer(seated * members.seat_drop, (v.DOWN, v.DOWN)),
        lifted_from=feet,
        planted_at=feet.copy(),
        step_began=np.full((count, 2), -2.0 * STEP_TICKS),
        steps=np.tile((STEP_TICKS, 0.0, 1.0), (count, 2, 1)),
        gait=np.zeros((count, 2, GAIT_CHANNELS)),
        journey=np.zeros((count, JOURNEY_FIELDS)),
    )


def arrived(footwork: Footwork, goals: Goals) -> Bools:
    return np.asarray(np.hypot(*(goals.place - footwork.root).T[:2]) < _ARRIVED)


def posture_of(footwork: Footwork, goals: Goals, who: int) -> int:
    """The one that it is in, or mostly in."""
    return postures.posture_on(int(footwork.seat[who]), float(footwork.seated[who, 1]))


def has_settled(footwork: Footwork, goals: Goals, who: int) -> bool:
    """Whether it is at its goal, facing the right way, and in the posture that was asked for."""
    x, z, turn = (goals.place[who] - footwork.root[who]).tolist()
    if math.hypot(x, z) >= _ARRIVED or abs(wrap(turn)) >= _FACING_WITHIN:
        return False
    if goals.posture[who] == STAND:
        return bool(footwork.seated[who, 1] == 0)
    is_on_it = footwork.seat[who] == postures.seat_for(goals.posture[who], goals.support[who])
    return bool(is_on_it and footwork.seated[who, 1] == 1 and max(abs(x), abs(z), abs(wrap(turn))) < _SITS_WITHIN)


@kernel
def update(
    footwork: Footwork,
    goals: Goals,
    members: Members,
    composition: Composition,
    stances: Floats3,
    tick: int,
    wanted: Floats3,
    travelling: Bools1,
) -> bool:
    """One tick. `stances` (clips, 2 feet, 3) is what each legs clip asks for. It says whether anyone is moving.

    It leaves those whom it marks as `travelling` to `travel` and `strides`, with the stances that are `wanted`.
    """
    root, velocity, pace, seated, any_moves = footwork.root, footwork.velocity, footwork.pace, footwork.seated, False
    for who in range(len(root)):
        place(root, who, v.add_scaled(at(root, who), at(velocity, who), TICK))
    for who in range(len(root)):
        x, z, turn = v.subtract(at(goals.place, who), at(root, who))
        manner, scale, half = goals.manner[who], members.scale[who], members.half_stance[who]
        planted, began, steps = footwork.planted_at[who], footwork.step_began[who], footwork.steps[who]
        is_cut = manner == PLACED and v.flat_length(x, z) > CUT_BEYOND
        if is_cut:
            place(root, who, at(goals.place, who))
            place(velocity, who, v.ZERO)
            x = z = turn = seated[who, 1] = 0.0
        remaining, ahead = (x, z, wrap(turn)), at(root, who)
        farthest = max(abs(x), abs(z), abs(remaining[2]))
        # A host may turn or nudge someone who sits.
        is_there = farthest < _SITS_WITHIN or (manner == PLACED and seated[who, 1] > 0)
        sits = goals.posture[who] != STAND and is_there
        pace[who, 0] = pace[who, 1]
        seat = postures.seat_for(goals.posture[who], goals.support[who])
        spot = postures.place_of(seat, at(goals.seat, who), at(goals.place, who), scale)
        footwork.seat[who] = postures.lower_or_raise(
            seated[who], footwork.seat_place[who], footwork.seat[who], seat, spot, sits, manner
        )
        postures.shift_head(
            footwork.head_shift[who], footwork.seat_place[who], seated[who, 1], members.seat_drop[who], ahead[2]
        )

        is_stepping = tick < max(began[LEFT] + steps[LEFT, LASTS], began[RIGHT] + steps[RIGHT, LASTS])
        moves = farthest > _ON_THE_MARK or pace[who, 0] > 0 or v.length(at(velocity, who)) > 0
        travelling[who] = manner != TO_MARK and (moves or (is_stepping and footwork.journey[who, UNDER_WAY] > 0))
        any_moves |= moves or travelling[who] or footwork.gait[who, 0, SWINGING] > 0
        if moves and manner == TO_MARK:
            remaining = v.ZERO if seated[who, 0] > 0 and not sits else remaining  # Stand up first.
            way = steering.way_to(root, who, goals.via[who], remaining)
            lead = steering.walk(root[who], velocity[who], pace[who], planted, began, way, remaining, scale, tick)
            ahead = v.add(ahead, lead)

        feet_forward = seated[who, 1] > _FEET_FORWARD_FROM if sits else seated[who, 0] > _FEET_BACK_FROM
        cell = who, LEGS, NEWEST
        for side in range(2):
            stance = _stance(stances[composition.clip[cell]], composition.mirrored[cell], composition.size[cell], side)
            if footwork.seat[who] == ON_CHAIR and feet_forward:
                stance = _on_chair(stance, scale)
            elif footwork.seat[who] != ON_CHAIR and (sits or seated[who, 1] > 0):
                stance = v.ZERO
            place(wanted[who], side, stance)
        for field in range(JOURNEY_FIELDS if is_cut or not travelling[who] else 0):
            footwork.journey[who, field] = 0
        if not travelling[who]:
            left = foot_for(ahead, v.scale(at(wanted[who], LEFT), 1 - pace[who, 1]), LEFT, half, scale)
            right = foot_for(ahead, v.scale(at(wanted[who], RIGHT), 1 - pace[who, 1]), RIGHT, half, scale)
            _step(footwork.lifted_from[who], planted, began, steps, (left, right), tick)
        for side in range(2 if is_cut else 0):
            place(planted, side, foot_for(ahead, at(wanted[who], side), side, half, scale))
            place(footwork.lifted_from[who], side, at(planted, side))
            began[side] = tick - 2 * STEP_TICKS
    return any_moves


@compiled
def foot_for(root: Vector, stance: Vector, side: int, half_stance: float, scale: float) -> Vector:
    out, forward, turn = v.add(stance, _USUAL_STANCE)
    out, forward = (half_stance + out) * SIGNS[side] * scale, forward * scale
    sine, cosine = math.sin(root[2]), math.cos(root[2])
    return v.add((out * cosine + forward * sine, forward * cosine - out * sine, turn * SIGNS[side]), root)


@compiled
def astray(foot: Vector, wanted: Vector) -> float:
    x, z, turn = v.subtract(wanted, foot)
    return math.hypot(x, z) + abs(turn) * _FOOT_TURN_AS_METRES


@compiled
def step_row(start: Vector, end: Vector, lasts: float) -> Vector:
    x, z, _ = v.subtract(end, start)
    length = v.flat_length(x, z)
    return lasts, length / FULL_STRIDE, (x * math.sin(end[2]) + z * math.cos(end[2])) / (length + v.TINY)


@compiled
def _stance(asked: Floats, mirrored: bool, size: float, side: int) -> Vector:
    return v.scale(at(asked, 1 - side if mirrored else side), np.rint(size * _STANCE_SIZES) / _STANCE_SIZES)


@compiled
def _on_chair(stance: Vector, scale: float) -> Vector:
    out, forward, turn = v.add_scaled(_SEATED_STANCE, stance, _STANCE_KEPT_SEATED)
    return out, forward + _STRETCH_UNDER_TABLE * max(scale - _LONG_LEGS, 0.0), turn


@compiled
def _step(
    lifted: Floats, planted: Floats, began: Floats, steps: Floats, wanted: tuple[Vector, Vector], tick: int
) -> None:
    left, right = astray(at(planted, LEFT), wanted[LEFT]), astray(at(planted, RIGHT), wanted[RIGHT])
    if max(left, right) <= STEP_FOR or tick - max(began[LEFT], began[RIGHT]) < STEP_TICKS:
        return
    if min(left, right) > STEP_FOR:  # A foot that has just landed lets the other go.
        left, right = left * (tick - began[LEFT] != STEP_TICKS), right * (tick - began[RIGHT] != STEP_TICKS)
    foot = RIGHT if right > left else LEFT
    place(steps, foot, step_row(at(planted, foot), wanted[foot], float(STEP_TICKS)))
    place(lifted, foot, at(planted, foot))
    place(planted, foot, wanted[foot])
    began[foot] = tick
