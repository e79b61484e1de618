"""Imported motion on the one rig: evenly spaced frames of joint rotations, where an authored clip has keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools, Bools1, Bools2, Floats, Floats1, Ints1, Singles2, Singles3
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body import quaternions as q
from greenroom.motion.maths.ramps import soft_cap

_COASTING = 0.12  # A clip that does not loop slows to a stop over its last moments.


@dataclass(frozen=True, slots=True, eq=False)
class Capture:
    """One imported clip, as frames of motion on the rig.

    Lengths are the reference teenager's. The body's turn is in `heading`, and taken out of everything else.
    """

    seconds: float
    loop_from: float | None  # The last frame is the same as this moment's.
    rotations: Floats  # (frames, joints, 4), with no flips of sign; against the parent, or for hips and legs the floor
    places: Floats  # (frames, 3, 3): midway between the hip sockets, then each ankle, with its sole's height for Y
    heading: Floats  # (frames,), radians about Y, with no jumps of a whole turn
    attention: Floats  # (frames,), 1 where the head faces the front and can follow a gaze, down to 0
    faces: Floats  # (frames, FACE_CHANNELS), added to the expression
    eyes: Floats  # (frames, 3): left and up as shares of the eyes' limits, then 1; all 0 to leave the eyes alone
    lowered: Floats  # (frames, 2 hands), 1 where it is too low to clear a table, changing slowly
    moved: Bools  # (joints,); the others keep their authored pose. With none, it is a clip of the head alone


class Timing(NamedTuple):
    """Where each clip of a library lies among the frames of `Captures`. An authored clip has the first import's row."""

    first: Ints1  # (clips,), a frame
    steps: Ints1  # (clips,), its count of frames less one
    seconds: Floats1  # (clips,)
    loops: Bools1  # (clips,)
    loop_from: Floats1  # (clips,), seconds
    turn: Floats1  # (clips,), radians that one round of the loop turns
    heading: Floats1  # (frames,), as in `Capture`


class Captures(NamedTuple):
    """The frames of a clip library's imported clips, laid end to end. The fields are as in `Capture`."""

    timing: Timing
    moved: Bools2  # (clips, joints)
    rotations: Singles3
    places: Singles3
    attention: Singles2  # (frames, 1)
    faces: Singles2
    eyes: Singles2
    lowered: Singles2


def captures_of(names: Sequence[str], captures: Mapping[str, Capture]) -> Captures:
    each = list(captures.values())
    order = {name: number for number, name in enumerate(captures)}
    number = np.array([order.get(name, 0) for name in names])
    counts = np.array([len(capture.heading) for capture in each])

    def joined(name: str) -> Floats:
        return np.ascontiguousarray(np.concatenate([getattr(capture, name) for capture in each], dtype=np.float32))

    timing = Timing(
        first=(np.cumsum(counts) - counts)[number],
        steps=(counts - 1)[number],
        seconds=np.array([capture.seconds for capture in each], float)[number],
        loops=np.array([capture.loop_from is not None for capture in each])[number],
        loop_from=np.array([capture.loop_from or 0.0 for capture in each], float)[number],
        turn=np.array([_turn_of_a_round(capture) for capture in each])[number],
        heading=np.concatenate([capture.heading for capture in each], dtype=float),
    )
    return Captures(
        timing,
        moved=np.array([capture.moved for capture in each])[number],
        attention=joined("attention").reshape(-1, 1),
        **{name: joined(name) for name in ("rotations", "places", "faces", "eyes", "lowered")},
    )


@compiled
def moment_in(timing: Timing, clip: int, elapsed: float) -> tuple[int, float, float]:
    """The frame that a clip last passed, its progress toward the next, and its heading with that of earlier rounds."""
    seconds, loop_from, steps = timing.seconds[clip], timing.loop_from[clip], timing.steps[clip]
    rounds, moment = 0.0, soft_cap(elapsed, seconds, _COASTING)
    if timing.loops[clip]:
        rounds = max((elapsed - loop_from) // (seconds - loop_from), 0.0)
        moment = elapsed - rounds * (seconds - loop_from)
    place = min(moment / seconds, 1.0) * steps if moment > 0 else 0.0
    step = min(int(place), steps - 1)
    frame, through = timing.first[clip] + step, place - step
    heading = timing.heading[frame] + (timing.heading[frame + 1] - timing.heading[frame]) * through
    return frame, through, heading + rounds * timing.turn[clip]


def continuous(rotations: Floats) -> Floats:
    """With no change of sign from frame to frame, which a blend would take the long way round."""
    signs = np.ones(rotations.shape[:-1], rotations.dtype)
    signs[1:] = np.cumprod(np.copysign(1, q.dot(rotations[1:], rotations[:-1])), 0)
    return np.asarray(rotations * signs[..., None])


def _turn_of_a_round(capture: Capture) -> float:
    times = np.linspace(0, capture.seconds, len(capture.heading))
    turn = capture.heading[-1] - np.interp(capture.loop_from or 0.0, times, capture.heading)
    return float(2 * np.pi * np.rint(turn / (2 * np.pi)))
