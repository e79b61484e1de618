"""Where each agent is going, how fast, and whom it looks at. They decide in turns, so a crowd never moves as one."""

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Complexes, Floats
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.scenes.crowds import TOP_SPEED
from greenroom.simulation.crowd.population import BODY, WALKS, Population
from greenroom.simulation.crowd.state import CrowdState

TURNS = 5  # ticks between one agent's decisions
FLEES_FROM = 0.3  # felt fear
_WANDER, _COMMUTE = WALKS.index("wander"), WALKS.index("commute")
_ROAM_METRES, _ROAM_TICKS = 9.0, 12 * TICKS_PER_SECOND
_TURNS_BACK_WITHIN = 1.5
_DASH, _FLIGHT = 6.0, (10.0, 25.0)  # metres
_CORNERED = 0.4  # Someone who can gain less than this share of a dash stays put.
_LOOKS_ANEW, _LOOKS_AHEAD = 0.4, 0.3  # The chance at each decision, and the share of those.


def decide(state: CrowdState, population: Population, who: slice, tick: int) -> None:
    streams, places, home, walk = population.streams[who], state.places[who], state.home[who], population.walk[who]
    low, high = _inset(population.group_bounds)[:, population.group[who]]

    leg = (tick + (randomness.uniform(streams, "first leg") * _ROAM_TICKS).astype(int)) // _ROAM_TICKS
    roam = [randomness.between(-_ROAM_METRES, _ROAM_METRES, streams, axis, leg) for axis in ("roam x", "roam z")]
    x = _reflected(home.real + roam[0], low.real, high.real)
    goal = np.where(walk == _WANDER, x + 1j * _reflected(home.imag + roam[1], low.imag, high.imag), home)
    if (walk == _COMMUTE).any():
        # From end to end of the longer side, each in a lane of its own.
        along_x = (high - low).real >= (high - low).imag
        ends = [np.where(along_x, end.real + 1j * home.imag, home.real + 1j * end.imag) for end in (low, high)]
        outward = np.abs(state.goal[who] - ends[1]) < np.abs(state.goal[who] - ends[0])
        outward = outward if tick else randomness.uniform(streams, "first way") < 0.5
        outward ^= np.abs(np.where(outward, ends[1], ends[0]) - places) < _TURNS_BACK_WITHIN
        goal = np.where(walk == _COMMUTE, np.where(outward, ends[1], ends[0]), goal)

    fear = state.felt_intensity[who] * (population.fearful[state.felt[who]] & population.flees[who])
    fleeing = fear >= FLEES_FROM
    if fleeing.any():
        threat = state.threat[who]
        flight = np.nan_to_num(np.abs(places - threat) + randomness.between(*_FLIGHT, streams, "flight"))
        state.safe[who] = np.where(state.safe[who] > 0, state.safe[who], flight)
        refuge = _refuge(places, threat, state.safe[who], population)
        goal = np.where(fleeing & ~np.isnan(threat), refuge, goal)  # With no threat to flee, they only hurry.
    state.safe[who] *= fleeing
    state.goal[who] = goal
    state.hurry[who] = np.where(fleeing, TOP_SPEED * (0.7 + 0.3 * fear), population.pace[who])

    draw = randomness.uniform(streams, "look", tick)
    chosen = np.where(draw < _LOOKS_ANEW * _LOOKS_AHEAD, NOBODY, state.noticed[who])
    state.focus[who] = np.where(draw < _LOOKS_ANEW, chosen, state.focus[who])


def _refuge(places: Complexes, threat: Complexes, safe: Floats, population: Population) -> Complexes:
    """Straight away from the threat, until they feel safe or the area ends."""
    low, high = _inset(population.bounds[None])[:, 0]
    away = np.nan_to_num(places - threat) + 1e-3
    distance = np.abs(away)
    refuge = places + away * (_DASH * (distance < safe) / np.maximum(distance, 1e-6))
    refuge = np.clip(refuge.real, low.real, high.real) + 1j * np.clip(refuge.imag, low.imag, high.imag)
    return np.where(np.abs(refuge - places) < _CORNERED * _DASH, places, refuge)


def _inset(bounds: Floats) -> Complexes:
    """(2, k): the least and greatest x + iz at which a body is inside each of the bounds (k, 2, 2)."""
    margin = np.minimum(BODY / 2, (bounds[:, 1] - bounds[:, 0]) / 4)
    return np.asarray(np.stack([bounds[:, 0] + margin, bounds[:, 1] - margin]) @ (1, 1j))


def _reflected(value: Floats, low: Floats, high: Floats) -> Floats:
    """Folded back at the edges, so that as many walk near them as anywhere."""
    phase = (value - low) / (2 * (high - low))
    return np.asarray(low + 2 * (high - low) * np.abs(phase - np.rint(phase)))
