"""How far the party has got. Their feelings are not here: the stage keeps them."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, model_validator

from greenroom.games.dragon_protectors.content import CONTENT, HEROES
from greenroom.games.turns import Progress, Record


class Hero(Record):
    """One hero's health, and the factor by which his last move scales the damage that he takes."""

    health: Annotated[int, Field(ge=0, le=CONTENT.health)] = CONTENT.health
    exposure: Annotated[float, Field(ge=0, le=10)] = 1.0


class Quest(Progress):
    """The saved progress of Dragon Protectors: the heroes, the places visited, and any fight under way."""

    heroes: dict[str, Hero] = Field(default_factory=lambda: {name: Hero() for name in HEROES})
    visited: list[str] = Field(default_factory=list)
    items: list[str] = Field(default_factory=list)
    visitor: str = ""  # who is on stage with the party
    monster_health: NonNegativeInt = 0
    to_act: list[str] = Field(default_factory=list)  # the heroes yet to move in this round
    rallied: list[str] = Field(default_factory=list)

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if tuple(self.heroes) != HEROES or not set(self.to_act) <= set(HEROES):
            raise ValueError("the party is not Joe, Ben and Ace")
        if len(set(self.visited) & set(CONTENT.places)) != len(self.visited):
            raise ValueError("the places visited are not those of the map")
        return self
