"""How a line treats whoever it is aimed at, written into its event so that a replay need not analyse it again."""

from collections.abc import Iterable
from typing import Any

from greenroom.content.protocol.events import Say, Tone
from greenroom.language.actor import addressing
from greenroom.language.affect import Affect
from greenroom.language.detector import detect

_KIND_EMOTIONS = ("gratitude", "admiration", "happy_for", "pity")


def with_tone(say: Say, cast: Iterable[str]) -> Say:
    """A line that gives its own tone is left as it is."""
    if say.tone is not None:
        return say
    names = list(cast)
    others = [name for name in names if name != say.character]
    tone = "plain" if addressing.is_about_an_outsider(say.text, names) else _tone(detect(say.text, names))
    read: dict[str, Any] = {"tone": tone}
    if tone != "plain" and say.about is None:
        named = None if say.to else addressing.called_by_name(say.text, others)
        if about := addressing.spoken_of(say.text, others) or named:
            read["about"] = about
    return say.model_copy(update=read)


def _tone(affect: Affect) -> Tone:
    if affect.act in ("insult", "threat"):
        return affect.act
    if affect.politeness == "rude":
        return "rudeness"
    if affect.act in ("encouragement", "affection") or (affect.emotion in _KIND_EMOTIONS and affect.intensity >= 0.5):
        return "kindness"
    return "apology" if affect.emotion == "remorse" else "plain"
