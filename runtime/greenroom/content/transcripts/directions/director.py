"""Going through one scene turn by turn, so that whoever speaks is there and each direction has its place."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from greenroom.content.scenes.scene import Scene
from greenroom.content.transcripts.cues import Cue, Remark
from greenroom.content.transcripts.directions.acting import Delivery, DirectionActor
from greenroom.content.transcripts.directions.beats import DirectedSection, Message, Step
from greenroom.content.transcripts.directions.names import Names
from greenroom.content.transcripts.directions.passages import Section, Turn
from greenroom.content.transcripts.directions.presence import Presence
from greenroom.content.transcripts.directions.resitting import Resitting
from greenroom.content.transcripts.directions.room import Room
from greenroom.content.transcripts.directions.writer import Writer


class Director:
    """Makes the beats of one section. Run one with no `opening` to learn who is there, and another with that."""

    def __init__(
        self, section: Section, scene: Scene, names: Names, opening: list[str] | None, absent: Collection[str]
    ) -> None:
        self.room, self._turns, self._names = Room(scene), section.turns, names
        self.presence = Presence(self.room, section.turns, opening, absent, names.is_script)
        self._writer = Writer(DirectedSection(self.presence.opening))
        self._actor = DirectionActor(names, self.room, self.presence, self._writer)

    def direct(self, unmarked_exits: Mapping[int, list[str]]) -> DirectedSection:
        actor, writer = self._actor, self._writer
        resitting = Resitting(self.room, self._turns, writer)
        for index, turn in enumerate(self._turns):
            self.presence.turn = index
            actor.references.end_line()
            for passage in turn.before:
                actor.act(passage, writer.beat.before)
            if turn.cue:
                if not turn.before and not turn.within:
                    resitting.seat(index, turn.cue.line)
                self._take_turn(turn, turn.cue)
            actor.entrances.end_turn(unmarked_exits.get(index, []))
            resitting.note(index, writer.beat)
            writer.end_beat()
        return writer.section

    def _take_turn(self, turn: Turn, cue: Cue) -> None:
        actor, beat, presence = self._actor, self._writer.beat, self.presence
        actor.references.begin_line(turn.speaker, cue)
        actor.delivery = Delivery(is_unseen=self._bring_on_speaker(turn, cue))
        if (to := actor.references.addressee) and to not in self._names.unseen and not presence.is_heard(to):
            presence.find_there(to)
        beat.lines, there, earlier = turn.lines, {*self.room.present, *self._names.unseen}, len(beat.before)
        words = len(cue.text.split()) if turn.within else 0
        for passage in turn.within:
            word = len(cue.text[: passage.direction.offset].split())
            actor.references.note([turn.speaker] if turn.speaker in self._names else [])
            actor.act(passage, beat.during if word < words and not actor.delivery.is_unseen else beat.after, word)
        if actor.delivery.is_unseen:
            beat.after.insert(0, Step(cue.line, {"type": "leave", "character": turn.speaker}, "the voice has spoken"))
        there |= {step.message["character"] for step in beat.before[earlier:]}
        beat.lines = [replace(each, message=self._spoken(each.message, turn.speaker, there)) for each in turn.lines]
        presence.note_active([turn.speaker, *(self._names.called(cue.text, cue.line) if presence.has_entrance else ())])

    def _bring_on_speaker(self, turn: Turn, cue: Cue) -> bool:
        """True if it is only their voice."""
        speaker, writer, presence = turn.speaker, self._writer, self.presence
        writer.point(writer.beat.before, cue.line, f"{speaker} speaks, and so must be there")
        if speaker not in self._names or speaker in self._names.unseen or turn.has_speaker_enter:
            return False
        marks = [each.direction.text for each in turn.within if each.is_voice_off]
        if speaker in self.room.present or not (marks or presence.is_heard(speaker)):
            self._actor.entrances.bring_on(speaker)
            writer.section.not_acted += [Remark(cue.line, each, "is of someone who is in view") for each in marks]
            return False
        writer.point(writer.beat.before, cue.line, f"{speaker} is heard, and not seen")
        writer.add({"type": "join", "character": speaker, "unseen": True, "position": self.room.way_out()})
        if presence.enters_soon(speaker, self._names.numbered):  # Until then, they are still outside.
            presence.hear(speaker)
        return True

    def _spoken(self, message: Message, speaker: str, there: Collection[str]) -> Message:
        """A feeling or an addressee that the file's reader found gives way to one that is better understood."""
        spoken, delivery = message | {"character": speaker}, self._actor.delivery
        if spoken["type"] != "say":
            return spoken
        if delivery.others_feel == spoken.get("emotion", ""):
            del spoken["emotion"]
        if delivery.feeling and "emotion" not in spoken:
            spoken |= {"emotion": delivery.feeling.emotion, "intensity": delivery.feeling.intensity}
        if to := delivery.to or self._names.find(str(spoken.get("to", ""))):
            spoken.pop("to", None)
            spoken |= {"to": to} if to in there and to != speaker else {}
        return spoken
