"""What each character feels and shows: level + own + response to its focus (Zhang et al. 2009, equation 1), masked.

docs/models/attention-and-emotion.md gives the reason for each departure from the paper.
"""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import (
    NOBODY,
    Bools,
    Bools1,
    Column,
    Floats,
    Floats1,
    Floats2,
    Floats3,
    Ints,
    Ints1,
    Ints2,
    some,
)
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK, TICKS_PER_SECOND
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.mind import levels, masking
from greenroom.mind.levels import Levels
from greenroom.mind.masking import Masks

NEUTRAL_BELOW = 0.05
SWITCH_MARGIN = 0.05
HOLD_TICKS = 10
STRONG = 0.3  # An own emotion of this intensity draws a glance.
RESPONSE_RATE = 1 - math.exp(-TICK / 1.0)
OWN_MEAN_SECONDS, OWN_DEVIATION_SECONDS, OWN_LEAST_SECONDS = 8.0, 2.0, 2.0
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, slots=True)
class Temperament:
    """The scene's settings for emotion: each character's base levels, its responses to others and its mask.

    Pairs with the same relationship share a matrix.
    """

    base: Floats  # (n, emotions), 0..1, the resting level of each emotion
    matrices: Floats  # (distinct, emotions + 1, emotions), weights by seen and felt label; matrix 0 is all zero
    matrix_of: Ints  # (n, n), the matrix by which the row responds to the column
    masks: Masks  # worn until a mask event
    mask_weights: Floats  # (modes, emotions + 1, emotions + 1), from masking.weight_table
    families: Ints  # (emotions + 1,), the head of each label's family
    chooses_mask: Bools  # (n,), whether its authored mask is worn only while it is watched and has something to hide
    masking: bool = True


class Feelings(NamedTuple):
    """What each character feels and shows now, and the terms that add up to it."""

    own: Annotated[Ints1, Column(holds="emotions")]  # (n,), the label that an event gave it
    own_intensity: Floats1  # (n,), 0..1
    own_ticks: Ints1  # (n,), ticks until it ends
    response: Annotated[Floats2, Column(across="emotions")]  # (n, emotions), -1..1, to its concern
    felt: Annotated[Floats2, Column(across="emotions")]  # (n, emotions), 0..1
    felt_label: Annotated[Ints1, Column(holds="emotions")]  # (n,), the label that it feels most
    label_age: Ints1  # (n,), ticks since that changed
    felt_intensity: Floats1  # (n,), 0..1, of that label
    label: Annotated[Ints1, Column(holds="emotions")]  # (n,), the label that it shows
    intensity: Floats1  # (n,), 0..1, as shown
    mask_given: Bools1  # (n,), whether an event has replaced the authored mask with this one:
    mask_mode: Annotated[Ints1, Column(choices=1 + len(masking.MODES))]  # (n,), masking.BARE or one of masking.MODES
    mask_label: Annotated[Ints1, Column(holds="emotions")]  # (n,)
    mask_intensity: Floats1  # (n,), 0..1
    watched_ticks: Ints1  # (n,), ticks for which a chosen mask stays on
    levels: Levels


def initial(temperament: Temperament) -> Feelings:
    count = len(temperament.base)
    feelings = Feelings(
        own=np.full(count, NEUTRAL_INDEX),
        own_intensity=np.zeros(count),
        own_ticks=np.zeros(count, int),
        response=np.zeros_like(temperament.base),
        felt=temperament.base.copy(),
        felt_label=np.full(count, NEUTRAL_INDEX),
        label_age=np.zeros(count, int),
        felt_intensity=np.zeros(count),
        label=np.full(count, NEUTRAL_INDEX),
        intensity=np.zeros(count),
        mask_given=np.zeros(count, bool),
        mask_mode=np.full(count, masking.BARE),
        mask_label=np.full(count, NEUTRAL_INDEX),
        mask_intensity=np.zeros(count),
        watched_ticks=np.zeros(count, int),
        levels=levels.initial(temperament.base),
    )
    _feel(feelings, temperament.base, feelings.response, np.ones(count, bool))
    _mask(feelings, temperament)
    feelings.label_age[:] = HOLD_TICKS
    return feelings


def random_ticks(streams: Ints, tick: int) -> Ints:
    """How long an own emotion that starts now lasts, if its event does not say."""
    seconds = OWN_MEAN_SECONDS + OWN_DEVIATION_SECONDS * randomness.normal(streams, "own emotion", tick)
    return np.asarray(np.rint(np.maximum(seconds, OWN_LEAST_SECONDS) * TICKS_PER_SECOND), dtype=int)


def set_own(feelings: Feelings, character: int, label: int, intensity: float, ticks: int) -> None:
    feelings.own[character] = label
    feelings.own_intensity[character] = 0.0 if label == NEUTRAL_INDEX else intensity
    feelings.own_ticks[character] = 0 if label == NEUTRAL_INDEX else ticks


def set_mask(feelings: Feelings, character: int, mode: int, label: int, intensity: float) -> None:
    feelings.mask_given[character], feelings.mask_mode[character] = True, mode
    feelings.mask_label[character], feelings.mask_intensity[character] = label, intensity


