"""The events that tell a character where to be: move, place and posture. They win over impulses."""

import math

from greenroom.base.timing import TICK
from greenroom.content.protocol.events import Move, PlaceAt, TakePosture
from greenroom.content.scenes.places import CAMERA, FLOOR
from greenroom.motion.planning import goals
from greenroom.motion.planning.goals import PLACED, POSTURES, RUN, SIT, STAND, WALK
from greenroom.simulation import unseen
from greenroom.simulation.movement import interactions, seats, spots, targets
from greenroom.simulation.movement.errands import GONE, TAKEN, UNREACHABLE, Errands
from greenroom.simulation.movement.intentions import Errand, Spot

# How far from its target someone may stop, where there is no room at it: a named place may be a piece of furniture.
_BESIDE_COORDINATES, _BESIDE_OWN_PLACE, _BESIDE_SCENERY = 0.3, 0.6, 1.3
_TOWARD_CAMERA = 1.3  # metres downstage of the middle
_BESIDE_DOORWAY = complex(-0.95, 0.45)  # Someone who stood in it would let nobody in or out.
_FOLLOWS_BEYOND = 0.5
_LEAST_HEADING_STEP = 0.02
_MOST_CHAINED = 16


def move(errands: Errands, event: Move) -> None:
    who, errand = errands.model.index[event.character], Errand(is_asked=True, reference=event.id)
    here, other = complex(errands.places()[who]), targets.character_named(errands, event.to)
    viewers = unseen.at_camera(errands.model, errands.motion.goals)
    if other in viewers:
        event, other = event.model_copy(update={"to": CAMERA}), None
    returns = who in errands.model.unseen and other is None and event.to == CAMERA
    if returns:
        spot: Spot | None = unseen.CAMERA_PLACE[0], unseen.CAMERA_PLACE[1], math.pi
    elif other is not None:
        spot = _following(errands, who, other, errand)
    else:
        spot, wanted = _spot_at(errands, who, event, here), targets.floor_place_of(errands, event.to)
        errand.place = (wanted.real, wanted.imag) if isinstance(event.to, str) and event.to != CAMERA else None
    if spot is None:
        errands.announce(who, errand, UNREACHABLE)
        return
    if isinstance(event.facing, float | int):
        spot = *spot[:2], math.radians(event.facing)
    elif event.facing is not None:
        spot = *spot[:2], spots.bearing(complex(*spot[:2]), targets.floor_place_of(errands, event.facing))
    _send(errands, who, spot, RUN if event.manner == "run" else WALK, errand)
    if returns or who in viewers:  # No route joins the camera to the stage.
        errands.motion.goals.manner[who], errand.corners = PLACED, []


def destination(errands: Errands, event: Move, here: complex) -> Spot | None:
    """Where a move from `here` would end, as things stand."""
    who, other = errands.model.index[event.character], targets.character_named(errands, event.to)
    return _spot_at(errands, who, event, here) if other is None else spots.beside(errands, who, other)


def nearest_seat(errands: Errands, who: int) -> Spot | None:
    """Where someone who is told to sit would go, or None for the floor."""
    if errands.model.motion.seating.has_chair[who]:
        x, z, facing = errands.model.motion.marks[who].tolist()
        return x, z, facing
    found = seats.choose(errands, who, None)
    return seats.spot_before(found[2]) if found else None


def take_usual_seat(errands: Errands, who: int) -> None:
    """For someone who is seated in a furnished set. If it has no seat left, they keep to their mark."""
    if found := seats.choose(errands, who, None):
        _send_to_seat(errands, who, found, Errand())


def keep_following(errands: Errands) -> None:
    """For those who are on their way to someone who has moved or left."""
    for who, person in enumerate(errands.people):
        if (errand := person.errand) and errand.following:
            other = errands.model.index.get(errand.following)
            if other is None or other in unseen.at_camera(errands.model, errands.motion.goals):
                errands.give_up(who, GONE)
            elif abs(errands.goal_places()[other] - complex(*errand.following_at)) > _FOLLOWS_BEYOND:
                theirs = errands.people[other].errand
                if not (theirs and theirs.following == errands.model.names[who]):  # Or each would chase the other.
                    person.home, errand.corners = _following(errands, who, other, errand), None
                    errand.shortest = Errand().shortest
                    goals.aim(errands.motion.goals, who, person.home, int(errands.motion.goals.manner[who]))


