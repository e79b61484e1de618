"""From urges to the one thing that each character is doing about them. An impulse is slow to change or end."""

from collections import Counter
from collections.abc import Container

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Floats
from greenroom.content.protocol.events import Say
from greenroom.content.psychology.actions import ACTIONS, Action
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.intentions import Impulse, Intention
from greenroom.simulation.movement.rapport import SHIELD
from greenroom.simulation.movement.urges import Urges
from greenroom.simulation.state import State

ACTS_FROM = 0.2  # an urge
IN_REACH = 1.7  # Metres within which a kindness can be done without going nearer.

_LASTS_FROM = 0.1
_LINGER_TICKS, _SHORTEST_TICKS = 20, 30
_LOYALTY = 0.15  # Another urge must be so much stronger to take an impulse's place.
_PER_METRE = 0.005  # Of two who care alike, the nearer goes.
# How many may do each thing about one person at once. Those who go close share two sides.
_ROOM: dict[Action, tuple[str, int]] = {
    "approach": ("side", 2),
    "comfort": ("side", 2),
    "celebrate": ("side", 2),
    "shield": ("shield", 1),
    "confront": ("front", 2),
}
_READINESS = 0.3  # With the urge, the chance of beginning at each opportunity.
_CHOICES = 4  # Each character considers only its strongest urges.


def decide(errands: Errands, state: State, urges: Urges, tick: int) -> bool:
    """It says whether any impulse began, changed or ended."""
    model, people = errands.model, errands.people
    strength = urges.strength.copy()
    lingering = {who for who in model.index.values() if _weigh(errands, who, urges, strength[who], tick)}
    places = errands.goal_places().tolist()
    wanted = []
    for who in (strength.reshape(len(people), -1).max(1) >= ACTS_FROM).nonzero()[0].tolist():
        row = strength[who].ravel()
        for cell in sorted((row >= ACTS_FROM).nonzero()[0].tolist(), key=(-row).item)[:_CHOICES]:
            other, action = divmod(cell, len(ACTIONS))
            wanted.append((_PER_METRE * abs(places[who] - places[other]) - row.item(cell), who, other, action))

    chosen: dict[int, Impulse] = {}
    taken = Counter[tuple[int, str]]()
    for _, who, other, action in sorted(wanted):
        kind, room = _ROOM.get(ACTIONS[action], ("", len(people)))
        if kind in ("side", "shield") and errands.is_fixed(who) and abs(places[who] - places[other]) > IN_REACH:
            continue
        if who not in chosen and taken[other, kind] < room:
            taken[other, kind] += not errands.is_fixed(who)
            chosen[who] = _impulse(errands, state, urges, (who, other, action), tick, who in lingering)
    changed = False
    is_anyone_new = any(people[who].impulse is None for who in chosen)
    draws = randomness.uniform(model.motion.streams, "impulse", tick).tolist() if is_anyone_new else []
    for who, person in enumerate(people):
        if person.impulse is None and who in chosen and draws[who] > _READINESS + chosen[who].urge:
            continue  # It hesitates, so that no two set off as one.
        changed |= _gist(person.impulse) != _gist(chosen.get(who))
        person.impulse = chosen.get(who)
    return changed


def reconsider(errands: Errands, fresh: Container[str], began: list[Say]) -> None:
    """A new emotion is a new reason to act, whatever an event has overruled."""
    addressed = {say.character: say.about or say.to for say in began}
    for name, person in zip(errands.model.names, errands.people, strict=True):
        person.addressed = addressed.get(name) if name in fresh else person.addressed
        if person.overruled:
            person.overruled = [each for each in person.overruled if each not in fresh and name not in fresh]


def _weigh(errands: Errands, who: int, urges: Urges, row: Floats, tick: int) -> bool:
    """It adjusts one character's urges (n, ACTIONS) for what it is doing. True if its impulse outlasts its urge."""
    person, index = errands.people[who], errands.model.index
    if person.overruled or (person.errand and person.errand.is_asked):
        _overrule(errands, person, row)
    impulse = person.impulse
    if impulse is None or impulse.target not in index or (impulse.threat and impulse.threat not in index):
        return False
    cell = index[impulse.target], ACTIONS.index(impulse.action)
    impulse.faded_at = (impulse.faded_at or tick) if urges.strength[who][cell] < _LASTS_FROM else None
    if tick - (impulse.faded_at or tick) < _LINGER_TICKS:
        is_new = tick - impulse.began < _SHORTEST_TICKS
        row[cell] = max(row[cell] + _LOYALTY * (2 if is_new else 1), ACTS_FROM)
    return impulse.faded_at is not None


def _overrule(errands: Errands, person: Intention, row: Floats) -> None:
    names, is_busy = errands.model.names, bool(person.errand and person.errand.is_asked)
    urged = np.flatnonzero(row.max(1) >= _LASTS_FROM).tolist()
    urged = [other for other in urged if is_busy or names[other] in person.overruled]
    person.overruled, row[urged] = [names[other] for other in urged], 0
    person.impulse = None if is_busy else person.impulse


def _impulse(
    errands: Errands, state: State, urges: Urges, cell: tuple[int, int, int], tick: int, lingers: bool
) -> Impulse:
    (who, other, action), model = cell, errands.model
    before = errands.people[who].impulse
    same = before if before and (before.action, before.target) == (ACTIONS[action], model.names[other]) else None
    if same and lingers:
        return same
    labels, threat = model.vocabulary.names, urges.threat[other]
    return Impulse(
        action=ACTIONS[action],
        target=model.names[other],
        cause=("feels", labels[state.feelings.own[who]])
        if urges.is_own[cell]
        else ("sees", labels[urges.seen[who, other]]),
        urge=float(urges.strength[cell]),
        began=same.began if same else tick,
        touched_at=same.touched_at if same else None,
        threat=model.names[threat] if action == SHIELD else None,
    )


def _gist(impulse: Impulse | None) -> object:
    return impulse and (impulse.action, impulse.target, impulse.threat)
