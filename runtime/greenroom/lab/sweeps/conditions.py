"""One scene for each combination of a sweep's values. All are checked before any runs."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.schema import FieldError, at_field, fold, validate
from greenroom.base.toml_files import load_toml, located_in, read_toml
from greenroom.content.protocol.events import Event
from greenroom.content.protocol.scripts import scene_and_script
from greenroom.content.scenes.camera_names import camera_name
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.scene_files import LoadedScene, SceneFile, load_scene, resolve_scene, scene_path
from greenroom.content.transcripts.reading import is_transcript
from greenroom.formats.motion.files import load_captures
from greenroom.lab.sweeps.sweep_file import SweepFile
from greenroom.lab.sweeps.varied_events import EVENTS, varied_script
from greenroom.stage.sources import Source

_LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class Condition:
    """One combination of a sweep's varied values, with the scene and script that it gives."""

    name: str  # Safe in a file name on any system. It depends on the values alone, so a sweep can grow.
    values: Mapping[str, str]  # by varied key, as a table shows them
    scene: Scene
    script: list[Event]
    files: list[Path]  # all that were read


def read_sweep(path: Path) -> tuple[SweepFile, list[Condition]]:
    sweep = load_toml(path, SweepFile)
    with located_in(path):
        scene = at_field(("scene",), _scene_file, sweep.scene, path.parent)
        conditions = list(_conditions(sweep, scene))
    clashes = [name for name, count in Counter(each.name for each in conditions).items() if count > 1]
    if clashes:
        raise GreenroomError(f"{path}: vary: two conditions would both be named {clashes[0]}; drop one of the values")
    return sweep, conditions


def describe_sweep(path: Path) -> str:
    sweep, conditions = read_sweep(path)
    runs = len(conditions) * len(sweep.seeds or [0])
    return f"ok, a sweep of {runs} run{'s' * (runs > 1)}{' with videos' * bool(sweep.video)}"


def _scene_file(name: str, folder: Path) -> Path:
    beside = folder / name.replace("\\", "/")
    path = scene_path(beside if beside.exists() or beside.suffix else name)
    if is_transcript(path):
        raise GreenroomError(f"{name} is a transcript, which has no settings to vary; name it as a scene's `script`")
    with located_in(path):  # Its own faults are best told with its own line numbers.
        load_captures(load_scene(path).scene.clips)
    return path


def _conditions(sweep: SweepFile, path: Path) -> Iterator[Condition]:
    authored = read_toml(path)
    for chosen in product(*sweep.vary.values()):
        values = dict(zip(sweep.vary, map(shown_value, chosen), strict=True))
        written, files = deepcopy(authored), [path]
        for key, value in zip(sweep.vary, chosen, strict=True):
            at_field(("vary", key), _assign, written, key, value)
        changes = written.pop(EVENTS, None)
        try:
            loaded = resolve_scene(validate(SceneFile, written), path.parent, files)
            load_captures(loaded.scene.clips)
            scene, script = _with_script(loaded, changes, files)
        except GreenroomError as error:
            given = ", ".join(f"{key} = {quote(value)}" for key, value in zip(sweep.vary, chosen, strict=True))
            raise FieldError(("vary",), f"with {given}: {error}") if given else error from None
        files += filter(None, [loaded.script])
        if sweep.video and sweep.video.camera:
            at_field(("video", "camera"), camera_name, sweep.video.camera, Source(scene, script, None, []).names)
        yield Condition(_name(values), values, scene, script, files)


def _with_script(loaded: LoadedScene, changes: Any, files: list[Path]) -> tuple[Scene, list[Event]]:
    if changes is not None:
        return loaded.scene, varied_script(loaded.script, loaded.scene, changes, files)
    return scene_and_script(loaded.script, loaded.scene, files) if loaded.script else (loaded.scene, [])


def _assign(table: Any, key: str, value: Any) -> None:
    """Set `a.b.0.c` in nested tables and lists, making the tables that are missing."""
    steps = [quoted or plain.strip() for quoted, plain in re.findall(r"""["']([^"']+)["']|([^.\[\]]+)""", key)]
    if not steps:
        raise GreenroomError("names no setting; write a scene's key, such as relationships.dave.lisa.kind")
    if steps[0] == "cast" and len(steps) > 2 and fold(steps[1]) not in map(fold, table.get("cast", ())):
        raise unknown("character", steps[1], table.get("cast", ()))
    for depth, step in enumerate(steps, 1):
        place: str | int
        if isinstance(table, dict):
            place = next((each for each in table if fold(each) == fold(step)), step)
            table.setdefault(place, {})
        elif isinstance(table, list) and step.isdecimal() and int(step) < len(table):
            place = int(step)
        else:
            raise GreenroomError(f"the scene's {'.'.join(steps[: depth - 1])} has no {quote(step)} in it")
        if depth == len(steps):
            table[place] = deepcopy(value)
        table = table[place]


def shown_value(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _name(values: Mapping[str, str]) -> str:
    """Such as kind-friend_gaze-random. A name that lost something on the way ends with a hash."""
    full = "_".join(f"{key.rsplit('.', 1)[-1].strip()}-{value}" for key, value in values.items())
    safe = re.sub(r"[^a-z0-9_.-]+", "-", full.lower()).strip("-.")[:_LONGEST_NAME]
    return safe if safe == full else f"{safe}-{sha256(full.encode()).hexdigest()[:6]}"
