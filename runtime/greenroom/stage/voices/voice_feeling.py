"""Which emotion a line is spoken with: the one that its speaker will show, through any mask."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from greenroom.base.timing import TICK
from greenroom.content.protocol.events import DEFAULT_INTENSITY, Event, Manner
from greenroom.content.psychology.sociability import Mask
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.content.scenes.scene import Member, Scene
from greenroom.mind import emotion, masking
from greenroom.simulation.simulation import Simulation
from greenroom.stage.voices.voice_choice import Voice

_INTENSITY_STEP = 0.1  # So that a line that was ordered ahead is still right after a mood has drifted a little.


@dataclass(frozen=True, slots=True)
class Feeling:
    """What a character feels and wears, as far as that can be told without running the stage."""

    mood: tuple[str, float] = (NEUTRAL, 0.0)  # an emotion and its intensity
    passing: tuple[str, float] = (NEUTRAL, 0.0)
    until: float = 0.0  # The passing emotion is felt before this time, and then the mood.
    mask: Mask | None = None

    @classmethod
    def authored(cls, member: Member) -> Self:
        return cls(max(member.base.items(), key=lambda each: each[1], default=(NEUTRAL, 0.0)), mask=member.mask)

    @classmethod
    def present(cls, simulation: Simulation, name: str) -> Self:
        model, feelings, who = simulation.model, simulation.state.feelings, simulation.model.index[name]
        member, names = model.scene.cast[who], model.vocabulary.names
        felt = names[feelings.felt_label[who]], float(feelings.felt_intensity[who])
        mask = member.mask if feelings.watched_ticks[who] or not model.temperament.chooses_mask[who] else None
        if feelings.mask_given[who]:
            mode = next((name for name, mode in masking.MODES.items() if mode == feelings.mask_mode[who]), None)
            worn = {"emotion": names[feelings.mask_label[who]], "intensity": float(feelings.mask_intensity[who])}
            mask = Mask.model_validate(worn | {"mode": mode}) if mode else None
        if feelings.own_ticks[who] <= 0:
            return cls(felt, mask=mask)
        return cls(cls.authored(member).mood, felt, (simulation.ticks + int(feelings.own_ticks[who])) * TICK, mask)

    def after(self, event: Event, time: float) -> Self:
        """The event is this character's."""
        if event.type == "mask":
            mask = event.emotion and Mask(emotion=event.emotion, intensity=event.intensity, mode=event.mode)
            return replace(self, mask=mask or None)
        if event.type == "emotion":
            until = time + (event.seconds or emotion.OWN_MEAN_SECONDS) * (event.emotion != NEUTRAL)
            return replace(self, passing=(event.emotion, event.intensity), until=until)
        if event.type == "say" and event.emotion and event.emotion != NEUTRAL:
            return replace(self, passing=(event.emotion, _intensity(event)), until=time + emotion.OWN_MEAN_SECONDS)
        return self

    def voice(self, voice: Voice, line: Manner, time: float, scene: Scene, vocabulary: Vocabulary) -> Voice:
        label, intensity = self.passing if time < self.until else self.mood
        if line.emotion and line.emotion != NEUTRAL:
            label, intensity = line.emotion, _intensity(line)
        label = vocabulary.meaning(label) or NEUTRAL
        if self.mask and scene.models.masking:
            label, intensity = _through(self.mask, label, intensity, vocabulary, scene)
        steps = round(intensity / _INTENSITY_STEP) if intensity >= emotion.NEUTRAL_BELOW else 0
        return voice.feeling(vocabulary.pad(label), steps * _INTENSITY_STEP)


def voice_for(
    voice: Voice, name: str, line: Manner, simulation: Simulation, earlier: Iterable[Event] = (), at: float = 0.0
) -> Voice:
    """The voice for a line that begins now or `at` a later time, after some `earlier` events that are still to come."""
    feeling, now = Feeling.present(simulation, name), simulation.ticks * TICK
    for event in earlier:
        if getattr(event, "character", None) == name:
            feeling = feeling.after(event, max(event.at or 0.0, now))
    return feeling.voice(voice, line, max(at, now), simulation.model.scene, simulation.model.vocabulary)


def _intensity(line: Manner) -> float:
    return DEFAULT_INTENSITY if line.intensity is None else line.intensity


def _through(mask: Mask, label: str, intensity: float, vocabulary: Vocabulary, scene: Scene) -> tuple[str, float]:
    put_on = vocabulary.meaning(mask.emotion) or NEUTRAL
    if mask.before != "everyone" and vocabulary.family(label) in (NEUTRAL, vocabulary.family(put_on)):
        return label, intensity  # A mask that is chosen is worn only when there is something to hide.
    worn = masking.Masks(*(np.array([x]) for x in (masking.MODES[mask.mode], vocabulary.index[put_on], mask.intensity)))
    weights = masking.weight_table(vocabulary, scene.mask_weights)
    shown, strength = masking.show(np.array([vocabulary.index[label]]), np.array([intensity]), worn, weights)
    return vocabulary.names[shown[0]], float(strength[0])
