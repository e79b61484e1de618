"""The steps of someone who is travelling: when each foot lifts, and where it will land.

A foot lands where the body will be about halfway through the time that it stands there. While it is in the air it is
aimed again on every tick, so the feet keep up with a root that swerves, stops or belongs to a host.
"""

import math

import numpy as np

from greenroom.base.arrays import Bools1, Floats, Floats1, Floats2, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import LEFT, RIGHT, SIGNS
from greenroom.motion.body.skeleton import at, place
from greenroom.motion.clips import gait_style as g
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, ease, look_up, mix, within
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning import footwork as f
from greenroom.motion.planning.footwork import LASTS, STEP_FOR, STRIDE, Footwork, astray, foot_for, step_row
from greenroom.motion.planning.steering import on_floor

# The seconds from one step to the next at each speed, for the reference teenager.
_SPEEDS, _PERIODS = np.array([0, 0.6, 1.1, 1.6, 2.6, 5]), np.array([0.38, 0.46, 0.46, 0.37, 0.31, 0.24])
_SIDE_STEP_PERIOD, _SHORTEST_PERIOD = 0.34, 0.2
_LONGEST_WALKING_STEP = 0.6
_FIRST_PLACED_STEP = 0.5  # of a period. A host may set off at full speed, and a whole first step would be a lunge.
_FLIGHT = 0.4  # In a run, each step lasts this much longer than the time between two.
_LANDS_AHEAD_BY = 0.44  # of the way that the body goes while the foot stands
_REACH = 0.44  # A foot that would be left farther than this from the root lifts out of turn.
_AIMED_UNTIL, _MOST_REAIMING = 0.8, 0.25  # a share of the step's way, and metres for each tick
_TURN_AHEAD, _MOST_TURN_AHEAD = 0.9, 100 * DEGREE
_NARROWING, _RUNNING_NARROWING = 0.014, 0.014  # Walking feet are closer to the middle than standing ones.
_ROOM_BETWEEN_FEET = 0.05
_LEADING_FOOT = (
    0.05  # The foot on the side that it is going or turning to starts, unless the other is this much farther.
)
# A foot is clear of the floor before it travels, and stops before it lands: for this share of a step at each end.
_STILL_SHARE, _STILL_PER_STRIDE, _LEAST_STILL = 0.17, 0.08, 0.035


@compiled
def travelled(progress: float, stride: float) -> float:
    """The share of its way that a foot has gone."""
    still = max(_STILL_SHARE - _STILL_PER_STRIDE * stride, _LEAST_STILL)
    return ease((progress - still) / (1 - 2 * still))


