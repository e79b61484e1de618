"""What the researcher's page shows."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from greenroom.lab.studies.counterbalancing import order_count
from greenroom.lab.studies.results.measures import Confusions, Measure, confusions, measures
from greenroom.lab.studies.results.rows import Row, Rows
from greenroom.lab.studies.study import Study

_MOST_COMMENTS = 200  # of each question


@dataclass(frozen=True, slots=True)
class GroupCount:
    """How many of one group are in each state."""

    group: list[str]
    finished: int
    failed: int  # of those who finished
    under_way: int
    left: int
    withdrawn: int


@dataclass(frozen=True, slots=True)
class Person:
    """A participant, as the researcher needs them in order to pay or withdraw them."""

    participant: int
    recruit_id: str | None
    reference: str
    status: str
    failed_checks: int
    minutes: float


@dataclass(frozen=True, slots=True)
class Comments:
    """The latest answers to a question of free text."""

    text: str
    count: int
    latest: list[tuple[int, str]]  # with the participant's number


@dataclass(frozen=True, slots=True)
class Report:
    """The state of a study, and its results so far."""

    title: str
    design: str
    is_pilot: bool
    between: list[str]
    full_set: int  # how many people it takes to fill every group, rotation and order once
    groups: list[GroupCount]
    people: list[Person]
    counted: int
    automated: int  # of those who are counted
    median_minutes: float | None
    measures: list[Measure]
    confusions: list[Confusions]
    comments: list[Comments]


def counted(rows: list[Row], with_failed: bool) -> list[Row]:
    """Estimates rest on those who have finished."""
    return [row for row in rows if row["status"] == "finished" and (with_failed or not row["failed_checks"])]


def report(study: Study, rows: Rows, is_pilot: bool, with_failed: bool) -> Report:
    people, answers = counted(rows.participants, with_failed), counted(rows.answers, with_failed)
    return Report(
        title=study.written.title,
        design=study.describe(),
        is_pilot=is_pilot,
        between=list(study.written.design.between),
        full_set=len(study.groups) * len(study.rotations) * order_count(study),
        groups=[_count(number, list(group.values()), rows) for number, group in enumerate(study.groups, 1)],
        people=[Person(*(row[name] for name in Person.__slots__)) for row in rows.participants],
        counted=len(people),
        automated=sum(row["automated"] for row in people),
        median_minutes=median(row["minutes"] for row in people) if people else None,
        measures=list(measures(study, answers)),
        confusions=list(confusions(study, answers)),
        comments=[_comments(each.name, each.text, answers) for each in study.written.questions if each.type == "text"],
    )


def _count(number: int, values: list[str], rows: Rows) -> GroupCount:
    theirs = [row for row in rows.participants if row["group"] == number]
    states = Counter(row["status"] for row in theirs)
    failed = states["finished"] - len(counted(theirs, with_failed=False))
    return GroupCount(values, states["finished"], failed, states["under_way"], states["left"], states["withdrawn"])


def _comments(name: str, text: str, answers: list[Row]) -> Comments:
    given = [row for row in answers if row.get("question") == name and row["answer"] and row["part"] != "practice"]
    return Comments(text, len(given), [(row["participant"], row["answer"]) for row in given[-_MOST_COMMENTS:]])
