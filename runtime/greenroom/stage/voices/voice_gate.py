"""Holding each line back until its voice is ready, so that the mouth, the sound and the recording agree."""

import logging
from collections.abc import Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.base.timing import ticks_in
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Event, Join, Say
from greenroom.motion.clips.speech_tracks import Visemes, natural_seconds
from greenroom.stage.dialogue.analysed_lines import analysed, with_emotion
from greenroom.stage.performance import Performance
from greenroom.stage.timeline.entries import Entry
from greenroom.stage.voices.recorded_voices import LINES_AHEAD, PlayingClip, outcome, playing_clip, prepare
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.voice_choice import Voice, VoiceChooser
from greenroom.stage.voices.voice_clips import VoiceClip
from greenroom.stage.voices.voice_feeling import voice_for

log = logging.getLogger("greenroom")
_BREATH_SECONDS = 0.25  # After the sound, so that lines do not run together and a short one can be read.
_EVENTS_AHEAD = 100

_Order = tuple[Voice, str, float | None]


@dataclass(slots=True)
class _Voicing:
    """A line's wait for its voice."""

    say: Say
    order: Future[VoiceClip]
    patient: bool
    clips: dict[tuple[str, str, Visemes], VoiceClip]
    waited: int = 0  # ticks as the first line in the queue

    def voiced(self, give_up: bool) -> Say | None:
        say = self.say
        if self.patient or self.order.done():
            if clip := outcome(self.order, say):
                seconds = say.seconds or round(clip.seconds + _BREATH_SECONDS, 3)
                say = say.model_copy(update={"visemes": clip.visemes, "seconds": seconds})
                self.clips[_key(say)] = clip
            return say
        self.waited += 1
        if self.waited > ticks_in(limits.VOICE_WAIT_SECONDS + natural_seconds(say.text)):
            log.warning("%s says %s silently: the voice took too long", say.character, quote(say.text))
        elif not give_up:
            return None
        self.cancel()
        return say

    def cancel(self) -> None:
        self.order.cancel()


class VoiceGate:
    """Attach it before the first tick. Lines keep their order, and so do all events of one character."""

    def __init__(
        self, synthesiser: SpeechSynthesiser, folder: Path, performance: Performance, patient: bool = False
    ) -> None:
        """If `patient`, the tick waits for each voice, and nothing is ever held back."""
        self._synthesiser, self._chooser = synthesiser, VoiceChooser(folder)
        self._performance, self._patient = performance, patient
        self._ahead: dict[_Order, Future[VoiceClip]] = {}
        self._clips: dict[tuple[str, str, Visemes], VoiceClip] = {}
        prepare(synthesiser, self._chooser, performance.simulation.authored)
        self._simulation = performance.simulation
        performance.timeline.voice = self._order
        performance.listeners.append(self._after_tick)
        performance.revision_listeners.append(self._chooser.admit)
        self._read_ahead()
        wait(islice(self._ahead.values(), 1))

    def playing_clips(self) -> list[PlayingClip]:
        """What should be heard now."""
        lines, time = self._simulation.lines.speaking.values(), self._performance.time
        return [playing_clip(clip, line, time) for line in lines if (clip := self._clips.get(_key(line.say)))]

    def _order(self, entry: Entry) -> _Voicing | None:
        event, model = entry.event, self._simulation.model
        if isinstance(event, Join):
            self._chooser.voice(joining_member(event, model.vocabulary))
        if not isinstance(event, Say) or event.visemes or event.open or event.character not in model.index:
            return None
        order = self._voice(event), event.text, event.seconds
        ordered = self._ahead.pop(order) if order in self._ahead else self._synthesiser.order(*order)
        return _Voicing(event, ordered, self._patient, self._clips)

    def _voice(self, say: Say, earlier: Iterable[Event] = ()) -> Voice:
        model = self._simulation.model
        voice = self._chooser.voice(model.scene.cast[model.index[say.character]])
        return voice_for(voice, say.character, say, self._simulation, earlier, say.at or 0.0)

    def _after_tick(self, _: object) -> None:
        if self._performance.is_quiet and not self._performance.timeline.due_lines:
            self._clips.clear()
        self._read_ahead()

    def _read_ahead(self) -> None:
        """A script's lines are ordered early, so that they start on time."""
        script, model = self._performance.script, self._simulation.model
        coming: dict[_Order, None] = {}
        events, cast = list(islice(script, _EVENTS_AHEAD)), self._performance.cast()
        for place, event in enumerate(events):
            if event.type == "say" and not event.visemes and event.character in model.index:
                if model.scene.detection and not (event.emotion or event.open or event.tags):
                    script[place] = read = analysed(event, cast)  # It is read only once.
                    events[place] = event = with_emotion(read, cast)
                coming[self._voice(event, events[:place]), event.text, event.seconds] = None
                if len(coming) == LINES_AHEAD:
                    break
        for order in self._ahead.keys() - coming.keys():
            self._ahead[order].cancel()
        self._ahead = {order: self._ahead.get(order) or self._synthesiser.order(*order) for order in coming}


def _key(say: Say) -> tuple[str, str, Visemes]:
    return say.character, say.text, say.visemes
