"""What each character knows of what the others show: by sight, by hearing, or from memory."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Bools1, Bools2, Column, Floats, Floats1, Floats2, Ints, Ints1, Ints2
from greenroom.base.compiling.kernels import kernel
from greenroom.base.timing import TICK
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX, Vocabulary
from greenroom.mind.emotion import NEUTRAL_BELOW, Feelings

SIGHT_METRES, EARSHOT_METRES = 15.0, 7.0
CLOSE_METRES = 1.5  # Someone so near is sensed even from behind.
MEMORY_SECONDS = 30.0  # a time constant
LOUD_FROM = 0.4  # intensity
EDGE_OF_VIEW = math.cos(math.radians(120))  # either side of the body's facing, as the head turns
_KEPT = math.exp(-TICK / MEMORY_SECONDS)
# Those that are sobbed, shouted, gasped or laughed.
_LOUD = (
    *("sadness", "fears_confirmed", "fear", "surprise"),
    *("anger", "hate", "threatening", "disgust", "joy", "gratification", "gloating"),
)


class Knowledge(NamedTuple):
    """What each character (a row) believes that each (a column) shows."""

    label: Annotated[Ints2, Column(across="characters", holds="emotions")]  # (n, n)
    intensity: Annotated[Floats2, Column(across="characters")]  # (n, n), 0..1


def loud_labels(vocabulary: Vocabulary) -> Bools:
    """(emotions + 1,). An emotion that a scene adds is as loud as its family's head."""
    built_in = Vocabulary().index
    return np.array([(label if label in built_in else vocabulary.head(label)) in _LOUD for label in vocabulary.names])


def initial(feelings: Feelings) -> Knowledge:
    count = len(feelings.label)
    return Knowledge(np.tile(feelings.label, (count, 1)), np.tile(feelings.intensity, (count, 1)))


def know_everything(knowledge: Knowledge, feelings: Feelings) -> None:
    knowledge.label[:], knowledge.intensity[:] = feelings.label, feelings.intensity


def perceive(
    knowledge: Knowledge, feelings: Feelings, loud: Bools, root: Floats, focus: Ints, speaking: Bools, visible: Bools
) -> None:
    """One tick. `root` (n, 3) is each one's x, z and facing, and `visible` (n, n) leaves out those who have left."""
    _perceive(knowledge, feelings.label, feelings.intensity, loud, root, focus, speaking, visible)


@kernel
def _perceive(
    known: Knowledge,
    label: Ints1,
    intensity: Floats1,
    loud: Bools1,
    root: Floats2,
    focus: Ints1,
    speaking: Bools1,
    visible: Bools2,
) -> None:
    for who in range(len(label)):
        ahead_x, ahead_z = math.sin(root[who, 2]), math.cos(root[who, 2])
        for other in range(len(label)):
            x, z = root[other, 0] - root[who, 0], root[other, 1] - root[who, 1]
            metres = math.sqrt(x * x + z * z)
            in_view = (focus[who] == other) | (x * ahead_x + z * ahead_z >= EDGE_OF_VIEW * metres)
            was, strength = known.label[who, other], known.intensity[who, other]
            # When a noise stops, that is heard too.
            is_noisy = (loud[label[other]] & (intensity[other] >= LOUD_FROM)) | (loud[was] & (strength >= LOUD_FROM))
            is_heard = metres <= (EARSHOT_METRES if is_noisy | speaking[other] else CLOSE_METRES)
            if other == who or (visible[who, other] and (is_heard or (in_view and metres <= SIGHT_METRES))):
                was, strength = label[other], intensity[other]
            elif visible[who, other] and strength >= NEUTRAL_BELOW:
                strength *= _KEPT
            else:
                was, strength = NEUTRAL_INDEX, 0.0
            known.label[who, other], known.intensity[who, other] = was, strength
