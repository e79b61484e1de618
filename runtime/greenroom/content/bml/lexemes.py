"""What BML's names for faces, movements and poses mean here."""

from functools import cache

from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.faces import Expression


class ActionUnit(Schema):
    """One movement of the Facial Action Coding System."""

    both: Expression
    left: Expression | None = None  # The right is its mirror image. None if a face cannot make it on one side.


class _LexemesFile(Schema):
    format: Format = 1
    heads: dict[str, str]
    gestures: dict[str, str]
    poses: dict[str, str]
    faces: dict[str, tuple[str, ...]]
    units: dict[str, ActionUnit]


@cache
def lexemes() -> _LexemesFile:
    return load_toml(ANIMATIONS / "bml.toml", _LexemesFile)
