"""The public processor: which of a pipeline's frames mean what to the character."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from pipecat.audio.utils import is_silence
from pipecat.frames import frames
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor, FrameProcessorSetup

from greenroom.api.pictures import checked_size
from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.timing import NANOSECONDS
from greenroom.pipecat.held_frames import DELAY_SECONDS, HeldFrames
from greenroom.pipecat.video_feed import VideoFeed
from greenroom.stage.calls.cues import Attending, Finished, Heard, Interrupted, Words
from greenroom.stage.calls.setting import load_setting

_SETUP_SECONDS = 15.0  # Pipecat gives up on a pipeline whose setup takes 20.
_CLOSING_SECONDS = 6.0
_PAUSE_SECONDS = 0.6  # of silence in an endless stream of speech, which ends a reply


class CharacterVideo(FrameProcessor):
    """A Pipecat processor that shows a character saying the pipeline's speech.

    Put it between speech synthesis and the output transport. It delays the sound by 0.2 seconds, and pushes RGB
    `OutputImageRawFrame`s in step with it, from the start of the pipeline to its end.

    Args:
        scene: As for `Stage.load`. With none, Nora stands in a living room.
        character: Who speaks. By default, the first of the cast who is not unseen.
        size: The width and height of the pictures, in pixels.
        fps: The pictures in each second. A computer that cannot draw so many leaves some out.

    Raises:
        GreenroomError: The scene or another argument has a fault.
    """

    def __init__(
        self,
        scene: str | PathLike[str] | Mapping[str, Any] | None = None,
        *,
        character: str | None = None,
        size: tuple[int, int] = (512, 512),
        fps: float = 15,
    ) -> None:
        super().__init__()
        if not isinstance(scene, str | PathLike | Mapping | None):
            raise GreenroomError(f"a scene is a path, a built-in scene's name or a mapping, not {quote(scene)}")
        if not isinstance(character, str | None):
            raise GreenroomError(f"character: should be a name, not {quote(character)}")
        if isinstance(fps, bool) or not (isinstance(fps, int | float) and limits.LEAST_FPS <= fps <= limits.MOST_FPS):
            raise GreenroomError(f"fps: should be from {limits.LEAST_FPS} to {limits.MOST_FPS:.0f}, not {quote(fps)}")
        self._picture_size = checked_size(size)
        setting = load_setting(Path(scene) if isinstance(scene, str | PathLike) else scene, character)
        self._video = VideoFeed(setting, self._picture_size, fps, self._push_picture, self.push_error)
        self._held = HeldFrames(self.push_frame)
        self._jobs: list[asyncio.Task[None]] = []
        self._has_words_ahead = False  # Whether this reply's text is announced before its sound.
        self._silent_seconds = _PAUSE_SECONDS

    async def setup(self, setup: FrameProcessorSetup) -> None:  # type: ignore[override]
        await super().setup(setup)
        self._start_jobs()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SETUP_SECONDS):
                await self._video.has_tried.wait()

    async def cleanup(self) -> None:
        await self._stop_jobs()
        await super().cleanup()  # type: ignore[no-untyped-call]

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.SystemFrame):
            await self._pass_urgent(frame, direction)
        elif direction == FrameDirection.UPSTREAM:
            await self.push_frame(frame, direction)
        elif isinstance(frame, frames.EndFrame | frames.StopFrame):
            await self._held.played_out()
            await self._stop_jobs()
            await self.push_frame(frame)
        elif _is_speech(frame):
            self._hold(frame)
        else:
            self._read(frame)
            if frame.pts:
                frame.pts += round(DELAY_SECONDS * NANOSECONDS)
            if frame.pts and not isinstance(frame, frames.TTSStoppedFrame | frames.OutputAudioRawFrame):
                await self.push_frame(frame)  # The transport keeps it until its time.
            else:
                self._hold(frame)

    async def _pass_urgent(self, frame: frames.SystemFrame, direction: FrameDirection) -> None:
        cues = self._video.cues
        match frame:
            case frames.InterruptionFrame():
                cues.append(Interrupted())
                self._has_words_ahead = False
                for kept in self._held.interrupt():
                    self._hold(kept)
            case frames.UserStartedSpeakingFrame():
                cues.append(Attending("listening"))
            case frames.UserStoppedSpeakingFrame():
                is_replying = self._held.is_playing and self._silent_seconds < _PAUSE_SECONDS
                cues.append(Attending(None if is_replying else "thinking"))
        await self.push_frame(frame, direction)
        if isinstance(frame, frames.StartFrame):
            self._start_jobs()
            self._video.is_wanted.set()
        elif isinstance(frame, frames.CancelFrame):
            await self._stop_jobs()

    def _read(self, frame: frames.Frame) -> None:
        """Most services announce a sentence before its sound, and repeat its words after. Others do only the latter."""
        cues = self._video.cues
        match frame:
            case frames.TTSTextFrame():
                if not self._has_words_ahead:
                    cues.append(Words(_spaced(frame), may_be_late=True))
            case frames.AggregatedTextFrame(will_be_spoken=True):
                self._has_words_ahead = True
                cues.append(Words(_spaced(frame)))
            case frames.TTSStoppedFrame():
                self._has_words_ahead = False
                cues.append(Finished())
            case frames.TranscriptionFrame() | frames.LLMContextUserTurnFrame(speculation=False) if frame.text.strip():
                cues.append(Heard(frame.text))

    def _hold(self, frame: frames.Frame) -> None:
        if not (isinstance(frame, frames.OutputAudioRawFrame) and _is_speech(frame)):
            self._held.hold(frame)
            return
        voices = list(self._held.hold_sound(frame))
        was_speaking = self._silent_seconds < _PAUSE_SECONDS
        if isinstance(frame, frames.SpeechOutputAudioRawFrame) and is_silence(frame.audio):
            self._silent_seconds += voices[-1].end - voices[0].start
        else:
            self._silent_seconds = 0.0
        if self._silent_seconds < _PAUSE_SECONDS:
            self._video.cues.extend(voices)
        elif was_speaking:
            self._video.cues.append(Finished())

    async def _push_picture(self, pixels: bytes) -> None:
        await self.push_frame(frames.OutputImageRawFrame(pixels, self._picture_size, "RGB"))

    def _start_jobs(self) -> None:
        if not self._jobs:
            self._jobs = [
                self.create_task(job()) for job in (self._held.release, self._video.deliver, self._video.draw)
            ]

    async def _stop_jobs(self) -> None:
        jobs, self._jobs = self._jobs, []
        await asyncio.gather(*(self.cancel_task(job, _CLOSING_SECONDS) for job in jobs))


def _is_speech(frame: frames.Frame) -> bool:
    """Other sound, such as music, does not move the mouth."""
    is_voice = isinstance(frame, frames.TTSAudioRawFrame | frames.SpeechOutputAudioRawFrame)
    return is_voice and isinstance(frame, frames.AudioRawFrame) and frame.num_frames > 0 and frame.sample_rate > 0


def _spaced(frame: frames.TextFrame) -> str:
    return frame.text if frame.includes_inter_frame_spaces else f"{frame.text} "
