"""One tick of walking. Agents steer round each other, and none may close more than half of a gap, so none collide.

The crowd is taken in blocks that fit the processor's cache. Between the kernels, NumPy works out a block's angles,
because released traces depend on how it rounds them.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from greenroom.base import recycling
from greenroom.base.arrays import (
    NOBODY,
    Bools1,
    Complexes,
    Floats,
    Floats1,
    Indices1,
    People1,
    Points1,
    Singles1,
    SmallInts1,
)
from greenroom.base.compiling.kernels import CROWDS, kernel_for
from greenroom.base.compiling.threads import in_parallel
from greenroom.base.singles import (
    HALF,
    ONE,
    TINY,
    TWO,
    ZERO,
    Point,
    Single,
    clamp,
    dot,
    either,
    length,
    rough_bearing,
    scaled,
    turned,
    wrap,
)
from greenroom.base.timing import TICK
from greenroom.mind import neighbours
from greenroom.mind.neighbours import Neighbours
from greenroom.simulation.crowd.population import BODY, FURNITURE_GAP, WALKS, Population
from greenroom.simulation.crowd.state import CrowdState
from greenroom.simulation.obstacle_map import NO_OBSTACLES, ObstacleMap, closest

# Neighbours are listed every few ticks, out to where the fastest two could meet before the next list.
_RELIST_TICKS, _MOST_NEIGHBOURS = 3, 16
_STEERING_GAP = 1.1  # metres between bodies
_STEERS_WITHIN, _ELBOW_ROOM = Single(_STEERING_GAP), Single(0.12)
_BRAKING, _SIDESTEP, _PARTING = Single(0.6), Single(0.7), Single(0.7)  # Shares of the closing speed, and then m/s.
_DODGE = Single(1.2)  # metres a second at which even the slowest get out of the way
_SHUFFLE = 0.25  # metres a second, allowed in any crush
_EDGE, _EDGE_RATE = 0.2, Single(3.0)  # metres kept clear, and the speed toward it allowed for each metre left
_RIGHT_OF_WAY = 4.0  # The cast do not steer round agents, who make way as if they came this many times as fast.
_BRUSHES = Single(0.2)  # metres from furniture. Over half the longest step, so that nobody steps through a rail.
_ARRIVED = Single(0.6)  # metres
_TURN, _QUICKEN, _SLOW = Single(4.0 * TICK), Single(2.5 * TICK), Single(4.0 * TICK)
_STIRS_AT, _BUDGES_AT = Single(0.15), Single(0.6)  # The least urge that moves someone on the way, and someone at rest.
_LOSES_SIGHT = Single(1.7)  # radians from the heading
_NO_AIM = Single(-1)
_STAND = WALKS.index("stand")
_BLOCK, _MOST_ENCOUNTERS = 16384, 1_000_000  # With very many obstacles, blocks are smaller.
_Box: TypeAlias = tuple[float, float, float, float]  # The least x and z, and then the greatest.
_NO_BOX: _Box = math.inf, math.inf, -math.inf, -math.inf


class _Surroundings(NamedTuple):
    """What every agent steers by, as it was at the tick's start. Points are x + iz."""

    places: Points1  # (agents,)
    courses: Points1  # (agents,), the velocity that each would have if alone
    obstacles: Points1  # (k,), the cast in order, and then their table
    obstacle_courses: Points1  # (k,)
    obstacle_widths: Singles1  # (k,), metres between its centre and that of an agent who touches it
    around_obstacles: _Box  # Nobody outside it meets any.
    bounds: _Box  # of the area
    ground: ObstacleMap


class _Walkers(NamedTuple):
    """A block of agents. The fields are `CrowdState`'s and `Population`'s."""

    places: Points1
    moved_to: Points1
    heading: Singles1
    look: Singles1
    speed: Singles1
    hurry: Singles1
    threat: Points1
    focus: People1
    travelling: Bools1
    walk: SmallInts1
    pace: Singles1
    posted: Singles1  # the heading at the start


class _Encounters(NamedTuple):
    """Who in a block may have to steer round whom or what. Each agent's come in the order of their sum."""

    who: Indices1  # counted from the block's start
    toward: Points1  # the way to the other, which `_steer` makes a unit long
    gap: Singles1  # metres between their centres when they touch, which `_steer` makes the gap between their bodies
    push: Points1  # the agent's course less the other's, which `_steer` makes the change to it


