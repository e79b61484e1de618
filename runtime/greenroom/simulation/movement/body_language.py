"""How an impulse shows, apart from where it takes someone: in their stance, and in whom they look at."""

import math
from itertools import compress

from greenroom.base.arrays import NOBODY
from greenroom.content.psychology.actions import ACTIONS, Action
from greenroom.motion.model import MotionCues
from greenroom.motion.planning.composition import ARMS, HEAD, LEGS
from greenroom.motion.planning.goals import STAND
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.rapport import POWERFUL_FROM
from greenroom.simulation.state import State

# A factor on how much someone looks at the target of each action. A shield watches the threat too.
_INTEREST: dict[Action, float] = {"turn_away": 0.1, "avoid": 1.5, "flee": 2.0}
_ENGROSSED = 3.0
_LEAST_INTENSITY = 0.35  # A stance is acted at this much more than its urge.
_ARRIVING_WITHIN = 0.5  # metres


def direct_attention(errands: Errands, state: State) -> None:
    """After impulses have changed."""
    index, interest, toward = errands.model.index, state.attention.interest, errands.motion.goals.toward
    interest[:], toward[:] = 1, NOBODY
    for who, person in enumerate(errands.people):
        if impulse := person.impulse:
            toward[who] = index[impulse.threat or impulse.target]
            interest[who, index[impulse.target]] = interest[who, toward[who]] = _INTEREST.get(
                impulse.action, _ENGROSSED
            )


def take_stances(errands: Errands, state: State, cues: MotionCues) -> None:
    """It gives some parts of the body to the action's clips. Speech, a seat and a stronger feeling keep theirs."""
    library, aims = errands.model.motion.clip_library, errands.motion.goals
    for who, person in enumerate(errands.people):
        if (impulse := person.impulse) is None:
            continue
        if person.errand and math.dist(aims.place[who, :2], errands.motion.footwork.root[who, :2]) > _ARRIVING_WITHIN:
            continue
        action = ACTIONS.index(impulse.action)
        has_power = errands.model.rapport.power[who, aims.toward[who]] > POWERFUL_FROM
        row = (library.action_rows_with_power if has_power else library.action_rows)[action]
        parts = library.action_parts[action].tolist()
        is_overcome = state.feelings.own_intensity[who] > impulse.urge and impulse.cause[0] == "sees"
        parts[HEAD] &= not is_overcome
        parts[ARMS] &= not (is_overcome or (cues.speaking[who] and impulse.action != "shield"))
        parts[LEGS] &= aims.posture[who] == STAND
        for part in compress(range(len(parts)), parts):
            cues.part_label[who, part], cues.part_intensity[who, part] = row, min(impulse.urge + _LEAST_INTENSITY, 1)
