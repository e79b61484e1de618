"""Each question's answers, compared between conditions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Literal

from greenroom.lab.studies.questions import Question
from greenroom.lab.studies.results.intervals import Interval, difference_interval, mean_interval
from greenroom.lab.studies.results.rows import SETTINGS, Row
from greenroom.lab.studies.stimuli import SEED
from greenroom.lab.studies.study import Study

_MOST_DOTS = 100
_Scored = list[tuple[Row, float]]


@dataclass(frozen=True, slots=True)
class Estimate:
    """One condition's mean."""

    condition: list[str]
    participants: int
    mean: Interval
    difference: Interval | None  # from the first condition
    is_paired: bool
    scores: list[float]  # of the first participants, to be plotted


@dataclass(frozen=True, slots=True)
class Comparison:
    """The conditions that some settings make, pooled over the other settings."""

    by: list[str]
    estimates: list[Estimate]


@dataclass(frozen=True, slots=True)
class Measure:
    """One number that can be worked out for each participant."""

    name: str
    text: str
    statistic: Literal["mean", "accuracy", "share"]
    option: str | None
    min: float
    max: float
    labels: list[str]  # of the two ends
    chance: float | None
    comparisons: list[Comparison]


@dataclass(frozen=True, slots=True)
class Confusions:
    """How often each option was chosen when each was right, in one group."""

    question: str
    group: list[str]
    options: list[str]
    right_answers: list[str]
    counts: list[list[int]]  # (right answers, options)


def measures(study: Study, rows: Sequence[Row]) -> Iterator[Measure]:
    """The categories come first, and then the questions."""
    given, categories = _by_question(rows), defaultdict[str, list[Question]](list)
    for question in study.written.questions:
        if question.category:
            categories[question.category].append(question)
    for name, questions in categories.items():
        scored = [
            (row, sum(each.ends) - row["number"] if each.reverse else row["number"])
            for each in questions
            for row in given[each.name]
        ]
        text = "The mean of " + ", ".join(each.name + " (reversed)" * each.reverse for each in questions)
        yield Measure(name, text, "mean", None, *questions[0].ends, [], None, _compare(study, questions[0], scored))
    for question in study.written.questions:
        yield from _of_question(study, question, given[question.name])


def confusions(study: Study, rows: Sequence[Row]) -> Iterator[Confusions]:
    given = _by_question(rows)
    for question in study.written.questions:
        if question.correct_by is None:
            continue
        options = list(question.options)
        for number, group in enumerate(study.groups, 1):
            seen = Counter(
                (row["right_answer"], row["answer"]) for row in given[question.name] if row["group"] == number
            )
            if right := [each for each in options if any(seen[each, option] for option in options)]:
                counts = [[seen[each, option] for option in options] for each in right]
                yield Confusions(question.name, list(group.values()), options, right, counts)


def _by_question(rows: Sequence[Row]) -> dict[str, list[Row]]:
    given = defaultdict(list)
    for row in rows:
        if row["part"] != "practice" and row.get("answer") is not None:
            given[row["question"]].append(row)
    return given


def _of_question(study: Study, question: Question, rows: list[Row]) -> Iterator[Measure]:
    name, text = question.name, question.text
    if question.is_numeric:
        labels = [*question.labels[:1], *question.labels[-1:]]
        compared = _compare(study, question, [(row, row["number"]) for row in rows])
        yield Measure(name, text, "mean", None, *question.ends, labels, None, compared)
    if question.is_marked:
        chance = max(len(question.right_answers(None)), 1) / len(question.options) if question.options else None
        compared = _compare(study, question, [(row, float(row["correct"])) for row in rows], is_share=True)
        yield Measure(name, text, "accuracy", None, 0, 1, [], chance, compared)
        return
    for option in question.options:
        compared = _compare(study, question, [(row, float(row["answer"] == option)) for row in rows], is_share=True)
        yield Measure(name, text, "share", option, 0, 1, [], None, compared)


def _compare(study: Study, question: Question, scored: _Scored, is_share: bool = False) -> list[Comparison]:
    """All conditions together, each setting alone, and then every combination of those that are not rotated."""
    design = study.written.design
    varied = [key for key in (study.levels if question.when == "trial" else design.between) if study.levels[key][1:]]
    varied = sorted((key for key in varied if key != SEED or key in design.between), key=design.rotate.__contains__)
    crossed = [key for key in varied if key not in design.rotate]
    ways = [[], *([key] for key in varied), *([crossed] if crossed[1:] else [])]
    ends = (0, 1) if is_share else question.ends
    return [Comparison(by, list(_estimates(study, by, scored, ends, is_share))) for by in ways] if scored else []


def _estimates(
    study: Study, by: list[str], scored: _Scored, ends: tuple[float, float], is_share: bool
) -> Iterator[Estimate]:
    given: dict[tuple[str, ...], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row, score in scored:
        given[tuple(row[SETTINGS][key] for key in by)][row["participant"]].append(score)
    first = None
    for condition in filter(given.__contains__, product(*(study.levels[key] for key in by))):
        scores = {person: fmean(theirs) for person, theirs in given[condition].items()}
        difference, is_paired = difference_interval(scores, first, is_share) if first else (None, False)
        difference = difference and difference.within(ends[0] - ends[1], ends[1] - ends[0])
        mean, dots = mean_interval(scores, ends, is_share), list(scores.values())[:_MOST_DOTS]
        yield Estimate(list(condition), len(scores), mean, difference, is_paired, dots)
        first = first or scores
