"""Affect: the four OCC steps, which between them give 26 emotions (Stertz 2017, section 4.2.3)."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.mind.mimetic import pad
from greenroom.mind.mimetic.analysis import Reaction
from greenroom.mind.mimetic.aspiration import Change
from greenroom.mind.mimetic.psyche import Bond, Feeling, Outlook, Recollection

FORTUNES = ("happy_for", "pity", "resentment", "gloating")
_BIAS = 0.5
_BLAME = 1.15  # An outcome with someone behind it is felt about them a little more than about itself.
_PRAISE_IN_OUTCOME = 0.3
_PRAISE_BY_RESULT = 0.5  # An act that nobody has judged is judged by what it does to others.
_OPINION = 0.15  # The liking at which a stranger stops being a novelty.
_STRANGE_MINUTES, _CLOSE_MINUTES, _CLOSE_LIKING = 1.0, 10.0, 0.5
_NOVELTY = 0.3


def biased(feeling: Feeling, outlook: Outlook, vocabulary: Vocabulary) -> Feeling:
    """An emotion is stronger for lying the way that mood and the present emotion already lean."""
    lean = pad.clip(pad.along(pad.add(outlook.mood, outlook.emotion), vocabulary.pad(feeling.emotion)))
    return replace(feeling, intensity=min(feeling.intensity * (1 + _BIAS * lean), 1.0))


def about_the_cause(reaction: Reaction, outlook: Outlook, fortunes: Mapping[str, float]) -> Iterator[Feeling]:
    """Step 1."""
    cause, outcome, praise = reaction.percept.event.cause, reaction.outcome, reaction.meaning.praise
    if cause is None or (reaction.guessed and spelling(reaction.percept.event.name) != reaction.recalled[0].event):
        return  # Nobody is blamed for what they are only expected to do.
    if not praise and reaction.percept.event.praise is None and not outcome:
        praise = _PRAISE_BY_RESULT * pad.clip(sum(value for name, value in fortunes.items() if name != cause))
    mine = cause == outlook.name
    compound = _BLAME * abs(outcome) + _PRAISE_IN_OUTCOME * abs(praise) * (outcome * praise > 0)
    # An act that touches one only slightly, or the other way from its merit, is judged as an act alone.
    if outcome and (compound >= abs(praise) / 2 if outcome * praise > 0 else compound >= abs(praise)):
        pair = ("gratification", "remorse") if mine else ("gratitude", "anger")
        yield _of(reaction, _either(outcome, pair), compound, _weightiest(reaction.changes, outcome))
    elif praise:
        yield _of(reaction, _either(praise, ("pride", "shame") if mine else ("admiration", "reproach")), abs(praise))


def about_the_effects(reaction: Reaction) -> Iterator[Feeling]:
    """Step 2: one emotion for a reaction, that of its largest effect."""
    found = [_of(reaction, label, abs(value), goal) for label, value, goal in _effects(reaction) if value]
    if found:
        yield max(found, key=lambda feeling: feeling.intensity)


def about_a_fortune(reaction: Reaction, bond: Bond, fortune: float) -> Feeling:
    """Step 3."""
    label = _either(fortune, FORTUNES[:2] if bond.liking > 0 else FORTUNES[2:])
    return replace(_of(reaction, label, abs(fortune * bond.liking)), about=bond.name)


def about_a_presence(bond: Bond, outlook: Outlook, salience: float, appeal: float | None = None) -> Feeling:
    """Step 4. `appeal` is what an event says of an object, and stands in for the liking."""
    liking = bond.liking if appeal is None else appeal
    if abs(liking) < _OPINION and bond.familiarity < _STRANGE_MINUTES:
        boldness = outlook.traits["openness"] + outlook.mood[0] + outlook.emotion[0]
        return Feeling("curiosity" if boldness >= 0 else "inhibition", _NOVELTY * salience, about=bond.name)
    close = bond.familiarity >= _CLOSE_MINUTES and abs(liking) >= _CLOSE_LIKING
    label = _either(liking, ("love", "hate") if close else ("liking", "disliking"))
    depth = 0.4 + 0.4 * bond.familiarity / (bond.familiarity + _CLOSE_MINUTES)
    return Feeling(label, abs(liking) * depth * salience, about=bond.name)


def _effects(reaction: Reaction) -> Iterator[tuple[str, float, str | None]]:
    if reaction.concerned:
        yield _either(reaction.meaning.gain, ("joy", "sadness")), reaction.meaning.gain, None
        yield _either(reaction.meaning.prospect, ("hope", "fear")), reaction.meaning.prospect, None
    for change in reaction.changes:
        if change.outcome == "happened":
            pair = ("satisfaction", "fears_confirmed")
        elif change.outcome == "ruled_out":
            pair = ("relief", "disappointment")
        else:
            pair = ("joy", "sadness") if abs(change.completion) >= abs(change.likelihood) else ("hope", "fear")
        yield _either(change.value, pair), change.value, change.goal


def _either(value: float, good_and_bad: tuple[str, str]) -> str:
    return good_and_bad[value < 0]


def _weightiest(changes: list[Change], outcome: float) -> str | None:
    agreeing = [change for change in changes if change.value * outcome > 0]
    return max(agreeing, key=lambda change: abs(change.value)).goal if agreeing else None


def _of(reaction: Reaction, label: str, size: float, goal: str | None = None) -> Feeling:
    event = reaction.percept.event
    feeling = Feeling(label, min(size, 1.0) * reaction.percept.strength, event.name, event.cause, goal=goal)
    if reaction.recalled:
        memory = reaction.recalled[0]
        feeling.memory = Recollection(memory.event, memory.cause, memory.tick, memory.emotion)
        feeling.guessed = reaction.guessed
    return feeling
