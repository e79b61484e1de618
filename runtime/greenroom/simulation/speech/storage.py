"""The lines that are being spoken, as plain JSON data, and back."""

from collections import deque
from dataclasses import fields
from typing import Any

from greenroom.base.schema import validate
from greenroom.content.animation.faces import faces
from greenroom.content.protocol.events import Say, dump_with_id
from greenroom.content.protocol.sounds import from_base64, to_base64
from greenroom.simulation.speech.lines import Line, Lines
from greenroom.simulation.speech.pieces import Pieces, PlacedSound


def dump(lines: Lines, with_sound: bool) -> dict[str, Any]:
    return {
        "speaking": [_dump_line(line, with_sound) for line in lines.speaking.values()],
        "floor_free_at": lines.floor_free_at,
    }


def load(data: dict[str, Any]) -> Lines:
    lines = Lines(floor_free_at=int(data["floor_free_at"]))
    for say, began, ends, *more in data["speaking"]:
        line = lines.speaking[say["character"]] = Line(validate(Say, say), int(began), int(ends))
        if more:
            line.say = line.say.model_copy(update={"text": str(more[0]["text"])})
            line.pieces = _load_pieces(more[0])
    return lines


def _dump_line(line: Line, with_sound: bool) -> list[Any]:
    if (pieces := line.pieces) is None:
        return [dump_with_id(line.say), line.began, line.ends]
    plain = {each.name: getattr(pieces, each.name) for each in fields(pieces) if not each.name.startswith("sound")}
    # The lists are copied, as another thread may write this out while the line grows.
    stored = {name: value.copy() if isinstance(value, list) else value for name, value in plain.items()}
    stored["sounds"] = [
        [each.start, each.seconds, each.key, to_base64(each.sound) if with_sound and each.sound else None]
        for each in pieces.sounds
    ]
    # The text may be longer than an event's.
    return [dump_with_id(line.say) | {"text": ""}, line.began, line.ends, stored | {"text": line.say.text}]


def _load_pieces(data: dict[str, Any]) -> Pieces:
    if not {shape for _, shape in data["visemes"]} <= faces().visemes.keys():
        raise ValueError("a line has an unknown viseme")
    sounds = deque(
        PlacedSound(float(start), float(seconds), str(key), None if wav is None else from_base64(wav))
        for start, seconds, key, wav in data["sounds"]
    )
    return Pieces(
        is_open=bool(data["is_open"]),
        has_voice=bool(data["has_voice"]),
        filled=float(data["filled"]),
        visemes=[(float(start), shape) for start, shape in data["visemes"]],
        stresses=list(map(float, data["stresses"])),
        word_times=list(map(float, data["word_times"])),
        settled=float(data["settled"]),
        sounds=sounds,
        sound_bytes=sum(len(each.sound.wav) for each in sounds if each.sound),
    )
