"""One run as plain data, with every file that it needs, so that a worker needs no shared folder."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from greenroom.content.protocol.events import dump_with_id
from greenroom.lab.sweeps.conditions import Condition
from greenroom.lab.sweeps.job_files import Packer
from greenroom.lab.sweeps.sweep_file import SweepFile, Video
from greenroom.simulation.snapshot import dump_scene


@dataclass(frozen=True, slots=True)
class Job:
    """One run of a sweep, which is a condition with a seed, as plain data that can be sent to a worker."""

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
    packer, greenroom = Packer(bool(sweep.video and sweep.video.voices)), version("greenroom")
    for condition in conditions:
        scene, files = packer.pack(dump_scene(condition.scene), condition.files[0].parent)
        script = list(map(dump_with_id, condition.script))
        shared = json.dumps([greenroom, sweep.seconds, scene | {"seed": 0}, script])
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
