"""Posing 1,000 people against stock Actors, and how far their feet slide. Run: python benchmarks/crowd_posing.py"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from stock_actors import Actors

from greenroom import Stage
from greenroom.motion.body.rig import both

COUNT, FRAME, TARGET = 1000, 1 / 60, 5
ROUNDS, FRAMES = 7, 12  # A round holds two whole ticks.
SCENE = """
[crowd]
count = {count}
area = [{side}, {side}]
emotions = {{ joy = [0.2, 1], anger = [0.2, 1], sadness = [0.2, 1], confusion = [0.2, 1], neutral = 0 }}
"""
ALARM = {"type": "stimulus", "position": [0, 0], "radius": 12, "emotion": "fear", "intensity": 1}
ON_THE_GROUND = 0.028  # metres up to the ball of the foot


def staged(folder: Path, count: int = COUNT, side: int = 64) -> Stage:
    """Wandering, in every emotion that spreads, with a panic in the middle."""
    (folder / "crowd.toml").write_text(SCENE.format(count=count, side=side))
    stage = Stage.load(folder / "crowd.toml")
    stage.send(ALARM)
    stage.step(1.5)
    return stage


def milliseconds(work: Callable[[], object], times: int = 1) -> float:
    began = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - began) / times * 1000


def sliding(stage: Stage) -> str:
    """A foot that rolls keeps its heel or its ball still, so the slower of the two counts."""
    feet = []
    for _ in range(180):
        stage.step(FRAME)
        feet.append(stage.pose(crowd=True).positions[:, [both("Foot"), both("Toes")]])
    path = np.array(feet)
    down = path[:, :, 1, :, 1] < ON_THE_GROUND
    speeds = (np.linalg.norm(np.diff(path[..., ::2], axis=0), axis=-1).min(2) / FRAME * 1000)[down[1:] & down[:-1]]
    return f"{speeds.mean():.2f} mm/s on average, and under {np.percentile(speeds, 99.9):.1f} in 99.9% of frames"


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run; times are CPU")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GREENROOM_CACHE"] = folder
        first, again = staged(Path(folder)), staged(Path(folder))
        baking, reading = (milliseconds(lambda each=each: each.pose(crowd=True)) for each in (first, again))
        print(f"The first pose: {baking / 1000:.2f} s to bake its emotions, {reading / 1000:.2f} s from the cache")
        actors = Actors(COUNT)
        actors.step(FRAME)
        hand, ours, theirs = actors.hand(), [], []
        for _ in range(ROUNDS):
            ours.append(milliseconds(lambda: (first.step(FRAME), first.pose(crowd=True)), FRAMES))
            theirs.append(milliseconds(lambda: actors.step(FRAME), FRAMES))
        assert actors.hand() != hand, "the Actors stood still"
        for title, times in ((f"{COUNT:,} stock Actors (baseline)", theirs), ("A step and pose(crowd=True)", ours)):
            print(f"{title}: {statistics.median(times):.1f} ms a frame ({min(times):.1f} to {max(times):.1f})")
        print(f"{statistics.median(theirs) / statistics.median(ours):.1f} times faster (target {TARGET})")
        print(f"Feet on the ground move {sliding(again)}")


if __name__ == "__main__":
    main()
