"""From a block to its events and the times of its sync points. Nothing on the stage changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from greenroom.content.bml.blocks import Block
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.events import Event
from greenroom.simulation.simulation import Simulation
from greenroom.stage.bml.network import TooIntricateError
from greenroom.stage.bml.scheduling import Elsewhere, Span, schedule
from greenroom.stage.bml.translating import Translator
from greenroom.stage.bml.whereabouts import Whereabouts


@dataclass(slots=True)
class Plan:
    """What a block will do. Times are stage seconds."""

    points: dict[str, dict[str, float]] = field(default_factory=dict)  # by behaviour and sync point
    events: list[Event] = field(default_factory=list)
    awaits: dict[str, str] = field(default_factory=dict)  # by behaviour, the notice that says it has really happened


def plan_block(
    block: Block,
    start: float,
    simulation: Simulation,
    admission: Admission,
    whereabouts: Whereabouts,
    elsewhere: Elsewhere,
    talk: Sequence[Span],
) -> Plan:
    """`elsewhere` and `talk` count from `start`. It adds its warnings to the block, which may fail."""
    translator, plan = Translator(block, simulation, admission, whereabouts), Plan()
    translations = {name: translator.translate(behaviour) for name, behaviour in block.behaviours.items()}
    try:
        solved = schedule(block, {name: each.timing for name, each in translations.items()}, elsewhere, talk)
    except TooIntricateError as error:
        block.warn(None, "IMPOSSIBLE_TO_SCHEDULE", str(error))
        block.has_failed = True
    if block.has_failed:
        return plan
    translator.moved_parts = {part for name in solved for part in translations[name].parts}
    for name in sorted(solved, key=lambda name: solved[name][0]):
        translation, times = translations[name], [round(start + time, 3) for time in solved[name]]
        events = translation.events(times)
        plan.points[name] = {point: times[number] for point, number in translation.timing.points.items()}
        plan.events += events
        if translation.awaits and any(event.id for event in events):
            plan.awaits[name] = translation.awaits
    plan.events.sort(key=lambda event: event.at or 0.0)
    return plan
