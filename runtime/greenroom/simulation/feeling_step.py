"""The step of a tick in which the cast respond to each other: to the focus as in the paper, or with attitudes."""

import numpy as np

from greenroom.base.arrays import Bools
from greenroom.mind import attitudes, emotion, knowledge
from greenroom.simulation.liking import Liking
from greenroom.simulation.model import Model
from greenroom.simulation.state import State


def update(state: State, model: Model, fresh: Bools, speaking: Bools, liking: Liking | None, clock: int) -> None:
    """`fresh` marks those whose own emotion was just set, and `clock` counts the ticks that were not idle."""
    feelings, known, temperament, gazes = state.feelings, state.knowledge, model.temperament, state.attention
    concern, lasting = state.attitudes.concern, model.scene.uses("attitudes")
    if lasting:
        target = attitudes.responses(state.attitudes, known, feelings, temperament)
    else:
        concern[:] = gazes.focus
        target = emotion.responses_to(concern, feelings, temperament)
    if liking:
        cell = np.arange(len(concern)), concern
        seen = (
            (known.label[cell], known.intensity[cell])
            if lasting
            else (feelings.label[concern], feelings.intensity[concern])
        )
        target = liking.scaled(target, concern, *seen)
    emotion.update(feelings, temperament, target, fresh)
    if lasting:
        root, turning = state.acting.footwork.root, gazes if model.scene.glances else None
        knowledge.perceive(known, feelings, model.loud, root, gazes.focus, speaking, model.visible)
        attitudes.renew(state.attitudes, feelings, turning, speaking, model.motion.streams, clock)
    else:
        knowledge.know_everything(known, feelings)
