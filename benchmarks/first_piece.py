"""The time from sending a line's first piece over a socket to the first movement of the mouth."""

import asyncio
import io
import random
import statistics
import time
import wave

import numpy as np

from greenroom import Client
from greenroom.content.animation.faces import FACE
from greenroom.net.address import listen
from greenroom.net.tcp_server import TcpServer
from greenroom.stage.live import LiveStage

TRIALS, MOVED, RATE = 20, 0.05, 24_000
WORDS = "Ah, I can help you with that, but first tell me what you know.".split()  # noqa: SIM905
WORD_SECONDS, CHUNK_SECONDS = 0.04, 0.04  # A model that writes 25 words a second, and sound in real time.


def vowel(number):
    moments = (np.arange(round(CHUNK_SECONDS * RATE)) / RATE) + number * CHUNK_SECONDS
    samples = sum(np.sin(2 * np.pi * 120 * n * moments) / (1 + abs(120 * n - 750) / 200) for n in range(1, 25))
    with io.BytesIO() as file:
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 2, RATE, 0, "NONE", ""))
            sound.writeframes((samples * 3000).astype("<i2").tobytes())
        return file.getvalue()


async def words():
    for word in WORDS:
        yield f"{word} "
        await asyncio.sleep(WORD_SECONDS)


async def chunks():
    for number in range(25):
        yield vowel(number)
        await asyncio.sleep(CHUNK_SECONDS)


async def streamed_text(client):
    await client.say("lisa", words(), emotion="neutral")


async def streamed_sound(client):
    await client.say("lisa", chunks(), emotion="neutral")


async def whole_line(client):
    await client.say("lisa", "".join([word async for word in words()]), emotion="neutral")


async def wait_for_mouth(live, client, speak):
    """A frame is made about every 5 ms, as a very fast window would."""

    def opening():
        live.advance()
        frame = live.frame()
        return frame.faces[frame.pose.characters.index("lisa"), FACE["mouth_open"]]

    await asyncio.sleep(0.5 + random.random() / 10)  # at any point of a tick
    resting, began, speaking = opening(), time.monotonic(), asyncio.create_task(speak(client))
    while abs(opening() - resting) < MOVED:
        await asyncio.sleep(0.004)
    waited = time.monotonic() - began
    await client.send({"type": "cancel", "character": "lisa"})
    await speaking
    return waited


async def main():
    live = LiveStage("school_gate")
    live.drop_script()
    cases = {"Streamed text": streamed_text, "Sound in 40 ms chunks": streamed_sound}
    with listen("127.0.0.1", 0, None) as listener, TcpServer(live, listener):
        async with Client(port=listener.getsockname()[1]) as client:
            for name, speak in {**cases, "The text, sent whole once it is written (baseline)": whole_line}.items():
                first, *waits = [1000 * await wait_for_mouth(live, client, speak) for _ in range(TRIALS + 1)]
                print(f"{name}: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f}, first {first:.0f}")


if __name__ == "__main__":
    asyncio.run(main())
