"""What runs in the process that speaks. It keeps each line's sound and visemes in a folder."""

import hashlib
import json
import wave
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from importlib.metadata import version
from operator import mul
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing
from greenroom.stage.voices import piper_voices
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_clips import SAMPLE_RATE, VoiceClip, take_from, write_sound

_RECIPE = 3  # Raise it when the same order would give another clip.
_MOST_CLIPS = 3000
_MOST_HURRY, _MOST_SLOWING = 1.6, 0.4
_PACE_GAIN = 1.2  # A part of every sound keeps its length at any pace.
_FITTING_TRIES = 3


def speak(
    folder: Path, voice: Voice, text: str | None, seconds: float | None, word_times: tuple[float, ...] = ()
) -> VoiceClip:
    """With no text, the voice is only loaded."""
    _delete_oldest_once(folder)
    try:
        if text is None:
            piper_voices.load(voice.model)
            return VoiceClip("", 0.0, ())
        return _fitted(folder, _paced(folder, voice, text, word_times), text, seconds)
    except GreenroomError:
        raise
    except Exception as error:  # Whatever Piper makes of one line, the next may be fine.
        raise GreenroomError(f"Piper failed ({type(error).__name__}: {error})") from None


def _paced(folder: Path, voice: Voice, text: str, word_times: tuple[float, ...]) -> Voice:
    """At the one pace that brings its words nearest to those times, by least squares."""
    if not any(word_times) or len(own := _clip(folder, voice, text).word_times) != len(word_times):
        return voice
    stretch = sum(map(mul, own, word_times)) / (sum(map(mul, own, own)) or 1.0)
    hurry = min(max((stretch or 1.0) ** -_PACE_GAIN, _MOST_SLOWING), _MOST_HURRY)
    return replace(voice, pace=round(voice.pace * hurry, 2))


def _fitted(folder: Path, voice: Voice, text: str, seconds: float | None) -> VoiceClip:
    """Speech that would overrun `seconds` is hurried. Sounds have a least length, so one try may fall short."""
    clip, hurry = _clip(folder, voice, text), 1.0
    for _ in range(_FITTING_TRIES):
        if seconds is None or not clip.visemes or clip.visemes[-1][0] <= seconds or hurry == _MOST_HURRY:
            break
        hurry = min(round(hurry * clip.seconds / seconds + 0.03, 2), _MOST_HURRY)
        clip = _clip(folder, replace(voice, pace=voice.pace * hurry), text)
    return clip


def _clip(folder: Path, voice: Voice, text: str) -> VoiceClip:
    model = piper_voices.model_file(voice.model).stat()
    recipe = [_RECIPE, version("piper-tts"), model.st_size, model.st_mtime_ns, asdict(voice), text]
    sound = folder / f"{hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:32]}.wav"
    with suppress(OSError, ValueError, LookupError, TypeError, EOFError, wave.Error):
        clip = take_from(json.loads(sound.with_suffix(".json").read_bytes()) | {"file": str(sound)})
        if len(clip.samples()) == round(clip.seconds * SAMPLE_RATE):
            sound.touch()
            return clip
    samples, visemes, word_times = piper_voices.speak(voice, text)
    clip = VoiceClip(str(sound), len(samples) / SAMPLE_RATE, visemes[: limits.VISEMES], word_times)
    with replacing(sound) as draft:
        write_sound(draft, samples)
    with replacing(sound.with_suffix(".json")) as draft:
        draft.write_text(json.dumps({"seconds": clip.seconds, "visemes": clip.visemes, "word_times": word_times}))
    return clip


@cache
def _delete_oldest_once(folder: Path) -> None:
    with suppress(OSError):
        for old in sorted(folder.glob("*.wav"), key=lambda path: path.stat().st_mtime)[:-_MOST_CLIPS]:
            old.unlink()
            old.with_suffix(".json").unlink(missing_ok=True)
