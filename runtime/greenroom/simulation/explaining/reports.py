"""The state message and the rows of a trace, read from a simulation."""

import math
from typing import Any

import numpy as np

from greenroom.base.arrays import NOBODY
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.animation.clips import PARTS
from greenroom.mind import emotion
from greenroom.motion.planning import footwork, holding
from greenroom.motion.planning.attentiveness import ACTIVITIES
from greenroom.motion.planning.goals import PLACED, POSTURES
from greenroom.simulation import contagion_step
from greenroom.simulation.crowd.census import head_counts
from greenroom.simulation.explaining.action_reports import doing_of
from greenroom.simulation.explaining.causes import mixtures
from greenroom.simulation.explaining.mind_reports import minds_of
from greenroom.simulation.gestures import gesturing
from greenroom.simulation.motion_cues import gazes_shown
from greenroom.simulation.simulation import Simulation

_LEAST_REPORTED, _DIGITS = 0.001, 4
TRACE_COLUMNS = (
    "time",
    "character",
    "speaking",
    "focus",
    "shown_emotion",
    "shown_intensity",
    "felt_emotion",
    "felt_intensity",
    "base",
    "own",
    "response",
    "caught",
    "position_x",
    "position_z",
    "facing",
    "posture",
    "holding",
)


def focus_of(simulation: Simulation, character: int) -> str | None:
    focus = gazes_shown(simulation.model, simulation.state.attention, simulation.ticks)[0][character]
    return None if focus == NOBODY else simulation.model.names[focus]


def shown_by(simulation: Simulation, character: int) -> tuple[str, float]:
    feelings = simulation.state.feelings
    return simulation.model.vocabulary.names[feelings.label[character]], float(feelings.intensity[character])


def felt_by(simulation: Simulation, character: int) -> tuple[str, float]:
    feelings = simulation.state.feelings
    return simulation.model.vocabulary.names[feelings.felt_label[character]], float(feelings.felt_intensity[character])


def whereabouts(simulation: Simulation, character: int, time: float) -> tuple[float, float, float, str]:
    """x and z in metres, the facing in degrees, and the posture. A position that a host owns is the host's latest."""
    steps, goals = simulation.state.acting.footwork, simulation.state.acting.goals
    root = steps.root[character] + steps.velocity[character] * max(time - simulation.ticks / TICKS_PER_SECOND, 0.0)
    x, z, facing = (goals.place[character] if goals.manner[character] == PLACED else root).tolist()
    posture = POSTURES[footwork.posture_of(steps, goals, character)]
    return round(x, _DIGITS), round(z, _DIGITS), round(math.degrees(math.remainder(facing, math.tau)), _DIGITS), posture


def state_message(simulation: Simulation, time: float) -> dict[str, Any]:
    model, state = simulation.model, simulation.state
    characters = {}
    for name, number in model.index.items():
        felt = state.feelings.felt[number]
        label, intensity = shown_by(simulation, number)
        clips = [model.motion.clip_library.names[clip] for clip in state.acting.composition.clip[number, :, -1]]
        x, z, facing, posture = whereabouts(simulation, number, time)
        characters[name] = {
            "speaking": name in simulation.lines.speaking,
            "focus": focus_of(simulation, number),
            "felt": {
                model.vocabulary.labels[each]: float(felt[each]) for each in np.flatnonzero(felt >= _LEAST_REPORTED)
            },
            "shown": {"emotion": label, "intensity": intensity},
            "clips": dict(zip(PARTS, clips, strict=True)) | gesturing.by_part(simulation, name, time),
            "position": [x, z],
            "facing": facing,
            "posture": posture,
            "holding": holding.prop_of(state.acting.holding, number),
        }
        if activity := ACTIVITIES[state.acting.attentiveness.activity[number]]:
            characters[name]["activity"] = activity
        if number in model.unseen:
            characters[name]["unseen"] = True
        if doing := doing_of(simulation, number):
            characters[name]["action"] = doing.message()
    for name, mind in minds_of(simulation).items():
        characters[name] |= mind
    for number, catch in contagion_step.catches(state, model).items():
        characters[model.names[number]]["caught"] = catch.message()
    for number, (label, intensity) in contagion_step.masks_on(state, model).items():
        characters[model.names[number]]["mask"] = {"emotion": label, "intensity": intensity}
    for number, fields in mixtures(simulation).items():
        characters[model.names[number]] |= fields
    crowd = {"crowd": head_counts(simulation.crowd, model.crowd)} if simulation.crowd and model.crowd else {}
    return {"type": "state", "time": time, "characters": characters, **crowd}


def trace_rows(simulation: Simulation) -> list[tuple[Any, ...]]:
    """One row for each cast member at the latest tick, in the order of TRACE_COLUMNS."""
    feelings = simulation.state.feelings
    terms = emotion.terms(feelings, simulation.model.temperament).tolist()
    caught = emotion.caught_term(feelings).tolist()
    time = simulation.ticks / TICKS_PER_SECOND
    rows = []
    for name, number in simulation.model.index.items():
        shown, felt = shown_by(simulation, number), felt_by(simulation, number)
        speaking = name in simulation.lines.speaking
        mind = focus_of(simulation, number), *shown, *felt, *terms[number], caught[number]
        prop = holding.prop_of(simulation.state.acting.holding, number)
        rows.append((time, name, speaking, *mind, *whereabouts(simulation, number, time), prop))
    return rows
