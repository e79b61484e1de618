"""How well and how fast affect is detected, beside each layer alone in the same run."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from greenroom.language import corpora
from greenroom.language.detector import detect, warm_up
from greenroom.language.emotions import KIND_OF
from greenroom.language.model import MODEL_FILE

LAYERS = {"whole detector": {}, "model alone": {"use_rules": False}, "rules alone": {"use_model": False}}
BANDS = [(0, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 1)]
LOADING = """
import time, numpy
started = time.process_time()
from greenroom.language.detector import warm_up
warm_up()
print(time.process_time() - started)
"""


def timed(text):
    started = time.process_time()
    affect = detect(text)
    return affect, time.process_time() - started


def print_scores(name, rows):
    affects, seconds = zip(*(timed(row.text) for row in rows), strict=True)
    print(f"\n{name}, {len(rows):,} rows\n  {'':16}macro-F1  kappa")
    guesses = {layer: [KIND_OF[detect(row.text, **only).emotion] for row in rows] for layer, only in LAYERS.items()}
    for layer, kinds in (guesses | {"always neutral": ["neutral"] * len(rows)}).items():
        print(f"  {layer:16}{corpora.macro_f1(rows, kinds):8.3f}{corpora.kappa(rows, kinds):7.3f}")
    for low, high in BANDS:
        right = [
            KIND_OF[affect.emotion] == row.kinds[0]
            for affect, row in zip(affects, rows, strict=True)
            if affect.emotion != "neutral" and low <= affect.confidence < high
        ]
        print(f"  emotions at confidence {low:.1f} to {high:.1f}: {np.mean(right):.0%} right, of {len(right):,}")
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    print(f"  {median:.2f} ms a line at the median, {slow:.2f} ms at the 95th percentile (target 2)")


def print_growth():
    print("\nms for 250 / 500 / 1,000 / 2,000 characters")
    for piece in ("we walked to the shop and it was shut. ", "you are so ", "i ", "a", "ha", ":", "a*", "u r a pig "):
        times = [min(timed((piece * 2000)[:size])[1] for _ in range(3)) for size in (250, 500, 1000, 2000)]
        print(f"  {piece[:16]!r:20}", " / ".join(f"{each * 1000:.1f}" for each in times))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=os.environ.get("GREENROOM_TEST_DATA"))
    parser.add_argument("--tuning", action="store_true", help="score the tuning rows, for a model trained without them")
    arguments = parser.parse_args()
    loading = min(float(subprocess.check_output([sys.executable, "-c", LOADING])) for _ in range(3))
    print(
        f"Loading takes {loading:.2f} s after NumPy. The model is {MODEL_FILE.stat().st_size / 1e6:.2f} MB (target 3)."
    )
    warm_up()
    if arguments.data is None:
        print("For accuracy, name the folder that holds goemotions/ and xed/.")
    elif arguments.tuning:
        comments = corpora.single_label(corpora.goemotions(arguments.data, "train"))
        for name, rows in (("GoEmotions", comments), ("XED", corpora.xed(arguments.data, set_aside=False))):
            print_scores(f"{name}, tuning", list(filter(corpora.is_for_tuning, rows)))
    else:
        print_scores(
            "GoEmotions dev (target: macro-F1 0.57)", corpora.single_label(corpora.goemotions(arguments.data, "dev"))
        )
        print_scores("XED, set aside (target: kappa 0.33)", corpora.xed(arguments.data, set_aside=True))
    print_growth()


if __name__ == "__main__":
    main()
