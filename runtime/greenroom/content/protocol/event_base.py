"""What every event has: when it happens, and whose it is."""

from typing import Annotated, Any

from pydantic import (
    Field,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
)

from greenroom.base import limits
from greenroom.base.schema import Moment, Name, Schema, Text


def _line_id(given: object, check: ValidatorFunctionWrapHandler) -> object:
    if type(given) not in (str, int):
        raise ValueError("should be the id of a line, as text or a whole number")
    return check(given)


def _line_ids(given: object, check: ValidatorFunctionWrapHandler) -> object:
    if not isinstance(given, list | tuple):
        return _line_id(given, check)
    if not 0 < len(given) <= limits.AWAITED_IDS or any(type(each) not in (str, int) for each in given):
        raise ValueError(f"should be the id of a line or an action, or a list of 1 to {limits.AWAITED_IDS} of them")
    return check(given)


LineId = Annotated[Text | int, WrapValidator(_line_id)]
LineIds = Annotated[Text | int | tuple[Text | int, ...], WrapValidator(_line_ids)]


class Timed(Schema):
    """What every event has."""

    at: Moment | None = None
    after: LineIds | None = None  # It waits for that line or action to end, or for all of a list.
    during: LineId | None = None  # It lands on a word of that line.
    word: Annotated[int, Field(strict=True, ge=0, lt=limits.STREAMED_CHARACTERS)] | None = None  # The first is 0.
    id: Annotated[Any, Field(exclude=True)] = None  # The sender's own reference, by which others wait for it.

    @field_validator("during")
    @classmethod
    def _waits_for_one_line(cls, during: str | int | None, earlier: ValidationInfo) -> str | int | None:
        if during is not None and earlier.data.get("after") is not None:
            raise ValueError("cannot go with `after`; keep one")
        return during

    @field_validator("word")
    @classmethod
    def _has_a_line(cls, word: int | None, earlier: ValidationInfo) -> int | None:
        if word is not None and earlier.data.get("during", "is faulty") is None:
            raise ValueError("needs `during`, with the id of the line that has the word")
        return word


class CharacterEvent(Timed):
    """One that belongs to a character."""

    character: Name
