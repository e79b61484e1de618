"""Matching voice clips to lines: what is heard now, and how the mouths move."""

import logging
from bisect import bisect_left
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import at_field
from greenroom.base.timing import TICK
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Join, Say
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Member, Scene
from greenroom.motion.clips.speech_tracks import natural_seconds
from greenroom.simulation.simulation import Simulation
from greenroom.simulation.speech.lines import Line
from greenroom.stage.recordings.recording import Recording
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.voice_choice import Voice, VoiceChooser
from greenroom.stage.voices.voice_clips import VoiceClip
from greenroom.stage.voices.voice_feeling import Feeling

log = logging.getLogger("greenroom")
LINES_AHEAD = 4


@dataclass(frozen=True, slots=True)
class PlayingClip:
    """A voice clip that should be heard now, and how far into it the stage is."""

    file: str
    character: str
    began: int  # ticks
    offset: float  # seconds into the sound


def prepare(synthesiser: SpeechSynthesiser, chooser: VoiceChooser, scene: Scene) -> None:
    """Load the cast's voices, so that a fault is found before anything starts."""
    chooser.admit(scene)
    for member in scene.cast:
        at_field(("cast", member.name, "voice"), synthesiser.order(chooser.voice(member), None).result)


def outcome(order: Future[VoiceClip], say: Say) -> VoiceClip | None:
    """A finished order's clip, or None for a line that is silent."""
    try:
        clip = order.result()
    except GreenroomError as error:
        log.warning("%s says %s silently: %s", say.character, quote(say.text), error)
        return None
    return clip if clip.visemes else None


class RecordedVoices:
    """Voices for a recording. Each line keeps its recorded length, so the performance is the same with or without."""

    def __init__(self, synthesiser: SpeechSynthesiser, folder: Path, recording: Recording) -> None:
        self._synthesiser, self._chooser = synthesiser, VoiceChooser(folder)
        self._orders: dict[object, Future[VoiceClip]] = {}
        self._clips: dict[Future[VoiceClip], VoiceClip | None] = {}
        self._voices: dict[object, Voice] = {}
        prepare(synthesiser, self._chooser, recording.scene)
        self._lines = self._cast_in_order(recording)

    def read_ahead(self, tick: int) -> list[Future[VoiceClip]]:
        """Order the next few lines."""
        first = bisect_left(self._lines, tick, key=lambda each: each[0])
        return [self._order(member, say) for _, member, say in self._lines[first : first + LINES_AHEAD]]

    def clip(self, member: Member, say: Say, patient: bool = False) -> VoiceClip | None:
        """None for a silent line and, unless `patient`, for one that is not ready."""
        order = self._order(member, say)
        if patient:
            wait([order])
        if order.done() and order not in self._clips:
            self._clips[order] = outcome(order, say)
        return self._clips.get(order)

    def shape_mouths(self, simulation: Simulation) -> None:
        speaking = simulation.lines.speaking
        for name, clip in self._heard(simulation).items():
            say = speaking[name].say
            if say.visemes != clip.visemes:
                speaking[name].say = say.model_copy(update={"visemes": clip.visemes, "seconds": _length(say)})

    def playing_clips(self, simulation: Simulation, time: float) -> list[PlayingClip]:
        speaking = simulation.lines.speaking
        return [playing_clip(clip, speaking[name], time) for name, clip in self._heard(simulation).items()]

    def _heard(self, simulation: Simulation) -> dict[str, VoiceClip]:
        cast, index = simulation.model.scene.cast, simulation.model.index
        clips = {name: self.clip(cast[index[name]], line.say) for name, line in simulation.lines.speaking.items()}
        return {name: clip for name, clip in clips.items() if clip}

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
                        members[event.character] = joining_member(event, Vocabulary(scene.emotions))
                        self._chooser.voice(members[event.character])
                elif member := members.get(getattr(event, "character", "")):
                    feeling = feelings.get(member.name) or Feeling.authored(member)
                    if isinstance(event, Say):
                        lines.append((tick, member, event))
                        voice = feeling.voice(self._chooser.voice(member), event, tick * TICK, scene, words)
                        self._voices.setdefault(_line_key(event), voice)
                    feelings[member.name] = feeling.after(event, tick * TICK)
            for scene in recording.edits.get(tick, ()):
                self._chooser.admit(scene)
                words = Vocabulary(scene.emotions)
                members |= {member.name: member for member in scene.cast}
        return lines


def playing_clip(clip: VoiceClip, line: Line, time: float) -> PlayingClip:
    return PlayingClip(clip.file, line.say.character, line.began, max(time - line.began * TICK, 0.0))


def _line_key(say: Say) -> object:
    return say.character, say.text, say.emotion, say.intensity


def _length(say: Say) -> float:
    return say.seconds or natural_seconds(say.text, say.visemes)
