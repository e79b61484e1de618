"""Putting set faces and gazes in place of what emotion, attention and idle movement would show."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.faces import FACE, FACE_CHANNELS
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.eye_ranges import EYE_LIMITS
from greenroom.motion.body.rig import EYES, HEAD, NECK, UPPER_CHEST
from greenroom.motion.body.skeleton import Skeletons
from greenroom.motion.body.unit_levels import UNITS, face_with
from greenroom.motion.clips import channels as c
from greenroom.motion.maths.ramps import ease
from greenroom.motion.planning.gaze import CHEST_YAW
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.head import NECK_SHARE

_TAKING_OVER, HANDING_BACK = 0.1, 0.3  # seconds in which the character's own face goes, and comes back
_ROUNDING = 1e-9  # seconds
_MOVED_UNASKED = [FACE[name] for name in ("brow_inner", "brow_outer", "lid_upper")]  # by speech's beats and by gaze
_GAZE = [FACE["gaze_y"], FACE["gaze_x"]]


class Timing(NamedTuple):
    """The stage seconds at which something starts, reaches its apex, leaves it and ends. The last two may be inf."""

    start: float
    ready: float
    relax: float
    end: float

    def amount(self, time: float) -> float:
        """It rises and falls in straight lines."""
        return _ramp(time, self.start, self.ready) * (1 - _ramp(time, self.relax, self.end))

    def control(self, time: float) -> float:
        """How far it has the face to itself, which is wholly while it rises and falls."""
        taken = _ramp(time, self.start, min(self.start + _TAKING_OVER, self.ready))
        return taken * (1 - _ramp(time, self.end, self.end + HANDING_BACK))


class EmotionLayer(NamedTuple):
    """An emotion's face, in place of the character's own."""

    timing: Timing
    face: Floats  # (FACE_CHANNELS,)


class UnitsLayer(NamedTuple):
    """Some action units."""

    timing: Timing
    levels: Floats  # (2, UNITS), with NaN for those that it leaves alone
    blinks: bool
    over_emotion: bool


class AnglesLayer(NamedTuple):
    """A head and a line of sight, in radians against the body's facing, as `clips.channels` orders and signs them."""

    timing: Timing
    head: Floats  # (3,)
    sight: Floats  # (2,)


class ExactLayers(NamedTuple):
    """What is set for one character. Later layers lie over earlier ones."""

    who: int
    emotions: Sequence[EmotionLayer]
    units: Sequence[UnitsLayer]
    angles: Sequence[AnglesLayer]

    def own_gaze(self, time: float) -> float:
        """The share of the gaze that is left to the character."""
        return float(np.prod([1 - ease(each.timing.amount(time)) for each in self.angles]))


def steady_chests(cast: Sequence[ExactLayers], time: float, moment: Moment) -> None:
    """A chest does not turn to what the eyes no longer look at."""
    for layers in cast:
        moment.turn[layers.who, CHEST_YAW] *= layers.own_gaze(time)


def turn_heads(cast: Sequence[ExactLayers], time: float, skeletons: Skeletons) -> None:
    for layers in cast:
        rotations = skeletons.rotations[layers.who]
        for timing, angles, _ in layers.angles:
            if share := ease(timing.amount(time)):
                head = q.from_angles(angles)
                wanted = np.array([q.blend(rotations[UPPER_CHEST], head, NECK_SHARE), head])
                rotations[[NECK, HEAD]] = q.blend(rotations[[NECK, HEAD]], wanted, share)


def set_faces(cast: Sequence[ExactLayers], time: float, moment: Moment, channels: Channels) -> Floats:
    """Call it just before the face's own pass. It returns the faces as they are asked for, for `finish_faces`."""
    for layers in cast:
        face = channels.face[layers.who]
        shown, levels = np.zeros(len(FACE_CHANNELS)), np.zeros((2, len(UNITS)))
        for timing, emotion in layers.emotions:
            shown += (emotion - shown) * timing.amount(time)
        face += (shown - face) * _control(layers.emotions, time)
        for units in layers.units:
            levels += np.nan_to_num(units.levels - levels) * units.timing.amount(time)
        face *= 1 - _control([each for each in layers.units if not each.over_emotion], time)
        face += face_with(levels)
        moment.blink[layers.who] *= 1 - _control([each for each in layers.units if not each.blinks], time)
        # A head's clips lower the lids and avert the eyes, which would put the body's emotion in the face.
        channels.head[layers.who, c.AVERT :] *= 1 - _control([*layers.emotions, *layers.units], time)
        channels.head[layers.who, c.LIDS] *= layers.own_gaze(time)
    return np.clip(channels.face, -1, 1)


def finish_faces(
    cast: Sequence[ExactLayers], time: float, asked: Floats, channels: Channels, skeletons: Skeletons
) -> None:
    for layers in cast:
        face, rotations = channels.face[layers.who], skeletons.rotations[layers.who]
        if layers.own_gaze(time) < 1:
            _aim_eyes(layers.angles, time, face, rotations)
        control = max(_control([*layers.emotions, *layers.units], time), 1 - layers.own_gaze(time))
        face[_MOVED_UNASKED] += (asked[layers.who] - face)[_MOVED_UNASKED] * control


def _aim_eyes(layers: Sequence[AnglesLayer], time: float, face: Floats, rotations: Floats) -> None:
    sight = q.pitch_and_yaw(q.rotate(rotations[EYES[0]], q.Z))
    for each in layers:
        sight += (each.sight - sight) * ease(each.timing.amount(time))
    in_head = q.rotate(q.multiply(q.inverse(rotations[HEAD]), _turn_to(sight)), q.Z)
    angles = np.clip(q.pitch_and_yaw(in_head), -EYE_LIMITS, EYE_LIMITS)
    rotations[list(EYES)] = q.multiply(rotations[HEAD], _turn_to(angles))
    face[_GAZE] = angles / EYE_LIMITS * (-1, 1)


def _turn_to(pitch_and_yaw: Floats) -> Floats:
    return q.from_angles(np.append(pitch_and_yaw, 0.0))


def _control(layers: Sequence[EmotionLayer | UnitsLayer], time: float) -> float:
    return max((each.timing.control(time) for each in layers), default=0.0)


def _ramp(time: float, start: float, end: float) -> float:
    """From 0 to 1. With no time between the two, it is a step."""
    if time >= end - _ROUNDING:
        return 1.0
    return (time - start) / (end - start) if time > start else 0.0
