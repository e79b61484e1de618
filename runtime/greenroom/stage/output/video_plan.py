"""Everything about a video that is settled before its first frame is drawn."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from greenroom.base.errors import GreenroomError
from greenroom.base.progress import Progress, Report, unreported
from greenroom.base.timing import TICK
from greenroom.content.protocol.exact_acting import EXACT
from greenroom.content.protocol.sounds import Sound
from greenroom.content.scenes.camera_names import FILM
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.film.film import Film, last_tick_needed, plan_film
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.line_sound import placed
from greenroom.stage.output.captions import Caption, spoken_lines, webvtt
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import following
from greenroom.stage.recordings.recording import Recording
from greenroom.stage.sources import Source
from greenroom.stage.voices.live_voices import LiveVoices
from greenroom.stage.voices.recorded_voices import RecordedVoices
from greenroom.stage.voices.synthesiser import SpeechSynthesiser

_AFTERMATH_SECONDS = 2.0
_UNSCRIPTED_SECONDS = 5.0


@dataclass(frozen=True, slots=True)
class VideoSound:
    """One piece of a line's sound, and when it plays in a video."""

    sound: Sound
    began: float  # seconds into the video; negative for one that is under way
    until: float  # when its line ends or is cut off


class VideoPlan:
    """The frames, captions and sounds of one video of a scene or a recording.

    With a `synthesiser`, its silent lines are spoken. With no `seconds`, it runs to the end of the script or recording.
    With a `size`, `film` holds the film camera's shots, wherever that is the `camera` or else the scene's.
    """

    def __init__(
        self,
        source: Source,
        start: float,
        seconds: float | None,
        fps: float,
        synthesiser: SpeechSynthesiser | None,
        size: Size | None = None,
        camera: str | None = None,
        report: Report = unreported,
    ) -> None:
        size = size if uses_film(source, camera) else None
        until = math.inf if seconds is None else start + seconds
        if source.recording:
            recording, ticks = source.recording, source.recording.ticks
        else:
            recording, ticks = _perform(source, until, synthesiser, size is not None, report)
        if seconds is None and start >= recording.duration:
            raise GreenroomError(
                f"--at: {source.files[0]} ends at {recording.duration:g} s; start before that, or give --seconds"
            )
        seconds = recording.duration - start if seconds is None else seconds
        self.frame_count = max(math.ceil(seconds * fps - 1e-6), 1)
        self.seconds = self.frame_count / fps
        self.start, self.fps = start, fps
        self._playback, self._report = Playback(recording), report
        # A script's first events apply one tick in. A set, a camera or a set face among them must not follow a
        # flash of another.
        self._opens = TICK * any(event.type in ("set", "camera", *EXACT) for event in recording.events.get(1, ()))
        self.film = plan_film(self._playback, ticks, start, start + seconds, size, camera, report) if size else Film()
        report(Progress("Finding the lines"))
        self.lines = spoken_lines(self._playback, start, self.seconds)
        self._recorded_voices = RecordedVoices(synthesiser, source.files[0].parent, recording) if synthesiser else None

    def captions(self) -> str:
        """A cue for each line."""
        captions = (Caption(each.speaker.name, each.line.say.text, each.began, each.ended) for each in self.lines)
        return webvtt(captions, self.start, self.seconds)

    def sounds(self) -> list[VideoSound]:
        """In order. It waits for every voice."""
        sounds = []
        for number, each in enumerate(self.lines):
            if self._recorded_voices:
                self._report(Progress("Gathering voices", number, len(self.lines), "lines"))
            pieces = list(each.sounds.items())
            if self._recorded_voices and self._recorded_voices.dub_line(each.speaker, each.line, patient=True):
                pieces = list(placed(each.line))
            until = each.until * TICK - self.start
            sounds += [VideoSound(sound, start - self.start, until) for start, sound in pieces]
        return sorted((each for each in sounds if each.began < each.until), key=lambda each: each.began)

    def frames(self, springs: bool = True) -> Iterator[Frame]:
        for number in range(self.frame_count):
            self._playback.seek(max(self.start + number / self.fps, self._opens))
            if self._recorded_voices:
                self._recorded_voices.dub(self._playback.simulation)
            yield self._playback.frame() if springs else self._playback.frame_without_springs()


def uses_film(source: Source, camera: str | None) -> bool:
    """Whether any of it may be seen through the film camera. `camera` overrides the scene's and the script's."""
    if camera is not None:
        return camera == FILM
    recording = source.recording or Recording(source.scene)
    events = chain(source.script, *recording.events.values())
    scenes = chain([source.scene], *recording.edits.values())
    chosen = chain((scene.camera for scene in scenes), (event.camera for event in events if event.type == "camera"))
    return FILM in chosen


def _perform(
    source: Source, until: float, synthesiser: SpeechSynthesiser | None, looks_ahead: bool, report: Report
) -> tuple[Recording, int]:
    """A scene is performed once, so that the picture, the captions and the sound cannot differ.

    It also gives the tick at which the script's own video ends, or at which it stopped before that.
    """
    performance, recording = Performance.of(source.scene, source.script), Recording(source.scene)
    _report_lines(performance, source, "Making voices" if synthesiser else "Rehearsing", report)
    if synthesiser:
        LiveVoices(synthesiser, source.files[0].parent, performance, patient=True)
    last = until if until == math.inf else last_tick_needed(until) if looks_ahead else 0
    with following(performance, recording.add, snapshots=False):
        aftermath = _UNSCRIPTED_SECONDS if performance.is_finished else _AFTERMATH_SECONDS
        while not performance.is_finished and performance.ticks < last:
            performance.step(TICK)
        performance.step(aftermath if last else 0)
        ticks = performance.ticks
        if performance.time < until < math.inf:
            performance.step(until - performance.time)
    return recording, ticks


def _report_lines(performance: Performance, source: Source, phase: str, report: Report) -> None:
    """Nobody knows how long a script lasts until it has been performed, so its lines are counted."""
    total, begun = sum(event.type == "say" for event in source.script), set[tuple[str, int]]()

    def count(_: object) -> None:
        speaking = {(name, line.began) for name, line in performance.simulation.lines.speaking.items()}
        if speaking - begun:
            begun.update(speaking)
            report(Progress(phase, min(len(begun), total), total, "lines"))

    report(Progress(phase, 0, total, "lines"))
    performance.listeners.append(count)
