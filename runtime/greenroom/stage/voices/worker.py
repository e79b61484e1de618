"""The process that speaks: a JSON order a line in, a JSON answer a line out, until its input closes."""

import hashlib
import json
import os
import sys
import wave
from contextlib import suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing
from greenroom.stage.voices import piper_voices
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_clips import SAMPLE_RATE, VoiceClip, take_from, write_sound

_RECIPE = 1  # Raise it when the same order would give another take.
_MOST_TAKES = 3000
_MOST_HURRY = 1.6
_FITTING_TRIES = 3


def _fitted(folder: Path, voice: Voice, text: str, seconds: float | None) -> VoiceClip:
    """Speech that would overrun `seconds` is hurried. Sounds have a least length, so one try may fall short."""
    take, hurry = _take(folder, voice, text), 1.0
    for _ in range(_FITTING_TRIES):
        if seconds is None or not take.visemes or take.visemes[-1][0] <= seconds or hurry == _MOST_HURRY:
            break
        hurry = min(round(hurry * take.seconds / seconds + 0.03, 2), _MOST_HURRY)
        take = _take(folder, replace(voice, pace=voice.pace * hurry), text)
    return take


def _take(folder: Path, voice: Voice, text: str) -> VoiceClip:
    model = piper_voices.model_file(voice.model).stat()
    recipe = [_RECIPE, version("piper-tts"), model.st_size, model.st_mtime_ns, asdict(voice), text]
    sound = folder / f"{hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:32]}.wav"
    with suppress(OSError, ValueError, LookupError, TypeError, EOFError, wave.Error):
        take = take_from(json.loads(sound.with_suffix(".json").read_bytes()) | {"file": str(sound)})
        if len(take.samples()) == round(take.seconds * SAMPLE_RATE):
            sound.touch()
            return take
    samples, visemes = piper_voices.speak(voice, text)
    take = VoiceClip(str(sound), len(samples) / SAMPLE_RATE, visemes[: limits.VISEMES])
    with replacing(sound) as draft:
        write_sound(draft, samples)
    with replacing(sound.with_suffix(".json")) as draft:
        draft.write_text(json.dumps({"seconds": take.seconds, "visemes": take.visemes}))
    return take


def _answer(folder: Path, order: dict[str, Any]) -> dict[str, Any]:
    try:
        voice = Voice(**order["voice"])
        if order["text"] is None:
            piper_voices.load(voice.model)
            return asdict(VoiceClip("", 0.0, ()))
        return asdict(_fitted(folder, voice, order["text"], order["seconds"]))
    except GreenroomError as error:
        return {"error": str(error)}
    except Exception as error:  # Whatever Piper makes of one line, the next may be fine.
        return {"error": f"Piper failed ({type(error).__name__}: {error})"}


def _serve(folder: Path) -> None:
    with suppress(OSError):
        for old in sorted(folder.glob("*.wav"), key=lambda path: path.stat().st_mtime)[:-_MOST_TAKES]:
            old.unlink()
            old.with_suffix(".json").unlink(missing_ok=True)
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as answers:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Libraries' chatter is not an answer.
        for line in sys.stdin:
            print(json.dumps(_answer(folder, json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
