"""Holding each line back until its voice is ready, so that the mouth, the sound and the recording agree."""

import logging
from collections.abc import Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.timing import ticks_in
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Cancel, Event, Join, Leave, Say, characters_in
from greenroom.motion.clips.speech_tracks import Visemes, natural_seconds
from greenroom.stage.performance import Performance
from greenroom.stage.voices.recorded_voices import LINES_AHEAD, PlayingClip, outcome, playing_clip, prepare
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.voice_choice import Voice, VoiceChooser
from greenroom.stage.voices.voice_clips import VoiceClip

log = logging.getLogger("greenroom")
_BREATH_SECONDS = 0.25  # After the sound, so that lines do not run together and a short one can be read.
_EVENTS_AHEAD = 100

_Order = tuple[Voice, str, float | None]


@dataclass(slots=True)
class _Held:
    event: Event
    order: Future[VoiceClip] | None = None
    waited: int = 0  # ticks as the first line in the queue


class VoiceGate:
    """Attach it before the first tick. Lines keep their order, and so do all events of one character."""

    def __init__(
        self, synthesiser: SpeechSynthesiser, folder: Path, performance: Performance, patient: bool = False
    ) -> None:
        """If `patient`, the tick waits for each voice, and nothing is ever held back."""
        self._synthesiser, self._chooser = synthesiser, VoiceChooser(folder)
        self._performance, self._patient = performance, patient
        self._held: list[_Held] = []
        self._ahead: dict[_Order, Future[VoiceClip]] = {}
        self._clips: dict[tuple[str, str, Visemes], VoiceClip] = {}
        prepare(synthesiser, self._chooser, performance.simulation.authored)
        self._simulation = performance.simulation
        performance.gate = self.release
        performance.revision_listeners.append(self._chooser.admit)
        self._read_ahead()
        wait(islice(self._ahead.values(), 1))

    def playing_clips(self) -> list[PlayingClip]:
        """What should be heard now."""
        lines, time = self._simulation.lines.speaking.values(), self._performance.time
        return [playing_clip(clip, line, time) for line in lines if (clip := self._clips.get(_key(line.say)))]

    def release(self, events: Iterable[Event]) -> list[Event]:
        """Take a tick's events, and give those that apply now."""
        model, lines = self._simulation.model, self._simulation.lines
        if not (lines.speaking or lines.waiting):
            self._clips.clear()
        delayed = bool(self._held)
        members = {member.name: member for member in model.scene.cast}
        for event in events:
            self._held.append(held := _Held(event))
            if isinstance(event, Join):
                members[event.character] = joining_member(event, model.vocabulary)
                self._chooser.voice(members[event.character])
            elif isinstance(event, Cancel | Leave):
                self._drop_lines(event.character)
            elif isinstance(event, Say) and not event.visemes:
                order = self._chooser.voice(members[event.character]), event.text, event.seconds
                held.order = self._ahead.pop(order, None) or self._synthesiser.order(*order)
        self._read_ahead()
        ready = self._ready()
        return self._still_valid(ready) if delayed else ready

    def _drop_lines(self, character: str) -> None:
        kept = []
        for held in self._held:
            if not (isinstance(held.event, Say) and held.event.character == character):
                kept.append(held)
            elif held.order:
                held.order.cancel()
        self._held = kept

    def _ready(self) -> list[Event]:
        ready: list[Event] = []
        kept: list[_Held] = []
        waiting: set[str] = set()
        overflow = 0 if self._patient else len(self._held) - limits.UNVOICED_EVENTS
        if overflow > 0:
            log.warning("Lines are coming faster than they can be voiced; some are silent.")
        for number, held in enumerate(self._held):
            event: Event | None = held.event
            if isinstance(held.event, Say):
                event = None if waiting else self._voiced(held, held.event, give_up=number < overflow)
            elif waiting.intersection(characters_in(held.event)[:1]) and not isinstance(held.event, Join):
                event = None
            if event is None:
                kept.append(held)
                waiting.update(characters_in(held.event)[:1])
            else:
                ready.append(event)
        self._held = kept
        return ready

    def _voiced(self, held: _Held, say: Say, give_up: bool) -> Say | None:
        """None while it has to wait."""
        if held.order is None:
            return say
        if self._patient or held.order.done():
            clip = outcome(held.order, say)
            if clip is None:
                return say
            seconds = say.seconds or round(clip.seconds + _BREATH_SECONDS, 3)
            say = say.model_copy(update={"visemes": clip.visemes, "seconds": seconds})
            self._clips[_key(say)] = clip
            return say
        held.waited += 1
        if held.waited > ticks_in(limits.VOICE_WAIT_SECONDS + natural_seconds(say.text)):
            log.warning("%s says %s silently: the voice took too long", say.character, quote(say.text))
        elif not give_up:
            return None
        held.order.cancel()
        return say

    def _still_valid(self, events: list[Event]) -> list[Event]:
        """The cast or scene may have changed while they were held."""
        admission, valid = self._simulation.admission(), []
        for event in events:
            try:
                valid.append(admission.admit(event))
            except GreenroomError as error:
                log.warning("Skipped an event (%s) at %.1f s: %s", event.type, self._performance.time, error)
        return valid

    def _read_ahead(self) -> None:
        """A script's lines are ordered early, so that they start on time."""
        members = {member.name: member for member in self._simulation.model.scene.cast}
        orders = [
            (self._chooser.voice(members[event.character]), event.text, event.seconds)
            for event in islice(self._performance.script, _EVENTS_AHEAD)
            if isinstance(event, Say) and not event.visemes and event.character in members
        ]
        coming = dict.fromkeys(orders[:LINES_AHEAD])
        for order in self._ahead.keys() - coming.keys():
            self._ahead[order].cancel()
        self._ahead = {order: self._ahead.get(order) or self._synthesiser.order(*order) for order in coming}


def _key(say: Say) -> tuple[str, str, Visemes]:
    return say.character, say.text, say.visemes
