"""The window's frame rate, draw calls and memory as a crowd grows. Run: python benchmarks/crowd_drawing.py"""

import math
import os
import resource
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
    (1_000_000, "tableau"),
    (1_000_000, "among"),
)
TARGETS = {(1, "tableau"): " (baseline)", (100_000, "among"): " (target 15 frames a second)"}


def view(path: str, camera: str) -> None:
    """In the child process. The stage runs meanwhile, so its ticks are in the frame rate."""
    from greenroom.bodies.cache import prepare
    from greenroom.bodies.crowd_bodies import crowd_bodies
    from greenroom.stage.frames.frame import Frame
    from greenroom.stage.live import LiveStage
    from greenroom.view.window.window import open_window

    drawn: list[float] = []
    calls: list[int] = []
    began: list[float] = []  # the process's CPU seconds as each frame begins

    class Timed(LiveStage):
        def advance(self) -> None:
            began.append(time.process_time())
            super().advance()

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
    first = next(number for number, moment in enumerate(drawn) if moment > drawn[0] + WARM_UP_SECONDS)
    frames = len(drawn) - 1 - first
    print(f"{frames / (drawn[-1] - drawn[first]):.1f} frames a second; ", end="")
    print(f"{1000 * (began[-1] - began[first]) / frames:.0f} ms of CPU for one, with its ticks; ", end="")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"at most {max(calls)} draw calls and {megabytes:,.0f} MB")


def main() -> None:
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run; {SIZE[0]}x{SIZE[1]}")
    with private_display() as display, tempfile.TemporaryDirectory() as folder:
        for count, camera in CASES:
            path = Path(folder) / "crowd.toml"
            path.write_text(SCENE.format(count=count, side=round(math.sqrt(max(count, 1000) * ROOM))))
            print(f"{count:,}, {camera}{TARGETS.get((count, camera), '')}: ", end="", flush=True)
            subprocess.run([sys.executable, __file__, path, camera], env=os.environ | {"DISPLAY": display}, check=True)


if __name__ == "__main__":
    view(*sys.argv[1:]) if sys.argv[1:] else main()
