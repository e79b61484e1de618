"""Keeping an imported clip's body parts in step, where the composer draws each part by itself."""

import numpy as np

from greenroom.base.timing import TICK
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.planning.composition import Composition, stacks

_FADE = np.array([0.5, 0.5, 0.5, 0.7])  # Seconds, by part: brisk, so that the clip's start is seen.
_UNCUED_FADE = 1.5
_SHORTEST_PLAY, _SHORTEST_SPELL, _LONGEST_SPELL = 0.8, 4.0, 15.0


def start_in_step(composition: Composition, clip_library: ClipLibrary) -> None:
    """A scene opens with each part at its own moment, which the parts of one imported clip must share."""
    earliest = composition.began.min(1, keepdims=True)
    composition.began[:] = np.where(clip_library.imported[composition.clip], earliest, composition.began)


def keep_in_step(composition: Composition, clip_library: ClipLibrary, tick: int) -> None:
    """After the composer's draw: a clip that one part drew is taken up by its other parts, if they are free."""
    c, captures, now = composition, clip_library.captures, tick * TICK
    if captures is None:
        return
    newest = c.clip[..., -1]
    drawn = c.began[..., -1] >= now
    gesturing = now < c.gesture_ends
    for who, part in zip(*np.nonzero(drawn & clip_library.imported[newest]), strict=True):
        clip, parts = newest[who, part], np.arange(len(_FADE)) == part
        if not gesturing[who, part]:
            free = drawn[who] | (now >= c.began[who, :, 1] + c.fade[who, :, 1])
            parts |= clip_library.traits.suits[c.label[who], c.activity[who], :, clip] & free & ~gesturing[who]
            for stack in stacks(c):
                stack[who, parts & ~drawn[who], :-1] = stack[who, parts & ~drawn[who], 1:]
            drawn[who] |= parts
        loops, seconds = captures.timing.loops[clip], clip_library.traits.seconds[clip]
        if not gesturing[who, part]:
            c.due[who, parts] = now + np.clip(seconds, _SHORTEST_SPELL if loops else _SHORTEST_PLAY, _LONGEST_SPELL)
        elif not loops:
            c.due[who, parts] = c.gesture_ends[who, parts] = now + max(seconds, _SHORTEST_PLAY)
        c.clip[who, parts, -1], c.began[who, parts, -1] = clip, now
        c.fade[who, parts, -1] = _FADE[parts] * (1 if gesturing[who, part] else _UNCUED_FADE)
