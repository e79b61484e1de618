"""Turning a cast table, from a scene file or a join event, into a cast member."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.paths import CHARACTERS, built_in_names
from greenroom.base.schema import Degrees, FieldError, Flag, Metres, Name, Text, Unit, at_field, validate
from greenroom.base.toml_files import located_in
from greenroom.content.appearance.avatar_files import imported_look
from greenroom.content.appearance.avatars import MODEL_ENDINGS, Adjustments
from greenroom.content.appearance.looks import Look, load_character, look_for
from greenroom.content.appearance.voice_names import check_voice
from greenroom.content.psychology.personality import Disposition, resolve_disposition
from greenroom.content.psychology.sociability import Sociability, resolve_sociability
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.role_cards import CardTable
from greenroom.content.scenes.roles import ROLES, load_role
from greenroom.content.scenes.scene import Member

NO_CHARACTER = "none"


class Casting(Disposition, Sociability):
    """The keys that describe a character both in a scene file's cast table and in a join event."""

    look: dict[str, Any] = Field(default_factory=dict)  # Replaces those keys of the character's look.
    base: dict[Name, Unit] = Field(default_factory=dict)
    position: tuple[Metres, Metres] | None = None
    facing: Degrees | None = None
    seated: Flag | None = None
    unseen: Flag = False  # The user or player, who is never drawn.
    voice: Text | None = None
    actor: Text | None = None


class CastTable(Casting, Adjustments):
    """A [cast.NAME] table: one character's look, place, feelings and personality."""

    character: Text | None = None
    avatar: Text | None = None
    card: CardTable | None = None
    offstage: Flag = False  # They are absent until a join brings them on.
    subtitle_name: Name | None = None  # What a film's subtitles call them, in place of their name.


def character_path(character: str, folder: Path | None) -> Path:
    return _built_in_or_path("character", CHARACTERS, character, folder)


def role_path(role: str, folder: Path | None) -> Path:
    return _built_in_or_path("role", ROLES, role, folder)


def _built_in_or_path(kind: str, built_in: Path, name: str, folder: Path | None) -> Path:
    """A path is taken from `folder`. Without a folder, paths are refused."""
    names = built_in_names(built_in)
    if spelling(name) in names:
        return built_in / f"{spelling(name)}.toml"
    if not any(mark in name for mark in "./\\"):
        raise unknown(f"built-in {kind}", name, names)
    if folder is None:
        raise GreenroomError(f"{quote(name)} is a file path, and only a built-in {kind} is allowed here")
    return folder / name.replace("\\", "/")


def resolve_base(base: Mapping[str, float], vocabulary: Vocabulary) -> dict[str, float]:
    resolved: dict[str, float] = {}
    for name, strength in base.items():
        label = at_field(("base", name), vocabulary.stored_label, name)
        if label in resolved:
            raise FieldError(("base", name), f"{label} is given twice; keep one")
        resolved[label] = strength
    return resolved


def cast_member(
    name: str, casting: Casting, file: Path | None, vocabulary: Vocabulary, folder: Path | None = None
) -> Member:
    """With no character file, a built-in character of the same name is used, or else a look is made from the name."""
    is_plain = isinstance(casting, CastTable) and casting.character == NO_CHARACTER
    if file is None and not is_plain and spelling(name) in built_in_names(CHARACTERS):
        file = character_path(name, None)
    look, base, from_file = Look() if is_plain else look_for(name), {}, Disposition()
    if file is not None:
        character = load_character(file)
        with located_in(file):
            look, base = character.look, resolve_base(character.base, vocabulary)
            from_file = Disposition(**resolve_disposition(character))
    if casting.look:
        look = at_field(("look",), validate, Look, _overlaid(look.model_dump(mode="json"), casting.look))
    base |= resolve_base(casting.base, vocabulary)
    at_field(("voice",), check_voice, casting.voice, folder is not None)
    role = None
    if casting.actor is not None:
        role = at_field(("actor",), load_role, at_field(("actor",), role_path, casting.actor, folder), vocabulary)
    return Member(
        name=name,
        look=look,
        base=base,
        position=casting.position,
        facing=casting.facing,
        seated=casting.seated,
        unseen=casting.unseen,
        subtitle_name=casting.subtitle_name if isinstance(casting, CastTable) else None,
        voice=casting.voice,
        actor=role,
        **resolve_sociability(casting, vocabulary),
        **resolve_disposition(from_file, casting),
    )


def with_avatar(member: Member, table: CastTable, folder: Path, opened: list[Path]) -> Member:
    """The member in the table's avatar, if it names one. Keys of `look` that the table gives still hold."""
    if table.avatar is None:
        for key in filter(table.__getattribute__, Adjustments.model_fields):
            raise FieldError((key,), 'corrects an avatar; add avatar = "file", or remove this key')
        return member
    adjustments = Adjustments(**{key: getattr(table, key) for key in Adjustments.model_fields})
    look = imported_look(folder / table.avatar.replace("\\", "/"), adjustments, member.look, table.look.keys(), opened)
    return member.model_copy(update={"look": look})


def look_in(name: str) -> Look:
    """Of a built-in character, a character file or an avatar, as a command line names it."""
    if not name.lower().endswith(MODEL_ENDINGS):
        return load_character(character_path(name, Path())).look
    return with_avatar(Member(name="avatar", look=Look()), CastTable(avatar=name), Path(), []).look


def _overlaid(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return below | {
        key: _overlaid(below[key], value) if isinstance(value, dict) and isinstance(below.get(key), dict) else value
        for key, value in above.items()
    }
