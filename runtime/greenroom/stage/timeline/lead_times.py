"""How long before its word an event must begin, so as to land on it."""

from greenroom.base.timing import TICK
from greenroom.content.protocol.events import Event
from greenroom.motion.planning.clip_choice import seconds_to_stroke
from greenroom.simulation.model import Model


def lead_seconds(event: Event, model: Model) -> float:
    library = model.motion.clip_library
    if event.type != "gesture" or event.clip not in library.index:
        return 0.0
    # An event begins on the nearest tick, and a stroke may be early but not late.
    return seconds_to_stroke(library, library.index[event.clip]) + TICK / 2
