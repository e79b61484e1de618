"""Scripts: files of timed events, as JSON Lines, as BML or as a transcript."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_text
from greenroom.base.json_lines import parse_event_line
from greenroom.base.timing import speaking_seconds
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.bml_scripts import is_bml_script, scripted_blocks
from greenroom.content.protocol.events import Event, Say, awaited_id, characters_in, parse_event, targets_in
from greenroom.content.protocol.script_sounds import ScriptSounds
from greenroom.content.protocol.script_waits import check_waits
from greenroom.content.psychology.relationships import built_in_kinds
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.casting import Casting, cast_member
from greenroom.content.scenes.places import CAMERA
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.content.scenes.sets import load_set
from greenroom.content.transcripts.cues import LineError
from greenroom.content.transcripts.reading import ENDINGS, transcript_messages

_BREATH = 0.39
_COMMENTS = ("#", "//")
_TRANSCRIPT_SET = "green_room"


def is_transcript(path: Path) -> bool:
    return path.suffix.lower() in ENDINGS


def read_script(path: Path, scene: Scene | None = None, opened: list[Path] | None = None) -> list[tuple[int, Event]]:
    """Line numbers and events in order of time. An event with no `at` happens with the one above it."""
    numbered, time, sounds = [], 0.0, ScriptSounds(path.parent, opened)
    with _in_file(path):
        for number, message in _messages(path, scene):
            with _on_line(number):
                event = parse_event(sounds.put_into(message))
            if event.at is None:
                event = event.model_copy(update={"at": time})
            time = event.at or 0.0
            numbered.append((number, event))
    return sorted(numbered, key=lambda each: each[1].at or 0.0)


def load_script(path: Path, scene: Scene, opened: list[Path] | None = None) -> list[Event]:
    """The script's events, with every name checked against the scene. `opened` collects its sound files."""
    return _admitted(path, read_script(path, scene, opened), scene)


def stage_transcript(path: Path, opened: list[Path] | None = None) -> tuple[Scene, list[Event]]:
    """A scene for a transcript that has none: whoever speaks or is spoken to, as acquaintances."""
    numbered = read_script(path, None, opened)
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


def _are_in_turns(lines: list[Say]) -> bool:
    """If so, they should stay in turns when a voice takes longer over one. Subtitles keep their own timing."""
    return all(
        line.seconds is None and (line.at or 0) + speaking_seconds(line.text) + _BREATH <= (following.at or 0)
        for line, following in pairwise(lines)
    )


def _messages(path: Path, scene: Scene | None) -> Iterator[tuple[int, object]]:
    if is_bml_script(path):
        yield from scripted_blocks(path, scene)
        return
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    text = read_text(path, legacy=not is_json)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    lines = [(number, line) for number, line in lines if not line.lstrip().startswith(_COMMENTS)]
    if is_json or (lines and lines[0][1].lstrip().startswith("{")):
        for number, line in lines:
            with _on_line(number):
                message = parse_event_line(line)
            yield number, message
    else:
        cast = Roster(member.name for member in scene.cast) if scene else None
        yield from transcript_messages(text, path.suffix.lower(), cast, Vocabulary(scene.emotions if scene else None))


def _admitted(path: Path, numbered: list[tuple[int, Event]], scene: Scene) -> list[Event]:
    admission = Admission(scene, Vocabulary(scene.emotions), (member.name for member in scene.cast))
    events = []
    with _in_file(path):
        for number, event in numbered:
            with _on_line(number):
                leaves_later = event.type == "leave" and awaited_id(event) is not None
                events.append(admission.check(event) if leaves_later else admission.admit(event))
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
