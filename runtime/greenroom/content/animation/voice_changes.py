"""How an emotion changes a voice."""

from functools import cache

from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Number, Schema
from greenroom.base.toml_files import load_toml


class Change(Schema):
    """How much one quality of a voice follows pleasure, arousal and dominance."""

    pad: tuple[Number, Number, Number]
    most: Number

    def of(self, pad: tuple[float, float, float], intensity: float) -> float:
        change = intensity * sum(weight * value for weight, value in zip(self.pad, pad, strict=True))
        return max(-self.most, min(change, self.most))


class VoiceChanges(Schema):
    """The contents of animations/voice.toml."""

    format: Format = 1
    pitch: Change  # semitones
    pace: Change  # as a share of the usual pace
    loudness: Change  # decibels


@cache
def voice_changes() -> VoiceChanges:
    return load_toml(ANIMATIONS / "voice.toml", VoiceChanges)
