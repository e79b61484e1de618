"""Every weight of a relationship, and where it comes from."""

from dataclasses import dataclass
from typing import Literal

from greenroom.content.psychology.actions import ACTIONS, Action
from greenroom.content.psychology.relationships import Relationship, action_weights, weights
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


@dataclass(frozen=True, slots=True)
class ActionRule:
    """One action weight of a relationship: how strongly an emotion, seen or felt, leads to an action."""

    cause: Literal["sees", "feels"]
    emotion: str
    does: Action
    weight: float
    source: Literal["own", "kind", "responses"]
    usual: float | None  # What it would be without the pair's own.


def action_rules(relationship: Relationship | None, scene: Scene, vocabulary: Vocabulary) -> list[ActionRule]:
    """In a fixed order, so that none moves while its weight changes."""
    if relationship is None:
        return []
    usual = action_weights(relationship.model_copy(update={"actions": ()}), scene.kinds, vocabulary)
    own = {(each.cause, each.does) for each in relationship.actions}
    is_implied = not (relationship.kind and scene.kinds[relationship.kind].actions)
    rules = [
        ActionRule(
            *key[0], key[1], weight, "own" if key in own else "responses" if is_implied else "kind", usual.get(key)
        )
        for key, weight in action_weights(relationship, scene.kinds, vocabulary).items()
    ]
    return sorted(
        rules, key=lambda rule: (rule.cause != "sees", vocabulary.index[rule.emotion], ACTIONS.index(rule.does))
    )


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
