"""Two characters who touch: one goes to the other, who turns to meet them, they touch, and they step back.

The one who began it keeps the `Meeting`. Its walks are errands that announce nothing, so it sends its own one notice.
"""

import math
from collections.abc import Iterator

from greenroom.base.timing import TICK, ticks_in
from greenroom.content.animation.touches import TouchName, touches
from greenroom.content.protocol.events import Hold, Interact
from greenroom.motion.body.rig import LEFT, RIGHT
from greenroom.motion.maths.ramps import wrap
from greenroom.motion.planning import goals, holding, touching
from greenroom.motion.planning.goals import FLOOR, KNEEL, PLACED, STAND, WALK
from greenroom.motion.planning.touching import FIRST, SECOND
from greenroom.simulation.movement import meeting_spots, spots
from greenroom.simulation.movement.errands import GONE, REPLACED, UNREACHABLE, Errands
from greenroom.simulation.movement.intentions import Errand, Meeting, Spot

BUSY, EMPTY_HANDED, HANDS_FULL, CANNOT_MOVE = "busy", "empty_handed", "hands_full", "cannot_move"  # More reasons.

_STRAYS_BEYOND = 0.3  # metres from where someone was to stand
_THERE_WITHIN, _TURNED_WITHIN = 0.12, 0.3  # Hands set out during the last of a walk: metres, and radians.
_LONGEST_WAIT = ticks_in(120)
_LOOKS_WITHIN, _ARMS_LENGTH = 2.5, 1.3  # metres
_PUSHED_METRES, _PUSHED_SECONDS = 0.7, 1.1


def interact(errands: Errands, event: Interact) -> None:
    who, other = errands.model.index[event.character], errands.model.index[event.partner]
    asked = Errand(is_asked=True, reference=event.id)
    theirs = _meeting_with(errands, other)
    is_busy = theirs is not None and theirs[1].is_asked and partner_of(errands, other) != who
    if obstacle := BUSY if is_busy else _obstacle(errands, who, other, event.action):
        errands.announce(who, asked, obstacle)
        return
    meeting = Meeting(event.action, is_asked=True, reference=event.id)
    interrupt(errands, who)
    interrupt(errands, other)
    if not _set_out(errands, who, other, meeting):
        errands.announce(who, asked, UNREACHABLE)


def hold(errands: Errands, event: Hold) -> None:
    holding.take(errands.motion.holding, errands.model.index[event.character], event.prop)


def begin(errands: Errands, who: int, other: int, action: TouchName, lasting: bool = False) -> None:
    """A touch that no event asked for. With `lasting`, it goes on until `end`.

    If it cannot be done, or either has a partner already, nothing happens, and `partner_of` says so.
    """
    is_free = partner_of(errands, who) is None and partner_of(errands, other) is None
    is_present = all(errands.model.names[each] in errands.model.index for each in (who, other))
    if is_free and is_present and not _obstacle(errands, who, other, action):
        _set_out(errands, who, other, Meeting(action, is_lasting=lasting))


def end(errands: Errands, who: int) -> None:
    """Ends a touch that `begin` began, for both. Either may walk off at once, while the hands let go."""
    if (found := _meeting_with(errands, who)) and not found[1].is_asked:
        _finish(errands, *found)


def partner_of(errands: Errands, who: int) -> int | None:
    """From when either sets out until they have stepped back."""
    name = errands.people[who].partner
    other = None if name is None else errands.model.index.get(name)
    return other if other is not None and errands.people[other].partner == errands.model.names[who] else None


def is_hugging(errands: Errands, who: int) -> bool:
    """From when the two come within arm's length until they have stepped back."""
    found, other = _meeting_with(errands, who), partner_of(errands, who)
    if found is None or other is None or found[1].action != "hug":
        return False
    places = errands.places().tolist()
    return bool(abs(places[who] - places[other]) < _ARMS_LENGTH)


def interrupt(errands: Errands, who: int, obstacle: str = REPLACED) -> None:
    """Call it before giving someone another thing to do. If that is the partner, they have gone."""
    if found := _meeting_with(errands, who):
        _finish(errands, *found, obstacle if found[0] == who else GONE)


def release_the_deserted(errands: Errands) -> None:
    """After a change of cast, for those who have left in the middle of a touch, or whose partner has."""
    aims = errands.motion.goals
    for who, person in enumerate(errands.people):
        if partner_of(errands, who) is None:
            touching.let_go(errands.motion.touching, who)
            if person.partner and not person.meeting:
                person.partner = None
                aims.manner[who] = aims.manner[who] if person.stays else WALK


def free_hands(errands: Errands, who: int) -> None:
    """For a gesture, which wins over a touch that has its hands already."""
    state = errands.motion.touching
    if state.touch[who] and touching.role_of(state, who).lead and state.age[who] < state.lets_go[who]:
        interrupt(errands, who)


