"""How much characters like each other.

Authored relationships set the opening liking, and what is learned afterwards scales their responses and what they
catch.
"""

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.base.schema import fold
from greenroom.content.psychology.relationships import Relationship, weights
from greenroom.content.scenes.scene import Member
from greenroom.mind.mimetic import bonds, pad
from greenroom.mind.mimetic.psyche import Psyche
from greenroom.simulation.model import Model

_MOST_SCALE = 1.25
_MOST_WEIGHT = 0.95  # Fondness takes no weight to 1, where an echo would never calm.


class Liking:
    """Keeps the liking that characters have gained or lost for each other, and scales their sympathy by it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        vocabulary = model.vocabulary
        self._valence = np.sign([vocabulary.pad(label)[0] for label in vocabulary.names])  # (labels,), -1, 0 or 1
        # Anger met with anger or fear is neither sympathy nor spite.
        self._seen = self._valence * [vocabulary.family(label) != "anger" for label in vocabulary.names]  # (labels,)
        # (n, n + 1), the liking that the row has gained for the column. The last column is for nobody.
        self._learned = np.zeros((len(model.names), len(model.names) + 1))
        self._likings: dict[Relationship | None, float] = {None: 0.0}
        self._keys = {fold(name): number for name, number in model.index.items()}

    def introduce(self, psyche: Psyche, member: Member) -> None:
        """Give a character the opening relationships that the scene says it has."""
        scene, given = self._model.scene, {fold(name): each for name, each in member.attitudes.items()}
        for name in member.attitudes:
            bonds.meet(psyche.bonds, name)
        for name in self._model.index:
            bonds.meet(psyche.bonds, name).name = name
        for key, bond in psyche.bonds.items():
            if key in given:
                bonds.begin_at(bond, given[key].liking, given[key].familiarity)
            elif key in self._keys:
                bonds.begin_at(bond, self._liking(scene.relationship(member.name, bond.name)), 0.0)
        bonds.forget_surplus(psyche.bonds, self._model.index)

    def learn(self, character: int, psyche: Psyche) -> None:
        personality = self._model.scene.cast[character].personality
        if personality and personality.learns:
            for key, other in self._keys.items():
                self._learned[character, other] = bonds.learned(psyche.bonds[key])

    def scaled(self, target: Floats, focus: Ints, seen: Ints, intensity: Floats) -> Floats:
        """The responses (n, emotions) to each focus, who shows `seen` at `intensity`, as they have been earned."""
        learned = self._learned[np.arange(len(focus)), focus]
        if not learned.any():
            return target
        sympathetic = np.sign(target) * self._valence[:-1] * self._seen[seen, None]  # -1 where it is spite
        scale = _scale(sympathetic * learned[:, None])
        size = np.abs(target)
        return np.asarray(
            np.sign(target) * np.minimum(size * scale, np.maximum(size, _MOST_WEIGHT * intensity[:, None]))
        )

    def sympathy(self, shown: Ints) -> Floats:
        """(n, n): the factor on what the row catches of the label that the column shows."""
        return _scale(self._learned[:, :-1] * np.abs(self._seen[shown]))

    def goodwill(self) -> Floats:
        """(n, n): the factor on the row's urges to be kind to the column. It is gone sooner than sympathy."""
        return _scale(self._learned[:, :-1]) ** 2

    def _liking(self, relationship: Relationship | None) -> float:
        """Being glad at another's joy and sorry at their sadness is liking them, and the reverse is not."""
        if relationship is not None and relationship not in self._likings:
            index = self._model.vocabulary.index
            given = weights(relationship, self._model.scene.kinds).items()
            shared = [
                weight * self._valence[index[sees]] * self._valence[index[feels]]
                for (sees, feels), weight in given
                if sees in ("joy", "sadness")
            ]
            self._likings[relationship] = pad.clip(float(sum(shared)) / 2)
        return self._likings[relationship]


def _scale(liking_gained: Floats) -> Floats:
    return np.asarray(np.minimum(np.maximum(1 + liking_gained, 0), _MOST_SCALE))
