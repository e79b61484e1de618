"""Scripts: files of timed events, as JSON Lines, as BML or as a transcript."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_text
from greenroom.base.json_lines import parse_event_line
from greenroom.base.schema import fold
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.bml_scripts import is_bml_script, scripted_blocks
from greenroom.content.protocol.events import Event, awaited_ids, parse_event
from greenroom.content.protocol.script_sounds import ScriptSounds
from greenroom.content.protocol.script_waits import check_waits
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.content.transcripts import report
from greenroom.content.transcripts.cues import LineError, Transcript
from greenroom.content.transcripts.reading import (
    JSON_ENDINGS,
    PACKED_ENDINGS,
    holds_json_chat,
    is_transcript,
    read_transcript,
    transcript_messages,
)

if TYPE_CHECKING:
    from greenroom.content.transcripts.directions.script import DirectedScript

log = logging.getLogger("greenroom")

Edit = Callable[[object], object]  # It changes an event as it was written, before it is checked.

_EVENT_LINE = re.compile(r"^[^\S\n]*+(?!#|//)(\S).*", re.MULTILINE)  # neither blank nor a comment


def read_script(
    path: Path,
    scene: Scene | None = None,
    opened: list[Path] | None = None,
    close_gaps: bool = False,
    edit: Edit | None = None,
) -> list[tuple[int, Event]]:
    """Line numbers and events in order of time. An event with no `at` happens with the one above it."""
    numbered, sounds = [], ScriptSounds(path.parent, opened)
    with _in_file(path):
        for number, message in _messages(path, scene, close_gaps):
            with _on_line(number):
                numbered.append((number, parse_event(sounds.put_into(edit(message) if edit else message))))
    return _in_order(numbered)


def load_script(
    path: Path, scene: Scene, opened: list[Path] | None = None, close_gaps: bool = False, edit: Edit | None = None
) -> list[Event]:
    """The script's events, with every name checked against the scene. `opened` collects its sound files."""
    return _admitted(path, read_script(path, scene, opened, close_gaps, edit), scene)


def scene_and_script(
    path: Path, scene: Scene, opened: list[Path] | None = None, close_gaps: bool = False
) -> tuple[Scene, list[Event]]:
    """As `load_script`, but under natural staging a transcript's directions are acted. They say who is there."""
    if directed := _directed(path, scene, close_gaps):
        transcript, script = directed
        if any(each.reason for each in script.messages):
            return script.scene, directed_events(path, transcript, script, close_gaps)
        _warn_once(path, tuple(report.count_not_acted(path, script.not_understood)))
    return scene, load_script(path, scene, opened, close_gaps)


def _directed(path: Path, scene: Scene, close_gaps: bool = False) -> "tuple[Transcript, DirectedScript] | None":
    if (
        scene.staging != "natural"
        or is_bml_script(path)
        or (path.suffix.lower() in JSON_ENDINGS and not is_transcript(path))
    ):
        return None
    with _in_file(path):
        found = _transcript_or_text(path, scene)
    if not isinstance(found, Transcript) or not (found.directions or found.skipped or scene.offstage):
        return None
    from greenroom.content.transcripts.directions.script import directed_script  # It has many patterns to compile.

    return found, directed_script(found, scene, close_gaps)


def bare_transcript(path: Path) -> Transcript:
    """One with no scene, so that it decides who is there."""
    with _in_file(path):
        found = _transcript_or_text(path, None)
    if not isinstance(found, Transcript):
        raise GreenroomError(f"{path}: is a script of events, not a conversation; give it to a scene with --script")
    return found


def directed_events(
    path: Path, transcript: Transcript, script: "DirectedScript", close_gaps: bool = False
) -> list[Event]:
    """The transcript's lines and directions as events."""
    with _in_file(path):
        numbered = []
        for each in script.messages:
            with _on_line(each.line):
                numbered.append((each.line, parse_event(each.message)))
    _warn_once(path, tuple(report.warnings(transcript, keeps_times=not close_gaps)))
    _warn_once(path, tuple(report.count_not_acted(path, script.not_understood)))
    return _admitted(path, _in_order(numbered), script.scene)


def _in_order(numbered: list[tuple[int, Event]]) -> list[tuple[int, Event]]:
    timed, time = [], 0.0
    for number, event in numbered:
        time = time if event.at is None else event.at
        timed.append((number, event.model_copy(update={"at": time}) if event.at is None else event))
    return sorted(timed, key=lambda each: each[1].at or 0.0)


def describe_transcript(path: Path, scene: Scene | None) -> list[str]:
    """How a script was read, if it is a transcript."""
    with _in_file(path):
        found = None if is_bml_script(path) else _transcript_or_text(path, scene)
    if not isinstance(found, Transcript):
        return []
    directed = _directed(path, scene) if scene else None
    return report.describe(found) + report.list_not_acted(directed[1].not_understood if directed else [])


def _messages(path: Path, scene: Scene | None, close_gaps: bool) -> Iterator[tuple[int, object]]:
    found = None if is_bml_script(path) else _transcript_or_text(path, scene)
    if isinstance(found, Transcript):
        yield from transcript_messages(found, close_gaps)
        _warn_once(path, tuple(report.warnings(found, keeps_times=not close_gaps)))
    elif close_gaps:
        raise GreenroomError(f"--close-gaps: {path} is a script of events, not a transcript; change its times instead")
    elif found is None:
        yield from scripted_blocks(path, scene)
    else:
        number, place = 1, 0
        for line in _EVENT_LINE.finditer(found):
            number, place = number + found.count("\n", place, line.start()), line.start()
            with _on_line(number):
                message = parse_event_line(line[0])
            yield number, message


def _transcript_or_text(path: Path, scene: Scene | None) -> Transcript | str:
    """The text, if it is a script of events."""
    ending, text = path.suffix.lower(), None
    if ending not in PACKED_ENDINGS:
        text = read_text(path, legacy=ending not in JSON_ENDINGS)
        first = _EVENT_LINE.search(text)
        if (ending in JSON_ENDINGS or (first and first[1] == "{")) and not holds_json_chat(text):
            return text
    cast = Roster(member.name for member in scene.everyone()) if scene else None
    is_acted = scene is None or scene.staging == "natural"
    return read_transcript(path, cast, Vocabulary(scene.emotions if scene else None), text, is_acted)


@lru_cache(maxsize=64)
def _warn_once(path: Path, warnings: tuple[str, ...]) -> None:
    """One command may read a file several times."""
    for warning in warnings:
        log.warning("%s%s", path, warning)


def _admitted(path: Path, numbered: list[tuple[int, Event]], scene: Scene) -> list[Event]:
    admission = Admission(scene, Vocabulary(scene.emotions), (member.name for member in scene.cast))
    events, leaving = [], dict[str, Event]()  # Someone whose leave waits may be named until their place is needed.
    with _in_file(path):
        for number, event in numbered:
            with _on_line(number):
                if event.type == "join":
                    for name in list(leaving) if len(admission.present) >= limits.CAST else [fold(event.character)]:
                        if name in leaving and name in admission.present:
                            admission.admit(leaving[name])
                        leaving.pop(name, None)
                if event.type == "leave" and awaited_ids(event):
                    leaving[fold(event.character)] = event
                    events.append(admission.check(event))
                else:
                    events.append(admission.admit(event))
        check_waits(numbered)
    return events


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except GreenroomError as error:
        raise LineError(number, str(error)) from None


@contextmanager
def _in_file(path: Path) -> Iterator[None]:
    try:
        yield
    except LineError as error:
        raise GreenroomError(f"{path}, {error}") from None
