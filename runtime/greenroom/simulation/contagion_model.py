"""The cast's contagion and masks, compiled from a scene."""

from collections.abc import Container

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import ticks_in
from greenroom.content.psychology.relationships import Relationship, closeness
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX, Vocabulary
from greenroom.content.scenes.scene import Member, Scene
from greenroom.mind import contagion, levels, masking
from greenroom.mind.channels import CHANNELS
from greenroom.mind.contagion import Ties
from greenroom.mind.masking import Masks


def extroversion(member: Member) -> float:
    if member.extroversion is not None:
        return member.extroversion
    return (member.personality.extraversion + 1) / 2 if member.personality else 0.5


def compile_ties(scene: Scene, vocabulary: Vocabulary, absent: Container[str]) -> Ties:
    def terms(relationship: Relationship) -> tuple[float, float, float]:
        return (1.0, *closeness(relationship, scene.kinds)) if relationship.model == "contagion" else (0.0, 0.0, 0.0)

    rules, cast = scene.contagion, scene.cast
    index = {member.name: number for number, member in enumerate(cast)}
    pairs = np.tile(terms(scene.usual_relationship()), (len(cast), len(cast), 1))
    for name, others in scene.relationships.items():
        for other, relationship in others.items():
            if name in index and other in index:
                pairs[index[name], index[other]] = terms(relationship)
    here = np.array([name not in absent for name in index], bool)
    tied = (pairs[..., 0] > 0) & here & here[:, None] & ~np.eye(len(cast), dtype=bool)
    intimacy, power = pairs[..., 1], pairs[..., 2]
    average_power = (power * tied).sum(1) / np.maximum(tied.sum(1), 1)
    families = [vocabulary.family(label) for label in vocabulary.names]
    scores = [{family: member.susceptibility.to(family) for family in set(families)} for member in cast]
    outgoing = np.array(list(map(extroversion, cast)))
    return Ties(
        expressiveness=contagion.expressiveness(outgoing, average_power, rules.expression_range),
        susceptibility=np.array([[each[family] for family in families] for each in scores]),
        tied=tied,
        gain=contagion.gain(intimacy, power, rules.intimacy_range, rules.power_range),
        any_tied=bool(tied.any()) and scene.models.contagion,
        continuous=rules.expression == "continuous",
        round_ticks=max(ticks_in(rules.round_seconds), 1),
        curve=np.array([levels.CURVES.index(member.decay) for member in cast], int),
        decay_ticks=max(ticks_in(rules.decay_seconds), 1),
    )


def authored_masks(scene: Scene, vocabulary: Vocabulary) -> Masks:
    masks = [member.mask for member in scene.cast]
    return Masks(
        np.array([masking.MODES[mask.mode] if mask else masking.BARE for mask in masks], int),
        np.array([vocabulary.index.get(mask.emotion, NEUTRAL_INDEX) if mask else NEUTRAL_INDEX for mask in masks], int),
        np.array([mask.intensity if mask else 0.0 for mask in masks]),
    )


def channel_weights(scene: Scene) -> Floats:
    """(channels, n)."""
    return np.array([[getattr(member.channels, name) for member in scene.cast] for name in CHANNELS])
