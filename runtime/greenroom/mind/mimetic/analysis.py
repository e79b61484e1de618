"""Analysis: attention narrows, and each percept that is left becomes a reaction (Stertz 2017, section 4.2.2)."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import astuple, dataclass, field

from greenroom.base.schema import fold
from greenroom.content.protocol.events import Happen
from greenroom.content.psychology.personality import Effect, Goal
from greenroom.content.psychology.vocabulary import spelling
from greenroom.mind.mimetic import acquisition, aspiration
from greenroom.mind.mimetic.aspiration import Change
from greenroom.mind.mimetic.awareness import Percept
from greenroom.mind.mimetic.pad import clip
from greenroom.mind.mimetic.psyche import Meaning, Memory, Outlook, Psyche

# What everyone knows of these events, where the event itself gives no numbers.
COMMON_SENSE = {
    "insult": Meaning(gain=-0.4, praise=-0.6),
    "rudeness": Meaning(gain=-0.2, praise=-0.4),
    "threat": Meaning(prospect=-0.7, praise=-0.5),
    "attack": Meaning(gain=-0.6, prospect=-0.4, praise=-0.8),
    "theft": Meaning(gain=-0.5, praise=-0.7),
    "kindness": Meaning(gain=0.35, praise=0.4),
    "compliment": Meaning(gain=0.35, praise=0.3),
    "help": Meaning(gain=0.4, praise=0.6),
    "gift": Meaning(gain=0.5, praise=0.5),
    "apology": Meaning(gain=0.15, praise=0.4),
}
_FAINTEST, _FAINTEST_IN_MISERY = 0.05, 0.65
_WIDEST, _NARROWEST = 8, 1  # percepts at once
_DEEPEST_DISPLEASURE = 0.64  # fear's
_RECALLED = 5
_BY_ASSOCIATION = 0.5  # How much other deeds of the same cause say about a new one.


@dataclass(slots=True)
class Reaction:
    """The thesis's valenced reaction: an event with its effects on one character."""

    percept: Percept
    concerned: bool  # It happened to this character, who did not only look on.
    meaning: Meaning
    effects: dict[str, Effect]
    recalled: list[Memory]  # The most accessible first.
    guessed: bool = False
    changes: list[Change] = field(default_factory=list)

    @property
    def outcome(self) -> float:
        """How good it is for this character."""
        own = self.meaning.worth if self.concerned else 0.0
        return clip(own + sum(change.value for change in self.changes))


def attend(percepts: Iterable[Percept], outlook: Outlook) -> list[Percept]:
    """Displeasure leaves room for fewer percepts, and only stronger ones. It never hides what involves oneself."""
    displeasure = clip(-outlook.emotion[0] / _DEEPEST_DISPLEASURE, 0.0)
    faintest = _FAINTEST + (_FAINTEST_IN_MISERY - _FAINTEST) * displeasure
    room = round(_WIDEST + (_NARROWEST - _WIDEST) * displeasure)
    noticed = [each for each in percepts if each.strength >= (_FAINTEST if each.involved else faintest)]
    others = sorted((each for each in noticed if not each.involved), key=lambda each: -each.strength)
    kept = set(map(id, others[:room]))
    return [each for each in noticed if each.involved or id(each) in kept]


def stated_meaning(event: Happen) -> Meaning | None:
    """What the event says of itself, or else what its name commonly means."""
    given = (event.gain, event.prospect, event.praise)
    if event.effects or given != (None, None, None):
        return Meaning(*(each or 0.0 for each in given))
    return COMMON_SENSE.get(spelling(event.name))


def react(
    percept: Percept, psyche: Psyche, goals: Mapping[str, Goal], outlook: Outlook, claimed: Container[str]
) -> Reaction:
    """`claimed` are the goals of those affected: an effect on one of them is theirs alone."""
    event, name = percept.event, spelling(percept.event.name)
    concerned = outlook.name in event.affects or not event.affects
    effects = {goal: each.events[name] for goal, each in goals.items() if concerned and name in each.events}
    effects |= {
        goal: each for goal, each in event.effects.items() if goal in goals and (concerned or goal not in claimed)
    }
    stated = stated_meaning(event)
    if outlook.name == event.cause and not event.affects and stated:
        stated = Meaning(praise=stated.praise)  # It did this to everyone else.
    reaction = Reaction(percept, concerned, stated or Meaning(), effects, [])
    alike = [memory for memory in psyche.memories if memory.event == name]
    if concerned and not effects and not event.effects and (event.gain, event.prospect) == (None, None):
        _estimate(reaction, alike, psyche.memories, goals, outlook)
    if not reaction.guessed:
        reaction.recalled = _most_accessible([each for each in alike if _same_cause(each, event)], outlook)[:1]
    reaction.changes = aspiration.advance(psyche.goals, goals, outlook.traits, reaction.effects, not reaction.guessed)
    return reaction


def _estimate(
    reaction: Reaction, alike: list[Memory], memories: list[Memory], goals: Mapping[str, Goal], outlook: Outlook
) -> None:
    """From events of the same name; failing those, from whatever else its cause has done."""
    event, unknown = reaction.percept.event, reaction.meaning == Meaning()
    evidence = [each for each in alike if each.lesson and (unknown or each.effects)]
    by_association = unknown and not evidence and event.cause not in (None, outlook.name)
    if by_association:
        evidence = [each for each in memories if each.lesson and _same_cause(each, event)]
    if not (recalled := _most_accessible(evidence, outlook)):
        return
    weights = [acquisition.accessibility(memory, outlook.emotion) for memory in recalled]
    confidence = min(2 * sum(memory.strength for memory in recalled), 1.0) * (_BY_ASSOCIATION if by_association else 1)

    def mean(values: Iterable[float]) -> float:
        return clip(confidence * sum(a * b for a, b in zip(values, weights, strict=True)) / sum(weights))

    touched = [goal for goal in goals if any(goal in memory.effects for memory in recalled)]
    reaction.effects = {
        goal: Effect(likelihood=mean(memory.effects.get(goal, 0.0) for memory in recalled)) for goal in touched
    }
    lessons = zip(*(astuple(memory.lesson) for memory in recalled if memory.lesson), strict=True)
    # Common sense makes up for what the memories lack.
    gain, prospect, praise = (
        mean(learned) + (1 - confidence) * common
        for learned, common in zip(lessons, astuple(reaction.meaning), strict=True)
    )
    reaction.meaning = Meaning(prospect=clip(gain + prospect)) if by_association else Meaning(gain, prospect, praise)
    reaction.recalled, reaction.guessed = recalled, True


def _same_cause(memory: Memory, event: Happen) -> bool:
    return fold(memory.cause or "") == fold(event.cause or "")


def _most_accessible(memories: list[Memory], outlook: Outlook) -> list[Memory]:
    return sorted(memories, key=lambda memory: -acquisition.accessibility(memory, outlook.emotion))[:_RECALLED]
