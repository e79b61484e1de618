"""Looking up a crowd's baked takes, and cross-fading them."""

import numpy as np

from greenroom.base.arrays import Floats2, Ints1, Singles2
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.base.timing import TICK
from greenroom.content.animation.faces import FACE, USUAL_CHANNELS
from greenroom.motion.crowd import baking
from greenroom.motion.crowd.baked_clips import Tables
from greenroom.motion.crowd.crowd_motion import FADE, LOOK, STRENGTHS, TAKES, VARIANTS, CrowdMotionState
from greenroom.motion.maths.ramps import ease, look_up, mix, within
from greenroom.motion.planning.expressions import FACE_INTENSITIES, FACE_SIZES

_OLDER, _NEWER = range(2)
_LAST_MOMENT = baking.FRAMES - 1.001
_EXPRESSIVE = np.array([name not in ("blink", "gaze_x", "gaze_y") for name in USUAL_CHANNELS], float)
_BAKED_SIZES = np.interp(STRENGTHS, FACE_INTENSITIES, FACE_SIZES)
_GAZE_LEFT, _EYES_LEAD = FACE["gaze_x"], 0.35  # for each radian of the head's turn


@kernel_for(CROWDS)
def sample_takes(
    state: CrowdMotionState, first: int, tables: Tables, build: Ints1, through: float, acted: Singles2, faces: Floats2
) -> None:
    """For the people from `first`: the newer take, faded in over the older. `acted` gets rows as in `baking`."""
    for row in range(len(acted)):
        who, values, face = first + row, acted[row], faces[row]
        for channel in range(len(values)):
            values[channel] = 0
        for channel in range(len(face)):
            face[channel] = 0
        faded_in = ease((state.age[who] + through * TICK) / FADE)
        for layer in range(_OLDER if faded_in < 1 else _NEWER, _NEWER + 1):
            share, take = faded_in if layer == _NEWER else 1 - faded_in, state.take[layer, who]
            moment = (state.elapsed[layer, who] + through * TICK) * baking.FPS
            moment = min(moment, _LAST_MOMENT) if moment > 0 else 0.0
            table = tables.slots[state.label[layer, who]]
            frame = ((table * len(baking.BUILDS) + build[row]) * TAKES + take) * baking.FRAMES + int(moment)
            before, after = tables.rows[frame], tables.rows[frame + 1]
            of_after = np.float32((moment - int(moment)) * share)
            of_before = np.float32(share) - of_after
            for channel in range(baking.FACES):
                values[channel] += before[channel] * of_before + after[channel] * of_after
            # The body has three strengths, and the face every one between them.
            intensity = mix(np.double(state.intensity[layer, who]), np.double(state.intensity[2 * layer, who]), through)
            size = look_up(intensity, FACE_INTENSITIES, FACE_SIZES) / _BAKED_SIZES[take // VARIANTS]
            for channel in range(len(_EXPRESSIVE)):
                value = before[baking.FACES + channel] * of_before + after[baking.FACES + channel] * of_after
                face[channel] += value * (1 + (size - 1) * _EXPRESSIVE[channel])
        face[_GAZE_LEFT] += _EYES_LEAD * now(state, LOOK, who, through)
        for channel in range(len(_EXPRESSIVE)):
            face[channel] = within(face[channel], 1.0)


@compiled
def now(state: CrowdMotionState, row: int, who: int, through: float) -> float:
    """A row of `start` and `end`, between them."""
    return mix(np.double(state.start[row, who]), np.double(state.end[row, who]), through)
