"""One appraisal: from a character's reactions to events, to its emotions, relationships and memories."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from greenroom.base.schema import fold
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.mind.mimetic import acquisition, affect, awareness, bonds, pad
from greenroom.mind.mimetic.analysis import Reaction
from greenroom.mind.mimetic.awareness import Places
from greenroom.mind.mimetic.psyche import Bond, Feeling, Meaning, Memory, Outlook, Psyche

LINGERS = 30 * TICKS_PER_SECOND  # How long an object stays near after an event, and how short an absence is none.
# Step 4's salience. Arriving, or being all that an event is about, has the full 1.
_IN_THE_EVENT, _ALL_BYSTANDERS = 0.3, 0.1
_MOST_FORTUNES = 8


@dataclass(frozen=True, slots=True)
class Moment:
    """What all the appraisals of one tick share: the time, where everyone stands and how each event affects them."""

    tick: int
    places: Places
    vocabulary: Vocabulary
    fortunes: Mapping[int, Mapping[str, float]]  # By the id of each event: how good it is for each of those it touches.


def keep_company(psyche: Psyche, name: str, moment: Moment, seconds: float) -> list[Bond]:
    """Grow familiar with whatever is near, oneself included. Gives those who have just come."""
    arrivals = []
    bonds.meet(psyche.bonds, name).familiarity += seconds / 60
    for bond in _near(psyche, name, moment):
        if bond.name in moment.places and (bond.last_near is None or moment.tick - bond.last_near > LINGERS):
            arrivals.append(bond)
        bond.last_near = moment.tick
        bond.familiarity += seconds / 60
    return arrivals


def appraise(
    psyche: Psyche, outlook: Outlook, reactions: Sequence[Reaction], arrivals: Iterable[Bond], moment: Moment
) -> tuple[list[Feeling], pad.Point]:
    """The emotions, strongest first, and their condensed point."""
    vocabulary = moment.vocabulary

    def felt(feelings: Iterable[Feeling]) -> list[Feeling]:
        return [affect.biased(feeling, outlook, vocabulary) for feeling in feelings if feeling.intensity]

    evoked = [felt(_evoked(psyche, outlook, reaction, moment)) for reaction in reactions]
    feelings = [feeling for each in evoked for feeling in each]
    feelings += felt(affect.about_a_presence(bond, outlook, 1.0) for bond in arrivals)
    if not feelings:
        return [], pad.ORIGIN
    _impress(psyche, feelings, vocabulary)
    noticed = {feeling.about for feeling in feelings}
    rest = [bond for bond in _near(psyche, outlook.name, moment) if bond.name not in noticed]
    share = _ALL_BYSTANDERS * max(feeling.intensity for feeling in feelings) / max(len(rest), 1)
    feelings += felt(affect.about_a_presence(bond, outlook, share) for bond in rest)
    feelings.sort(key=lambda feeling: -feeling.intensity)
    condensed, _ = pad.condense((vocabulary.pad(feeling.emotion), feeling.intensity) for feeling in feelings)
    for reaction, own in zip(reactions, evoked, strict=True):
        acquisition.rehearse(reaction.recalled)
        if own:
            strongest = max(own, key=lambda feeling: feeling.intensity)
            acquisition.remember(psyche.memories, _memory(reaction, strongest, condensed, moment.tick))
    return feelings, condensed


def _evoked(psyche: Psyche, outlook: Outlook, reaction: Reaction, moment: Moment) -> list[Feeling]:
    event = reaction.percept.event
    fortunes = {name: value for name, value in moment.fortunes[id(event)].items() if name != outlook.name}
    feelings = [*affect.about_the_cause(reaction, outlook, fortunes), *affect.about_the_effects(reaction)]
    known = [(psyche.bonds[fold(name)], value) for name, value in fortunes.items() if fold(name) in psyche.bonds]
    for bond, fortune in heapq.nlargest(_MOST_FORTUNES, known, key=lambda each: abs(each[0].liking * each[1])):
        feelings.append(affect.about_a_fortune(reaction, bond, fortune))
    size = max((feeling.intensity for feeling in feelings), default=0.0)
    # Beside other emotions this one is only a tinge, in proportion, so that it never outweighs a slight event.
    salience = _IN_THE_EVENT * size if size else reaction.percept.strength * (1.0 if reaction.concerned else 0.5)
    for name in dict.fromkeys(awareness.named_in(event)):
        if name != outlook.name:
            bond, is_object = bonds.meet(psyche.bonds, name), name not in moment.places
            appeal = event.appeal if is_object else None
            if is_object:
                bond.last_named = moment.tick
            if size or is_object or name == event.cause:
                weight = salience if appeal is None else reaction.percept.strength
                feeling = affect.about_a_presence(bond, outlook, weight, appeal)
                feelings.append(replace(feeling, event=event.name, cause=event.cause))
    return feelings


def _impress(psyche: Psyche, feelings: list[Feeling], vocabulary: Vocabulary) -> None:
    groups: dict[str, list[Feeling]] = {}
    for feeling in feelings:
        # Pity is unpleasant and gloating pleasant: counted here, they would turn friends and enemies about.
        if (other := feeling.about or feeling.cause) and feeling.emotion not in affect.FORTUNES:
            groups.setdefault(other, []).append(feeling)
    for other, group in groups.items():
        bonds.impress(bonds.meet(psyche.bonds, other), group, vocabulary)


def _near(psyche: Psyche, name: str, moment: Moment) -> Iterator[Bond]:
    for other in awareness.near(name, moment.places):
        bond = bonds.meet(psyche.bonds, other)
        bond.name = other
        yield bond
    for bond in psyche.bonds.values():
        if bond.last_named is not None and moment.tick - bond.last_named <= LINGERS and bond.name not in moment.places:
            yield bond


def _memory(reaction: Reaction, evoked: Feeling, condensed: pad.Point, tick: int) -> Memory:
    event = reaction.percept.event
    direct = [change for change in reaction.changes if change.goal in reaction.effects]
    effects = {change.goal: pad.clip(change.likelihood + change.completion) for change in direct}
    instructive = not reaction.guessed and bool(effects or (reaction.concerned and reaction.outcome))
    return Memory(
        event=spelling(event.name),
        cause=event.cause,
        tick=tick,
        emotion=evoked.emotion,
        pad=condensed,
        strength=evoked.intensity,
        half_life=acquisition.half_life(evoked.intensity),
        lesson=(reaction.meaning if reaction.concerned else Meaning()) if instructive else None,
        effects=effects if instructive else {},
    )
