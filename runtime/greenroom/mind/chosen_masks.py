"""Masks that are worn only while certain people are watching."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.content.psychology.sociability import Audience
from greenroom.mind.emotion import Feelings
from greenroom.mind.knowledge import EDGE_OF_VIEW

WATCHED_WITHIN = 6.0  # metres
LINGERS = 20  # ticks after the last watcher
_WARMTH_BELOW: dict[Audience, float] = {"everyone": -np.inf, "rivals": 0.0, "outsiders": 0.5}


def audiences(before: Sequence[Audience], warmth: Floats, responds: Bools) -> Bools:
    """(n, n): before whom each chooses to wear its mask. With no view of its own, it goes by the other's."""
    below = np.array([_WARMTH_BELOW[each] for each in before])
    return np.asarray(np.where(responds, warmth, warmth.T) < below[:, None])


def update(feelings: Feelings, audience: Bools, root: Floats, focus: Ints) -> None:
    """One tick. `root` (n, 3) is each one's x, z and facing."""
    wearer, watcher = np.nonzero(audience)
    x, z, _ = (root[wearer] - root[watcher]).T
    metres, facing = np.hypot(x, z), root[watcher, 2]
    in_view = (x * np.sin(facing) + z * np.cos(facing) >= EDGE_OF_VIEW * metres) | (focus[watcher] == wearer)
    feelings.watched_ticks[:] -= feelings.watched_ticks > 0
    feelings.watched_ticks[wearer[in_view & (metres <= WATCHED_WITHIN)]] = LINGERS
