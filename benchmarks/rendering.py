"""The time to render a minute of film, beside the same minute as a tableau with bubbles.

Each plans a whole one-minute chat. It then draws and encodes a few short excerpts, whose time is scaled to a minute.
"""

import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from greenroom.stage.output.render_options import RenderOptions
from greenroom.view.gl.engine import Engine
from greenroom.view.offscreen.rendering import render_file

LINES = [
    "Maya: I have news, and you are not going to believe it.",
    "Tom: Don't tell me that you got the job in Lisbon!",
    "Priya: Wait, does that mean that you are leaving us?",
    "Sam: I am so happy for you. When do you start?",
]
TURNS, FPS = 14, 25
EXCERPTS, EXCERPT_SECONDS = (10.0, 28.0, 46.0), 2.0


def renderer_name():
    engine = Engine.offscreen((16, 16))
    name = engine.output.get_gsg().driver_renderer
    engine.close()
    return name


def timed(options):
    """Seconds of planning, then seconds and processor seconds for each frame but the first, which loads meshes."""
    moments = {}

    def note(progress):
        moments.setdefault((progress.phase, progress.done), (time.perf_counter(), time.process_time()))

    render_file(options, note)
    now, frames = (time.perf_counter(), time.process_time()), options.seconds * FPS - 1
    planning = moments["Drawing", 0][0] - moments["Rehearsing", 0][0]
    return planning, *((end - start) / frames for start, end in zip(moments["Drawing", 1], now, strict=True))


def measure(name, options):
    runs = [timed(replace(options, at=at)) for at in EXCERPTS]
    planning, wall, processor = (sum(each) / len(runs) for each in zip(*runs, strict=True))
    print(f"{name}: {planning + 60 * FPS * wall:.0f} s for a minute, of which {planning:.1f} s is planning")
    print(f"  {1 / wall:.1f} frames a second, and {1000 * processor:.0f} ms of processor time for each", flush=True)


def main():
    print(f"Renderer: {renderer_name()}")
    with tempfile.TemporaryDirectory() as folder:
        chat = Path(folder, "chat.txt")
        chat.write_text("\n".join(islice(cycle(LINES), TURNS)), encoding="utf-8")
        film = RenderOptions(str(chat), Path(folder, "film.mp4"), seconds=EXCERPT_SECONDS, fps=FPS)
        timed(replace(film, seconds=0.2, size="64x36"))  # The first run compiles kernels and builds meshes.
        measure("Film with subtitles, 1280x720", film)
        measure("Tableau with bubbles, 1280x720 (baseline)", replace(film, camera="tableau"))


if __name__ == "__main__":
    main()
