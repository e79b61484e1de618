"""Follows the lines that a simulation speaks, and answers with the events of AI actors and a language model."""

from concurrent.futures import Future
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from greenroom.base import limits
from greenroom.base.timing import ticks_in
from greenroom.content.protocol.events import Say
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.content.scenes.roles import CRUEL, PLACEHOLDER, Repertory, split_emotion_prefix
from greenroom.language.actor import addressing, decisions
from greenroom.language.actor.decisions import Setting
from greenroom.language.actor.reasons import Part
from greenroom.language.actor.talk import Heard, Plan, Talk
from greenroom.simulation.model import Model
from greenroom.simulation.simulation import Simulation
from greenroom.stage.dialogue.analysed_lines import analysed

if TYPE_CHECKING:
    from greenroom.language.endpoint.adviser import Adviser, Reading

Message = dict[str, Any]
_CARES_FROM = 0.4  # The weight of a response to sadness that marks a friend or a foe.
_HEATED = 0.45


class AiActors:
    """The characters of one stage whom the computer plays, and their shared memory of the conversation."""

    def __init__(self, tick: int = 0) -> None:
        self.talk = Talk(last_sound=tick)
        self.adviser: Adviser | None = None
        self._model: Model | None = None
        self._setting = Setting((), 0, "", ())
        self._reply: tuple[Plan, Future[str | None]] | None = None
        self._advice: dict[str, tuple[Say, Future[Reading | None]]] = {}

    def after_tick(self, simulation: Simulation, told_to_feel: list[str], is_queue: bool) -> list[Message]:
        """An emotion event on this tick outranks a model's late reading of that character's earlier line."""
        if simulation.model is not self._model:
            self._model, self._setting = simulation.model, _setting(simulation.model)
            self._recast(simulation.model)
        if not (self._setting.parts or self.adviser):
            return []
        for name in told_to_feel:
            self._advice.pop(name, None)
        for say in simulation.completed:
            self._hear(say.model_copy(update={"text": say.text[: limits.TEXT_CHARACTERS]}), simulation)
        return [*self._corrections(), *self._next_line(simulation, is_queue)]

    def listen_to(self, model: Model) -> bool:
        """Whether they need the reading of each line."""
        return bool(model.actors or self.adviser)

    def forget(self, text: str) -> None:
        self.talk.heard = [replace(each, text="") if each.text == text else each for each in self.talk.heard]

    def note_said(self, model: Model, actor: str, text: str, tick: int) -> None:
        """For a line from before a restart, so that the actor does not say it again too soon."""
        if role := next((member.actor for member in model.scene.cast if member.name == actor), None):
            for template in chain(role.cues.values(), *(move.lines for move in role.moves.values())):
                fixed_words = PLACEHOLDER.split(split_emotion_prefix(template, model.vocabulary)[1])[::2]
                if all(words.strip(", ") in text for words in fixed_words):
                    self.talk.used[template] = tick

    def _recast(self, model: Model) -> None:
        talk = self.talk
        talk.last_spoke = {name: talk.last_spoke.get(name, talk.lines) for name in model.index}
        if plan := talk.plan:
            actors = {part.name for part in self._setting.parts if part.role.repertory(plan.reason.move)}
            if plan.actor not in actors or not {plan.reason.name, plan.reason.victim} <= {None, *model.index}:
                talk.plan = None
        self._advice = {name: each for name, each in self._advice.items() if name in model.index}

    def _hear(self, say: Say, simulation: Simulation) -> None:
        model, speaker = simulation.model, say.character
        if speaker not in model.index:
            return
        others = [name for name in model.index if name != speaker]
        reading = analysed(say, model.index).reading
        affect = reading.affect
        label = say.emotion if say.emotion in model.vocabulary.index else None
        family = model.vocabulary.family(label or affect.emotion)
        attack = affect.act in ("insult", "threat")
        given = label is not None and say.confidence is None
        confidence = 1.0 if given and (family == "anger" or not attack) else affect.confidence
        to = say.to if say.to in others else addressing.addressee(speaker, say.text, others, self.talk.heard)
        heated = family == "anger" and (1.0 if say.intensity is None else say.intensity) >= _HEATED
        by_actor = any(part.name == speaker for part in self._setting.parts)
        victim, called = None, reading.called
        if attack and not reading.about_outsider:
            named = say.to or called
            victim = reading.spoken_of or (to if named else _usual_victim(model, speaker, to))
        line = Heard(
            speaker, to, say.text, family, affect.act, confidence, (attack or heated) and not by_actor, by_actor
        )
        if self._setting.is_ensemble:
            line, victim = _among_actors(line, say, victim, model)
        decisions.hear(
            self.talk, self._setting, line, victim, simulation.ticks, called if by_actor else say.to or called
        )
        self._advice.pop(speaker, None)
        if self.adviser and self.adviser.detects and say.confidence is not None:
            self._advice[speaker] = say, self.adviser.read(self.talk.heard, model.vocabulary)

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
        text = decisions.wording(words, plan, talk, setting)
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
            to = addressing.called_by_name(text, others) or to
        emotion = emotion or simulation.model.vocabulary.meaning(move.emotion)
        manner = {"emotion": emotion or move.emotion, "intensity": move.intensity}
        return [{"type": "say", "character": plan.actor, "text": text, "to": to, **manner}]


def _among_actors(line: Heard, say: Say, victim: str | None, model: Model) -> tuple[Heard, str | None]:
    """Sympathy needs no comfort. An actor's manner says whether it attacks, so its words need no guessing."""
    if say.emotion == "pity":
        line = replace(line, family="love")
    if not line.by_actor:
        return line, victim
    victim = _usual_victim(model, line.speaker, say.to) if say.emotion in CRUEL else None
    if victim and victim in _moved_by(model, line.speaker, "happiness"):
        return replace(line, to=victim, act="insult", hostile=True, confidence=1.0), victim
    family = NEUTRAL if say.emotion in ("remorse", "embarrassment", "inhibition") else line.family
    return replace(line, to=say.to, family=family, act="statement", confidence=1.0), None


def _setting(model: Model) -> Setting:
    scene = model.scene
    present = [member for member in scene.cast if member.name in model.index]
    humans = [member.name for member in present if member.actor is None]
    parts = [
        Part(member.name, member.actor, humans, *(_moved_by(model, member.name, to) for to in ("sadness", "happiness")))
        for member in present
        if member.actor is not None
    ]
    return Setting(parts, scene.seed, scene.topic, scene.topic_words)


def _moved_by(model: Model, name: str, family: str) -> frozenset[str]:
    """Those whose sadness makes this character feel something of that family."""
    vocabulary, temperament = model.vocabulary, model.temperament
    felt = [vocabulary.family(label) == family for label in vocabulary.labels]
    weights = temperament.matrices[temperament.matrix_of[model.index[name]], vocabulary.index["sadness"]]
    return frozenset(other for other, number in model.index.items() if weights[number, felt].max() >= _CARES_FROM)


def _usual_victim(model: Model, speaker: str, partner: str | None) -> str | None:
    """An attack that names nobody is for the speaker's partner in the talk, or else the one whom it likes to hurt."""
    enjoys = sorted(_moved_by(model, speaker, "happiness"))
    return partner or (enjoys[0] if len(enjoys) == 1 else None)
