"""What beginning, extending and ending a line does to the cast, and the notices that tell of it."""

from typing import TYPE_CHECKING

from greenroom.content.protocol.events import DEFAULT_INTENSITY, Manner, More, Say, Sentence
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.mind import attention
from greenroom.simulation.conversation import activities

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation


def begin(simulation: "Simulation", say: Say) -> None:
    interrupt(simulation, say.character)
    line = simulation.lines.begin(say, simulation.ticks)
    if not say.open or say.text or say.audio or say.visemes:
        activities.take_up(simulation, say.character, None)
    announce(simulation, "line_began", say)
    _deliver(simulation, say, line.ends - line.began)
    if not say.open:
        simulation.completed.append(say)


def extend(simulation: "Simulation", more: More) -> None:
    line = simulation.lines.speaking.get(more.character)
    if line is None or not line.is_open:
        return
    if more.text or more.audio or more.visemes:
        activities.go_on_speaking(simulation, line)
    line.extend(more, simulation.ticks)
    feelings, who = simulation.state.feelings, simulation.model.index[more.character]
    if line.say.emotion != NEUTRAL and line.say.emotion == simulation.model.vocabulary.names[feelings.own[who]]:
        feelings.own_ticks[who] = max(feelings.own_ticks[who], line.ends - simulation.ticks)
    if more.end:
        simulation.completed.append(line.say)


def begin_sentence(simulation: "Simulation", sentence: Sentence) -> None:
    if line := simulation.lines.speaking.get(sentence.character):
        manner = {field: value for field in Manner.model_fields if (value := getattr(sentence, field)) is not None}
        _deliver(simulation, Say(type="say", character=sentence.character, text=sentence.text, **manner), 0)
        if sentence.emotion in (None, NEUTRAL):
            manner = {"to": sentence.to} if sentence.to else {}
        line.say = line.say.model_copy(update=manner)


def finish(simulation: "Simulation") -> None:
    for line in simulation.lines.finish(simulation.ticks):
        announce(simulation, "line_ended", line.say, interrupted=False, spoken=line.say.text)


def interrupt(simulation: "Simulation", character: str) -> None:
    if line := simulation.lines.speaking.pop(character, None):
        announce(simulation, "line_ended", line.say, interrupted=True, spoken=line.spoken(simulation.ticks))


def announce(simulation: "Simulation", kind: str, say: Say, **details: object) -> None:
    reference = {} if say.id is None else {"id": say.id}
    words = {"text": say.text, "to": say.to, "emotion": say.emotion or NEUTRAL}
    simulation.notice(kind, say.character, **words, **details, **reference)


def _deliver(simulation: "Simulation", say: Say, least_ticks: int) -> None:
    model = simulation.model
    simulation.began.append(say)
    if say.emotion in model.vocabulary.index and say.emotion != NEUTRAL:
        intensity = DEFAULT_INTENSITY if say.intensity is None else say.intensity
        simulation.feel(say.character, say.emotion, intensity, max(simulation.usual_ticks(say.character), least_ticks))
    if say.to is not None and say.to in model.index:
        attention.address(simulation.state.attention, model.index[say.character], model.index[say.to])
