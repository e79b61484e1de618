"""How strongly each character is moved to each action toward each other, by what it knows and feels now."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Floats, Ints
from greenroom.content.psychology.actions import ACTIONS
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.simulation import unseen
from greenroom.simulation.liking import Liking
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

_KINDNESSES = [APPROACH, COMFORT, SHIELD, CELEBRATE]
_ADVANCES = [*_KINDNESSES, CONFRONT]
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


def urges_of(state: State, model: Model, addressed: Ints, liking: Liking | None) -> Urges:
    """`addressed` (n,) is whom each one's own emotion is about, or NOBODY."""
    feelings, (_, is_hostile, is_distress) = state.feelings, _families(model.vocabulary)
    stirred, is_own = _stirred(state, model), feelings.own == feelings.felt_label
    addressed = np.where(is_own, addressed, NOBODY)
    is_for_anyone = addressed == NOBODY
    concerns = (addressed[:, None] == model.motion.everyone) | is_for_anyone[:, None]  # The row's emotion the column.
    meant = np.where(concerns.T, 1.0, _MEANT_FOR_ANOTHER)  # How far the column's emotion is meant for the row.
    hostile, unburdened = stirred * is_hostile[feelings.label], 1 - feelings.own_intensity * is_distress[feelings.own]

    by_sight = _from_what_is_known(state, model, stirred)
    by_sight[..., COMFORT] *= is_for_anyone | ~is_hostile[feelings.label]  # The rest are in a quarrel.
    _allow_for_own_feeling(by_sight, state, model, concerns, meant, unburdened)
    shows_own = feelings.own_intensity * (feelings.own == feelings.label)
    by_feeling = model.rapport.weights[model.rapport.table_of, FEELS, feelings.own[:, None]]
    by_feeling *= (shows_own[:, None] * model.visible)[..., None]
    by_feeling[..., CONFRONT] *= concerns

    strength = np.maximum(by_sight, by_feeling)
    threat = _shield(strength, unburdened, hostile * meant, is_own, model)
    strength[..., SHIELD] *= 1 - hostile * is_own
    strength[..., TURN_AWAY] *= shows_own[:, None] == 0
    if liking:
        strength[..., _KINDNESSES] *= liking.goodwill()[..., None]
    if model.unseen:  # The user decides what to do, and nobody can go to the camera or get away from it.
        out_of_reach = unseen.at_camera(model, state.acting.goals)
        strength[list(model.unseen)] = strength[:, out_of_reach] = 0
        strength[:, np.isin(threat, out_of_reach), SHIELD] = 0
    return Urges(strength, by_feeling > by_sight, state.knowledge.label, threat)


def _from_what_is_known(state: State, model: Model, stirred: Floats) -> Floats:
    rapport, (seen, intensity) = model.rapport, state.knowledge
    beyond_usual = np.maximum(intensity - model.temperament.base[model.motion.everyone, seen], 0) * model.visible
    urges = rapport.weights[rapport.table_of, SEES, seen] * beyond_usual[..., None]
    return np.asarray(urges * _weight_of_what_is_shown(state, model, stirred))


def _allow_for_own_feeling(
    urges: Floats, state: State, model: Model, concerns: Bools, meant: Floats, unburdened: Floats
) -> None:
    """Distress leaves little for others, anger no kindness for its object, and the rest little for quarrels."""
    own, (_, is_hostile, is_distress) = state.feelings.own, _families(model.vocabulary)
    intensity = state.feelings.own_intensity
    anger, bravery = intensity * is_hostile[own], _COURAGE * intensity * ~is_distress[own]
    urges[..., RETREATS] *= (meant * (1 - bravery)[:, None])[..., None]
    urges[..., _ADVANCES] *= unburdened[:, None, None]
    urges[..., CONFRONT] *= (1 - intensity + anger)[:, None]
    urges[..., [COMFORT, CELEBRATE]] *= (1 - anger[:, None] * concerns)[..., None]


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


def _shield(strength: Floats, unburdened: Floats, hostile: Floats, is_own: Bools, model: Model) -> Ints:
    """It settles the urges to shield, and gives each one's threat. `hostile` (n, n) is the column's toward the row."""
    rapport, everyone = model.rapport, model.motion.everyone
    are_enemies = (rapport.distance > ENEMIES_BEYOND) & model.visible
    threats = hostile * (rapport.warmth.T < _HARMLESS_FROM) * model.visible + _THREAT_OF_AN_ENEMY * are_enemies
    threat = np.where(threats.max(1) >= _THREAT_FROM, threats.argmax(1), NOBODY)
    # An enemy's anger is cause enough, before whoever it is aimed at has shown any fear.
    danger = hostile[everyone, threat] * are_enemies[everyone, threat] * is_own[threat]
    for_fear = rapport.weights[rapport.table_of, SEES, model.vocabulary.index["fear"], SHIELD]
    shield = np.maximum(strength[..., SHIELD], for_fear * danger * unburdened[:, None] * model.visible)
    is_needed = (threat != NOBODY) & (threat != model.motion.everyone[:, None])
    needless = strength[..., SHIELD] * (~is_needed & (strength[..., COMFORT] == 0))
    strength[..., APPROACH] = np.maximum(strength[..., APPROACH], _NEEDLESS_SHIELD * needless)
    strength[..., SHIELD] = shield * is_needed
    return threat
