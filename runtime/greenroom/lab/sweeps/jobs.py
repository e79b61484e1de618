"""One run as plain data, with every file that it needs, so that a worker needs no shared folder."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from greenroom.content.events import dump_event
from greenroom.lab.sweeps.conditions import Condition
from greenroom.lab.sweeps.sweep_file import SweepFile, Video
from greenroom.simulation.snapshot import dump_scene

CARRIED = "carried:"  # In a job's scene, it stands for the folder in which a worker unpacks `files`.


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    values: Mapping[str, str]
    seed: int
    seconds: float | None
    scene: Mapping[str, Any]
    script: list[dict[str, Any]]
    files: Mapping[str, bytes]  # avatars, motion, pictures and voices, by relative path
    video: Video | None
    greenroom: str  # version
    inputs: str  # a hash of all that decides the trace


def make_jobs(sweep: SweepFile, conditions: list[Condition]) -> Iterator[Job]:
    contents, greenroom = cache(Path.read_bytes), version("greenroom")
    hashed = cache(lambda path: sha256(contents(path)).hexdigest())
    for condition in conditions:
        paths = _carried(condition, sweep.video)
        names = {os.path.realpath(path): CARRIED + name for name, path in paths.items()}
        scene = with_texts(dump_scene(condition.scene), _renamer(names, condition.files[0].parent))
        script = list(map(dump_event, condition.script))
        files = {name: contents(path) for name, path in paths.items()}
        shared = json.dumps([greenroom, sweep.seconds, scene | {"seed": 0}, script, list(map(hashed, paths.values()))])
        for seed in sweep.seeds or [condition.scene.seed]:
            yield Job(
                name=f"{condition.name}_seed-{seed}".removeprefix("_"),
                values=condition.values,
                seed=seed,
                seconds=sweep.seconds,
                scene=scene | {"seed": seed},
                script=script,
                files=files,
                video=sweep.video,
                greenroom=greenroom,
                inputs=sha256(f"{seed} {shared}".encode()).hexdigest(),
            )


def with_texts(data: Any, change: Callable[[str], str]) -> Any:
    match data:
        case str():
            return change(data)
        case dict():
            return {key: with_texts(value, change) for key, value in data.items()}
        case list():
            return [with_texts(each, change) for each in data]
    return data


def _carried(condition: Condition, video: Video | None) -> dict[str, Path]:
    """Files keep their places relative to each other, as a glTF file names its buffers and pictures so."""
    folder = condition.files[0].parent
    found = [path for path in condition.files if path.suffix.lower() not in (".toml", ".jsonl")]
    if video and video.voices:
        voices = [member.voice for member in condition.scene.cast if member.voice]
        found += [folder / (voice + ending) for voice in voices for ending in ("", ".json")]
    paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in found if path.is_file()))  # noqa: PTH100
    top = os.path.commonpath([path.parent for path in paths]) if paths else ""
    return {path.relative_to(top).as_posix(): path for path in paths}


def _renamer(names: Mapping[str, str], folder: Path) -> Callable[[str], str]:
    endings = tuple({Path(name).suffix for name in names.values()})
    return lambda text: names.get(os.path.realpath(folder / text), text) if text.endswith(endings) else text
