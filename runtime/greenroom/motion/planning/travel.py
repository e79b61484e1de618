"""Moving each root along its route at a walk or a run, or after a host's position. The feet follow, in `strides`."""

import math

import numpy as np

from greenroom.base.arrays import Bools1, Floats1, Floats2
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.clips import gait_style as g
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, ease, mix, within, wrap
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning import avoidance as a
from greenroom.motion.planning import footwork as f
from greenroom.motion.planning.footwork import Footwork
from greenroom.motion.planning.goals import PLACED, Goals
from greenroom.motion.planning.steering import accelerated, on_floor

# By manner, for the reference teenager. Haste leaves less room for an emotion's own pace.
_SPEEDS, _STYLED = np.array([0.0, 1.1, 1.6, 2.6, 0.0]), np.array([0.0, 1.0, 0.35, 0.35, 0.0])
_ACCELERATIONS, _BRAKING = np.array([0.0, 2.2, 3.0, 4.2, 0.0]), np.array([0.0, 1.5, 2.2, 3.2, 0.0])
_STEERING = 2.0  # times the acceleration, for changes of direction and for stopping short
_SHORT_WAY, _TURNS_IN_WITHIN = 0.8, 0.3  # metres left: to start without turning, and to begin the last turn
_SIDE_STEP_SPEED, _STEP_AHEAD_SPEED = 0.55, 0.85
_SETS_OFF_WITHIN, _FULL_SPEED_WITHIN = 115 * DEGREE, 50 * DEGREE  # of its way
_TURNING_SPEED, _TURNING_ACCELERATION, _TURNING_GAIN = 200 * DEGREE, 900 * DEGREE, 7.0
_PLACED_TURNING_SPEED = 540 * DEGREE
_LAST_RADIANS = 0.03  # These are turned exactly, in one tick.
_HELD_BELOW, _GIVES_WAY_AFTER, _LOSES_RANK_AFTER = 0.4, 3.0, 16.0  # a share of the wished speed, and ticks
_RISEN = 0.12  # The first step begins while it is still straightening up.
_FULL_PACE, _PACE_STEP = 0.62, 0.22
_SMOOTHING, _ANTICIPATION = 0.6, 0.5
_STILL = 1e-9


