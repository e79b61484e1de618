"""How an impulse shows, apart from where it takes someone: in their stance, and in whom they look at."""

import math

from greenroom.base.arrays import NOBODY
from greenroom.content.psychology.actions import ACTIONS, Action
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.maths.ramps import wrap
from greenroom.motion.model import MotionCues
from greenroom.motion.planning.composition import ARMS, HEAD, LEGS, TORSO
from greenroom.motion.planning.goals import STAND
from greenroom.simulation.movement import interactions
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.impulses import IN_REACH
from greenroom.simulation.movement.intentions import Impulse
from greenroom.simulation.movement.rapport import POWERFUL_FROM
from greenroom.simulation.state import State

# A factor on how much someone looks at the target of each action. A shield watches the threat too.
_INTEREST: dict[Action, float] = {"turn_away": 0.1, "avoid": 1.5, "flee": 2.0}
_ENGROSSED, _BROODING = 3.0, 0.7  # Someone who has turned from an enemy still looks back at them.
_LEAST_INTENSITY = 0.35  # A stance is acted at this much more than its urge.
_ARRIVING_WITHIN, _TURNED_WITHIN = 0.3, 0.6  # metres, and radians
_SCREENS_WITHIN = 0.6  # metres
_INDIFFERENT_BELOW = 0.25  # intensity


def direct_attention(errands: Errands, state: State) -> None:
    """After impulses have changed."""
    index, interest, toward = errands.model.index, state.attention.interest, errands.motion.goals.toward
    interest[:], toward[:] = 1, NOBODY
    for who, person in enumerate(errands.people):
        if impulse := person.impulse:
            toward[who] = index[impulse.threat or impulse.target]
            broods = impulse.action == "turn_away" and errands.model.rapport.warmth[who, toward[who]] < 0
            interest[who, index[impulse.target]] = interest[who, toward[who]] = (
                _BROODING if broods else _INTEREST.get(impulse.action, _ENGROSSED)
            )


def take_stances(errands: Errands, state: State, cues: MotionCues) -> None:
    """It gives some parts of the body to the action's clips, once the character is in its place."""
    library = errands.model.motion.clip_library
    for who, person in enumerate(errands.people):
        if person.partner and interactions.is_hugging(errands, who):
            cues.part_label[who] = NEUTRAL_INDEX  # A cheer or a stoop would go through the partner.
        elif (impulse := person.impulse) and not (person.errand and _is_under_way(errands, who)):
            action = ACTIONS.index(impulse.action)
            has_power = errands.model.rapport.power[who, errands.motion.goals.toward[who]] > POWERFUL_FROM
            row = (library.action_rows_with_power if has_power else library.action_rows)[action]
            kept, size = _parts_kept(errands, state, cues, who, impulse), min(impulse.urge + _LEAST_INTENSITY, 1)
            for part, is_taken in enumerate(library.action_parts[action].tolist()):
                if is_taken and part not in kept:
                    cues.part_label[who, part], cues.part_intensity[who, part] = row, size
            if impulse.action == "turn_away" and cues.intensity[who] < _INDIFFERENT_BELOW:
                cues.part_label[who, ARMS] = NEUTRAL_INDEX  # Or its faint pity would be offered to nobody.


def _is_under_way(errands: Errands, who: int) -> bool:
    x, z, turn = (errands.motion.goals.place[who] - errands.motion.footwork.root[who]).tolist()
    return math.hypot(x, z) > _ARRIVING_WITHIN or abs(wrap(turn)) > _TURNED_WITHIN


def _is_screened(errands: Errands, who: int) -> bool:
    """Whether someone else is just in front of it, whom it would seem to be squaring up to."""
    places = errands.goal_places().tolist()
    way = places[errands.motion.goals.toward[who]] - places[who]
    turn, farthest = way.conjugate() / (abs(way) or 1), min(abs(way) - _SCREENS_WITHIN, IN_REACH)
    ahead = [(place - places[who]) * turn for place in errands.others(errands.goal_places()).tolist()]
    return any(0 < each.real < farthest and abs(each.imag) < _SCREENS_WITHIN for each in ahead)


def _parts_kept(errands: Errands, state: State, cues: MotionCues, who: int, impulse: Impulse) -> set[int]:
    """Those that a stronger feeling of its own, a touch, speech or a seat needs."""
    kept = set()
    if impulse.cause[0] == "sees" and state.feelings.own_intensity[who] > impulse.urge:
        kept |= {HEAD, ARMS} if impulse.action in ("confront", "shield") else {HEAD, TORSO, ARMS, LEGS}
    if impulse.action in ("comfort", "shield"):  # From afar, these would be gestures at the air.
        places = errands.places().tolist()
        is_near = abs(places[who] - places[errands.model.index[impulse.target]]) < IN_REACH
        kept |= set() if is_near else {ARMS, LEGS}
    if impulse.action == "confront" and _is_screened(errands, who):
        kept |= {TORSO, LEGS}
    if errands.people[who].partner:
        kept.add(TORSO)
    if cues.speaking[who] and impulse.action != "shield":
        kept.add(ARMS)
    if errands.motion.goals.posture[who] != STAND:
        kept.add(LEGS)
    return kept
