"""Turning to the focus: the eyes lead, the head follows, and the chest joins in for wide turns.

Each tick plans the next tenth of a second with bounded speed and acceleration, so no sequence of foci can whip a head.
"""

from dataclasses import dataclass

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Floats, column, some
from greenroom.base.timing import TICK
from greenroom.motion.easing import clamp, mix, wrap
from greenroom.motion.model import MotionCues, MotionModel

# What follows the focus. Angles are from the body's facing; SLACK is the part of the yaw left to the eyes.
HEAD_PITCH, HEAD_YAW, CHEST_YAW, SLACK, AIM = range(5)
_GAIN = np.array([4.0, 5.2, 2.6, 5.2, 3.5])
_TOP_SPEED = np.radians([70, 180, 55, 45, 130])
_SPEED_STEP = np.radians([400, 900, 250, 300, 600]) * TICK
# The head stops short of a neighbour, which keeps its face open to the audience.
_FOCUS_YAW = np.radians([0, 25, 70, 88, 110])
_HEAD_SHARE = np.radians([0, 19, 55, 57, 78])
_CHEST_SHARE = np.radians([0, 2, 17, 21, 33])
_SLACK = np.radians([0, 6, 15, 9, 9])
_WIDEST = np.radians([35, 113])
_WANDER = np.radians([[-4, -32], [13, 32]])
_EYE_STEP = np.radians(60)
_SETTLING_RATE = 0.25
_GAZE_WHILE_WALKING = 0.25


@dataclass(slots=True)
class Gaze:
    """How each character's eyes, head and chest are turning toward what it looks at."""

    turn: Floats = column()  # (n, 5) radians, at the start of this tick
    speed: Floats = column()  # (n, 5) radians a second, at its start
    next_speed: Floats = column()  # (n, 5) radians a second, at its end
    eyes: Floats = column()  # (n, 2, 2 moments) radians: pitch and yaw at the tick's start and end
    aim: Floats = column()  # (n,) radians, the yaw to the last character looked at
    regard: Floats = column(across="characters")  # (n, n, 2 moments): 0..1, how far the gaze has settled on each


def initial(motion: MotionModel) -> Gaze:
    count = len(motion.everyone)
    turn, speed, next_speed = np.zeros((3, count, 5))
    return Gaze(turn, speed, next_speed, np.zeros((count, 2, 2)), np.zeros(count), np.zeros((count, count, 2)))


def pitch_and_yaw(offsets: Floats) -> Floats:
    """Pitch (down) and yaw of directions, as (..., 2)."""
    found = np.empty((*offsets.shape[:-1], 2))
    found[..., 0] = np.arctan2(-offsets[..., 1], np.hypot(offsets[..., 0], offsets[..., 2]))
    found[..., 1] = np.arctan2(offsets[..., 0], offsets[..., 2])
    return found


def update(gaze: Gaze, motion: MotionModel, cues: MotionCues, heads: Floats, facing: Floats, walking: Floats) -> None:
    """One tick. `heads` (n, 3) are where heads would be with no clips; `walking` is 0..1."""
    watching = cues.focus != NOBODY
    target = pitch_and_yaw(heads[cues.focus] - heads)
    target[:, 1] = wrap(target[:, 1] - facing)
    if some(~watching):
        began = 2 * (cues.tick - cues.gaze_age)[:, None] + (0, 1)
        wander = mix(_WANDER[0], _WANDER[1], randomness.uniform(motion.streams[:, None], "wander", began))
        target = np.where(watching[:, None], target, wander * (motion.switches.gaze_in_force != "none"))
    target = clamp(target, -_WIDEST, _WIDEST) * (1 - (1 - _GAZE_WHILE_WALKING) * walking)[:, None]
    gaze.aim = np.where(watching, target[:, 1], gaze.aim)
    sight = gaze.eyes[..., 0] = gaze.eyes[..., 1]
    gaze.eyes[..., 1] = sight + clamp(target - sight, -_EYE_STEP, _EYE_STEP)

    wide, side = np.abs(target[:, 1]), np.sign(target[:, 1])
    wanted = np.empty_like(gaze.turn)
    wanted[:, HEAD_PITCH], wanted[:, AIM] = target[:, 0], gaze.aim
    for follower, shares in ((HEAD_YAW, _HEAD_SHARE), (CHEST_YAW, _CHEST_SHARE), (SLACK, _SLACK)):
        wanted[:, follower] = side * np.interp(wide, _FOCUS_YAW, shares)
    gaze.turn = turned(gaze, 1.0)
    gaze.speed = gaze.next_speed
    speed = clamp((wanted - gaze.turn - gaze.speed * TICK / 2) * _GAIN, -_TOP_SPEED, _TOP_SPEED)
    gaze.next_speed = gaze.speed + clamp(speed - gaze.speed, -_SPEED_STEP, _SPEED_STEP)

    before = gaze.regard[..., 0] = gaze.regard[..., 1]
    step = (cues.focus[:, None] == motion.everyone) * (1 - walking)[:, None] - before
    gaze.regard[..., 1] = before + clamp(step, -_SETTLING_RATE, _SETTLING_RATE)


def turned(gaze: Gaze, through: float) -> Floats:
    return np.asarray(gaze.turn + TICK * through * mix(gaze.speed, gaze.next_speed, through / 2))
