"""The numbers, texts, items and places of Trader, read from content.toml."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from greenroom.games.turns import Record

FOLDER = Path(__file__).parent
AMULET = "amulet"


class Item(Record):
    """Something that can be bought, sold or found. `rumour` is the range of prices that the player is told."""

    value: float
    rumour: tuple[int, int]
    stock: int = 0
    heals: int = 0
    weapon: int = 0
    armour: int = 0
    magic: int = 0

    @property
    def protection(self) -> int:
        return self.weapon + self.armour + self.magic


class Replies(Record):
    """The lines from which the trader answers, for a warm, a cool and a cold mood."""

    warm: list[str]
    cool: list[str]
    cold: list[str]


class Deed(Replies):
    """Something that the player does to the trader: how it affects her goals, and her replies to it."""

    effects: dict[str, float]
    praise: float = 0
    peril: float = 0
    cause: Literal["traveller", "trader", "nobody"] = "traveller"

    @property
    def kind(self) -> bool:
        return sum(self.effects.values()) > 0


class Interaction(Deed):
    """A deed that the player picks from the stall's menu, such as a compliment or a theft."""

    hint: str
    lines: list[str] = Field(default_factory=list)
    gesture: str | None = None
    toil: int = 0


class Place(Record):
    """A place in the wilds: its foe, the damage that a fight there does, and what is found afterwards."""

    name: str
    set: str
    foe: str
    damage: tuple[int, int]
    gold: int
    finds: dict[str, int]


class Content(Record):
    """The whole of Trader's content.toml."""

    gold: int
    health: int
    trader_health: int
    fist: int
    trader_blow: tuple[int, int]
    best_pleasure: float
    swing: float
    amulet_swing: float
    buy_back: float
    staleness: float
    journey_seconds: float
    personalities: dict[str, dict[str, float]]
    cast: dict[str, dict[str, Any]]
    foes: dict[str, dict[str, Any]]
    items: dict[str, Item]
    interactions: dict[str, Interaction]
    trades: dict[str, Deed]
    remarks: dict[str, Replies]
    places: list[Place]


CONTENT = Content(**tomllib.loads((FOLDER / "content.toml").read_text("utf-8")))


def named(item: str, count: int = 1) -> str:
    words = item.replace("_", " ")
    return words if count == 1 else f"{count} {words.replace('ruby', 'rubie')}s"
