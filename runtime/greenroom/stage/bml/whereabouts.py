"""Where a character will be when a block starts, and how long it would take them to go elsewhere."""

import math
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from greenroom.base.timing import TICK
from greenroom.content.bml.blocks import Block, BmlError
from greenroom.content.protocol.events import Move
from greenroom.motion.planning import goals
from greenroom.simulation.movement import orders
from greenroom.simulation.movement.routes import find_route
from greenroom.simulation.simulation import Simulation

Stance: TypeAlias = Literal["stand", "sit", "kneel"]
_STANCES: tuple[Stance, ...] = ("stand", "sit", "kneel")

_WALKING, _RUNNING = (1.1, 0.65), (2.6, 0.8)  # metres a second, and the seconds to set off, stop and turn
_CHANGE_SECONDS, _TO_FLOOR_SECONDS = 1.8, 2.4  # from one stance to another, and down to sit with no seat
_THERE = 0.05  # metres
_PEOPLE_AVOIDED = 16
_MOST_ROUTES = 8  # The later walks of a block are taken to be straight, which keeps it quick to time.


class Whereabouts:
    """It follows a block's walks in the order that they are written."""

    def __init__(self, simulation: Simulation, character: str) -> None:
        self.character, self._simulation = character, simulation
        self.next_tick = round((simulation.ticks + 1) * TICK, 1)
        self._who, self._routes = simulation.model.index[character], 0
        aims = simulation.state.acting.goals
        x, z, self._facing = aims.place[self._who].tolist()
        self.place, self.stance = (x, z), _STANCES[aims.posture[self._who]]
        self.has_body = not simulation.model.scene.cast[self._who].unseen

    def seconds_to_reach(self, target: str) -> tuple[float, float]:
        """At a walk, and at a run. The character is then taken to be there."""
        move, here = Move(type="move", character=self.character, to=target), complex(*self.place)
        if (spot := orders.destination(self._simulation.errands, move, here)) is None:
            raise BmlError("CANNOT_CREATE_BEHAVIOR", f"there is no room to stand at {target}")
        seconds, self.place = self._seconds(here, complex(*spot[:2])), spot[:2]
        return seconds

    def seconds_to_take(self, stance: Stance) -> float:
        """It includes the walk to a seat."""
        if stance == self.stance:
            return 0.0
        here = complex(*self.place)
        seat = orders.nearest_seat(self._simulation.errands, self._who) if stance == "sit" else None
        if seat is None:
            return _TO_FLOOR_SECONDS if stance == "sit" else _CHANGE_SECONDS
        return _CHANGE_SECONDS + self._seconds(here, complex(*seat[:2]))[0]

    def turn_on_the_spot(self, block: Block) -> tuple[tuple[float, float], float] | None:
        """The place, and the present facing in degrees. None if the feet are not free to turn."""
        is_placed = self._simulation.state.acting.goals.manner[self._who] == goals.PLACED
        uses_feet = any(each.kind in ("locomotion", "posture", "postureShift") for each in block.behaviours.values())
        if is_placed or uses_feet or self.stance != "stand":
            return None
        return self.place, math.degrees(math.remainder(self._facing, math.tau))

    def _seconds(self, here: complex, there: complex) -> tuple[float, float]:
        model, self._routes = self._simulation.model, self._routes + 1
        others = np.delete(self._simulation.errands.goal_places(), self._who)[:_PEOPLE_AVOIDED]
        corners = find_route(model.floor, here, there, others) if self._routes <= _MOST_ROUTES else []
        metres = sum(abs(end - start) for start, end in pairwise([here, *(corners or ()), there]))
        if metres < _THERE:
            return 0.0, 0.0
        rising, pace = _CHANGE_SECONDS * (self.stance != "stand"), math.sqrt(model.motion.members.scale[self._who])
        walking, running = (rising + extra + metres / (speed * pace) for speed, extra in (_WALKING, _RUNNING))
        return walking, min(running, walking)
