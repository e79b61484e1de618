"""The base of every schema, its common field types, and validation with readable errors."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote, unknown

Place = tuple[str | int, ...]

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_MOST_FAULTS = 5
_PLAIN_WORDS = {
    "missing": "is required",
    "dict_type": "should be a table of keys and values",
    "model_type": "should be a table of keys and values",
    "tuple_type": "should be a list",
    "float_type": "should be a number",
    "int_type": "should be a whole number",
    "string_type": "should be text in quotes",
    "bool_type": "should be true or false",
    "string_unicode": "holds a lone surrogate, which is not Unicode text",
}


class FieldError(GreenroomError):
    """A fault at a known place in a document, so that a file's reader can add the line."""

    def __init__(self, place: Place, reason: str) -> None:
        self.place, self.reason = place, reason
        super().__init__(f"{dotted(place)}: {reason}" if place else reason)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.place, self.reason)


def dotted(place: Place) -> str:
    def step(key: str | int) -> str:
        if isinstance(key, int):
            return f"[{key}]"
        return "." + (key if key.isprintable() and 0 < len(key) <= limits.NAME_CHARACTERS else quote(key))

    return "".join(map(step, place)).removeprefix(".")


class Schema(BaseModel):
    """Frozen and closed: an unknown key is an error that suggests the nearest known one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            fields = cls.__pydantic_fields__
            for key in data:
                if key not in fields or fields[key].alias:
                    keys = [field.alias or name for name, field in fields.items()]
                    if key not in keys:
                        raise FieldError((str(key),), str(unknown("key", str(key), keys)))
        return data


def printable(text: str) -> str:
    if found := _UNPRINTABLE.search(text):
        raise ValueError(f"holds the unprintable character U+{ord(found.group()):04X}; remove it")
    return text


def _name(text: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(printable(text).split()))
    if not name:
        raise ValueError("is empty; give a name")
    return name


def _colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text):
        raise ValueError(f'{quote(text)} is not a colour; write one like "#2f9c95"')
    return text.lower()


def fold(name: str) -> str:
    """The form in which two names of characters are compared."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def display_name(name: str) -> str:
    """A name written as a key, such as mrs_parton, is shown as Mrs Parton. Any other is left alone."""
    return name.replace("_", " ").title() if name.islower() else name


Number = Annotated[float, Field(strict=True)]
Flag = Annotated[bool, Field(strict=True)]
Unit = Annotated[Number, Field(ge=0, le=1)]
Signed = Annotated[Number, Field(ge=-1, le=1)]
Moment = Annotated[Number, Field(ge=0, le=limits.SECONDS)]
Duration = Annotated[Number, Field(gt=0, le=limits.SECONDS)]
Metres = Annotated[Number, Field(ge=-limits.METRES, le=limits.METRES)]
Degrees = Annotated[Number, Field(ge=-360, le=360)]
Text = Annotated[str, Field(strict=True, max_length=limits.TEXT_CHARACTERS), AfterValidator(printable)]
Name = Annotated[str, Field(strict=True, max_length=limits.NAME_CHARACTERS), AfterValidator(_name)]
Colour = Annotated[str, Field(strict=True), AfterValidator(_colour)]


def _format(version: int) -> int:
    if version != 1:
        raise ValueError(f"format {version} is not one that this Greenroom reads; use format 1, or upgrade Greenroom")
    return version


Format = Annotated[int, Field(strict=True), AfterValidator(_format)]

S = TypeVar("S", bound=BaseModel)
T = TypeVar("T")


def validate(schema: type[S], data: object) -> S:
    """Check `data`, raising a `FieldError` that is placed at its first fault and names a few more."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        first, *others = map(_explain, error.errors(include_url=False)[:_MOST_FAULTS])
        raise FieldError(first.place, "; also ".join([first.reason, *map(str, others)])) from None


def at_field(place: Place, action: Callable[..., T], *arguments: Any) -> T:
    """Run a check that no schema can make, placing its error at a field."""
    try:
        return action(*arguments)
    except FieldError as error:
        raise FieldError((*place, *error.place), error.reason) from None
    except GreenroomError as error:
        raise FieldError(place, str(error)) from None


def _explain(fault: ErrorDetails) -> FieldError:
    place = tuple(step for step in fault["loc"] if step != "[key]")
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, FieldError):
        return FieldError((*place, *cause.place), cause.reason)
    if cause is not None:
        return FieldError(place, str(cause))
    words = _PLAIN_WORDS.get(fault["type"]) or re.sub(r"^\w+ (?=should)| after validation", "", fault["msg"])
    if fault["type"] in ("missing", "string_unicode", "string_too_long", "too_long", "too_short"):
        return FieldError(place, words)
    given = fault["input"]
    huge = isinstance(given, int) and abs(given) > 10**30
    many = "a list" if isinstance(given, list) else "a table" if isinstance(given, dict) else None
    shown = many or ("so large a number" if huge else quote(given))
    return FieldError(place, f"{words}, not {shown}")
