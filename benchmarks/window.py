"""The window's frame rate and start-up time, on a private Xvfb display. Run: python benchmarks/window.py"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

SIZE = (960, 540)
STARTS = 5
WARM_UP_SECONDS, SECONDS = 1.0, 10.0
NO_CAST: dict[str, object] = {"cast": (), "relationships": {}}
CASES = {
    "The set with no cast (baseline)": ("empty", "tableau"),
    "The demo": ("demo", "tableau"),
    "The demo, with cuts": ("demo", "cuts"),
}


def view(mode: str, camera: str) -> None:
    """In the child process: prints when the first whole frame is drawn, and then frames a second."""
    from greenroom.stage.frames.frame import Frame
    from greenroom.stage.live import LiveStage
    from greenroom.view.window.window import open_window

    drawn: list[float] = []

    class Timed(LiveStage):
        def frame(self) -> Frame:
            drawn.append(time.monotonic())
            if drawn[-1] - drawn[0] > WARM_UP_SECONDS + SECONDS:
                self.stop()
            return super().frame()

    live = Timed("school_gate")
    if mode == "empty":
        live._performance.revise(live._performance.simulation.authored.model_copy(update=NO_CAST), [])
        live._performance.step(20)  # They walk off.
    window = open_window(SIZE, camera)
    window.wait_for_meshes(live._performance.frame())
    print("drawn", flush=True)
    if mode == "start":
        window.close()
        return
    window.run(live)
    counted = [moment for moment in drawn if moment > drawn[0] + WARM_UP_SECONDS]
    print((len(counted) - 1) / (counted[-1] - counted[0]))


def measure(display: str, mode: str, camera: str = "tableau") -> tuple[float, str]:
    """Seconds from the start of a process to its first frame, and what it printed after that."""
    command, began = [sys.executable, __file__, mode, camera], time.monotonic()
    with subprocess.Popen(command, env=os.environ | {"DISPLAY": display}, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        if not child.stdout.readline():
            raise SystemExit("the window did not open")
        return time.monotonic() - began, child.stdout.read()


@contextmanager
def private_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout is not None
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def main() -> None:
    with private_display() as display:
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before the run")
        measure(display, "start")  # It fills the cache.
        starts = [measure(display, "start")[0] for _ in range(STARTS)]
        spread = f"{min(starts):.2f} to {max(starts):.2f}"
        print(f"First frame, warm cache: {statistics.median(starts):.2f} s ({spread}; target under 3)")
        for title, case in CASES.items():
            print(f"{title}: {float(measure(display, *case)[1]):.1f} frames a second at {SIZE[0]}x{SIZE[1]}")


if __name__ == "__main__":
    view(*sys.argv[1:]) if sys.argv[1:] else main()