def looking(errands: Errands) -> Iterator[tuple[int, int]]:
    """Each character who should look at its partner now, with that partner."""
    for who, person in enumerate(errands.people):
        if (meeting := person.meeting) and (other := partner_of(errands, who)) is not None:
            places, roles = errands.places().tolist(), touches()[meeting.action].roles
            if abs(places[who] - places[other]) < _LOOKS_WITHIN:
                yield from (pair for pair, role in zip([(who, other), (other, who)], roles, strict=True) if role.looks)


def update(errands: Errands) -> None:
    """One tick, before the errands' own."""
    for who, person in enumerate(errands.people):
        if meeting := person.meeting:
            other = partner_of(errands, who)
            meeting.ticks += 1
            if other is None:
                _finish(errands, who, meeting, GONE)
            elif meeting.stage == "parting":
                if not (person.errand or errands.people[other].errand):
                    _finish(errands, who, meeting)
            elif obstacle := _has_strayed(errands, who, other, meeting):
                _finish(errands, who, meeting, obstacle)
            elif meeting.stage == "approaching":
                _approach(errands, who, other, meeting)
            else:
                _go_on_touching(errands, who, other, meeting)


def _meeting_with(errands: Errands, who: int) -> tuple[int, Meeting] | None:
    """The meeting that it is in, and who began that."""
    for each in (who, partner_of(errands, who)):
        if each is not None and (meeting := errands.people[each].meeting):
            return each, meeting
    return None


def _is_fixed(errands: Errands, who: int) -> bool:
    """Seated, kneeling, or placed by a host. Someone who is being pushed is placed too, but only for a moment."""
    aims = errands.motion.goals
    return bool(aims.posture[who] != STAND or (aims.manner[who] == PLACED and errands.people[who].stays))


def _obstacle(errands: Errands, who: int, other: int, action: TouchName) -> str | None:
    props = errands.motion.holding.prop
    if who in errands.model.unseen or other in errands.model.unseen:
        return UNREACHABLE
    if action == "give":
        return EMPTY_HANDED if not props[who] else HANDS_FULL if props[other] else None
    is_lowered = touches()[action].needs_standing and errands.motion.goals.posture[other] != STAND
    return CANNOT_MOVE if is_lowered or (action == "push" and _is_fixed(errands, other)) else None


def _set_out(errands: Errands, who: int, other: int, meeting: Meeting) -> bool:
    """Whether there is anywhere for them to do it. The partner walks only to someone whom a host has placed."""
    touch, aims, names = touches()[meeting.action], errands.motion.goals, errands.model.names
    is_placed = aims.manner[who] == PLACED
    can_stay = _is_fixed(errands, who) and not (touch.needs_standing and aims.posture[who] != STAND)
    if not (can_stay and _is_fixed(errands, other) and meeting_spots.can_reach(errands, touch, who, other)):
        walker, waiter, role = (other, who, SECOND) if is_placed else (who, other, FIRST)
        if is_placed and (_is_fixed(errands, other) or not can_stay):
            return False
        if (spot := meeting_spots.choose(errands, touch, walker, waiter, role, _is_fixed(errands, waiter))) is None:
            return False
        kneels = meeting_spots.is_on_floor(errands, waiter)
        errands.go(walker, spot, WALK, Errand(), KNEEL if kneels else STAND)
        aims.support[walker] = FLOOR if kneels else aims.support[walker]
        meeting.walker, meeting.is_unturned = names[walker], not _is_fixed(errands, waiter)
        if meeting.is_asked:
            errands.people[walker].home, errands.people[walker].stays = spot, False
    for each, partner in ((who, other), (other, who)):
        errands.people[each].partner = names[partner]
        if meeting.is_asked:
            errands.people[each].impulse = None
    (x, z), (other_x, other_z) = aims.place[[who, other], :2].tolist()
    errands.people[who].meeting, meeting.places = meeting, (x, z, other_x, other_z)
    return True


def _has_strayed(errands: Errands, who: int, other: int, meeting: Meeting) -> str | None:
    """A goal changes when a walk has been given up, or when a host has moved someone."""
    own, theirs = errands.motion.goals.place[[who, other], :2].tolist()
    for each, place, planned in ((who, own, meeting.places[:2]), (other, theirs, meeting.places[2:])):
        if math.dist(place, planned) > _STRAYS_BEYOND and not (each == other and meeting.pushed_to):
            return UNREACHABLE if errands.model.names[each] == meeting.walker else REPLACED if each == who else GONE
    return UNREACHABLE if meeting.stage == "approaching" and meeting.ticks > _LONGEST_WAIT else None


def _approach(errands: Errands, who: int, other: int, meeting: Meeting) -> None:
    touch, state = touches()[meeting.action], errands.motion.touching
    if meeting.is_unturned:
        if (errand := errands.people[other].errand) and errand.is_asked:  # They finish their own walk first.
            return
        here, there = meeting_spots.middle_of(errands, other), meeting_spots.middle_of(errands, who)
        spot = here.real, here.imag, meeting_spots.facing(here, there, touch.turned[SECOND])
        _send(errands, other, spot, meeting)
        meeting.is_unturned = False
    if not (_is_there(errands, who) and _is_there(errands, other)) or state.touch[who] or state.touch[other]:
        return
    if obstacle := _obstacle(errands, who, other, meeting.action):
        _finish(errands, who, meeting, obstacle)
        return
    heights = errands.model.motion.members.head_height
    first, second = (other, who) if touch.taller_is_first and heights[other] > heights[who] else (who, other)
    leads = _lead(errands, meeting.action, first, second, FIRST), _lead(errands, meeting.action, second, first, SECOND)
    touching.start(state, meeting.action, (first, second), leads, meeting.is_lasting)
    meeting.stage, meeting.ticks = "touching", 0