def place(errands: Errands, event: PlaceAt) -> None:
    who, aims = errands.model.index[event.character], errands.motion.goals
    # Several may come in one tick, so the step is measured from where the latest tick leaves the body.
    steps, person = errands.motion.footwork, errands.people[who]
    step = complex(*event.position) - complex(*(steps.root[who, :2] + steps.velocity[who, :2] * TICK))
    if event.facing is not None:
        facing = math.radians(event.facing)
    else:
        is_walking = aims.manner[who] == PLACED and _LEAST_HEADING_STEP < abs(step) < goals.CUT_BEYOND
        facing = spots.bearing(0j, step) if is_walking else float(errands.motion.footwork.root[who, 2])
        facing = float(aims.place[who, 2]) if aims.manner[who] == PLACED and not is_walking else facing
    posture = int(aims.posture[who]) if abs(step) < _LEAST_HEADING_STEP else STAND
    if not (person.stays and aims.manner[who] == PLACED):  # A host that had it already ends a touch by moving it away.
        interactions.interrupt(errands, who)
    errands.replace(who)
    person.home, person.stays, person.impulse = (*event.position, facing), True, None
    person.seat = person.seat if posture == SIT else None
    goals.aim(aims, who, person.home, PLACED, posture)


def take_posture(errands: Errands, event: TakePosture) -> None:
    who, errand = errands.model.index[event.character], Errand(is_asked=True, reference=event.id)
    person, aims, posture = errands.people[who], errands.motion.goals, POSTURES.index(event.posture)
    is_placed = aims.manner[who] == PLACED
    wants_a_seat = posture == SIT and event.on != FLOOR and not (is_placed and event.on is None)
    found = seats.choose(errands, who, event.on) if wants_a_seat else None
    if posture == SIT and event.on is None and errands.model.motion.seating.has_chair[who] and not person.seat:
        x, z, facing = errands.model.motion.marks[who].tolist()
        _send(errands, who, (x, z, facing), WALK, errand, SIT)
        aims.support[who], person.home = goals.OWN_CHAIR, None
    elif found:
        _send_to_seat(errands, who, found, errand)
    elif wants_a_seat and (event.on or errands.model.scene.is_furnished):  # Nobody sits on a drawing room's floor.
        errands.announce(who, errand, TAKEN)
    else:
        # A move that is under way is finished first, so that "go there, and kneel" does what it says.
        is_moving = person.errand is not None and person.errand.is_asked and aims.posture[who] == STAND
        is_there = is_placed or is_moving or aims.posture[who] != STAND
        x, z, facing = (aims.place if is_there else errands.motion.footwork.root)[who].tolist()
        earlier = person.errand if is_moving else None
        person.errand = None if earlier else person.errand
        _send(errands, who, (x, z, facing), int(aims.manner[who]) if is_placed or is_moving else WALK, errand, posture)
        errand.after = [*earlier.after, earlier.reference][-_MOST_CHAINED:] if earlier else []
        aims.support[who], person.stays = goals.FLOOR, is_placed or posture != STAND


def _send_to_seat(errands: Errands, who: int, found: seats.Found, errand: Errand) -> None:
    (name, number, seat), aims = found, errands.motion.goals
    _send(errands, who, seats.spot_before(seat), WALK, errand, SIT)
    aims.support[who], aims.seat[who] = goals.FURNITURE, (seat.at[0], seat.height, seat.at[1])
    errands.people[who].seat = name, number


def _send(errands: Errands, who: int, spot: Spot, manner: int, errand: Errand, posture: int = STAND) -> None:
    interactions.interrupt(errands, who)
    errands.go(who, spot, manner, errand, posture)
    person = errands.people[who]
    person.home, person.stays, person.impulse = spot, posture != STAND, None


def _following(errands: Errands, who: int, other: int, errand: Errand) -> Spot:
    there = complex(errands.goal_places()[other])
    errand.following, errand.following_at = errands.model.names[other], (there.real, there.imag)
    return spots.beside(errands, who, other)


def _spot_at(errands: Errands, who: int, event: Move, here: complex) -> Spot | None:
    scene, wanted = errands.model.scene, targets.floor_place_of(errands, event.to)
    if event.to == CAMERA:
        wanted = complex(here.real / 2, _TOWARD_CAMERA)
    is_scenery = isinstance(event.to, str) and event.to not in scene.places
    if is_scenery and event.to == "door" and (room := errands.model.floor.design.room) and room.doorway is not None:
        wanted += _BESIDE_DOORWAY
    within = _BESIDE_SCENERY if is_scenery else _BESIDE_OWN_PLACE if isinstance(event.to, str) else _BESIDE_COORDINATES
    free = errands.model.floor.standing_room(wanted, within, 0j if is_scenery else here)
    if free is None:
        return None
    free = spots.clear_of_people(errands, who, free)
    heading = spots.bearing(here, free) if abs(free - here) > _LEAST_HEADING_STEP else None
    facing = float(errands.motion.footwork.root[who, 2]) if heading is None else spots.opened(heading)
    return free.real, free.imag, 0.0 if event.to == CAMERA else facing
