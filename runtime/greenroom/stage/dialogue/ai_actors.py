"""Follows the lines that a simulation speaks, and answers with the events of AI actors and a language model."""

from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from greenroom.base.timing import ticks_in
from greenroom.content.protocol.events import Say
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.content.scenes.roles import PLACEHOLDER, Repertory, split_emotion_prefix
from greenroom.language import readings
from greenroom.language.actor import choosing, decisions, hearing
from greenroom.language.actor.choosing import Setting
from greenroom.language.actor.reasons import Part
from greenroom.language.actor.talk import Heard, Plan, Talk
from greenroom.simulation.model import Model
from greenroom.simulation.simulation import Simulation
from greenroom.stage.dialogue.line_reader import LineReader, cast_in

if TYPE_CHECKING:
    from greenroom.language.endpoint.adviser import Adviser, Reading

Message = dict[str, Any]
_CARES_FROM = 0.4  # The weight of a response to sadness that marks a friend or a foe.


class AiActors:
    """The characters of one stage whom the computer plays, and their shared memory of the conversation."""

    def __init__(self, tick: int = 0) -> None:
        self.talk = Talk(last_sound=tick)
        self.adviser: Adviser | None = None
        self._model: Model | None = None
        self._setting = Setting((), 0, "", ())
        self._reply: tuple[Plan, Future[str | None]] | None = None
        self._advice: dict[str, tuple[Say, Future[Reading | None]]] = {}

    def after_tick(
        self, simulation: Simulation, reader: LineReader, told_to_feel: list[str], is_queue: bool
    ) -> list[Message]:
        """An emotion event on this tick outranks a model's late reading of that character's earlier line."""
        if simulation.model is not self._model:
            self._model, self._setting = simulation.model, _setting(simulation.model)
            self._recast(simulation.model)
        if not (self._setting.parts or self.adviser):
            return []
        for name in told_to_feel:
            self._advice.pop(name, None)
        for say in simulation.completed:
            reading = reader.reading_of(say, cast_in(simulation.model.scene, simulation.model.index))
            self._hear(say.model_copy(update={"text": reading.text}), reading, simulation)
        return [*self._corrections(), *self._next_line(simulation, is_queue)]

    def forget(self, text: str) -> None:
        self.talk.heard = [replace(each, text="") if each.text == text else each for each in self.talk.heard]

    def note_said(self, model: Model, actor: str, text: str, tick: int) -> None:
        """For a line from before a restart, so that the actor does not say it again too soon."""
        if role := next((member.actor for member in model.scene.cast if member.name == actor), None):
            for template in chain(role.cues.values(), *(move.lines for move in role.moves.values())):
                fixed_words = PLACEHOLDER.split(split_emotion_prefix(template, model.vocabulary)[1])[::2]
                if all(words.strip(", ") in text for words in fixed_words):
                    self.talk.used[template] = tick

    def recall(self, model: Model, history: Iterable[readings.Reading]) -> None:
        """For the lines from before a restart."""
        people = {member.name for member in model.scene.cast if member.actor is None}
        self.talk.heard = [hearing.from_a_person(each, model.vocabulary) for each in history if each.speaker in people]

    def _recast(self, model: Model) -> None:
        talk = self.talk
        talk.last_spoke = {name: talk.last_spoke.get(name, talk.lines) for name in model.index}

        def can_be_said(plan: Plan) -> bool:
            actors = {
                part.name for part in self._setting.parts if plan.is_owed or part.role.repertory(plan.reason.move)
            }
            return plan.actor in actors and {plan.reason.name, plan.reason.victim} <= {None, *model.index}

        talk.plan = talk.plan if talk.plan and can_be_said(talk.plan) else None
        talk.owed = list(filter(can_be_said, talk.owed))
        self._advice = {name: each for name, each in self._advice.items() if name in model.index}

    def _hear(self, say: Say, reading: readings.Reading, simulation: Simulation) -> None:
        model, speaker = simulation.model, say.character
        if speaker not in model.index:
            return
        decisions.hear(self.talk, self._setting, self._heard(say, reading, model), simulation.ticks)
        self._advice.pop(speaker, None)
        if self.adviser and self.adviser.detects and say.confidence is not None:
            self._advice[speaker] = say, self.adviser.read(self.talk.heard, model.vocabulary)

    def _heard(self, say: Say, reading: readings.Reading, model: Model) -> Heard:
        reading = _as_acted(reading, say, model)
        if part := next((part for part in self._setting.parts if part.name == say.character), None):
            victims = [victim for bully, victim in self._setting.bullying if bully == part.name] or sorted(part.foes)
            victims += [say.to] if say.to in part.foes else []
            return hearing.from_an_actor(replace(reading, to=say.to), model.vocabulary, self.talk.last_reason, victims)
        return hearing.from_a_person(reading, model.vocabulary, say.emotion is not None and say.confidence is None)

    def _corrections(self) -> list[Message]:
        """A line starts at once with the built-in reading. A model that disagrees changes it when it answers."""
        messages = []
        for name, (say, future) in list(self._advice.items()):
            if future.done():
                del self._advice[name]
                reading = future.result()
                if reading and not reading.emotion == say.emotion == NEUTRAL:
                    messages.append({"type": "emotion", "character": name, **reading.model_dump()})
        return messages

    def _next_line(self, simulation: Simulation, is_queue: bool) -> list[Message]:
        talk, setting, lines, tick = self.talk, self._setting, simulation.lines, simulation.ticks
        if not setting.parts:
            return []
        # Where the cast takes turns, an actor's line goes to the front of the queue, so it need not wait for a lull.
        queued = simulation.model.scene.take_turns and is_queue
        plan = decisions.due(talk, setting, bool(lines.speaking) and not (queued and talk.plan), tick)
        if talk.plan is None:
            return []
        role = next(part.role for part in setting.parts if part.name == talk.plan.actor)
        if self.adviser and self.adviser.replies and (self._reply is None or self._reply[0] is not talk.plan):
            names = list(simulation.model.index)
            self._reply = talk.plan, self.adviser.reply(talk.plan, role, setting.topic, talk.heard, names)
        if plan is None:
            return []
        emotion, words = split_emotion_prefix(plan.template, simulation.model.vocabulary)
        text = choosing.wording(words, plan, talk, setting)
        if self.adviser and self._reply and self._reply[0] is plan:
            future = self._reply[1]
            if not future.done() and tick - plan.made < ticks_in(self.adviser.endpoint.timeout):
                return []
            written = future.result() if future.done() else None
            text = written if written and not decisions.was_said(talk, written, tick) else text
        decisions.spoke(talk, plan, text, tick)
        move = role.repertory(plan.reason.move) or Repertory()
        to = plan.reason.name
        if plan.reason.move in ("press", "pick_up"):
            others = [name for name in simulation.model.index if name != plan.actor]
            to = choosing.hailed_in(text, others) or to
        emotion = emotion or simulation.model.vocabulary.meaning(move.emotion)
        manner = {"emotion": emotion or move.emotion, "intensity": move.intensity}
        return [{"type": "say", "character": plan.actor, "text": text, "to": to, **manner}]


