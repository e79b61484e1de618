"""What bodies are told when a scene switches a model off.

The attention model runs regardless and still decides who is responded to, so a change of gaze changes nothing else.
"""

from dataclasses import replace

import numpy as np

from greenroom.content import chance
from greenroom.content.arrays import NOBODY, Ints
from greenroom.mind.attention import LONGEST_WANDER, Attention
from greenroom.mind.emotion import Feelings
from greenroom.motion.troupe import Cues
from greenroom.simulation.model import Model


def gazes_shown(model: Model, gazes: Attention, tick: int) -> tuple[Ints, Ints]:
    """Whom each visibly looks at, and for how many ticks so far. A `look` event holds under every switch."""
    gaze = model.scene.models.gaze_in_force
    if gaze == "model":
        return gazes.focus, gazes.age
    streams = model.troupe.streams
    turn, age = np.divmod(tick + chance.between(0, LONGEST_WANDER, streams, "first gaze").astype(int), LONGEST_WANDER)
    focus = np.full(len(streams), NOBODY)
    if gaze == "random":
        everyone_or_nobody = np.column_stack([np.ones(len(streams)), model.visible])
        focus = chance.pick(everyone_or_nobody, chance.uniform(streams, "random gaze", turn)) - 1
    return np.where(gazes.held > 0, gazes.focus, focus), age


def switched(cues: Cues, model: Model, gazes: Attention, feelings: Feelings) -> Cues:
    if model.scene.models.gaze_in_force == "model":
        return cues
    focus, age = gazes_shown(model, gazes, cues.tick)
    cues = replace(cues, focus=focus, gaze_age=age)
    if model.scene.models.limited:
        cues = replace(cues, label=feelings.own.copy(), intensity=feelings.own_intensity.copy())
    return cues
