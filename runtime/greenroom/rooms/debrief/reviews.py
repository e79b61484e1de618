"""A room's scene played through once, to make its recording and to see what everyone felt and did."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from greenroom.base.arrays import NOBODY
from greenroom.base.schema import display_name
from greenroom.base.timing import TICK, TICKS_PER_SECOND
from greenroom.content.psychology.actions import Action
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.rooms.debrief.played import PlayedScene
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import event_of
from greenroom.simulation.explaining import reports
from greenroom.simulation.explaining.action_reports import doing_of
from greenroom.simulation.explaining.causes import cause_of
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording

_AFTERMATH_TICKS = 2 * TICKS_PER_SECOND


class Deed(NamedTuple):
    """Something that one role did about another, such as going to comfort them."""

    role: str
    action: Action
    target: str


@dataclass(frozen=True, slots=True)
class Review:
    """A room's recording, what each role showed when, and what they did. A feeling behind a mask is not in it."""

    recording: Recording  # with snapshots, so that it seeks quickly
    timeline: list[dict[str, Any]]
    deeds: dict[Deed, float]  # the seconds at which each was first done
    causes: dict[str, list[str | None]]  # for each role and tick, whom its feeling is a response to

    def spans(self, role: str) -> list[dict[str, Any]]:
        return list(next(row["spans"] for row in self.timeline if row["role"] == role))

    def shown_by_tick(self, role: str) -> list[str]:
        shown = [NEUTRAL] * self.recording.ticks
        for span in self.spans(role):
            start, end = (round(span[edge] * TICKS_PER_SECOND) for edge in ("from", "to"))
            shown[start:end] = [span["emotion"]] * (end - start)
        return shown


def commonest(shown: list[str]) -> list[tuple[str, float]]:
    """Emotions with their seconds, the longest first. Neutral is left out."""
    return [(each, ticks / TICKS_PER_SECOND) for each, ticks in Counter(shown).most_common() if each != NEUTRAL]


def review(played: PlayedScene) -> Review:
    """It plays the whole scene, at about 0.6 ms a tick, so run it in another process."""
    first, *later = played.stagings
    recording = Recording(scenes.on_stage(played.scenario, first, played.scene), played.ticks)
    for staging in later:
        recording.edits.setdefault(staging.tick, []).append(scenes.on_stage(played.scenario, staging, played.scene))
    for line in played.lines:
        present = next(each for each in reversed(played.stagings) if each.tick < line.tick).looks
        recording.events.setdefault(line.tick, []).append(event_of(line, present))
    playback = Playback(recording)
    spans: dict[str, list[dict[str, Any]]] = {role: [] for role in played.scenario.cards}
    deeds: dict[Deed, float] = {}
    causes: dict[str, list[str | None]] = {role: [] for role in spans}
    last_sound = 0
    while playback.ticks < max(played.ticks, last_sound + _AFTERMATH_TICKS):
        playback.step(TICK)
        if not playback.is_quiet:
            last_sound = playback.ticks
        for each in causes.values():
            each.append(None)
        for role, number in playback.model.index.items():
            if (cause := playback.report(partial(cause_of, number=number))) != NOBODY:
                causes[role][-1] = playback.model.names[cause]
            emotion, intensity = playback.report(partial(reports.shown_by, character=number))
            _extend(spans[role], playback.ticks, emotion, playback.model.vocabulary.family(emotion), intensity)
            if doing := playback.report(partial(doing_of, character=number)):
                deeds.setdefault(Deed(role, doing.action, doing.target), playback.ticks / TICKS_PER_SECOND)
    recording.ticks, recording.snapshots = playback.ticks, playback.snapshots
    timeline = [{"role": role, "name": display_name(role), "spans": spans[role]} for role in spans]
    return Review(recording, timeline, deeds, causes)


def _extend(spans: list[dict[str, Any]], tick: int, emotion: str, family: str, intensity: float) -> None:
    """A span has the highest intensity that was reached in it."""
    if emotion == "neutral":
        return
    start, end = (tick - 1) / TICKS_PER_SECOND, tick / TICKS_PER_SECOND
    if not spans or (spans[-1]["emotion"], spans[-1]["to"]) != (emotion, start):
        spans.append({"from": start, "emotion": emotion, "family": family, "intensity": 0.0})
    spans[-1] |= {"to": end, "intensity": max(spans[-1]["intensity"], round(intensity, 2))}