def _as_acted(reading: readings.Reading, say: Say, model: Model) -> readings.Reading:
    """With what its sender gave in place of what was read, and without anyone who has left."""
    affect, others = reading.affect, model.index.keys() - {say.character}
    if say.emotion in model.vocabulary.index and say.confidence is None:
        intensity = 1.0 if say.intensity is None else say.intensity
        affect = replace(affect, emotion=say.emotion, intensity=intensity, confidence=1.0)
    to, about = (name if name in others else None for name in (reading.to, reading.about))
    return replace(reading, speaker=say.character, affect=affect, to=to, about=about)


def _setting(model: Model) -> Setting:
    scene = model.scene
    present = [member for member in scene.cast if member.name in model.index]
    humans = [member.name for member in present if member.actor is None]
    parts = [
        Part(member.name, member.actor, humans, *(_moved_by(model, member.name, to) for to in ("sadness", "happiness")))
        for member in present
        if member.actor is not None
    ]
    bullying = _bullying(model) if parts else []
    victims = {victim for _, victim in bullying}
    allies = [member.name for member in present if victims and victims & _moved_by(model, member.name, "sadness")]
    return Setting(parts, scene.seed, scene.topic, scene.topic_words, bullying, allies, model.vocabulary)


def _bullying(model: Model) -> list[tuple[str, str]]:
    """Who bullies whom, by the role cards and the relationships."""
    pairs = list(model.scene.bullying)
    for name, row in model.scene.relationships.items():
        pairs += [(name, other) for other, each in row.items() if each.kind == "bully"]
        pairs += [(other, name) for other, each in row.items() if each.kind == "victim"]
    return list(dict.fromkeys(pairs))


def _moved_by(model: Model, name: str, family: str) -> frozenset[str]:
    """Those whose sadness makes this character feel something of that family."""
    vocabulary, temperament = model.vocabulary, model.temperament
    felt = [vocabulary.family(label) == family for label in vocabulary.labels]
    weights = temperament.matrices[temperament.matrix_of[model.index[name]], vocabulary.index["sadness"]]
    return frozenset(other for other, number in model.index.items() if weights[number, felt].max() >= _CARES_FROM)
