"""The part of a tick that moves bodies over the floor, in order. While everyone stays, only its first step runs."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICK
from greenroom.motion.clips import gait_style
from greenroom.motion.model import MotionCues, MotionModel
from greenroom.motion.planning import footwork, gait, strides, travel
from greenroom.motion.planning.avoidance import WALKER_FIELDS
from greenroom.motion.planning.composition import ARMS, Composition
from greenroom.motion.planning.footwork import Footwork
from greenroom.motion.planning.goals import Goals


def update(
    steps: Footwork, goals: Goals, motion: MotionModel, composition: Composition, moods: Floats, cues: MotionCues
) -> None:
    """`moods` is `Expressions`'."""
    members, count, tick = motion.members, len(motion.everyone), cues.tick
    stances, travelling = np.empty((count, 2, 3)), np.empty(count, bool)
    asked = motion.clip_library.traits.stance
    if not footwork.update(steps, goals, members, composition, asked, tick, stances, travelling):
        return
    styles, scale = motion.gait_styles.take(cues.label, 0), members.scale
    arms_are_busy = cues.speaking | (composition.gesture_ends[:, ARMS] > tick * TICK) | members.is_limited
    own, by_mood = motion.own_gaits, gait_style.mood_styles()
    gait.update(steps, goals.manner, scale, own, styles, cues.intensity, by_mood, moods, arms_are_busy)
    travel.update(steps, goals, scale, motion.radius, travelling, np.empty((count, WALKER_FIELDS)))
    strides.update(steps, goals.place, scale, members.half_stance, travelling, stances, tick)
