"""A character says Piper's speech in a Pipecat pipeline. It saves hello.gif, where a call would have a transport."""

import asyncio

from PIL import Image
from pipecat.frames.frames import EndFrame, OutputImageRawFrame, TTSSpeakFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.services.piper.tts import PiperTTSService
from pipecat.workers.runner import WorkerRunner

from greenroom.pipecat import CharacterVideo


async def main():
    speech = PiperTTSService(settings=PiperTTSService.Settings(voice="en_US-ljspeech-medium"))
    video, frames, runner = CharacterVideo(), [], WorkerRunner()
    video.add_event_handler("on_after_push_frame", lambda _, frame: frames.append(frame))
    worker = PipelineWorker(Pipeline([speech, video]))
    await worker.queue_frames([TTSSpeakFrame("Hello! I am so happy to see you."), EndFrame()])
    await runner.add_workers(worker)
    await runner.run()
    first, *rest = (Image.frombytes("RGB", f.size, f.image) for f in frames if isinstance(f, OutputImageRawFrame))
    first.save("hello.gif", append_images=rest, duration=70, loop=0)


asyncio.run(main())
