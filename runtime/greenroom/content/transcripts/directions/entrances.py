"""Bringing people on, and taking them off."""

from greenroom.content.transcripts.directions.actions import NOT_UNDERSTOOD, TOUCHES, NotActedError
from greenroom.content.transcripts.directions.beats import Step
from greenroom.content.transcripts.directions.clauses import CALLS, Clause
from greenroom.content.transcripts.directions.deeds import Deed
from greenroom.content.transcripts.directions.presence import Presence
from greenroom.content.transcripts.directions.references import References
from greenroom.content.transcripts.directions.room import Room
from greenroom.content.transcripts.directions.writer import Writer


class Entrances:
    """Writes the joins and leaves of one scene."""

    def __init__(self, room: Room, presence: Presence, references: References, writer: Writer) -> None:
        self._room, self._presence, self._references, self._writer = room, presence, references, writer
        self._going: dict[str, tuple[int, Step]] = {}  # the turn after which each leaves, and why
        self._has_just_left = False

    def bring_on(self, name: str) -> None:
        """Unless they are there, or can have been all along."""
        if not self._presence.find_there(name):
            self._join(name)

    def enter(self, deed: Deed, clause: Clause, people: list[str]) -> None:
        steps, first = self._writer.steps, len(self._writer.steps)
        follows_a_join = bool(steps) and (steps[-1].line, steps[-1].message["type"]) == (
            self._writer.source.line,
            "join",
        )
        for name in people:
            self._going.pop(name, None)
            if name not in self._room.present:
                self._join(name)
                continue
            self._presence.note_second_entrance(name, is_sure=deed.does != "open_door")
            if deed.does == "open_door":
                raise NotActedError(NOT_UNDERSTOOD)
        self._has_just_left = False
        if follows_a_join and (deed.does == "bring_in" or clause.words[0] in CALLS):
            self._writer.group_from(first - 1)

    def leads_out(self, leaders: list[str]) -> bool:
        """Whether to follow them is to leave. With none named, it is whoever has just gone."""
        if not leaders:
            return self._has_just_left or bool(self._going)
        is_gone = (name in self._going or name not in self._room.present for name in leaders)
        return all(is_gone) and self._presence.seen >= set(leaders)

    def leave(self, deed: Deed, clause: Clause, people: list[str], later: list[Deed]) -> None:
        """`later` is what else the direction has them do."""
        presence, references, writer = self._presence, self._references, self._writer
        following = presence.turn + references.is_in_line
        if deed.does == "slip_away":
            stays = writer.is_in_speech or any(each.does in ("go", "sit", "look", *TOUCHES) for each in later)
            if stays or any(presence.speaks_soon(name, following) is not None for name in people):
                raise NotActedError("may not mean that anyone leaves")
        if clause.subject.words == "they" and writer.opens_speech and references.addressee:
            people = [references.speaker, references.addressee]
        elif len(people) > 1 and not clause.subject.words.startswith("@") and not writer.opens_speech:
            people = [name for name in people if presence.speaks_soon(name, following) is None]
        for name in people:
            if not presence.find_there(name):
                presence.seen.add(name)
            elif writer.opens_speech:
                self._going[name] = presence.last_turn_while_going(name), writer.source
            elif writer.is_in_speech and name == references.speaker:
                self._going[name] = presence.turn, writer.source
            else:
                self._walk_off(name)

    def end_turn(self, unmarked: list[str]) -> None:
        """Those who were waiting to finish speaking go, and so do the `unmarked`, whom no direction sends off."""
        writer, beat = self._writer, self._writer.beat
        self._has_just_left &= not beat.lines or any(step.message["type"] == "leave" for step in beat.after)
        for name, (last, source) in list(self._going.items()):
            if last <= self._presence.turn:
                writer.point(beat.after, source.line, source.reason)
                self._walk_off(name)
        for name in [name for name in unmarked if name in self._room.present]:
            writer.point(beat.after, writer.source.line, f"{name} comes in again, and so must go out")
            self._walk_off(name)

    def _join(self, name: str) -> None:
        self._presence.add(name)
        self._writer.add_before_speech({"type": "join", "character": name})

    def _walk_off(self, name: str) -> None:
        self._going.pop(name, None)
        self._room.remove(name)
        self._has_just_left = True
        self._writer.add({"type": "leave", "character": name})
