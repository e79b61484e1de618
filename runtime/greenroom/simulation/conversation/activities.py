"""The held activities, thinking and listening, and what each does to the face, the head and the hands."""

import math
from typing import TYPE_CHECKING

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICK, ticks_in
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning import attentiveness as a
from greenroom.motion.planning import composer
from greenroom.motion.planning.composition import ARMS, NEWEST, NO_CLIP
from greenroom.simulation.conversation import looks_away
from greenroom.simulation.conversation.chance import Chance
from greenroom.simulation.model import Model
from greenroom.simulation.speech.lines import Line

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

# Pairs are the least and the most. Lengths are seconds, unless they are ticks.
_CHIN_CLIP, _AT_CHIN, _HAND_RESTS, _FIRST_HAND = "stroke_chin", (4.0, 7.5), (3.5, 7.0), 0.6
_THINKERS_TILT, _THINKERS_SKEW, _THINKERS_BROWS = math.radians(5), (0.4, 1.0), (-0.3, 0.7)
_LISTENERS_TILT = (math.radians(4), math.radians(10))
_TILT_TICKS, _SMILE_TICKS, _BROW_TICKS = ticks_in(6.1), ticks_in(2.3), ticks_in(1.1)  # They seldom change together.
_SMILES, _FAINT_SMILE, _SMILE, _RAISES_BROWS = 0.4, 0.25, (0.55, 1.0), 0.14
_SOLEMN_FROM = 0.3  # An unpleasant emotion of this intensity leaves no smile.


def take_up(simulation: "Simulation", character: str, name: str | None) -> None:
    """A `name` of None ends the activity."""
    model, motion, tick = simulation.model, simulation.state.acting, simulation.ticks
    who = model.index[character]
    state, activity = motion.attentiveness, a.ACTIVITIES.index(name)
    if activity == state.activity[who]:
        return
    if state.activity[who] == a.THINKING:
        _lower_hand(motion, model, who, tick)
    state.activity[who], state.aside_until[who], state.nodded_at[who] = activity, tick, tick
    if activity == a.THINKING:
        looks_away.next_thought(state, who, Chance(model, who), tick)
        state.hand_due[who] = tick + ticks_in(_FIRST_HAND)


def go_on_speaking(simulation: "Simulation", line: Line) -> None:
    """More of an open line ends a pause for thought, and its first words end either activity."""
    activity = simulation.state.acting.attentiveness.activity[simulation.model.index[line.say.character]]
    if activity == a.THINKING or not (line.pieces and line.pieces.filled):
        take_up(simulation, line.say.character, None)


def think(wanted: Floats, motion: MotionState, model: Model, who: int, has_free_hands: bool, tick: int) -> None:
    """It fills in a thinker's row of levels, whose face changes with each new look."""
    state, chance = motion.attentiveness, Chance(model, who)
    side, look = math.copysign(1.0, state.aside[who, 1]), int(state.aside_until[who])
    wanted[a.THOUGHTFUL], wanted[a.TILT] = 1, side * _THINKERS_TILT
    wanted[a.SKEW] = side * chance.between(_THINKERS_SKEW, "thinker's skew", look)
    wanted[a.BROWS] = chance.between(_THINKERS_BROWS, "thinker's brows", look)
    if not has_free_hands:
        _lower_hand(motion, model, who, tick)
    elif tick >= state.hand_due[who] and not _is_gesturing(motion, who, tick):
        seconds = chance.between(_AT_CHIN, "at chin", tick)
        composer.request(motion.composition, model.motion, who, model.motion.clip_library.index[_CHIN_CLIP], seconds)
        state.hand_until[who] = tick + ticks_in(seconds)
        state.hand_due[who] = state.hand_until[who] + ticks_in(chance.between(_HAND_RESTS, "hand rests", tick))


def listen(wanted: Floats, chance: Chance, displeasure: float, tick: int) -> None:
    """It fills in a listener's row of levels. `displeasure` is the intensity of any unpleasant emotion."""
    tick += int(chance.draw("listener's start", 0) * _TILT_TICKS)
    tilt, smile = tick // _TILT_TICKS, tick // _SMILE_TICKS
    wanted[a.ATTENTIVE] = 1
    wanted[a.TILT] = chance.side("tilt side", tilt) * chance.between(_LISTENERS_TILT, "tilt", tilt)
    width = chance.between(_SMILE, "smile", smile) if chance.draw("smiles", smile) < _SMILES else _FAINT_SMILE
    wanted[a.SMILE] = width * max(1 - displeasure / _SOLEMN_FROM, 0.0)
    wanted[a.BROWS] = chance.draw("raises brows", tick // _BROW_TICKS) < _RAISES_BROWS


def _is_gesturing(motion: MotionState, who: int, tick: int) -> bool:
    composition = motion.composition
    return bool(composition.requested[who, ARMS] != NO_CLIP or composition.gesture_ends[who, ARMS] > tick * TICK)


def _lower_hand(motion: MotionState, model: Model, who: int, tick: int) -> None:
    composition, clip = motion.composition, model.motion.clip_library.index[_CHIN_CLIP]
    if tick < motion.attentiveness.hand_until[who]:
        motion.attentiveness.hand_until[who] = tick
        if composition.requested[who, ARMS] == clip:
            composition.requested[who, ARMS] = NO_CLIP
        if composition.clip[who, ARMS, NEWEST] == clip:
            composition.gesture_ends[who, ARMS], composition.urgent[who, ARMS] = -1.0, True
