"""The window's frame rate and draw calls as a crowd grows. Run: python benchmarks/crowd_drawing.py"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from crowd_posing import SCENE
from window import SIZE, private_display

WARM_UP_SECONDS, SECONDS = 1.5, 4.0
ROOM = 4.096  # square metres for each person
CASES = (
    (1, "tableau"),
    (1000, "tableau"),
    (1000, "among"),
    (10_000, "tableau"),
    (100_000, "tableau"),
    (100_000, "among"),
)


def view(path: str, camera: str) -> None:
    """In the child process. The stage runs meanwhile, so its ticks are in the frame rate."""
    from greenroom.bodies.cache import prepare
    from greenroom.bodies.crowd_bodies import crowd_bodies
    from greenroom.stage.frames.frame import Frame
    from greenroom.stage.live import LiveStage
    from greenroom.view.window.window import open_window

    drawn: list[float] = []
    calls: list[int] = []
    began: list[float] = []
    costs: list[float] = []

    class Timed(LiveStage):
        def advance(self) -> None:
            costs.extend(time.process_time() - each for each in began[-1:])
            super().advance()
            began.append(time.process_time())

        def frame(self) -> Frame:
            drawn.append(time.monotonic())
            calls.append(window._painter.crowd.draw_calls)
            if drawn[-1] - drawn[0] > WARM_UP_SECONDS + SECONDS and len(drawn) > 3:
                self.stop()
            return super().frame()

    prepare(crowd_bodies(), "light")
    live, window = Timed(path), open_window(SIZE, camera)
    live._performance.frame().crowd.pose(slice(1000))
    window.show_once(live._performance.frame())
    window.run(live)
    counted = [moment for moment in drawn if moment > drawn[0] + WARM_UP_SECONDS]
    print(f"{(len(counted) - 1) / (counted[-1] - counted[0]):.1f} frames a second; ", end="")
    print(f"{1000 * statistics.median(costs):.0f} ms of CPU to pose and draw one, in at most {max(calls)} draw calls")


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run; {SIZE[0]}x{SIZE[1]}")
    with private_display() as display, tempfile.TemporaryDirectory() as folder:
        for count, camera in CASES:
            path = Path(folder) / "crowd.toml"
            path.write_text(SCENE.format(count=count, side=round(math.sqrt(max(count, 1000) * ROOM))))
            print(f"{count:,}, {camera}{' (baseline)' * (count == 1)}: ", end="", flush=True)
            subprocess.run([sys.executable, __file__, path, camera], env=os.environ | {"DISPLAY": display}, check=True)


if __name__ == "__main__":
    view(*sys.argv[1:]) if sys.argv[1:] else main()
