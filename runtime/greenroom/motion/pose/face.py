"""The face at one moment: the expression, with speech, blinks and gaze on top."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.faces import FACE, FACE_CHANNELS, Expression
from greenroom.motion.easing import clamp

JAW_OPENING = np.radians(9)
_LOWEST = np.array([each["minimum"] for each in Expression.model_json_schema()["properties"].values()])
# Speech takes over the shape of the mouth and leaves its corners to the emotion.
_YIELDS_TO_SPEECH = np.zeros(len(FACE_CHANNELS))
_YIELDS_TO_SPEECH[[FACE[name] for name in ("mouth_open", "press", "pucker", "teeth")]] = (0.85, 0.9, 0.7, 0.55)
_BROWS = [FACE["brow_inner"], FACE["brow_outer"]]


def compose_face(
    expression: Floats, mouth: Floats, speaking: Floats, beat: Floats, closed: Floats, gaze: Floats
) -> Floats:
    """(n, FACE_CHANNELS). `speaking` and `closed` are 0..1; `gaze` is (n, 2), left and up."""
    face = expression * (1 - speaking[:, None] * _YIELDS_TO_SPEECH) + mouth
    # A frown deepens on a stressed word, where any other brow lifts.
    face[:, _BROWS] += (0.22 * beat * np.tanh(4 * (expression[:, FACE["brow_inner"]] + 0.3)))[:, None]
    face[:, FACE["blink"]] = closed
    face[:, [FACE["gaze_x"], FACE["gaze_y"]]] = gaze
    face[:, FACE["lid_upper"]] += 0.2 * np.minimum(gaze[:, 1], 0)
    return clamp(face, _LOWEST, 1)
