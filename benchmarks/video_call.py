"""The Pipecat processor at 512x512 and 15 frames a second: its rate, its cost, and how well the mouth keeps time.

Everything is measured after Pipecat's own output transport, and the mouth is found in the pictures' pixels.
"""

import asyncio
import base64
import random
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from loguru import logger
from pipecat.frames.frames import EndFrame, InterruptionFrame, OutputImageRawFrame, StartFrame, TTSAudioRawFrame
from pipecat.processors.frame_processor import FrameProcessor

from greenroom import Stage
from greenroom.content.protocol.wav_files import PCM, Wav
from greenroom.pipecat import CharacterVideo

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from calls import RATE, calling, mouth_size, speech
from tones import hums_and_pauses

SIZE, FPS = (512, 512), 15
SCENE = {"set": "living_room", "staging": "natural", "cast": {"nora": {}, "you": {"unseen": True}}}
DRAW = random.Random(0)
SOUND = hums_and_pauses([round(DRAW.uniform(0.2, 0.45), 2) for _ in range(60)], RATE)
SECONDS = len(SOUND) / 2 / RATE
CHUNK_SECONDS, WATCH_SECONDS = 0.5, 0.005


class PlainVideo(FrameProcessor):
    """The baseline: the sound passes straight through, and a `Stage` is stepped, and drawn from a thread."""

    def __init__(self):
        super().__init__()
        self._stage = Stage.load(SCENE | {"camera": "closeup:nora"})
        self._stage.picture(SIZE)
        self._is_speaking = False

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, TTSAudioRawFrame):
            audio = base64.b64encode(Wav(PCM, 1, RATE, 2, memoryview(frame.audio)).plain_file()).decode()
            kind = {"type": "more"} if self._is_speaking else {"type": "say", "open": True}
            self._stage.send({"character": "nora", "audio": audio} | kind)
            self._is_speaking = True
        elif isinstance(frame, EndFrame):
            await self.cancel_task(self._drawing)
        await self.push_frame(frame, direction)
        if isinstance(frame, StartFrame):
            self._drawing = self.create_task(self._draw())

    async def _draw(self):
        last = time.monotonic()
        while True:
            await asyncio.sleep(max(last + 1 / FPS - time.monotonic(), 0.001))
            before, last = last, time.monotonic()
            self._stage.step(last - before)
            picture = await asyncio.to_thread(self._stage.picture, SIZE)
            await self.push_frame(OutputImageRawFrame(picture.tobytes(), SIZE, "RGB"))


def processor_seconds():
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in [own, *own.children()])


async def longest_stall(seconds):
    longest, end = 0.0, time.monotonic() + seconds
    while (before := time.monotonic()) < end:
        await asyncio.sleep(WATCH_SECONDS)
        longest = max(longest, time.monotonic() - before - WATCH_SECONDS)
    return longest


def mouth_lag(sounds, pictures):
    """The shift in seconds at which the mouth's size best follows the loudness. It is negative if the mouth leads."""
    steps = [
        (start + (number + 0.5) / 100, np.abs(step).mean())
        for start, pcm in sounds
        for number, step in enumerate(np.frombuffer(pcm, "<i2").reshape(-1, RATE // 100))
    ]
    moments, sizes = np.array([(moment, mouth_size(frame)) for moment, frame in pictures]).T
    lags = np.arange(-0.3, 0.3, 0.005)
    fits = [np.corrcoef(sizes, np.interp(moments - lag, *np.array(steps).T))[0, 1] for lag in lags]
    return lags[np.argmax(fits)], max(fits)


async def measure(name, processor):
    async with calling(processor, size=SIZE) as (worker, screen):
        await screen.shows(FPS)
        began, used = time.monotonic(), processor_seconds()
        await worker.queue_frames(speech(SOUND, CHUNK_SECONDS))
        stall = await longest_stall(SECONDS - 2)
        ended, used = time.monotonic(), processor_seconds() - used
        await worker.queue_frame(InterruptionFrame())
        await screen.shows(FPS)
    pictures = [each for each in screen.pictures if began <= each[0] <= ended]
    starts, chunk = np.array([start for start, _ in screen.sounds]), len(screen.sounds[0][1]) / 2 / RATE
    lag, fit = mouth_lag(screen.sounds, pictures)
    print(name)
    print(f"  frames a second {len(pictures) / (ended - began):.1f}")
    print(f"  processor time for each {1000 * used / len(pictures):.0f} ms")
    print(f"  longest wait for a picture {1000 * np.diff([moment for moment, _ in pictures]).max():.0f} ms")
    print(f"  mouth after sound {1000 * lag:+.0f} ms (correlation {fit:.2f})")
    print(f"  sound begins after {1000 * (starts[0] - began):.0f} ms")
    print(f"  gaps in the sound {1000 * (np.diff(starts) - chunk).sum():.0f} ms")
    print(f"  sound ends {1000 * (starts[-1] + chunk - ended):.0f} ms after an interruption")
    print(f"  longest stall of the event loop {1000 * stall:.0f} ms")


async def main():
    logger.disable("pipecat")
    await measure("CharacterVideo", CharacterVideo(SCENE, size=SIZE, fps=FPS))
    await measure("Stage.picture, with the sound passed straight on (baseline)", PlainVideo())


if __name__ == "__main__":
    asyncio.run(main())
