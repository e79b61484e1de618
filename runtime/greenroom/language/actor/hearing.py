"""From a line's reading to what the AI actors remember of it."""

from dataclasses import replace

from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.content.scenes.roles import CRUEL, Move
from greenroom.language.actor.sides import Deed
from greenroom.language.actor.talk import Heard, Reason
from greenroom.language.readings import Purpose, Reading

_LIKELY, _HEARER_IS_SURE = 0.55, 0.7
_HEATED = 0.45  # intensity
_HURT = "sadness", "fear"  # families
_NOT_OWN_HURT = "pity", "remorse"
_AWKWARD = "embarrassment", "inhibition", "shame"
_NOT_DISTRESS = *_NOT_OWN_HURT, "embarrassment", "inhibition"  # when an actor shows them
_FEELING_ALONE = 0.85  # The confidence that is left when a line sounds hurt, but its purpose is not read as distress.
_PURPOSE_OF: dict[Move, Purpose] = {"protect": "defend", "defend": "defend", "retort": "protest"}


def from_a_person(reading: Reading, vocabulary: Vocabulary, is_stated: bool = False) -> Heard:
    """With `is_stated`, the speaker has said what they feel."""
    affect, deed = reading.affect, Deed.of(reading)
    family = _family(affect.emotion, vocabulary)
    if affect.emotion in _NOT_OWN_HURT:
        family = NEUTRAL
    elif family in _HURT and (deed.purpose in ("none", "distress") if is_stated else _tells_of_hurt(reading)):
        deed = replace(deed, purpose="distress", confidence=1.0 if is_stated else _FEELING_ALONE * affect.confidence)
    is_for_someone = reading.is_named or reading.to_confidence >= _HEARER_IS_SURE
    is_heated = family == "anger" and affect.intensity >= _HEATED and affect.confidence >= _LIKELY
    return Heard(
        speaker=reading.speaker,
        to=reading.to if is_for_someone else None,
        text=reading.text,
        family=family,
        act=affect.act,
        confidence=affect.confidence,
        hostile=(is_heated and deed.purpose != "banter") or (deed.purpose == "attack" and deed.confidence >= _LIKELY),
        by_actor=False,
        deed=deed,
        likely_to=reading.to if is_for_someone or reading.to_confidence >= _LIKELY else None,
    )


def from_an_actor(reading: Reading, vocabulary: Vocabulary, reason: Reason | None, victims: list[str]) -> Heard:
    """Its move and manner say what it meant. `victims` are those whom it likes to hurt."""
    speaker, to, emotion = reading.speaker, reading.to, reading.affect.emotion
    family = NEUTRAL if emotion in _NOT_DISTRESS else _family(emotion, vocabulary)
    victim = to or next(iter(victims), None)
    if emotion in CRUEL and victim in victims:
        return Heard(
            speaker,
            victim,
            reading.text,
            family,
            "insult",
            1.0,
            True,
            True,
            Deed(speaker, "attack", 1.0, victim, 1.0, is_harsh=True),
        )
    purpose = _PURPOSE_OF.get(reason.move) if reason else None
    target = reason.victim if reason and purpose == "defend" else None
    # Its own rebuke is no evidence against anyone, so a protest has no target.
    deed = Deed(speaker, purpose or ("distress" if family in _HURT else "none"), 1.0, target, 1.0)
    return Heard(
        speaker, to, reading.text, "love" if emotion == "pity" else family, "statement", 1.0, False, True, deed
    )


def _tells_of_hurt(reading: Reading) -> bool:
    """A worried question or an awkward excuse is no call for comfort."""
    affect = reading.affect
    return reading.purpose == "none" and affect.act == "statement" and affect.emotion not in _AWKWARD


def _family(emotion: str, vocabulary: Vocabulary) -> str:
    return vocabulary.family(emotion) if emotion in vocabulary.index else NEUTRAL
