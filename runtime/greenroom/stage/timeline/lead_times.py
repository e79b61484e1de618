"""How long before its word an event must begin, so as to land on it."""

from greenroom.content.protocol.events import Event
from greenroom.simulation.model import Model

_CLIP_FADE_SECONDS = 0.6


def lead_seconds(event: Event, model: Model) -> float:
    return _CLIP_FADE_SECONDS if event.type == "gesture" else 0.0
