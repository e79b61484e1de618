"""Where each agent is going, how fast, and whom it looks at. They decide in turns, so a crowd never moves as one."""

import math
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import NOBODY, Bools1, Floats3, Ints1, People1, Points1, Singles1, SmallInts1, Streams
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.base.compiling.threads import in_parallel
from greenroom.base.randomness import draw, purpose
from greenroom.base.singles import TINY, ZERO, Point, Single, length
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.scenes.crowds import TOP_SPEED
from greenroom.simulation.crowd.population import WALKS, Population
from greenroom.simulation.crowd.state import CrowdState

TURNS = 5  # ticks between one agent's decisions
FLEES_FROM = Single(0.3)  # felt fear
_WANDER, _COMMUTE = WALKS.index("wander"), WALKS.index("commute")
_ROAM_METRES, _ROAM_TICKS = 9.0, 12 * TICKS_PER_SECOND
_TURNS_BACK_WITHIN = 1.5
_DASH, _SHORTEST_FLIGHT, _LONGEST_FLIGHT = 6.0, 10.0, 25.0  # metres
_LEAST_HASTE, _HASTE_FROM_FEAR = Single(0.7), Single(0.3)  # shares of the top speed
_OFF_CENTRE = Point(1e-3)  # Someone on the threat itself still has a way to run.
_CORNERED = 0.4  # Someone who can gain less than this share of a dash stays put.
_LOOKS_ANEW, _LOOKS_AHEAD = 0.4, 0.3  # The chance at each decision, and the share of those.
_FIRST_LEG, _ROAM_X, _ROAM_Z, _FIRST_WAY = map(purpose, ("first leg", "roam x", "roam z", "first way"))
_FLIGHT, _LOOK = map(purpose, ("flight", "look"))
_LEAST_ROWS = 4096


class _Agents(NamedTuple):
    """The fields of `CrowdState` and `Population` that a decision reads or changes."""

    places: Points1
    home: Points1
    goal: Points1
    hurry: Singles1
    threat: Points1
    safe: Singles1
    noticed: People1
    focus: People1
    felt: SmallInts1
    felt_intensity: Singles1
    streams: Streams
    group: Ints1
    walkable: Floats3
    walk: SmallInts1
    pace: Singles1
    flees: Bools1
    fearful: Bools1


def decide(state: CrowdState, population: Population, tick: int) -> None:
    """At tick 0 everyone decides, and after that those whose turn it is."""
    agents = _Agents(
        *(state.places, state.home, state.goal, state.hurry, state.threat, state.safe, state.noticed, state.focus),
        *(state.felt, state.felt_intensity, population.streams, population.group, population.walkable),
        *(population.walk, population.pace, population.flees, population.fearful),
    )
    every = TURNS if tick else 1
    in_parallel(_decide, len(range(tick % every, population.count, every)), _LEAST_ROWS, agents, every, tick)


@kernel_for(CROWDS)
def _decide(first: int, stop: int, agents: _Agents, every: int, tick: int) -> None:
    for turn in range(first, stop):
        who = np.uint64(turn * every + tick % every)
        stream, place, home, area = agents.streams[who], agents.places[who], agents.home[who], agents.group[who]
        low = complex(agents.walkable[area, 0, 0], agents.walkable[area, 0, 1])
        high = complex(agents.walkable[area, 1, 0], agents.walkable[area, 1, 1])
        goal = complex(home)
        if agents.walk[who] == _WANDER:
            leg = (tick + int(draw(stream, _FIRST_LEG, 0) * _ROAM_TICKS)) // _ROAM_TICKS
            x = _roam(goal.real, draw(stream, _ROAM_X, leg), low.real, high.real)
            goal = complex(x, _roam(goal.imag, draw(stream, _ROAM_Z, leg), low.imag, high.imag))
        elif agents.walk[who] == _COMMUTE:  # From end to end of the longer side, each in a lane of its own.
            along_x = (high - low).real >= (high - low).imag
            near = complex(low.real, goal.imag) if along_x else complex(goal.real, low.imag)
            far = complex(high.real, goal.imag) if along_x else complex(goal.real, high.imag)
            last = agents.goal[who]
            outward = abs(last - far) < abs(last - near) if tick else draw(stream, _FIRST_WAY, 0) < 0.5
            arrived = abs((far if outward else near) - place) < _TURNS_BACK_WITHIN
            goal = far if outward != arrived else near

        fear, hurry, safe = agents.felt_intensity[who], agents.pace[who], ZERO
        if agents.fearful[agents.felt[who]] and agents.flees[who] and fear >= FLEES_FROM:
            hurry, safe = Single(TOP_SPEED) * (_LEAST_HASTE + _HASTE_FROM_FEAR * fear), agents.safe[who]
            away = place - agents.threat[who]
            if not math.isnan(away.real):  # With no threat to flee, they only hurry.
                if safe <= 0:
                    flight = _SHORTEST_FLIGHT + (_LONGEST_FLIGHT - _SHORTEST_FLIGHT) * draw(stream, _FLIGHT, 0)
                    safe = Single(length(away) + flight)
                goal = _refuge(complex(place), away + _OFF_CENTRE, safe, agents.walkable)
        agents.goal[who], agents.hurry[who], agents.safe[who] = goal, hurry, safe

        chance, noticed, focus = draw(stream, _LOOK, tick), agents.noticed[who], agents.focus[who]
        chosen = NOBODY if chance < _LOOKS_ANEW * _LOOKS_AHEAD else noticed
        agents.focus[who] = chosen if chance < _LOOKS_ANEW else focus


@compiled
def _roam(home: float, chance: float, low: float, high: float) -> float:
    """A place about home, folded back at the edges, so that as many walk near them as anywhere."""
    phase = (home + (2 * _ROAM_METRES * chance - _ROAM_METRES) - low) / (2 * (high - low))
    return float(low + 2 * (high - low) * abs(phase - np.rint(phase)))


@compiled
def _refuge(place: complex, away: Point, safe: Single, walkable: Floats3) -> complex:
    """Straight away from the threat, until they feel safe or the whole area ends."""
    distance = length(away)
    rate = _DASH / float(distance if distance > TINY else TINY) if distance < safe else 0.0
    x, z = place.real + float(away.real) * rate, place.imag + float(away.imag) * rate
    left, back, right, front = walkable[-1, 0, 0], walkable[-1, 0, 1], walkable[-1, 1, 0], walkable[-1, 1, 1]
    refuge = complex(left if x < left else right if x > right else x, back if z < back else front if z > front else z)
    return place if abs(refuge - place) < _CORNERED * _DASH else refuge
