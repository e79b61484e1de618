"""The steps of a tick in which the cast look at and respond to each other, as in the paper or with natural staging."""

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, some
from greenroom.mind import attention, attitudes, blends, chosen_masks, emotion, knowledge, varied_gaze
from greenroom.simulation import unseen
from greenroom.simulation.liking import Liking
from greenroom.simulation.model import Model
from greenroom.simulation.state import State


def attend(state: State, model: Model, speaking: Bools, tick: int) -> None:
    """It runs even while feelings stand still."""
    gazes, streams = state.attention, model.motion.streams
    state.attitudes.beat_age[:] += 1
    if "varied_gaze" in model.uses:
        concern = state.attitudes.concern if "attitudes" in model.uses else np.full(len(streams), NOBODY)
        habits, root = model.gaze_habits, unseen.as_perceived(model, state.acting.goals, state.acting.footwork.root)
        varied_gaze.update(gazes, habits, state.feelings, concern, root, speaking, model.visible, streams, tick)
    else:
        attention.update(gazes, speaking, model.visible, streams, tick)


def update(state: State, model: Model, fresh: Bools, speaking: Bools, liking: Liking | None, clock: int) -> None:
    """`fresh` marks those whose own emotion was just set, and `clock` counts the ticks that were not idle."""
    feelings, known, temperament, gazes = state.feelings, state.knowledge, model.temperament, state.attention
    concern, lasting = state.attitudes.concern, "attitudes" in model.uses
    if lasting:
        target = attitudes.responses(state.attitudes, known, feelings, temperament)
    else:
        concern[:] = gazes.focus
        target = emotion.responses_to(concern, feelings, temperament)
    if liking:
        if not lasting:
            knowledge.know_everything(known, feelings)  # After a join or a snapshot, it may be out of date.
        cell = np.arange(len(concern)), concern
        target = liking.scaled(target, concern, known.label[cell], known.intensity[cell])
    root = unseen.as_perceived(model, state.acting.goals, state.acting.footwork.root)
    if some(temperament.chooses_mask):
        chosen_masks.update(feelings, model.mask_audiences, root, gazes.focus)
    emotion.update(feelings, temperament, target, fresh)
    if "blends" in model.uses and (clock % blends.UPDATED_EVERY == 0 or 1 in feelings.label_age.tolist()):
        blends.update(state.blends, feelings, temperament)
    if lasting:
        knowledge.perceive(known, feelings, model.loud, root, gazes.focus, speaking, model.visible)
        if clock % attitudes.RENEWED_EVERY == 0:
            turning = gazes if model.scene.glances else None
            attitudes.renew(state.attitudes, feelings, turning, speaking, model.motion.streams, clock)
    else:
        knowledge.know_everything(known, feelings)
