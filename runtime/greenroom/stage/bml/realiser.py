"""Composing a performance's blocks with each other, and entering their events in its timeline."""

import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from xml.etree.ElementTree import Element

from pydantic import TypeAdapter

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICK
from greenroom.content.bml.blocks import PLAIN, Block, BmlError
from greenroom.content.bml.documents import find_blocks
from greenroom.content.bml.parsing import parse_block, sync_point
from greenroom.content.protocol.events import Cancel, Event, Move, Say, TakePosture
from greenroom.content.protocol.held_acting import BmlBlock, EndHeld
from greenroom.motion.clips.speech_tracks import natural_seconds
from greenroom.simulation.simulation import Notice
from greenroom.stage.bml import feedback
from greenroom.stage.bml.feedback import Listener
from greenroom.stage.bml.planning import Plan, plan_block
from greenroom.stage.bml.progress import Progress
from greenroom.stage.bml.scheduling import Span
from greenroom.stage.bml.whereabouts import Whereabouts
from greenroom.stage.timeline.intake import Intake
from greenroom.stage.timeline.timeline import Timeline

log = logging.getLogger("greenroom")
_BREATH_SECONDS = 0.3  # between turns
_STOPPING_SECONDS = 0.3
_VOICING_SECONDS = 0.8  # for our own voice to be made, so that the line and its gestures start together
_EVENTS_TO_REPLACE = 3


def log_warning(element: Element) -> None:
    """The listener for a block that has no sender."""
    if words := feedback.warning_in(element):
        log.warning("%s", words)


