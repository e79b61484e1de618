"""Getting past other people: swerving early, giving way where there is room for only one, and never overlapping.

Places and velocities here are vectors on the floor. `walkers` is a table with a row for each character.
"""

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.base.timing import TICK
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import clamp, ease, within
from greenroom.motion.maths.vectors import Vector

# A walker's row. The first four are vectors. MOVE is this tick's velocity, and is zero until that has been decided.
PLACE, GOAL, WISH, MOVE = 0, 3, 6, 9
RADIUS, RANK, MAY_TOUCH = 12, 13, 14  # The higher rank goes first through a gap.
WALKER_FIELDS = 15

_WALL_GAP, _IN_FURNITURE = 0.2, 0.075  # From a root. Someone who is inside furniture may leave it by any way.
_NEAREST_TOUCHING, _NEAREST_SHARE = 0.2, 0.88  # Between two who are to touch, and of the usual least for the rest.
_GOAL_SLACK, _GOAL_COUNTS_WITHIN = 0.01, 1.0
_BRAKING_SECONDS = 1.5 * TICK  # A gap is closed no faster than in this time. It must be a tick at least.
_NOTICED_WITHIN, _TOUCHING_WITHIN = 3.5, 1.5
_SLIDES, _EDGING_OUT = 3, 0.6
_PASSING_WALKER, _PASSING_STANDER = 0.2, 0.05  # The gap that it likes to leave. A route has already left a wider one.
_FORESIGHT, _SOONEST = 1.8, 0.3  # seconds
_DEAD_AHEAD = 0.03  # Within this of meeting squarely, both keep to the right.
_SWERVE_GAIN, _WIDEST_SWERVE = 1.3, 1.1
_ROOM_TO_SWERVE = 0.2
_WALKS_ABOVE = 0.15  # metres a second
_GIVES_WAY_WITHIN, _CLEAR_BY = 0.65, 0.12  # gaps, ahead of the other and to the side of its path
_BACKING_SPEED, _ASIDE_SPEED = 0.7, 0.5


@compiled
def swerved(walkers: Floats, who: int, wish: Vector, free: float, wall: Vector) -> Vector:
    """The wished velocity, turned to miss those whom it would meet within `free` metres."""
    here, speed, way = v.read(walkers[who]), v.length(wish), v.unit(wish)
    left, swerve = (way[2], 0.0, -way[0]), 0.0
    for other in range(len(walkers)):
        offset = v.subtract(v.read(walkers[other]), here)
        if other == who or v.dot(offset, offset) > _NOTICED_WITHIN**2 or v.dot(offset, way) <= 0:
            continue
        theirs = v.read(walkers[other], WISH)
        closing = v.subtract(wish, theirs)
        seconds = v.dot(offset, closing) / (v.dot(closing, closing) + v.TINY)
        if 0 < seconds < _FORESIGHT and seconds * speed < free:
            miss = v.add_scaled(offset, closing, -seconds)
            gap = _PASSING_WALKER if v.length(theirs) > _WALKS_ABOVE else _PASSING_STANDER
            short = max(_least_apart(walkers, who, other) + gap - v.length(miss), 0.0)
            swerve += short / max(seconds, _SOONEST) * (1 if v.dot(miss, left) < -_DEAD_AHEAD else -1)
    swerve = within(_SWERVE_GAIN * swerve, _WIDEST_SWERVE * speed)
    to_wall = v.subtract(wall, here)
    if swerve * v.dot(to_wall, left) > 0:
        swerve *= ease((v.length(to_wall) - _WALL_GAP) / _ROOM_TO_SWERVE)
    return v.scale(v.unit(v.add_scaled(wish, left, swerve)), speed)


@compiled
def giving_way(walkers: Floats, who: int) -> tuple[bool, Vector]:
    """Whether someone of higher rank is coming the other way, and the velocity that backs out of their path."""
    here, wish = v.read(walkers[who]), v.read(walkers[who], WISH)
    found, retreat = False, v.ZERO
    for other in range(len(walkers)):
        theirs, offset = v.read(walkers[other], WISH), v.subtract(here, v.read(walkers[other]))
        if walkers[other, RANK] <= walkers[who, RANK] or v.length(theirs) < _WALKS_ABOVE:
            continue
        way, least = v.unit(theirs), walkers[who, RADIUS] + walkers[other, RADIUS]
        left = way[2], 0.0, -way[0]
        ahead, aside = v.dot(offset, way), v.dot(offset, left)
        if 0 < ahead < least + _GIVES_WAY_WITHIN and abs(aside) < least + 2 * _CLEAR_BY and v.dot(wish, offset) < 0:
            found, in_path = True, ease((least + _CLEAR_BY - abs(aside)) / _CLEAR_BY)
            retreat = v.add_scaled(retreat, left, _ASIDE_SPEED * in_path * (1 if aside >= 0 else -1))
            pressed = ease(2 * (least + _GIVES_WAY_WITHIN - ahead) / _GIVES_WAY_WITHIN)
            retreat = v.add_scaled(retreat, way, _BACKING_SPEED * in_path * pressed)
        elif v.length(offset) < least + _CLEAR_BY and v.dot(wish, offset) < 0:  # They are wedged side by side.
            found, retreat = True, v.add_scaled(retreat, v.subtract(v.unit(offset), v.unit(wish)), _ASIDE_SPEED)
    return found, v.scale(v.unit(retreat), min(v.length(retreat), _BACKING_SPEED))


@compiled
def kept_apart(walkers: Floats, who: int, move: Vector, wall: Vector) -> Vector:
    """The velocity, made to slide along whatever it would run into. Standing still is always allowed."""
    here = v.read(walkers[who])
    for slide in range(_SLIDES + 1):
        for other in range(len(walkers)):  # Its own row stands for the wall.
            offset = v.subtract(wall if other == who else v.read(walkers[other]), here)
            if v.dot(offset, offset) > _TOUCHING_WITHIN**2:
                continue
            distance, toward, fleeing = v.length(offset), v.unit(offset), 0.0
            if other != who:
                least, fleeing = _least_apart(walkers, who, other), v.dot(v.read(walkers[other], MOVE), toward)
            elif distance > _IN_FURNITURE:
                least = min(_WALL_GAP, v.length(v.subtract(v.read(walkers[who], GOAL), wall)) - _GOAL_SLACK)
            else:
                continue
            # A map's wall is bumpy, so someone who slid along it would creep in unless they were also edged out.
            slowest = -_EDGING_OUT * v.length(move) if other == who and slide == 0 else 0.0
            allowed, closing = max((distance - least) / _BRAKING_SECONDS + fleeing, slowest), v.dot(move, toward)
            if closing > allowed + v.TINY:
                # One slide can undo another, so the last round only slows it.
                move = (
                    v.add_scaled(move, toward, allowed - closing)
                    if slide < _SLIDES
                    else v.scale(move, allowed / closing)
                )
    return move


@compiled
def _least_apart(walkers: Floats, who: int, other: int) -> float:
    """Those whose goals are close together may come closer, once they are nearly there."""
    least, goal = walkers[who, RADIUS] + walkers[other, RADIUS], v.read(walkers[who], GOAL)
    if v.length(v.subtract(goal, v.read(walkers[who]))) > _GOAL_COUNTS_WITHIN:
        return float(least)
    nearest = _NEAREST_TOUCHING if walkers[who, MAY_TOUCH] else _NEAREST_SHARE * least
    return clamp(v.length(v.subtract(goal, v.read(walkers[other], GOAL))) - _GOAL_SLACK, nearest, least)
