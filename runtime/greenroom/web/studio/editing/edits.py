"""The edits that the page may ask for. None of them can name a new file. A value of null restores the default."""

from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, Field

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import Flag, Name, Schema, Signed, Text, Unit, validate
from greenroom.content.psychology.actions import Action


def _writable(value: Any) -> Any:
    """Only that TOML can hold it. The scene's own schema judges the rest."""
    for each in value if isinstance(value, list) else [] if value is None else [value]:
        if not isinstance(each, str | int | float):
            raise ValueError("should be text, a number, true or false, or a list of those")
        if isinstance(each, str):
            validate(_Words, {"text": each})
    return value


def _writable_table(value: Any) -> Any:
    if not isinstance(value, dict):
        return _writable(value)
    for key, each in value.items():
        _writable([key, *(each if isinstance(each, list) else [each])])
    return value


class _Words(Schema):
    text: Text


_Value = Annotated[Any, AfterValidator(_writable)]


class Setting(Schema):
    """Set one of the keys at the top of the scene file."""

    key: Literal[
        "title",
        "set",
        "camera",
        "staging",
        "seed",
        "default_relationship",
        "glances",
        "table",
        "take_turns",
        "detection",
        "topic",
        "topic_words",
    ]
    value: _Value


class Detach(Schema):
    """Stop using a file. The file itself is left alone."""

    key: Literal["script", "backdrop"]


class Add(Schema):
    """Bring a new character into the cast."""

    character: Name


class Remove(Schema):
    """Take a character out of the cast. With `detach_script`, a script that names them is dropped."""

    character: Name
    detach_script: Flag = False


class Rename(Schema):
    """Give a character another name, wherever the scene names them."""

    character: Name
    value: Name
    detach_script: Flag = False
    copy_script: Flag = False  # Carry on with a copy of the script that has the new name.


class Put(Schema):
    """A value of one of the forms. places.py says where it may go."""

    place: Annotated[
        tuple[Annotated[int, Field(strict=True, ge=0)] | Text, ...], Field(min_length=1, max_length=limits.NESTING)
    ]
    value: Annotated[Any, AfterValidator(_writable_table)]


class Attach(Schema):
    """Use a file that the scene has named before, or that was uploaded: its media, or a character's avatar."""

    key: Literal["media", "avatar"]
    character: Name | None = None
    value: Text | None


class Part(Schema):
    """Set one key of a cast member's table. `role` is their card's."""

    character: Name
    key: Literal["character", "actor", "role", "position", "facing", "seated", "unseen"]
    value: _Value


class Unplace(Schema):
    """Leave the position and facing to be chosen."""

    character: Name


class Dress(Schema):
    """Set one key of a character's look."""

    character: Name
    key: Name
    value: _Value


class ResetLook(Schema):
    """Discard every key of the look that the scene sets."""

    character: Name


class FitCrowd(Schema):
    """Give the crowd the area of a new one in this set. Its groups give up areas of their own."""


class Base(Schema):
    """Set how strongly a character always feels an emotion."""

    character: Name
    emotion: Name
    value: Unit | None


class Kind(Schema):
    """Set the kind of a pair's relationship. With no kind, the pair has only its own responses."""

    character: Name
    to: Name
    value: Name | None


class Unrelate(Schema):
    """Leave the pair to the scene's default."""

    character: Name
    to: Name


class ClearWeights(Schema):
    """Discard the pair's own response and action weights, and keep its kind."""

    character: Name
    to: Name


class Weight(Schema):
    """Set how much a character feels one emotion on seeing another in someone."""

    character: Name
    to: Name
    sees: Name
    feels: Name
    value: Signed | None


class ActionWeight(Schema):
    """Set how strongly seeing an emotion in someone, or feeling one, moves a character to an action."""

    character: Name
    to: Name
    cause: Literal["sees", "feels"]
    emotion: Name
    does: Action
    value: Unit | None


Edit = (
    Setting
    | Put
    | Attach
    | Detach
    | Add
    | Remove
    | Rename
    | Part
    | Unplace
    | Dress
    | ResetLook
    | FitCrowd
    | Base
    | Kind
    | Unrelate
    | ClearWeights
    | Weight
    | ActionWeight
)
EDITS: dict[str, type[Edit]] = {each.__name__.lower(): each for each in get_args(Edit)}


def parse_edit(message: Any) -> Edit:
    if not isinstance(message, dict):
        raise GreenroomError("an edit should be an object with a type")
    fields = dict(message)
    kind = str(fields.pop("type", ""))
    if kind not in EDITS:
        raise unknown("edit", kind, EDITS)
    edit: Edit = validate(EDITS[kind], fields)
    return edit
