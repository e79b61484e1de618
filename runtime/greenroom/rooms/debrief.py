"""Looking back at a room: its recording, made from the stored lines, and what it shows."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Name, Schema, display_name
from greenroom.base.timing import TICK, TICKS_PER_SECOND
from greenroom.content.psychology.relationships import Relationship, kind_name
from greenroom.content.scenes.scenarios import Scenario
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.rooms.records import Line, Room, Staging
from greenroom.rooms.register import Register
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import event_of
from greenroom.simulation.explaining import reports
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording

_AFTERMATH_TICKS = 2 * TICKS_PER_SECOND


class Pair(Schema):
    """The kind of relationship that one role has to another."""

    role: Name
    to: Name
    kind: Name


class RelationshipChanges(Schema):
    """Other relationships for the same words: one kind between everyone, and then kinds for some pairs."""

    everyone: Name | None = None
    pairs: tuple[Pair, ...] = ()

    def vary(self, scene: Scene) -> Scene:
        if self.everyone:
            kind = kind_name(self.everyone, scene.kinds)
            scene = scene.model_copy(update={"relationships": {}, "default_relationship": kind})
        roster = Roster(member.name for member in scene.cast)
        for pair in self.pairs:
            role, to = roster.find(pair.role), roster.find(pair.to)
            if role == to:
                raise GreenroomError("A character cannot respond to itself; name another.")
            scene = scene.related(role, to, Relationship(kind=kind_name(pair.kind, scene.kinds)))
        return scene


@dataclass(frozen=True, slots=True)
class PlayedScene:
    """What was said on a room's stage, without hidden or withheld lines."""

    scenario: Scenario
    scene: Scene
    stagings: list[Staging]
    lines: list[Line]
    ticks: int


@dataclass(frozen=True, slots=True)
class Review:
    """A room's scene played through once: its recording, and what each role showed when."""

    recording: Recording  # with snapshots, so that it seeks quickly
    timeline: list[dict[str, Any]]


def is_replayed(register: Register, line: Line) -> bool:
    return line.kind == "say" and line.place == "stage" and not (line.hidden or register.is_withheld(line))


def played_scene(register: Register, room: Room, changes: RelationshipChanges) -> PlayedScene:
    if room.id not in register.stagings:
        raise GreenroomError(f"{room.name} has not been on stage yet, so there is nothing to replay.")
    lines = [line for line in register.lines[room.id].values() if is_replayed(register, line)]
    scene = changes.vary(register.scenario.scene)
    return PlayedScene(register.scenario, scene, register.stagings[room.id], lines, register.last_tick(room))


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
    last_sound = 0
    while playback.ticks < max(played.ticks, last_sound + _AFTERMATH_TICKS):
        playback.step(TICK)
        if not playback.is_quiet:
            last_sound = playback.ticks
        for role, number in playback.model.index.items():
            emotion, intensity = playback.report(partial(reports.shown_by, character=number))
            _extend(spans[role], playback.ticks, emotion, playback.model.vocabulary.family(emotion), intensity)
    recording.ticks, recording.snapshots = playback.ticks, playback.snapshots
    return Review(recording, [{"role": role, "name": display_name(role), "spans": spans[role]} for role in spans])


def _extend(spans: list[dict[str, Any]], tick: int, emotion: str, family: str, intensity: float) -> None:
    """A span has the highest intensity that was reached in it."""
    if emotion == "neutral":
        return
    start, end = (tick - 1) / TICKS_PER_SECOND, tick / TICKS_PER_SECOND
    if not spans or (spans[-1]["emotion"], spans[-1]["to"]) != (emotion, start):
        spans.append({"from": start, "emotion": emotion, "family": family, "intensity": 0.0})
    spans[-1] |= {"to": end, "intensity": max(spans[-1]["intensity"], round(intensity, 2))}


def speakers(played: PlayedScene) -> list[dict[str, Any]]:
    lines, words = Counter(line.role for line in played.lines), Counter[str | None]()
    for line in played.lines:
        words[line.role] += len(line.text.split())
    return [
        {
            "role": role,
            "name": display_name(role),
            "lines": lines[role],
            "words": words[role],
            "share": words[role] / (words.total() or 1),
        }
        for role in played.scenario.cards
    ]


def relationships(played: PlayedScene) -> list[dict[str, str | None]]:
    pairs = [(role, to) for role in played.scenario.cards for to in played.scenario.cards]
    return [
        {"role": role, "to": to, "kind": relationship.kind}
        for role, to in pairs
        if (relationship := played.scene.relationship(role, to))
    ]
