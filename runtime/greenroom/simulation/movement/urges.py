"""How strongly each character is moved to each action toward each other, by what it knows and feels now."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Floats, Ints
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.simulation.model import Model
from greenroom.simulation.movement.rapport import (
    APPROACH,
    AVOID,
    COMFORT,
    ENEMIES_BEYOND,
    FEELS,
    FLEE,
    SEES,
    SHIELD,
    TURN_AWAY,
)
from greenroom.simulation.state import State

RETREATS = [AVOID, FLEE]

_THREAT_FROM, _THREAT_OF_AN_ENEMY = 0.2, 0.3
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


def urges_of(state: State, model: Model) -> Urges:
    feelings, rapport = state.feelings, model.rapport
    family, is_hostile, is_distress = _families(model.vocabulary)
    stirred, shown_family = _stirred(state, model), family[feelings.label]
    seen, usual = state.knowledge.label, model.temperament.base[model.motion.everyone, state.knowledge.label]
    intensity = np.maximum(state.knowledge.intensity - usual, 0) * model.visible

    # Someone who only shares another's sorrow is not to be comforted for it, though shared anger is still to be feared.
    is_outdone = ((shown_family[:, None] == shown_family) & (stirred > stirred[:, None])).any(1)
    is_echo = is_outdone & (feelings.own != feelings.felt_label)
    by_sight = rapport.weights[rapport.table_of, SEES, seen] * intensity[..., None]
    retreats = by_sight[..., RETREATS] * (~is_echo | is_hostile[feelings.label])[:, None]
    # Those in distress of their own have little left for anyone else's affairs.
    left = 1 - feelings.own_intensity * is_distress[feelings.own]
    by_sight *= (left[:, None] * ~is_echo)[..., None]
    by_sight[..., RETREATS] = retreats

    shows_own = feelings.own_intensity * (feelings.own == feelings.label)
    by_feeling = rapport.weights[rapport.table_of, FEELS, feelings.own[:, None]]
    by_feeling = by_feeling * (shows_own[:, None] * model.visible)[..., None]
    strength = np.maximum(by_sight, by_feeling)
    threat = _shield(strength, left, stirred * is_hostile[feelings.label], model)
    strength[..., TURN_AWAY] *= shows_own[:, None] == 0
    return Urges(strength, by_feeling > by_sight, seen, threat)


def _stirred(state: State, model: Model) -> Floats:
    """A resting level is how someone always is, and moves nobody."""
    label, base = state.feelings.label, model.temperament.base
    return np.asarray(np.maximum(state.feelings.intensity - base[model.motion.everyone, label], 0))


def _shield(strength: Floats, left: Floats, hostile: Floats, model: Model) -> Ints:
    """It settles the urges to shield, which need a third person, and gives each character's threat."""
    rapport = model.rapport
    are_enemies = (rapport.distance > ENEMIES_BEYOND) & model.visible
    threats = hostile * (1 - np.maximum(rapport.warmth.T, 0)) * (rapport.warmth.T < 0.5) * model.visible
    threats += _THREAT_OF_AN_ENEMY * are_enemies
    threat = np.where(threats.max(1) >= _THREAT_FROM, threats.argmax(1), NOBODY)
    # An enemy's anger is cause enough, before whoever it is aimed at has shown any fear.
    danger = hostile[threat] * are_enemies[model.motion.everyone, threat]
    for_fear = rapport.weights[rapport.table_of, SEES, model.vocabulary.index["fear"], SHIELD]
    shield = np.maximum(strength[..., SHIELD], for_fear * danger * left[:, None] * model.visible)
    is_needed = (threat != NOBODY) & (threat != model.motion.everyone[:, None])
    needless = strength[..., SHIELD] * (~is_needed & (strength[..., COMFORT] == 0))
    strength[..., APPROACH] = np.maximum(strength[..., APPROACH], _NEEDLESS_SHIELD * needless)
    strength[..., SHIELD] = shield * is_needed
    return threat
