"""Who is behind a character's response."""

from greenroom.base.arrays import NOBODY
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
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