@kernel
def update(
    footwork: Footwork,
    places: Floats2,
    scales: Floats1,
    half_stance: Floats1,
    travelling: Bools1,
    stances: Floats3,
    tick: int,
) -> None:
    """One tick, after `travel`. `places` are the goals, and `stances` (n, 2 feet, 3) are for standing there."""
    for who in range(len(travelling)):
        if not travelling[who]:
            continue
        lifted, planted = footwork.lifted_from[who], footwork.planted_at[who]
        began, steps, gait = footwork.step_began[who], footwork.steps[who], footwork.gait[who, 1]
        root, journey, scale, pace = at(footwork.root, who), footwork.journey[who], scales[who], footwork.pace[who, 1]
        lead, flight = v.read(journey, f.LEAD), _FLIGHT * gait[g.RUNNING]
        legs_face = root[2] + gait[g.TWIST]
        sideways = (lead[0] * math.cos(legs_face) - lead[2] * math.sin(legs_face)) / scale
        period = _period(v.length(lead), scale, gait) / TICK
        if journey[f.LEFT_TO_GO] < 0:
            period = max(period * mix(_FIRST_PLACED_STEP, 1.0, footwork.pace[who, 0]), _SHORTEST_PERIOD / TICK)
        step = v.length(lead) * period * TICK / scale * (1 - gait[g.RUNNING])
        gait[g.STEP] = mix(footwork.gait[who, 0, g.STEP], step, 0.5)
        wider = (gait[g.WIDTH] - _NARROWING - _RUNNING_NARROWING * gait[g.RUNNING]) * pace
        # Side steps must not cross.
        wider = max(wider, (abs(sideways) * period * TICK * math.cos(gait[g.TWIST]) - _ROOM_BETWEEN_FEET) / 2)

        # Where each foot would land: from its present step, or from one that began now.
        ends = began[LEFT] + steps[LEFT, LASTS], began[RIGHT] + steps[RIGHT, LASTS]
        last = LEFT if began[LEFT] > began[RIGHT] else RIGHT
        due, lasts = max(began[last] + steps[last, LASTS] / (1 + flight), float(tick)), period * (1 + flight)
        for side in range(2):
            lands = ends[side] if ends[side] > tick else min(due, tick + 1.0) + lasts
            seconds = (lands - tick + _LANDS_AHEAD_BY * period * (1 - flight)) * TICK
            x, z, facing = _foreseen(root, at(places, who), footwork.velocity[who, 2], journey, seconds)
            is_there = x == places[who, 0] and z == places[who, 1]
            stance = at(stances[who], side) if is_there else v.mix(at(stances[who], side), v.ZERO, pace)
            stance = v.add_scaled(stance, v.X, 0.0 if is_there else wider)
            place(stances[who], side, foot_for((x, z, facing + gait[g.TWIST]), stance, side, half_stance[who], scale))

        wanted, leads = stances[who], sideways + footwork.velocity[who, 2]
        off = astray(at(planted, LEFT), at(wanted, LEFT)), astray(at(planted, RIGHT), at(wanted, RIGHT))
        next_foot = 1 - last
        if ends[last] < tick - 1 or off[next_foot] <= STEP_FOR:
            next_foot = LEFT if off[LEFT] + _LEADING_FOOT * np.sign(leads) * SIGNS[LEFT] > off[RIGHT] else RIGHT
            next_foot = next_foot if off[next_foot] > STEP_FOR else 1 - next_foot
        then = v.add_scaled(on_floor(footwork.root[who]), on_floor(footwork.velocity[who]), TICK)
        for side in range(2):
            if ends[side] > tick:
                _aim_again(lifted[side], planted[side], at(wanted, side), (tick - began[side]), steps[side])
                continue
            is_due = side == next_foot and due < tick + 1
            is_left_behind = v.length(v.subtract(on_floor(planted[side]), then)) > _REACH * scale
            if off[side] > STEP_FOR and (is_due or (is_left_behind and not footwork.seated[who, 1])):
                began[side] = due if is_due else tick + 0.5
                place(steps, side, step_row(at(planted, side), at(wanted, side), lasts))
                place(lifted, side, at(planted, side))
                place(planted, side, at(wanted, side))


@compiled
def _period(speed: float, scale: float, gait: Floats) -> float:
    """Seconds. Legs swing like pendulums, so longer ones are slower."""
    size, running = math.sqrt(scale), gait[g.RUNNING]
    period = look_up(speed / size, _SPEEDS, _PERIODS) * size
    styled = look_up(speed / size / (1 + gait[g.SPEED]), _SPEEDS, _PERIODS) * size / (1 + gait[g.CADENCE])
    period = mix(min(styled, _LONGEST_WALKING_STEP * scale / (speed + v.TINY)), period, running)
    return max(mix(period, min(period, _SIDE_STEP_PERIOD * size), gait[g.BACKING]), _SHORTEST_PERIOD)


@compiled
def _foreseen(root: Vector, goal: Vector, spin: float, journey: Floats, seconds: float) -> Vector:
    """The root's place in so many seconds."""
    lead, to_turn = v.read(journey, f.LEAD), journey[f.LEFT_TO_TURN]
    turn = clamp(spin * seconds * _TURN_AHEAD, min(to_turn, 0.0), max(to_turn, 0.0))
    facing = root[2] + within(turn, _MOST_TURN_AHEAD)
    if 0 <= journey[f.LEFT_TO_GO] <= v.length(lead) * seconds + v.TINY:
        return goal[0], goal[1], facing
    return root[0] + lead[0] * seconds, root[1] + lead[2] * seconds, facing


@compiled
def _aim_again(lifted: Floats, planted: Floats, wanted: Vector, ticks: float, step: Floats) -> None:
    """It moves the step's beginning too, so that the foot stays where it is now."""
    gone = travelled(ticks / step[LASTS], step[STRIDE])
    if gone < _AIMED_UNTIL:
        change = v.subtract(wanted, v.read(planted))
        most = _MOST_REAIMING * (step[LASTS] - ticks) * (1 - gone)
        change = v.scale(change, min(most / (astray(v.ZERO, change) + v.TINY), 1.0))
        v.write(planted, v.add(v.read(planted), change))
        v.write(lifted, v.add_scaled(v.read(lifted), change, -gone / (1 - gone)))
