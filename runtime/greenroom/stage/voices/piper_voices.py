"""Piper's models, and one line spoken by one of them."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import av
import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

from greenroom.base.errors import GreenroomError
from greenroom.base.model_hub import hub_file
from greenroom.content.appearance.voice_names import HUB_NAME
from greenroom.motion.clips.speech_tracks import Visemes
from greenroom.stage.voices.visemes import fitted_to_sound, visemes_of, word_times_of
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_clips import SAMPLE_RATE

_REPOSITORY = "rhasspy/piper-voices"
_SENTENCE_GAP = 0.15
_LOUDNESS, _PEAK = 0.1, 0.8  # root mean square and greatest sample, of full scale


@lru_cache(maxsize=64)
def model_file(model: str) -> Path:
    if (parts := HUB_NAME.fullmatch(model)) is None:
        for path in (Path(model), Path(f"{model}.json")):
            if not path.is_file():
                raise GreenroomError(f"{path}: is not there; a voice is an .onnx file with its .onnx.json beside it")
        return Path(model)
    name = "{language}/{locale}/{name}/{quality}/".format_map(parts.groupdict()) + f"{model}.onnx"
    advice = "check its name and your connection, or give the path of an .onnx file"
    hub_file(_REPOSITORY, f"{name}.json", advice)
    return hub_file(_REPOSITORY, name, advice)


@lru_cache(maxsize=6)
def load(model: str) -> PiperVoice:
    path = model_file(model)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Drawing needs the processor too.
    try:
        graph = onnx.load(path, load_external_data=False)
        with suppress(ValueError):  # It gives durations already.
            add_alignment_output(graph)
        session = onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
        return PiperVoice(session, PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes())))
    except Exception as error:  # JSON, protobuf and the runtime each have their own.
        raise GreenroomError(f"{path}: is not a Piper voice ({type(error).__name__})") from None


def speak(voice: Voice, text: str) -> tuple[NDArray[np.int16], Visemes, tuple[float, ...]]:
    """Samples at SAMPLE_RATE, the mouth's shapes and the words' times. There are none if it has nothing to say."""
    piper = load(voice.model)
    # Pitch comes from speaking slowly and playing fast, which also shrinks the throat as a younger one is.
    rate = round(piper.config.sample_rate * voice.pitch)
    settings = SynthesisConfig(
        speaker_id=voice.speaker % piper.config.num_speakers,
        length_scale=piper.config.length_scale * voice.pitch / voice.pace,
        noise_scale=0.0,  # The model's own noise cannot be seeded for each line.
        noise_w_scale=0.0,
        normalize_audio=False,
    )
    gap = np.zeros(round(_SENTENCE_GAP * rate), np.float32)
    sounds, phonemes = [], []
    # Piper would read double brackets as phonemes.
    for sentence in piper.synthesize(" ".join(text.replace("[", " ").split()), settings, include_alignments=True):
        if sentence.phoneme_alignments is None:
            raise GreenroomError(f"{voice.model} gives no phoneme durations")
        sounds += [sentence.audio_float_array, gap]
        phonemes += [(each.phoneme, int(each.num_samples) / rate) for each in sentence.phoneme_alignments]
        phonemes.append((".", len(gap) / rate))
    visemes = visemes_of(phonemes)
    if len(visemes) < 2:
        return np.zeros(0, np.int16), (), ()
    sound = np.concatenate(sounds[:-1])
    gain = min(_LOUDNESS / max(float(sound.std()), 1e-4), _PEAK / max(float(np.abs(sound).max()), 1e-4))
    visemes = fitted_to_sound(visemes, sound, rate)
    samples = _resampled(_limited(sound * np.float32(gain * voice.loudness)), rate)
    return samples, visemes, word_times_of(text, phonemes, visemes)


def _limited(sound: NDArray[np.float32]) -> NDArray[np.float32]:
    """A raised voice has its peaks rounded off, and not clipped."""
    kept, room = sound.clip(-_PEAK, _PEAK), 1 - _PEAK
    return np.asarray(kept + room * np.tanh((sound - kept) / room), np.float32)


def _resampled(sound: NDArray[np.float32], rate: int) -> NDArray[np.int16]:
    frame = av.AudioFrame.from_ndarray(sound[None], format="flt", layout="mono")
    frame.sample_rate = rate
    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
    pieces = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([piece.to_ndarray()[0] for piece in pieces], dtype=np.int16)
