"""How well the mouth follows a voice that the model was not fitted to, beside loudness alone. Needs the extra `voices`.

The true shapes and word times are those that Piper's voice cori gives for its own speech.
"""

import sys
import time
import tomllib
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from greenroom.motion.clips import word_times
from greenroom.stage.voices.piper_voices import load, speak
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_clips import SAMPLE_RATE

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests" / "support"))
from mouth_measures import by_loudness, by_model, likeness  # noqa: E402

MODEL, LINES, LEAST_WORDS = "en_GB-cori-high", 22, 6
PITCHES = (1.0, 0.8)
TELEPHONE_RATE, NOISE_DECIBELS = 8000, -20


def spread(samples, rate, text):
    """The baseline's words share the loud stretches, by the lengths of their spellings."""
    visemes, words = by_loudness(samples, rate), text.split()
    stretches = word_times.voiced_stretches(visemes, 0.0, len(samples) / rate)
    return visemes, word_times.spread_words(words, stretches, word_times.pace_of(words, stretches))


METHODS = {
    "loudness alone": spread,
    "sound, whole": lambda samples, rate, _: by_model(samples, rate),
    "sound, 20 ms pieces": lambda samples, rate, _: by_model(samples, rate, seconds=0.02),
    "with text, whole": by_model,
    "with text, 40 ms pieces": lambda samples, rate, text: by_model(samples, rate, text, 0.04),
}


def on_a_telephone(samples):
    narrow = resample_poly(samples.astype(float), TELEPHONE_RATE, SAMPLE_RATE)
    return narrow + np.random.default_rng(0).normal(0, narrow.std() * 10 ** (NOISE_DECIBELS / 20), len(narrow))


def report(texts, sounds, rate, true_visemes, true_times):
    lengths = [len(samples) / rate for samples in sounds]
    for name, method in METHODS.items():
        began = time.process_time()
        visemes, times = zip(*(method(each, rate, text) for each, text in zip(sounds, texts, strict=True)), strict=True)
        cost = 1000 * (time.process_time() - began) / sum(lengths)
        figures = [f"{measure} {value:.2f}" for measure, value in likeness(visemes, true_visemes, lengths).items()]
        if any(times):
            # A word that was never reached counts as said at the end.
            found = [
                [*each, *[end] * len(true)][: len(true)]
                for each, true, end in zip(times, true_times, lengths, strict=True)
            ]
            errors = 1000 * abs(np.concatenate(found) - np.concatenate(true_times))
            figures.append(f"word error {np.median(errors):.0f} ms (90% within {np.percentile(errors, 90):.0f})")
        print(f"  {name:24}", *figures, f"{cost:.1f} ms a second", sep="  ")


def is_timed_by_piper(text):
    """eSpeak runs some words together, and their times would then be estimates of our own."""
    words = len(text.split())
    return words >= LEAST_WORDS and words == sum(len("".join(each).split()) for each in load(MODEL).phonemize(text))


def main():
    lines = tomllib.loads((ROOT / "scripts" / "detector_lines.toml").read_text("utf-8"))["lines"]["neutral"]
    texts = list(islice(filter(is_timed_by_piper, lines.splitlines()), LINES))
    spoken = [speak(Voice(MODEL, PITCHES[number % len(PITCHES)]), text) for number, text in enumerate(texts)]
    sounds, visemes, times = zip(*spoken, strict=True)
    print(f"{MODEL}, {sum(map(len, sounds)) / SAMPLE_RATE:.0f} s, as it was made")
    report(texts, sounds, SAMPLE_RATE, visemes, times)
    print("On a noisy telephone")
    report(texts, list(map(on_a_telephone, sounds)), TELEPHONE_RATE, visemes, times)


if __name__ == "__main__":
    main()
