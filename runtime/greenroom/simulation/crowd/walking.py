"""One tick of walking. Agents steer round each other, and none may close more than half of a gap, so none collide."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import NOBODY, Complexes, Floats, Ints
from greenroom.base.timing import TICK
from greenroom.content.scenes.crowds import TOP_SPEED
from greenroom.mind import neighbours
from greenroom.mind.channels import facing
from greenroom.mind.neighbours import Pairs
from greenroom.motion.easing import wrap
from greenroom.simulation.crowd.obstacle_map import ObstacleMap
from greenroom.simulation.crowd.population import BODY, FURNITURE_GAP, WALKS, Population
from greenroom.simulation.crowd.state import CrowdState

# Neighbours are listed every few ticks, out to where the fastest two could meet before the next list.
_RELIST_TICKS, _MOST_NEIGHBOURS = 3, 16
_DODGE = 1.2  # metres a second at which even the slowest get out of the way
_SHUFFLE = 0.25  # metres a second, allowed in any crush
_STEERS_WITHIN, _ELBOW_ROOM = 1.1, 0.12  # gaps between bodies, in metres
_EDGE, _EDGE_RATE = 0.2, 3.0  # metres kept clear, and the speed toward it allowed for each metre left
_RIGHT_OF_WAY = 4.0  # The cast do not steer round agents, who make way as if they came this many times as fast.
_BRUSHES = 0.2  # metres from furniture. Over half the longest step, so that nobody steps through a rail.
_ARRIVED = 0.6
_TURN, _QUICKEN, _SLOW = 4.0 * TICK, 2.5 * TICK, 4.0 * TICK
_STIRS_AT, _BUDGES_AT = 0.15, 0.6  # The least urge that moves someone on the way, and someone at rest.
_LOSES_SIGHT = 1.7  # radians from the heading
_STAND = WALKS.index("stand")


@dataclass(frozen=True, slots=True)
class _Encounters:
    """The pairs who are near enough to steer round each other."""

    first: Ints  # (pairs,), an agent
    second: Ints  # (pairs,), an agent, or an obstacle if it is at or past the head count
    toward: Complexes  # (pairs,), unit x + iz, from the first to the second
    gap: Floats  # (pairs,), metres between their bodies


def walk(state: CrowdState, population: Population, obstacles: Floats, cast_velocity: Complexes, tick: int) -> None:
    """`obstacles` (k, 3) are x, z and radius; the cast come first, in order. Their velocity is x + iz."""
    places, heading, count = state.places, state.heading, population.count
    pairs = _nearby_pairs(state, tick)
    points = np.concatenate([places, (obstacles[:, :2] @ (1, 1j)).astype(np.complex64)])
    points, met = _encounters(points, pairs, obstacles, population.ground)

    ahead = state.goal - places
    distance = np.abs(ahead)
    travelling = distance > _ARRIVED
    course = np.zeros_like(points)
    course[:count] = ahead * (state.hurry * travelling / np.maximum(distance, _ARRIVED))
    course[count : count + len(cast_velocity)] = _RIGHT_OF_WAY * cast_velocity
    urge = (course + _avoidance(course, met))[:count]
    _keep_off_edges(urge, places, population.bounds)
    strength = np.abs(urge)
    strength *= strength > np.where(travelling, np.float32(_STIRS_AT), np.float32(_BUDGES_AT))
    posted = _facing_at_rest(state, population, strength)
    off_course = wrap(np.where(strength > 0, np.arctan2(urge.real, urge.imag), posted) - heading)
    turn = np.clip(off_course * np.float32(0.5), -_TURN, _TURN)
    state.heading = wrap(heading + turn)

    wanted = np.minimum(strength, np.maximum(state.hurry, _DODGE)) * np.maximum(np.cos(off_course - turn), 0)
    speed = np.clip(wanted, state.speed - _SLOW, state.speed + _QUICKEN)
    # In a crush the list reaches less far, and slower walking keeps anyone who is not on it out of range.
    speed = np.minimum(speed, np.maximum((pairs.reach - BODY) / (2 * _RELIST_TICKS * TICK), _SHUFFLE), dtype=np.float32)
    step = np.zeros_like(points)
    step[:count] = facing(heading + turn / 2) * (speed * np.float32(TICK))
    share = _share_allowed(step, met)[:count]
    end = places + step[:count] * share
    (left, back), (right, front) = population.bounds.tolist()
    share *= (end.real >= left) & (end.real <= right) & (end.imag >= back) & (end.imag <= front)
    if ground := population.ground:  # In a corner, they have steered by only one of its sides.
        share *= ground.clearance(end) >= np.where(ground.clearance(places) < _BRUSHES, 0, _BRUSHES)
    state.places, state.speed = places + step[:count] * share, speed * share
    _turn_heads(state, points)


def _nearby_pairs(state: CrowdState, tick: int) -> Pairs:
    if tick % _RELIST_TICKS == 1:
        state.surveyed, state.pairs = state.places.copy(), None
        state.fastest[:] = state.hurry.max()
    if state.pairs is None:
        gap = max(_STEERS_WITHIN, 2 * float(state.fastest[0]) * _RELIST_TICKS * TICK)
        state.pairs = neighbours.nearest(state.surveyed, BODY + gap, _MOST_NEIGHBOURS)
    return state.pairs


def _encounters(
    points: Complexes, pairs: Pairs, obstacles: Floats, ground: ObstacleMap | None
) -> tuple[Complexes, _Encounters]:
    """Gives the points too, which gain one for the nearest piece of furniture to each agent who is near any."""
    count = len(points) - len(obstacles)
    offset = points[pairs.second] - points[pairs.first]
    close = np.flatnonzero(np.abs(offset) < BODY + _STEERS_WITHIN)
    first, second, widths = pairs.first[close], pairs.second[close], np.full(len(close), BODY, np.float32)
    if len(obstacles):
        width = (obstacles[:, 2] + BODY / 2).astype(np.float32)
        middle = points[count:].mean()
        extent = (np.abs(points[count:] - middle) + width).max() + _STEERS_WITHIN
        about = np.flatnonzero(np.abs(points[:count] - middle) < extent)
        agent, obstacle = np.nonzero(np.abs(points[about, None] - points[count:]) < width + _STEERS_WITHIN)
        first, second = np.concatenate([first, about[agent]]), np.concatenate([second, count + obstacle])
        widths = np.concatenate([widths, width[obstacle]])
    if ground:
        closest = ground.closest(points[:count])
        agent = np.flatnonzero(np.abs(closest - points[:count]) < FURNITURE_GAP + _STEERS_WITHIN)
        first, second = np.concatenate([first, agent]), np.concatenate([second, len(points) + np.arange(len(agent))])
        widths = np.concatenate([widths, np.full(len(agent), FURNITURE_GAP, np.float32)])
        points = np.concatenate([points, closest[agent]])
    offset = points[second] - points[first]
    distance = np.abs(offset)
    return points, _Encounters(first, second, offset * (1 / np.maximum(distance, 1e-6)), distance - widths)


def _avoidance(course: Complexes, met: _Encounters) -> Complexes:
    """What to add to each course: two who are closing brake and step aside, and two who touch draw apart."""
    relative = (course[met.first] - course[met.second]) * met.toward.conj()
    nearness = 1 - np.maximum(met.gap, 0) / np.float32(_STEERS_WITHIN)
    closing = np.maximum(relative.real, 0) * nearness
    push = np.empty(len(closing), np.complex64)
    push.real = closing * nearness * 0.6 + np.clip(1 - met.gap / np.float32(_ELBOW_ROOM), 0, 2) * 0.7
    push.imag = np.copysign(closing * 0.7, -relative.imag)
    push *= met.toward
    total = np.zeros_like(course)
    np.subtract.at(total, met.first, push)
    np.add.at(total, met.second, push)
    return total


def _facing_at_rest(state: CrowdState, population: Population, strength: Floats) -> Floats:
    """Those at a post face the way they were posted, and those who have fled look back."""
    heading = np.where(population.walk == _STAND, population.heading, state.heading)
    fled = np.flatnonzero((strength == 0) & (state.hurry > population.pace))
    back = state.threat[fled] - state.places[fled]
    heading[fled] = np.where(np.isnan(back), heading[fled], np.arctan2(back.real, back.imag))
    return heading


def _keep_off_edges(urge: Complexes, places: Complexes, bounds: Floats) -> None:
    """Someone pressed toward an edge slides along it."""
    for along, place, (low, high) in zip(
        (urge.real, urge.imag), (places.real, places.imag), bounds.T.tolist(), strict=True
    ):
        np.clip(along, (low + _EDGE - place) * _EDGE_RATE, None, out=along)
        np.clip(along, None, (high - _EDGE - place) * _EDGE_RATE, out=along)


def _share_allowed(step: Complexes, met: _Encounters) -> Floats:
    share = np.ones(len(step), np.float32)
    close = np.flatnonzero(met.gap < 2 * TOP_SPEED * TICK)
    half_gap, toward = np.maximum(met.gap[close], 0) / 2, met.toward[close].conj()
    for who, sign in ((met.first[close], 1), (met.second[close], -1)):
        approach = sign * (step[who] * toward).real
        too_far = np.flatnonzero(approach > half_gap)
        np.minimum.at(share, who[too_far], half_gap[too_far] / approach[too_far])
    return share


def _turn_heads(state: CrowdState, points: Complexes) -> None:
    who = np.flatnonzero(state.focus != NOBODY)
    offset = points.take(state.focus[who]) - state.places[who]
    aside = wrap(np.arctan2(offset.real, offset.imag) - state.heading[who])
    lost = np.abs(aside) > _LOSES_SIGHT
    state.focus[who[lost]] = NOBODY
    state.look = state.heading.copy()
    state.look[who] += aside * ~lost
