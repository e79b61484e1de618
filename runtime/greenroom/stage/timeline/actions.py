"""When an action that others wait for is over."""

from greenroom.base.timing import ticks_in
from greenroom.content.protocol.events import Event
from greenroom.content.scenes.sets import load_set
from greenroom.motion.planning import footwork
from greenroom.simulation.simulation import Simulation
from greenroom.stage.timeline.entries import PlannedLine

_LEAST_ENTRANCE_SECONDS, _PAST_THE_DOOR = 2.0, 0.5  # and metres


def begin(action: PlannedLine, event: Event, simulation: Simulation) -> None:
    seconds = 0.0
    if event.type == "join":
        seconds = _LEAST_ENTRANCE_SECONDS
    elif event.type == "look":
        seconds = event.seconds
    elif event.type == "gesture":
        library = simulation.model.motion.clip_library
        seconds = event.seconds or float(library.traits.seconds[library.index[event.clip]])
    action.phase, action.say, action.ends = "acting", None, simulation.ticks + ticks_in(seconds)
    action.character = getattr(event, "character", action.character)


def is_over(action: PlannedLine, simulation: Simulation) -> bool:
    """One that was blocked, or whose character has gone, is over too."""
    model = simulation.model
    if action.kind == "leave":
        return action.character not in model.exits
    who = model.index.get(action.character)
    if who is None or action.kind in ("look", "gesture"):
        return who is None or simulation.ticks >= action.ends
    person, acting = simulation.errands.people[who], simulation.state.acting
    if action.kind == "join" and (model.finds_routes or who in model.unseen):
        room = None if model.scene.backdrop else load_set(model.scene.set).room
        is_inside = room is None or acting.footwork.root[who, 1] > room.back + _PAST_THE_DOOR
        return not (person.is_entering and person.errand) or (is_inside and simulation.ticks >= action.ends)
    if action.kind == "join":
        return bool(footwork.arrived(acting.footwork, acting.goals)[who])
    if action.kind == "interact":
        return not (person.meeting and person.meeting.reference == action.id)
    return not (person.errand and action.id in (person.errand.reference, *person.errand.after))
