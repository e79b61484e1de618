"""A performance run as fast as it can go, and its trace as CSV."""

import csv
from typing import TextIO

from greenroom.base.spreadsheets import inert
from greenroom.base.timing import TICK
from greenroom.simulation.explaining.reports import TRACE_COLUMNS, trace_rows
from greenroom.stage.run import Run

AFTERMATH_SECONDS = 5.0


def run(performance: Run, seconds: float | None = None) -> None:
    """For `seconds`, or else until the script is over and the cast has had time to respond."""
    while seconds is None and not performance.is_finished:
        performance.step(TICK)
    performance.step(AFTERMATH_SECONDS if seconds is None else seconds)


def record_trace(performance: Run, file: TextIO) -> None:
    """Write the header now, and a row for each cast member after every tick from now on."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(TRACE_COLUMNS)
    performance.listeners.append(
        lambda _: writer.writerows(map(cell, row) for row in trace_rows(performance.simulation))
    )


def cell(value: object) -> object:
    match value:
        case bool():
            return int(value)
        case float():
            digits = f"{value:z.9f}".rstrip("0")
            return digits + "0" if digits.endswith(".") else digits
        case str():
            return inert(value)
    return value
