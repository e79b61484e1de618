"""An imported avatar: what a cast table says about it, and what a resolved scene keeps."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, Tag, field_validator

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Name, Number, Schema, Text, Unit
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.springs import Springs

MODEL_ENDINGS = (".vrm", ".glb", ".gltf", ".fbx")  # The last is only known, to say how to convert it.
TORSO_LEVELS = 6
SOLE_POINTS = 25

Group = Literal["emotion", "mouth", "blink", "look"]
_Length = Annotated[Number, Field(ge=-10, le=10)]
_Size = Annotated[Number, Field(gt=0, le=10)]
_Point = tuple[_Length, _Length, _Length]
_EyeRange = tuple[Annotated[Number, Field(ge=1, le=180)], Annotated[Number, Field(ge=0, le=180)]]
_SHORT = Field(max_length=limits.AVATAR_PARTS)


def _term(name: str) -> str:
    if name.removeprefix("-") not in FACE_CHANNELS:
        raise unknown("face channel", name, FACE_CHANNELS)
    return name


_Terms = dict[Annotated[str, AfterValidator(_term)], float]


class Signal(Schema):
    """The rule that turns our face channels into the strength of one of an avatar's expressions or shapes.

    animations/avatar_faces.toml explains the keys.
    """

    group: Group = "emotion"
    sum: _Terms
    most: _Terms | None = None
    words: str | None = None


class _SignalsFile(Schema):
    format: Format = 1
    vrm: dict[str, Signal]
    arkit: dict[str, Signal]


@cache
def face_signals() -> _SignalsFile:
    return load_toml(ANIMATIONS / "avatar_faces.toml", _SignalsFile)


class Adjustments(Schema):
    """The keys with which a cast table corrects what was found in an avatar's file."""

    bones: Annotated[dict[Name, Any], _SHORT] = Field(default_factory=dict)
    face: Annotated[dict[Name, Any], _SHORT] = Field(default_factory=dict)
    hide: Annotated[tuple[Text, ...], _SHORT] = ()

    @field_validator("bones")
    @classmethod
    def _names_or_numbers(cls, bones: dict[str, Any]) -> dict[str, Any]:
        for joint, bone in bones.items():
            if type(bone) not in (str, int):
                raise ValueError(f"{joint} should be a bone's name in quotes, or its node's number")
        return bones

    @field_validator("face")
    @classmethod
    def _shapes_with_weights(cls, face: dict[str, Any]) -> dict[str, dict[str, float]]:
        tables = {name: ({each: 1.0} if each else {}) if isinstance(each, str) else each for name, each in face.items()}
        for name, table in tables.items():
            if not isinstance(table, dict) or not all(type(x) in (int, float) and abs(x) <= 2 for x in table.values()):
                raise ValueError(f"{name} should be a shape's name in quotes, or a table of shapes and weights up to 2")
        return tables


class Measures(Schema):
    """The proportions of an avatar's body, taken in the T-pose on the origin, with its height as the unit."""

    rest: Annotated[tuple[_Point, ...], Field(min_length=55, max_length=55)]
    head_centre: _Point
    head_radii: tuple[_Size, _Size, _Size]
    # From the hip sockets to the shoulders: half the width, half the depth, and how far forward the middle lies.
    torso: Annotated[tuple[tuple[_Size, _Size, _Length], ...], Field(min_length=TORSO_LEVELS, max_length=TORSO_LEVELS)]
    eye_share: Unit  # of the rig's turn of the eyes that the eye bones make, where there are no `eye_ranges`
    eye_ranges: tuple[_EyeRange, _EyeRange, _EyeRange, _EyeRange] | None = None  # see motion.eye_ranges
    # The outermost points of both feet and then both sets of toes, each from its own joint.
    soles: Annotated[tuple[_Point, ...], Field(min_length=4 * SOLE_POINTS, max_length=4 * SOLE_POINTS)] | None = None


class Avatar(Schema):
    """An avatar as a resolved scene keeps it: its file's path and hash, any corrections, proportions and springs."""

    path: Text  # absolute
    sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]  # of the file, followed by its companions
    companions: tuple[Text, ...] = ()  # the buffers and pictures that it names, from its folder
    adjustments: Adjustments = Field(default_factory=Adjustments)
    measures: Measures
    springs: Springs = Field(default_factory=Springs)  # with its height as the unit

    def __hash__(self) -> int:
        return hash(self.sha256)


class ImportedLook(Look):
    """The look of a character who is drawn as an imported avatar.

    Of a generated look's keys, it uses the height, and the age and colours that choose a voice and a name tag.
    """

    avatar: Avatar


def _kind_of_look(look: object) -> str:
    imported = isinstance(look, ImportedLook) or (isinstance(look, dict) and "avatar" in look)
    return "imported" if imported else "generated"


AnyLook = Annotated[
    Annotated[ImportedLook, Tag("imported")] | Annotated[Look, Tag("generated")], Discriminator(_kind_of_look)
]
