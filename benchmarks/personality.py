"""What personalities cost a tick, beside the same scene without them; and whether a mind grows in a long run.

python benchmarks/personality.py [HOURS]
"""

import gzip
import sys
import tempfile
import time
from pathlib import Path

from greenroom import Stage

SECONDS = 60
MIND = "personality = { extraversion = 0.5, drift = true }\ngoals = { win = { ongoing = true } }\n"


def stage_of(count, keys):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scene.toml"
        path.write_text("".join(f"[cast.c{number}]\n{keys}" for number in range(count)))
        return Stage.load(path)


def play(stage, seconds, first=0):
    """Every 2 s, an event that is new and has a new cause."""
    for number in range(first, first + seconds // 2):
        effects = {"win": 0.6 if number % 2 else -0.6}
        stage.send({"type": "happen", "name": f"e{number}", "cause": f"o{number}", "affects": "c0", "effects": effects})
        stage.step(2)


def tick_milliseconds(count, keys):
    timings = []
    for _ in range(3):
        stage = stage_of(count, keys)
        started = time.process_time()
        play(stage, SECONDS)
        timings.append(time.process_time() - started)
    return 100 * min(timings) / SECONDS


if __name__ == "__main__":
    for count in (5, 100):
        plain, minded = tick_milliseconds(count, ""), tick_milliseconds(count, MIND)
        print(f"{count:3} characters: {plain:5.2f} ms a tick, and {minded:5.2f} ms with personalities")
    stage = stage_of(2, MIND)
    quarter = round(900 * float(sys.argv[1] if len(sys.argv) > 1 else 1))
    for part in range(4):
        play(stage, quarter, part * quarter)
        mind, size = stage.state()["characters"]["c0"], len(gzip.decompress(stage.snapshot()))
        print(
            f"after {(part + 1) * quarter / 3600:g} h: {mind['memories']['count']} memories, "
            f"{len(mind['relationships'])} relationships, a snapshot of {size:,} bytes"
        )
