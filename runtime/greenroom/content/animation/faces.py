"""The numbers that describe a face, and each emotion's expression in them."""

from functools import cache

from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema, Signed, Unit
from greenroom.base.toml_files import load_toml


class Expression(Schema):
    """A facial expression, as a number for each channel of the face.

    Zero is the resting face, so an expression scales with intensity and two of them blend linearly.
    """

    lid_upper: Signed = 0  # -1 shut, 1 staring
    lid_lower: Signed = 0  # raised, as in a smile or a squint
    lid_tilt: Signed = 0  # 1 angry, -1 sad
    iris: Signed = 0  # its size
    brow_inner: Signed = 0
    brow_outer: Signed = 0
    brow_arch: Signed = 0
    brow_skew: Signed = 0  # the left brow up and the right down
    furrow: Unit = 0
    sneer: Unit = 0  # a wrinkled nose and a raised upper lip
    smile: Signed = 0
    smirk: Signed = 0  # the left corner up and the right down
    mouth_open: Unit = 0
    mouth_width: Signed = 0
    teeth: Unit = 0  # bared and clenched
    pucker: Unit = 0
    press: Unit = 0  # lips pressed thin
    blush: Signed = 0  # -1 pale
    tears: Unit = 0
    blink: Unit = 0
    gaze_x: Signed = 0  # 1 is the eyes' limit toward the character's left
    gaze_y: Signed = 0  # 1 is their limit upward
    sweat: Unit = 0  # a bead at the temple
    # Only action units use the rest.
    squint: Unit = 0  # both lids tightened
    upper_lip: Unit = 0  # raised
    lower_lip: Unit = 0  # pulled down
    dimples: Unit = 0
    chin: Unit = 0  # pushed up
    jaw_stretch: Unit = 0  # beyond an open mouth
    # By an action unit's number, how much more of it the left has than the right.
    sided_1: Signed = 0
    sided_2: Signed = 0
    sided_4: Signed = 0
    sided_5: Signed = 0
    sided_6: Signed = 0
    sided_7: Signed = 0
    sided_9: Signed = 0
    sided_10: Signed = 0
    sided_12: Signed = 0
    sided_14: Signed = 0
    sided_15: Signed = 0
    sided_20: Signed = 0
    sided_43: Signed = 0


FACE_CHANNELS = tuple(Expression.model_fields)
FACE = {name: index for index, name in enumerate(FACE_CHANNELS)}
USUAL_CHANNELS = FACE_CHANNELS[: FACE["squint"]]  # Those of a face that makes no action units, as in a crowd.
EYE_PITCH_DEGREES, EYE_YAW_DEGREES = 24, 35  # The farthest that the eyes turn in the head.


class _FacesFile(Schema):
    format: Format = 1
    emotions: dict[str, Expression]
    visemes: dict[str, Expression]


@cache
def faces() -> _FacesFile:
    return load_toml(ANIMATIONS / "faces.toml", _FacesFile)
