"""The second emotion, which shows beside the strongest."""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import Column, Floats1, Ints1, some
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.mind.emotion import SWITCH_MARGIN, Feelings, Temperament

SHOWS_FROM, SHOWS_FROM_SHARE = 0.2, 0.35  # It must reach this intensity, and this share of the strongest's.
UPDATED_EVERY = 5  # ticks, and whenever the strongest emotion changes


class Blends(NamedTuple):
    """The second emotion that each character feels, if that is strong enough to show."""

    label: Annotated[Ints1, Column(holds="emotions")]  # (n,), or neutral for none
    intensity: Floats1  # (n,), 0..1


def initial(count: int) -> Blends:
    return Blends(np.full(count, NEUTRAL_INDEX), np.zeros(count))


def update(blends: Blends, feelings: Feelings, temperament: Temperament) -> None:
    """It is of another family than the first. A base emotion is left out, or the cheerful would smile at all grief."""
    if not (some(feelings.felt_intensity) or some(blends.intensity)):
        return
    stirred, families = feelings.felt - temperament.base, temperament.families
    candidates = stirred >= SHOWS_FROM - SWITCH_MARGIN
    candidates &= families[:-1] != families.take(feelings.felt_label)[:, None]
    if not (some(candidates) or some(blends.intensity)):
        return
    everyone = np.arange(len(stirred))
    strength = stirred * candidates
    strength[everyone, blends.label] += SWITCH_MARGIN * (blends.label != NEUTRAL_INDEX)  # so that it does not flicker
    label = strength.argmax(1)
    least = np.maximum(SHOWS_FROM, SHOWS_FROM_SHARE * feelings.felt_intensity)
    shows = (strength[everyone, label] >= least) & (feelings.felt_label != NEUTRAL_INDEX)
    blends.label[:], blends.intensity[:] = np.where(shows, label, NEUTRAL_INDEX), stirred[everyone, label] * shows
