"""Turning to the focus: the eyes lead, the head follows, and the chest joins in for wide turns.

Each tick plans the next tenth of a second with bounded speed and acceleration, so no sequence of foci can whip a head.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Column, Floats1, Floats2, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.body.skeleton import at
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import look_up, mix, within, wrap
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import Members, MotionCues, MotionModel
from greenroom.motion.planning.goals import Goals

# What follows the focus. Angles are from the body's facing; SLACK is the part of the yaw left to the eyes.
FOLLOWERS = 5
HEAD_PITCH, HEAD_YAW, CHEST_YAW, SLACK, AIM = range(FOLLOWERS)
_GAIN = np.array([4.0, 5.2, 2.6, 5.2, 3.5])
_TOP_SPEED = np.radians([70, 180, 55, 45, 130])
_SPEED_STEP = np.radians([400, 900, 250, 300, 600]) * TICK
# The head stops short of a neighbour, which keeps its face open to the audience.
_FOCUS_YAW = np.radians([0, 25, 70, 88, 110])
_HEAD_SHARE = np.radians([0, 19, 55, 57, 78])
_CHEST_SHARE = np.radians([0, 2, 17, 21, 33])
_SLACK = np.radians([0, 6, 15, 9, 9])
_WIDEST = np.radians([35, 113])  # pitch and yaw
_WANDER_PITCHES, _WANDER_YAWS = np.radians([[-4, 13], [-32, 32]])
_WANDER = randomness.purpose("wander")
_EYE_STEP = math.radians(60)
_SETTLING_RATE = 0.25
_GAZE_WHILE_WALKING = 0.25
# With cheated heads. By a line of sight's angle from the audience, how far the head stays turned back toward them.
_FROM_AUDIENCE, _CHEAT = np.radians([[0, 30, 60, 85, 120, 170], [0, 5, 19, 38, 38, 0]])
_MOST_SLACK, _CHEST_CHEATS = math.radians(15), 0.3
_WALKERS_YAW, _WALKERS_SHARE = np.radians([45, 110]), np.array([1.0, 0.0])  # A walker looks only at what is ahead.
_DEAD_ASTERN = math.radians(150)  # Beyond it, a head stays over the shoulder that it has turned to.


class Gaze(NamedTuple):
    """How each character's eyes, head and chest are turning toward what it looks at."""

    turn: Floats2  # (n, FOLLOWERS) radians, at the start of this tick
    speed: Floats2  # (n, FOLLOWERS) radians a second, at its start
    next_speed: Floats2  # (n, FOLLOWERS) radians a second, at its end
    eyes: Floats3  # (n, 2, 2 moments) radians: pitch and yaw at the tick's start and end
    aim: Floats1  # (n,) radians, the yaw to whoever or whatever was last looked at
    regard: Annotated[Floats3, Column(across="characters")]  # (n, n, 2 moments): 0..1, how settled the gaze is on each


def initial(motion: MotionModel) -> Gaze:
    count = len(motion.everyone)
    turn, speed, next_speed = np.zeros((3, count, FOLLOWERS))
    return Gaze(turn, speed, next_speed, np.zeros((count, 2, 2)), np.zeros(count), np.zeros((count, count, 2)))


