"""What the relationships of a cast mean for where they stand and what they do, compiled to arrays."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.content.psychology.actions import ACTIONS, Action, Cause
from greenroom.content.psychology.relationships import Relationship, action_weights, closeness, weights
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Scene

APPROACH, COMFORT, SHIELD, CONFRONT, AVOID, FLEE, TURN_AWAY, CELEBRATE = range(len(ACTIONS))
SEES, FEELS = range(2)

# The metres at which a calm pair stands, by warmth. Sorokowska et al. (2017) put strangers near 1.35 m and
# acquaintances near 0.9. A stage needs room for gestures, and wider differences if they are to be seen.
_WARMTHS, _DISTANCES = (-1.0, -0.3, 0.0, 0.3, 0.8, 1.0), (2.2, 2.0, 1.65, 1.15, 0.85, 0.72)
ENEMIES_BEYOND, COMPANY_WITHIN = 1.9, 1.3
POWERFUL_FROM = 0.3
_UNRELATED_WARMTH = 0.3
_ENMITY_PER_WEIGHT = 1.4


@dataclass(frozen=True, slots=True)
class Rapport:
    """How each character (a row) stands toward each other (a column). Pairs that are alike share a table of weights."""

    weights: Floats  # (distinct, SEES and FEELS, emotions + 1, ACTIONS), 0..1
    table_of: Ints  # (n, n)
    warmth: Floats  # (n, n), from -1 for an enemy to 1 for the closest
    power: Floats  # (n, n), -1..1
    distance: Floats  # (n, n), metres at which the two stand when calm; the same both ways


def compile_rapport(scene: Scene, vocabulary: Vocabulary) -> Rapport:
    index = {member.name: number for number, member in enumerate(scene.cast)}
    numbers: dict[Relationship, int] = {scene.usual_relationship(): 1}
    table_of = np.ones((len(index), len(index)), int)
    for name, others in scene.relationships.items():
        for other, relationship in others.items():
            if name in index and other in index:
                table_of[index[name], index[other]] = numbers.setdefault(relationship, len(numbers) + 1)
    np.fill_diagonal(table_of, 0)
    tables = [_table(action_weights(each, scene.kinds, vocabulary), vocabulary) for each in numbers]
    warmths, powers = np.array([(0.0, 0.0), *(_standing(each, scene, vocabulary) for each in numbers)]).T
    if scene.peaceful:
        warmths = np.maximum(warmths, _UNRELATED_WARMTH)
        for table in tables:
            table[..., [CONFRONT, AVOID, FLEE, TURN_AWAY]] = 0
    warmth, is_given = warmths[table_of], table_of != (1 if scene.default_relationship is None else -1)
    # A relationship that is written one way only speaks for the pair. Otherwise the cooler of the two has its way.
    mutual = np.where(is_given == is_given.T, np.minimum(warmth, warmth.T), np.where(is_given, warmth, warmth.T))
    distance = np.interp(mutual, _WARMTHS, _DISTANCES)
    return Rapport(np.array([np.zeros_like(tables[0]), *tables]), table_of, warmth, powers[table_of], distance)


def _table(given: dict[tuple[Cause, Action], float], vocabulary: Vocabulary) -> Floats:
    """A label with no rule of its own uses its family head's."""
    table = np.zeros((2, len(vocabulary.names), len(ACTIONS)))
    for ((how, label), action), weight in given.items():
        table[int(how == "feels"), vocabulary.index[label], ACTIONS.index(action)] = weight
    for number, kind in enumerate(("sees", "feels")):
        own = {label for (cause, label), _ in given if cause == kind}
        rows = [vocabulary.index[label if label in own else vocabulary.head(label)] for label in vocabulary.names]
        table[number] = table[number, rows]
    return table


def _standing(relationship: Relationship, scene: Scene, vocabulary: Vocabulary) -> tuple[float, float]:
    """Warmth and power. To enjoy someone's pain, resent their joy or dread their anger is to be their enemy."""
    intimacy, power = closeness(relationship, scene.kinds)
    responses = weights(relationship, scene.kinds)
    sympathy = dread = 0.0
    for (sees, feels), weight in responses.items():
        if sees in ("joy", "sadness"):
            sympathy += weight * np.sign(vocabulary.pad(sees)[0] * vocabulary.pad(feels)[0]) / 2
        dread += weight * (sees == "anger" and feels == "fear")
    is_stated = relationship.intimacy is not None or (relationship.kind is not None and (intimacy or sympathy < 0.2))
    if sympathy < 0 or (dread > 0.5 and not sympathy):
        return max(_ENMITY_PER_WEIGHT * min(sympathy, -dread / 2), -1.0), power
    return (intimacy if is_stated else min(_UNRELATED_WARMTH + sympathy, 1.0)), power
