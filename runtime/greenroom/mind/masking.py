"""What shows through a mask (Balint and Allbeck, equation 5), in the paper's reading and in the intuitive one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from greenroom.base.arrays import Floats, Floats1, Floats3, Ints, Ints1
from greenroom.base.compiling.kernels import compiled, kernel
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


@compiled
def remainder(felt: Any, mask: Any, weight: float) -> Any:
    """Equation 5. A crowd's 32-bit intensities stay so in the divisor."""
    return felt - weight * mask / (np.float32(1) + felt)


@compiled
def seen(label: int, intensity: float, mode: int, mask: int, mask_intensity: float, weight: float) -> tuple[int, float]:
    """The label and intensity that others see of one person."""
    left = remainder(intensity, mask_intensity, weight)
    some_left = (left > 0) & (mode != BARE)
    holds = mode == (PUBLISHED if some_left else LEAK)
    return (mask if holds else label), (left if some_left else mask_intensity if holds else intensity)


def show(label: Ints, intensity: Floats, masks: Masks, weights: Floats) -> tuple[Ints, Floats]:
    """The label and intensity that others see, from those that are felt."""
    shown, strength = label.astype(np.int64), intensity.astype(float)
    modes, labels = masks.mode.astype(np.int64), masks.label.astype(np.int64)
    _show(shown, strength, modes, labels, masks.intensity.astype(float), weights)
    return shown, strength


@kernel
def _show(label: Ints1, intensity: Floats1, modes: Ints1, masks: Ints1, strengths: Floats1, weights: Floats3) -> None:
    for who in range(len(label)):
        weight = weights[modes[who], label[who], masks[who]]
        label[who], intensity[who] = seen(label[who], intensity[who], modes[who], masks[who], strengths[who], weight)