def masks_worn(feelings: Feelings, temperament: Temperament) -> Masks:
    given, authored = feelings.mask_given, temperament.masks
    mode, families = authored.mode, temperament.families
    if some(temperament.chooses_mask):
        hides = (feelings.felt_label != NEUTRAL_INDEX) & (families[feelings.felt_label] != families[authored.label])
        mode = mode * (~temperament.chooses_mask | (hides & (feelings.watched_ticks > 0)))
    return Masks(
        np.where(given, feelings.mask_mode, mode) * temperament.masking,
        np.where(given, feelings.mask_label, authored.label),
        np.where(given, feelings.mask_intensity, authored.intensity),
    )


def responses_to(focus: Ints, feelings: Feelings, temperament: Temperament) -> Floats:
    """(n, emotions): what the responses move toward, when each is to its focus."""
    target = np.empty_like(feelings.response)
    _find_responses(temperament.matrices, temperament.matrix_of, focus, feelings.label, feelings.intensity, target)
    return target


def update(feelings: Feelings, temperament: Temperament, target: Floats, fresh: Bools) -> None:
    """One tick. The responses move toward `target`, and `fresh` marks those whose own emotion was just set."""
    _feel(feelings, temperament.base, target, fresh)
    _mask(feelings, temperament)


@kernel
def _find_responses(
    matrices: Floats3, matrix_of: Ints2, focus: Ints1, label: Ints1, intensity: Floats1, target: Floats2
) -> None:
    for who in range(len(focus)):
        other = focus[who]
        weights = matrices[0 if other == NOBODY else matrix_of[who, other], label[other]]
        for each in range(len(weights)):
            target[who, each] = weights[each] * intensity[other]


@kernel
def _feel(feelings: Feelings, base: Floats2, target: Floats2, fresh: Bools1) -> None:
    """Each response moves toward its `target`. What is felt is also shown, until a mask is put over it."""
    for who in range(len(fresh)):
        if feelings.own_ticks[who] > 0 and feelings.own[who] != NEUTRAL_INDEX:
            feelings.own_ticks[who] -= 1
        else:
            feelings.own[who], feelings.own_intensity[who] = NEUTRAL_INDEX, 0.0
        felt, own = feelings.felt[who], feelings.own[who]
        for each in range(len(felt)):
            response = feelings.response[who, each]
            response += RESPONSE_RATE * (target[who, each] - response)
            response = feelings.response[who, each] = 0.0 if abs(response) < _NEGLIGIBLE else response
            total = base[who, each] + feelings.levels.caught[who, each] + response
            felt[each] = min(max(total + (feelings.own_intensity[who] if each == own else 0.0), 0.0), 1.0)
        label = _label_felt(felt, own, feelings.felt_label[who], feelings.label_age[who], fresh[who])
        feelings.label_age[who] = 1 + (feelings.label_age[who] if label == feelings.felt_label[who] else 0)
        feelings.label[who] = feelings.felt_label[who] = label
        feelings.intensity[who] = feelings.felt_intensity[who] = 0.0 if label == NEUTRAL_INDEX else felt[label]


@compiled
def _label_felt(felt: Floats, own: int, label: int, age: int, is_fresh: bool) -> int:
    """The strongest emotion, but `label` holds for a while and against a near tie."""
    strongest = 0 if own == NEUTRAL_INDEX else own
    for each in range(len(felt)):
        if felt[each] > felt[strongest]:
            strongest = each
    strength, current = felt[strongest], 0.0 if label == NEUTRAL_INDEX else felt[label]
    outdone = strength - current > SWITCH_MARGIN or current < NEUTRAL_BELOW
    if not (is_fresh or (outdone and age >= HOLD_TICKS)):
        return label
    return NEUTRAL_INDEX if strength < NEUTRAL_BELOW else strongest


def _mask(feelings: Feelings, temperament: Temperament) -> None:
    if some(feelings.mask_mode) or some(temperament.masks.mode):
        masks = masks_worn(feelings, temperament)
        shown = masking.show(feelings.felt_label, feelings.felt_intensity, masks, temperament.mask_weights)
        feelings.label[:], feelings.intensity[:] = shown


def caught_term(feelings: Feelings) -> Floats:
    """(n,): how much of each felt label's level was caught. It is negative where a crowd has calmed it."""
    label = feelings.felt_label
    return np.where(label != NEUTRAL_INDEX, feelings.levels.caught[np.arange(len(label)), label], 0.0)


def terms(feelings: Feelings, temperament: Temperament) -> Floats:
    """(n, 3): the level, own and response terms of each felt label; zeros for neutral."""
    everyone, label = np.arange(len(feelings.label)), feelings.felt_label
    own = feelings.own_intensity * (feelings.own == label)
    level = temperament.base[everyone, label] + feelings.levels.caught[everyone, label]
    found = np.stack([level, own, feelings.response[everyone, label]], 1)
    return np.where((label != NEUTRAL_INDEX)[:, None], found, 0.0)
