"""A crowd's motion state, and its part of a tick. A tick makes a new state, so a viewer may keep drawing the last."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.base.timing import TICK
from greenroom.motion.crowd import gait
from greenroom.motion.crowd.gait import Gait
from greenroom.motion.easing import clamp, wrap

# A take is one baked performance of an emotion: each strength has several, made of different clips.
STRENGTHS, VARIANTS = (0.28, 0.55, 0.9), 4
TAKES = len(STRENGTHS) * VARIANTS
TAKE_SECONDS = 6.0
FADE = 0.8  # seconds
SMALLEST, TALLEST = 1.02, 1.22  # times the reference teenager

_LATEST_START = 1.2  # Each take is entered at a different moment, so that nobody moves in unison.
_SHORTEST_HOLD = 1.4  # seconds before a take gives way to a stronger or weaker one
_WIDEST_LOOK = 1.35  # radians from the body's facing
_LOOK_RATE, _LOOK_SPEED, _LOOK_ACCELERATION = 0.4, 0.33, 0.14  # a tick
_PACE_STEPS, _INTENSITY_STEP = np.array([[0.3], [0.14]], np.float32), 0.12


@dataclass(frozen=True, slots=True)
class CrowdCues:
    """What the simulation tells a crowd's motion at the end of each tick. Angles are radians about Y, in the world."""

    position: Floats  # (n, 2), x and z in metres
    heading: Floats  # (n,)
    look: Floats  # (n,), where the head should face
    label: Ints  # (n,), shown
    intensity: Floats  # (n,), 0..1


@dataclass(frozen=True, slots=True)
class CrowdMotionState:
    """How everyone in a crowd moves through one tick: their place, the takes that they play and their steps."""

    scale: Floats  # (n,), times the reference teenager
    # The rows are x and z in metres, the heading and the head's yaw from it in radians, and the pace of the legs and
    # of the arms, which is 1 for a walk and 2 for a run.
    start: Floats  # (6, n), at the tick's start
    end: Floats  # (6, n), at its end
    # The take that fades out, and the one that fades in:
    label: Ints  # (2, n), the emotion
    take: Ints  # (2, n), below TAKES
    elapsed: Floats  # (2, n), seconds into the take, at the tick's start
    intensity: Floats  # (3, n), 0..1: of the one that fades out, then of the other at the tick's start and end
    age: Floats  # (n,), seconds since the fade began
    # See `Gait`.
    lifted_from: Floats  # (3, 2 feet, n)
    aimed_at: Floats  # (3, 2 feet, n)
    lands_at: Floats  # (3, 2 feet, n)
    lift: Floats  # (2 feet, n), seconds
    land: Floats  # (2 feet, n), seconds

    def of(self, who: Ints | slice) -> "CrowdMotionState":
        return CrowdMotionState(*(getattr(self, each.name)[..., who] for each in fields(self)))

    def now(self, through: float) -> Floats:
        return np.asarray(self.start + (self.end - self.start) * through)


def initial(streams: Ints, cues: CrowdCues) -> CrowdMotionState:
    count = len(streams)
    scale = randomness.between(SMALLEST, TALLEST, streams, "height").astype(np.float32)
    place = np.zeros((6, count), np.float32)
    place[:2], place[2] = cues.position.T, cues.heading
    take, elapsed = _draw(streams, 0, cues.intensity, np.zeros(count, int))
    return CrowdMotionState(
        scale,
        place,
        place,
        label=np.tile(cues.label.astype(np.int16), (2, 1)),
        take=np.tile(take.astype(np.int8), (2, 1)),
        elapsed=np.tile(elapsed.astype(np.float32), (2, 1)),
        intensity=np.tile(cues.intensity.astype(np.float32), (3, 1)),
        age=randomness.between(FADE, TAKE_SECONDS - FADE, streams, "head start").astype(np.float32),
        **_feet(gait.initial(place, scale)),
    )


def update(state: CrowdMotionState, streams: Ints, cues: CrowdCues, tick: int) -> CrowdMotionState:
    start, end = state.end, np.empty_like(state.end)
    end[:2] = cues.position.T
    end[2] = start[2] + wrap(cues.heading.astype(np.float32) - start[2])
    turning = start[3] - state.start[3]
    wanted = clamp(wrap(cues.look.astype(np.float32) - end[2]), -_WIDEST_LOOK, _WIDEST_LOOK)
    step = clamp(_LOOK_RATE * (wanted - start[3]), -_LOOK_SPEED, _LOOK_SPEED)
    end[3] = start[3] + clamp(step, turning - _LOOK_ACCELERATION, turning + _LOOK_ACCELERATION)
    speed = np.sqrt((end[0] - start[0]) ** 2 + (end[1] - start[1]) ** 2) / (TICK * state.scale)
    pace = np.minimum(speed / 0.7, 1) + clamp((speed - 1.45) / 0.8, 0, 1)
    end[4:] = start[4:] + clamp(0.6 * (pace - start[4:]), -_PACE_STEPS, _PACE_STEPS)

    feet = Gait(state.lifted_from, state.aimed_at, state.lands_at, state.lift, state.land)
    feet = gait.update(feet, start[:3], end[:3], state.scale)
    return replace(state, start=start, end=end, **_feet(feet), **_takes(state, streams, cues, tick))


def _feet(feet: Gait) -> dict[str, AnyArray]:
    return {each.name: getattr(feet, each.name) for each in fields(feet)}


def _takes(state: CrowdMotionState, streams: Ints, cues: CrowdCues, tick: int) -> Mapping[str, AnyArray]:
    """A change waits for the fade before it to end, so the two takes always make the whole pose."""
    label, take, intensity = state.label.copy(), state.take.copy(), state.intensity.copy()
    elapsed, age = state.elapsed + TICK, state.age + TICK
    intensity[1] = intensity[2]
    changed = cues.label != label[1]
    outgrown = _strength(cues.intensity) != take[1] // VARIANTS
    spent = (elapsed[1] > TAKE_SECONDS - FADE - TICK) | (age > TAKE_SECONDS - FADE)
    who = np.flatnonzero((age >= FADE) & (changed | spent | (outgrown & (age > _SHORTEST_HOLD))))
    for stack in (label, take, elapsed, intensity):
        stack[0, who] = stack[1, who]
    label[1, who], intensity[1, who], age[who], changed[who] = cues.label[who], cues.intensity[who], 0, False
    take[1, who], elapsed[1, who] = _draw(streams[who], tick, cues.intensity[who], take[0, who])
    intensity[2] = intensity[1] + clamp(cues.intensity - intensity[1], -_INTENSITY_STEP, _INTENSITY_STEP) * ~changed
    return {"label": label, "take": take, "elapsed": elapsed, "intensity": intensity, "age": age}


def _strength(intensity: Floats) -> Ints:
    return np.asarray((intensity > 0.4).astype(np.int8) + (intensity > 0.68))


def _draw(streams: Ints, tick: int, intensity: Floats, last: Ints) -> tuple[Ints, Floats]:
    """Another take than the last, and where to enter it."""
    onward, start = np.divmod(randomness.uniform(streams, "take", tick) * (VARIANTS - (tick > 0)), 1)
    return _strength(intensity) * VARIANTS + (last + 1 + onward.astype(int)) % VARIANTS, start * _LATEST_START
