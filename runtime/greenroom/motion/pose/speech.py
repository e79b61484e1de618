"""Moving the mouth through a line's sounds, and marking its stresses with beats."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from greenroom.base.compiling.kernels import kernel
from greenroom.motion.clips.speech_tracks import Track, Visemes, track_of
from greenroom.motion.maths.ramps import bump, ease, mix
from greenroom.motion.pose.buffers import Speaking

# Seconds over which each of these begins and ends with the line: the sounds, speech's hold on the mouth, and the beats.
_SOUNDS_RAMP, _SHARE_RAMP, _BEATS_RAMP = 0.1, 0.15, 0.3
_STROKE_BEFORE, _STROKE_AFTER = 0.22, 0.38  # seconds from the stressed sound
_WIND_UP_BEFORE, _WIND_UP_SECONDS, _WIND_UP_SIZE = 0.5, 0.42, 0.45


@dataclass(frozen=True, slots=True)
class Utterance:
    """A line that a character is speaking, with its start and its length in seconds."""

    text: str
    began: float
    seconds: float
    visemes: Visemes = ()  # From a program with its own speech, in place of the spelling rules.
    stresses: tuple[float, ...] | None = None  # A line in pieces has settled its own, and gives only the nearest.


def perform_lines(utterances: Mapping[int, Utterance], time: float, speaking: Speaking) -> None:
    for who, line in utterances.items():
        track = track_of(line.text, line.visemes, line.seconds)
        if line.stresses is not None:
            track = track._replace(stresses=np.array(line.stresses, float))
        _perform(track, time - line.began, line.seconds, who, speaking)


@kernel
def _perform(track: Track, elapsed: float, seconds: float, who: int, speaking: Speaking) -> None:
    moment, edge = elapsed % track.period, min(elapsed, seconds - elapsed)
    after = 1
    while after < len(track.times) - 1 and track.times[after] < moment:
        after += 1
    share = ease((moment - track.times[after - 1]) / (track.times[after] - track.times[after - 1]))
    for channel in range(track.shapes.shape[1]):
        shape = mix(track.shapes[after - 1, channel], track.shapes[after, channel], share)
        speaking.mouth[who, channel] = shape * ease(edge / _SOUNDS_RAMP)
    beat = 0.0
    for stress in range(len(track.stresses)):
        since = moment - track.stresses[stress]
        beat += bump((1 + since / (_STROKE_BEFORE if since < 0 else _STROKE_AFTER)) / 2)
        beat -= _WIND_UP_SIZE * bump((since + _WIND_UP_BEFORE) / _WIND_UP_SECONDS)
    speaking.beat[who] = beat * ease(min(edge, moment, track.period - moment) / _BEATS_RAMP)
    speaking.share[who] = ease(edge / _SHARE_RAMP)
