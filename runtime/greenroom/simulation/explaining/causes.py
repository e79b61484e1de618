"""Who is behind a character's response, and what else it shows."""

from typing import Any

from greenroom.base.arrays import NOBODY
from greenroom.content.animation.clips import PARTS
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.simulation.mixed_feelings import undertones
from greenroom.simulation.simulation import Simulation

_LEAST_EXPLAINED = 0.005  # It would be shown as 0.00.


def cause_of(simulation: Simulation, number: int) -> int:
    """Of the response in the emotion that it feels most, or NOBODY. Without attitudes, only the focus can be named."""
    state, temperament = simulation.state, simulation.model.temperament
    feelings, focus = state.feelings, state.attention.focus[number]
    label = feelings.felt_label[number]
    if label == NEUTRAL_INDEX or feelings.response[number, label] < _LEAST_EXPLAINED:
        return NOBODY
    if simulation.model.scene.uses("attitudes"):
        return int(state.attitudes.cause[number, label])
    weight = temperament.matrices[temperament.matrix_of[number, focus], feelings.label[focus], label]
    return int(focus) if focus != NOBODY and weight > 0 else NOBODY


def responding_to(simulation: Simulation, number: int) -> str | None:
    """With attitudes, where that need not be the focus."""
    cause = cause_of(simulation, number) if simulation.model.scene.uses("attitudes") else NOBODY
    return None if cause == NOBODY else simulation.model.names[cause]


def undertones_of(simulation: Simulation) -> dict[int, tuple[str, float]]:
    """The label and intensity of each second emotion or leak."""
    model, state = simulation.model, simulation.state
    found = undertones(model, state.feelings, state.blends)
    return {number: (model.vocabulary.names[each.label], each.intensity) for number, each in found.items()}


def mixtures(simulation: Simulation) -> dict[int, dict[str, Any]]:
    """The fields `responding_to`, `second` and `leak` of the state message, for each who is present and has them."""
    model, state = simulation.model, simulation.state
    found: dict[int, dict[str, Any]] = {number: {} for number in model.index.values()}
    mixed = undertones(model, state.feelings, state.blends)
    for number, fields in found.items():
        if cause := responding_to(simulation, number):
            fields["responding_to"] = cause
        if each := mixed.get(number):
            fields["leak" if each.mask else "second"] = {
                "emotion": model.vocabulary.names[each.label],
                "intensity": each.intensity,
                "parts": [PARTS[part] for part in each.parts],
            }
    return found
