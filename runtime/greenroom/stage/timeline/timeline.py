"""The one place where events wait. Each passes its time, then its sound, then a line or word, and then its turn."""

import heapq
import logging
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import fold
from greenroom.base.timing import TICK, ticks_in
from greenroom.content.protocol.events import RECASTING, Event, More, Piece, Say, characters_in
from greenroom.content.scenes.scene import Roster
from greenroom.simulation.simulation import Simulation
from greenroom.simulation.speech import speaking
from greenroom.stage.timeline import actions
from greenroom.stage.timeline.entries import Entry, LineRegister, PlannedLine, SoundOrder
from greenroom.stage.timeline.lead_times import lead_seconds
from greenroom.stage.timeline.turns import Turns, takes_a_turn

log = logging.getLogger("greenroom")
_ENDING_LINES = ("cancel", "leave")
_OF_LINES = ("say", *_ENDING_LINES)


class Timeline:
    """Holds a simulation's events until they can happen. `release` gives those of one tick."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.lines = LineRegister()
        self.entries: dict[Entry, None] = {}  # All of them. One that is dropped is only taken out of this.
        self.next: deque[Entry] = deque()  # for the next tick
        self.released: list[Event] = []  # on the latest tick
        self.speaking: dict[str, PlannedLine] = {}
        self.acting: list[PlannedLine] = []  # Actions under way, which have an id.
        self.voice: Callable[[Entry], SoundOrder | None] | None = None  # Called for each entry as it falls due.
        self.due_lines = self.due_scripted_lines = self.sound_bytes = 0
        self._timed: list[tuple[float, int, Entry]] = []  # a heap
        self._unvoiced: list[Entry] = []
        self._turns = Turns(self.entries)
        self._arrived_lines: dict[str, dict[Entry, None]] = {}  # by folded name: those that a cancel drops
        self._freed: deque[Entry] = deque()
        self._order = count()
        self._cast_has_changed = False

    @property
    def has_turns(self) -> bool:
        """Whether any line is waiting for its turn."""
        return bool(self._turns.queues)

    def filed(self) -> set[Entry]:
        """Those that wait for a line, a word or a turn."""
        due = {entry for entry in self.entries if entry.is_due and not (entry.event.type == "more" and entry.line)}
        return due.difference(self.next, self._unvoiced)

    def add(self, entry: Entry) -> Entry:
        """Unless it `is_due`, it waits for its `at`, and is then given by `take_timely`."""
        self.entries[entry], entry.order = None, next(self._order)
        self.sound_bytes += _sound_bytes(entry.event)
        if entry.event.type == "say":
            entry.line = entry.line or PlannedLine(entry.event.character, entry.event.id)
        if entry.line and entry.event.type != "more":
            entry.line.say = entry
        if entry.event.type == "more" and entry.line:
            entry.line.pieces.append(entry)
        elif entry.is_due:
            self.make_due(entry)
        else:
            heapq.heappush(self._timed, (entry.event.at or 0.0, entry.order, entry))
        return entry

    def take_timely(self) -> Iterator[Entry]:
        """Those whose time comes on the next tick. The caller makes each due, or drops it."""
        while self._timed and ticks_in(self._timed[0][0]) <= self.simulation.ticks + 1:
            if (entry := heapq.heappop(self._timed)[2]) in self.entries:
                yield entry

    def make_due(self, entry: Entry) -> None:
        entry.is_due = True
        self.next.append(entry)
        if entry.event.type == "say" and entry.line:
            entry.line.phase, entry.line.character = "waiting", entry.event.character
            self.due_lines += 1
            self.due_scripted_lines += entry.is_scripted

    def rewrite(self, entry: Entry, event: Event) -> None:
        self.sound_bytes += _sound_bytes(event) - _sound_bytes(entry.event)
        entry.event = event

    def drop(self, entry: Entry) -> None:
        if entry not in self.entries:
            return
        self._remove(entry)
        if entry.sound:
            entry.sound.cancel()
        if entry.event.type == "say" and entry.line and entry.event.id is not None:
            text = "".join(each.event.text for each in (entry, *entry.line.pieces) if isinstance(each.event, Piece))
            speaking.announce(self.simulation, "line_dropped", entry.event.model_copy(update={"text": text}))
        if entry.line and entry.event.type != "more":
            self.end_line(entry.line, words_said=0)

    def end_line(self, line: PlannedLine, words_said: int | None) -> None:
        line.words_said = words_said
        self.lines.end(line)
        if line.voice:
            line.voice.cancel()
            line.voice = None
        while line.pieces:
            self.drop(line.pieces.popleft())
        self._freed += line.followers
        line.followers = []

    def interrupt(self, character: str) -> None:
        """Ends the line that they are speaking, and leaves those that wait."""
        self._note_interruption(character)
        speaking.interrupt(self.simulation, character)

    def recast(self) -> None:
        """Call it after an edit of the scene, which may have removed people or emotions, or respelt a name."""
        model = self.simulation.model
        roster = Roster(model.index)
        for name in [name for name in self.speaking if name not in model.index]:
            if name in roster:
                self.speaking[roster.find(name)] = line = self.speaking.pop(name)
                line.character = roster.find(name)
            else:
                self._note_interruption(name)
        for entry in self._turns.take_all():
            if not (isinstance(say := entry.event, Say) and entry.line and say.character in roster):
                self.drop(entry)
            else:
                entry.line.character = roster.find(say.character)
                lost = {"emotion": "neutral"} if say.emotion and say.emotion not in model.vocabulary.index else {}
                entry.event = say.model_copy(update={"character": entry.line.character, **lost})
                self._turns.add(entry.line.character, entry)

    def release(self) -> Iterator[Event]:
        """The simulation must apply each event before it asks for the next."""
        self._cast_has_changed, self.released = False, []
        if self.acting:
            self._follow_actions()
        if self.speaking or self._turns.queues or self._freed:
            yield from self._follow_lines()
        if self._unvoiced:
            yield from self._follow_sounds()
        while self.next:
            if (entry := self.next.popleft()) not in self.entries:
                continue
            if not (self.voice or entry.awaits or entry.event.type in _OF_LINES):  # Most of a burst waits for nothing.
                yield from self._happen(entry, was_delayed=False)
            else:
                self._note_arrival(entry)
                entry.sound = self.voice(entry) if self.voice else None
                yield from self._pass_sound(entry, was_delayed=False)

    def file(self, entry: Entry) -> bool:
        """Puts a due entry with whatever it waits for. False if that is nothing."""
        self._note_arrival(entry)
        awaits = entry.awaits
        if awaits:
            (self._freed if awaits.phase == "ended" else awaits.followers).append(entry)
        if entry.event.type != "say" or entry.event.block_parts is not None:  # A block's line keeps its time.
            return awaits is not None
        if takes_a_turn(entry):
            entry.has_turn, entry.order = True, next(self._order)
            self._turns.add(entry.event.character, entry)
        return True

    def _note_arrival(self, entry: Entry) -> None:
        if entry.event.type == "say":
            self._arrived_lines.setdefault(fold(entry.event.character), {})[entry] = None

    def _pass_sound(self, entry: Entry, was_delayed: bool, give_up: bool = False) -> Iterator[Event]:
        """Lines keep their order while voices are made, and so do all the events of one character."""
        event = entry.event
        is_behind = bool(self._unvoiced) and (event.type == "say" or self._is_unvoiced(event))
        if entry.sound and not is_behind and (voiced := entry.sound.voiced(give_up)):
            self.rewrite(entry, voiced)
            entry.sound = None
        if entry.sound or is_behind:
            self._unvoiced.append(entry)
        elif self.file(entry):
            if entry.awaits and entry.awaits.phase == "speaking" and self._has_come(entry, entry.awaits):
                self._freed.append(entry.awaits.followers.pop())
            yield from self._settle()
        else:
            yield from self._happen(entry, was_delayed)
            if event.type in _ENDING_LINES:
                yield from self._settle()

    def _is_unvoiced(self, event: Event) -> bool:
        if event.type in (*_ENDING_LINES, "join") or not (own := characters_in(event)[:1]):
            return False
        return any(characters_in(each.event)[:1] == own and each in self.entries for each in self._unvoiced)

    def _follow_sounds(self) -> Iterator[Event]:
        held, self._unvoiced = [entry for entry in self._unvoiced if entry in self.entries], []
        if (overflow := len(held) - limits.UNVOICED_EVENTS) > 0:
            log.warning("Lines are coming faster than they can be voiced; some are silent.")
        for number, entry in enumerate(held):
            if entry in self.entries:
                yield from self._pass_sound(entry, was_delayed=True, give_up=number < overflow)

    def _follow_actions(self) -> None:
        for action in [action for action in self.acting if actions.is_over(action, self.simulation)]:
            self.end_line(action, words_said=None)
        self.acting = [action for action in self.acting if action.phase == "acting"]

    def _follow_lines(self) -> Iterator[Event]:
        spoken = self.simulation.lines.speaking
        for name in [name for name in self.speaking if name not in spoken]:
            self.end_line(self.speaking.pop(name), words_said=None)
        for line in [line for line in self.speaking.values() if line.pieces or line.followers or line.voice]:
            yield from self._follow_line(line)
        if self._freed or self._turns.queues:
            yield from self._settle()

    def _follow_line(self, line: PlannedLine) -> Iterator[Event]:
        yield from self._add_pieces(line)
        if come := {entry: None for entry in line.followers if entry.word is not None and self._has_come(entry, line)}:
            line.followers = [entry for entry in line.followers if entry not in come]
            self._freed += come

    def _settle(self) -> Iterator[Event]:
        """Whatever has been freed happens, and lines take their turns, each of which may free more."""
        while True:
            if self._freed:
                yield from self._free(self._freed.popleft())
            elif self._turns.queues and (turn := self._turns.next(self.simulation)):
                yield from self._happen(turn, was_delayed=True)
                if turn.line and turn.line.phase == "speaking":
                    yield from self._follow_line(turn.line)
            else:
                return

    def _add_pieces(self, line: PlannedLine) -> Iterator[Event]:
        tick, spoken = self.simulation.ticks, self.simulation.lines.speaking[line.character]
        pieces = self._timely_pieces(line)
        if line.voice:
            for piece in pieces:
                line.voice.take(piece)
            pieces = line.voice.ready(spoken, tick)
        for piece in pieces:
            self.released.append(piece.model_copy(update={"character": line.character}))
            yield self.released[-1]

    def _timely_pieces(self, line: PlannedLine) -> Iterator[More]:
        tick, spoken = self.simulation.ticks, self.simulation.lines.speaking[line.character]
        while line.pieces and ticks_in((piece := line.pieces[0]).event.at or 0.0) <= tick:
            is_stuck = tick >= spoken.ends + ticks_in(limits.QUIET_SECONDS)  # The other line may need the floor.
            if piece.awaits and not (is_stuck or self._has_come(piece, piece.awaits)):
                return
            self._remove(line.pieces.popleft())
            if piece.event.type == "more":
                yield piece.event

    def _has_come(self, entry: Entry, line: PlannedLine) -> bool:
        if line.phase != "speaking" or entry.word is None:
            return line.phase == "ended"
        simulation = self.simulation
        spoken = simulation.lines.speaking[line.character]
        times, now = spoken.word_times(), (simulation.ticks - spoken.began + 0.5) * TICK  # on the nearest tick
        return entry.word < len(times) and times[entry.word] - lead_seconds(entry.event, simulation.model) <= now

    def _free(self, entry: Entry) -> Iterator[Event]:
        awaited, entry.awaits = entry.awaits, None
        said = awaited.words_said if awaited else None
        if entry.word is not None and said is not None and entry.word >= said:  # Its word was never reached.
            self.drop(entry)
        elif entry.then_awaits:
            entry.awaits = entry.then_awaits.pop(0)
            (self._freed if entry.awaits.phase == "ended" else entry.awaits.followers).append(entry)
        elif entry in self.entries and not entry.has_turn and not self.file(entry):
            yield from self._happen(entry, was_delayed=True)

    def _happen(self, entry: Entry, was_delayed: bool) -> Iterator[Event]:
        event, simulation = entry.event, self.simulation
        try:  # The cast or scene may have changed since it was checked. A line is said even if its hearer has left.
            if event.type == "say" and event.character not in simulation.model.index:
                raise GreenroomError(f"{event.character} is not on stage")
            if event.type != "say" and (was_delayed or self._cast_has_changed):
                event = simulation.admission().check(event)
                self._cast_has_changed |= event.type in RECASTING
        except GreenroomError as error:
            log.warning("Skipped an event (%s) at %.1f s: %s", event.type, simulation.ticks * TICK, error)
            self.drop(entry)
            return
        self._remove(entry)
        if event.type == "say" and entry.line:
            self._note_interruption(event.character)
            entry.line.phase, entry.line.say, self.speaking[event.character] = "speaking", None, entry.line
            self._turns.head(event.character)
            if entry.line.voice:  # The words come with their sound.
                event = event.model_copy(update={"text": "", "word_times": ()})
        elif event.type == "cancel" or event.type == "leave":
            self._drop_lines(event.character, may_return=event.type == "leave")
        if entry.line and entry.line.kind != "say":
            actions.begin(entry.line, event, simulation)
            self.acting.append(entry.line)
        self.released.append(event)
        yield event

    def _drop_lines(self, character: str, may_return: bool) -> None:
        """Those that were sent after the event that ends them, or are for a later time, are left. So are those that
        wait for something, if their speaker is to come back."""
        self._note_interruption(character)
        lines = list(self._arrived_lines.get(fold(character), ()))
        joins = (entry.event for entry in self.entries if entry.event.type == "join")
        returns = may_return and any(entry.awaits for entry in lines)
        returns = returns and any(fold(characters_in(join)[0]) == fold(character) for join in joins)
        for entry in lines:
            if not (returns and entry.awaits):
                self.drop(entry)
        self._turns.head(character)

    def _note_interruption(self, character: str) -> None:
        if line := self.speaking.pop(character, None):
            spoken = self.simulation.lines.speaking.get(character)
            self.end_line(line, len(spoken.spoken(self.simulation.ticks).split()) if spoken else 0)

    def _remove(self, entry: Entry) -> None:
        del self.entries[entry]
        self.sound_bytes -= _sound_bytes(entry.event)
        if entry.is_due and entry.event.type == "say":
            self._arrived_lines.get(fold(entry.event.character), {}).pop(entry, None)
            self.due_lines -= 1
            self.due_scripted_lines -= entry.is_scripted


def _sound_bytes(event: Event) -> int:
    return len(event.audio.wav) if (event.type == "say" or event.type == "more") and event.audio else 0