@kernel
def update(
    footwork: Footwork, goals: Goals, scale: Floats1, radius: Floats1, travelling: Bools1, walkers: Floats2
) -> None:
    """One tick, for those who are `travelling`. It fills `walkers` (n, WALKER_FIELDS) for its own use."""
    root, velocity, count = footwork.root, footwork.velocity, len(travelling)
    for who in range(count):
        walker, journey, manner = walkers[who], footwork.journey[who], goals.manner[who]
        here, goal = on_floor(root[who]), on_floor(goals.place[who])
        move = wish = on_floor(velocity[who])
        if travelling[who] and manner == PLACED:
            move = wish = v.scale(v.subtract(goal, here), 1 / TICK)
        elif travelling[who]:
            to_corner = v.subtract(on_floor(goals.via[who]), here)
            left = max(v.length(to_corner) + goals.beyond[who], v.length(v.subtract(goal, here)))
            if left > _SHORT_WAY or left < _TURNS_IN_WITHIN:
                journey[f.FACES_WAY] = left > _SHORT_WAY
            top = _SPEEDS[manner] * math.sqrt(scale[who]) * (1 + footwork.gait[who, 1, g.SPEED] * _STYLED[manner])
            speed = min(top, _stopping_speed(left, _BRAKING[manner])) * (footwork.seated[who, 1] <= _RISEN)
            move, wish, journey[f.LEFT_TO_GO] = v.ZERO, v.scale(v.unit(to_corner), speed), left
        v.write(walker, here)
        v.write(walker[a.GOAL :], goal)
        v.write(walker[a.WISH :], wish)
        v.write(walker[a.MOVE :], move)
        walker[a.MAY_TOUCH] = goals.may_touch[who]
        # Those who cannot give way come first. Nobody makes way for someone who has all but arrived, and
        # someone who cannot get through even so lets the others try.
        walker[a.RADIUS], walker[a.RANK] = radius[who], -who if travelling[who] and manner != PLACED else 1
        walker[a.RANK] -= count * (
            0 < journey[f.LEFT_TO_GO] < _TURNS_IN_WITHIN or journey[f.HELD_UP] > _LOSES_RANK_AFTER
        )

    for who in range(count):
        if not travelling[who]:
            continue
        journey, manner, facing, before = footwork.journey[who], goals.manner[who], root[who, 2], velocity[who]
        wish, to_turn = v.read(walkers[who], a.WISH), wrap(goals.place[who, 2] - facing)
        if manner == PLACED:
            move, spin = wish, within(to_turn / TICK, _PLACED_TURNING_SPEED)
            lead = v.mix(v.read(journey, f.LEAD), move, _SMOOTHING if v.length(move) else 1.0)
            journey[f.LEFT_TO_GO], journey[f.FACES_WAY] = -1.0, 0.0
        else:
            wall, free = on_floor(goals.wall[who]), journey[f.LEFT_TO_GO]
            wanted = a.swerved(walkers, who, wish, free, wall)
            if journey[f.FACES_WAY]:
                to_turn = wrap(math.atan2(wanted[0], wanted[2]) - facing) if v.length(wanted) else 0.0
            wanted = _as_it_faces(wanted, facing, journey[f.FACES_WAY] > 0, scale[who])
            gives_way, retreat = a.giving_way(walkers, who)
            gives_way &= journey[f.HELD_UP] >= _GIVES_WAY_AFTER and free > _TURNS_IN_WITHIN
            journey[f.GIVING_WAY] = gives_way
            move = _toward(on_floor(before), retreat if gives_way else wanted, _ACCELERATIONS[manner], free)
            if gives_way:  # Those behind it must then give way too.
                v.write(walkers[who, a.WISH :], retreat)
            tried, move = v.length(move), a.kept_apart(walkers, who, move, wall)
            is_held = gives_way or v.dot(move, v.unit(wish)) < _HELD_BELOW * min(tried, v.length(wanted))
            held = journey[f.HELD_UP]
            journey[f.HELD_UP] = held + (not gives_way) if is_held else clamp(held - 1, 0.0, _GIVES_WAY_AFTER + 1)
            to_turn *= footwork.seated[who, 1] <= _RISEN and not gives_way
            spin, speeding = _spin(before[2], to_turn), v.length(move) > v.length(on_floor(before))
            lead = v.add_scaled(move, v.subtract(move, on_floor(before)), _ANTICIPATION * speeding)
        v.write(walkers[who, a.MOVE :], move)
        v.write(journey[f.LEAD :], lead)
        journey[f.UNDER_WAY], journey[f.LEFT_TO_TURN] = 1, to_turn
        v.write(before, (_or_still(move[0]), _or_still(move[2]), _or_still(spin)))
        pace = footwork.pace[who]
        full = min(v.length(lead) / (_FULL_PACE * scale[who]), 1.0)
        pace[1] = _or_still(pace[0] + within(full - pace[0], _PACE_STEP))


@compiled
def _stopping_speed(left: float, braking: float) -> float:
    """The greatest from which, tick by tick, it stops exactly at the end."""
    half = braking * TICK / 2
    return math.sqrt(2 * braking * left + half * half) - half if left > 2 * half * TICK else left / TICK


@compiled
def _as_it_faces(wanted: Vector, facing: float, faces_way: bool, scale: float) -> Vector:
    """Nobody goes fast sideways or backward."""
    speed, off = v.length(wanted), abs(wrap(math.atan2(wanted[0], wanted[2]) - facing))
    aligned = ease((_SETS_OFF_WITHIN - off) / (_SETS_OFF_WITHIN - _FULL_SPEED_WITHIN))
    most = speed * aligned if faces_way else mix(_SIDE_STEP_SPEED, _STEP_AHEAD_SPEED, aligned**2) * math.sqrt(scale)
    return v.scale(v.unit(wanted), min(speed, most))


@compiled
def _toward(velocity: Vector, wanted: Vector, acceleration: float, left: float) -> Vector:
    """It keeps its speed round a corner, and cannot pass the end of its way."""
    turned, speed = accelerated(velocity, wanted, _STEERING * acceleration), v.length(velocity)
    most = min(speed + acceleration * TICK, left / TICK if v.dot(turned, wanted) > 0 else speed)
    least = min(speed, v.length(wanted)) if v.dot(velocity, wanted) > 0 else 0.0
    return v.scale(v.unit(turned), min(max(v.length(turned), least), most))


@compiled
def _spin(before: float, to_turn: float) -> float:
    if abs(to_turn) < _LAST_RADIANS:
        return to_turn / TICK
    spin = before + within(within(_TURNING_GAIN * to_turn, _TURNING_SPEED) - before, _TURNING_ACCELERATION * TICK)
    return within(spin, abs(to_turn) / TICK)


@compiled
def _or_still(value: float) -> float:
    return value if abs(value) > _STILL else 0.0
