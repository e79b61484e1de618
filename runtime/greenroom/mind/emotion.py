"""What each character feels and shows: level + own + response to its focus (Zhang et al. 2009, equation 1), masked.

docs/models/attention-and-emotion.md gives the reason for each departure from the paper.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Bools, Floats, Ints, column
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
    masking: bool = True


@dataclass(slots=True)
class Feelings:
    """What each character feels and shows now, and the terms that add up to it."""

    own: Ints = column(holds="emotions")  # (n,), the label that an event gave it
    own_intensity: Floats = column()  # (n,), 0..1
    own_ticks: Ints = column()  # (n,), ticks until it ends
    response: Floats = column(across="emotions")  # (n, emotions), -1..1, to whom it is looking at
    felt: Floats = column(across="emotions")  # (n, emotions), 0..1
    felt_label: Ints = column(holds="emotions")  # (n,), the label that it feels most
    label_age: Ints = column()  # (n,), ticks since that changed
    felt_intensity: Floats = column()  # (n,), 0..1, of that label
    label: Ints = column(holds="emotions")  # (n,), the label that it shows
    intensity: Floats = column()  # (n,), 0..1, as shown
    mask_given: Bools = column()  # (n,), whether an event has replaced the authored mask with this one:
    mask_mode: Ints = column(choices=1 + len(masking.MODES))  # (n,), masking.BARE or one of masking.MODES
    mask_label: Ints = column(holds="emotions")  # (n,)
    mask_intensity: Floats = column()  # (n,), 0..1
    levels: Levels = column()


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
        levels=levels.initial(temperament.base),
    )
    _choose_label(feelings, np.ones(count, bool))
    _show(feelings, temperament)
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
    return Masks(
        np.where(given, feelings.mask_mode, authored.mode) * temperament.masking,
        np.where(given, feelings.mask_label, authored.label),
        np.where(given, feelings.mask_intensity, authored.intensity),
    )


def update(
    feelings: Feelings,
    temperament: Temperament,
    focus: Ints,
    fresh: Bools,
    adjust_response: Callable[[Floats, Ints, Ints, Floats], Floats] | None = None,
) -> None:
    """One tick. `fresh` marks those whose own emotion was just set. Others are seen as they were last tick.

    `adjust_response` adjusts what each response (n, emotions) moves toward, given each focus and what it shows.
    """
    everyone = np.arange(len(focus))
    matrix = temperament.matrix_of[everyone, focus] * (focus != NOBODY)
    target = temperament.matrices[matrix, feelings.label[focus]] * feelings.intensity[focus, None]
    if adjust_response:
        target = adjust_response(target, focus, feelings.label[focus], feelings.intensity[focus])
    feelings.response += RESPONSE_RATE * (target - feelings.response)
    feelings.response[np.abs(feelings.response) < _NEGLIGIBLE] = 0

    lasting = (feelings.own_ticks > 0) & (feelings.own != NEUTRAL_INDEX)
    feelings.own_ticks -= lasting
    feelings.own[~lasting] = NEUTRAL_INDEX
    feelings.own_intensity *= lasting

    total = temperament.base + feelings.levels.caught + feelings.response
    total[everyone, feelings.own] += feelings.own_intensity
    feelings.felt = np.minimum(np.maximum(total, 0), 1)
    _choose_label(feelings, fresh)
    _show(feelings, temperament)


def _choose_label(feelings: Feelings, fresh: Bools) -> None:
    everyone = np.arange(len(fresh))
    felt, label = feelings.felt, feelings.felt_label
    strength = felt.max(1)
    own_is_strongest = (feelings.own != NEUTRAL_INDEX) & (felt[everyone, feelings.own] == strength)
    strongest = np.where(own_is_strongest, feelings.own, felt.argmax(1))
    strongest[strength < NEUTRAL_BELOW] = NEUTRAL_INDEX
    current = felt[everyone, label] * (label != NEUTRAL_INDEX)
    outdone = (strength - current > SWITCH_MARGIN) | (current < NEUTRAL_BELOW)
    switching = (strongest != label) & (fresh | (outdone & (feelings.label_age >= HOLD_TICKS)))
    label[switching] = strongest[switching]
    feelings.label_age = feelings.label_age * ~switching + 1
    feelings.felt_intensity = felt[everyone, label] * (label != NEUTRAL_INDEX)


def _show(feelings: Feelings, temperament: Temperament) -> None:
    felt = feelings.felt_label.copy(), feelings.felt_intensity.copy()
    if np.count_nonzero(feelings.mask_mode) or np.count_nonzero(temperament.masks.mode):
        felt = masking.show(*felt, masks_worn(feelings, temperament), temperament.mask_weights)
    feelings.label, feelings.intensity = felt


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
