"""A crowd's motion state, and its part of a tick. A tick makes a new state, so a viewer may keep drawing the last."""

import math
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np

from greenroom.base import randomness, recycling
from greenroom.base.arrays import AnyArray, Bools1, Ints, Layout, Singles1, Singles2, Singles3, SmallInts1, Streams
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.base.compiling.threads import in_parallel
from greenroom.base.singles import ONE, ZERO, Single, clamp, wrap
from greenroom.base.timing import TICK
from greenroom.motion.crowd import gait
from greenroom.motion.crowd.gait import Gait

# A take is one baked performance of an emotion: each strength has several, made of different clips.
STRENGTHS, VARIANTS = (0.28, 0.55, 0.9), 4
TAKES = len(STRENGTHS) * VARIANTS
TAKE_SECONDS = 6.0
FADE = 0.8  # seconds
SMALLEST, TALLEST = 1.02, 1.22  # times the reference teenager
X, Z, HEADING, LOOK, LEG_PACE, ARM_PACE = PLACE_ROWS = range(6)  # The rows of a state's `start` and `end`.

_LATEST_START = 1.2  # Each take is entered at a different moment, so that nobody moves in unison.
_SHORTEST_HOLD = Single(1.4)  # seconds before a take gives way to a stronger or weaker one
_LONGEST_HOLD, _LAST_MOMENT = Single(TAKE_SECONDS - FADE), Single(TAKE_SECONDS - FADE - TICK)
_MIDDLING_ABOVE, _STRONG_ABOVE = Single(0.4), Single(0.68)  # intensities
_WIDEST_LOOK = Single(1.35)  # radians from the body's facing
_LOOK_RATE, _LOOK_SPEED, _LOOK_ACCELERATION = Single(0.4), Single(0.33), Single(0.14)  # a tick
_WALKS_AT, _RUNS_FROM, _RUN_RANGE = Single(0.7), Single(1.45), Single(0.8)  # the reference teenager's metres a second
_PACE_RATE, _LEG_PACE_STEP, _ARM_PACE_STEP, _INTENSITY_STEP = np.array([0.6, 0.3, 0.14, 0.12], Single)  # a tick
_TICK, _TAKE = Single(TICK), randomness.purpose("take")
_BLOCK = 16384  # people, whose arrays fit the processor's cache
_Labels: TypeAlias = Annotated[Ints, Layout("int16", 2)]
_TakeNumbers: TypeAlias = Annotated[Ints, Layout("int8", 2)]


class CrowdCues(NamedTuple):
    """What the simulation tells a crowd's motion at the end of each tick. Angles are radians about Y, in the world."""

    position: Singles2  # (n, 2), x and z in metres
    heading: Singles1  # (n,)
    look: Singles1  # (n,), where the head should face
    label: SmallInts1  # (n,), shown
    intensity: Singles1  # (n,), 0..1


class _Takes(NamedTuple):
    """See `CrowdMotionState`."""

    label: _Labels
    take: _TakeNumbers
    elapsed: Singles2
    intensity: Singles2
    age: Singles1


class CrowdMotionState(NamedTuple):
    """How everyone in a crowd moves through one tick: their place, the takes that they play and their steps."""

    scale: Singles1  # (n,), times the reference teenager
    # The rows are x and z in metres, the heading and the head's yaw from it in radians, and the pace of the legs and
    # of the arms, which is 1 for a walk and 2 for a run.
    start: Singles2  # (6, n), at the tick's start
    end: Singles2  # (6, n), at its end
    # The take that fades out, and the one that fades in:
    label: _Labels  # (2, n), the emotion
    take: _TakeNumbers  # (2, n), below TAKES
    elapsed: Singles2  # (2, n), seconds into the take, at the tick's start
    intensity: Singles2  # (3, n), 0..1: of the one that fades out, then of the other at the tick's start and end
    age: Singles1  # (n,), seconds since the fade began
    # See `Gait`.
    lifted_from: Singles3  # (3, 2 feet, n)
    aimed_at: Singles3  # (3, 2 feet, n)
    lands_at: Singles3  # (3, 2 feet, n)
    lift: Singles2  # (2 feet, n), seconds
    land: Singles2  # (2 feet, n), seconds

    def of(self, who: Ints | slice) -> "CrowdMotionState":
        """Its arrays are in C order, as kernels need."""
        arrays: tuple[AnyArray, ...] = self
        if isinstance(who, slice):
            return CrowdMotionState(*(np.ascontiguousarray(array[..., who]) for array in arrays))
        return CrowdMotionState(*(array.take(who, -1) for array in arrays))


def initial(streams: Ints, cues: CrowdCues) -> CrowdMotionState:
    count = len(streams)
    scale = randomness.between(SMALLEST, TALLEST, streams, "height").astype(np.float32)
    place = np.zeros((len(PLACE_ROWS), count), np.float32)
    (place[X], place[Z]), place[HEADING] = cues.position.T, cues.heading
    onward, entry = np.divmod(randomness.uniform(streams, "take") * VARIANTS, 1)
    take, elapsed = _strength(cues.intensity) * VARIANTS + (1 + onward.astype(int)) % VARIANTS, entry * _LATEST_START
    return CrowdMotionState(
        scale,
        place,
        place,
        label=np.tile(cues.label.astype(np.int16), (2, 1)),
        take=np.tile(take.astype(np.int8), (2, 1)),
        elapsed=np.tile(elapsed.astype(np.float32), (2, 1)),
        intensity=np.tile(cues.intensity.astype(np.float32), (3, 1)),
        age=randomness.between(FADE, TAKE_SECONDS - FADE, streams, "head start").astype(np.float32),
        **gait.initial(place, scale)._asdict(),
    )


