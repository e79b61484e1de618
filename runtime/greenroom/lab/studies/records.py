"""What is stored of a participant."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from greenroom.lab.studies.questions import Answer

Part = Literal["start", "practice", "trial", "check", "end"]


class Slot(NamedTuple):
    """A place in the design. Each number counts from 0."""

    group: int
    rotation: int
    order: int


@dataclass(frozen=True, slots=True)
class Page:
    """A video and the questions after it, or questions alone."""

    part: Part
    video: str | None  # its path from the study's folder
    questions: tuple[str, ...]  # by name


@dataclass(frozen=True, slots=True)
class Plan:
    """All that one participant is to be shown. It is stored, so that a later release resumes them as they were."""

    pages: tuple[Page, ...]
    options: Mapping[str, list[str]]  # in the order shown, for the questions that shuffle theirs


@dataclass(frozen=True, slots=True)
class Participant:
    """Someone who has consented. Times are in seconds since 1970."""

    number: int
    slot: Slot
    plan: Plan
    state: Literal["started", "finished", "withdrawn"]
    pages_done: int
    failed_checks: int
    recruit_id: str | None
    automated: bool
    started_at: float
    active_at: float


@dataclass(frozen=True, slots=True)
class Submission:
    """What a participant sent for one page."""

    participant: int
    page: int  # from 0
    at: float
    answers: list[tuple[Answer | None, int | None]]  # with the milliseconds taken, in the order of the questions
    viewing: Mapping[str, Any]  # the fields of `messages.Viewing`
