"""What the participants' page and the server send each other. Nothing that is sent to it names a condition."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from greenroom.base import limits
from greenroom.base.schema import Flag, Number, Schema, Text

ShownPart = Literal["start", "practice", "trial", "end"]
_Count = Annotated[int, Field(strict=True, ge=0, lt=2**53)]


class Join(Schema):
    """Consent. The page makes up its own token, so a request that is sent twice makes one participant."""

    study: Text
    recruit_id: Text | None = None
    automated: Flag = False


class Given(Schema):
    """The answer to one question."""

    answer: Number | Text | None
    response_ms: _Count | None = None


class Viewing(Schema):
    """How one page went. The dictionary of columns explains each field."""

    page_ms: _Count | None = None
    reloads: _Count | None = None
    load_ms: _Count | None = None
    plays: _Count | None = None
    stalls: _Count | None = None
    stall_ms: _Count | None = None
    dropped_frames: _Count | None = None
    pauses: _Count | None = None
    video_width: _Count | None = None


class Submit(Schema):
    """A page's answers, in the order of its questions."""

    page: _Count
    answers: Annotated[tuple[Given, ...], Field(max_length=2 * limits.STUDY_QUESTIONS)]
    viewing: Viewing = Viewing()


class Withdraw(Schema):
    """From the researcher, for someone who has asked them."""

    participant: _Count


@dataclass(frozen=True, slots=True)
class About:
    """What anyone may read before they consent."""

    study: str  # Tells this set of results from others that a browser has met at the same address.
    title: str
    consent: str
    instructions: str | None
    contact: str | None
    id_parameter: str
    require_id: bool
    id_pattern: str
    is_pilot: bool
    text_limit: int


@dataclass(frozen=True, slots=True)
class ShownQuestion:
    """A question without its name or its right answer, so an attention check looks like any other."""

    type: Literal["scale", "slider", "choice", "text"]
    text: str
    required: bool
    min: float
    max: float
    step: float
    labels: list[str]
    options: list[str]


@dataclass(frozen=True, slots=True)
class ShownPage:
    """The page that is to be answered next."""

    index: int
    part: ShownPart
    number: int  # of `count` in its part, from 1
    count: int
    follows_practice: bool
    next_has_video: bool
    replays: int
    questions: list[ShownQuestion]


@dataclass(frozen=True, slots=True)
class Ending:
    """What only someone who has finished is told."""

    debrief: str | None
    completion_url: str | None
    completion_code: str | None


@dataclass(frozen=True, slots=True)
class Standing:
    """Where the holder of a token stands. It is the answer to each of a participant's requests."""

    about: About
    state: Literal["new", "started", "finished", "withdrawn"]
    reference: str | None = None  # by which the researcher can find their answers
    may_withdraw: bool = False
    page: ShownPage | None = None
    ending: Ending | None = None
