"""Running one job of a sweep in a worker, to make its trace, measures and video."""

import io
import os
import subprocess
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.processes import python_command
from greenroom.base.schema import validate
from greenroom.content.protocol.events import parse_event
from greenroom.content.scenes.scene import Scene
from greenroom.lab.sweeps.job_files import unpack
from greenroom.lab.sweeps.jobs import Job
from greenroom.lab.sweeps.measures import MeasureCollector
from greenroom.lab.sweeps.sweep_file import Video
from greenroom.stage.output.trace import record_trace, run
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.recorder import recorded

FRAMES = ".frames.csv"  # The ending of the data beside a video.


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one job produced: its files, and its measures for the summary."""

    files: dict[str, bytes]  # by path within the sweep's folder
    measures: dict[str, Any]


def perform(job: Job) -> Outcome:
    if version("greenroom") != job.greenroom:
        raise GreenroomError(f"a worker has Greenroom {version('greenroom')}; install {job.greenroom} on it, as here")
    with tempfile.TemporaryDirectory(prefix="greenroom-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        scene = validate(Scene, unpack(job.scene, job.files, folder))
        performance = Performance.of(scene, map(parse_event, job.script))
        trace, collector = io.StringIO(), MeasureCollector(performance)
        record_trace(performance, trace)
        files = {}
        if job.video:
            with recorded(performance, folder / "recording.jsonl"):
                run(performance, job.seconds)
            files = _render_video(folder / "recording.jsonl", job.video, job.name)
        else:
            run(performance, job.seconds)
        return Outcome({f"traces/{job.name}.csv": trace.getvalue().encode()} | files, collector.measures())


def _render_video(recording: Path, video: Video, name: str) -> dict[str, bytes]:
    """In a process of its own: a Dask worker runs jobs in threads, and Panda3D must have the main one."""
    output = recording.with_name(f"{name}.{video.kind}")
    data = recording.with_name(name + FRAMES)
    paths = str(recording), f"--output={output}", f"--data={data}"
    command = python_command("greenroom", "render", *paths, *video.arguments())
    in_utf8 = os.environ | {"PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", errors="replace", env=in_utf8)
    if done.returncode:
        last = done.stderr.strip().rpartition("\n")[2].removeprefix("error: ")
        raise GreenroomError(f"its video could not be made: {last or f'the renderer ended with {done.returncode}'}")
    return {f"videos/{path.name}": path.read_bytes() for path in (output, output.with_suffix(".vtt"), data)}
