"""How far a game of Trader has got. Her feelings are not here: the stage keeps them."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from greenroom.games.trader import prices
from greenroom.games.trader.content import AMULET, CONTENT, Place
from greenroom.games.turns import Progress


def _opening_stock() -> dict[str, int]:
    return {name: item.stock for name, item in CONTENT.items.items() if item.stock}


class TraderProgress(Progress):
    """The saved progress of Trader: her personality and stock, and the player's gold, health, pack and place."""

    personality: dict[str, Annotated[float, Field(ge=-1, le=1)]]
    gold: NonNegativeInt = CONTENT.gold
    health: Annotated[int, Field(ge=0, le=CONTENT.health)] = CONTENT.health
    trader_health: Annotated[int, Field(ge=0, le=CONTENT.trader_health)] = CONTENT.trader_health
    pack: dict[str, PositiveInt] = Field(default_factory=dict)
    stock: dict[str, PositiveInt] = Field(default_factory=_opening_stock)
    said: dict[str, NonNegativeInt] = Field(default_factory=dict)  # kindnesses in this visit
    cleared: Annotated[int, Field(ge=0, le=len(CONTENT.places))] = 0
    away_at: Annotated[int, Field(ge=0, lt=len(CONTENT.places))] | None = None  # a place's number

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if strange := {*self.pack, *self.stock} - CONTENT.items.keys():
            raise ValueError(f"there is no item {min(strange)!r}")
        if self.personality.keys() != CONTENT.personalities["even"].keys():
            raise ValueError("the personality is not the five traits")
        return self

    @property
    def protection(self) -> int:
        return sum(CONTENT.items[item].protection for item in self.pack)

    @property
    def next_place(self) -> Place | None:
        return next(iter(CONTENT.places[self.cleared :]), None)

    def danger(self, place: Place) -> tuple[int, int]:
        return max(place.damage[0] - self.protection, 1), max(place.damage[1] - self.protection, 1)

    def is_broke(self) -> bool:
        most = self.gold + prices.best_takings(self.pack)
        return self.next_place is None and most < prices.asking_price(AMULET, 1)


def hand_over(item: str, count: int, source: dict[str, int], destination: dict[str, int]) -> None:
    source[item] -= count
    if not source[item]:
        del source[item]
    destination[item] = destination.get(item, 0) + count
