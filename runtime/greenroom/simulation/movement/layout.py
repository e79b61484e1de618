"""Where everyone should stand, given their impulses. It is worked out only when something changes, so nobody paces."""

import math

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.psychology.actions import Action
from greenroom.motion.maths.ramps import wrap
from greenroom.motion.planning.goals import HURRY, RUN, WALK
from greenroom.simulation.movement import interactions, spots
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.impulses import ACTS_FROM
from greenroom.simulation.movement.intentions import Errand, Impulse
from greenroom.simulation.movement.rapport import POWERFUL_FROM
from greenroom.simulation.movement.spots import Wish, bearing, opened
from greenroom.simulation.movement.urges import RETREATS, Urges

_CHOICES_AT_ONCE = 12  # The rest of a large cast waits for the next round.
# Those who get away choose first, so that nobody is followed. Those with no impulse choose last, and make room.
_ORDER: tuple[Action, ...] = ("flee", "avoid", "confront", "shield", "comfort", "celebrate", "approach", "turn_away")
_KEEPS: dict[Action, float] = {"flee": 2.7, "avoid": 2.4, "turn_away": 2.1}  # metres from the target
_COMFORTING, _CELEBRATING = 0.74, 0.9
_APPROACHING, _CONFRONTING = ((0.2, 0.5), (1.15, 0.78)), ((0.25, 0.55), (1.5, 1.2))  # by urge
_LOOMING, _NEAREST = 0.95, 0.65
_STAND_OFF = (2.15, 2.8)  # Nobody closes in on someone who is backing away, or who is shielded.
_SHIELD_SHARE, _SHIELD_LEAST, _ROOM_FOR_A_SHIELD = 0.33, 0.68, 2.0
_PRESSING: tuple[Action, ...] = ("flee", "avoid", "shield", "comfort")
_FIRMNESS_PER_URGE = 1.8  # for any other action. A slight one is not worth going round people for.
_REST_TICKS, _MOST_WALKS = 50, 3  # In a crush, making room for each other might otherwise never end.
_CALM_SHARE = 0.85  # Those who have reason to may come this much nearer than they would choose to stand.
_WARY, _WARY_BELOW_WARMTH = 1.6, 0.5
_GIVES_WAY, _INSISTS = 0.12, 4.0  # How much another's room counts, if they are free to move, and if they are the cause.
_WORTH_A_STEP, _WORTH_A_TURN = 0.2, math.radians(14)
_URGENT, _FAR = 0.5, 1.4
_BACK_TURNED, _EDGING_AWAY, _TURNED_IN = math.radians(16), math.radians(14), math.radians(22)


def rearrange(errands: Errands, urges: Urges | None, tick: int) -> None:
    """For those who are unsettled. `urges` is None where nobody acts on any."""
    people = errands.people
    waiting = [
        who for who in errands.model.index.values() if people[who].is_unsettled and _is_ready(errands, who, tick)
    ]
    if not waiting:
        return
    layout = _Layout(errands, urges, waiting)
    for who in sorted(waiting, key=layout.turn)[:_CHOICES_AT_ONCE]:
        people[who].is_unsettled = False
        if people[who].walks >= _MOST_WALKS:
            continue
        if not errands.is_fixed(who) and layout.must_get_away(who):
            interactions.end(errands, who)
        if not errands.is_fixed(who) and interactions.partner_of(errands, who) is None and layout.settle(who):
            people[who].set_off_at = tick
            people[who].walks += 1


def _is_ready(errands: Errands, who: int, tick: int) -> bool:
    """Someone who has just moved stays a while, unless they are needed or must get away."""
    person = errands.people[who]
    is_pressed = person.impulse is not None and person.impulse.action in _PRESSING
    return is_pressed or person.set_off_at is None or (tick - person.set_off_at >= _REST_TICKS and not person.errand)


