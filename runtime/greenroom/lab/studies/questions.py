"""The kinds of question in a questionnaire, and which answers each accepts."""

import math
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.schema import FieldError, Flag, Number, Schema, Text, at_field, fold

Answer = float | str
Whole = Annotated[int, Field(strict=True)]

_KEYS_OF_TYPE = {
    "scale": {"points", "labels", "category", "reverse", "correct"},
    "slider": {"min", "max", "step", "labels", "category", "reverse", "correct"},
    "choice": {"options", "shuffle", "correct", "correct_by"},
    "text": {"correct"},
}
_ROUNDING = 1e-6  # of a step


def filled(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty; write the words that participants should read")
    return text.strip()


def _identifier(name: str) -> str:
    if not re.fullmatch(r"[^\W\d_]\w*", name):
        raise ValueError(f"{quote(name)} should be a letter and then letters, digits or _, such as how_natural")
    return name


Words = Annotated[Text, AfterValidator(filled)]
Identifier = Annotated[str, Field(strict=True, max_length=limits.NAME_CHARACTERS), AfterValidator(_identifier)]
_Bound = Annotated[Number, Field(ge=-limits.SLIDER_END, le=limits.SLIDER_END)]


class Question(Schema):
    """One entry of `[[questions]]`. Its `type` decides which of the other keys it may have."""

    name: Identifier
    type: Literal["scale", "slider", "choice", "text"]
    text: Words
    when: Literal["start", "trial", "end"] = "trial"
    required: Flag = True
    points: Annotated[Whole, Field(ge=2, le=limits.SCALE_POINTS)] = 7
    min: _Bound = 0
    max: _Bound = 100
    step: Annotated[Number, Field(gt=0)] = 1
    labels: tuple[Words, ...] = ()
    category: Identifier | None = None
    reverse: Flag = False
    options: Annotated[tuple[Words, ...], Field(max_length=limits.STUDY_OPTIONS)] = ()
    shuffle: Flag = False
    correct: object = None  # an answer, a list of them, or with `correct_by` a table of options by value
    correct_by: Text | None = None

    @property
    def ends(self) -> tuple[float, float]:
        """The least and greatest answers to a scale or a slider."""
        return (1, self.points) if self.type == "scale" else (self.min, self.max)

    @property
    def is_numeric(self) -> bool:
        return self.type in ("scale", "slider")

    @property
    def is_marked(self) -> bool:
        return self.correct is not None or self.correct_by is not None

    def accepted(self, given: object) -> Answer:
        """The answer as it is stored. Raises `GreenroomError` if the question does not offer it."""
        if not self.is_numeric:
            if not isinstance(given, str):
                raise GreenroomError(f"should be text in quotes, not {quote(given)}")
            if self.type == "choice" and given not in self.options:
                raise unknown("option", given, self.options)
            return given.strip()
        low, high = self.ends
        if isinstance(given, bool) or not isinstance(given, int | float) or not low <= given <= high:
            raise GreenroomError(f"should be a number from {low:g} to {high:g}, not {quote(given)}")
        if not _is_whole((given - low) / self.step):
            raise GreenroomError(f"should be in steps of {self.step:g} from {low:g}, not {quote(given)}")
        return int(given) if given == int(given) else given

    def right_answers(self, value: str | None) -> list[Answer]:
        """`value` is what the video has for the setting `correct_by`, if that is known."""
        if self.correct_by is None:
            listed = self.correct if isinstance(self.correct, list) else [self.correct]
            return [self.accepted(each) for each in listed if each is not None]
        if value is None:
            return []
        if isinstance(self.correct, dict):
            return [self.correct[value]] if value in self.correct else []
        return [each for each in self.options if fold(each) == fold(value)]

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        for key in sorted(self.model_fields_set & set().union(*_KEYS_OF_TYPE.values()) - _KEYS_OF_TYPE[self.type]):
            raise FieldError((key,), f"has no meaning for the type {self.type!r}; remove it, or change the type")
        if self.type == "choice" and len(self.options) < 2:
            raise FieldError(("options",), 'should list at least two, such as ["Yes", "No"]')
        if len(set(map(fold, self.options))) < len(self.options):
            raise FieldError(("options",), "gives an option twice; keep one")
        if self.min >= self.max:
            raise FieldError(("max",), f"should be more than min, which is {self.min:g}")
        if not _is_whole((self.max - self.min) / self.step) or self.step > self.max - self.min:
            raise FieldError(("step",), f"should go a whole number of times into {self.max - self.min:g}")
        if self.type == "scale" and len(self.labels) not in (0, 2, self.points):
            raise FieldError(("labels",), f"should name the two ends, or each of the {self.points} points")
        if self.type == "slider" and len(self.labels) not in (0, 2):
            raise FieldError(("labels",), "should name the two ends")
        if self.reverse and not self.category:
            raise FieldError(("reverse",), "changes only the score of a `category`; give one, or remove it")
        if self.correct_by is not None and self.when != "trial":
            raise FieldError(("correct_by",), 'needs a video, so `when` should be "trial"')
        at_field(("correct",), self._check_correct)
        return self

    def _check_correct(self) -> None:
        if self.correct_by is None and isinstance(self.correct, dict):
            raise GreenroomError("is a table, so `correct_by` should name the setting whose values are its keys")
        if self.correct_by is None:
            if not self.right_answers(None) and self.correct is not None:
                raise GreenroomError("is empty; give the right answer")
        elif isinstance(self.correct, dict):
            for value, option in self.correct.items():
                at_field((value,), self.accepted, option)
        elif self.correct is not None:
            raise GreenroomError('should be a table of the right option for each value, like { friend = "A friend" }')


def is_right(answer: Answer | None, right: list[Answer]) -> bool:
    """Typed text may differ in its case and spaces."""
    return fold(answer) in [fold(str(each)) for each in right] if isinstance(answer, str) else answer in right


def _is_whole(number: float) -> bool:
    return math.isfinite(number) and abs(number - round(number)) < _ROUNDING
