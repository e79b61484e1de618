"""What `check` says of the kinds of file that can be judged alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from greenroom.content.errors import GreenroomError
from greenroom.content.events import Join
from greenroom.content.happenings import Slips
from greenroom.simulation import review
from greenroom.simulation.model import compile_scene
from greenroom.stage.performance import read_production
from greenroom.stage.playback import blemishes
from greenroom.stage.recording import read_recording
from greenroom.stage.shown_words import shown_words
from greenroom.stage.sources import Source


@dataclass(frozen=True, slots=True)
class Finding:
    path: Path
    summary: str = ""
    sentences: Sequence[str] = ()
    warnings: Sequence[str] = ()
    fault: str | None = None
    words: Sequence[str] = ()  # its names and lines, for whoever knows the fonts


def of_scene(path: Path) -> Finding:
    scene, script = read_production(path)
    summary = f"ok, a scene with {counted(scene.cast, 'character')} and {counted(script, 'scripted event')}"
    names = [member.name for member in scene.cast] + [each.character for each in script if isinstance(each, Join)]
    words = shown_words(Source(scene, script, None, [path]))
    warnings, slips = review.warnings(compile_scene(scene)), Slips()
    warnings += [warning for event in script for warning in slips.warnings(event, scene, names)]
    return Finding(path, summary, list(review.describe(scene)), warnings, words=words)


def of_motion(path: Path) -> Finding:
    from greenroom.formats.motion.report import describe

    report = describe(path)
    return Finding(path, report.summary, report.sentences)


def of_model(path: Path) -> Finding:
    from greenroom.stage.model_files import describe_model

    return Finding(path, *describe_model(path))


def of_recording(path: Path) -> Finding:
    recording = read_recording(path)
    try:
        warnings = blemishes(recording)
    except GreenroomError as error:
        raise GreenroomError(f"{path}: {error}") from None
    if recording.torn:
        warnings.append("its last line is cut short, as after a crash; everything before that plays")
    events = [event for events in recording.events.values() for event in events]
    contents = f"{counted(recording.scene.cast, 'character')} and {counted(events, 'event')}"
    words = shown_words(Source(recording.scene, [], recording, [path]))
    return Finding(path, f"ok, a recording of {recording.duration:g} s with {contents}", warnings=warnings, words=words)


def counted(things: Sequence[object], noun: str) -> str:
    return f"{len(things)} {noun}{'' if len(things) == 1 else 's'}"