class _Scratch(NamedTuple):
    """What one kernel leaves for the next, for each agent of a block."""

    urge: Points1  # the velocity wanted
    strength: Singles1  # its length; if that is too weak to follow, 0 with something to face, or else _NO_AIM
    aim_x: Singles1  # a direction, of which NumPy takes the angle
    aim_z: Singles1
    angle: Singles1
    midway: Singles1  # the heading halfway through the tick's turn
    share: Singles1  # 0..1, of the step that is taken


def walk(state: CrowdState, population: Population, obstacles: Floats, cast_velocity: Complexes, tick: int) -> None:
    """`obstacles` (k, 3) are x, z and radius; the cast come first, in order. Their velocity is x + iz."""
    count, near = population.count, _neighbours(state, tick)
    around = _surroundings(state, population, obstacles, cast_velocity)
    travelling, moved_to = np.empty(count, bool), recycling.empty_like(state.places)
    in_parallel(_set_courses, count, _BLOCK, state.places, state.goal, state.hurry, around.courses, travelling)
    everyone = _Walkers(
        *(state.places, moved_to, state.heading, state.look, state.speed, state.hurry, state.threat, state.focus),
        *(travelling, population.walk, population.pace, population.heading),
    )
    in_parallel(_walk_blocks, count, _BLOCK, everyone, near, around)
    state.places = moved_to


def _neighbours(state: CrowdState, tick: int) -> Neighbours:
    if tick % _RELIST_TICKS == 1:
        state.surveyed, state.neighbours = state.places.copy(), None
        state.fastest[:] = state.hurry.max()
    if state.neighbours is None:
        gap = max(_STEERING_GAP, 2 * float(state.fastest[0]) * _RELIST_TICKS * TICK)
        state.neighbours = neighbours.nearest(state.surveyed, BODY + gap, _MOST_NEIGHBOURS, both_ways=True)
    return state.neighbours


def _surroundings(state: CrowdState, population: Population, obstacles: Floats, velocity: Complexes) -> _Surroundings:
    points, courses = np.zeros((2, len(obstacles)), Point)
    points.real, points.imag, courses[: len(velocity)] = obstacles[:, 0], obstacles[:, 1], _RIGHT_OF_WAY * velocity
    widths, box = (obstacles[:, 2] + BODY / 2).astype(Single), _NO_BOX
    if len(obstacles):
        reach = obstacles[:, 2:] + (BODY + _STEERING_GAP)
        box = _box((obstacles[:, :2] - reach).min(0), (obstacles[:, :2] + reach).max(0))
    bounds, ground = _box(population.bounds[0], population.bounds[1]), population.ground or NO_OBSTACLES
    return _Surroundings(state.places, recycling.empty_like(state.places), points, courses, widths, box, bounds, ground)


def _box(least: Floats, greatest: Floats) -> _Box:
    return float(least[0]), float(least[1]), float(greatest[0]), float(greatest[1])


