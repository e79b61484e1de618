"""A Pipecat pipeline that plays a call into lists, for tests and benchmarks."""

import asyncio
from contextlib import asynccontextmanager
from time import monotonic

import numpy as np
from pipecat.frames.frames import TTSAudioRawFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from waiting import PATIENCE

RATE = 24_000


class Screen(BaseOutputTransport):
    """Pipecat's own transport, with a loudspeaker and a screen that keep what they are given, and when."""

    def __init__(self, size):
        video = {"video_out_is_live": True, "video_out_width": size[0], "video_out_height": size[1]}
        sound = {"audio_out_sample_rate": RATE, "audio_out_end_silence_secs": 0}
        super().__init__(TransportParams(audio_out_enabled=True, video_out_enabled=True, **video, **sound))
        self.sounds, self.pictures, self.others, self.errors = [], [], [], []
        self._busy_until = 0.0

    async def start(self, frame):
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        """Like a sound card, it takes a chunk while the one before is playing."""
        start = max(self._busy_until, monotonic())
        self.sounds.append((start, frame.audio))
        self._busy_until = start + frame.num_frames / RATE
        await asyncio.sleep(start - monotonic())
        return True

    async def write_video_frame(self, frame):
        self.pictures.append((monotonic(), frame))
        return True

    async def write_transport_frame(self, frame):
        self.others.append((len(self.pcm), frame))

    @property
    def pcm(self):
        return b"".join(audio for _, audio in self.sounds)

    async def shows(self, count):
        """Waits for so many more pictures."""
        wanted = len(self.pictures) + count
        await until(lambda: len(self.pictures) >= wanted)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


@asynccontextmanager
async def calling(*processors, size=(512, 512)):
    """The block begins once the pipeline has started. At its end, the pipeline plays out unless it was cancelled."""
    screen, started = Screen(size), asyncio.Event()
    worker, runner = PipelineWorker(Pipeline([*processors, screen])), WorkerRunner(handle_sigint=False)
    worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
    worker.add_event_handler("on_pipeline_error", lambda _, error: screen.errors.append(error))
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    try:
        await until(started.is_set)
        yield worker, screen
        await worker.stop_when_done()
    except BaseException:
        await worker.cancel()
        raise
    finally:
        async with asyncio.timeout(PATIENCE):
            await running


def speech(pcm, seconds=None, kind=TTSAudioRawFrame):
    """As frames of so many seconds each, or as one."""
    size = 2 * round(seconds * RATE) if seconds else len(pcm)
    return [kind(pcm[start : start + size], RATE, 1) for start in range(0, len(pcm), size)]


def mouth_size(frame):
    """The pixels that have the dark red of the inside of a mouth."""
    red, green, blue = np.frombuffer(frame.image, np.uint8).reshape(-1, 3).astype(int).T
    return int(((green < 45) & (red > green + 35) & (red > blue + 25)).sum())
