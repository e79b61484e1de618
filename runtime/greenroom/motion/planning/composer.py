"""Deciding when each part of a body takes a new clip (Zhang et al. 2009, Figure 10). `clip_choice` says which."""

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Bools, Bools1, Bools2, Floats, Floats1, Floats2
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.clips.clip_library import LISTENING, SILENT, SPEAKING, WALKING
from greenroom.motion.maths.ramps import DEGREE, within
from greenroom.motion.model import Members, MotionCues, MotionModel
from greenroom.motion.planning import clip_choice
from greenroom.motion.planning.composition import (
    ARMS,
    HEAD,
    LAYERS,
    NEWEST,
    NO_CLIP,
    PART_COUNT,
    SAME_LABEL,
    Composition,
    stacks,
)
from greenroom.motion.planning.steering import is_walking

_HEAD_START, _FIRST_CLIPS_LINGER = (1.5, 3.0), 1.0  # seconds
_REDRAW_ON_CHANGE_OF = 0.22  # intensity
_SIZE_STEP = 0.12  # a tick
_WIDE_AIM = 30 * DEGREE
_GESTURES_OUTLAST_SPEECH = 0.6  # seconds


def initial(motion: MotionModel, cues: MotionCues, walking: Bools) -> Composition:
    count = len(motion.everyone)
    layers, parts = (count, PART_COUNT, LAYERS), (count, PART_COUNT)
    composition = Composition(
        clip=np.full(layers, NO_CLIP),
        began=np.zeros(layers),
        fade=np.ones(layers),
        tempo=np.ones(layers),
        mirrored=np.zeros(layers, bool),
        size=np.ones(layers),
        size_before=np.ones(layers),
        due=np.zeros(parts),
        urgent=np.zeros(parts, bool),
        requested=np.full(parts, NO_CLIP),
        requested_seconds=np.zeros(parts),
        gesture_ends=np.full(parts, -1.0),
        label=cues.label.copy(),
        other_label=np.full(parts, SAME_LABEL),
        intensity=cues.intensity.copy(),
        activity=np.where(walking, WALKING, SILENT),
        felt_at=np.full(count, -clip_choice.FEELING_BEFORE_TALK),
    )
    clip_choice.draw(composition, motion, cues, np.ones(parts, bool), np.zeros(count))
    # A scene opens on clips that are already under way.
    head_start = randomness.between(*_HEAD_START, motion.streams[:, None], "head start", np.arange(PART_COUNT))
    composition.began[:] -= head_start[..., None]
    composition.due[:] -= head_start - _FIRST_CLIPS_LINGER
    for stack in stacks(composition):
        stack[:] = stack[..., -1:]
    return composition


def request(composition: Composition, motion: MotionModel, character: int, clip: int, seconds: float = 0.0) -> None:
    """With no `seconds`, it plays once."""
    composition.requested_seconds[character, motion.clip_library.covers[clip]] = seconds
    composition.requested[character, motion.clip_library.covers[clip]] = clip


def update(
    composition: Composition, motion: MotionModel, cues: MotionCues, aim: Floats, root: Floats, goal: Floats
) -> None:
    """One tick. `aim` is each character's yaw toward whom its gestures are for, `root` is where it stands, and
    `goal` where it is going.
    """
    library, drawing = motion.clip_library, np.empty(composition.due.shape, bool)
    sided, together = library.traits.sided, bool(library.captures)
    if _find_due(composition, motion.members, cues, sided, together, aim, root, goal, drawing):
        clip_choice.draw(composition, motion, cues, drawing, aim)


@kernel
def _find_due(
    c: Composition,
    members: Members,
    cues: MotionCues,
    sided: Bools1,
    parts_begin_together: bool,
    aim: Floats1,
    root: Floats2,
    goal: Floats2,
    drawing: Bools2,
) -> bool:
    """It marks the parts that draw a clip now, and says whether any does."""
    now, any_draws = cues.tick * TICK, False
    for who in range(len(root)):
        _notice_feeling(c, who, cues, sided, aim[who])
        activity = WALKING if is_walking(root[who], goal[who]) else SILENT
        if not members.is_limited:
            if cues.speaking[who]:
                activity = SPEAKING
            elif activity == SILENT and cues.focus[who] != NOBODY and cues.speaking[cues.focus[who]]:
                activity = LISTENING
        _take_up(c, who, activity, now)

        gesture_waits = False
        for part in range(PART_COUNT):
            size = clip_choice.size_for(cues.part_label[who, part], cues.part_intensity[who, part], members)
            for layer in range(LAYERS):
                c.size_before[who, part, layer] = c.size[who, part, layer]
            gesturing, asked = now < c.gesture_ends[who, part], c.requested[who, part] != NO_CLIP
            if not (gesturing or c.urgent[who, part]):
                c.size[who, part, NEWEST] += within(size - c.size[who, part, NEWEST], _SIZE_STEP)
            # With limited animation, one clip serves for as long as its emotion lasts.
            due = now >= c.due[who, part] and (not members.is_limited or c.gesture_ends[who, part] >= 0)
            oldest_is_covered = now >= c.began[who, part, 1] + c.fade[who, part, 1]
            drawing[who, part] = oldest_is_covered and (asked or (not gesturing and (due or c.urgent[who, part])))
            gesture_waits |= parts_begin_together and asked and not oldest_is_covered
        for part in range(PART_COUNT):
            drawing[who, part] &= not (gesture_waits and c.requested[who, part] != NO_CLIP)
            any_draws |= drawing[who, part]
    return any_draws


@compiled
def _notice_feeling(c: Composition, who: int, cues: MotionCues, sided: Bools, aim: float) -> None:
    label, before = cues.label[who], c.label[who]
    if label != before or cues.fresh[who]:
        c.label[who], c.felt_at[who] = label, cues.tick * TICK
    for part in range(PART_COUNT):
        now, was = cues.part_label[who, part], c.other_label[who, part]
        c.urgent[who, part] |= cues.fresh[who] | (now != (before if was == SAME_LABEL else was))
        c.other_label[who, part] = SAME_LABEL if now == label else now
        if sided[c.clip[who, part, NEWEST]] and (aim if c.mirrored[who, part, NEWEST] else -aim) > _WIDE_AIM:
            c.urgent[who, part] = True
    if abs(cues.part_intensity[who, ARMS] - c.intensity[who]) > _REDRAW_ON_CHANGE_OF:
        c.urgent[who, ARMS] = True


@compiled
def _take_up(c: Composition, who: int, activity: int, now: float) -> None:
    if activity == c.activity[who]:
        return
    if c.activity[who] == SPEAKING:
        c.due[who, ARMS] = min(c.due[who, ARMS], now + _GESTURES_OUTLAST_SPEECH)
    if activity == LISTENING:
        c.due[who, HEAD] -= clip_choice.SHORTEST[HEAD]
    elif activity != SILENT:
        c.urgent[who, ARMS] = True
    c.activity[who] = activity
