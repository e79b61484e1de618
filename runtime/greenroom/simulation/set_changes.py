"""The cut to another set. Whatever was under way ends, and on that one tick nobody has to walk anywhere."""

from greenroom.content.scenes.scene import Member, Scene
from greenroom.motion import arrival
from greenroom.motion.planning import goals
from greenroom.motion.planning.goals import OWN_CHAIR, SIT, STAND, TO_MARK, WALK
from greenroom.simulation import entrances
from greenroom.simulation.model import Model
from greenroom.simulation.movement import interactions, movement
from greenroom.simulation.movement.errands import GONE, Errands
from greenroom.simulation.movement.floor import Floor
from greenroom.simulation.movement.intentions import Intention


def scene_after(scene: Scene, model: Model, name: str) -> Scene:
    """Without those who were walking off, their empty chairs, or any position at which the new set has no room."""
    scene = entrances.without(scene, model, model.exits)[0].in_set(name)
    floor = Floor(scene, None)

    def placed(member: Member) -> Member:
        if member.unseen or member.position is None or floor.has_room_at(complex(*member.position)):
            return member
        return member.model_copy(update={"position": None, "facing": None})

    return scene.model_copy(update={"cast": tuple(map(placed, scene.cast)), "seating": ()})


def end_movements(errands: Errands) -> None:
    """Call it before the set changes, so that those who are walking off get their notices too."""
    for who in range(len(errands.people)):
        interactions.interrupt(errands, who, GONE)
    for who, person in enumerate(errands.people):
        if person.errand:
            errands.announce(who, person.errand, GONE)
        errands.people[who] = Intention(addressed=person.addressed)
    errands.motion.touching.touch[:] = 0
    errands.motion.goals.sight_ends[:] = 0


def put_in_places(errands: Errands) -> None:
    """Each is at their mark or, if they are seated in a furnished set, on one of its seats."""
    model, aims = errands.model, errands.motion.goals
    for who, (x, z, facing) in enumerate(model.motion.marks.tolist()):
        errands.people[who] = Intention(addressed=errands.people[who].addressed, is_unsettled=True)
        aims.support[who], aims.may_touch[who] = OWN_CHAIR, False
        posture = SIT if model.motion.seating.has_chair[who] else STAND
        goals.aim(aims, who, (x, z, facing), WALK if model.finds_routes else TO_MARK, posture)
    finish_walks(errands)
    movement.take_usual_seats(errands)
    finish_walks(errands)


def finish_walks(errands: Errands) -> None:
    """Everyone is at their goal, in its posture. The errands then announce that as usual."""
    arrival.put_at_goals(errands.motion, errands.model.motion)
    for person in errands.people:
        person.is_entering = False
        if person.errand:
            person.errand.corners = []
