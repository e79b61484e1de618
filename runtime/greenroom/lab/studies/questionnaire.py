"""The format of questionnaire.toml."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.base.schema import FieldError, Flag, Format, Number, Schema, Text, printable
from greenroom.content.scenes.scene import Seed
from greenroom.lab.studies.questions import Question, Words, filled
from greenroom.net.address import origin_of

Passage = Annotated[
    str, Field(strict=True, max_length=limits.PASSAGE_CHARACTERS), AfterValidator(printable), AfterValidator(filled)
]
# These may be edited while a study is under way. Every other key is part of what its results mean.
_CHANGEABLE = {"format", "contact", "debrief", "recruiting"}


class Check(Question):
    """An attention check, which is a question with a right answer. With a `video`, it is a trial of its own."""

    video: Words | None = None

    @model_validator(mode="after")
    def _can_be_failed(self) -> Self:
        for key in sorted(self.model_fields_set & {"correct_by", "category", "reverse", "required"}):
            raise FieldError((key,), "has no meaning for an attention check; remove it")
        if self.correct is None:
            raise FieldError(("correct",), "is required; give the answer that passes the check")
        if self.video and self.when != "trial":
            raise FieldError(("video",), 'makes the check a trial, so `when` should be "trial"')
        return self


class Practice(Schema):
    """A practice trial. With no `video`, it shows one from the participant's own group."""

    video: Words | None = None


class Design(Schema):
    """Who sees which videos. A setting that is named in neither `between` nor `rotate` is varied within people."""

    between: tuple[Text, ...] = ()
    rotate: tuple[Text, ...] = ()
    only: dict[str, Annotated[tuple[Any, ...], Field(min_length=1)]] = Field(default_factory=dict)
    order: Literal["balanced", "random"] = "balanced"
    replays: Annotated[int, Field(strict=True, ge=0, le=limits.STUDY_REPLAYS)] = 0

    @model_validator(mode="after")
    def _names_each_once(self) -> Self:
        named: set[str] = set()
        for key in ("between", "rotate"):
            for setting in getattr(self, key):
                if setting in named:
                    raise FieldError((key,), f"names {quote(setting)}, which the design has named already; keep one")
                named.add(setting)
        return self


class Recruiting(Schema):
    """How people arrive from a recruiting site, how they go back to it, and when their place is given to another."""

    id_parameter: Words = "PROLIFIC_PID"
    require_id: Flag = False
    completion_url: Words | None = None
    completion_code: Words | None = None
    idle_minutes: Annotated[Number, Field(gt=0)] = 10
    replace_failed: Flag = False

    @field_validator("id_parameter")
    @classmethod
    def _is_a_parameter(cls, name: str) -> str:
        if not re.fullmatch(r"[\w.-]+", name):
            raise ValueError(f"{quote(name)} should be only the name before the = in the address, like PROLIFIC_PID")
        return name

    @field_validator("completion_url")
    @classmethod
    def _is_a_page(cls, address: str | None) -> str | None:
        if address and (origin_of(address) is None or len(address.split()) > 1):
            raise ValueError(f"{quote(address)} is not the address of a page; copy it whole, from https://")
        return address


class Questionnaire(Schema):
    """A study as it is written."""

    format: Format = 1
    title: Annotated[Words, Field(max_length=limits.TITLE_CHARACTERS)] = "A study of animated characters"
    seed: Seed = 0
    contact: Words | None = None
    consent: Passage
    instructions: Passage | None = None
    debrief: Passage | None = None
    design: Design = Design()
    recruiting: Recruiting = Recruiting()
    practice: Annotated[tuple[Practice, ...], Field(max_length=limits.STUDY_TRIALS)] = ()
    questions: Annotated[tuple[Question, ...], Field(max_length=limits.STUDY_QUESTIONS)]
    checks: Annotated[tuple[Check, ...], Field(max_length=limits.STUDY_QUESTIONS)] = ()

    def by_name(self) -> dict[str, Question]:
        return {each.name: each for each in (*self.questions, *self.checks)}

    def fixed_part(self) -> dict[str, Any]:
        """Defaults are left out, so that neither writing one out nor a later release's new key counts as an edit."""
        return {"design": {}} | self.model_dump(mode="json", exclude=_CHANGEABLE, exclude_defaults=True)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if not self.questions:
            raise FieldError(("questions",), "is empty; add a [[questions]] table")
        names: set[str] = set()
        for key in ("questions", "checks"):
            for index, question in enumerate(getattr(self, key)):
                if question.name in names:
                    raise FieldError((key, index, "name"), f"{quote(question.name)} is used twice; rename one")
                names.add(question.name)
        first_of: dict[str, Question] = {}
        for index, question in enumerate(self.questions):
            if question.category is None:
                continue
            first, place = first_of.setdefault(question.category, question), ("questions", index, "category")
            if question.category in names:
                raise FieldError(place, f"{quote(question.category)} is also the name of a question; rename one")
            if (question.ends, question.when) != (first.ends, first.when):
                raise FieldError(place, f"is averaged with {first.name}, so it needs the same range and `when`")
        return self
