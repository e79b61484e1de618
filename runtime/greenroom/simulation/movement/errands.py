"""Taking each character to its goal: finding the route, following it, and saying how it ended."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from greenroom.base.arrays import Complexes, some
from greenroom.base.timing import TICK
from greenroom.content.scenes.furniture import CHAIR_PULLED_BACK
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning import footwork, goals
from greenroom.motion.planning.goals import PLACED, STAND, WALK
from greenroom.simulation.model import Model
from greenroom.simulation.movement.floor import NOTHING_NEAR
from greenroom.simulation.movement.intentions import Errand, Intention, Spot
from greenroom.simulation.movement.routes import find_route, is_among_chairs

UNREACHABLE, REPLACED, GONE, TAKEN = "unreachable", "replaced", "gone", "taken"  # Why an errand is blocked.

_ROUTES_PER_TICK = 4  # The rest wait for a later tick, so that a flood of moves cannot hold up the stage.
_CORNER_WITHIN, _ON_CORNER = 0.22, 0.08
_PROGRESS, _PATIENCE_TICKS = 0.04, 25
_MOST_ATTEMPTS, _MOST_UNASKED_ATTEMPTS = 3, 2
_MOST_DOOR_ATTEMPTS = 5  # To give up would be to stay in the wings, or to vanish in view.
_STALLS_GIVING_WAY_EVERY = 3  # ticks. Someone who waits for others to pass is more patient.
_NEAR_ENOUGH = 0.45  # Someone who can get no nearer than this has arrived.
_BESIDE_TARGET = 1.3  # metres
_STANDING_BELOW = 0.1  # metres a second
_STOPPING_SECONDS = 0.2
_PEOPLE_NOTICED = 16


class Errands:
    """The cast's intentions, and the journeys that carry them out. Characters are numbered as in the model."""

    def __init__(self, model: Model, motion: MotionState, people: list[Intention], notify: Callable[..., None]) -> None:
        """`notify` takes a notice's type, its character and its other fields."""
        self.model, self.motion, self.people, self._notify = model, motion, people, notify

    def places(self) -> Complexes:
        """Where everyone is, as x + iz."""
        return self.motion.footwork.root[:, :2].copy().view(complex)[:, 0]

    def goal_places(self) -> Complexes:
        return self.motion.goals.place[:, :2].copy().view(complex)[:, 0]

    def others(self, places: Complexes, *apart_from: int) -> Complexes:
        """The places of the others who take up room, and of the cast's own chairs that stand empty."""
        others, motion = np.delete(places, [*apart_from, *self.model.unseen]), self.model.motion
        if not some(motion.seating.has_chair):
            return others
        marks = motion.marks[:, :2] @ (1, 1j)
        is_away = np.maximum(np.abs(self.places() - marks), np.abs(self.goal_places() - marks)) > _ON_CORNER
        chairs = marks - CHAIR_PULLED_BACK * 1j * np.exp(-1j * motion.marks[:, 2])
        return np.append(others, chairs[motion.seating.has_chair & is_away])

    def home_of(self, who: int) -> Spot:
        x, z, facing = self.people[who].home or self.model.motion.marks[who].tolist()
        return x, z, facing

    def is_fixed(self, who: int) -> bool:
        """Whether only an event may move it."""
        person = self.people[who]
        is_asked = bool(person.errand and person.errand.is_asked)
        return (
            person.stays
            or is_asked
            or who in self.model.unseen
            or self.motion.goals.posture[who] != STAND
            or self.model.names[who] in self.model.exits
        )

    def go(self, who: int, spot: Spot, manner: int, errand: Errand, posture: int = STAND) -> None:
        """In place of whatever it was doing. It gives up any seat."""
        self.replace(who)
        person = self.people[who]
        person.errand, person.seat = errand, None
        goals.aim(self.motion.goals, who, spot, manner, posture)

    def replace(self, who: int) -> None:
        """Drops its errand. Only a sender who gave an id can be waiting for that one."""
        errand, self.people[who].errand = self.people[who].errand, None
        if errand:
            self.announce(who, errand, REPLACED)

    def announce(self, who: int, errand: Errand, obstacle: str | None = None) -> None:
        for reference in [*errand.after, errand.reference] if errand.is_asked else ():
            if reference is not None or obstacle != REPLACED:
                details = ({} if reference is None else {"id": reference}) | ({"reason": obstacle} if obstacle else {})
                self._notify("blocked" if obstacle else "arrived", self.model.names[who], **details)

    def give_up(self, who: int, obstacle: str) -> None:
        """It stops where it is."""
        person = self.people[who]
        errand, person.errand, person.seat, person.stays = person.errand, None, None, False
        person.is_entering = False
        self._stop(who, STAND)
        if errand and not errand.is_asked:
            x, z, _ = self.motion.goals.place[who].tolist()
            person.noticed_at = x, z  # Or its stopping would be a reason for everyone, itself too, to try again.
        if errand:
            self.announce(who, errand, obstacle)

    def update(self, tick: int) -> None:
        """One tick, before motion's own."""
        busy = [who for who, person in enumerate(self.people) if person.errand]
        if not busy:
            return
        steps = self.motion.footwork
        routes_left, first = _ROUTES_PER_TICK, tick * _ROUTES_PER_TICK % len(busy)
        for who in busy[first:] + busy[:first]:
            errand = self.people[who].errand
            assert errand
            (x, z, _), (across, along, _) = steps.root[who].tolist(), steps.velocity[who].tolist()
            here = complex(x + across * TICK, z + along * TICK)  # Where motion's own tick will begin.
            if errand.corners is None and routes_left:
                routes_left -= 1
                if not self._plan(who, errand, here):
                    self.give_up(who, UNREACHABLE)
                    routes_left = 0  # Finding that there is no way costs the most.
                    continue
            if errand.corners is None:
                self.motion.goals.via[who] = here.real, here.imag
            elif footwork.has_settled(self.motion.footwork, self.motion.goals, who):
                self._arrive(who, errand)
            else:
                self._follow(who, errand, errand.corners, here, tick)

    def _plan(self, who: int, errand: Errand, here: complex) -> bool:
        places, ends, steps = self.places(), self.goal_places(), self.motion.footwork
        # Those who are walking will be out of the way, and then at their goals.
        is_standing = (np.hypot(*steps.velocity[:, :2].T) < _STANDING_BELOW) & (np.abs(ends - places) < _NEAR_ENOUGH)
        others = self.others(np.where(is_standing | (errand.attempts > 1), places, ends), who)
        detours = np.abs(others - here) + np.abs(others - ends[who])
        others = others[np.argsort(detours, kind="stable")[:_PEOPLE_NOTICED]]
        corners = find_route(self.model.floor, here, complex(ends[who]), others)
        errand.corners = None if corners is None else [(each.real, each.imag) for each in corners]
        return corners is not None

    def _follow(self, who: int, errand: Errand, corners: list[tuple[float, float]], here: complex, tick: int) -> None:
        aims, at = self.motion.goals, (here.real, here.imag)
        way = [*corners, tuple(aims.place[who, :2].tolist())]
        while corners and _has_passed(at, way[0], way[1]):
            if math.dist(at, way[0]) > _ON_CORNER and self.model.floor.is_in_the_way(here, complex(*way[1])):
                break
            del corners[0], way[0]
        beyond, wall = sum(math.dist(*leg) for leg in pairwise(way)), self.model.floor.nearest_obstacle(here)
        wall = NOTHING_NEAR if is_among_chairs(self.model.floor, here) else wall
        aims.via[who], aims.beyond[who], aims.wall[who] = way[0], beyond, (wall.real, wall.imag)
        aims.may_touch[who] = self.people[who].partner is not None
        left, (was_lowered, lowered) = beyond + math.dist(at, way[0]), self.motion.footwork.seated[who].tolist()
        gives_way = bool(self.motion.footwork.journey[who, footwork.GIVING_WAY])
        errand.stalled += was_lowered == lowered and not (gives_way and tick % _STALLS_GIVING_WAY_EVERY)
        had_given_way, errand.gives_way = errand.gives_way, gives_way
        if had_given_way and not gives_way and self.model.floor.is_in_the_way(here, complex(*way[0])):
            errand.corners = None  # It has backed round a corner.
        elif left < errand.shortest - _PROGRESS:
            errand.shortest, errand.stalled = left, 0
        elif errand.stalled > _PATIENCE_TICKS:
            self._try_again(who, errand, left)

    def _try_again(self, who: int, errand: Errand, left: float) -> None:
        errand.corners, errand.shortest, errand.stalled = None, Errand().shortest, 0
        errand.attempts += 1
        uses_door = self.people[who].is_entering or self.model.names[who] in self.model.exits
        most = _MOST_DOOR_ATTEMPTS if uses_door else _MOST_ATTEMPTS if errand.is_asked else _MOST_UNASKED_ATTEMPTS
        if errand.attempts >= most:
            self.give_up(who, UNREACHABLE)
        elif self._is_near_enough(who, errand, left) and self.motion.goals.posture[who] == STAND:
            x, z, _ = self.motion.footwork.root[who].tolist()
            goals.aim(self.motion.goals, who, (x, z, float(self.motion.goals.place[who, 2])), WALK)

    def _is_near_enough(self, who: int, errand: Errand, left: float) -> bool:
        """Someone who was sent to a person or a named place need not push past others to the best spot there."""
        target = errand.following_at if errand.following else errand.place
        is_beside = target is not None and math.dist(target, self.motion.footwork.root[who, :2]) < _BESIDE_TARGET
        return left > _PROGRESS and (left < _NEAR_ENOUGH or is_beside)

    def _arrive(self, who: int, errand: Errand) -> None:
        aims, person = self.motion.goals, self.people[who]
        aims.via[who], aims.beyond[who], person.errand = aims.place[who, :2], 0.0, None
        person.is_entering = False
        if errand.is_asked and person.home:
            x, z, facing = aims.place[who].tolist()
            person.home = x, z, facing
        self.announce(who, errand)

    def _stop(self, who: int, posture: int) -> None:
        steps = self.motion.footwork
        x, z, facing = (steps.root[who] + steps.velocity[who] * _STOPPING_SECONDS).tolist()
        manner = PLACED if self.motion.goals.manner[who] == PLACED else WALK
        goals.aim(self.motion.goals, who, (x, z, facing), manner, posture)
        if self.people[who].home:
            self.people[who].home = x, z, facing


def _has_passed(at: tuple[float, ...], corner: tuple[float, ...], following: tuple[float, ...]) -> bool:
    """Someone who was pushed wide of a corner need not go back for it."""
    away = math.dist(at, corner)
    return away < _CORNER_WITHIN or (
        away < 3 * _CORNER_WITHIN and math.dist(at, following) < math.dist(corner, following)
    )
