"""The words of a scene or a recording that a viewer will draw."""

from collections.abc import Iterable
from itertools import chain

from greenroom.base.schema import display_name
from greenroom.content.protocol.events import Event, Say
from greenroom.stage.sources import Source


def shown_words(source: Source, names: bool = True, lines: bool = True) -> list[str]:
    events = chain.from_iterable(source.recording.events.values()) if source.recording else source.script
    return [*(map(display_name, source.names) if names else ()), *(lines_in(events) if lines else ())]


def lines_in(events: Iterable[Event]) -> list[str]:
    return [event.text for event in events if isinstance(event, Say)]
