"""Where each character stands, walking to its mark, and the steps that keep its feet under it.

A foot moves only in a step, from one fixed place on the floor to the next, so it cannot slide.
"""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints, column, some
from greenroom.base.timing import TICK
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT
from greenroom.motion.easing import clamp, mix, wrap
from greenroom.motion.model import MotionModel

STEP_TICKS = 5
WALKING_SPEED = 0.88  # metres a second, for the reference teenager
_SHUFFLING_SPEED = 0.28
_SHUFFLE_WITHIN = 0.45  # A mark this near is reached without turning toward it.
_ACCELERATION = 1.5
_TURNING_SPEED, _TURNING_ACCELERATION = np.radians(100), np.radians(400)
_USUAL_STANCE = np.array([0.018, 0.0, np.radians(7)])
_SEATED_STANCE = np.array([0.01, 0.29, 0.0])
_SITTING_RATE = 1 / 14
_FOOT_REACH = 0.3
_STEP_FOR = 0.022  # A foot this far from where it should be takes a step.
_FOOT_TURN_AS_METRES = 0.12
_PERSONAL_SPACE = 0.62
_LOOK_AHEAD = 1.3
_SIDES = np.array([1.0, -1.0])


@dataclass(slots=True)
class Footwork:
    """Where each character's body and feet are, and how they move through this tick."""

    # Places are x and z in metres and a facing in radians.
    root: Floats = column()  # (n, 3), at the start of this tick
    velocity: Floats = column()  # (n, 3), per second, through this tick
    pace: Floats = column()  # (n, 2 moments), 0 standing to 1 walking, at the tick's start and end
    seated: Floats = column()  # (n, 2 moments), 0 standing to 1 sitting
    lifted_from: Floats = column()  # (n, 2 feet, 3), where the latest step began
    planted_at: Floats = column()  # (n, 2 feet, 3), where it ends
    step_began: Ints = column()  # (n, 2 feet), tick


def initial(motion: MotionModel, root: Floats, stance: Floats) -> Footwork:
    seated = (motion.seating.has_chair & (root == motion.marks).all(1)).astype(float)
    feet = _feet_for(motion, root, _seated_stance(motion, stance, seated))
    count = len(root)
    long_ago = np.full((count, 2), -2 * STEP_TICKS)
    return Footwork(
        root.copy(),
        np.zeros((count, 3)),
        np.zeros((count, 2)),
        np.stack([seated, seated], 1),
        feet,
        feet.copy(),
        long_ago,
    )


def root_at(footwork: Footwork, through: float) -> Floats:
    return np.asarray(footwork.root + footwork.velocity * (TICK * through))


def arrived(footwork: Footwork, motion: MotionModel) -> Bools:
    return np.asarray(q.length(motion.marks[:, :2] - footwork.root[:, :2]) < 0.05)


def walking(footwork: Footwork, motion: MotionModel) -> Bools:
    return np.asarray(q.length(motion.marks[:, :2] - footwork.root[:, :2]) > 2 * _SHUFFLE_WITHIN)


def update(footwork: Footwork, motion: MotionModel, tick: int, stance: Floats) -> None:
    """One tick. `stance` (n, 2 feet, 3) is what the legs clips ask for."""
    footwork.root = root_at(footwork, 1.0)
    footwork.pace[:, 0] = footwork.pace[:, 1]
    remaining = motion.marks - footwork.root
    remaining[:, 2] = wrap(remaining[:, 2])
    if some(motion.seating.has_chair) or some(footwork.seated):
        sits = motion.seating.has_chair & (np.abs(remaining).max(1) < 0.03)
        seated = footwork.seated[:, 0] = footwork.seated[:, 1]
        footwork.seated[:, 1] = clamp(seated + np.where(sits, _SITTING_RATE, -_SITTING_RATE), 0, 1)
        remaining[(seated > 0) & ~sits] = 0  # Stand up first.
        stance = _seated_stance(motion, stance, np.where(sits, footwork.seated[:, 1] > 0.1, seated > 0.75))
    ahead = footwork.root
    if some(np.abs(remaining) > 1e-6) or some(footwork.velocity) or some(footwork.pace):
        intended = _steer(footwork, motion, remaining, tick)
        # A foot lands where the body will be halfway through the time that it stands there, but not past the mark.
        travel = mix(footwork.velocity, intended, 0.55) * (1.42 * STEP_TICKS * TICK)
        travel[:, :2] *= np.minimum(q.length(remaining[:, :2]) / (q.length(travel[:, :2]) + 1e-9), 1)[:, None]
        travel[:, 2] *= 0.6
        ahead = footwork.root + travel
        stance = stance * (1 - footwork.pace[:, 1, None, None])
    _step(footwork, _feet_for(motion, ahead, stance), tick)


def _seated_stance(motion: MotionModel, stance: Floats, seated: Floats) -> Floats:
    sitting = stance * 0.5 + _SEATED_STANCE
    sitting[..., 1] += 0.65 * np.maximum(motion.anatomy.scale - 1.1, 0)[:, None]  # Long legs stretch out under a table.
    return mix(stance, sitting, seated[:, None, None])


def _feet_for(motion: MotionModel, root: Floats, stance: Floats) -> Floats:
    scale = motion.anatomy.scale[:, None]
    stance = stance + _USUAL_STANCE
    out = (motion.anatomy.rest[:, JOINT["leftFoot"], :1] + stance[..., 0]) * _SIDES * scale
    forward = stance[..., 1] * scale
    sine, cosine = np.sin(root[:, 2:]), np.cos(root[:, 2:])
    feet = np.empty_like(stance)
    feet[..., 0], feet[..., 1] = out * cosine + forward * sine, forward * cosine - out * sine
    feet[..., 2] = stance[..., 2] * _SIDES
    return np.asarray(feet + root[:, None])


