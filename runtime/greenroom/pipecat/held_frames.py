"""Holding sound back until its pictures can be drawn. It keeps to the clock, and never waits for them."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from pipecat.frames.frames import Frame, OutputAudioRawFrame

from greenroom.stage.calls.cues import SAMPLE_BYTES, Voice

DELAY_SECONDS = 0.2  # The next picture may be being drawn already, and then the stage's next tick must come.
_CUSHION_SECONDS = 0.15  # The transport is given so much in advance, so that it never runs dry.
_SLICE_SECONDS = 0.1
_KEPT_BY_A_SLICE = ("transport_source", "transport_destination", "interruptible", "metadata")


class _Held(NamedTuple):
    frame: Frame
    due: float = 0.0  # to be pushed
    start: float | None = None  # of speech


class HeldFrames:
    """Sound, and the frames that must stay in order with it. Its times are those of `time.monotonic`."""

    def __init__(self, push: Callable[[Frame], Awaitable[None]]) -> None:
        self._push = push
        self._held: deque[_Held] = deque()
        self._changed, self._emptied = asyncio.Event(), asyncio.Event()
        self._began = self._ends = 0.0  # of the latest unbroken sound

    @property
    def is_playing(self) -> bool:
        return monotonic() < self._ends

    def hold(self, frame: Frame) -> None:
        self._held.append(_Held(frame))
        self._changed.set()

    def hold_sound(self, frame: OutputAudioRawFrame) -> Iterator[Voice]:
        """Says when each slice of it will play."""
        if not self.is_playing:
            self._began = self._ends = monotonic() + DELAY_SECONDS
        for part in _slices(frame):
            voice = Voice(self._ends, bytes(part.audio), part.sample_rate, part.num_channels)
            self._held.append(_Held(part, max(voice.start - _CUSHION_SECONDS, self._began), voice.start))
            self._changed.set()
            self._ends = voice.end
            yield voice

    def interrupt(self) -> list[Frame]:
        """Drops everything, and returns the frames that Pipecat says must outlive an interruption."""
        kept = [each.frame for each in self._held if not each.frame.interruptible]
        starts = (0.0 if each.frame.interruptible else each.start for each in self._held if each.start)
        self._ends = next(starts, 0.0)  # Such speech goes on with no gap when it is held again.
        self._held.clear()
        self._changed.set()
        return kept

    async def release(self) -> None:
        """Until it is cancelled."""
        while True:
            while self._held and self._held[0].due <= monotonic():
                await self._push(self._held.popleft().frame)
            if not self._held:
                self._emptied.set()
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._held[0].due - monotonic() if self._held else None):
                    await self._changed.wait()

    async def played_out(self) -> None:
        while self._held:
            self._emptied.clear()
            await self._emptied.wait()
        if self.is_playing:
            await asyncio.sleep(self._ends - monotonic() + DELAY_SECONDS)  # The mouth has yet to close.


def _slices(frame: OutputAudioRawFrame) -> Iterator[OutputAudioRawFrame]:
    size = round(_SLICE_SECONDS * frame.sample_rate) * frame.num_channels * SAMPLE_BYTES
    if len(frame.audio) <= size:
        yield frame
        return
    for start in range(0, len(frame.audio), size):
        part = replace(frame, audio=frame.audio[start : start + size])
        for name in _KEPT_BY_A_SLICE:
            setattr(part, name, copy(getattr(frame, name)))
        yield part
