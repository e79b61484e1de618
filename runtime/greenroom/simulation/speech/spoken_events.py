"""A spoken line as a world event, from the tone that was written into it when it was sent."""

from collections.abc import Iterable, Iterator

from greenroom.base.arrays import NOBODY, Ints
from greenroom.content.protocol.events import Happen, Say
from greenroom.simulation.model import Model


class Spoken(Happen):
    """The event of a line being spoken in some tone.

    Its speaker does not appraise it, because a line has an emotion of its own.
    """


def happenings(lines: Iterable[Say], model: Model, focus: Ints) -> Iterator[Happen]:
    for say in lines:
        if say.tone not in (None, "plain") and say.character in model.index:
            yield Spoken(type="happen", name=str(say.tone), cause=say.character, affects=_aimed_at(say, model, focus))


def _aimed_at(say: Say, model: Model, focus: Ints) -> tuple[str, ...]:
    """A line that names nobody is for whoever the speaker is looking at, or else for everyone."""
    if named := say.about or say.to:
        return (named,)
    if (watched := focus[model.index[say.character]]) != NOBODY:
        return (model.names[watched],)
    return tuple(name for name in model.index if name != say.character)
