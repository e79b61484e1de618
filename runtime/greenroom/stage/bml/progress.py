"""Following a block as it plays, and telling its sender of each sync point as it passes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from greenroom.base.timing import TICK
from greenroom.content.bml.blocks import BmlWarning, WarningType
from greenroom.stage.bml import feedback
from greenroom.stage.bml.feedback import Listener
from greenroom.stage.bml.scheduling import Span
from greenroom.stage.bml.whereabouts import Stance

_PATIENCE_SECONDS = 60.0  # for a line to begin or a walk to end, after its time
_NEARLY = TICK / 2  # Whatever falls between two ticks is told at the nearer.
_ON_TIME = 1.5 * TICK


@dataclass(slots=True, eq=False)
class Progress:
    """A block that has been given its times, which are stage seconds."""

    id: str
    character: str
    group: str  # of its entries in the timeline
    start: float
    end: float
    points: dict[str, dict[str, float]]  # by behaviour and sync point
    speeches: list[str]
    awaits: dict[str, str]  # by behaviour, the notice that must come before its start or its end is told
    stance: Stance  # in which it leaves the character
    place: tuple[float, float] | None  # None if it does not walk.
    pending: list[tuple[float, str, str]] = field(default_factory=list)  # a time, a behaviour and a point, in order
    has_started: bool = False

    def talk(self) -> list[Span]:
        return [(self.points[name]["start"], self.points[name]["end"]) for name in self.speeches]

    def follow(self, notice: Mapping[str, Any], now: float, tell: Listener) -> None:
        """A line may be late for its voice or be cut short, and a walk takes as long as it takes."""
        name, kind = notice["id"].removeprefix(f"{self.id}:"), notice["type"]
        if name == notice["id"] or name not in self.points or self.points[name]["start"] > now + _ON_TIME:
            return
        awaited = self.awaits.get(name)
        if kind == "line_began" == awaited:
            late = now - self.points[name]["start"]
            self._move(name, {point: time + late * (late > _ON_TIME) for point, time in self.points[name].items()})
        elif kind == "arrived" == awaited:
            if self.points[name].keys() == {"start", "end"} and now > self.points[name]["end"] + _NEARLY:
                self._move(name, {"end": now})
        elif kind == "blocked" and awaited == "arrived":
            self._give_up(name, now, tell, "CANNOT_CREATE_BEHAVIOR", f"it is blocked: {notice['reason']}")
        elif kind == "line_dropped" and awaited == "line_began":
            self._give_up(name, now, tell, "IMPOSSIBLE_TO_SCHEDULE", "it was cancelled before it began")
        elif (
            kind == "line_ended" and notice["interrupted"] and not awaited and now < self.points[name]["end"] - _ON_TIME
        ):
            self._give_up(name, now, tell, "IMPOSSIBLE_TO_SCHEDULE", f"it was cut short after {notice['spoken']!r}")
        else:
            return
        self.awaits.pop(name, None)

    def tell_until(self, now: float, tell: Listener) -> bool:
        """It says whether the block has ended."""
        if not self.has_started:
            if self.start > now + _NEARLY:
                return False
            self.has_started = True
            tell(feedback.block_progress(self.id, self.character, "start", self.start))
        for name in [name for name in self.awaits if now > self.points[name]["end"] + _PATIENCE_SECONDS]:
            del self.awaits[name]
            self._give_up(name, now, tell, "CANNOT_CREATE_BEHAVIOR", "it never happened")
        held, due = [], 0
        for time, name, point in self.pending:
            if time > now + _NEARLY:
                break
            due += 1
            if self.awaits.get(name) == "line_began" or (name in self.awaits and point == "end"):
                held.append((time, name, point))
            else:
                tell(feedback.sync_point_progress(f"{self.id}:{name}:{point}", self.character, self.start, time))
        self.pending[:due] = held
        if not self.pending:
            tell(feedback.block_progress(self.id, self.character, "end", self.end))
        return not self.pending

    def stop(self, now: float, tell: Listener) -> None:
        """Every block that was predicted gets an end, even one that never started."""
        self.points = {
            name: {point: min(time, now) for point, time in own.items()} for name, own in self.points.items()
        }
        self.start, self.end, self.pending = min(self.start, now), now, []
        tell(feedback.block_progress(self.id, self.character, "end", now))

    def _give_up(self, name: str, now: float, tell: Listener, kind: WarningType, reason: str) -> None:
        tell(feedback.warning(BmlWarning(f"{self.id}:{name}", kind, reason), self.character))
        self.pending = [each for each in self.pending if each[1] != name or each[2] == "end"]
        self._move(name, {"end": now})

    def _move(self, name: str, times: Mapping[str, float]) -> None:
        self.points[name].update(times)
        moved = ((self.points[each][point], each, point) for _, each, point in self.pending)
        self.pending = sorted(moved, key=lambda each: each[0])
        self.end = max(own["end"] for own in self.points.values())
