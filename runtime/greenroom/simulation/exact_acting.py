"""Keeping each character's action units, set expressions and set gazes from their start to their end.

Nothing else in a tick reads them, apart from the body's clips, so they change no feeling, attention or random choice.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from greenroom.base import limits
from greenroom.base.timing import TICK
from greenroom.content.protocol.events import dump_event, parse_event
from greenroom.content.protocol.exact_acting import ExactEvent, Express, SetGaze, ShowUnits
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.body.rig import SIDES
from greenroom.motion.body.unit_levels import UNITS
from greenroom.motion.model import MotionCues
from greenroom.motion.planning.expressions import face_of_emotion
from greenroom.motion.pose.exact_acting import HANDING_BACK, AnglesLayer, EmotionLayer, ExactLayers, Timing, UnitsLayer
from greenroom.simulation.model import Model

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_HALF_TICK = TICK / 2


class Setting(NamedTuple):
    """An event that is under way or waiting out its delay. Times are stage seconds."""

    event: ExactEvent
    start: float
    relax: float | None  # None until it is cancelled, if it has no apex.

    @property
    def timing(self) -> Timing:
        relax = math.inf if self.relax is None else self.relax
        return Timing(self.start, self.start + self.event.onset, relax, relax + self.event.offset)


Settings = dict[str, list[Setting]]  # by character, in the order of their starts


def begin(simulation: "Simulation", event: ExactEvent) -> None:
    now = simulation.ticks * TICK
    is_on_time = event.at is not None and now - TICK - 1e-9 <= event.at <= now
    start = ((event.at or 0.0) if is_on_time else now) + event.delay
    own = simulation.exact.setdefault(event.character, [])
    own.append(Setting(event, start, None if event.apex is None else start + event.onset + event.apex))
    del own[: -limits.EXACT_EVENTS]
    own.sort(key=lambda each: each.start)


def cancel(simulation: "Simulation", character: str) -> None:
    """Each begins its offset now."""
    now, own = simulation.ticks * TICK, simulation.exact.get(character, [])
    own[:] = [each._replace(relax=min(each.timing.relax, now)) for each in own if each.start <= now]


def update(simulation: "Simulation") -> None:
    now = simulation.ticks * TICK
    for character, own in list(simulation.exact.items()):
        own[:] = [each for each in own if now < each.timing.end + HANDING_BACK and not _is_covered(each, own, now)]
        if not own or character not in simulation.model.index:
            del simulation.exact[character]


def is_busy(simulation: "Simulation") -> bool:
    """Whether any has yet to end, or if it is held for ever, to reach its apex."""
    now, settings = simulation.ticks * TICK, (each for own in simulation.exact.values() for each in own)
    return any(now < (each.timing.ready if each.relax is None else each.timing.end) for each in settings)


def body_cues(simulation: "Simulation", cues: MotionCues) -> MotionCues:
    """With the emotion that `express` gives a body, in place of all that it would show."""
    model, now = simulation.model, simulation.ticks * TICK + _HALF_TICK
    body = MotionCues(cues.tick, *(np.copy(each) for each in cues[1:]))  # type: ignore[arg-type]
    for who, own in _by_row(simulation):
        for each in own:
            if isinstance(each.event, Express) and each.start <= now < each.timing.relax:
                label = _label(model, each.event.body)
                body.label[who] = body.part_label[who] = label
                body.intensity[who] = body.part_intensity[who] = each.event.intensity * (label != NEUTRAL_INDEX)
                body.fresh[who], body.mood[who] = False, 0
    return body


def layers(simulation: "Simulation") -> list[ExactLayers]:
    """For posing."""
    cast = []
    for who, own in _by_row(simulation):
        emotions, units, angles = [], [], []
        for each in own:
            match each.event:
                case Express(face=name, intensity=intensity):
                    face = face_of_emotion(simulation.model.motion, _label(simulation.model, name), intensity)
                    emotions.append(EmotionLayer(each.timing, face))
                case ShowUnits():
                    units.append(_units_layer(each.event, each.timing))
                case SetGaze():
                    angles.append(_angles_layer(each.event, each.timing))
        cast.append(ExactLayers(who, emotions, units, angles))
    return cast


def dump(settings: Settings) -> list[Any]:
    return [[dump_event(each.event), each.start, each.relax] for own in settings.values() for each in own]


def load(data: list[Any]) -> Settings:
    settings: Settings = {}
    for message, start, relax in data:
        if not isinstance(event := parse_event(message), ExactEvent):
            raise ValueError(f"{event.type} is not something that can be set exactly")
        setting = Setting(event, float(start), None if relax is None else float(relax))
        if not math.isfinite(setting.start + (setting.relax or 0)):
            raise ValueError("it holds impossible times")
        settings.setdefault(event.character, []).append(setting)
    return settings


def _by_row(simulation: "Simulation") -> Iterator[tuple[int, list[Setting]]]:
    index = simulation.model.index
    return ((index[name], own) for name, own in simulation.exact.items() if name in index)


def _label(model: Model, emotion: str) -> int:
    """An edit of the scene may have removed the emotion."""
    return model.vocabulary.index.get(emotion, NEUTRAL_INDEX)


def _is_covered(setting: Setting, own: list[Setting], now: float) -> bool:
    """Whether a later one that is held for ever hides all of it."""
    later = own[next(place for place, each in enumerate(own) if each is setting) + 1 :]
    held = [each.event for each in later if each.relax is None and each.timing.ready <= now]
    return any(_what_it_sets(each) == _what_it_sets(setting.event) for each in held)


def _what_it_sets(event: ExactEvent) -> object:
    if isinstance(event, ShowUnits):
        return event.units, event.side, event.blinks, event.over_emotion
    return event.type


def _units_layer(event: ShowUnits, timing: Timing) -> UnitsLayer:
    levels = np.full((len(SIDES), len(UNITS)), np.nan)
    for unit, side, intensity in event.actions():
        levels[SIDES.index(side), UNITS.index(unit)] = intensity
    return UnitsLayer(timing, levels, event.blinks, event.over_emotion)


def _angles_layer(event: SetGaze, timing: Timing) -> AnglesLayer:
    yaw, pitch = event.sight()
    head = -event.head_pitch, event.head_yaw, -event.head_roll
    return AnglesLayer(timing, np.radians(head), np.radians([-pitch, yaw]))
