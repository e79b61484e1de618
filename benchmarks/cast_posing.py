"""A step and a pose for casts of 5 and 100, against stock Actors. Run: python benchmarks/cast_posing.py"""

import os
import tempfile
from itertools import cycle
from pathlib import Path

from stock_actors import compare

from greenroom import Stage

TARGETS = {5: 1, 100: 3}
EMOTIONS = ("joy", "anger", "sadness", "fear", "pride")


def staged(folder: Path, count: int) -> Stage:
    """Friends who each feel something, while one of them speaks."""
    names = [f"person{number}" for number in range(count)]
    (folder / "cast.toml").write_text('default_relationship = "friend"\n' + "".join(f"[cast.{n}]\n" for n in names))
    stage = Stage.load(folder / "cast.toml")
    for name, emotion in zip(names, cycle(EMOTIONS)):
        stage.send({"type": "emotion", "character": name, "emotion": emotion, "seconds": 3600})
    for _ in range(8):
        stage.send({"type": "say", "character": names[0], "text": "And then we all went home. " * 10, "emotion": "joy"})
    stage.step(1)
    return stage


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run; times are CPU")
    with tempfile.TemporaryDirectory() as folder:
        for count, target in TARGETS.items():
            compare(staged(Path(folder), count), count, target, frames=max(30, 1200 // count))


if __name__ == "__main__":
    main()
