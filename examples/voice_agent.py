"""Ada streams a spoken reply until you press Enter. First run `greenroom stage examples/voice_agent.toml`."""

import asyncio
import io
import sys
import wave

from huggingface_hub import hf_hub_download
from piper import PiperVoice

from greenroom import Client

MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
VOICE = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", name) for name in (MODEL, f"{MODEL}.json")))
REPLY = [
    ("happy", "Yes, I can help you with that!"),
    ("curious", "But first, what do you already know about octopuses?"),
    ("surprised", "They have three hearts, and they taste absolutely everything that they touch with their arms."),
]


def speech(text):
    with io.BytesIO() as file:
        with wave.open(file, "wb") as sound:
            VOICE.synthesize_wav(text, sound)
        return file.getvalue()


async def reply():
    """Put your own language model and speech service here."""
    for feeling, sentence in REPLY:
        yield {"text": f"[{feeling}] {sentence} ", "audio": await asyncio.to_thread(speech, sentence)}


async def main(port=7340):
    async with Client(port=int(port)) as stage:
        await stage.send({"type": "activity", "character": "ada", "activity": "thinking"})
        line = asyncio.create_task(stage.say("ada", reply(), to="you", tags=True))
        await asyncio.to_thread(input, "Press Enter to interrupt her. ")
        await stage.send({"type": "cancel", "character": "ada"})
        await stage.send({"type": "activity", "character": "ada", "activity": "listening"})
        print("She had said:", (await line).get("spoken", ""))


asyncio.run(main(*sys.argv[1:]))
