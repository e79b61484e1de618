"""What a generated character looks like, and the character files that say so."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field

from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.schema import Flag, Format, Name, Number, Schema, Text, Unit, fold, validate
from greenroom.base.toml_files import load_toml
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.wardrobe import WARDROBE, choices, colours
from greenroom.content.psychology.personality import Disposition

T = TypeVar("T")
_Word = Annotated[str, Field(strict=True)]


def _spelling(text: str) -> str:
    return "_".join(text.casefold().replace("-", " ").split())


def _one_of(key: str, kind: str | None = None) -> AfterValidator:
    def check(text: str) -> str:
        known = {"age": tuple(builds().ages), "build": tuple(builds().builds), **choices()}[key]
        if _spelling(text) not in known:
            raise unknown(kind or key, text, known)
        return _spelling(text)

    return AfterValidator(check)


def _colour_in(palette: str, kind: str) -> AfterValidator:
    def check(text: str) -> str:
        name, known = _spelling(text), getattr(colours(), palette)
        if not name.startswith("#"):
            if name not in known:
                raise unknown(kind, text, known)
        elif len(name) != 7 or name[1:].strip("0123456789abcdef"):
            raise GreenroomError(f'{quote(text)} is not a colour; write one like "#2f9c95"')
        return name

    return AfterValidator(check)


_Dye = Annotated[_Word, _colour_in("cloth", "colour")]


class Look(Schema):
    """What a generated character looks like: its body, face, hair and clothes.

    Colours are names from the wardrobe's palettes, or are written like "#2f9c95".
    """

    age: Annotated[_Word, _one_of("age")] = "teen"
    build: Annotated[_Word, _one_of("build")] = "average"
    height: Annotated[Number, Field(ge=1.2, le=2.2)] | None = None
    skin: Annotated[_Word, _colour_in("skin", "skin tone")] = "olive"
    face: Annotated[_Word, _one_of("face", "face shape")] = "oval"
    eyes: Annotated[_Word, _one_of("eyes", "eye shape")] = "almond"
    eye_colour: Annotated[_Word, _colour_in("eyes", "eye colour")] = "brown"
    brows: Annotated[_Word, _one_of("brows")] = "medium"
    nose: Annotated[_Word, _one_of("nose")] = "button"
    lips: Annotated[_Word, _one_of("lips")] = "medium"
    lashes: Flag = False
    freckles: Flag = False
    wrinkles: Flag = False
    hair: Annotated[_Word, _one_of("hair", "hair style")] = "short"
    hair_colour: Annotated[_Word, _colour_in("hair", "hair colour")] = "dark_brown"
    headwear_colour: _Dye = "burgundy"  # a hijab, a turban or a hair tie
    facial_hair: Annotated[_Word, _one_of("facial_hair", "facial hair")] = "none"
    glasses: Annotated[_Word, _one_of("glasses")] = "none"
    glasses_colour: _Dye = "black"
    earrings: Flag = False
    top: Annotated[_Word, _one_of("top")] = "t_shirt"
    top_colour: _Dye = "teal"
    pattern: Annotated[_Word, _one_of("pattern")] = "plain"
    accent_colour: _Dye = "white"  # the top's pattern, and whatever shows under it
    tie_colour: _Dye = "burgundy"
    bottom: Annotated[_Word, _one_of("bottom")] = "jeans"
    bottom_colour: _Dye = "denim"
    tights_colour: _Dye | None = None  # under a skirt or shorts; bare legs by default
    shoes: Annotated[_Word, _one_of("shoes")] = "trainers"
    shoes_colour: _Dye = "charcoal"
    overwear: Annotated[_Word, _one_of("overwear")] = "none"
    overwear_colour: _Dye | None = None  # by default, the usual one for that garment
    hat: Annotated[_Word, _one_of("hat")] = "none"
    hat_colour: _Dye | None = None  # by default, the usual one for that hat


class CharacterFile(Disposition):
    """A character file: a look, base emotions and perhaps a personality, which any scene can use."""

    format: Format = 1
    description: Text = ""
    base: dict[Name, Unit] = Field(default_factory=dict)
    look: Look = Field(default_factory=Look)


def load_character(path: Path) -> CharacterFile:
    return load_toml(path, CharacterFile)


class _DefaultLooksFile(Schema):
    format: Format = 1
    groups: dict[str, list[dict[str, Any]]]


@cache
def _default_looks() -> _DefaultLooksFile:
    return load_toml(WARDROBE / "casting.toml", _DefaultLooksFile)


def look_for(name: str) -> Look:
    """A look for a name that has no character file: always the same one, and nothing is read into the name."""

    def pick(purpose: str, options: Sequence[T]) -> T:
        digest = hashlib.sha256(f"{purpose}:{fold(name)}".encode(errors="replace")).digest()
        return options[int.from_bytes(digest[:8]) % len(options)]

    look: dict[str, Any] = {}
    for group, entries in _default_looks().groups.items():
        for key, value in pick(group, entries).items():
            look[key] = pick(key, value) if isinstance(value, list) else value
    return validate(Look, look)