def _walk_blocks(first: int, stop: int, everyone: _Walkers, near: Neighbours, around: _Surroundings) -> None:
    others = len(around.obstacles) + 1
    size = min(_BLOCK, _MOST_ENCOUNTERS // others + 1)
    for start in range(first, stop, size):
        end = min(start + size, stop)
        walkers = _Walkers._make([each[start:end] for each in everyone])
        entries = near.leads[near.starts[start] : near.starts[end]]
        room = len(entries) + (end - start) * others
        met = _Encounters._make([np.empty(room, kind) for kind in (np.uint32, Point, Single, Point)])
        scratch = _Scratch(np.empty(end - start, Point), *np.empty((6, end - start), Single))

        meetings = _meet(start, end, int(np.count_nonzero(entries)), near, around, met)
        _steer(around.courses[start:end], met, meetings, scratch.urge)
        _choose_ways(walkers, around.bounds, scratch)
        np.arctan2(scratch.aim_x, scratch.aim_z, out=scratch.angle)
        _turn(walkers, scratch)
        np.cos(scratch.angle, out=scratch.angle)
        np.sin(scratch.midway, out=scratch.aim_x)
        np.cos(scratch.midway, out=scratch.aim_z)
        _step(walkers, near.reach[start:end], around, met, meetings, scratch)
        _turn_heads(walkers.heading, scratch.aim_x, scratch.aim_z, walkers.focus, walkers.look)


@kernel_for(CROWDS)
def _set_courses(
    first: int, stop: int, places: Points1, goals: Points1, hurry: Singles1, courses: Points1, travelling: Bools1
) -> None:
    for who in range(np.uint64(first), np.uint64(stop)):
        ahead = goals[who] - places[who]
        distance = length(ahead)
        travelling[who] = distance > _ARRIVED
        rate = hurry[who] / distance
        courses[who] = scaled(ahead, rate if distance > _ARRIVED else ZERO)


@kernel_for(CROWDS)
def _meet(first: int, stop: int, led: int, near: Neighbours, around: _Surroundings, met: _Encounters) -> int:
    """Lists a block's encounters, and returns their number: the `led` pairs, then obstacles, then the other pairs."""
    places, courses, ground, count = around.places, around.courses, around.ground, led
    left, back, right, front = around.around_obstacles
    for agent in range(first, stop if len(around.obstacles) or len(ground.nearest) else first):
        place, course = places[agent], courses[agent]
        if left < place.real < right and back < place.imag < front:
            for each in range(len(around.obstacles)):
                offset, width = around.obstacles[each] - place, around.obstacle_widths[each]
                if abs(offset.real) < width + _STEERS_WITHIN and abs(offset.imag) < width + _STEERS_WITHIN:
                    met.who[count], met.toward[count], met.gap[count] = agent - first, offset, width
                    met.push[count] = course - around.obstacle_courses[each]
                    count += 1
        if len(ground.nearest):
            offset = closest(ground, place) - place
            if length(offset) < Single(FURNITURE_GAP + _STEERING_GAP):
                met.who[count], met.toward[count], met.gap[count] = agent - first, offset, FURNITURE_GAP
                met.push[count] = course
                count += 1
    leading = 0
    for entry in range(near.starts[first], near.starts[stop]):
        who, other, leads = near.person[entry], near.other[entry], near.leads[entry]
        at = np.uint64(leading if leads else count)
        leading, count = leading + leads, count + (not leads)
        met.who[at], met.toward[at], met.gap[at] = who - first, places[other] - places[who], BODY
        met.push[at] = courses[who] - courses[other]
    return count


@kernel_for(CROWDS)
def _steer(courses: Points1, met: _Encounters, meetings: int, urges: Points1) -> None:
    """Adds to each course: two who are closing brake and step aside, and two who touch draw apart."""
    for at in range(meetings):
        distance, width = length(met.toward[at]), met.gap[at]
        toward = met.toward[at] = scaled(met.toward[at], ONE / (distance if distance > TINY else TINY))
        gap = met.gap[at] = distance - width
        relative = turned(met.push[at], toward.conjugate())
        nearness = ONE - (gap if gap > ZERO else ZERO) / _STEERS_WITHIN
        closing = (relative.real if relative.real > ZERO and distance < width + _STEERS_WITHIN else ZERO) * nearness
        along = closing * nearness * _BRAKING + clamp(ONE - gap / _ELBOW_ROOM, ZERO, TWO) * _PARTING
        met.push[at] = turned(Point(complex(along, math.copysign(closing * _SIDESTEP, -relative.imag))), toward)
    for who in range(len(urges)):
        urges[who] = 0
    for at in range(meetings):
        urges[met.who[at]] -= met.push[at]
    for who in range(len(urges)):
        urges[who] += courses[who]


@kernel_for(CROWDS)
def _choose_ways(walkers: _Walkers, bounds: _Box, scratch: _Scratch) -> None:
    """Someone pressed toward an edge slides along it. Those who have fled look back."""
    left, back = Single(bounds[0] + _EDGE), Single(bounds[1] + _EDGE)
    right, front = Single(bounds[2] - _EDGE), Single(bounds[3] - _EDGE)
    for who in range(len(walkers.places)):
        place, urge, behind = walkers.places[who], scratch.urge[who], walkers.threat[who] - walkers.places[who]
        x = clamp(urge.real, (left - place.real) * _EDGE_RATE, (right - place.real) * _EDGE_RATE)
        z = clamp(urge.imag, (back - place.imag) * _EDGE_RATE, (front - place.imag) * _EDGE_RATE)
        strength = length(Point(complex(x, z)))
        moved = strength > (_STIRS_AT if walkers.travelling[who] else _BUDGES_AT)
        fled = (walkers.hurry[who] > walkers.pace[who]) & (not math.isnan(behind.real))
        scratch.strength[who] = either(moved, strength, either(fled, ZERO, _NO_AIM))
        scratch.aim_x[who] = either(moved, x, either(fled, behind.real, ONE))
        scratch.aim_z[who] = either(moved, z, either(fled, behind.imag, ONE))


@kernel_for(CROWDS)
def _turn(walkers: _Walkers, scratch: _Scratch) -> None:
    """Those with no aim face the way that they were posted, if they were. Leaves the angle that is still to turn."""
    for who in range(len(walkers.heading)):
        heading, aim, posted = walkers.heading[who], scratch.angle[who], walkers.posted[who]
        at_rest = posted if walkers.walk[who] == _STAND else heading
        off_course = wrap((at_rest if scratch.strength[who] == _NO_AIM else aim) - heading)
        turn = clamp(off_course * HALF, -_TURN, _TURN)
        walkers.heading[who] = wrap(heading + turn)
        scratch.angle[who], scratch.midway[who] = off_course - turn, heading + turn * HALF


@kernel_for(CROWDS)
def _step(
    walkers: _Walkers, reach: Floats1, around: _Surroundings, met: _Encounters, meetings: int, scratch: _Scratch
) -> None:
    """`angle` now holds how well each faces their way, and the aim is their facing. Leaves the aim of the eyes."""
    steps, share, count = scratch.urge, scratch.share, len(walkers.places)
    for who in range(count):
        hurry, speed, alignment = walkers.hurry[who], walkers.speed[who], scratch.angle[who]
        wanted = clamp(scratch.strength[who], ZERO, hurry if hurry > _DODGE else _DODGE) * clamp(alignment, ZERO, TWO)
        # In a crush the list reaches less far, and slower walking keeps anyone who is not on it out of range.
        safe = (reach[who] - BODY) / (2 * _RELIST_TICKS * TICK)
        most = Single(safe if safe > _SHUFFLE else _SHUFFLE)
        speed = clamp(wanted, speed - _SLOW, speed + _QUICKEN)
        speed = walkers.speed[who] = speed if speed < most else most
        steps[who] = scaled(Point(complex(scratch.aim_x[who], scratch.aim_z[who])), speed * Single(TICK))
        share[who] = ONE
    for at in range(meetings):
        walker, gap = met.who[at], met.gap[at]
        approach, half_gap = dot(steps[walker], met.toward[at]), (gap if gap > ZERO else ZERO) * HALF
        if approach > half_gap:
            share[walker] = clamp(half_gap / approach, ZERO, share[walker])

    left, back, right, front = around.bounds
    for who in range(count):
        place, taken = walkers.places[who], share[who]
        end = place + scaled(steps[who], taken)
        if not (Single(left) <= end.real <= Single(right) and Single(back) <= end.imag <= Single(front)):
            end, taken = place, ZERO
        # In a corner, they have steered by only one of its sides.
        if len(around.ground.nearest) and (
            length(end - closest(around.ground, end)) < _BRUSHES <= length(place - closest(around.ground, place))
        ):
            end, taken = place, ZERO
        walkers.moved_to[who], walkers.speed[who] = end, walkers.speed[who] * taken
        focus, agents = np.uint32(max(walkers.focus[who], 0)), len(around.places)
        watched = around.places[focus] if focus < agents else around.obstacles[focus - agents]
        scratch.aim_x[who], scratch.aim_z[who] = watched.real - end.real, watched.imag - end.imag


@kernel_for(CROWDS)
def _turn_heads(heading: Singles1, aim_x: Singles1, aim_z: Singles1, focus: People1, look: Singles1) -> None:
    """Each looks toward their focus, and loses it once it is too far round."""
    for who in range(len(heading)):
        aside = wrap(rough_bearing(aim_x[who], aim_z[who]) - heading[who])
        in_sight = (focus[who] != NOBODY) & (abs(aside) <= _LOSES_SIGHT)
        focus[who] = focus[who] if in_sight else NOBODY
        look[who] = heading[who] + (aside if in_sight else ZERO)