def update(state: CrowdMotionState, streams: Ints, cues: CrowdCues, tick: int) -> CrowdMotionState:
    feet = Gait(state.lifted_from, state.aimed_at, state.lands_at, state.lift, state.land)
    takes = _Takes(state.label, state.take, state.elapsed, state.intensity, state.age)
    end, next_feet = recycling.empty_like(state.end), gait.following(feet)
    next_takes = _Takes._make(map(recycling.empty_like, takes))

    def update_blocks(first: int, stop: int) -> None:
        due = np.empty(min(stop - first, _BLOCK), bool)
        for start in range(first, stop, _BLOCK):
            block = start, min(start + _BLOCK, stop)
            _move_bodies(*block, cues, state.scale, state.start, state.end, end)
            gait.update(*block, feet, next_feet, state.end, end, state.scale)
            _play_takes(*block, takes, next_takes, cues, streams, tick, due)

    in_parallel(update_blocks, len(streams), _BLOCK)
    return CrowdMotionState(state.scale, state.end, end, *next_takes, *next_feet)


@kernel_for(CROWDS)
def _move_bodies(
    first: int, stop: int, cues: CrowdCues, scale: Singles1, earlier: Singles2, start: Singles2, end: Singles2
) -> None:
    """Fills `end`. `earlier` is the last tick's start."""
    for who in range(np.uint64(first), np.uint64(stop)):
        heading = end[HEADING, who] = start[HEADING, who] + wrap(cues.heading[who] - start[HEADING, who])
        yaw, turning = start[LOOK, who], start[LOOK, who] - earlier[LOOK, who]
        wanted = clamp(wrap(cues.look[who] - heading), -_WIDEST_LOOK, _WIDEST_LOOK)
        step = clamp(_LOOK_RATE * (wanted - yaw), -_LOOK_SPEED, _LOOK_SPEED)
        end[LOOK, who] = yaw + clamp(step, turning - _LOOK_ACCELERATION, turning + _LOOK_ACCELERATION)
    for who in range(np.uint64(first), np.uint64(stop)):
        end[X, who], end[Z, who] = cues.position[who, 0], cues.position[who, 1]
    for who in range(np.uint64(first), np.uint64(stop)):
        x, z = end[X, who] - start[X, who], end[Z, who] - start[Z, who]
        legs, arms = start[LEG_PACE, who], start[ARM_PACE, who]
        speed = Single(math.sqrt(x * x + z * z)) / (_TICK * scale[who])
        pace = clamp(speed / _WALKS_AT, ZERO, ONE) + clamp((speed - _RUNS_FROM) / _RUN_RANGE, ZERO, ONE)
        end[LEG_PACE, who] = legs + clamp(_PACE_RATE * (pace - legs), -_LEG_PACE_STEP, _LEG_PACE_STEP)
        end[ARM_PACE, who] = arms + clamp(_PACE_RATE * (pace - arms), -_ARM_PACE_STEP, _ARM_PACE_STEP)


@kernel_for(CROWDS)
def _play_takes(
    first: int, stop: int, was: _Takes, takes: _Takes, cues: CrowdCues, streams: Streams, tick: int, due: Bools1
) -> None:
    """A change waits for the fade before it to end, so the two takes always make the whole pose."""
    label, take, elapsed, intensity, age = takes
    for layer in range(len(label)):
        for at in range(stop - first):
            who = np.uint64(first + at)
            label[layer, who], take[layer, who] = was.label[layer, who], was.take[layer, who]
            elapsed[layer, who] = was.elapsed[layer, who] + _TICK
            intensity[layer, who] = was.intensity[2 * layer, who]
    for at in range(stop - first):
        who = np.uint64(first + at)
        wanted, changed = cues.intensity[who], cues.label[who] != label[1, who]
        held = age[who] = was.age[who] + _TICK
        outgrown = (_strength(wanted) != take[1, who] // VARIANTS) & (held > _SHORTEST_HOLD)
        spent = (elapsed[1, who] > _LAST_MOMENT) | (held > _LONGEST_HOLD)
        due[at] = (held >= Single(FADE)) & (changed | spent | outgrown)
        change = clamp(wanted - intensity[1, who], -_INTENSITY_STEP, _INTENSITY_STEP)
        intensity[2, who] = intensity[1, who] + (ZERO if changed else change)
    for at in range(stop - first):
        if due[at]:
            who = np.uint64(first + at)
            label[0, who], take[0, who] = label[1, who], take[1, who]
            elapsed[0, who], intensity[0, who] = elapsed[1, who], intensity[1, who]
            onward = randomness.draw(streams[who], _TAKE, tick) * (VARIANTS - 1)  # Any variant but the last.
            take[1, who] = _strength(cues.intensity[who]) * VARIANTS + (take[0, who] + 1 + int(onward)) % VARIANTS
            label[1, who], elapsed[1, who], age[who] = cues.label[who], (onward - int(onward)) * _LATEST_START, ZERO
            intensity[1, who] = intensity[2, who] = cues.intensity[who]


@compiled
def _strength(intensity: Any) -> Any:
    """The index in STRENGTHS, for one intensity or an array."""
    return 1 * (intensity > _MIDDLING_ABOVE) + (intensity > _STRONG_ABOVE)
