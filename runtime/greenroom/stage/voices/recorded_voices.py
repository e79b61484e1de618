"""Dubbing the silent lines of a recording with our own voices."""

from bisect import bisect_left
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICK
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Join, More, Say
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Member
from greenroom.motion.clips.speech_tracks import natural_seconds
from greenroom.simulation.simulation import Simulation
from greenroom.simulation.speech.lines import Line
from greenroom.simulation.speech.pieces import Pieces
from greenroom.stage.recordings.recording import Recording
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.voice_choice import Voice, VoiceChooser
from greenroom.stage.voices.voice_clips import VoiceClip
from greenroom.stage.voices.voice_feeling import Feeling
from greenroom.stage.voices.voice_orders import LINES_AHEAD, prepare, with_voice


class RecordedVoices:
    """Voices for a recording. Each line keeps its recorded length, so the performance is the same with or without."""

    def __init__(self, synthesiser: SpeechSynthesiser, folder: Path, recording: Recording) -> None:
        self._synthesiser, self._chooser = synthesiser, VoiceChooser(folder)
        self._orders: dict[object, Future[VoiceClip]] = {}
        self._silent: set[Future[VoiceClip]] = set()
        self._voices: dict[object, Voice] = {}
        self._gathered = _gathered_lines(recording)
        prepare(synthesiser, self._chooser, recording.scene)
        self._lines = self._cast_in_order(recording)

    def read_ahead(self, tick: int) -> list[Future[VoiceClip]]:
        """Order the next few lines."""
        first = bisect_left(self._lines, tick, key=lambda each: each[0])
        return [self._order(member, say) for _, member, say in self._lines[first : first + LINES_AHEAD]]

    def dub(self, simulation: Simulation) -> None:
        """Gives the lines being spoken whichever of their voices are ready."""
        for name, line in simulation.lines.speaking.items():
            self.dub_line(simulation.model.scene.cast[simulation.model.index[name]], line)

    def dub_line(self, member: Member, line: Line, patient: bool = False) -> bool:
        """Whether it has a voice of ours now. If `patient`, it waits for one."""
        say = self._gathered.get((line.say.character, line.began), line.say)
        if line.dub or say.audio:
            return bool(line.dub)
        order = self._order(member, say)
        if (patient or order.done()) and order not in self._silent:
            if (voiced := with_voice(say, order)).audio:
                line.dub = Pieces(is_open=False)
                line.dub.add(voiced, "", 0.0)
            else:
                self._silent.add(order)
        return bool(line.dub)

    def _order(self, member: Member, say: Say) -> Future[VoiceClip]:
        order = self._voices.get(_line_key(say)) or self._chooser.voice(member), say.text, _length(say)
        if order not in self._orders:
            self._orders[order] = self._synthesiser.order(*order)
        return self._orders[order]

    def _cast_in_order(self, recording: Recording) -> list[tuple[int, Member, Say]]:
        """Voices are given out in the order that the live stage gave them, wherever the playback starts."""
        scene, lines = recording.scene, []
        members, words = {member.name: member for member in scene.cast}, Vocabulary(scene.emotions)
        feelings: dict[str, Feeling] = {}
        for tick in sorted(recording.events.keys() | recording.edits.keys()):
            for event in recording.events.get(tick, ()):
                if isinstance(event, Join):
                    with suppress(GreenroomError):  # The playback will skip it, and say why.
                        members[event.character] = joining_member(event, Vocabulary(scene.emotions), scene)
                        self._chooser.voice(members[event.character])
                elif member := members.get(getattr(event, "character", "")):
                    feeling = feelings.get(member.name) or Feeling.authored(member)
                    if isinstance(event, Say) and not (say := self._gathered.get((member.name, tick), event)).audio:
                        lines.append((tick, member, say))
                        voice = feeling.voice(self._chooser.voice(member), event, tick * TICK, scene, words)
                        self._voices.setdefault(_line_key(say), voice)
                    feelings[member.name] = feeling.after(event, tick * TICK)
            for scene in recording.edits.get(tick, ()):
                self._chooser.admit(scene)
                words = Vocabulary(scene.emotions)
                members |= {member.name: member for member in scene.cast}
        return lines


def _gathered_lines(recording: Recording) -> dict[tuple[str, int], Say]:
    """Those that came in pieces, by speaker and first tick. Each has all its text, and `audio` if any piece had."""
    gathered: dict[tuple[str, int], Say] = {}
    latest: dict[str, tuple[str, int]] = {}
    for tick in sorted(recording.events):
        for event in recording.events[tick]:
            if isinstance(event, Say):
                key = latest[event.character] = event.character, tick
                gathered.pop(key, None)
                if event.open or event.audio or event.word_times:
                    gathered[key] = event.model_copy(update={"visemes": ()}) if event.open else event
            elif isinstance(event, More) and (say := gathered.get(key := latest.get(event.character, ("", 0)))):
                gathered[key] = say.model_copy(
                    update={"text": say.text + event.text, "audio": say.audio or event.audio}
                )
    return gathered


def _line_key(say: Say) -> object:
    return say.character, say.text, say.emotion, say.intensity


def _length(say: Say) -> float:
    return say.seconds or natural_seconds(say.text, say.visemes)
