"""Planning a crowd's footsteps. A foot moves only in the air, so it cannot slide, whatever path the body takes."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICK

# Lengths and speeds are the reference teenager's, and scale with each body.
_HALF_STANCE = 0.088
_TOES_OUT = 0.1
_SIDES = np.array([[1], [-1]], np.float32)
_FINENESS = 50  # entries for each unit of speed
_STEP_SECONDS = np.interp(
    np.arange(5 * _FINENESS) / _FINENESS, (0.0, 0.6, 1.2, 1.9, 3.0, 5.0), (0.5, 0.55, 0.47, 0.37, 0.31, 0.25)
).astype(np.float32)
_LONGEST_STANCE, _STANCE_REACH = 0.56, 0.62  # seconds that a foot stands, and how far the body goes meanwhile
_AHEAD = 0.42  # the share of that way at which the foot lands
_FOOT_REACH = 0.39  # A foot that would be left further behind than this lifts early.
_STEP_FOR, _TURN_AS_LENGTH = 0.07, 0.16
_QUICKEST = 0.14  # seconds between two feet lifting
_COMMITTED = 0.07  # seconds before landing, after which a step is no longer steered
_LONG_AGO = -10.0


@dataclass(frozen=True, slots=True)
class Gait:
    """The latest step of each foot in a crowd.

    Places are x and z in metres and a yaw in radians. Times are seconds from the tick's start.
    """

    lifted_from: Floats  # (3, 2 feet, n), where the foot left the floor
    aimed_at: Floats  # (3, 2 feet, n), where it is to land, as planned at the tick's start
    lands_at: Floats  # (3, 2 feet, n), the same at the tick's end
    lift: Floats  # (2 feet, n), when it leaves the floor
    land: Floats  # (2 feet, n), when it lands


def initial(place: Floats, scale: Floats) -> Gait:
    feet = _under(place, scale)
    return Gait(feet, feet, feet, *(np.full(feet.shape[1:], _LONG_AGO + late, np.float32) for late in (0, 1)))


def update(gait: Gait, start: Floats, end: Floats, scale: Floats) -> Gait:
    """One tick, in which the body goes from `start` to `end`, (3, n)."""
    lift, land = np.maximum(gait.lift - TICK, _LONG_AGO), np.maximum(gait.land - TICK, _LONG_AGO + 1)
    velocity = (end[:2] - start[:2]) / TICK
    speed = np.sqrt(velocity[0] ** 2 + velocity[1] ** 2) / scale
    stance = np.minimum(_STANCE_REACH / (speed + 1e-6), _LONGEST_STANCE)
    astray, lifted_from = _under(end, scale), gait.lifted_from
    astray -= gait.lands_at
    gap = np.sqrt(astray[0] ** 2 + astray[1] ** 2) / scale
    unsettled = gap + np.abs(astray[2]) * _TURN_AS_LENGTH > _STEP_FOR

    # Feet take turns, so only the one that lifted earlier may step, once it is down.
    right_is_next = lift[1] < lift[0]
    is_down = (right_is_next & (land[1] <= 0)) | (~right_is_next & (land[0] <= 0))
    who = np.flatnonzero(is_down & (unsettled[0] | unsettled[1]))
    foot = right_is_next[who].astype(int)
    cell, latest = foot * len(scale) + who, np.maximum(lift[0], lift[1])[who]
    # The tall take slower steps, which also keeps neighbours out of step.
    period = _STEP_SECONDS.take(np.minimum(speed[who] * _FINENESS, len(_STEP_SECONDS) - 1).astype(int))
    period *= 0.44 + 0.5 * scale[who]
    left_behind = TICK - (gap.take(cell) - _FOOT_REACH) / (speed[who] + 1e-6)
    begins = np.maximum(np.clip(left_behind, latest + _QUICKEST, latest + period), 0)
    if (due := np.flatnonzero(begins < TICK)).size:
        cell, begins, period = cell[due], begins[due], period[due]
        lifted_from = lifted_from.copy()
        for axis in range(3):
            lifted_from[axis].put(cell, gait.lands_at[axis].take(cell))
        lift.put(cell, begins)
        land.put(cell, begins + 2 * period - np.minimum(stance[who[due]], 1.15 * period))

    astray[:2] += velocity[:, None] * (land + (_AHEAD * stance - TICK))
    astray *= (land > TICK + _COMMITTED).astype(np.float32)
    return Gait(lifted_from, gait.lands_at, gait.lands_at + astray, lift, land)


def _under(place: Floats, scale: Floats) -> Floats:
    feet = np.empty((3, 2, len(scale)), np.float32)
    out = _SIDES * (scale * _HALF_STANCE)
    feet[0], feet[1] = place[0] + out * np.cos(place[2]), place[1] - out * np.sin(place[2])
    feet[2] = place[2] + _SIDES * _TOES_OUT
    return feet
