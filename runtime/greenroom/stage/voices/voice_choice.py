"""Which voice each character has."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from greenroom.base.schema import fold
from greenroom.content.animation.voice_changes import voice_changes
from greenroom.content.appearance.voice_names import HUB_NAME
from greenroom.content.scenes.scene import Member, Scene

HIGHER, LOWER = "en_US-ljspeech-medium", "en_US-john-medium"
# Pitch and pace. Neighbours in pitch are about a semitone apart, and differ in pace too.
_MANNERS = ((1.0, 1.0), (1.12, 1.08), (0.94, 1.06), (1.06, 0.96), (0.89, 0.97), (1.17, 1.0))
_TEEN_MANNERS = (1, 3, 5, 0, 2, 4)  # in order of preference
_ADULT_MANNERS = (0, 2, 4, 3, 1, 5)
_BY_AGE = {"child": (1.26, 1.0), "elder": (0.98, 0.92)}  # further factors on pitch and pace


@dataclass(frozen=True, slots=True)
class Voice:
    """A speech model, and the settings that make it one character's."""

    model: str  # A name on the hub, or an absolute path.
    pitch: float = 1.0
    pace: float = 1.0
    speaker: int = 0  # For a model that has several.
    loudness: float = 1.0

    def feeling(self, pad: tuple[float, float, float], intensity: float) -> "Voice":
        """As it sounds with an emotion, which is given by its pleasure, arousal and dominance."""
        changes = voice_changes()
        return replace(
            self,
            pitch=round(self.pitch * 2 ** (changes.pitch.of(pad, intensity) / 12), 3),
            pace=round(self.pace * (1 + changes.pace.of(pad, intensity)), 3),
            loudness=round(self.loudness * 10 ** (changes.loudness.of(pad, intensity) / 20), 3),
        )


class VoiceChooser:
    """First come, first served: nobody's voice changes when others join or leave."""

    def __init__(self, folder: Path) -> None:
        """Paths are from `folder`."""
        self._folder = folder
        self._voices: dict[tuple[str, str | None], Voice] = {}

    def admit(self, scene: Scene) -> None:
        for member in scene.everyone():
            self.voice(member)

    def voice(self, member: Member) -> Voice:
        key = fold(member.name), member.voice
        if key not in self._voices:
            self._voices[key] = self._unlike_others(member, self._named_model(member))
        return self._voices[key]

    def _named_model(self, member: Member) -> str | None:
        if member.voice is None or HUB_NAME.fullmatch(member.voice):
            return member.voice
        return str((self._folder / member.voice.replace("\\", "/")).absolute())

    def _unlike_others(self, member: Member, named: str | None) -> Voice:
        model, order = named, list(range(len(_MANNERS)))
        higher = faster = 1.0
        if model is None:
            look = member.look
            model = HIGHER if look.age == "child" or (look.lashes and look.facial_hair == "none") else LOWER
            order = list(_TEEN_MANNERS if look.age == "teen" else _ADULT_MANNERS)
            higher, faster = _BY_AGE.get(look.age, (1.0, 1.0))
            # The name picks among the three that suit best, so a character sounds the same from scene to scene.
            order.insert(0, order.pop(hashlib.sha256(fold(member.name).encode()).digest()[0] % 3))
        others = [voice for (name, _), voice in self._voices.items() if name != fold(member.name)]
        manners = [(round(pitch * higher, 3), round(pace * faster, 3)) for pitch, pace in _MANNERS]
        choices = [Voice(model, *manners[number], speaker=number) for number in order]
        return min(choices, key=others.count)
