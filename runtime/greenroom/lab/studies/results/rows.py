"""The stored records as tidy rows: one for each participant, and one for each answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from greenroom.lab.studies.questionnaire import Check
from greenroom.lab.studies.questions import Answer, is_right
from greenroom.lab.studies.records import Page, Participant, Submission
from greenroom.lab.studies.storage.opening import ResultSet
from greenroom.lab.studies.study import Study
from greenroom.lab.studies.views import reference_of

Row = dict[str, Any]  # by column, with the sweep's values in a table under SETTINGS
SETTINGS = "SETTINGS"
_OF_THE_PERSON = ("participant", "status", "failed_checks", "pilot", "automated", "group", "rotation", "order")


@dataclass(frozen=True, slots=True)
class Rows:
    """Everything that has been stored, at one moment."""

    participants: list[Row]
    answers: list[Row]


def tidy(
    study: Study, results: ResultSet, people: Sequence[Participant], sent: Sequence[Submission], now: float
) -> Rows:
    stalls: Counter[int] = Counter()
    for each in sent:
        stalls[each.participant] += each.viewing.get("stalls", 0)
    rows = {each.number: _participant(study, results, each, now) | {"stalls": stalls[each.number]} for each in people}
    by_number = {each.number: each for each in people}
    answers = [
        row for each in sent for row in _answers(study, by_number[each.participant], rows[each.participant], each)
    ]
    return Rows(list(rows.values()), answers)


def _participant(study: Study, results: ResultSet, person: Participant, now: float) -> Row:
    is_idle = now - person.active_at > study.written.recruiting.idle_minutes * 60
    return {
        "participant": person.number,
        "recruit_id": person.recruit_id,
        "reference": reference_of(results, person),
        "status": ("left" if is_idle else "under_way") if person.state == "started" else person.state,
        "failed_checks": person.failed_checks,
        "pilot": results.is_pilot,
        "automated": person.automated,
        "group": person.slot.group + 1,
        "rotation": person.slot.rotation + 1,
        "order": person.slot.order + 1 if study.written.design.order == "balanced" else None,
        SETTINGS: study.groups[person.slot.group],
        "pages_done": person.pages_done,
        "pages": len(person.plan.pages),
        "started_at": _moment(person.started_at),
        "minutes": round((person.active_at - person.started_at) / 60, 2),
    }


def _answers(study: Study, person: Participant, theirs: Row, submission: Submission) -> Iterator[Row]:
    page = person.plan.pages[submission.page]
    video = study.videos[page.video] if page.video else None
    trial = sum(each.part == "trial" for each in person.plan.pages[: submission.page + 1])
    shared = {
        **{column: theirs[column] for column in _OF_THE_PERSON},
        "page": submission.page + 1,
        "part": page.part,
        "trial": trial if page.part == "trial" else None,
        "run": video and video.run,
        "video": page.video,
        SETTINGS: video.values if video and video.run else theirs[SETTINGS],
        **submission.viewing,
        "answered_at": _moment(submission.at),
    }
    for name, (answer, response_ms) in zip(page.questions, submission.answers, strict=True):
        yield shared | _marked(study, person, page, name, answer) | {"response_ms": response_ms}
    if not page.questions:
        yield shared


def _marked(study: Study, person: Participant, page: Page, name: str, answer: Answer | None) -> Row:
    question = study.questions[name]
    right, options = study.right_answers(question, page.video), list(person.plan.options.get(name, question.options))
    return {
        "part": "check" if isinstance(question, Check) else page.part,
        "question": name,
        "answer": answer,
        "number": answer if question.is_numeric else None,
        "option_position": options.index(answer) + 1 if isinstance(answer, str) and options else None,
        "right_answer": right[0] if len(right) == 1 else "|".join(map(str, right)) or None,
        "correct": is_right(answer, right) if right else None,
    }


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
