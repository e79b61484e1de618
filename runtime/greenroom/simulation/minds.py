"""The Mimetic Emotion System's part of a tick, for the characters who have a personality."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.base.schema import fold
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Happen, Say
from greenroom.content.psychology.personality import TRAITS
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.content.scenes.scene import Member
from greenroom.mind.emotion import NEUTRAL_BELOW
from greenroom.mind.mimetic import acquisition, analysis, appraisal, aspiration, awareness, bonds, mood, pad
from greenroom.mind.mimetic.analysis import Reaction
from greenroom.mind.mimetic.appraisal import Moment
from greenroom.mind.mimetic.psyche import Feeling, Outlook, Psyche
from greenroom.motion.planning.goals import TO_MARK
from greenroom.simulation import unseen
from greenroom.simulation.liking import Liking
from greenroom.simulation.model import Model
from greenroom.simulation.speech.spoken_events import Spoken
from greenroom.simulation.state import State

_MOST_KEPT = 8  # Of an appraisal's emotions, to explain it by.


class Minds:
    """The goals, relationships and memories of everyone with a personality, and their appraisal of events."""

    def __init__(self, model: Model, psyches: dict[str, Psyche] | None = None, tick: int = 0) -> None:
        self.psyches = psyches or {}  # By folded name. Those who have left come first, the longest gone foremost.
        self.recast(model, tick)

    def recast(self, model: Model, tick: int) -> None:
        """Follow a change of cast or scene. Doing so twice changes nothing more."""
        self._model = model
        self._members: dict[int, Member] = {}
        self._places: dict[str, tuple[float, float]] = {}
        self.liking: Liking | None = None
        if model.natures is None:
            return
        cast, marks = model.scene.cast, model.motion.marks.tolist()
        self._members = {number: cast[number] for number in model.index.values() if cast[number].personality}
        self._places = {name: (marks[number][0], marks[number][1]) for name, number in model.index.items()}
        self.liking = Liking(model)
        for number, member in self._members.items():
            known = self.psyches.pop(fold(member.name), None)
            psyche = self.psyches[fold(member.name)] = known or Psyche()
            psyche.goals = aspiration.revised(psyche.goals, member.goals)
            self.liking.introduce(psyche, member)
            if known is None:  # Those who are there from the start are no surprise.
                appraisal.keep_company(psyche, member.name, Moment(tick, self._places, model.vocabulary, {}), 0.0)
            self.liking.learn(number, psyche)
        for name in list(self.psyches)[: -len(self._members) - limits.ABSENT_MINDS]:
            del self.psyches[name]

    def locate(self, state: State) -> None:
        """Someone who has been sent anywhere is perceived where they are, and anyone else at their mark."""
        acting = state.acting
        for number in np.flatnonzero(acting.goals.manner != TO_MARK).tolist():
            if (name := self._model.names[number]) in self._places:
                self._places[name] = tuple(acting.footwork.root[number, :2].tolist())
        if self._model.unseen:
            places = unseen.as_perceived(self._model, acting.goals, acting.footwork.root).tolist()
            for number in self._model.unseen:
                self._places[self._model.names[number]] = places[number][0], places[number][1]

    def cued(self, state: State, fresh: Iterable[str], began: list[Say]) -> None:
        """Note who was given an own emotion on this tick, by a line or otherwise."""
        for name in fresh:
            if (number := self._model.index.get(name)) is not None:
                label = self._model.vocabulary.names[state.feelings.own[number]]
                state.moods.spoken[number] = any((say.character, say.emotion) == (name, label) for say in began)
                state.moods.appraised[number] = False

    def appraise(
        self, state: State, events: list[Happen], tick: int, fresh: Container[str]
    ) -> list[tuple[str, Feeling]]:
        """Gives the emotions that should become own ones. Those in `fresh` were told what to feel on this tick."""
        model, moods = self._model, state.moods
        on_the_second = tick % TICKS_PER_SECOND == 0
        if not (events or on_the_second):
            return []
        outlooks = dict(self.outlooks(state))
        reactions = {number: self._reactions(number, outlook, events) for number, outlook in outlooks.items()}
        moment = Moment(tick, self._places, model.vocabulary, self._fortunes(events, reactions))
        found = []
        for number, outlook in outlooks.items():
            psyche, arrivals = self.psyches[fold(outlook.name)], []
            if on_the_second:
                acquisition.fade(psyche.memories, 1.0)
                arrivals = appraisal.keep_company(psyche, outlook.name, moment, 1.0)
            if not (reactions[number] or arrivals):
                continue
            feelings, condensed = appraisal.appraise(psyche, outlook, reactions[number], arrivals, moment)
            bonds.forget_surplus(psyche.bonds, self._places)
            if self.liking:
                self.liking.learn(number, psyche)
            # What happens to oneself always shows. Anything else has to outdo what is felt already.
            personal = any(reaction.outcome for reaction in reactions[number])
            least = max(NEUTRAL_BELOW, 0.0 if personal else float(state.feelings.own_intensity[number]))
            if feelings and feelings[0].intensity >= least and outlook.name not in fresh:
                psyche.feelings, psyche.felt_at, psyche.condensed = feelings[:_MOST_KEPT], tick, condensed
                rest, weight = pad.condense(
                    (model.vocabulary.pad(each.emotion), each.intensity) for each in feelings[1:]
                )
                moods.appraised[number], moods.undertone[number] = True, np.array([*rest, 1.0]) * weight
                found.append((outlook.name, feelings[0]))
        return found

    def update_moods(self, state: State) -> None:
        if natures := self._model.natures:
            feelings = state.feelings
            state.moods.appraised[:] &= feelings.own != NEUTRAL_INDEX
            mood.update(state.moods, natures, np.maximum(feelings.felt - self._model.temperament.base, 0))

    def outlooks(self, state: State) -> Iterator[tuple[int, Outlook]]:
        if (natures := self._model.natures) is None:
            return
        traits, moods = mood.traits(state.moods, natures).tolist(), mood.present(state.moods, natures).tolist()
        vocabulary, feelings = self._model.vocabulary, state.feelings
        for number, member in self._members.items():
            point = vocabulary.pad(vocabulary.names[feelings.felt_label[number]])
            emotion = pad.add(pad.ORIGIN, point, float(feelings.felt_intensity[number]))
            yield (
                number,
                Outlook(member.name, dict(zip(TRAITS, traits[number], strict=True)), tuple(moods[number]), emotion),
            )

    def goals(self) -> set[str]:
        """Everyone's, including those who have left."""
        return {goal for psyche in self.psyches.values() for goal in psyche.goals}

    def dump(self) -> dict[str, Any]:
        return {name: asdict(psyche) for name, psyche in self.psyches.items()}

    def _reactions(self, number: int, outlook: Outlook, events: Iterable[Happen]) -> list[Reaction]:
        psyche, goals, index = self.psyches[fold(outlook.name)], self._members[number].goals, self._model.index
        percepts = [
            awareness.perceive(event, outlook.name, self._places)
            for event in events
            if not (isinstance(event, Spoken) and event.cause == outlook.name)
        ]
        reactions = []
        for percept in analysis.attend(percepts, outlook):
            affected = [self._model.scene.cast[index[name]] for name in percept.event.affects if name in index]
            claimed = {goal for member in affected for goal in member.goals}
            reactions.append(analysis.react(percept, psyche, goals, outlook, claimed))
        return reactions

    def _fortunes(self, events: list[Happen], reactions: dict[int, list[Reaction]]) -> dict[int, dict[str, float]]:
        """Others are presumed to know what an event means to someone with goals, and otherwise go by the event."""
        fortunes = {}
        for event in events:
            stated = analysis.stated_meaning(event)
            fortunes[id(event)] = dict.fromkeys(event.affects, stated.worth) if stated and stated.worth else {}
        for number, theirs in reactions.items():
            for reaction in theirs:
                if reaction.outcome:
                    fortunes[id(reaction.percept.event)][self._members[number].name] = reaction.outcome
        return fortunes


def load(model: Model, stored: object, tick: int) -> Minds:
    psyches = _psyches().validate_python(stored) if stored else {}
    for psyche in psyches.values():
        recalled = [feeling.memory for feeling in psyche.feelings if feeling.memory]
        for label in [each.emotion for group in (psyche.feelings, psyche.memories, recalled) for each in group]:
            if label not in model.vocabulary.labels:
                raise ValueError(f"a character remembers the unknown emotion {quote(label)}")
    return Minds(model, psyches, tick)


@cache
def _psyches() -> TypeAdapter[dict[str, Psyche]]:
    return TypeAdapter(dict[str, Psyche], config=ConfigDict(allow_inf_nan=False))
