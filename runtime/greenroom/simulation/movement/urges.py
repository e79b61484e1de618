"""How strongly each character is moved to each action toward each other, by what it knows and feels now."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Floats, Ints
from greenroom.content.psychology.actions import ACTIONS
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.simulation.model import Model
from greenroom.simulation.movement.rapport import (
    APPROACH,
    AVOID,
    CELEBRATE,
    COMFORT,
    CONFRONT,
    ENEMIES_BEYOND,
    FEELS,
    FLEE,
    SEES,
    SHIELD,
    TURN_AWAY,
)
from greenroom.simulation.state import State

RETREATS = [AVOID, FLEE]

_ADVANCES = [APPROACH, COMFORT, SHIELD, CONFRONT, CELEBRATE]
_OF_A_RESPONSE, _MEANT_FOR_ANOTHER = 0.45, 0.45  # factors on an urge
_COURAGE = 0.7  # How far an emotion of one's own, other than distress, weakens a retreat.
_THREAT_FROM, _THREAT_OF_AN_ENEMY, _HARMLESS_FROM = 0.2, 0.3, 0.5  # The last is a warmth.
_NEEDLESS_SHIELD = 0.8  # With nobody to keep off, a shield becomes an approach of this share of its strength.


@dataclass(frozen=True, slots=True)
class Urges:
    """Rows are those who would act, and columns those toward whom."""

    strength: Floats  # (n, n, ACTIONS), 0..1
    is_own: Bools  # (n, n, ACTIONS), whether it comes of the row's own emotion, and not of the column's
    seen: Ints  # (n, n), the label that the row knows the column to show
    threat: Ints  # (n,), whom each most needs shielding from, or NOBODY


@lru_cache(maxsize=8)
def _families(vocabulary: Vocabulary) -> tuple[Ints, Bools, Bools]:
    """By label: its family's number, whether it is hostile, and whether it is distress."""
    families = np.array([vocabulary.family(label) for label in vocabulary.names])
    is_hostile = (families == "anger") | (np.array(vocabulary.names) == "gloating")
    return np.unique(families, return_inverse=True)[1], is_hostile, np.isin(families, ("sadness", "fear"))


def anger(state: State, model: Model) -> Floats:
    """(n,): how much each shows of its own, and so without warning."""
    family, label = _families(model.vocabulary)[0], state.feelings.label
    is_angry = (family[label] == family[model.vocabulary.index["anger"]]) & (label == state.feelings.own)
    return np.asarray(state.feelings.intensity * is_angry)


def urges_of(state: State, model: Model, addressed: Ints) -> Urges:
    """`addressed` (n,) is whom each one's own emotion is about, or NOBODY."""
    feelings, rapport, everyone = state.feelings, model.rapport, model.motion.everyone
    _, is_hostile, is_distress = _families(model.vocabulary)
    stirred, is_own = _stirred(state, model), feelings.own == feelings.felt_label
    addressed = np.where(is_own, addressed, NOBODY)
    concerns = (addressed[:, None] == everyone) | (addressed == NOBODY)[:, None]  # (n, n), the row's emotion the column

    seen = state.knowledge.label
    intensity = np.maximum(state.knowledge.intensity - model.temperament.base[everyone, seen], 0) * model.visible
    by_sight = rapport.weights[rapport.table_of, SEES, seen] * intensity[..., None]
    by_sight *= _weight_of_what_is_shown(state, model, stirred)
    by_sight[..., RETREATS] *= np.where(concerns.T, 1.0, _MEANT_FOR_ANOTHER)[..., None]
    by_sight[..., COMFORT] *= ~((addressed != NOBODY) & is_hostile[feelings.label])  # They are in a quarrel.
    by_sight[..., RETREATS] *= 1 - (feelings.own_intensity * ~is_distress[feelings.own])[:, None, None] * _COURAGE
    # Those who have a strong feeling of their own have little left for quarrels, and in distress for anything.
    left = 1 - feelings.own_intensity * is_distress[feelings.own]
    by_sight[..., _ADVANCES] *= left[:, None, None]
    by_sight[..., CONFRONT] *= 1 - (feelings.own_intensity * ~is_hostile[feelings.own])[:, None]

    by_sight[..., [COMFORT, CELEBRATE]] *= (
        1 - ((feelings.own_intensity * is_hostile[feelings.own])[:, None] * concerns)[..., None]
    )

    shows_own = feelings.own_intensity * (feelings.own == feelings.label)
    by_feeling = rapport.weights[rapport.table_of, FEELS, feelings.own[:, None]]
    by_feeling *= (shows_own[:, None] * model.visible)[..., None]
    by_feeling[..., CONFRONT] *= concerns
    strength = np.maximum(by_sight, by_feeling)
    hostile = stirred * is_hostile[feelings.label]
    threat = _shield(strength, left, hostile * np.where(concerns.T, 1.0, _MEANT_FOR_ANOTHER), is_own, model)
    strength[..., SHIELD] *= 1 - hostile * is_own
    strength[..., TURN_AWAY] *= shows_own[:, None] == 0
    return Urges(strength, by_feeling > by_sight, seen, threat)


def _weight_of_what_is_shown(state: State, model: Model, stirred: Floats) -> Floats:
    """(n, ACTIONS). A mere response moves others less, or a cast would never be still. Shared feeling moves nobody."""
    feelings, (family, is_hostile, is_distress) = state.feelings, _families(model.vocabulary)
    shown = family[feelings.label]
    is_shared = ((shown[:, None] == shown) & (stirred > stirred[:, None])).any(1)
    weight = np.full((len(shown), len(ACTIONS)), _OF_A_RESPONSE)
    weight[is_distress[feelings.label], COMFORT] = weight[:, SHIELD] = 1
    weight[is_shared] = 0
    weight[np.flatnonzero(is_hostile[feelings.label])[:, None], RETREATS] = 1
    weight[feelings.own == feelings.felt_label] = 1
    return weight


def _stirred(state: State, model: Model) -> Floats:
    """A resting level is how someone always is, and moves nobody."""
    label, base = state.feelings.label, model.temperament.base
    return np.asarray(np.maximum(state.feelings.intensity - base[model.motion.everyone, label], 0))


def _shield(strength: Floats, left: Floats, hostile: Floats, is_own: Bools, model: Model) -> Ints:
    """It settles the urges to shield, and gives each one's threat. `hostile` (n, n) is the column's toward the row."""
    rapport, everyone = model.rapport, model.motion.everyone
    are_enemies = (rapport.distance > ENEMIES_BEYOND) & model.visible
    threats = hostile * (rapport.warmth.T < _HARMLESS_FROM) * model.visible + _THREAT_OF_AN_ENEMY * are_enemies
    threat = np.where(threats.max(1) >= _THREAT_FROM, threats.argmax(1), NOBODY)
    # An enemy's anger is cause enough, before whoever it is aimed at has shown any fear.
    danger = hostile[everyone, threat] * are_enemies[everyone, threat] * is_own[threat]
    for_fear = rapport.weights[rapport.table_of, SEES, model.vocabulary.index["fear"], SHIELD]
    shield = np.maximum(strength[..., SHIELD], for_fear * danger * left[:, None] * model.visible)
    is_needed = (threat != NOBODY) & (threat != model.motion.everyone[:, None])
    needless = strength[..., SHIELD] * (~is_needed & (strength[..., COMFORT] == 0))
    strength[..., APPROACH] = np.maximum(strength[..., APPROACH], _NEEDLESS_SHIELD * needless)
    strength[..., SHIELD] = shield * is_needed
    return threat
