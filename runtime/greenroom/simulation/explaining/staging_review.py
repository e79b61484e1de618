"""A scene's action weights in plain words, and warnings of staging that cannot work as it is written."""

from collections.abc import Iterator, Mapping

import numpy as np

from greenroom.content.psychology.actions import ACTIONS, Action, Cause
from greenroom.content.psychology.relationships import Relationship, action_weights, built_in_kinds
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Scene
from greenroom.simulation.explaining.action_reports import VERBS
from greenroom.simulation.model import Model
from greenroom.simulation.movement.impulses import ACTS_FROM

_INSIDE_WITHIN = 0.02  # metres of clearance


def describe_kind(kind: str, scene: Scene) -> str:
    """What follows the kind's name. It is empty where nobody acts."""
    if not scene.uses("actions"):
        return ""
    return _rules(action_weights(Relationship(kind=kind), scene.kinds, Vocabulary(scene.emotions)), "them")


def describe_pair(other: str, relationship: Relationship, scene: Scene) -> str:
    """What the pair does that its kind does not."""
    if not scene.uses("actions") or not (relationship.actions or relationship.responses):
        return ""
    vocabulary = Vocabulary(scene.emotions)
    usual = action_weights(Relationship(kind=relationship.kind), scene.kinds, vocabulary)
    given = action_weights(relationship, scene.kinds, vocabulary)
    own = {rule: weight for rule, weight in given.items() if usual.get(rule) != weight}
    return _rules(own, other, with_weak=True)


def _rules(weights: Mapping[tuple[Cause, Action], float], whom: str, with_weak: bool = False) -> str:
    """A weight below ACTS_FROM leads to nothing, however strong the emotion."""
    clauses = []
    for acts in (True, False) if with_weak else (True,):
        for action in ACTIONS:
            causes = [
                f"{'at' if how == 'sees' else 'on feeling'} {label} ({weight:g})"
                for ((how, label), does), weight in weights.items()
                if does == action and (weight >= ACTS_FROM) == acts
            ]
            if causes:
                clauses.append(f"{'' if acts else 'never '}{VERBS[action]} {whom} {' or '.join(causes)}")
    return "; ".join(clauses)


def unused_actions(scene: Scene) -> Iterator[tuple[str, tuple[tuple[str, str], ...]]]:
    """A warning and its pairs."""
    own_kinds = [name for name, kind in scene.kinds.items() if kind.actions and kind != built_in_kinds().get(name)]
    pairs = tuple(
        (name, other)
        for name, others in scene.relationships.items()
        for other, relationship in others.items()
        if relationship.actions or relationship.kind in own_kinds
    )
    is_written = pairs or scene.default_relationship in own_kinds
    if is_written and scene.staging == "tableau" and scene.models.actions is None:
        yield 'actions are written, but nobody acts on them in a tableau; add staging = "natural"', pairs


def inside_obstacles(model: Model) -> Iterator[tuple[str, tuple[str, ...]]]:
    """A warning and its characters. A place with a height is only looked at, and a seat is meant to be on furniture."""
    scene = model.scene
    points: list[tuple[str, tuple[float, float], tuple[str, ...]]]
    points = [
        (f"{each.name}'s position", each.position, (each.name,))
        for each in scene.cast
        if each.position and not each.unseen
    ]
    points += [(f"the place {name}", (at[0], at[1]), ()) for name, at in scene.places.items() if len(at) == 2]
    for what, (x, z), characters in points:
        boxes = [np.abs(np.subtract((x, z), each.at)) < np.divide(each.size, 2) for each in scene.obstacles]
        within = next((f"obstacle {number}" for number, box in enumerate(boxes, 1) if box.all()), None)
        if not within and model.finds_routes and model.floor.clearance(np.array([complex(x, z)]))[0] < _INSIDE_WITHIN:
            within = "the set's furniture or walls"
        if within:
            yield f"{what}, [{x:g}, {z:g}], is inside {within}; move it onto open floor", characters
