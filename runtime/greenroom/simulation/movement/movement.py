"""The step of a tick that decides where everyone goes, and what it keeps across changes of cast and snapshots."""

import json
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from greenroom.base.arrays import NOBODY
from greenroom.base.schema import fold
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Say
from greenroom.motion.planning import footwork, goals
from greenroom.motion.planning.goals import OWN_CHAIR, PLACED, SIT, STAND, TO_MARK, WALK
from greenroom.simulation import unseen
from greenroom.simulation.liking import Liking
from greenroom.simulation.model import Model
from greenroom.simulation.movement import body_language, impulses, interactions, layout, orders, unasked_touch, urges
from greenroom.simulation.movement.errands import GONE, Errands
from greenroom.simulation.movement.intentions import Errand, Intention
from greenroom.simulation.state import State

_DECIDING_TICKS = 5
_ALARMS_FROM, _ALARMS_UNTIL = 0.5, 0.15  # the anger that someone shows
_NOTICED_BEYOND = 0.4  # metres by which someone's goal has changed


def begin(model: Model, state: State, notify: Callable[..., None], known: Mapping[str, Intention]) -> Errands:
    """`known` holds the intentions so far, by folded name."""
    people = [known.get(fold(name)) or Intention() for name in model.names]
    for person in people:
        is_about = person.impulse and {person.impulse.target, person.impulse.threat or person.impulse.target}
        if is_about and not (is_about <= model.index.keys() and model.scene.uses("actions")):
            person.impulse = None
    return Errands(model, state.acting, people, notify)


def by_name(errands: Errands) -> dict[str, Intention]:
    return {fold(name): person for name, person in zip(errands.model.names, errands.people, strict=True)}


def follow_marks(errands: Errands, was: Model) -> None:
    """After a join, a leave or an edit. Whoever has a new mark goes to it, unless an event has put them elsewhere."""
    model, aims = errands.model, errands.motion.goals
    before = {fold(name): (number, was.scene.cast[number]) for number, name in enumerate(was.names)}
    places = model.scene.named_places()
    for who, (member, person) in enumerate(zip(model.scene.cast, errands.people, strict=True)):
        number, earlier = before.get(fold(member.name), (None, member))
        is_leaving, has_chair = member.name in model.exits, bool(model.motion.seating.has_chair[who])
        is_new_mark = number is None or (was.motion.marks[number] != model.motion.marks[who]).any()
        is_new_mark |= number is not None and has_chair != was.motion.seating.has_chair[number]
        is_restaged = (earlier.position, earlier.facing, earlier.seated) != (
            member.position,
            member.facing,
            member.seated,
        )
        is_restaged |= earlier.unseen != member.unseen
        is_restaged |= number is not None and was.scene.takes_a_seat(earlier) != model.scene.takes_a_seat(member)
        has_lost_seat = person.seat is not None and (model.scene.set != was.scene.set or person.seat[0] not in places)
        if is_restaged or has_lost_seat or is_leaving != (member.name in was.exits):
            interactions.interrupt(errands, who, GONE)
            if person.errand:
                errands.announce(who, person.errand, GONE)
            person = errands.people[who] = Intention()
            is_new_mark = True
        person.is_unsettled, person.walks = True, 0
        if is_new_mark and person.home is None and person.impulse is None and person.partner is None:
            x, z, facing = model.motion.marks[who].tolist()
            posture, aims.support[who] = SIT if has_chair else STAND, OWN_CHAIR
            if member.unseen or earlier.unseen:
                goals.aim(aims, who, (x, z, facing), PLACED, posture)
            elif model.finds_routes or aims.manner[who] != TO_MARK:
                errands.go(who, (x, z, facing), WALK, Errand(), posture)
                person.is_entering |= number is None
            else:
                goals.aim(aims, who, (x, z, facing), TO_MARK, posture)
    interactions.release_the_deserted(errands)
    take_usual_seats(errands)


