"""Imported motion on the one rig: evenly spaced frames of joint rotations, where an authored clip has keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.motion.body import quaternions as q
from greenroom.motion.easing import mix, soft_cap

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


@dataclass(frozen=True, slots=True)
class Moments:
    """A moment in each of many imported clips. The arrays have the shape of the clips that were asked for."""

    before: Ints  # (...), the frame at or before it
    through: Floats  # (...), 0..1, toward the next frame
    turned: Floats  # (...), radians of heading that earlier rounds of a loop have added

    def of(self, frames: Floats) -> Floats:
        through = self.through.reshape(*self.through.shape, *[1] * (frames.ndim - 1))
        return mix(frames[self.before], frames[self.before + 1], through)


class Captures:
    """The frames of a clip library's imported clips, laid end to end.

    Its arrays over clips cover the authored ones too.
    """

    def __init__(self, names: Sequence[str], captures: Mapping[str, Capture]) -> None:
        each = list(captures.values())
        order = {name: number for number, name in enumerate(captures)}
        number = np.array([order.get(name, 0) for name in names])
        counts = np.array([len(capture.heading) for capture in each])
        # Each is (clips,): its first frame, its count of frames less one, its length and the start of its loop in
        # seconds, and the radians that one round of the loop turns.
        self._first, self._steps = (np.cumsum(counts) - counts)[number], (counts - 1)[number]
        self._seconds = np.array([capture.seconds for capture in each])[number]
        self._loop_from = np.array([capture.loop_from or 0.0 for capture in each])[number]
        self._turn = np.array([_turn_of_a_round(capture) for capture in each])[number]
        self.loops = np.array([capture.loop_from is not None for capture in each])[number]  # (clips,)
        self.moved = np.array([capture.moved for capture in each])[number]  # (clips, joints)
        # As in `Capture`, over the frames of every clip.
        self.rotations, self.places, self.heading, self.attention, self.faces, self.eyes, self.lowered = (
            np.concatenate([getattr(capture, name) for capture in each])
            for name in ("rotations", "places", "heading", "attention", "faces", "eyes", "lowered")
        )

    def at(self, clip: Ints, elapsed: Floats) -> Moments:
        seconds, loop_from, loops = self._seconds[clip], self._loop_from[clip], self.loops[clip]
        rounds = np.maximum((elapsed - loop_from) // (seconds - loop_from), 0) * loops
        moment = np.where(loops, elapsed - rounds * (seconds - loop_from), soft_cap(elapsed, seconds, _COASTING))
        frame = np.maximum(moment, 0) / seconds * self._steps[clip]
        before = np.minimum(frame.astype(int), self._steps[clip] - 1)
        return Moments(self._first[clip] + before, frame - before, rounds * self._turn[clip])


def continuous(rotations: Floats) -> Floats:
    """With no change of sign from frame to frame, which a blend would take the long way round."""
    signs = np.ones(rotations.shape[:-1], rotations.dtype)
    signs[1:] = np.cumprod(np.copysign(1, q.dot(rotations[1:], rotations[:-1])), 0)
    return np.asarray(rotations * signs[..., None])


def _turn_of_a_round(capture: Capture) -> float:
    times = np.linspace(0, capture.seconds, len(capture.heading))
    turn = capture.heading[-1] - np.interp(capture.loop_from or 0.0, times, capture.heading)
    return float(2 * np.pi * np.rint(turn / (2 * np.pi)))
