"""Following the way in which each character walks: the style of its emotion and mood, its run, and its arms."""

import math

import numpy as np

from greenroom.base.arrays import Bools1, Floats, Floats1, Floats2, Floats3, Ints1
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.clips import gait_style as g
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, ease, look_up, mix, within, wrap
from greenroom.motion.planning.footwork import LEAD, LEFT_TO_GO, Footwork
from greenroom.motion.planning.goals import PLACED, RUN

_INTENSITIES, _SIZES = np.array([0, 0.3, 0.7, 1]), np.array([0, 0.5, 0.95, 1.1])
_STYLE_RATE = 0.25  # the share of the way that it goes in a tick
_HOLDS_ARMS_ABOVE = 0.55
_SWINGS_ABOVE, _SWINGS_BEYOND = 0.5, 0.8  # A pace, and metres to go. A step or two leaves the arms to their clip.
_SWINGING_STEP, _RUNNERS_SWINGING_STEP, _RUNNING_STEP = 0.14, 0.19, 0.25  # a tick
_RUNS_ABOVE, _MUST_RUN_ABOVE, _RUNS_ON_BY = 0.9, 1.9, 0.2  # metres a second, for the reference teenager
_MOST_TWIST, _TWIST_STEP, _BACKS_BEYOND = 78 * DEGREE, 22 * DEGREE, 97 * DEGREE
_TWISTS_FROM, _TWISTING_RAMP = 0.35, 0.5  # metres a second
_KEEPS_ITS_SIDE = 0.1  # So that travel near that angle does not swing the legs to and fro.
_BACKING_RATE = 0.5


@kernel
def update(
    footwork: Footwork,
    manners: Ints1,
    scale: Floats1,
    own_styles: Floats2,
    styles: Floats2,
    intensity: Floats1,
    mood_styles: Floats2,
    moods: Floats3,
    arms_are_busy: Bools1,
) -> None:
    """One tick. `styles` are those of the emotions that each shows, and `moods` is `Expressions`'."""
    for who in range(len(manners)):
        before, gait, pace = footwork.gait[who, 0], footwork.gait[who, 1], footwork.pace[who, 0]
        for channel in range(g.GAIT_CHANNELS):
            before[channel] = gait[channel]
        size = look_up(intensity[who], _INTENSITIES, _SIZES)
        for channel in range(g.STYLE_CHANNELS):
            wanted = own_styles[who, channel] + styles[who, channel] * size
            for octant in range(len(mood_styles)):
                wanted += mood_styles[octant, channel] * moods[who, octant, 1]
            gait[channel] = mix(gait[channel], wanted, _STYLE_RATE if pace else 1.0)

        journey, manner = footwork.journey[who], manners[who]
        speed = v.length(v.read(journey, LEAD)) / math.sqrt(scale[who])
        runs = speed > (_RUNS_ABOVE if manner == RUN else _MUST_RUN_ABOVE) - _RUNS_ON_BY * gait[g.RUNNING]
        runs &= manner in (RUN, PLACED)
        gait[g.RUNNING] = clamp(gait[g.RUNNING] + (_RUNNING_STEP if runs else -_RUNNING_STEP), 0.0, 1.0)

        is_short = 0 < journey[LEFT_TO_GO] < _SWINGS_BEYOND and not gait[g.SWINGING]
        is_held = arms_are_busy[who] or (gait[g.HOLDS_ARMS] > _HOLDS_ARMS_ABOVE and not runs)
        swings = pace > _SWINGS_ABOVE and not (is_short or is_held)
        step = _RUNNERS_SWINGING_STEP if manner == RUN else _SWINGING_STEP
        gait[g.SWINGING] = clamp(gait[g.SWINGING] + (step if swings else -step), 0.0, 1.0)
        _turn_legs(gait, wrap(math.atan2(journey[LEAD], journey[LEAD + 2]) - footwork.root[who, 2]), speed, manner)


@compiled
def _turn_legs(gait: Floats, way: float, speed: float, manner: int) -> None:
    """Side steps are slow, so someone whom a host moves sideways faster turns the legs along the line of travel."""
    backs = abs(wrap(way - gait[g.TWIST] * _KEEPS_ITS_SIDE)) > _BACKS_BEYOND
    along = within(wrap(way + math.pi) if backs else way, _MOST_TWIST)
    twist = along * ease((speed - _TWISTS_FROM) / _TWISTING_RAMP) * (manner == PLACED)
    gait[g.TWIST] += within(twist - gait[g.TWIST], _TWIST_STEP)
    backing = ease(1 - math.cos(way - gait[g.TWIST])) if speed else 0.0
    gait[g.BACKING] = mix(gait[g.BACKING], backing, _BACKING_RATE)
