"""What was played in a room, as far as a class may see it again."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import display_name
from greenroom.content.scenes.scenarios import Scenario
from greenroom.content.scenes.scene import Scene
from greenroom.rooms.debrief.changes import Changes
from greenroom.rooms.records import Line, Room, Staging
from greenroom.rooms.register import Register


@dataclass(frozen=True, slots=True)
class PlayedScene:
    """What was said on a room's stage, without hidden or withheld lines."""

    scenario: Scenario
    scene: Scene
    stagings: list[Staging]
    lines: list[Line]
    ticks: int

    @property
    def roles(self) -> list[str]:
        """Those that were on stage at some time."""
        return [role for role in self.scenario.cards if any(role in each.looks for each in self.stagings)]


def is_replayed(register: Register, line: Line) -> bool:
    return _is_spoken_on_stage(line) and not (line.hidden or register.is_withheld(line))


def _is_spoken_on_stage(line: Line) -> bool:
    return line.kind == "say" and line.place == "stage"


def played_scene(register: Register, room: Room, changes: Changes) -> PlayedScene:
    """A change to a line that has since been hidden goes with the line."""
    if room.id not in register.stagings:
        raise GreenroomError(f"{room.name} has not been on stage yet, so there is nothing to replay.")
    spoken = list(filter(_is_spoken_on_stage, register.lines[room.id].values()))
    lines = [line for line in changes.vary_lines(spoken, register.vocabulary) if is_replayed(register, line)]
    scene = changes.vary(register.scenario.scene)
    return PlayedScene(register.scenario, scene, register.stagings[room.id], lines, register.last_tick(room))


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
