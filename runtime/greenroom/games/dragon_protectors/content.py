"""The numbers, texts and events of Dragon Protectors, read from content.toml."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from greenroom.games.turns import Record

FOLDER = Path(__file__).parent
JOE, BEN, ACE = HEROES = ("joe", "ben", "ace")
EMOTIONS = {"joy": "happy", "love": "loving", "sadness": "sad", "anger": "angry", "fear": "afraid"}

_WORDS = {"regeneration": "healing"}

Stat = Literal["attack", "defence", "regeneration"]


class Attack(Record):
    """An attack that a hero can choose. A special one `needs` the hero to feel a certain emotion."""

    label: str
    hint: str
    power: float
    exposure: float
    clip: str
    needs: str | None = None


class Rally(Record):
    """A line with which Joe spends his turn to take on an emotion, which may then spread to the party."""

    label: str
    hint: str
    line: str


class Monster(Record):
    """A monster's health, the range of its damage, and how many blows it strikes in a turn."""

    health: int
    damage: tuple[int, int]
    blows: int


class Event(Record):
    """What the party meets at one place, and the emotion that it gives Joe."""

    name: str
    set: str
    arrival: str
    line: str
    emotion: str
    action: str = ""
    visitor: str = ""
    greeting: str = ""
    item: str = ""
    monster: Monster | None = None


class Content(Record):
    """The whole of Dragon Protectors' content.toml."""

    story: str
    health: int
    attack: int
    spread: int
    defence: int
    regeneration: int
    journey_rounds: int
    journey_seconds: float
    intensity: float
    feeling_seconds: float
    least_feeling: float
    ace_chance: float
    fright_chance: float
    temper_chance: float
    places: list[str]
    modifiers: dict[str, dict[Stat, int]]
    attacks: dict[str, Attack]
    rallies: dict[str, Rally]
    visitors: dict[str, dict[str, Any]]
    events: list[Event]

    def effect_of(self, cause: str) -> str:
        """What an emotion or an item does, in words."""
        changes = [f"{_WORDS.get(stat, stat)} {points:+d}" for stat, points in self.modifiers.get(cause, {}).items()]
        return ", ".join(changes + [each.label.lower() for each in self.attacks.values() if each.needs == cause])


CONTENT = Content(**tomllib.loads((FOLDER / "content.toml").read_text("utf-8")))