class _Layout:
    """One round of choosing, in which each takes account of those who have chosen already."""

    def __init__(self, errands: Errands, urges: Urges | None, choosing: list[int]) -> None:
        self._errands, self._urges, self._model = errands, urges, errands.model
        index, people = self._model.index, errands.people
        self._acts = {who: each.impulse for who, each in enumerate(people) if each.impulse}
        self._attended = {index[each.target] for each in self._acts.values() if each.action not in _KEEPS}
        self._shielded = {index[each.target]: index[each.threat] for each in self._acts.values() if each.threat}
        self._homes = np.array([complex(*errands.home_of(who)[:2]) for who in range(len(people))])
        is_free = [who in choosing and not (each.partner or errands.is_fixed(who)) for who, each in enumerate(people)]
        self._is_choosing = is_free
        self._is_idle = np.array([who not in self._acts and who not in self._attended for who in range(len(people))])
        self._yields = np.array(is_free) & (self._is_idle | [self._action(who) in _KEEPS for who in range(len(people))])
        self._yields &= [each.home is None for each in people]
        # Once nothing is going on everyone is bound for home, even those who are yet to set off.
        is_bound = is_free if self._acts else [not errands.is_fixed(who) for who in range(len(people))]
        self._places = np.where(np.array(is_bound) & self._is_idle, self._homes, errands.goal_places())
        self._is_alarming = np.array([each.is_alarming for each in people])

    def turn(self, who: int) -> tuple[int, float]:
        if impulse := self._acts.get(who):
            return _ORDER.index(impulse.action), -impulse.urge
        return -1 if who in self._shielded else len(_ORDER), 0.0

    def must_get_away(self, who: int) -> bool:
        """Even if that ends a touch."""
        impulse, places = self._acts.get(who), self._places
        if impulse and impulse.action in ("flee", "avoid"):
            return bool(abs(places[who] - places[self._model.index[impulse.target]]) < _ROOM_FOR_A_SHIELD)
        return who in self._shielded and bool(abs(places[who] - places[self._shielded[who]]) < _ROOM_FOR_A_SHIELD)

    def settle(self, who: int) -> bool:
        """It says whether that takes a walk."""
        impulse, goal = self._acts.get(who), complex(self._errands.goal_places()[who])
        wish = self._wish(who, impulse)
        place = goal if wish is None else spots.choose(self._errands, who, self._places, wish)
        if abs(place - goal) < _WORTH_A_STEP and place != self._homes[who]:
            place = goal
        self._places[who], self._yields[who], self._is_choosing[who] = place, False, False
        facing = self._facing(who, place, impulse)
        is_home = place == self._homes[who] and self._is_idle[who]
        turn = abs(wrap(facing - self._errands.motion.goals.place[who, 2]))
        if place != goal or turn > (1e-9 if is_home else _WORTH_A_TURN):
            self._errands.go(who, (place.real, place.imag, facing), _manner(impulse, abs(place - goal)), Errand())
            self._errands.people[who].noticed_at = place.real, place.imag
        if place != goal:
            for other in np.flatnonzero(self._is_idle & (self._errands.goal_places() != self._homes)).tolist():
                self._errands.people[other].is_unsettled |= other != who  # Their home may be free now.
            for other, theirs in self._acts.items():
                self._errands.people[other].is_unsettled |= theirs.action not in _KEEPS and self._is_about(theirs, who)
        return place != goal

    def _action(self, who: int) -> Action | None:
        return self._acts[who].action if who in self._acts else None

    def _is_about(self, impulse: Impulse, who: int) -> bool:
        return self._model.names[who] in (impulse.target, impulse.threat)

    def _wish(self, who: int, impulse: Impulse | None) -> Wish | None:
        """None to stay where it is."""
        model, places = self._model, self._places
        keep, minds = _CALM_SHARE * model.rapport.distance[who], np.where(self._yields, _GIVES_WAY, 1.0)
        is_wary = self._is_alarming & (model.rapport.warmth[who] < _WARY_BELOW_WARMTH)
        keep = np.maximum(keep, _WARY * is_wary)
        if not model.scene.uses("spacing"):
            keep, is_wary = keep * 0, is_wary & False
        for other, theirs in self._acts.items():
            if theirs.action in ("flee", "avoid") and self._is_about(theirs, who):
                keep[other] = max(keep[other], _STAND_OFF[0])
            elif theirs.action not in ("confront", "turn_away") and theirs.target == model.names[who]:
                keep[other], minds[other] = 0, _GIVES_WAY  # They will follow.
        if who in self._shielded:
            keep[self._shielded[who]], minds[self._shielded[who]] = _ROOM_FOR_A_SHIELD, _INSISTS
        if impulse is None and not self._is_idle[who]:
            return Wish(keep, minds) if self.must_get_away(who) else None
        if impulse is None:
            is_told = self._errands.people[who].home is not None
            return Wish(keep, minds, pairs=self._pairs(who), home_suits=is_told | ((places == self._homes) & ~is_wary))
        target = model.index[impulse.target]
        if impulse.action in _KEEPS:
            keep[target], minds[target] = _KEEPS[impulse.action], _INSISTS
            return Wish(keep, minds, pairs=self._pairs(who))
        keep[target] = 0
        if impulse.threat:
            threat = model.index[impulse.threat]
            keep[threat], line = 0, complex(places[threat] - places[target])
            along = max(_SHIELD_SHARE * abs(line), min(_SHIELD_LEAST, abs(line) / 2))
            return Wish(keep, minds, complex(places[target]) + along * line / (abs(line) or 1))
        if self._holds_off(who, target, impulse) and abs(places[who] - places[target]) <= _STAND_OFF[1]:
            return None
        keep[target], doing = _NEAREST, self._acts.get(target)
        is_busy = doing is not None and doing.action in ("confront", "shield") and not self._is_about(doing, who)
        firmness = spots.FIRM if impulse.action in _PRESSING else _FIRMNESS_PER_URGE * impulse.urge * (not is_busy)
        return Wish(keep, minds, complex(places[target]), self._distance(who, target, impulse), firmness)

    def _distance(self, who: int, target: int, impulse: Impulse) -> float:
        if self._holds_off(who, target, impulse):
            return _STAND_OFF[1]
        theirs = self._acts.get(target)
        is_mutual = theirs and theirs.target == self._model.names[who] and theirs.action not in (*_KEEPS, "shield")
        if not is_mutual:
            return self._usual_distance(who, target)
        usual = min(self._usual_distance(who, target), self._usual_distance(target, who))
        will_come = self._is_choosing[target]
        return (usual + max(abs(self._places[who] - self._places[target]), usual)) / 2 if will_come else usual

    def _usual_distance(self, who: int, target: int) -> float:
        impulse = self._acts[who]
        if impulse.action == "confront" and self._model.rapport.power[who, target] > POWERFUL_FROM:
            return _LOOMING
        if impulse.action in ("comfort", "celebrate"):
            return _COMFORTING if impulse.action == "comfort" else _CELEBRATING
        return float(np.interp(impulse.urge, *(_CONFRONTING if impulse.action == "confront" else _APPROACHING)))

    def _holds_off(self, who: int, target: int, impulse: Impulse) -> bool:
        return (target in self._shielded and impulse.action == "confront") or self._backs_away(target, who)

    def _backs_away(self, who: int, other: int) -> bool:
        retreats: Floats = self._urges.strength[who, other, RETREATS] if self._urges else np.zeros(1)
        return bool(retreats.max() >= ACTS_FROM)

    def _pairs(self, who: int) -> tuple[tuple[complex, complex], ...]:
        index, places = self._model.index, self._places
        busy = [
            (other, index[each.threat or each.target])
            for other, each in self._acts.items()
            if each.action != "turn_away"
        ]
        return tuple(
            (complex(places[one]), complex(places[two]))
            for one, two in busy[:_CHOICES_AT_ONCE]
            if who not in (one, two)
        )

    def _facing(self, who: int, place: complex, impulse: Impulse | None) -> float:
        index, places = self._model.index, self._places
        if impulse is None:
            own = self._model.names[who]
            comers = {
                other: each for other, each in self._acts.items() if each.target == own and each.action not in _KEEPS
            }
            if place == self._homes[who] and not comers:
                return self._errands.home_of(who)[2]
            foes = [other for other, each in comers.items() if each.action == "confront"]
            centre = places[foes or list(comers)].mean() if comers else self._homes[self._model.on_stage].mean()
            return (-_EDGING_AWAY if foes else _TURNED_IN) * math.tanh(2 * (centre.real - place.real))
        toward = bearing(place, complex(places[index[impulse.threat or impulse.target]]))
        if impulse.action in _KEEPS:
            return -math.copysign(_BACK_TURNED if impulse.action == "turn_away" else _EDGING_AWAY, toward)
        return opened(toward)


def _manner(impulse: Impulse | None, distance: float) -> int:
    if impulse is None or impulse.urge < _URGENT:
        return WALK
    if impulse.action == "flee":
        return RUN if distance > _FAR else HURRY
    return HURRY if impulse.action in ("shield", "comfort", "celebrate") and distance > _FAR else WALK
