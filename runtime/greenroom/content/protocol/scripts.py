"""Scripts: files of timed events, as JSON Lines, as BML or as a transcript."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_text
from greenroom.base.json_lines import parse_event_line
from greenroom.base.schema import fold
from greenroom.base.timing import speaking_seconds
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.bml_scripts import is_bml_script, scripted_blocks
from greenroom.content.protocol.events import Event, Say, awaited_ids, characters_in, parse_event, targets_in
from greenroom.content.protocol.script_sounds import ScriptSounds
from greenroom.content.protocol.script_waits import check_waits
from greenroom.content.psychology.relationships import built_in_kinds
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.casting import Casting, cast_member
from greenroom.content.scenes.places import CAMERA
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.content.scenes.sets import load_set
from greenroom.content.transcripts import report
from greenroom.content.transcripts.cues import LineError, Transcript
from greenroom.content.transcripts.directions.script import directed_script
from greenroom.content.transcripts.reading import (
    JSON_ENDINGS,
    PACKED_ENDINGS,
    holds_json_chat,
    read_transcript,
    transcript_messages,
)

log = logging.getLogger("greenroom")

_BREATH = 0.39
_EVENT_LINE = re.compile(r"^[^\S\n]*+(?!#|//)(\S).*", re.MULTILINE)  # neither blank nor a comment
_TRANSCRIPT_SET = "green_room"


def read_script(
    path: Path, scene: Scene | None = None, opened: list[Path] | None = None, close_gaps: bool = False
) -> list[tuple[int, Event]]:
    """Line numbers and events in order of time. An event with no `at` happens with the one above it."""
    numbered, time, sounds = [], 0.0, ScriptSounds(path.parent, opened)
    with _in_file(path):
        for number, message in _messages(path, scene, close_gaps):
            with _on_line(number):
                event = parse_event(sounds.put_into(message))
            if event.at is None:
                event = event.model_copy(update={"at": time})
            time = event.at or 0.0
            numbered.append((number, event))
    return sorted(numbered, key=lambda each: each[1].at or 0.0)


def load_script(path: Path, scene: Scene, opened: list[Path] | None = None, close_gaps: bool = False) -> list[Event]:
    """The script's events, with every name checked against the scene. `opened` collects its sound files."""
    return _admitted(path, read_script(path, scene, opened, close_gaps), scene)


def stage_transcript(
    path: Path, opened: list[Path] | None = None, close_gaps: bool = False
) -> tuple[Scene, list[Event]]:
    """A scene for a transcript that has none: whoever speaks or is spoken to, as acquaintances."""
    numbered = read_script(path, None, opened, close_gaps)
    roster, cast, vocabulary = Roster([]), [], Vocabulary()
    places = [*load_set(_TRANSCRIPT_SET).places, CAMERA]
    for number, event in numbered:
        targets = [name for name in targets_in(event).values() if spelling(name) not in places]
        for name in (*characters_in(event), *targets):
            if name not in roster:
                if len(roster) == limits.CAST:
                    raise GreenroomError(f"{path}, line {number}: has more than the limit of {limits.CAST} speakers")
                roster.add(name)
                cast.append(cast_member(name, Casting(), None, vocabulary))
    if not cast:
        raise GreenroomError(f'{path}: nobody speaks in it; write each line as "Name: what they say"')
    scene = Scene(
        set=_TRANSCRIPT_SET,
        staging="natural",
        cast=tuple(cast),
        kinds=built_in_kinds(),
        default_relationship="acquaintance",
        take_turns=_are_in_turns([event for _, event in numbered if isinstance(event, Say)]),
    )
    return scene, _admitted(path, numbered, scene)


def directed_events(
    path: Path, transcript: Transcript, scene: Scene, close_gaps: bool = False
) -> tuple[Scene, list[Event]]:
    """The transcript's lines and directions as events, and the scene as they begin."""
    with _in_file(path):
        script, numbered = directed_script(transcript, scene, close_gaps), []
        for each in script.messages:
            with _on_line(each.line):
                numbered.append((each.line, parse_event(each.message)))
    _warn_once(path, tuple(report.warnings(transcript, keeps_times=not close_gaps)))
    return script.scene, _admitted(path, sorted(numbered, key=lambda each: each[1].at or 0.0), script.scene)


def _are_in_turns(lines: list[Say]) -> bool:
    """If so, they should stay in turns when a voice takes longer over one. Subtitles keep their own timing."""
    return all(
        line.seconds is None and (line.at or 0) + speaking_seconds(line.text) + _BREATH <= (following.at or 0)
        for line, following in pairwise(lines)
    )


def describe_transcript(path: Path, scene: Scene | None) -> list[str]:
    """How a script was read, if it is a transcript."""
    with _in_file(path):
        found = None if is_bml_script(path) else _transcript_or_text(path, scene)
    return report.describe(found) if isinstance(found, Transcript) else []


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
    cast = Roster(member.name for member in scene.cast) if scene else None
    return read_transcript(path, cast, Vocabulary(scene.emotions if scene else None), text)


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
