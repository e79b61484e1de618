"""Reading a scene together with its script."""

from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import validate
from greenroom.base.toml_files import as_table, located_in
from greenroom.content.protocol.events import Event
from greenroom.content.protocol.scripts import scene_and_script
from greenroom.content.scenes.scene import Scene, Settings
from greenroom.content.scenes.scene_files import SceneFile, load_scene, resolve_scene, scene_path
from greenroom.content.transcripts.reading import is_transcript
from greenroom.formats.motion.files import load_captures


def read_scene_and_script(
    scene: str | Path | Mapping[str, Any],
    script: str | Path | None = None,
    seed: int | None = None,
    opened: list[Path] | None = None,
    close_gaps: bool = False,
    part: str | None = None,
) -> tuple[Scene, list[Event]]:
    """A scene and its script, or a transcript that makes both.

    `script` and `seed` replace the scene's own; `opened` collects the files read. `close_gaps` drops a
    transcript's written times, and `part` names one act or scene of it.
    """
    opened = [] if opened is None else opened
    script_path = None if script is None else Path(script)
    if part is not None and (isinstance(scene, Mapping) or not is_transcript(scene_path(scene))):
        raise GreenroomError("--part: is for a play or a screenplay, and this is a scene; leave the option out")
    if isinstance(scene, Mapping):
        loaded = resolve_scene(validate(SceneFile, as_table(scene)), Path(), opened)
        load_captures(loaded.scene.clips)
        resolved, events, script_path = loaded.scene, list[Event](), script_path or loaded.script
    elif is_transcript(path := scene_path(scene)):
        from greenroom.stage.drafting.drafts import Drafter  # It has many patterns, which a scene does not wait for.

        opened.append(path)
        draft = Drafter(path, close_gaps and script_path is None).draft(part)
        resolved, events = draft.scene, draft.events
        if script_path is not None:  # The entrances were in the script that it replaces.
            resolved = resolved.model_copy(update={"cast": resolved.everyone()[: limits.CAST]})
    else:
        loaded = load_scene(path, opened)
        with located_in(path):
            load_captures(loaded.scene.clips)  # Their faults are the scene's, and a running stage must not meet them.
        resolved, events, script_path = loaded.scene, [], script_path or loaded.script
    if seed is not None:
        seed = int(seed) if isinstance(seed, Integral) else seed  # NumPy's integers too.
        resolved = resolved.model_copy(update={"seed": validate(Settings, {"seed": seed}).seed})
    if script_path is not None:
        opened.append(script_path)
        resolved, events = scene_and_script(script_path, resolved, opened, close_gaps)
    return resolved, events
