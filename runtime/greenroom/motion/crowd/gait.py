"""Planning a crowd's footsteps. A foot moves only in the air, so it cannot slide, whatever path the body takes."""

import math
from typing import NamedTuple

import numpy as np

from greenroom.base import recycling
from greenroom.base.arrays import Floats, Singles1, Singles2, Singles3
from greenroom.base.compiling.kernels import CROWDS, kernel_for
from greenroom.base.singles import HALF, ONE, TINY, TWO, ZERO, Single, clamp, either
from greenroom.base.timing import TICK

# Lengths and speeds are the reference teenager's, and scale with each body.
_HALF_STANCE = Single(0.088)
_TOES_OUT = Single(0.1)
_SIDES = np.array([[1], [-1]], Single)
_FINENESS = 50  # entries for each unit of speed
_STEP_SECONDS = np.interp(
    np.arange(5 * _FINENESS) / _FINENESS, (0.0, 0.6, 1.2, 1.9, 3.0, 5.0), (0.5, 0.55, 0.47, 0.37, 0.31, 0.25)
).astype(Single)
_UNSCALED_SHARE = Single(0.44)  # A step's time is multiplied by this plus half the body's scale.
# The seconds that a foot stands, the same in steps, and how far the body goes meanwhile:
_LONGEST_STANCE, _MOST_STANCE_STEPS, _STANCE_REACH = Single(0.56), Single(1.15), Single(0.62)
_AHEAD = Single(0.42)  # the share of that way at which the foot lands
_FOOT_REACH = Single(0.39)  # A foot that would be left further behind than this lifts early.
_STEP_FOR, _TURN_AS_LENGTH = Single(0.07), Single(0.16)
_QUICKEST = Single(0.14)  # seconds between two feet lifting
_COMMITTED = Single(TICK + 0.07)  # A step that lands sooner after the tick's start is no longer steered.
_LIFTED_LONG_AGO, _LANDED_LONG_AGO = Single(-10), Single(-9)
_TICK, _NEVER = Single(TICK), Single(math.inf)
_YAW = 2


class Gait(NamedTuple):
    """The latest step of each foot in a crowd.

    Places are x and z in metres and a yaw in radians. Times are seconds from the tick's start.
    """

    lifted_from: Singles3  # (3, 2 feet, n), where the foot left the floor
    aimed_at: Singles3  # (3, 2 feet, n), where it is to land, as planned at the tick's start
    lands_at: Singles3  # (3, 2 feet, n), the same at the tick's end
    lift: Singles2  # (2 feet, n), when it leaves the floor
    land: Singles2  # (2 feet, n), when it lands


class _Work(NamedTuple):
    """What one kernel leaves for the next, for each of a range of people."""

    sine: Singles1  # of the heading
    cosine: Singles1
    speed: Singles1
    stance: Singles1  # seconds that a foot stands at that speed
    gap: Singles2  # (2 feet, people), from where each foot is to land to its place under the body
    unsettled: Singles1  # how many feet are far enough astray to call for a step
    period: Singles1  # seconds that a step takes at that speed
    lifting: Singles1  # the foot that begins a step, or -1


def initial(place: Floats, scale: Floats) -> Gait:
    out = _SIDES * (scale * _HALF_STANCE)
    feet = np.stack(
        [place[0] + out * np.cos(place[2]), place[1] - out * np.sin(place[2]), place[2] + _SIDES * _TOES_OUT]
    )
    lift, land = (np.full(feet.shape[1:], long_ago) for long_ago in (_LIFTED_LONG_AGO, _LANDED_LONG_AGO))
    return Gait(feet, feet, feet, lift, land)


def following(gait: Gait) -> Gait:
    """The next tick's, for `update` to fill."""
    feet, times = recycling.empty_like(gait.lands_at), recycling.empty_like(gait.lift)
    return Gait(feet, gait.lands_at, recycling.empty_like(feet), times, recycling.empty_like(times))


def update(first: int, stop: int, was: Gait, gait: Gait, start: Floats, end: Floats, scale: Floats) -> None:
    """One tick for a range of people, whose bodies go from `start` to `end`. The rows begin x, z and heading."""
    heading, gap = end[_YAW, first:stop], np.empty((len(_SIDES), stop - first), Single)
    speed, stance, unsettled, period, lifting = np.empty((5, stop - first), Single)
    work = _Work(np.sin(heading), np.cos(heading), speed, stance, gap, unsettled, period, lifting)
    _measure(first, was.lands_at, start, end, scale, gait.lands_at, work)
    _time_steps(first, was.lift, was.land, scale, gait.lift, gait.land, work)
    _steer_feet(first, was, gait, start, end, work)


