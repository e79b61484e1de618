"""How cost grows with the script, the cast and the recording, each beside a tenth the size, and memory with time."""

import gc
import json
import statistics
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil

from greenroom import Stage
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import recorded
from greenroom.stage.recordings.recording import read_recording

LINES = ("leave her alone!", "I'm so sorry, are you all right?", "what a lovely day", "you are an idiot")


def cpu_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def write_scene(folder, cast, events=0, keys=""):
    names = [f"p{number}" for number in range(cast)]
    tables = "".join(f"[cast.{name}]\n{keys}\n" for name in names)
    (folder / "scene.toml").write_text(f'script = "script.jsonl"\ndefault_relationship = "friend"\n{tables}')
    script = (
        {"at": number / 10, "type": "emotion", "character": name, "emotion": emotion}
        for number, name, emotion in zip(range(events), cycle(names), cycle(("sad", "joy", "anger")))
    )
    (folder / "script.jsonl").write_text("".join(json.dumps(event) + "\n" for event in script))
    return folder / "scene.toml"


def script_of(folder, events):
    scene = write_scene(folder, 5, events)
    return cpu_seconds(lambda: Stage.load(scene).step(events / 10))


def cast_of(folder, cast):
    scene = write_scene(folder, cast, 600)
    return cpu_seconds(lambda: Stage.load(scene).step(60))


def recording_of(folder, seconds):
    path, performance = folder / f"{seconds}.jsonl", Performance.load(write_scene(folder, 5, 10 * seconds))
    path.unlink(missing_ok=True)
    with recorded(performance, path):
        performance.step(seconds)
    return cpu_seconds(lambda: Playback(read_recording(path)).seek(seconds - 1))


def eight_hours(folder):
    """Two have personalities, someone speaks every 10 s, and a new guest comes and goes every 10 minutes."""
    scene = write_scene(folder, 3)
    scene.write_text(scene.read_text() + "[cast.ann]\npersonality = {}\n[cast.bo]\npersonality = {}\n")
    stage, sizes = Stage.load(scene), []
    turns = zip(cycle(stage.state()["characters"]), cycle(LINES))
    for hour in range(8):
        for turn in range(360):
            name, text = next(turns)
            stage.send({"type": "say", "character": name, "text": f"{text} {hour} {turn}"})
            if turn % 30 == 0:
                stage.send({"type": "leave" if turn % 60 else "join", "character": f"guest {hour} {turn // 60}"})
            stage.step(10)
        gc.collect()
        sizes.append(psutil.Process().memory_info().rss / 2**20)
    print("Memory after each of eight simulated hours, MiB:", " ".join(f"{size:.1f}" for size in sizes))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        script_of(folder, 10)  # It fills the caches.
        for title, measure, size in (
            ("Loading and playing a script of {:,} events", script_of, 1000),
            ("A minute with a cast of {}", cast_of, 10),
            ("Opening a recording of {:,} s and seeking to its end", recording_of, 180),
        ):
            rounds = [(measure(folder, size), measure(folder, 10 * size)) for _ in range(3)]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            print(f"{title.format(size)}: {small:.2f} s; ten times as much: {large:.2f} s ({large / small:.1f} times)")
        if "--quick" not in sys.argv:
            eight_hours(folder)


if __name__ == "__main__":
    main()
