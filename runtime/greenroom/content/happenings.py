"""Checking the names in a `happen` event."""

from collections.abc import Collection
from typing import Any

from greenroom.content.events import Happen
from greenroom.content.personality import distinct, goal_name
from greenroom.content.scene import Roster
from greenroom.content.schema import at_field, fold
from greenroom.content.vocabulary import spelling


def admit_happening(event: Happen, roster: Roster, goals: Collection[str]) -> Happen:
    """A name outside the cast is an object. A cast with no goals takes any effects, so one script suits both."""

    def spelt(name: str) -> str:
        return roster.find(name) if name in roster else name

    at_field(("effects",), distinct, event.effects)
    if goals:
        for name in event.effects:
            at_field(("effects", name), goal_name, name, goals)
    names: dict[str, Any] = {
        "cause": event.cause and spelt(event.cause),
        "affects": tuple({fold(name): spelt(name) for name in event.affects}.values()),
        "effects": {spelling(name): effect for name, effect in event.effects.items()},
    }
    return event.model_copy(update={key: value for key, value in names.items() if value != getattr(event, key)})
