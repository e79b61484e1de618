"""How a character catches, passes on and hides emotion: the keys of cast tables and of a scene's [contagion]."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from greenroom.base.schema import Duration, FieldError, Name, Number, Schema, Unit, at_field
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary

Curve = Literal["prompt", "proportional", "delayed"]
Reading = Literal["leak", "published"]  # of the masking equation
Audience = Literal["everyone", "outsiders", "rivals"]  # before whom a mask is worn
USUAL_SUSCEPTIBILITY = 0.6
USUAL_MASK = 0.7


def one_for_all(*keys: str) -> BeforeValidator:
    """Lets one value stand for a table that has it under every key."""
    return BeforeValidator(lambda given: dict.fromkeys(keys, given) if isinstance(given, int | float | list) else given)


class Susceptibility(Schema):
    """A character's chance of catching each family of emotion, as in the Emotional Contagion Scale.

    The chance of catching confusion is the mean of the five.
    """

    happiness: Unit = USUAL_SUSCEPTIBILITY
    love: Unit = USUAL_SUSCEPTIBILITY
    sadness: Unit = USUAL_SUSCEPTIBILITY
    fear: Unit = USUAL_SUSCEPTIBILITY
    anger: Unit = USUAL_SUSCEPTIBILITY

    def to(self, family: str) -> float:
        scores: dict[str, float] = vars(self)
        return scores.get(family, sum(scores.values()) / len(scores))


class Channels(Schema):
    """How much emotion a character takes in from the bodies, faces and voices of a crowd, each from 0 to 1."""

    body: Unit = 0.5
    face: Unit = 0.5
    voice: Unit = 0.5


class Mask(Schema):
    """An emotion that a character puts on to hide what it feels."""

    emotion: Name = NEUTRAL
    intensity: Unit = USUAL_MASK
    mode: Reading = "leak"
    before: Audience = "everyone"


class MaskWeight(Schema):
    """The masking equation's weight for one pair: an emotion that is felt, and the emotion that masks it."""

    felt: Name
    mask: Name
    weight: Annotated[Number, Field(ge=0, le=100)]


class Sociability(Schema):
    """How a character catches, passes on and hides emotion. Cast tables and cast members share these keys."""

    susceptibility: Annotated[Susceptibility, one_for_all(*Susceptibility.model_fields)] = Field(
        default_factory=Susceptibility
    )
    extroversion: Unit | None = None  # By default from the personality, or else a half.
    decay: Curve = "proportional"
    channels: Annotated[Channels, one_for_all(*Channels.model_fields)] = Field(default_factory=Channels)
    mask: Mask | None = None


class Contagion(Schema):
    """The [contagion] table: how often and how strongly emotion spreads between members of the cast."""

    expression: Literal["events", "continuous"] = "events"
    expression_range: Unit = 0.5
    intimacy_range: Unit = 0.3
    power_range: Unit = 0.2
    round_seconds: Duration = 2.0
    decay_seconds: Duration = 20.0


def resolve_sociability(written: Sociability, vocabulary: Vocabulary) -> dict[str, Any]:
    keys = {key: getattr(written, key) for key in Sociability.model_fields}
    if written.mask:
        label = at_field(("mask", "emotion"), vocabulary.label, written.mask.emotion)
        keys["mask"] = written.mask.model_copy(update={"emotion": label})
    return keys


def resolve_mask_weights(written: Iterable[MaskWeight], vocabulary: Vocabulary) -> tuple[MaskWeight, ...]:
    """A weight belongs to a pair of families, so any emotion stands for its whole family."""
    found: dict[tuple[str, str], MaskWeight] = {}
    for number, each in enumerate(written):
        felt, mask = (
            vocabulary.head(at_field((number, key), vocabulary.label, getattr(each, key))) for key in ("felt", "mask")
        )
        if (felt, mask) in found:
            pair = f"{vocabulary.family(felt)} under {vocabulary.family(mask)}"
            raise FieldError((number,), f"{pair} is given twice; keep one")
        found[felt, mask] = MaskWeight(felt=felt, mask=mask, weight=each.weight)
    return tuple(found.values())
