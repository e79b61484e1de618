"""A tableau's walk to a mark: which way to go, how fast, and when to turn. The released trace records its path."""

import math

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import LEFT, RIGHT
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, mix, within, wrap
from greenroom.motion.maths.vectors import Vector

WALKING_SPEED = 0.88  # metres a second, for the reference teenager
STEP_TICKS = 5

_SHUFFLING_SPEED = 0.28
_SHUFFLE_WITHIN = 0.45  # A mark this near is reached without turning toward it.
_SPEED_PER_METRE_LEFT, _LAST_SPEED = 2.2, 0.04  # A walker slows as it arrives.
_ACCELERATION = 1.5
_TURNING_GAIN, _TURNING_SPEED, _TURNING_ACCELERATION = 4.0, 100 * DEGREE, 400 * DEGREE
_LAST_METRES, _LAST_RADIANS = 0.008, 0.01  # These are covered exactly, in one tick.
_STILL = 1e-9
_PERSONAL_SPACE, _LOOK_AHEAD, _NEAREST_AHEAD = 0.62, 1.3, 0.25
_SWERVE_GAIN, _WIDEST_SWERVE = 2.0, 1.2
_FULL_PACE, _PACE_STEP = 0.7 * WALKING_SPEED, 0.15
# A foot lands where the body will be halfway through the time that it stands there.
_LEAD_SECONDS, _LEAD_BY_INTENT, _LEAD_OF_TURN = 1.42 * STEP_TICKS * TICK, 0.55, 0.6
_FOOT_REACH, _SLOWEST = 0.3, 0.1


@compiled
def is_walking(root: Floats, mark: Floats) -> bool:
    return v.flat_length(mark[0] - root[0], mark[1] - root[1]) > 2 * _SHUFFLE_WITHIN


@compiled
def on_floor(place: Floats) -> Vector:
    """From x, z and a facing."""
    return place[0], 0.0, place[1]


@compiled
def way_to(roots: Floats, who: int, mark: Floats, remaining: Vector) -> Vector:
    """The unit way to the mark, bent to pass the people who stand between here and there."""
    here = on_floor(roots[who])
    to_mark = v.subtract(on_floor(mark), here) if remaining[0] or remaining[1] else v.ZERO
    way, swerve = v.unit(to_mark), 0.0
    left, farthest = (way[2], 0.0, -way[0]), min(v.length(to_mark), _LOOK_AHEAD)
    for other in range(len(roots)):
        offset = v.subtract(on_floor(roots[other]), here)
        along, aside = v.dot(offset, way), v.dot(offset, left)
        if 0 < along < farthest:
            swerve += max(_PERSONAL_SPACE - abs(aside), 0.0) / max(along, _NEAREST_AHEAD) * (-1 if aside >= 0 else 1)
    return v.unit(v.add_scaled(way, left, _WIDEST_SWERVE * math.tanh(_SWERVE_GAIN * swerve)))


@compiled
def accelerated(velocity: Vector, wanted: Vector, acceleration: float) -> Vector:
    change = v.subtract(wanted, velocity)
    return v.add_scaled(velocity, change, min(acceleration * TICK / (v.length(change) + _STILL), 1.0))


@compiled
def walk(
    root: Floats,
    velocity: Floats,
    pace: Floats,
    planted: Floats,
    began: Floats,
    way: Vector,
    remaining: Vector,
    scale: float,
    tick: int,
) -> Vector:
    """It sets this tick's velocity and pace, and gives how far ahead of the body the next foot should land.

    The arrays are one character's rows of `Footwork`.
    """
    distance, here, facing = v.flat_length(remaining[0], remaining[1]), on_floor(root), root[2]
    speed = limited = _wanted_speed(way, distance, facing, scale)
    for side in range(2):  # Neither foot may be left too far behind before its next turn to step.
        behind = v.dot(v.subtract(here, on_floor(planted[side])), way)
        wait = max(began[side] + 2 * STEP_TICKS - tick, began[1 - side] + STEP_TICKS - tick, 0.0) + 1
        limited = min(limited, max((_FOOT_REACH * scale - behind) / (wait * TICK), _SLOWEST))
    moving = accelerated(on_floor(velocity), v.scale(way, limited), _ACCELERATION)
    if pace[0] > 0:  # A step cannot be taken back, so a body that has changed its mind still goes after it.
        foot = RIGHT if began[RIGHT] > began[LEFT] else LEFT
        offset = v.subtract(on_floor(planted[foot]), here)
        needed = (v.length(offset) - _FOOT_REACH * scale) / (max(began[foot] + STEP_TICKS - 1 - tick, 1.0) * TICK)
        if needed > 0:
            moving = v.add_scaled(moving, v.unit(offset), max(needed - v.dot(moving, v.unit(offset)), 0.0))
    _set_velocity(velocity, moving, way, remaining, facing)
    full = min(v.length(on_floor(velocity)) / (_FULL_PACE * scale), 1.0)
    pace[1] = max(pace[0] + within(full - pace[0], _PACE_STEP), 0.0)
    lead = v.scale(v.mix(on_floor(velocity), v.scale(way, speed), _LEAD_BY_INTENT), _LEAD_SECONDS)
    lead = v.scale(lead, min(distance / (v.length(lead) + _STILL), 1.0))  # It lands no farther than the mark.
    return lead[0], lead[2], velocity[2] * _LEAD_SECONDS * _LEAD_OF_TURN


@compiled
def _wanted_speed(way: Vector, distance: float, facing: float, scale: float) -> float:
    """A walker turns toward its way before it speeds up."""
    aligned = max(way[0] * math.sin(facing) + way[2] * math.cos(facing), 0.0) ** 2
    speed = mix(0.0 if distance > _SHUFFLE_WITHIN else _SHUFFLING_SPEED, WALKING_SPEED, aligned) * scale
    return min(speed, _SPEED_PER_METRE_LEFT * distance + _LAST_SPEED)


@compiled
def _set_velocity(velocity: Floats, moving: Vector, way: Vector, remaining: Vector, facing: float) -> None:
    """It also turns the body. `velocity` and `remaining` hold x, z and a facing."""
    distance, to_turn = v.flat_length(remaining[0], remaining[1]), remaining[2]
    if distance > _SHUFFLE_WITHIN:
        to_turn = wrap(math.atan2(way[0], way[2]) - facing)
    spin = within(_TURNING_GAIN * to_turn, _TURNING_SPEED) - velocity[2]
    spin = velocity[2] + within(spin, _TURNING_ACCELERATION * TICK)
    arriving = distance < _LAST_METRES
    velocity[0], velocity[1] = (remaining[0] / TICK, remaining[1] / TICK) if arriving else (moving[0], moving[2])
    velocity[2] = to_turn / TICK if abs(to_turn) < _LAST_RADIANS else spin
    for axis in range(3):
        if abs(velocity[axis]) < _STILL:
            velocity[axis] = 0
