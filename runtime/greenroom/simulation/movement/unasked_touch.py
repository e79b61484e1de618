"""The touches that impulses lead to, once someone has come near: a comforting hand, a hug, a high five or a push."""

from greenroom.base.timing import TICK, ticks_in
from greenroom.content.animation.touches import TouchName, touches
from greenroom.simulation.movement import interactions, meeting_spots
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.intentions import Impulse
from greenroom.simulation.movement.rapport import POWERFUL_FROM

_WITHIN = 1.15  # metres
_HUGS_WITHIN = 0.8  # The metres at which a pair stands when calm, if it is close enough to hug.
_TOUCHES_FROM, _PUSHES_FROM = 0.3, 0.65  # urges
_AGAIN_AFTER = ticks_in(5)  # A comforting hand that was taken away comes back.


def let_go(errands: Errands) -> None:
    """A touch ends with the impulse that began it, or when touch is switched off."""
    for who, person in enumerate(errands.people):
        if person.meeting and not person.meeting.is_asked:
            impulse = person.impulse if errands.model.scene.uses("touch") else None
            if not (impulse and impulse.touched_at is not None and impulse.target == person.partner):
                interactions.end(errands, who)


def reach_out(errands: Errands, tick: int) -> None:
    for who, person in enumerate(errands.people):
        if (impulse := person.impulse) and not (person.partner or person.is_unsettled or impulse.faded_at):
            other = errands.model.index[impulse.target]
            if (touch := _touch_for(errands, who, other, impulse, tick)) and _may(errands, who, other, touch, tick):
                interactions.begin(errands, who, other, touch, lasting=touch == "comfort")
                impulse.touched_at = tick


def _touch_for(errands: Errands, who: int, other: int, impulse: Impulse, tick: int) -> TouchName | None:
    rapport, is_first = errands.model.rapport, impulse.touched_at is None
    if impulse.action == "confront":
        pushes = (
            impulse.urge >= _PUSHES_FROM and impulse.cause[0] == "feels" and rapport.power[who, other] > POWERFUL_FROM
        )
        return "push" if pushes and is_first else None
    if impulse.action not in ("comfort", "celebrate") or impulse.urge < _TOUCHES_FROM or rapport.warmth[other, who] < 0:
        return None
    can_hug = not (errands.is_fixed(who) or errands.is_fixed(other))
    if is_first and can_hug and rapport.distance[who, other] <= _HUGS_WITHIN:
        return "hug"
    if impulse.action == "celebrate":
        return "high_five" if is_first else None
    return "comfort" if tick - (impulse.touched_at or -_AGAIN_AFTER) >= _AGAIN_AFTER else None


def _may(errands: Errands, who: int, other: int, touch: TouchName, tick: int) -> bool:
    """Neither may be busy, and nobody gets up from a seat for it."""
    places, theirs = errands.places(), errands.people[other]
    is_gesturing = (errands.motion.composition.gesture_ends[[who, other]] > tick * TICK).any()
    if other in errands.model.unseen:
        return False
    if theirs.partner or theirs.errand or is_gesturing or abs(places[who] - places[other]) > _WITHIN:
        return False
    if errands.is_fixed(who):
        is_settled = errands.people[who].errand is None and errands.is_fixed(other)
        return is_settled and meeting_spots.can_reach(errands, touches()[touch], who, other)
    return True
