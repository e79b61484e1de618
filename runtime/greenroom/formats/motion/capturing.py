"""From a retargeted animation to a clip: trimmed, grounded, split at the joints and looped."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from greenroom.base import limits
from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.content.animation.faces import FACE, FACE_CHANNELS, Expression, faces
from greenroom.content.animation.imported_clips import Excerpt
from greenroom.formats.motion.grounding import faced_front, ground, heading_of
from greenroom.formats.motion.retargeting import Retargeted, Retargeter, joint_positions
from greenroom.formats.motion.tracks import Tracks
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.eye_ranges import EYE_LIMITS
from greenroom.motion.body.rig import JOINT, PARENTS, both
from greenroom.motion.clips.mocap import Capture, continuous
from greenroom.motion.easing import ease, mix, wrap

_RATE = 60
_POSE_SECONDS, _SHORTEST = 2.0, 0.1  # Anything shorter is a pose, which is held.
_GLITCH = np.radians(55)  # No limb turns so far in one frame.
_BRIDGE = 5  # frames on each side
_OVERLAP = 0.7
_SAME_POSE, _SAME_PLACE = np.radians(8), 0.04
_AGAINST_THE_FLOOR = [0, *(joint for bone in ("UpperLeg", "LowerLeg", "Foot", "Toes") for joint in both(bone))]
_GAZE_ENDS, _GAZE_FADES = np.radians(100), np.radians(55)
_UNDER_A_TABLE, _OVER_A_TABLE = 0.12, 0.26  # a wrist's height over the hips
_LIFTING = 8  # frames
_EMOTIONS = {"happy": "joy", "angry": "anger", "sad": "sadness", "relaxed": "relief", "surprised": "surprise"}
_VOWELS = ("aa", "ih", "ou", "ee", "oh")


def capture(tracks: Tracks, retargeter: Retargeter | None, cut: Excerpt) -> Capture:
    """With no `retargeter`, it has only the face and the eyes."""
    times, seconds = _times(tracks.seconds, cut)
    if retargeter:
        rotations, places = ground(faced_front(_mended(retargeter.at(times))), (len(times) - 1) / seconds)
    elif "head" in cut.parts:
        rotations, places = np.tile(q.IDENTITY, (len(times), len(JOINT), 1)), np.zeros((len(times), 3, 3))
    else:
        raise GreenroomError("moves only the face, which counts as the head; remove `parts`")
    astray = np.arccos(np.clip(q.rotate(rotations[:, JOINT["head"]], q.Z)[:, 2], -1, 1))
    heading = heading_of(rotations[:, 0])
    back = q.about(q.Y, -heading)[:, None]
    local = q.multiply(q.inverse(rotations[:, PARENTS]), rotations)
    local[:, _AGAINST_THE_FLOOR] = q.multiply(back, rotations[:, _AGAINST_THE_FLOOR])
    face = np.zeros((len(times), len(FACE_CHANNELS)))
    shown = tracks.expressions(times)
    for name, weights in shown.items():
        face += np.outer(weights, [value for _, value in _expression(name)])
    face[:, FACE["blink"]] += np.minimum(shown.get("blinkLeft", 0), shown.get("blinkRight", 0))  # A face cannot wink.
    eyes = np.zeros((len(times), 3))
    if (sight := tracks.gaze(times)) is not None:
        eyes[:, :2], eyes[:, 2] = np.clip(q.pitch_and_yaw(sight) / EYE_LIMITS, -1, 1)[:, ::-1] * (1, -1), 1
    attention = ease((_GAZE_ENDS - astray) / _GAZE_FADES) if "legs" in cut.parts else np.ones(len(times))
    places = q.rotate(back, places)
    moved = retargeter.moved if retargeter else np.zeros(len(JOINT), bool)
    turns, lowered = continuous(local).astype(np.float32), _lowered(rotations, bool(cut.loop))
    once = Capture(seconds, None, turns, places, heading, attention, face, eyes, lowered, moved)
    if not cut.loop:
        return once
    return _closed(once) if _ends_as_it_began(once) else _overlapped(once)


def _times(length: float, cut: Excerpt) -> tuple[Floats, float]:
    if cut.start > length + 1e-6:
        raise GreenroomError(f"lasts {length:.4g} s, and `start` is after that; start earlier")
    end = length if cut.end is None else min(cut.end, length)
    seconds = end - cut.start
    if seconds > limits.MOTION_SECONDS:
        limit = f"the limit of {limits.MOTION_SECONDS:g} s"
        raise GreenroomError(f"lasts {seconds:,.0f} s, which is over {limit}; trim it with `start` and `end`")
    if seconds < _SHORTEST:
        return np.full(8, cut.start), _POSE_SECONDS
    return np.linspace(cut.start, end, math.ceil(seconds * _RATE - 1e-3) + 1), seconds


def _mended(motion: Retargeted) -> Retargeted:
    """Optical capture can flip a limb, for a few frames or for good. Such a break is bridged from its two sides."""
    turns = motion.rotations
    broken = q.angle_between(turns[:-1], turns[1:]) > _GLITCH
    for joint in map(int, np.flatnonzero(broken.any(0))):
        jumps = np.flatnonzero(broken[:, joint])
        for glitch in np.split(jumps, np.flatnonzero(np.diff(jumps) > 2 * _BRIDGE) + 1):
            before, after = max(glitch[0] - _BRIDGE, 0), min(glitch[-1] + 1 + _BRIDGE, len(turns) - 1)
            share = np.linspace(0, 1, after - before + 1)
            turns[before : after + 1, joint] = q.blend(turns[before, joint], turns[after, joint], share)
            if joint in both("UpperLeg"):
                ankle = motion.ankles[:, both("UpperLeg").index(joint)]
                ankle[before : after + 1] = mix(ankle[before], ankle[after], share[:, None])
    return motion


def _lowered(rotations: Floats, loop: bool) -> Floats:
    """It is spread over time, or a hand that swings up fast would leap from the table."""
    low = ease((_OVER_A_TABLE - joint_positions(rotations)[:, both("Hand"), 1]) / (_OVER_A_TABLE - _UNDER_A_TABLE))
    ends: Literal["wrap", "nearest"] = "wrap" if loop else "nearest"
    widened = maximum_filter1d(low, 2 * _LIFTING + 1, axis=0, mode=ends)
    return np.asarray(gaussian_filter1d(widened, _LIFTING, axis=0, mode=ends))


def _expression(preset: str) -> Expression:
    if preset in _EMOTIONS:
        return faces().emotions[_EMOTIONS[preset]]
    return faces().visemes[preset] if preset in _VOWELS else Expression(blink=float(preset == "blink"))


def _ends_as_it_began(clip: Capture) -> bool:
    """Within a frame or so, since many cycles leave out the frame that repeats their first."""
    turns, places = clip.rotations, clip.places
    step = np.maximum(q.angle_between(turns[0], turns[1]), q.angle_between(turns[-2], turns[-1]))
    return bool(
        (q.angle_between(turns[0], turns[-1]) < _SAME_POSE + np.minimum(2 * step, _SAME_POSE)).all()
        and (q.length(places[0] - places[-1]) < _SAME_PLACE + 2 * q.length(places[1] - places[0])).all()
        and abs(wrap(clip.heading[-1] - clip.heading[0])) < _SAME_POSE
    )


def _closed(clip: Capture) -> Capture:
    """What little differs between its ends is spread over its length."""
    share = np.linspace(0, 1, len(clip.heading))
    missing = q.multiply(q.inverse(clip.rotations[-1]), clip.rotations[0])
    return replace(
        clip,
        loop_from=0.0,
        rotations=q.multiply(clip.rotations, q.blend(q.IDENTITY, missing, share[:, None])).astype(np.float32),
        places=clip.places + share[:, None, None] * (clip.places[0] - clip.places[-1]),
        heading=clip.heading + share * wrap(clip.heading[0] - clip.heading[-1]),
        attention=clip.attention + share * (clip.attention[0] - clip.attention[-1]),
        eyes=clip.eyes + share[:, None] * (clip.eyes[0] - clip.eyes[-1]),
        faces=clip.faces + share[:, None] * (clip.faces[0] - clip.faces[-1]),
    )


def _overlapped(clip: Capture) -> Capture:
    """Its end fades into its beginning, and the loop goes on from where that fade ends."""
    steps = len(clip.heading) - 1
    count = min(round(_OVERLAP * steps / clip.seconds), steps // 2) + 1
    share = ease(np.linspace(0, 1, count))

    def faded(values: Floats, beginning: Floats) -> Floats:
        end = mix(values[-count:], beginning[:count], share.reshape(-1, *[1] * (values.ndim - 1)))
        return np.concatenate([values[:-count], end])

    # Each joint keeps to one way round for the whole fade.
    turns = clip.rotations
    sides = np.copysign(1, q.dot(turns[:count], turns[-count:]).sum(0))[:, None]
    gap = clip.heading[-count] - clip.heading[0]
    return replace(
        clip,
        loop_from=clip.seconds * (count - 1) / steps,
        rotations=q.unit(faded(turns, turns * sides)).astype(np.float32),
        places=faded(clip.places, clip.places),
        heading=faded(clip.heading, clip.heading + gap - wrap(gap)),
        attention=faded(clip.attention, clip.attention),
        eyes=faded(clip.eyes, clip.eyes),
        faces=faded(clip.faces, clip.faces),
        lowered=faded(clip.lowered, clip.lowered),
    )
