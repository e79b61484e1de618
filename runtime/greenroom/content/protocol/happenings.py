"""Checking the names in a `happen` event."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.base.schema import at_field, fold
from greenroom.content.protocol.events import Event, Happen
from greenroom.content.psychology.personality import distinct, goal_name
from greenroom.content.psychology.vocabulary import spelling
from greenroom.content.scenes.scene import Roster, Scene

_ALIKE = 0.75  # One wrong letter in four.


class TypoWarnings:
    """Notices names that look like mistyped cast. They cannot be refused, as a cave is as good an object as any."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def warnings(self, event: Event, scene: Scene, present: Iterable[str]) -> Iterator[str]:
        """Each name is warned of once. One that somebody has an attitude to is meant as it stands."""
        if event.type != "happen" or len(self._told) >= limits.DOUBTED_NAMES:
            return
        cast = {fold(name): name for name in present}
        for name in filter(None, (event.cause, *event.affects)):
            key = fold(name)
            if key in cast or key in self._told or not (alike := get_close_matches(key, cast, 1, _ALIKE)):
                continue
            if key not in (fold(each) for member in scene.cast for each in (member.name, *member.attitudes)):
                self._told.add(key)
                yield (
                    f"the event {quote(event.name)} names {quote(name)}, who is not on stage and is taken for an "
                    f"object; did you mean {quote(cast[alike[0]])}?"
                )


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
