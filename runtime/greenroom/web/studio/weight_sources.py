"""Every weight of a relationship, and where it comes from."""

from dataclasses import dataclass
from typing import Literal

from greenroom.content.psychology.relationships import Relationship, weights
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Scene


@dataclass(frozen=True, slots=True)
class Cell:
    """One weight of a relationship: how much of `feels` a character gets from seeing `sees`."""

    sees: str
    feels: str
    weight: float
    source: Literal["own", "kind", "head"]
    usual: float | None  # The kind's weight.


def cells(relationship: Relationship | None, scene: Scene, vocabulary: Vocabulary) -> list[Cell]:
    """In the vocabulary's order, so that none moves while its weight changes."""
    if relationship is None:
        return []
    given, usual = weights(relationship, scene.kinds), weights(Relationship(kind=relationship.kind), scene.kinds)
    own = {(response.sees, response.feels) for response in relationship.responses}
    listed = {sees for sees, _ in given}
    found = []
    for sees in vocabulary.labels:
        row = sees if sees in listed else vocabulary.head(sees)
        for feels in vocabulary.labels:
            if (row, feels) in given:
                source: Literal["own", "kind", "head"] = "own" if (sees, feels) in own else "kind"
                weight = given[row, feels]
                found.append(Cell(sees, feels, weight, source if row == sees else "head", usual.get((sees, feels))))
    return found
