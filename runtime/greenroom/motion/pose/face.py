"""The face at one moment: the expression, with the eyes, blinks and speech on top."""

import math

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.animation.faces import FACE, FACE_CHANNELS, Expression
from greenroom.motion.body.eye_ranges import EYE_LIMITS
from greenroom.motion.body.rig import EYES, HEAD, JAW
from greenroom.motion.body.skeleton import Skeletons, set_turn, turn_of
from greenroom.motion.clips import channels as c
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, mix, within
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.pose.buffers import Channels, Moment, Speaking

_JAW_OPENING = 9 * DEGREE
_LOWEST = np.array([each["minimum"] for each in Expression.model_json_schema()["properties"].values()], float)
# Speech takes over the shape of the mouth and leaves its corners to the emotion.
_YIELDS_TO_SPEECH = np.zeros(len(FACE_CHANNELS))
_YIELDS_TO_SPEECH[[FACE[name] for name in ("mouth_open", "press", "pucker", "teeth")]] = (0.85, 0.9, 0.7, 0.55)
_INNER_BROW, _OUTER_BROW, _UPPER_LID, _MOUTH_OPEN = (
    FACE[name] for name in ("brow_inner", "brow_outer", "lid_upper", "mouth_open")
)
_BLINK, _GAZE_LEFT, _GAZE_UP = FACE["blink"], FACE["gaze_x"], FACE["gaze_y"]
# A frown deepens on a stressed word, where any other brow lifts.
_BROW_BEAT, _FROWN_BELOW, _FROWN_RAMP = 0.22, -0.3, 0.25
_LID_FOLLOWS_DOWN = 0.2


@kernel
def pose_faces(speaking: Speaking, moment: Moment, channels: Channels, skeletons: Skeletons) -> None:
    """It turns the eyes and the jaw, and leaves the finished face in `channels`."""
    for who in range(len(channels.face)):
        face, clip, rotations = channels.face[who], channels.head[who], skeletons.rotations[who]
        head = turn_of(rotations, HEAD)
        pitch, yaw = _eye_angles(head, moment.sight[who], clip)
        for side in range(2):
            set_turn(rotations, EYES[side], r.multiply(head, r.from_pitch_and_yaw(pitch, yaw)))

        closed = max(moment.blink[who], clip[c.LIDS] + face[_BLINK])
        brows = _BROW_BEAT * speaking.beat[who] * math.tanh((face[_INNER_BROW] - _FROWN_BELOW) / _FROWN_RAMP)
        for each in range(len(face)):
            face[each] = face[each] * (1 - speaking.share[who] * _YIELDS_TO_SPEECH[each]) + speaking.mouth[who, each]
        face[_INNER_BROW] += brows
        face[_OUTER_BROW] += brows
        face[_BLINK], face[_GAZE_LEFT], face[_GAZE_UP] = closed, yaw / EYE_LIMITS[c.YAW], -pitch / EYE_LIMITS[c.PITCH]
        face[_UPPER_LID] += _LID_FOLLOWS_DOWN * min(face[_GAZE_UP], 0.0)
        for each in range(len(face)):
            face[each] = clamp(face[each], _LOWEST[each], 1.0)
        set_turn(rotations, JAW, r.multiply(head, r.about(v.X, _JAW_OPENING * face[_MOUTH_OPEN])))


@compiled
def _eye_angles(head: Rotation, sight: Floats, clip: Floats) -> tuple[float, float]:
    """Against the head. The eyes make up what it leaves of the line of sight, unless a clip averts them."""
    x, y, _ = r.rotate(r.inverse(head), r.rotate(r.from_pitch_and_yaw(sight[c.PITCH], sight[c.YAW]), v.Z))
    averted = min(clip[c.AVERT], 1.0)
    return (
        _eye_angle(-y, -clip[c.EYES_UP], averted, EYE_LIMITS[c.PITCH]),
        _eye_angle(x, clip[c.EYES_LEFT], averted, EYE_LIMITS[c.YAW]),
    )


@compiled
def _eye_angle(sine: float, acted: float, averted: float, limit: float) -> float:
    """Sines stay continuous while the focus is still behind the turning head."""
    return within(mix(within(math.asin(within(sine, 1.0)), limit), acted * limit, averted), limit)
