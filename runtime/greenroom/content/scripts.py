"""Scripts: files of timed events."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from greenroom.content.admission import Admission
from greenroom.content.errors import GreenroomError
from greenroom.content.events import Event, parse_event
from greenroom.content.files import read_text
from greenroom.content.json_lines import parse_json_line
from greenroom.content.scene import Scene
from greenroom.content.vocabulary import Vocabulary


def read_script(path: Path) -> list[tuple[int, Event]]:
    """Line numbers and events in order of time. An event with no `at` happens with the one above it."""
    numbered, time = [], 0.0
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith(("#", "//")):
            continue
        with _on_line(path, number):
            event = parse_event(parse_json_line(line))
        if event.at is None:
            event = event.model_copy(update={"at": time})
        time = event.at or 0.0
        numbered.append((number, event))
    return sorted(numbered, key=lambda each: each[1].at or 0.0)


def load_script(path: Path, scene: Scene) -> list[Event]:
    """The script's events, with every name checked against the scene."""
    admission = Admission(scene, Vocabulary(scene.emotions), (member.name for member in scene.cast))
    events = []
    for number, event in read_script(path):
        with _on_line(path, number):
            events.append(admission.admit(event))
    return events


@contextmanager
def _on_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except GreenroomError as error:
        raise GreenroomError(f"{path}, line {number}: {error}") from None
