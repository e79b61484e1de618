"""A scene's contagion, masks and crowd in plain words, and warnings about them."""

from collections.abc import Iterator

import numpy as np

from greenroom.content.psychology.relationships import Relationship, closeness
from greenroom.content.psychology.sociability import Mask
from greenroom.content.scenes.crowds import REST, Group
from greenroom.content.scenes.scene import Scene
from greenroom.mind.emotion import NEUTRAL_BELOW
from greenroom.simulation.contagion_model import extroversion
from greenroom.simulation.model import Model

_PACKED = 3.0  # people a square metre
_WALKS = {"wander": "wander", "commute": "walk from end to end", "stand": "stand"}


def describe_pair(name: str, other: str, relationship: Relationship, scene: Scene) -> str:
    intimacy, power = closeness(relationship, scene.kinds)
    kind = f"{relationship.kind}, " if relationship.kind else ""
    return f"{name} catches emotion from {other} ({kind}intimacy {intimacy:g}, power {power:+g})."


def describe(scene: Scene) -> Iterator[str]:
    listed = (each.model for others in scene.relationships.values() for each in others.values())
    if contagious := "contagion" in (scene.default_model, *listed):
        when = (
            "every round, so emotions may spiral"
            if scene.contagion.expression == "continuous"
            else "once after each new emotion"
        )
        yield f"Rounds of contagion come every {scene.contagion.round_seconds:g} s, with a chance to express {when}."
    for member in scene.cast:
        if contagious:
            scores = vars(member.susceptibility)
            if len(set(scores.values())) == 1:
                scores = {"everything": member.susceptibility.fear}
            open_to = ", ".join(f"{score:g} to {family}" for family, score in scores.items())
            outgoing = f"extroversion {extroversion(member):g}"
            yield f"{member.name} has {outgoing}, {member.decay} decay and susceptibility {open_to}."
        if member.mask:
            mask = member.mask
            yield f"{member.name} wears a mask of {mask.emotion} {mask.intensity:g}{_when(mask, scene)}."
    if crowd := scene.crowd:
        yield f"A crowd of {crowd.count:,} fills {crowd.area[0]:g} by {crowd.area[1]:g} m."
        for name, group in crowd.everyone().items():
            if group.count:
                who = f"{group.count:,} {name or 'others'}" if crowd.groups else "They"
                yield f"{who} {_manner(group)}."


def _manner(group: Group) -> str:
    parts = [_WALKS[group.walk], f"begin with {' or '.join(group.emotions) or 'no emotion'}"]
    if group.mask:
        parts.append(f"wear a mask of {group.mask.emotion} ({group.mask.mode})")
    return f"{', '.join(parts)} and {'flee when afraid' if group.flees else 'never flee'}"


def warnings(model: Model) -> Iterator[str]:
    scene, ties = model.scene, model.ties
    if ties.continuous and ties.any_tied:
        has_base = model.temperament.base.max(1) >= NEUTRAL_BELOW
        for number in np.flatnonzero(has_base & ties.tied.any(0) & (ties.expressiveness > 0)):
            yield (
                f"{model.names[number]}'s base emotion is passed on every round, and may saturate others with no "
                'event at all; lower it, or set expression = "events"'
            )
    for name, others in scene.relationships.items():
        for other, each in others.items():
            if each.model == "contagion" and each.responses:
                yield f'the responses of {name} to {other} have no effect with model = "contagion"; remove one of them'
            if each.model == "respond" and (each.intimacy is not None or each.power is not None):
                yield f'the intimacy and power of {name} to {other} have no effect; add model = "contagion"'
    if crowd := scene.crowd:
        for name, group in crowd.everyone().items():
            width, depth = group.area or crowd.area
            if (density := (crowd.count if name == REST else group.count) / (width * depth)) > _PACKED:
                who = f"the group {name}" if name else "the crowd"
                yield f"{who} has {density:,.1f} people a square metre, so some will overlap; give it a larger area"


def _when(mask: Mask, scene: Scene) -> str:
    if mask.before == "everyone":
        return ""
    if scene.uses("chosen_masks"):
        return f" while {mask.before} are watching"
    return ' at all times, because `before` needs staging = "natural" or the switch chosen_masks'