def _is_there(errands: Errands, who: int) -> bool:
    steps, aims, errand = errands.motion.footwork, errands.motion.goals, errands.people[who].errand
    x, z, turn = (aims.place[who] - steps.root[who]).tolist()
    if errand and (errand.is_asked or aims.posture[who] != STAND or steps.seated[who, 1]):
        return False
    return math.hypot(x, z) < _THERE_WITHIN and abs(wrap(turn)) < _TURNED_WITHIN


def _lead(errands: Errands, action: TouchName, who: int, other: int, role: int) -> int:
    """The side of its lead hand, or of the shoulder that is touched."""
    touch, facing = touches()[action], float(errands.motion.goals.place[who, 2])
    if action != "give" and errands.motion.holding.prop[who] and touch.roles[role].reaches and not touch.needs_standing:
        return RIGHT
    if touch.leads in ("left", "right"):
        return LEFT if touch.leads == "left" else RIGHT
    bearing = spots.bearing(meeting_spots.middle_of(errands, who), meeting_spots.middle_of(errands, other))
    if touch.taller_is_first and role == SECOND:  # The same side as the taller's, which puts its face in front.
        bearing = -bearing
    return LEFT if wrap(bearing if touch.leads == "upstage" else bearing - facing) > 0 else RIGHT


def _go_on_touching(errands: Errands, who: int, other: int, meeting: Meeting) -> None:
    lands, state = touches()[meeting.action].lands, errands.motion.touching
    if lands is not None and meeting.ticks == ticks_in(lands):
        if obstacle := _obstacle(errands, who, other, meeting.action):
            _finish(errands, who, meeting, obstacle)
            return
        if meeting.action == "give":
            holding.hand_over(errands.motion.holding, who, other)
        else:
            place = meeting_spots.room_behind(errands, other, complex(errands.places()[who]), _PUSHED_METRES)
            errands.replace(other)
            meeting.pushed_to = place.real, place.imag
    if lands is not None and meeting.pushed_to:
        _stagger(errands, other, meeting, (meeting.ticks - ticks_in(lands) + 1) * TICK / _PUSHED_SECONDS)
    if not any(
        state.touch[each] and state.age[each] < state.lets_go[each] + _half_release(errands, each)
        for each in (who, other)
    ):
        _part(errands, who, other, meeting)


def _half_release(errands: Errands, who: int) -> float:
    return touching.role_of(errands.motion.touching, who).release / 2


def _stagger(errands: Errands, who: int, meeting: Meeting, progress: float) -> None:
    """It is moved as a host would move it, fastest at first, so that it goes backward and its feet must catch up."""
    assert meeting.pushed_to
    start, aims = complex(*meeting.places[2:]), errands.motion.goals
    place = start + (complex(*meeting.pushed_to) - start) * (1 - max(1 - progress, 0.0) ** 2)
    goals.aim(aims, who, (place.real, place.imag, float(aims.place[who, 2])), PLACED)


def _part(errands: Errands, who: int, other: int, meeting: Meeting) -> None:
    meeting.stage, meeting.pushed_to = "parting", None
    for each, partner in ((who, other), (other, who)):
        if errands.model.names[each] == meeting.walker or not _is_fixed(errands, each):
            _send(errands, each, meeting_spots.for_talking(errands, each, partner), meeting)


def _send(errands: Errands, who: int, spot: Spot, meeting: Meeting) -> None:
    errands.go(who, spot, WALK, Errand())
    if meeting.is_asked:
        errands.people[who].home = spot


def _finish(errands: Errands, who: int, meeting: Meeting, obstacle: str | None = None) -> None:
    """Hands let go, and whoever was walking, kneeling or staggering for it stops and stands."""
    other, aims = partner_of(errands, who), errands.motion.goals
    errands.people[who].meeting = None
    for each in (who,) if other is None else (who, other):
        person = errands.people[each]
        person.partner, person.is_unsettled = None, True
        touching.let_go(errands.motion.touching, each)
        is_walker = errands.model.names[each] == meeting.walker and meeting.stage != "parting"
        if not person.stays and (is_walker or (each == other and meeting.pushed_to)):
            x, z, facing = (errands.motion.footwork.root if is_walker else aims.place)[each].tolist()
            _send(errands, each, (x, z, facing), meeting)
    is_done = meeting.stage == "parting"  # Only the step back was cut short.
    errands.announce(who, Errand(is_asked=meeting.is_asked, reference=meeting.reference), None if is_done else obstacle)
