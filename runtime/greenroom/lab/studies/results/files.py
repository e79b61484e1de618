"""The CSV files that a researcher downloads. columns.toml gives the order and the meaning of their columns."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from greenroom.base.toml_files import read_toml
from greenroom.lab.studies.results.intervals import Interval
from greenroom.lab.studies.results.measures import confusions, measures
from greenroom.lab.studies.results.report import counted
from greenroom.lab.studies.results.rows import SETTINGS, Row, Rows
from greenroom.lab.studies.study import Study
from greenroom.stage.output.trace import cell

FILES = ("answers", "participants", "estimates", "confusions", "columns")


def csv_file(name: str, study: Study, rows: Rows, with_failed: bool) -> bytes:
    if name == "columns":
        described = ([f"{file}.csv", *each] for file in _dictionary() for each in _columns(file, study).items())
        return _encoded([["file", "column", "meaning"], *described])
    if name in ("answers", "participants"):
        table: Iterable[Row] = getattr(rows, name)
    else:
        summarise = _estimates if name == "estimates" else _confusions
        table = (row | {"includes_failed": with_failed} for row in summarise(study, counted(rows.answers, with_failed)))
    columns = list(_columns(name, study))
    return _encoded([columns, *(map(_flat(row).get, columns) for row in table)])


@cache
def _dictionary() -> dict[str, dict[str, str]]:
    return read_toml(Path(__file__).with_name("columns.toml"))


def _columns(file: str, study: Study) -> dict[str, str]:
    settings = study.levels if file == "answers" else study.written.design.between
    columns: dict[str, str] = {}
    for column, meaning in _dictionary()[file].items():
        columns |= {_heading(key): meaning.format(key) for key in settings} if column == SETTINGS else {column: meaning}
    return columns


def _heading(setting: str) -> str:
    return f"scene.{setting}" if setting in _dictionary()["answers"] else setting


def _flat(row: Row) -> Row:
    return row | {_heading(key): _number_or_text(value) for key, value in row.get(SETTINGS, {}).items()}


def _number_or_text(value: str) -> float | str:
    """As text, a negative number would be taken for a formula and marked."""
    if not (value.startswith("-") and value[1:].replace(".", "", 1).isdecimal()):
        return value
    return float(value) if "." in value else int(value)


def _estimates(study: Study, answers: list[Row]) -> Iterator[Row]:
    for measure in measures(study, answers):
        for comparison in measure.comparisons:
            for each in comparison.estimates:
                yield {
                    "measure": measure.name,
                    "statistic": measure.statistic,
                    "option": measure.option,
                    "by": "|".join(comparison.by),
                    "condition": _number_or_text("|".join(each.condition)),
                    "participants": each.participants,
                    **_interval(each.mean, "estimate", "low", "high"),
                    **_interval(each.difference, "difference", "difference_low", "difference_high"),
                    "comparison": each.difference and ("paired" if each.is_paired else "independent"),
                }


def _interval(interval: Interval | None, *columns: str) -> Row:
    return dict(zip(columns, (interval.value, interval.low, interval.high), strict=True)) if interval else {}


def _confusions(study: Study, answers: list[Row]) -> Iterator[Row]:
    for table in confusions(study, answers):
        shared = {"question": table.question, "group": _number_or_text("|".join(table.group))}
        for right, counts in zip(table.right_answers, table.counts, strict=True):
            for option, count in zip(table.options, counts, strict=True):
                yield shared | {"right_answer": right, "answer": option, "count": count, "share": count / sum(counts)}


def _encoded(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark.