@kernel
def update(
    gaze: Gaze, goals: Goals, members: Members, cues: MotionCues, root: Floats2, head_shift: Floats3, pace: Floats2
) -> None:
    """One tick. The last three are `Footwork`'s, after its own tick."""
    for who in range(len(root)):
        focus, walking, pitch, yaw = cues.focus[who], pace[who, 1], 0.0, 0.0
        is_aimed = focus != NOBODY or cues.tick < goals.sight_ends[who]
        if is_aimed:
            seen = resting_head(members, focus, at(root, focus), at(head_shift[focus], 1))
            seen = at(goals.sight, who) if focus == NOBODY else seen
            pitch, yaw = v.pitch_and_yaw(
                v.subtract(seen, resting_head(members, who, at(root, who), at(head_shift[who], 1)))
            )
            yaw = wrap(yaw - root[who, 2])
        elif members.gaze_wanders:
            stream, began = members.streams[who], cues.tick - cues.gaze_age[who]
            pitch = mix(_WANDER_PITCHES[0], _WANDER_PITCHES[1], randomness.draw(stream, _WANDER, 2 * began))
            yaw = mix(_WANDER_YAWS[0], _WANDER_YAWS[1], randomness.draw(stream, _WANDER, 2 * began + 1))
        kept = _GAZE_WHILE_WALKING
        if members.cheats_heads:
            kept = look_up(abs(yaw), _WALKERS_YAW, _WALKERS_SHARE) if is_aimed else kept
            if abs(yaw) > _DEAD_ASTERN and abs(gaze.turn[who, HEAD_YAW]) > _WALKERS_YAW[0]:
                yaw = math.copysign(yaw, gaze.turn[who, HEAD_YAW])
        share = 1 - (1 - kept) * walking
        target = within(pitch, _WIDEST[0]) * share, within(yaw, _WIDEST[1]) * share
        if is_aimed:
            gaze.aim[who] = target[1]
        if goals.toward[who] != NOBODY and not cues.speaking[who]:
            x, z, _ = v.subtract(at(root, goals.toward[who]), at(root, who))
            gaze.aim[who] = within(wrap(math.atan2(x, z) - root[who, 2]), _WIDEST[1])
        from_audience = wrap(root[who, 2] + target[1])
        cheat = look_up(abs(from_audience), _FROM_AUDIENCE, _CHEAT) * (1 - walking) * members.cheats_heads
        _follow(gaze, who, target, math.copysign(cheat, from_audience))
        for other in range(len(root)):
            before = gaze.regard[who, other, 0] = gaze.regard[who, other, 1]
            gaze.regard[who, other, 1] = before + within((other == focus) * (1 - walking) - before, _SETTLING_RATE)


def head_yaw_for(yaw: float) -> float:
    """How far a head turns to something at this angle from the body's facing."""
    return math.copysign(float(np.interp(abs(yaw), _FOCUS_YAW, _HEAD_SHARE)), yaw)


@compiled
def resting_head(members: Members, who: int, root: Vector, shift: Vector) -> Vector:
    """Where the head joint would be with no clips playing. `shift` is what its posture adds."""
    return root[0] + shift[0], members.head_height[who] + shift[1], root[1] + shift[2]


@compiled
def turned(gaze: Gaze, who: int, follower: int, through: float) -> float:
    speed = mix(gaze.speed[who, follower], gaze.next_speed[who, follower], through / 2)
    return float(gaze.turn[who, follower] + TICK * through * speed)


@compiled
def _follow(gaze: Gaze, who: int, target: tuple[float, float], cheat: float) -> None:
    """`cheat` is the yaw by which the head is to stop short of the target, for the audience's sake."""
    for axis in range(2):
        sight = gaze.eyes[who, axis, 0] = gaze.eyes[who, axis, 1]
        gaze.eyes[who, axis, 1] = sight + within(target[axis] - sight, _EYE_STEP)
    wide, side = abs(target[1]), math.copysign(1.0, target[1])
    head, chest = side * look_up(wide, _FOCUS_YAW, _HEAD_SHARE), side * look_up(wide, _FOCUS_YAW, _CHEST_SHARE)
    slack, short = side * look_up(wide, _FOCUS_YAW, _SLACK), target[1] - head
    # Where the head already stops short on that side, only the rest of the cheat is needed.
    extra = cheat - within(short, abs(cheat)) * (short * cheat > 0)
    head = within(head - extra, _HEAD_SHARE[-1])
    wanted = target[0], head, chest - _CHEST_CHEATS * extra, within(slack + extra, _MOST_SLACK), gaze.aim[who]
    for each in range(FOLLOWERS):
        turn = gaze.turn[who, each] = turned(gaze, who, each, 1.0)
        speed = gaze.speed[who, each] = gaze.next_speed[who, each]
        needed = within((wanted[each] - turn - speed * TICK / 2) * _GAIN[each], _TOP_SPEED[each])
        gaze.next_speed[who, each] = speed + within(needed - speed, _SPEED_STEP[each])