@kernel_for(CROWDS)
def _measure(
    first: int, feet: Singles3, start: Singles2, end: Singles2, scale: Singles1, astray: Singles3, work: _Work
) -> None:
    """Finds the body's speed, and how far astray each foot is from its place under the body."""
    for at in range(len(work.speed)):
        who = np.uint64(first + at)
        x, z = (end[0, who] - start[0, who]) / _TICK, (end[1, who] - start[1, who]) / _TICK
        speed = work.speed[at] = Single(math.sqrt(x * x + z * z)) / scale[who]
        work.stance[at], work.unsettled[at] = clamp(_STANCE_REACH / (speed + TINY), ZERO, _LONGEST_STANCE), ZERO
    for foot in range(len(work.gap)):
        side = -ONE if foot else ONE
        for at in range(len(work.speed)):
            who = np.uint64(first + at)
            out = side * (scale[who] * _HALF_STANCE)
            x = astray[0, foot, who] = end[0, who] + out * work.cosine[at] - feet[0, foot, who]
            z = astray[1, foot, who] = end[1, who] - out * work.sine[at] - feet[1, foot, who]
            yaw = astray[2, foot, who] = end[2, who] + side * _TOES_OUT - feet[2, foot, who]
            gap = work.gap[foot, at] = Single(math.sqrt(x * x + z * z)) / scale[who]
            work.unsettled[at] += ONE if gap + abs(yaw) * _TURN_AS_LENGTH > _STEP_FOR else ZERO


@kernel_for(CROWDS)
def _time_steps(
    first: int, lifted: Singles2, landed: Singles2, scale: Singles1, lift: Singles2, land: Singles2, work: _Work
) -> None:
    """Feet take turns, so only the one that lifted earlier may step, once it is down."""
    last_entry = Single(len(_STEP_SECONDS) - 1)
    for at in range(len(work.speed)):
        work.period[at] = _STEP_SECONDS[np.uint32(clamp(work.speed[at] * Single(_FINENESS), ZERO, last_entry))]
    for at in range(len(work.speed)):
        who = np.uint64(first + at)
        left_lift = clamp(lifted[0, who] - _TICK, _LIFTED_LONG_AGO, _NEVER)
        right_lift = clamp(lifted[1, who] - _TICK, _LIFTED_LONG_AGO, _NEVER)
        left_land = clamp(landed[0, who] - _TICK, _LANDED_LONG_AGO, _NEVER)
        right_land = clamp(landed[1, who] - _TICK, _LANDED_LONG_AGO, _NEVER)
        right_is_next = right_lift < left_lift
        latest, down = either(right_is_next, left_lift, right_lift), either(right_is_next, right_land, left_land)
        gap = either(right_is_next, work.gap[1, at], work.gap[0, at])
        # The tall take slower steps, which also keeps neighbours out of step.
        period = work.period[at] * (_UNSCALED_SHARE + HALF * scale[who])
        left_behind = _TICK - (gap - _FOOT_REACH) / (work.speed[at] + TINY)
        begins = clamp(clamp(left_behind, latest + _QUICKEST, latest + period), ZERO, _NEVER)
        ends = begins + TWO * period - clamp(work.stance[at], ZERO, _MOST_STANCE_STEPS * period)
        steps = (begins < _TICK) & (down <= ZERO) & (work.unsettled[at] > ZERO)
        left, right = steps & (not right_is_next), steps & right_is_next
        lift[0, who], land[0, who] = either(left, begins, left_lift), either(left, ends, left_land)
        lift[1, who], land[1, who] = either(right, begins, right_lift), either(right, ends, right_land)
        work.lifting[at] = either(left, ZERO, either(right, ONE, -ONE))


@kernel_for(CROWDS)
def _steer_feet(first: int, was: Gait, gait: Gait, start: Singles2, end: Singles2, work: _Work) -> None:
    """A foot in the air aims for where the body will be. `gait.lands_at` comes holding how far astray each is."""
    axes, feet, _ = gait.lands_at.shape
    for foot in range(feet):
        for axis in range(axes):
            for at in range(len(work.speed)):
                who = np.uint64(first + at)
                aim, origin = was.lands_at[axis, foot, who], was.lifted_from[axis, foot, who]
                land = gait.land[foot, who]
                velocity = (end[axis, who] - start[axis, who]) / _TICK if axis != _YAW else ZERO
                change = gait.lands_at[axis, foot, who] + velocity * (land + (_AHEAD * work.stance[at] - _TICK))
                gait.lands_at[axis, foot, who] = aim + (change if land > _COMMITTED else ZERO)
                gait.lifted_from[axis, foot, who] = aim if work.lifting[at] == Single(foot) else origin
