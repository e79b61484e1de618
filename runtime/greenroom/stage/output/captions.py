"""The lines spoken in a stretch of a recording, and their captions as WebVTT."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, field

from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.sounds import Sound
from greenroom.content.scenes.scene import Member
from greenroom.simulation.speech.lines import Line
from greenroom.stage.recordings.playback import Playback


@dataclass(slots=True)
class Spoken:
    """A line that was spoken in a recording, with its speaker and the tick at which it stopped."""

    speaker: Member
    line: Line
    until: int  # The tick at which it ended or was cut off.
    sounds: dict[float, Sound] = field(default_factory=dict)  # by the stage's time at which each starts

    @property
    def began(self) -> float:
        return self.line.began / TICKS_PER_SECOND

    @property
    def ended(self) -> float:
        return self.until / TICKS_PER_SECOND


@dataclass(frozen=True, slots=True)
class Caption:
    """One cue of a WebVTT file."""

    speaker: str
    text: str
    start: float  # stage seconds
    end: float


def spoken_lines(playback: Playback, start: float, seconds: float) -> list[Spoken]:
    """In the order that they began, which may be before `start`."""
    found: dict[Line, Spoken] = {}

    def listen(_: object = None) -> None:
        simulation = playback.simulation
        for name, line in simulation.lines.speaking.items():
            speaker = simulation.model.scene.cast[simulation.model.index[name]]
            spoken = found.setdefault(line, Spoken(speaker, line, 0))
            spoken.until = simulation.ticks + 1
        for heard in playback.sound().lines:  # A line forgets each piece soon after it has played.
            found[simulation.lines.speaking[heard.character]].sounds.update(heard.pieces)

    playback.seek(start)
    listen()
    playback.listeners.append(listen)
    playback.step(seconds)
    playback.listeners.remove(listen)
    return sorted(found.values(), key=lambda each: each.line.began)


def webvtt(captions: Iterable[Caption], start: float, seconds: float) -> str:
    """Times count from `start`."""
    blocks = ["WEBVTT"]
    for each in captions:
        began, ended = (round(1000 * min(max(time - start, 0), seconds)) for time in (each.start, each.end))
        text = _escaped(each.text)
        if text and ended > began:
            blocks.append(f"{_stamp(began)} --> {_stamp(ended)}\n<v {_escaped(each.speaker)}>{text}")
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    """On one line, because a blank one would end the cue."""
    return html.escape(" ".join(text.split()), quote=False)


def _stamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