def take_usual_seats(errands: Errands) -> None:
    """For those who are seated in a furnished set, and whom no event has put elsewhere."""
    scene = errands.model.scene
    for who in errands.model.on_stage:
        if scene.takes_a_seat(scene.cast[who]) and errands.people[who].home is None:
            orders.take_usual_seat(errands, who)


def update(
    errands: Errands, state: State, fresh: Collection[str], began: list[Say], liking: Liking | None, tick: int
) -> None:
    """`fresh` names those who were given an emotion on this tick, and `began` holds the lines that began."""
    if fresh:
        impulses.reconsider(errands, fresh, began)
    if tick % _DECIDING_TICKS == 0 and errands.model.moves_unasked and _has_cause_to_decide(state, tick):
        _decide(errands, state, liking, tick)
    if any(person.errand or person.meeting for person in errands.people):
        interactions.update(errands)
        orders.keep_following(errands)
        errands.update(tick)


def _has_cause_to_decide(state: State, tick: int) -> bool:
    """Once a second is enough, unless someone's emotion has just changed."""
    return tick % TICKS_PER_SECOND == 0 or min(state.feelings.label_age.tolist()) < TICKS_PER_SECOND


def _decide(errands: Errands, state: State, liking: Liking | None, tick: int) -> None:
    model, people = errands.model, errands.people
    is_stirred = any(person.impulse or person.overruled or person.is_alarming for person in people)
    is_stirred = is_stirred or state.feelings.intensity.max() >= impulses.ACTS_FROM
    found = None
    if is_stirred and model.scene.uses("actions"):
        addressed = np.array([model.index.get(person.addressed or "", NOBODY) for person in people])
        found = urges.urges_of(state, model, addressed, liking)
    changed = found is not None and impulses.decide(errands, state, found, tick)
    changed |= _forget_those_at_camera(errands)
    anger = (urges.anger(state, model) * model.scene.models.responses).tolist() if is_stirred else [0.0] * len(people)
    for who in model.drawn:
        person, (x, z, _), shown = people[who], errands.motion.goals.place[who].tolist(), anger[who]
        is_alarming = not model.scene.peaceful and shown > (_ALARMS_UNTIL if person.is_alarming else _ALARMS_FROM)
        has_moved = person.noticed_at is None or math.dist(person.noticed_at, (x, z)) > _NOTICED_BEYOND
        changed |= is_alarming != person.is_alarming or (has_moved and person.noticed_at is not None)
        person.is_alarming, person.noticed_at = is_alarming, (x, z) if has_moved else person.noticed_at
        person.impulse = person.impulse if found else None
    for person in people if changed else ():
        person.is_unsettled, person.walks = True, 0
    if any(person.is_unsettled for person in people):
        body_language.direct_attention(errands, state)
    unasked_touch.let_go(errands)
    layout.rearrange(errands, found, tick)
    if found and model.scene.uses("touch"):
        unasked_touch.reach_out(errands, tick)


def _forget_those_at_camera(errands: Errands) -> bool:
    """An impulse outlasts its urge, and would follow a player who went back there. It says whether any ended."""
    names = {errands.model.names[who] for who in unseen.at_camera(errands.model, errands.motion.goals)}
    people = errands.people if names else []
    ended = [each for each in people if each.impulse and names & {each.impulse.target, each.impulse.threat}]
    for person in ended:
        person.impulse = None
    return bool(ended)


def offstage(errands: Errands) -> list[str]:
    """Those who have left, and have walked as far as they can."""
    model, arrived = errands.model, footwork.arrived(errands.motion.footwork, errands.motion.goals)
    return [name for name in model.exits if arrived[model.names.index(name)]]


def dump(errands: Errands) -> dict[str, Any]:
    """An id that JSON cannot hold is stored as its text."""
    busy = {name: asdict(person) for name, person in by_name(errands).items() if person != Intention()}
    return dict(json.loads(json.dumps(busy, default=str, skipkeys=True)))


def load(stored: object) -> dict[str, Intention]:
    return _intentions().validate_python(stored or {})


@cache
def _intentions() -> TypeAdapter[dict[str, Intention]]:
    return TypeAdapter(dict[str, Intention], config=ConfigDict(allow_inf_nan=False))
