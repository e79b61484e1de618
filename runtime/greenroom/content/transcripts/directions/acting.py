"""Acting one direction: finding the people of each clause, and having them do its deeds."""

from collections import defaultdict
from dataclasses import dataclass, replace

from greenroom.content.animation.tags import Acting
from greenroom.content.transcripts.cues import Remark
from greenroom.content.transcripts.directions import actions
from greenroom.content.transcripts.directions.actions import MUTUAL, NOT_UNDERSTOOD, TOUCHES, NotActedError
from greenroom.content.transcripts.directions.beats import Step
from greenroom.content.transcripts.directions.clauses import IMPLIED, Clause, Subject
from greenroom.content.transcripts.directions.deeds import ENTRANCES, NOTHING, Deed
from greenroom.content.transcripts.directions.entrances import Entrances
from greenroom.content.transcripts.directions.names import Names
from greenroom.content.transcripts.directions.passages import Passage
from greenroom.content.transcripts.directions.presence import Presence
from greenroom.content.transcripts.directions.references import References
from greenroom.content.transcripts.directions.room import Room
from greenroom.content.transcripts.directions.words import direction_words, form_of
from greenroom.content.transcripts.directions.writer import Writer

_UNCLEAR, _ABSENT = "does not make clear who is meant", "is of someone who is not on stage"
_PAUSE_SECONDS, _AHEAD = 1.5, [0.0, 1.5, 6.0]
_DONE_BY_EVERYONE = ("sit", "stand", "kneel", "look", "leave", "slip_away", "go")
_EACH_OTHER = ("each other", "one another")
_LONGEST_REASON = 100


@dataclass(slots=True)
class Delivery:
    """How a turn is spoken, as its directions have it."""

    is_unseen: bool = False
    to: str | None = None
    feeling: Acting | None = None
    others_feel: str | None = None  # An emotion that they give to someone other than the speaker.


