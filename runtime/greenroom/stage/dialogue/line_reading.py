"""A line's emotion and whom it names, written into its event so that a replay need not analyse it again."""

from collections.abc import Iterable
from typing import Any

from greenroom.content.protocol.events import Say
from greenroom.language.actor.addressing import called_by_name
from greenroom.language.detector import detect


def with_affect(say: Say, cast: Iterable[str]) -> Say:
    """A line that gives its own emotion is left as it is."""
    if say.emotion is not None:
        return say
    names = list(cast)
    affect = detect(say.text, names)
    read: dict[str, Any] = {"emotion": affect.emotion, "confidence": affect.confidence}
    if say.intensity is None:
        read["intensity"] = affect.intensity
    if say.to is None and (called := called_by_name(say.text, [name for name in names if name != say.character])):
        read["to"] = called
    return say.model_copy(update=read)
