"""Giving a performance's lines our own voices, as the `audio` that a sender might have brought."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from heapq import nsmallest
from itertools import islice
from pathlib import Path

from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Event, Feel, Join, Piece, Say, Sentence
from greenroom.content.scenes.scene import Member
from greenroom.stage.dialogue.line_reader import LineReader, Wanted
from greenroom.stage.performance import Performance
from greenroom.stage.timeline.entries import Entry, PlannedLine
from greenroom.stage.voices.clause_voices import ClauseVoice
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.voice_choice import Voice, VoiceChooser
from greenroom.stage.voices.voice_clips import VoiceClip
from greenroom.stage.voices.voice_feeling import Feeling, voice_for
from greenroom.stage.voices.voice_orders import LINES_AHEAD, VoiceWait, brings_own_voice, prepare

_BREATH_SECONDS = 0.25  # After the sound, so that lines do not run together and a short one can be read.
_EVENTS_AHEAD = 100

_Order = tuple[Voice, str, float | None, tuple[float, ...]]


@dataclass(frozen=True, slots=True)
class _WholeLineOrder:
    """The `SoundOrder` of a line whose text came all at once."""

    say: Say
    wait: VoiceWait

    def voiced(self, give_up: bool) -> Say | None:
        say = self.wait.voiced(self.say, give_up)
        if say and say.audio and not say.seconds:
            return say.model_copy(update={"seconds": round(say.audio.seconds + _BREATH_SECONDS, 3)})
        return say

    def cancel(self) -> None:
        self.wait.order.cancel()


class LiveVoices:
    """Orders a voice for each line as it falls due. The timeline does the waiting. Attach it before the first tick."""

    def __init__(
        self, synthesiser: SpeechSynthesiser, folder: Path, performance: Performance, patient: bool = False
    ) -> None:
        """If `patient`, the tick waits for each voice, and nothing is ever held back."""
        self._synthesiser, self._chooser = synthesiser, VoiceChooser(folder)
        self._performance, self._patient = performance, patient
        self._ahead: dict[_Order, Future[VoiceClip]] = {}
        prepare(synthesiser, self._chooser, performance.simulation.authored)
        self._simulation = performance.simulation
        performance.timeline.voice = self._order
        performance.listeners.append(lambda _: self._read_ahead())
        performance.revision_listeners.append(self._chooser.admit)
        self._read_ahead()
        wait(islice(self._ahead.values(), 1))

    def _order(self, entry: Entry) -> _WholeLineOrder | None:
        event, line, model = entry.event, entry.line, self._simulation.model
        if isinstance(event, Join):
            self._chooser.voice(joining_member(event, model.vocabulary, model.scene))
        if not (isinstance(event, Say) and line) or brings_own_voice(event):
            return None
        if event.character not in model.index and (event.open or not self._offstage(event.character)):
            return None
        if event.open:
            if not any(isinstance(each.event, Piece) and brings_own_voice(each.event) for each in line.pieces):
                line.voice = ClauseVoice(event, partial(self._order_clause, line))
            return None
        order = self._order_for(event)
        ordered = self._ahead.pop(order) if order in self._ahead else self._synthesiser.order(*order)
        return _WholeLineOrder(event, VoiceWait(ordered, self._patient))

    def _order_clause(self, line: PlannedLine, text: str, word: int) -> VoiceWait:
        """It has the emotion that the line will have come to by its first word."""
        say = self._simulation.lines.speaking[line.character].say
        for entry in sorted(line.followers, key=lambda each: each.word or 0):
            event, is_by_then = entry.event, entry.word is not None and entry.word <= word
            if (
                is_by_then
                and isinstance(event, Sentence | Feel)
                and event.character == line.character
                and event.emotion
            ):
                say = say.model_copy(update={"emotion": event.emotion, "intensity": event.intensity})
        return VoiceWait(self._synthesiser.order(self._voice(say), text), self._patient)

    def _order_for(self, say: Say, earlier: Iterable[Event] = ()) -> _Order:
        """A BML block's gestures are timed by its words, so the voice must keep to them."""
        word_times = () if say.block_parts is None else say.word_times
        return self._voice(say, earlier), say.text, say.seconds, word_times

    def _block_orders(self) -> Iterator[_Order]:
        timeline, model = self._performance.timeline, self._simulation.model
        lines = [each for each in timeline.entries if each.group and each.event.type == "say" and not each.is_due]
        ahead, wanted = self._reader_ahead()
        for entry in nsmallest(LINES_AHEAD, lines, key=lambda each: each.event.at or 0.0):
            if isinstance(say := entry.event, Say) and say.character in model.index:
                yield self._order_for(ahead.read(say, wanted))

    def _voice(self, say: Say, earlier: Iterable[Event] = ()) -> Voice:
        model = self._simulation.model
        if say.character not in model.index and (member := self._offstage(say.character)):
            manner = say, say.at or 0.0, model.scene, model.vocabulary
            return Feeling.authored(member).voice(self._chooser.voice(member), *manner)
        voice = self._chooser.voice(model.scene.cast[model.index[say.character]])
        return voice_for(voice, say.character, say, self._simulation, earlier, say.at or 0.0)

    def _offstage(self, name: str) -> Member | None:
        """Their line may be due, and waiting for them to come on."""
        return next((member for member in self._simulation.model.scene.everyone() if member.name == name), None)

    def _reader_ahead(self) -> tuple[LineReader, Wanted]:
        """It reads lines as the stage will, unless another line comes first."""
        intake = self._performance.intake
        return LineReader(intake.line_reader.history), intake.wanted()

    def _read_ahead(self) -> None:
        """A script's and a block's lines are ordered early, so that they start on time."""
        script, model = self._performance.script, self._simulation.model
        coming = dict.fromkeys(self._block_orders() if self._performance.plays_blocks else ())
        events, (ahead, wanted) = list(islice(script, _EVENTS_AHEAD)), self._reader_ahead()
        for place, event in enumerate(events):
            if event.type == "say" and not (event.open or event.tags):
                events[place] = event = ahead.read(event, wanted)
            if event.type == "say" and not (brings_own_voice(event) or event.open) and event.character in model.index:
                coming[self._order_for(event, events[:place])] = None
                if len(coming) >= LINES_AHEAD:
                    break
        for order in self._ahead.keys() - coming.keys():
            self._ahead[order].cancel()
        self._ahead = {order: self._ahead.get(order) or self._synthesiser.order(*order) for order in coming}
