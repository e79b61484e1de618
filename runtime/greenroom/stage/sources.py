"""Opening a scene or a recording, for commands that take either."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import validate
from greenroom.content.protocol.events import Event, Join
from greenroom.content.scenes.scene import Scene, Settings
from greenroom.content.scenes.scene_files import scene_path
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording, is_recording, read_recording
from greenroom.stage.recordings.variation import read_variation


@dataclass(frozen=True, slots=True)
class Source:
    """A scene with its script, or a recording, opened and ready to run."""

    scene: Scene
    script: list[Event]
    recording: Recording | None
    files: list[Path]  # All that were read, starting with the scene or the recording.

    @property
    def names(self) -> list[str]:
        """Everyone who is ever on stage."""
        return everyone_in(self.recording) if self.recording else names_in([self.scene], self.script)

    def start(self) -> Performance | Playback:
        return Playback(self.recording) if self.recording else Performance.of(self.scene, self.script)


def open_source(
    name: str,
    script: Path | None = None,
    seed: int | None = None,
    varied: str | None = None,
    close_gaps: bool = False,
    part: str | None = None,
) -> Source:
    """`varied` names a scene whose relationships and base emotions to use."""
    files: list[Path] = []
    if is_recording(Path(name)):
        if script is not None:
            raise GreenroomError(f"--script: {name} is a recording, which holds its own events; leave the script out")
        if close_gaps:
            raise GreenroomError(f"--close-gaps: {name} is a recording, whose times are fixed; leave the option out")
        if part is not None:
            raise GreenroomError(f"--part: {name} is a recording, which has no acts; leave the option out")
        recording = open_recording(Path(name), seed, varied)
        return Source(recording.scene, [], recording, [Path(name), *([scene_path(varied)] if varied else [])])
    scene, events = read_scene_and_script(name, script, seed, files, close_gaps, part)
    if varied:
        files.append(scene_path(varied))
        variation = read_variation(files[-1], scene, names_in([], events, unseen=True))
        scene, events = variation.scene(scene), variation.events(events)
    return Source(scene, events, None, files)


def open_recording(path: Path, seed: int | None = None, varied: str | None = None) -> Recording:
    recording = read_recording(path)
    if seed is not None:
        reseeded = {"seed": validate(Settings, {"seed": seed}).seed}
        recording = _rewritten(recording, lambda scene: scene.model_copy(update=reseeded))
    if varied:
        variation = read_variation(scene_path(varied), recording.scene, everyone_in(recording, unseen=True))
        recording = _rewritten(recording, variation.scene)
        recording.events = {tick: variation.events(events) for tick, events in recording.events.items()}
    return recording


def _rewritten(recording: Recording, change: Callable[[Scene], Scene]) -> Recording:
    """Its snapshots are of another performance, and are dropped."""
    edits = {tick: list(map(change, scenes)) for tick, scenes in recording.edits.items()}
    return replace(recording, scene=change(recording.scene), edits=edits, snapshots={})


def everyone_in(recording: Recording, unseen: bool = False) -> list[str]:
    scenes = chain([recording.scene], *recording.edits.values())
    return names_in(scenes, chain.from_iterable(recording.events.values()), unseen)


def names_in(scenes: Iterable[Scene], events: Iterable[Event], unseen: bool = False) -> list[str]:
    """Those whom a camera or an export may name, which leaves out the unseen unless they are asked for."""
    members = [member.name for scene in scenes for member in scene.cast if unseen or not member.unseen]
    joiners = [event.character for event in events if isinstance(event, Join) and (unseen or not event.unseen)]
    return list(dict.fromkeys(members + joiners))
