"""From a cast table, in a scene file or a join event, to a cast member."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from greenroom.content.errors import GreenroomError, quote, unknown
from greenroom.content.looks import Look, load_character, look_for
from greenroom.content.paths import CHARACTERS, built_in_names
from greenroom.content.scene import Member
from greenroom.content.schema import Degrees, FieldError, Flag, Metres, Name, Schema, Text, Unit, at_field, validate
from greenroom.content.toml_files import located_in
from greenroom.content.vocabulary import Vocabulary, spelling


class Casting(Schema):
    look: dict[str, Any] = Field(default_factory=dict)  # Replaces those keys of the character's look.
    base: dict[Name, Unit] = Field(default_factory=dict)
    position: tuple[Metres, Metres] | None = None
    facing: Degrees | None = None
    seated: Flag | None = None
    voice: Text | None = None


class CastTable(Casting):
    character: Text | None = None


def character_path(character: str, folder: Path | None) -> Path:
    """A built-in character's file, or a path from `folder`. Without a folder, paths are refused."""
    names = built_in_names(CHARACTERS)
    if spelling(character) in names:
        return CHARACTERS / f"{spelling(character)}.toml"
    if not any(mark in character for mark in "./\\"):
        raise unknown("built-in character", character, names)
    if folder is None:
        raise GreenroomError(f"{quote(character)} is a file path, and only a built-in character is allowed here")
    return folder / character.replace("\\", "/")


def resolve_base(base: Mapping[str, float], vocabulary: Vocabulary) -> dict[str, float]:
    resolved: dict[str, float] = {}
    for name, strength in base.items():
        label = at_field(("base", name), vocabulary.stored_label, name)
        if label in resolved:
            raise FieldError(("base", name), f"{label} is given twice; keep one")
        resolved[label] = strength
    return resolved


def cast_member(name: str, casting: Casting, file: Path | None, vocabulary: Vocabulary) -> Member:
    """With no character file, a built-in character of the same name is used, or else a look is made from the name."""
    if file is None and spelling(name) in built_in_names(CHARACTERS):
        file = character_path(name, None)
    look, base = look_for(name), {}
    if file is not None:
        character = load_character(file)
        with located_in(file):
            look, base = character.look, resolve_base(character.base, vocabulary)
    if casting.look:
        look = at_field(("look",), validate, Look, _overlaid(look.model_dump(mode="json"), casting.look))
    base |= resolve_base(casting.base, vocabulary)
    return Member(
        name=name,
        look=look,
        base=base,
        position=casting.position,
        facing=casting.facing,
        seated=casting.seated,
        voice=casting.voice,
    )


def _overlaid(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return below | {
        key: _overlaid(below[key], value) if isinstance(value, dict) and isinstance(below.get(key), dict) else value
        for key, value in above.items()
    }
