"""Single poses of a hand, fitted to a build, and laying one over what the clips ask of that hand."""

from functools import lru_cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.clips import Clip, Key
from greenroom.content.animation.hands import Hand, hand_presets
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import LEFT
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.pose.hand_blending import blend_hands


@lru_cache(maxsize=512)
def fitted(hand: Hand, age: str, build: str) -> Floats:
    """(HAND_CHANNELS,)."""
    keys = h.read_keys([Clip(part="arms", seconds=1, keys=(Key(time=0, both=hand),))])
    return np.asarray(h.fit(keys, physique(age, build))[0, LEFT])


def lay_over(hand: Floats, pose: Floats, share: float) -> None:
    """As clips cross-fade, so a hand goes round the body and not through it."""
    if share >= 1:
        hand[:] = pose
    elif share > 0:
        layers, blended = np.empty((1, 2, 2, h.HAND_CHANNELS)), np.empty((1, 2, h.HAND_CHANNELS))
        layers[0, 0], layers[0, 1] = hand, pose
        blend_hands(layers, np.array([[1 - share, share]]), blended)
        hand[:] = blended[0, LEFT]


def shape_fingers(hand: Floats, name: str, share: float) -> None:
    shape = hand_presets().shapes[name]
    hand[h.THUMB_CURL :] += ((*shape.curl, shape.spread) - hand[h.THUMB_CURL :]) * share
