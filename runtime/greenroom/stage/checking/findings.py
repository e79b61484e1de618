"""What `check` says of the kinds of file that can be judged alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.content.protocol.events import Event, Join
from greenroom.content.protocol.happenings import TypoWarnings
from greenroom.content.scenes.scene import Scene
from greenroom.content.transcripts.report import list_not_acted
from greenroom.simulation.explaining import relationship_review
from greenroom.simulation.model import compile_scene
from greenroom.stage.bml.review import block_warnings
from greenroom.stage.checking.shown_words import shown_words
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.recordings.playback import blemishes
from greenroom.stage.recordings.recording import read_recording
from greenroom.stage.sources import Source


@dataclass(frozen=True, slots=True)
class Finding:
    """What `greenroom check` found in one file: a fault, or else a summary, a description and any warnings."""

    path: Path
    summary: str = ""
    sentences: Sequence[str] = ()
    warnings: Sequence[str] = ()
    fault: str | None = None
    words: Sequence[str] = ()  # its names and lines, for whoever knows the fonts


def of_scene(path: Path) -> Finding:
    return of_loaded_scene(path, *read_scene_and_script(path))


def of_bare_transcript(path: Path) -> Finding:
    from greenroom.stage.drafting.drafts import Drafter

    draft = Drafter(path).draft()
    finding = of_loaded_scene(path, draft.scene, draft.events)
    more = f"These are guesses. `{command_line('draft', path, '-o', 'DIR')}` writes them with their reasons, to edit."
    not_acted = list_not_acted(draft.script.not_understood)
    return replace(finding, sentences=[*not_acted, *draft.casting, *finding.sentences, more])


def of_loaded_scene(path: Path, scene: Scene, script: list[Event]) -> Finding:
    summary = f"ok, a scene with {counted(scene.everyone(), 'character')} and {counted(script, 'scripted event')}"
    names = [member.name for member in scene.cast] + [each.character for each in script if isinstance(each, Join)]
    words = shown_words(Source(scene, script, None, [path]))
    warnings, typos = relationship_review.warnings(compile_scene(scene)), TypoWarnings()
    warnings += [warning for event in script for warning in typos.warnings(event, scene, names)]
    warnings += block_warnings(scene, script)
    return Finding(path, summary, list(relationship_review.describe(scene)), warnings, words=words)


def of_motion(path: Path) -> Finding:
    from greenroom.formats.motion.report import describe

    report = describe(path)
    return Finding(path, report.summary, report.sentences)


def of_model(path: Path) -> Finding:
    from greenroom.stage.checking.model_files import describe_model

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
