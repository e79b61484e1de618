"""Awareness: world events become percepts, which weaken with distance (Stertz 2017, section 4.2.1)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from greenroom.content.protocol.events import Happen

Places: TypeAlias = Mapping[str, tuple[float, float]]  # Of those on stage.
HALF_STRENGTH_METRES = 4.0
NEAR_METRES = 6.0


@dataclass(frozen=True, slots=True)
class Percept:
    """An event as one character perceives it."""

    event: Happen
    strength: float  # 0..1
    involved: bool  # It is the cause, or is named among those affected.


def perceive(event: Happen, name: str, places: Places) -> Percept:
    """Without a position, an event is wherever those in it stand; with nobody on stage in it, it is everywhere."""
    sources = [event.position] if event.position else [places[each] for each in named_in(event) if each in places]
    distance = min((math.dist(places[name], source) for source in sources), default=0.0)
    return Percept(event, 1 / (1 + (distance / HALF_STRENGTH_METRES) ** 2), name in named_in(event))


def named_in(event: Happen) -> tuple[str, ...]:
    return event.affects if event.cause is None else (event.cause, *event.affects)


def near(name: str, places: Places) -> list[str]:
    here = places[name]
    return [other for other, place in places.items() if other != name and math.dist(here, place) <= NEAR_METRES]