class DirectionActor:
    """Acts the directions of one scene, in order."""

    def __init__(self, names: Names, room: Room, presence: Presence, writer: Writer) -> None:
        self._names, self._room, self._presence, self._writer = names, room, presence, writer
        self.references = References(names, room.present)
        self.entrances = Entrances(room, presence, self.references, writer)
        self.delivery = Delivery()
        self._subjects: dict[Subject, list[str]] = {}

    def act(self, passage: Passage, steps: list[Step], word: int = 0) -> None:
        """Its steps go among `steps`, and what is not acted is noted in the section."""
        direction, missed = passage.direction, defaultdict[str, list[Clause]](list)
        self._subjects = {}
        for place, (clause, deeds) in enumerate(passage.clauses):
            self._writer.point(
                steps, direction.line, f'"{direction.text[clause.start : clause.end][:_LONGEST_REASON]}"', word
            )
            named = [name for each in clause.words if each[0] == "@" for name in self._names.numbered(each)]
            people = self._people(clause, deeds, named)
            try:
                for deed in deeds:
                    self._do(deed, clause, people, passage.clauses[place + 1 :])
            except NotActedError as error:
                missed[str(error)].append(clause)
            if not deeds:
                missed[NOT_UNDERSTOOD].append(clause)
                self.references.note(named)
            self.references.note(people if deeds or clause.subject.words != IMPLIED else [])
            self._presence.note_active(people if len(people) <= 2 else ())
        self._notice_the_described(passage, steps, word)
        self._writer.section.not_acted += [_remark(passage, clauses, reason) for reason, clauses in missed.items()]

    def _people(self, clause: Clause, deeds: list[Deed], objects: list[str]) -> list[str]:
        if (subject := clause.subject) not in self._subjects:
            takes_everyone = any(deed.does in _DONE_BY_EVERYONE for deed in deeds)
            found = self.references.subject(subject.words, takes_everyone, objects)
            self._subjects[subject] = [name for name in found if name not in self._names.numbered(subject.excepted)]
            if subject.words.startswith("@") and len(found) > 1:
                self.references.group = found
        return self._subjects[subject]

    def _notice_the_described(self, passage: Passage, steps: list[Step], word: int) -> None:
        """Whoever is said to be doing something is there, even if that cannot be acted."""
        absences, told = direction_words().lists["absences"], defaultdict[Subject, list[Clause]](list)
        for clause, _ in passage.clauses:
            told[clause.subject].append(clause)
        for subject, clauses in told.items():
            words = {each for clause in clauses for each in clause.words}
            verbs = [clause.words[0] for clause in clauses if clause.words and clause.is_real]
            is_now = any(form_of(verb) == "singular" and verb != "was" for verb in verbs) or "are" in verbs
            first = len(steps)
            for name in self._subjects[subject] if subject.words.startswith("@") else ():
                if "heard" in words:
                    self._presence.hear(name)
                elif is_now and self._is_new(name) and not words & absences:
                    self._writer.point(steps, passage.direction.line, f"{name} is described as there", word)
                    self.entrances.bring_on(name)
            self._writer.group_from(first)

    def _is_new(self, name: str) -> bool:
        return name not in self._presence.seen and name not in self._names.unseen and not self._presence.is_heard(name)

    def _do(self, deed: Deed, clause: Clause, people: list[str], rest: list[tuple[Clause, list[Deed]]]) -> None:
        self._presence.has_entrance |= deed.does == "enter" and self._presence.turn > 0
        if deed.does == "pause":
            self._pause()
        if deed.does in (NOTHING, "pause"):
            return
        others = self._others(deed, people)
        if (left := self._without_delivery(deed, people, others)) is None:
            return
        deed, people = left, [name for name in people if name not in self._names.unseen]
        if not people and deed.does != "bring_in":
            raise NotActedError(_UNCLEAR)
        if deed.does == "follow":
            deed = Deed("leave" if self.entrances.leads_out(others) else "go")
            if deed.does == "go" and not others:
                raise NotActedError(_UNCLEAR)
        first = len(self._writer.steps)
        if deed.does in (*ENTRANCES, "bring_in"):
            self.entrances.enter(deed, clause, others if deed.does == "bring_in" else people)
        elif deed.does in ("leave", "slip_away", "take_out"):
            later = [each for other, deeds in rest if other.subject is clause.subject for each in deeds]
            self.entrances.leave(deed, clause, others if deed.does == "take_out" else people, later)
        else:
            self._do_on_stage(deed, clause, people, others)
        self._writer.group_from(first)
        self.references.note(others)
        self._presence.note_active(others)

    def _without_delivery(self, deed: Deed, people: list[str], others: list[str]) -> Deed | None:
        """What is left to act, once the line has taken its own feeling and addressee."""
        references, delivery, feeling = self.references, self.delivery, deed.acting and deed.acting.emotion
        if not (references.is_in_line and people == [references.speaker]):
            delivery.others_feel = feeling or delivery.others_feel
            return deed
        opens_line = self._writer.source.word == 0 and bool(self._writer.beat.lines)
        if deed.does == "address":
            references.addressee = others[0]
            if opens_line:
                delivery.to = others[0]
                return None
        if opens_line and deed.acting and feeling:
            delivery.feeling, deed = deed.acting, replace(deed, acting=deed.acting.model_copy(update={"emotion": None}))
        is_out_of_sight = people[0] in self._names.unseen or (
            delivery.is_unseen and people[0] not in self._room.present
        )
        return None if is_out_of_sight and deed.does not in ENTRANCES else deed

    def _others(self, deed: Deed, people: list[str]) -> list[str]:
        """Those to whom it is done. Anyone who has not yet appeared must be there for it."""
        if len(people) == 2 and deed.does in MUTUAL and deed.whom in ("", *_EACH_OTHER):
            return people[1:]
        if len(people) == 2 and deed.whom in _EACH_OTHER:
            return people
        if not deed.whom:
            return self.references.partner(people) if deed.does in TOUCHES and len(people) == 1 else []
        is_everyone = len(people) > 1 and deed.does in ("look", "act", "point")
        found = self.references.object(deed.whom, [] if is_everyone else people, may_have_left=deed.does == "follow")
        found = [name for name in found if name not in self._names.unseen or deed.does == "address"]
        if deed.does == "sit":  # It says only which seat is best.
            return [name for name in found if name in self._room.present]
        if not found:
            raise NotActedError(_UNCLEAR)
        for name in filter(self._is_new, found) if deed.does not in ("follow", "bring_in", "take_out") else ():
            self.entrances.bring_on(name)
        return found

    def _do_on_stage(self, deed: Deed, clause: Clause, people: list[str], others: list[str]) -> None:
        is_named = clause.names_subject and clause.subject.words.startswith("@")
        for name in (name for name in people if is_named or self._is_new(name)):
            self.entrances.bring_on(name)
        if not self._room.present.keys() >= {*people, *others}:
            raise NotActedError(_ABSENT)
        if deed.does == "escort":
            deed = replace(deed, does="go")
            self._do_on_stage(deed, clause, others, [])
        may_be_found_so = deed.does != "go" or any(word.startswith("stand") for word in clause.words)
        for who in people[:1] if deed.does in TOUCHES else people:
            other = next((name for name in others if name != who), None)
            for message in actions.messages_for(deed, who, other, self._room) if other or not others else ():
                self._writer.add(message, may_be_found_so)

    def _pause(self) -> None:
        """Someone looks at someone for that long. Within a line there is no room for one."""
        present, speaker = self._room.present, self._presence.speaker
        who = speaker if speaker in present else next(iter(present), None)
        if who and (self._writer.opens_speech or not self._writer.is_in_speech):
            target = next(iter(self.references.partner([who])), _AHEAD)
            look = {"type": "look", "character": who, "target": target, "seconds": _PAUSE_SECONDS}
            self._writer.add_before_speech(look, is_pause=True)


def _remark(passage: Passage, clauses: list[Clause], reason: str) -> Remark:
    """Clauses that stand together are quoted together."""
    missed, spans, follows = set(map(id, clauses)), list[list[int]](), False
    for clause, deeds in passage.clauses:
        if id(clause) in missed and follows:
            spans[-1][1] = clause.end
        elif id(clause) in missed:
            spans.append([clause.start, clause.end])
        follows = id(clause) in missed or (follows and deeds == [Deed(NOTHING)])
    text = passage.direction.text
    return Remark(passage.direction.line, " ... ".join(text[start:end] for start, end in spans), reason)
