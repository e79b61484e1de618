"""Posing 1,000 people against stock Actors, and how far their feet slide. Run: python benchmarks/crowd_posing.py"""

import os
import tempfile
from pathlib import Path

import numpy as np
from stock_actors import FRAME, compare, milliseconds

from greenroom import Stage
from greenroom.base.compiling import kernel_cache
from greenroom.base.compiling.kernels import CAST, CROWDS
from greenroom.motion.body.rig import both

COUNT, TARGET = 1000, 20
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
        kernel_cache.load_groups(CAST, CROWDS)
        os.environ["GREENROOM_CACHE"] = folder
        first, again = staged(Path(folder)), staged(Path(folder))
        baking, reading = (milliseconds(lambda each=each: each.pose(crowd=True)) for each in (first, again))
        print(f"The first pose: {baking / 1000:.2f} s to bake its emotions, {reading / 1000:.2f} s from the cache")
        compare(first, COUNT, TARGET, frames=12)
        print(f"Feet on the ground move {sliding(again)}")


if __name__ == "__main__":
    main()
