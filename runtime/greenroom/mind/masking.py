"""What shows through a mask (Balint and Allbeck, equation 5), in the paper's reading and in the intuitive one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.content.psychology.sociability import MaskWeight
from greenroom.content.psychology.vocabulary import Vocabulary

BARE, LEAK, PUBLISHED = range(3)
MODES = {"leak": LEAK, "published": PUBLISHED}
_HAPPINESS_WEIGHT = {LEAK: 0.3, PUBLISHED: 3.0}  # Either way, happiness is the hardest to hide.


@dataclass(frozen=True, slots=True)
class Masks:
    """The emotion that each character puts on to hide what it feels."""

    mode: Ints  # (n,), one of MODES, or BARE for no mask
    label: Ints  # (n,), the emotion that is put on
    intensity: Floats  # (n,), 0..1


def weight_table(vocabulary: Vocabulary, authored: Iterable[MaskWeight] = ()) -> Floats:
    """(modes, emotions + 1, emotions + 1): weights by felt and mask label."""
    heads = np.array([vocabulary.head(label) for label in vocabulary.names])
    table = np.ones((1 + len(MODES), len(heads), len(heads)))
    for mode, weight in _HAPPINESS_WEIGHT.items():
        table[mode, heads == vocabulary.label("happiness")] = weight
    for each in authored:
        table[:, (heads == each.felt)[:, None] & (heads == each.mask)] = each.weight
    return table


def remainder(felt: Floats, mask: Floats, weight: Floats) -> Floats:
    return np.asarray(felt - weight * mask / (1 + felt))


def show(label: Ints, intensity: Floats, masks: Masks, weights: Floats) -> tuple[Ints, Floats]:
    """The label and intensity that others see, from those that are felt."""
    left = remainder(intensity, masks.intensity, weights[masks.mode, label, masks.label])
    some_left = (left > 0) & (masks.mode != BARE)
    holds = np.where(some_left, masks.mode == PUBLISHED, masks.mode == LEAK)
    strength = np.where(some_left, left, np.where(holds, masks.intensity, intensity))
    return np.where(holds, masks.label, label), strength