class Realiser:
    """It holds no events of its own: the timeline has them all from the moment that a block is taken."""

    def __init__(self, timeline: Timeline, intake: Intake) -> None:
        self._timeline, self._intake = timeline, intake
        self.playing: dict[Progress, Listener] = {}  # with those that have yet to start
        self._ended: deque[Progress] = deque(maxlen=limits.BML_BLOCKS)
        self._count = 0

    def perform(self, block: Block, tell: Listener, start: float | None = None) -> None:
        """It starts on the next tick, or at `start`. A block that fails changes nothing."""
        character = block.character
        try:
            character = self._actor(block)
            needs_voice = self._timeline.voice and any(each.kind == "speech" for each in block.behaviours.values())
            soonest = round(self._next_tick + (_VOICING_SECONDS if needs_voice else 0.0), 1)
            progress, plan = self._plan(block, character, soonest if start is None else start)
        except BmlError as error:
            block.warn(None, error.kind, error.reason)
            block.has_failed = True
        for warning in block.warnings:
            tell(feedback.warning(warning, character))
        if block.has_failed:
            return
        if block.composition == "REPLACE":
            self._replace(progress.character)
        for event in plan.events:
            self._intake.send(event, group=progress.group)
        self.playing[progress] = tell
        tell(feedback.prediction(block, progress.character, progress.start, progress.end, progress.points))

    def perform_scripted(self, event: BmlBlock, tell: Listener = log_warning) -> None:
        try:
            block = parse_block(find_blocks(event.xml)[0][1])
        except GreenroomError as error:  # It was read when the script was, so its snapshot has been damaged.
            log.warning("Skipped a block: %s", error)
            return
        block.character = event.character
        self.perform(block, tell, event.at)

    def after_tick(self, notices: Sequence[Notice]) -> None:
        simulation = self._timeline.simulation
        now, named = simulation.ticks * TICK, [each for each in notices if type(each.get("id")) is str]
        for progress, tell in list(self.playing.items()):
            if progress.character not in simulation.model.index:
                self._stop([progress])
                continue
            for notice in named:
                if notice["character"] == progress.character:
                    progress.follow(notice, now, tell)
            if progress.tell_until(now, tell):
                del self.playing[progress]
                self._ended.append(progress)

    def stop(self) -> None:
        self._stop(list(self.playing))

    def dump(self) -> dict[str, Any]:
        return {"count": self._count, "playing": list(map(asdict, self.playing))}

    def load(self, data: dict[str, Any]) -> None:
        self._count = int(data["count"])
        self.playing = dict.fromkeys(TypeAdapter(list[Progress]).validate_python(data["playing"]), log_warning)

    @property
    def _next_tick(self) -> float:
        return round((self._timeline.simulation.ticks + 1) * TICK, 1)

    def _actor(self, block: Block) -> str:
        model, present = self._timeline.simulation.model, self._intake.admission.present
        name = block.character or next(
            (each.name for each in model.scene.cast if not each.unseen and each.name in present), ""
        )
        try:
            name = present.find(name)
        except GreenroomError as error:
            raise BmlError("NO_SUCH_TARGET", f"characterId: {error}") from None
        if name not in model.index:
            raise BmlError(
                "NO_SUCH_TARGET", f"characterId: {name} has yet to come on; send it again after the next tick"
            )
        return name

    def _plan(self, block: Block, character: str, start: float) -> tuple[Progress, Plan]:
        simulation, is_replacing = self._timeline.simulation, block.composition == "REPLACE"
        earlier, whereabouts = self._of(character), Whereabouts(simulation, character)
        if len(self.playing) - len(earlier) * is_replacing >= limits.BML_BLOCKS:
            raise BmlError("IMPOSSIBLE_TO_SCHEDULE", f"{limits.BML_BLOCKS} blocks are playing or waiting already")
        if earlier and not is_replacing:
            whereabouts.stance = earlier[-1].stance
            whereabouts.place = next((each.place for each in reversed(earlier) if each.place), whereabouts.place)
        elif earlier:
            whereabouts.stance = next(
                (each.stance for each in reversed(earlier) if each.has_started), whereabouts.stance
            )
        if block.composition == "APPEND":
            start = max([start, *(each.end for each in earlier)])
        if start + limits.BML_SECONDS > limits.SECONDS:
            raise BmlError("IMPOSSIBLE_TO_SCHEDULE", f"it could end after the limit of {limits.SECONDS:,.0f} s")

        def elsewhere(path: tuple[str, ...]) -> float | None:
            time = self._time_of(path)
            return None if time is None else time - start

        talk = [(began - start, ends - start) for began, ends in self._talk(character, is_replacing)]
        plan = plan_block(block, start, simulation, self._intake.admission, whereabouts, elsewhere, talk)
        if not self._intake.has_room(len(plan.events) + _EVENTS_TO_REPLACE):
            raise BmlError("IMPOSSIBLE_TO_SCHEDULE", "too many events or lines are waiting already; let the stage run")
        self._count += 1
        kinds = {name: block.behaviours[name].kind for name in plan.points}
        pending = [(time, name, point) for name, own in plan.points.items() for point, time in own.items()]
        pending.sort(key=lambda each: each[0])
        return Progress(
            id=block.id,
            character=character,
            group=f"bml {self._count}",
            start=start,
            end=pending[-1][0] if pending else start,
            points=plan.points,
            speeches=[name for name, kind in kinds.items() if kind == "speech"],
            awaits=plan.awaits,
            stance=whereabouts.stance,
            place=whereabouts.place if "locomotion" in kinds.values() else None,
            pending=pending,
        ), plan

    def _of(self, character: str) -> list[Progress]:
        return [each for each in self.playing if each.character == character]

    def _time_of(self, path: tuple[str, ...]) -> float | None:
        """An id that is used again means the latest block."""
        other = next((each for each in reversed([*self._ended, *self.playing]) if each.id == path[0]), None)
        if other is None or len(path) == 1:
            return None
        if len(path) == len(("block", "end")):
            return dict(zip(PLAIN, (other.start, other.end), strict=True)).get(path[1])
        points = other.points.get(path[1], {})
        return points.get(path[2], points.get(sync_point(path[2])))

    def _talk(self, character: str, is_replacing: bool) -> list[Span]:
        """When the character's voice is taken, or with turns anyone's. The lengths of waiting lines are estimates."""
        simulation = self._timeline.simulation
        takes_turns = simulation.model.scene.take_turns

        def matters(name: str) -> bool:
            return not is_replacing if name == character else takes_turns

        spans = [span for each in self.playing if matters(each.character) for span in each.talk()]
        lines = [
            line for name, line in simulation.lines.speaking.items() if matters(name) and line.say.block_parts is None
        ]
        due = [each.event for each in self._timeline.entries if each.is_due] if self._timeline.due_lines else []
        waiting = [
            each for each in due if isinstance(each, Say) and matters(each.character) and each.block_parts is None
        ]
        if lines or waiting:
            free = max([self._next_tick, *(line.ends * TICK for line in lines)])
            free += sum(_seconds_of(say) + _BREATH_SECONDS * takes_turns for say in waiting)
            spans.append((0.0, free))
        return _merged(spans)

    def _replace(self, character: str) -> None:
        """All of it is events, so that a recording holds it."""
        earlier, acting = self._of(character), self._timeline.simulation.state.acting
        who, started = self._timeline.simulation.model.index[character], [each for each in earlier if each.has_started]
        events: list[Event] = [
            Cancel(type="cancel", character=character),
            EndHeld(type="end_held", character=character),
        ]
        errand = self._timeline.simulation.errands.people[who].errand
        if errand and any(str(errand.reference).startswith(f"{each.id}:") and each.place for each in started):
            ahead = acting.footwork.root[who, :2] + acting.footwork.velocity[who, :2] * _STOPPING_SECONDS
            events.append(Move(type="move", character=character, to=tuple(ahead.tolist())))
        elif started and started[-1].stance != Whereabouts(self._timeline.simulation, character).stance:
            events.append(TakePosture(type="posture", character=character, posture=started[-1].stance))
        self._stop(earlier)
        for event in events:
            self._intake.send(event)

    def _stop(self, blocks: list[Progress]) -> None:
        groups = {each.group for each in blocks}
        for entry in [entry for entry in self._timeline.entries if entry.group in groups] if groups else ():
            self._timeline.drop(entry)
        for progress in blocks:
            progress.stop(self._next_tick, self.playing.pop(progress))
            self._ended.append(progress)


def _seconds_of(say: Say) -> float:
    return say.seconds or (say.audio.seconds if say.audio else natural_seconds(say.text, say.visemes)) + TICK


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
