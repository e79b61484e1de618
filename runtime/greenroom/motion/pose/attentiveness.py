"""Adding looks aside, and the bearing of someone who is thinking or listening, to the channels."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.faces import FACE, FACE_CHANNELS
from greenroom.motion.clips import channels as c
from greenroom.motion.maths.ramps import DEGREE
from greenroom.motion.planning import attentiveness as a
from greenroom.motion.pose.buffers import Channels, Moment

_YAW_HELD, _NOD_HELD = 0.65, 0.85  # the shares of a clip's turn and nod that a steady head leaves out


def _table(width: int, rows: dict[int, dict[int, float]]) -> Floats:
    """(LEVELS, width): what one of each level adds to each channel."""
    table = np.zeros((a.LEVELS, width))
    for level, row in rows.items():
        table[level, list(row)] = list(row.values())
    return table


_FACES = {
    a.THOUGHTFUL: {"brow_inner": -0.22, "furrow": 0.35, "lid_lower": 0.15, "press": 0.4, "pucker": 0.2, "smile": -0.15},
    a.ATTENTIVE: {"brow_inner": 0.2, "brow_outer": 0.15, "lid_upper": 0.1, "iris": 0.12},
    a.SMILE: {"smile": 0.55, "lid_lower": 0.28},
    a.BROWS: {"brow_inner": 0.35, "brow_outer": 0.35},
    a.SKEW: {"brow_skew": 0.6, "smirk": 0.3},
}
_FACE = _table(
    len(FACE_CHANNELS), {level: {FACE[name]: by for name, by in row.items()} for level, row in _FACES.items()}
)
_HEAD = _table(c.COUNTS["head"], {a.TILT: {c.ROLL: 1.0}, a.ATTENTIVE: {c.JUT: 4 * DEGREE, c.PITCH: -2 * DEGREE}})
_TORSO = _table(
    c.COUNTS["torso"],
    {
        a.ATTENTIVE: {c.WAIST + c.PITCH: 4.5 * DEGREE, c.CHEST + c.PITCH: 2 * DEGREE},
        a.THOUGHTFUL: {c.WAIST + c.PITCH: -1.5 * DEGREE},
        a.TILT: {c.CHEST + c.ROLL: 0.2},
    },
)


def show_attention(levels: Floats, moment: Moment, channels: Channels) -> None:
    """`levels` is (n, LEVELS). Call it when the channels hold only what the clips ask for."""
    head, steady = channels.head, levels[:, a.STEADY]
    head[:, c.AVERT] *= 1 - steady
    head[:, c.YAW] *= 1 - _YAW_HELD * steady
    head[:, c.PITCH] *= 1 - _NOD_HELD * levels[:, a.NOT_NODDING]
    head[:, :2] += levels[:, a.HEAD_ASIDE]
    moment.sight[:] += levels[:, a.EYES_ASIDE]
    head += levels @ _HEAD
    channels.torso[:] += levels @ _TORSO
    channels.face[:] += levels @ _FACE