def _step(footwork: Footwork, wanted: Floats, tick: int) -> None:
    error = wanted - footwork.planted_at
    astray = np.hypot(error[..., 0], error[..., 1]) + np.abs(error[..., 2]) * _FOOT_TURN_AS_METRES
    if not some(astray > _STEP_FOR):
        return
    stepping = (astray.max(1) > _STEP_FOR) & (tick - footwork.step_began.max(1) >= STEP_TICKS)
    if some(stepping):
        who = np.flatnonzero(stepping)
        just_landed = (tick - footwork.step_began[who] == STEP_TICKS) & (astray[who].min(1) > _STEP_FOR)[:, None]
        foot = (astray[who] * ~just_landed).argmax(1)
        footwork.lifted_from[who, foot] = footwork.planted_at[who, foot]
        footwork.planted_at[who, foot] = wanted[who, foot]
        footwork.step_began[who, foot] = tick


def _steer(footwork: Footwork, motion: MotionModel, remaining: Floats, tick: int) -> Floats:
    """Sets this tick's velocity, and gives the one that it is working up to."""
    root, velocity, scale = footwork.root, footwork.velocity, motion.anatomy.scale
    distance = q.length(remaining[:, :2])
    way = _around_others(root[:, :2], q.unit(remaining[:, :2]), distance)
    walking = distance > _SHUFFLE_WITHIN
    to_turn = np.where(walking, wrap(np.arctan2(way[:, 0], way[:, 1]) - root[:, 2]), remaining[:, 2])
    forward = np.stack([np.sin(root[:, 2]), np.cos(root[:, 2])], 1)
    aligned = np.maximum(q.dot(way, forward), 0) ** 2
    speed = mix(np.where(walking, 0.0, _SHUFFLING_SPEED), np.full_like(scale, WALKING_SPEED), aligned) * scale
    wanted = way * np.minimum(speed, 2.2 * distance + 0.04)[:, None]
    intended = np.column_stack([wanted, np.zeros(len(root))])
    change = way * np.minimum(q.length(wanted), _speed_limit(footwork, way, scale, tick))[:, None] - velocity[:, :2]
    velocity[:, :2] += change * np.minimum(_ACCELERATION * TICK / (q.length(change) + 1e-9), 1)[:, None]
    _follow_leading_foot(footwork, scale, tick)
    spin = clamp(4 * to_turn, -_TURNING_SPEED, _TURNING_SPEED) - velocity[:, 2]
    velocity[:, 2] += clamp(spin, -_TURNING_ACCELERATION * TICK, _TURNING_ACCELERATION * TICK)
    # The last few millimetres, and the last degree, are covered exactly.
    velocity[:, :2] = np.where((distance < 0.008)[:, None], remaining[:, :2] / TICK, velocity[:, :2])
    velocity[:, 2] = np.where(np.abs(to_turn) < 0.01, to_turn / TICK, velocity[:, 2])
    velocity[np.abs(velocity) < 1e-9] = 0
    pace = np.minimum(q.length(velocity[:, :2]) / (0.7 * WALKING_SPEED * scale), 1)
    footwork.pace[:, 1] = np.maximum(footwork.pace[:, 0] + clamp(pace - footwork.pace[:, 0], -0.15, 0.15), 0)
    intended[:, 2] = velocity[:, 2]
    return intended


def _speed_limit(footwork: Footwork, way: Floats, scale: Floats, tick: int) -> Floats:
    """The greatest speed that leaves neither foot too far behind before its next turn to step."""
    behind = q.dot(footwork.root[:, None, :2] - footwork.planted_at[..., :2], way[:, None])
    began = footwork.step_began
    wait = np.maximum(np.maximum(began + 2 * STEP_TICKS, began[:, ::-1] + STEP_TICKS) - tick, 0) + 1
    return np.asarray(np.maximum((_FOOT_REACH * scale[:, None] - behind) / (wait * TICK), 0.1).min(1))


def _follow_leading_foot(footwork: Footwork, scale: Floats, tick: int) -> None:
    """A step cannot be taken back, so a body that has changed its mind still goes after it."""
    everyone, foot = np.arange(len(scale)), footwork.step_began.argmax(1)
    offset = footwork.planted_at[everyone, foot, :2] - footwork.root[:, :2]
    lands_in = np.maximum(footwork.step_began[everyone, foot] + STEP_TICKS - 1 - tick, 1) * TICK
    needed = (q.length(offset) - _FOOT_REACH * scale) / lands_in
    short = np.maximum(needed - q.dot(footwork.velocity[:, :2], q.unit(offset)), 0) * (needed > 0)
    footwork.velocity[:, :2] += q.unit(offset) * (short * (footwork.pace[:, 0] > 0))[:, None]


def _around_others(places: Floats, way: Floats, distance: Floats) -> Floats:
    """Bend each way to pass the people who stand between here and the mark."""
    others = places - places[:, None]
    left = np.stack([way[:, 1], -way[:, 0]], 1)
    along, aside = q.dot(others, way[:, None]), q.dot(others, left[:, None])
    in_the_way = (along > 0) & (along < np.minimum(distance, _LOOK_AHEAD)[:, None])
    swerve = np.maximum(_PERSONAL_SPACE - np.abs(aside), 0) * in_the_way / np.maximum(along, 0.25)
    return q.unit(way + left * 1.2 * np.tanh((2 * swerve * np.where(aside >= 0, -1, 1)).sum(1, keepdims=True)))
