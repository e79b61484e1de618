"""Checking an event against the stage and its limits, and entering it in the timeline. A bad one changes nothing."""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError, fold
from greenroom.base.timing import TICK, ticks_in
from greenroom.content.animation.tags import acting_of
from greenroom.content.protocol import script_waits
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.events import RECASTING, Event, More, Say, awaited_ids, awaiting_field, can_be_awaited
from greenroom.content.protocol.happenings import TypoWarnings
from greenroom.content.scenes.scene import Roster
from greenroom.language.words.cast import Cast
from greenroom.stage.dialogue.line_reader import LineReader, Wanted, cast_in, without_guesses_at
from greenroom.stage.dialogue.line_stream import LineStream, OnWord, Readers
from greenroom.stage.timeline.entries import Entry, PlannedLine
from greenroom.stage.timeline.timeline import Timeline
from greenroom.stage.voices.lip_sync.following import RehearsedSound

log = logging.getLogger("greenroom")
_LONG_SOUND_SECONDS = 1.0  # Finding the mouth's shapes in more than this could delay a tick.


class Intake:
    """Feeds a timeline from senders and from a script."""

    def __init__(self, timeline: Timeline, script: Iterable[Event]) -> None:
        self.script = deque(script)
        self.script_sets = _sets_in(self.script)
        self.line_reader = LineReader()
        self._timeline = timeline
        self._admission: Admission | None = None
        self._typo_warnings = TypoWarnings()

    @property
    def admission(self) -> Admission:
        """For the cast as it will be once the events of the next tick are applied."""
        if self._admission is None:
            self._admission = self._timeline.simulation.admission()
        return self._admission

    @property
    def at_event_limit(self) -> bool:
        return len(self._timeline.entries) - self._timeline.due_lines >= limits.WAITING_EVENTS

    @property
    def at_line_limit(self) -> bool:
        return self._timeline.due_lines - self._timeline.due_scripted_lines >= limits.QUEUED_LINES

    def has_room(self, events: int) -> bool:
        """For so many more, of any kind."""
        timeline = self._timeline
        lines = timeline.due_lines - timeline.due_scripted_lines
        return len(timeline.entries) + events <= limits.WAITING_EVENTS and lines + events <= limits.QUEUED_LINES

    def send(self, event: Event, sender: object = None, group: str | None = None) -> None:
        if self.at_event_limit:
            raise GreenroomError(f"{limits.WAITING_EVENTS} events are waiting already; let the stage run")
        if event.type == "say" and self.at_line_limit:
            raise GreenroomError(f"{limits.QUEUED_LINES} lines are waiting already; wait for line_ended, or cancel")
        if (event.type == "say" or event.type == "more") and event.audio:
            self._check_room_for_sound(len(event.audio.wav))
        is_due = event.at is None or ticks_in(event.at) <= self._timeline.simulation.ticks + 1
        self._enter(Entry(event, group=group, is_due=is_due), sender)

    def sound_reader(self, piece: Say | More) -> Callable[[], RehearsedSound] | None:
        """For a long sound, a function that finds its shapes on any thread, so that `send` has them ready."""
        if not piece.audio or piece.audio.seconds < _LONG_SOUND_SECONDS or isinstance(piece.audio, RehearsedSound):
            return None
        line = self._timeline.lines.open_line(piece.character)
        stream = LineStream.of(piece) if piece.type == "say" else deepcopy(line.stream) if line else None
        if stream is None:
            return None
        sound, readers = RehearsedSound.of(piece.audio), replace(self._readers(), wanted=Wanted(Cast()))

        def rehearse() -> RehearsedSound:
            heard: Any = piece.model_copy(update={"audio": sound})
            stream.take(heard, readers)
            return sound

        return rehearse

    def wanted(self, cast: Roster | None = None) -> Wanted:
        """What is to be read from a line."""
        model = self._timeline.simulation.model
        detects, people = model.scene.detection, cast_in(model.scene, cast or self.admission.present)
        return Wanted(people, detects, detects and self.admission.has_personalities, bool(model.actors))

    def before_tick(self) -> None:
        """Makes due whatever the script and the senders have for the next tick."""
        timeline, script = self._timeline, self.script
        while script and ticks_in(script[0].at or 0.0) <= timeline.simulation.ticks + 1:
            entry = Entry(script.popleft(), is_scripted=True, is_due=True)
            try:
                self._enter(entry, self)
            except GreenroomError as error:
                self._skip(entry, error)
        for entry in timeline.take_timely():
            if self._readmit(entry):
                timeline.make_due(entry)
        if timeline.lines.open:
            self._end_quiet_lines()

    def recast(self) -> None:
        """Call it when the cast or the scene has changed."""
        self._admission = None
        for entry in list(self._timeline.next):
            self._readmit(entry)

    def replace_script(self, script: Iterable[Event]) -> None:
        """What waited for a line of the old script has no more to wait for."""
        self.script = deque(script)
        self.script_sets = _sets_in(self.script)
        kept = {event.id for event in self.script if event.type == "say" and type(event.id) in (str, int)}
        for line in list(self._timeline.lines.by_id.values()):
            if line.phase == "coming" and line.say is None and line.id not in kept:
                self._timeline.end_line(line, words_said=0)

    def end_open_lines(self, sender: object) -> None:
        for line in [line for line in self._timeline.lines.open.values() if line.sender is sender]:
            self._end(line)

    def _enter(self, entry: Entry, sender: object) -> None:
        event, timeline = entry.event, self._timeline
        if line_ids := awaited_ids(event):
            entry.awaits, *entry.then_awaits = (self._awaited(event, line_id) for line_id in line_ids)
            entry.word = None if event.during is None else event.word or 0
        if event.type == "more":
            self._enter_piece(entry, event)
            return
        entry.event = event = self._admitted(entry)
        if event.type == "say":
            self._enter_line(entry, event, sender)
            return
        if event.id is not None and can_be_awaited(event):
            entry.line = timeline.lines.add(PlannedLine(getattr(event, "character", ""), event.id, kind=event.type))
        timeline.add(entry)
        if (event.type == "cancel" or event.type == "leave") and entry.is_due and not entry.awaits:
            line = timeline.lines.open_line(event.character)
            if line and line.phase != "coming":
                timeline.lines.close(line)

    def _enter_line(self, entry: Entry, say: Say, sender: object) -> None:
        timeline, register = self._timeline, self._timeline.lines
        expected = register.by_id.get(say.id) if entry.is_scripted and type(say.id) in (str, int) else None
        is_expected = expected is not None and expected.phase == "coming" and expected.say is None
        line = entry.line = expected if expected and is_expected else PlannedLine(say.character, say.id)
        self._refuse_circle(entry, line)
        on_words: list[OnWord] = []
        if say.open or say.tags or say.audio:
            stream = LineStream.of(say)
            say, on_words = stream.take(say, self._readers())
            if say.open:
                if earlier := register.open_line(say.character):
                    self._end(earlier)
                line.stream, line.sender, line.last_piece = stream, sender, timeline.simulation.ticks
                register.open[fold(say.character)] = line
        entry.event = self._read(say, entry) if entry.is_due else say
        register.add(line)
        timeline.add(entry)
        self._land(on_words, line)

    def _enter_piece(self, entry: Entry, more: More) -> None:
        line = entry.line = self._timeline.lines.open_line(more.character)
        if line is None or line.stream is None:
            self.admission.check(more)
            raise FieldError(("character",), script_waits.no_open_line(more.character))
        if line.stream.sent + len(more.text) > limits.STREAMED_CHARACTERS:
            raise FieldError(("text",), f"takes the line past the limit of {limits.STREAMED_CHARACTERS:,} characters")
        if line.stream.timings + len(more.visemes) + len(more.word_times) > limits.STREAMED_TIMINGS:
            raise GreenroomError(f"the line has passed the limit of {limits.STREAMED_TIMINGS:,} visemes and word times")
        self._refuse_circle(entry, line)
        entry.event, on_words = line.stream.take(more.model_copy(update={"character": line.character}), self._readers())
        line.last_piece = self._timeline.simulation.ticks
        self._timeline.add(entry)
        self._land(on_words, line)
        if more.end:
            self._timeline.lines.close(line)

    def _land(self, on_words: list[OnWord], line: PlannedLine) -> None:
        for word, event in on_words:
            if event.type == "gesture" and line.character in self.admission.unseen:
                continue  # The user's "*sighs*" is felt, but there is no body to act it.
            self._timeline.add(Entry(event, awaits=line, word=word, is_due=True))

    def _end(self, line: PlannedLine) -> None:
        end = More(type="more", character=line.character, end=True)
        self._enter_piece(Entry(end), end)

    def _end_quiet_lines(self) -> None:
        simulation = self._timeline.simulation
        for line in list(self._timeline.lines.open.values()):
            spoken = simulation.lines.speaking.get(line.character) if line.phase == "speaking" else None
            if spoken is None or line.pieces:
                continue
            is_quiet = simulation.ticks - max(line.last_piece, spoken.ends) >= ticks_in(limits.QUIET_SECONDS)
            coming = (each for each in self.script if each.type == "more" and each.character == line.character)
            if is_quiet and not (line.sender in (self, None) and any(coming)):
                self._end(line)

    def _awaited(self, event: Event, line_id: str | int) -> PlannedLine:
        register = self._timeline.lines
        line = register.by_id.get(line_id)
        if line is None:
            say = next((each for each in self.script if each.type == "say" and each.id == line_id), None)
            if say is None:
                is_own = event.type == "say" and event.id == line_id
                reason = script_waits.circle(line_id) if is_own else script_waits.unknown_line(line_id)
                raise FieldError((awaiting_field(event),), reason)
            return register.add(PlannedLine(say.character, line_id))
        if line.kind != "say" and event.during is not None:
            raise FieldError(("during",), script_waits.not_a_line(line_id))
        spoken = self._timeline.simulation.lines.speaking.get(line.character) if line.phase == "speaking" else None
        known = line.say.event if line.say else spoken.say if spoken else None
        if isinstance(known, Say) and (problem := script_waits.missing_word(event, known)):
            raise FieldError(("word",), problem)
        return line

    def _refuse_circle(self, entry: Entry, own: PlannedLine) -> None:
        if own.phase == "coming" and own.say is None and not own.followers:  # Nothing can be waiting for a new line.
            return
        lines, seen = [entry.awaits, *entry.then_awaits], set[PlannedLine | None]()
        while lines:
            line = lines.pop()
            is_behind = (
                line and line.say and line.kind == "say" and line.character == own.character and own.phase == "speaking"
            )
            if (line is own and (entry.word is None or entry.event.type == "say")) or is_behind:
                raise FieldError((awaiting_field(entry.event),), script_waits.circle(awaited_ids(entry.event)[0]))
            if line and line not in seen:
                seen.add(line)
                waiting = [each for each in (line.say, *line.pieces) if each]
                lines += [other for each in waiting for other in (each.awaits, *each.then_awaits)]

    def _admitted(self, entry: Entry) -> Event:
        event = entry.event
        if entry.is_scripted and entry.awaits:  # It was checked with its script, and will be again when it happens.
            with suppress(GreenroomError):
                return self.admission.check(event)
            return event
        if not entry.is_due or entry.awaits:
            return self._checked_for_later(event)
        admitted = self.admission.admit(event)
        if admitted.type == "happen":
            simulation = self._timeline.simulation
            for warning in self._typo_warnings.warnings(admitted, simulation.model.scene, self.admission.present):
                log.warning("At %.1f s, %s", simulation.ticks * TICK, warning)
        return admitted

    def _checked_for_later(self, event: Event) -> Event:
        try:
            return self.admission.check(event)
        except GreenroomError:
            # It may name someone who is due to join or a place in a later set, or bring back someone who will leave.
            waiting = (entry.event for entry in self._timeline.entries if entry.awaits or not entry.is_due)
            changes = [each for each in chain(self.script, waiting) if each.type in RECASTING]
            by_then = self._timeline.simulation.admission(self.admission.present)
            for earlier in sorted(changes, key=lambda each: each.at or 0.0):
                if awaited_ids(event) or (earlier.at or 0.0) <= (event.at or 0.0):
                    with suppress(GreenroomError):
                        by_then.admit(earlier)
                        if awaited_ids(event):  # It may happen between any two of them.
                            return by_then.check(event)
            return by_then.check(event)

    def _readmit(self, entry: Entry) -> bool:
        """The cast or scene may have changed since it was checked."""
        was_due, entry.is_due = entry.is_due, True
        if was_due and entry.event.type == "say":
            entry.event = without_guesses_at(entry.event, lambda name: name not in self.admission.present)
        try:
            event = self._admitted(entry)
        except GreenroomError as error:
            entry.is_due = was_due
            self._skip(entry, error)
            return False
        entry.event, entry.is_due = self._read(event, entry) if event.type == "say" and not was_due else event, was_due
        return True

    def _skip(self, entry: Entry, error: GreenroomError) -> None:
        timeline = self._timeline
        log.warning("Skipped an event (%s) at %.1f s: %s", entry.event.type, timeline.simulation.ticks * TICK, error)
        if entry not in timeline.entries and entry.event.type == "say":  # It still gets its last notice.
            expected = timeline.lines.by_id.get(entry.event.id) if type(entry.event.id) in (str, int) else None
            entry.line = expected if expected and expected.phase == "coming" and not expected.say else None
            timeline.add(entry)
        elif entry not in timeline.entries and can_be_awaited(entry.event):  # What waits for it goes ahead.
            entry.line = timeline.lines.add(PlannedLine("", entry.event.id, kind=entry.event.type))
            timeline.add(entry)
        timeline.drop(entry)

    def _read(self, say: Say, entry: Entry) -> Say:
        """An open line is read a sentence at a time instead."""
        if say.open:
            return say
        is_early = entry.awaits and self._timeline.simulation.model.scene.offstage
        return self.line_reader.read(say, self.wanted(self._cast_after_waits() if is_early else None))

    def _cast_after_waits(self) -> Roster:
        """A line that waits is said after the entrances and exits that are waiting already."""
        cast = Roster(self.admission.present)
        for event in (entry.event for entry in self._timeline.entries if entry.awaits):
            if event.type == "join" or event.type == "leave":
                (cast.add if event.type == "join" else cast.remove)(event.character)
        return cast

    def _readers(self) -> Readers:
        model = self._timeline.simulation.model
        tags = partial(acting_of, vocabulary=model.vocabulary, clips=model.motion.clip_library.index)
        return Readers(self.line_reader, self.wanted(), tags)

    def _check_room_for_sound(self, size: int) -> None:
        lines = self._timeline.simulation.lines.speaking.values()
        waiting = self._timeline.sound_bytes + sum(line.pieces.sound_bytes for line in lines if line.pieces)
        if waiting + size > limits.WAITING_SOUND_BYTES:
            limit = f"the limit of {limits.WAITING_SOUND_BYTES // 2**20} MiB"
            raise FieldError(
                ("audio",), f"takes the sound that is waiting past {limit}; wait for line_ended, or cancel"
            )


def _sets_in(script: Iterable[Event]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(event.set for event in script if event.type == "set"))
