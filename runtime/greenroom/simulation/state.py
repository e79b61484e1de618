"""Everything that a tick changes, and how it carries over to a different model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np

from greenroom.base.arrays import AnyArray, Column, Floats, Ints
from greenroom.base.schema import fold
from greenroom.mind import attention, attitudes, blends, contagion, emotion, knowledge
from greenroom.mind.attention import Attention
from greenroom.mind.attitudes import Attitudes
from greenroom.mind.blends import Blends
from greenroom.mind.contagion import Chances
from greenroom.mind.emotion import Feelings
from greenroom.mind.knowledge import Knowledge
from greenroom.mind.mimetic import mood
from greenroom.mind.mimetic.mood import Moods
from greenroom.motion import motion_state
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning.composition import NO_CLIP
from greenroom.simulation.model import Catalogues, Model
from greenroom.simulation.motion_cues import cues_for


@dataclass(slots=True)
class State:
    """Everything about the cast that a tick changes, as arrays with a row for each character.

    Snapshots store the arrays by the names of these fields, so none can be renamed.
    """

    attention: Attention
    feelings: Feelings
    moods: Moods
    acting: MotionState  # Motion's state, under the name by which snapshots store it.
    chances: Chances
    knowledge: Knowledge
    attitudes: Attitudes
    blends: Blends


def initial(model: Model, tick: int = 0, standing_at: Floats | None = None) -> State:
    gazes, feelings = attention.initial(model.motion.streams), emotion.initial(model.temperament)
    nobody = np.zeros(len(model.names), bool)
    root = model.motion.marks if standing_at is None else standing_at
    moods = mood.initial(len(model.names))
    concerns, chances = attitudes.initial(feelings), contagion.initial(len(nobody))
    seconds = blends.initial(len(nobody))
    first_cues = cues_for(model, gazes, feelings, concerns, seconds, moods, tick, nobody, nobody)
    acting = motion_state.initial(model.motion, first_cues, root)
    return State(gazes, feelings, moods, acting, chances, knowledge.initial(feelings), concerns, seconds)


def arrays(state: State) -> dict[str, AnyArray]:
    return {path: array for path, _, array in _columns(state)}


def carry_over(saved: Mapping[str, AnyArray], was: Catalogues, state: State, now: Catalogues) -> None:
    """Copy saved arrays into a fresh state, matching characters, emotions and clips by name.

    Whatever has no counterpart keeps its fresh value.
    """
    moves = {kind: _moves(was.get(kind, ()), names) for kind, names in now.items()}
    fresh_clips = state.acting.composition.clip.copy()
    for path, declared, array in _columns(state):
        axes = [moves["characters"], *([moves[declared.across]] if declared.across else [])]
        old = saved.get(path)
        if old is None or old.shape[len(axes) :] != array.shape[len(axes) :]:
            continue
        kept = [np.flatnonzero(move >= 0) for move in axes]
        values = old[np.ix_(*kept)]
        if declared.holds:
            values = moves[declared.holds][values.astype(int)]
        elif declared.choices and ((values < 0) | (values >= declared.choices)).any():  # Kernels check no index.
            raise ValueError(f"{path} holds impossible numbers")
        array[np.ix_(*(move[each] for move, each in zip(axes, kept, strict=True)))] = values
    clips = state.acting.composition.clip
    clips[clips == NO_CLIP] = fresh_clips[clips == NO_CLIP]
    state.attention.held[:] *= (state.attention.focus >= 0) | (state.acting.goals.sight_ends > 0)


def _moves(old: tuple[str, ...], new: tuple[str, ...]) -> Ints:
    """Each old index's new one, or -1. The extra last entry keeps -1 as it is."""
    index = {fold(name): number for number, name in enumerate(new)}
    return np.array([*(index.get(fold(name), -1) for name in old), -1])


def _columns(group: Any, prefix: str = "") -> Iterator[tuple[str, Column, AnyArray]]:
    for name, declared in _declared(group.__class__).items():
        value = getattr(group, name)
        if isinstance(value, np.ndarray):
            yield prefix + name, declared, value
        else:
            yield from _columns(value, f"{prefix}{name}.")


@cache
def _declared(group: type) -> dict[str, Column]:
    hints = get_type_hints(group, include_extras=True).items()
    return {name: next((each for each in get_args(hint) if type(each) is Column), Column()) for name, hint in hints}
