"""One tick of a simulation, as the studio's charts show it."""

from typing import Any

from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.simulation import contagion_step
from greenroom.simulation.explaining import causes, reports
from greenroom.simulation.explaining.mind_reports import moods_and_reasons
from greenroom.simulation.simulation import Simulation

_DECIMALS = 3


def chart_sample(simulation: Simulation) -> dict[str, Any]:
    rows = [dict(zip(reports.TRACE_COLUMNS, row, strict=True)) for row in reports.trace_rows(simulation)]
    notes = _notes(simulation)
    return {
        "time": simulation.ticks / TICKS_PER_SECOND,
        "cast": [
            {
                "name": row["character"],
                "focus": row["focus"],
                "emotion": row["shown_emotion"],
                "intensity": round(row["shown_intensity"], _DECIMALS),
                "terms": [round(term, _DECIMALS) for term in _terms(row)],
                **notes[row["character"]],
            }
            for row in rows
        ],
    }


def _terms(row: dict[str, Any]) -> tuple[float, ...]:
    """A trace counts what was caught as part of the base. A chart shows it apart."""
    return row["base"] - row["caught"], row["caught"], row["own"], row["response"]


def _notes(simulation: Simulation) -> dict[str, dict[str, Any]]:
    """By name, what only some have: a mood and its reason, what a mask hides, a catch, a cause and a second emotion."""
    model = simulation.model
    notes: list[dict[str, Any]] = [{} for _ in model.names]
    for number, (mood, why) in moods_and_reasons(simulation).items():
        notes[number] |= {"mood": mood, "why": why}
    for number in contagion_step.masks_on(simulation.state, model):
        notes[number]["beneath"] = reports.felt_by(simulation, number)[0]
    for number, catch in contagion_step.catches(simulation.state, model).items():
        notes[number]["caught"] = {"emotion": catch.emotion, "from": catch.source}
    for number, fields in causes.mixtures(simulation).items():
        if "responding_to" in fields:
            notes[number]["cause"] = fields["responding_to"]
        if "second" in fields:
            notes[number]["second"] = fields["second"]["emotion"]
    return dict(zip(model.names, notes, strict=True))
