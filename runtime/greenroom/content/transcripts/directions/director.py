"""Going through one scene in order, and deciding what each of its directions does."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from greenroom.content.scenes.scene import Scene
from greenroom.content.transcripts.cues import Remark
from greenroom.content.transcripts.directions import actions
from greenroom.content.transcripts.directions.actions import MUTUAL, TOUCHES, NotActedError
from greenroom.content.transcripts.directions.beats import Beat, DirectedSection, Message, Step
from greenroom.content.transcripts.directions.clauses import IMPLIED, Clause, Subject
from greenroom.content.transcripts.directions.deeds import NOTHING, Deed
from greenroom.content.transcripts.directions.names import Names
from greenroom.content.transcripts.directions.passages import Passage, Section, Turn
from greenroom.content.transcripts.directions.presence import Presence
from greenroom.content.transcripts.directions.references import References
from greenroom.content.transcripts.directions.room import Room
from greenroom.content.transcripts.directions.words import direction_words, form_of

NOT_UNDERSTOOD = "was not understood"
_UNCLEAR, _ABSENT = "does not make clear who is meant", "is of someone who is not on stage"
_PAUSE_SECONDS, _AHEAD = 1.5, [0.0, 1.5, 6.0]
_DONE_BY_EVERYONE = ("sit", "stand", "kneel", "look", "leave", "slip_away", "go")
_ENTRANCES = ("enter", "open_door")
_LONGEST_REASON = 100


class Director:
    """Makes the beats of one section. Run it once with no `opening` to learn who is there, and again with that."""

    def __init__(
        self, section: Section, scene: Scene, names: Names, opening: list[str] | None, absent: Collection[str]
    ) -> None:
        self.room, self._turns, self._names = Room(scene), section.turns, names
        self.presence = Presence(self.room, section.turns, opening, absent, names.is_script)
        self._references = References(names, self.room.present)
        self._bodiless = {member.name for member in scene.everyone() if member.unseen}
        self._found = DirectedSection(self.presence.opening)
        self._has_acted: set[str] = set()
        self._going: dict[str, tuple[int, Step]] = {}  # the turn after which each leaves
        self._subjects: dict[Subject, list[str]] = {}
        self._has_just_left = False
        # Where the direction in hand is, and what it gives:
        self._beat, self._steps, self._source = Beat(), list[Step](), Step(0, {})
        self._manner: Message = {}

    def direct(self, unmarked_exits: Mapping[int, list[str]]) -> DirectedSection:
        for index, turn in enumerate(self._turns):
            self.presence.turn = index
            self._beat, self._manner = Beat(), {}
            self._references.end_line()
            for passage in turn.before:
                self._act(passage, self._beat.before)
            if turn.cue:
                self._take_turn(turn, turn.cue.text)
            for name, (last, step) in list(self._going.items()):
                if last <= self.presence.turn:
                    self._steps, self._source = self._beat.after, step
                    self._walk_off(name)
            for name in [name for name in unmarked_exits.get(index, ()) if name in self.room.present]:
                line = turn.cue.line if turn.cue else self._source.line
                self._steps, self._source = (
                    self._beat.after,
                    Step(line, {}, f"{name} comes in again, and so must go out"),
                )
                self._walk_off(name)
            self._found.beats.append(self._beat)
        return self._found

    def _take_turn(self, turn: Turn, text: str) -> None:
        beat, speaker, references = self._beat, turn.speaker, self._references
        assert turn.cue
        references.begin_line(speaker, turn.cue)
        self._steps, self._source = beat.before, Step(turn.cue.line, {}, f"{speaker} speaks, and so must be there")
        is_voice = any(each.is_voice_off for each in turn.within) or self.presence.is_heard(speaker)
        has_body = speaker in self._names.all and speaker not in self._bodiless
        enters = any(self._brings_on_its_speaker(each) for each in turn.within)
        is_voice &= has_body and speaker not in self.room.present and not enters
        if is_voice:
            self._source = replace(self._source, reason=f"{speaker} is heard, and not seen")
            self._add({"type": "join", "character": speaker, "unseen": True, "position": self.room.way_out()})
        elif has_body and not enters:
            self._bring_on(speaker)
        if (to := references.addressee) and to not in self._bodiless and not self.presence.is_heard(to):
            self.presence.find_there(to)
        for passage in turn.within:
            word = len(text[: passage.direction.offset].split())
            references.note([speaker] if speaker in self._names.all else [])
            self._act(passage, beat.during if word < len(text.split()) else beat.after, word, is_voice)
        if is_voice:
            beat.after.insert(0, Step(turn.cue.line, {"type": "leave", "character": speaker}, "the voice has spoken"))
        self.presence.note_active([speaker, *self._names.called(text, turn.cue.line)])
        beat.lines = [replace(each, message=self._spoken(each.message, turn)) for each in turn.lines]
        self._has_just_left &= not beat.lines or any(step.message["type"] == "leave" for step in beat.after)

    def _brings_on_its_speaker(self, passage: Passage) -> bool:
        entering = (clause for clause, deeds in passage.clauses if any(deed.does in _ENTRANCES for deed in deeds))
        return passage.direction.offset == 0 and any(clause.subject.words == IMPLIED for clause in entering)

    def _spoken(self, message: Message, turn: Turn) -> Message:
        """A feeling or an addressee that the file's reader found gives way to one that is better understood."""
        spoken = message | {"character": turn.speaker}
        if spoken["type"] != "say":
            return spoken
        if self._manner.get("others_feel") == spoken.get("emotion", ""):
            del spoken["emotion"]
        if "emotion" in self._manner and "emotion" not in spoken:
            spoken |= {key: self._manner[key] for key in ("emotion", "intensity")}
        to = self._manner.get("to") or self._names.find(str(spoken.get("to", "")))
        if to:
            is_there = to != turn.speaker and (
                to in self._bodiless or to in self._manner.get("there", self.room.present)
            )
            spoken = {key: each for key, each in spoken.items() if key != "to"} | ({"to": to} if is_there else {})
        return spoken

    def _act(self, passage: Passage, steps: list[Step], word: int = 0, is_voice: bool = False) -> None:
        direction, missed = passage.direction, defaultdict[str, list[Clause]](list)
        self._subjects = {}
        self._manner.setdefault("there", set()).update(self.room.present)
        for place, (clause, deeds) in enumerate(passage.clauses):
            words = direction.text[clause.start : clause.end]
            self._source = Step(direction.line, {}, f'"{words[:_LONGEST_REASON]}"', word)
            self._steps = self._beat.after if is_voice and steps is self._beat.during else steps
            people = self._people(clause, deeds)
            later = [
                deed for each, deeds in passage.clauses[place + 1 :] if each.subject is clause.subject for deed in deeds
            ]
            try:
                for deed in deeds:
                    self._do(deed, clause, people, later, is_voice)
            except NotActedError as error:
                missed[str(error)].append(clause)
            if not deeds:
                missed[NOT_UNDERSTOOD].append(clause)
                self._references.note(
                    [name for word in clause.words if word[0] == "@" for name in self._names.numbered(word)]
                )
            self._references.note(people)
            self.presence.note_active(people if len(people) <= 2 else ())
        self._steps = self._beat.before if direction.offset == 0 else steps
        self._notice_the_described(passage)
        self._found.not_acted += [_remark(passage, clauses, reason) for reason, clauses in missed.items()]

    def _people(self, clause: Clause, deeds: list[Deed]) -> list[str]:
        subject, references = clause.subject, self._references
        if subject not in self._subjects:
            objects = [name for word in clause.words if word[0] == "@" for name in self._names.numbered(word)]
            found = references.subject(subject.words, any(deed.does in _DONE_BY_EVERYONE for deed in deeds), objects)
            self._subjects[subject] = [name for name in found if name not in self._names.numbered(subject.excepted)]
            if subject.words.startswith("@") and len(found) > 1:
                references.group = found
        return self._subjects[subject]

    def _notice_the_described(self, passage: Passage) -> None:
        """Whoever is said to be doing something is there, even if that cannot be acted."""
        lists, told = direction_words().lists, defaultdict[Subject, list[Clause]](list)
        for clause, _ in passage.clauses:
            told[clause.subject].append(clause)
        for subject, clauses in told.items():
            words = {word for clause in clauses for word in clause.words}
            verbs = [clause.words[0] for clause in clauses if clause.words and clause.is_real]
            is_now = any(form_of(verb) == "singular" and verb != "was" for verb in verbs) or "are" in verbs
            steps = len(self._steps)
            for name in self._subjects[subject] if subject.words.startswith("@") else ():
                if "heard" in words:
                    self.presence.hear(name)
                elif is_now and name not in {*self.presence.seen, *self._bodiless} and not words & lists["absences"]:
                    self._source = Step(passage.direction.line, {}, f"{name} is described as there", self._source.word)
                    self._bring_on(name)
            self._together_from(steps)

    def _together_from(self, first: int) -> None:
        self._steps[first + 1 :] = [replace(step, is_with_last=True) for step in self._steps[first + 1 :]]

    def _do(self, deed: Deed, clause: Clause, people: list[str], later: list[Deed], is_voice: bool) -> None:
        references, steps = self._references, len(self._steps)
        is_speaker_s = references.is_in_line and people == [references.speaker]
        opens_line = is_speaker_s and self._source.word == 0 and bool(self._turns[self.presence.turn].lines)
        self.presence.has_entrance |= deed.does == "enter" and self.presence.turn > 0
        if deed.does == NOTHING:
            return
        if deed.does == "pause":
            self._pause()
            return
        if opens_line and deed.acting and deed.acting.emotion:
            self._manner |= {"emotion": deed.acting.emotion, "intensity": deed.acting.intensity}
            deed = replace(deed, acting=deed.acting.model_copy(update={"emotion": None}))
        elif deed.acting and deed.acting.emotion and not is_speaker_s and "emotion" not in self._manner:
            self._manner["others_feel"] = deed.acting.emotion
        others = self._others(deed, people)
        if deed.does == "address" and others and is_speaker_s:
            references.addressee = others[0]
            if opens_line:
                self._manner["to"] = others[0]
                return
        if is_speaker_s and (is_voice or people[0] in self._bodiless) and deed.does not in _ENTRANCES:
            return  # Whatever they do is out of sight.
        people = [name for name in people if name not in self._bodiless]
        if not people and deed.does != "bring_in":
            raise NotActedError(_UNCLEAR)
        if deed.does in ("enter", "bring_in", "open_door"):
            self._enter(deed, others if deed.does == "bring_in" else people)
            if deed.does == "bring_in" and steps and self._steps[steps - 1].message["type"] == "join":
                steps -= 1
        elif deed.does in ("leave", "slip_away", "take_out"):
            self._leave(deed, clause, others if deed.does == "take_out" else people, later)
        elif deed.does == "follow":
            self._follow(clause, people, others)
        else:
            self._do_on_stage(deed, clause, people, others)
        references.note(others)
        self.presence.note_active(others)
        self._together_from(steps)

    def _others(self, deed: Deed, people: list[str]) -> list[str]:
        references = self._references
        if deed.does in MUTUAL and len(people) == 2 and deed.whom in ("", "each other", "one another"):
            return people[1:]
        if deed.whom in ("each other", "one another") and len(people) == 2:
            return people
        if not deed.whom:
            return references.partner(people) if deed.does in TOUCHES and len(people) == 1 else []
        is_everyone = len(people) > 1 and deed.does in ("look", "act", "point")
        found = references.object(deed.whom, [] if is_everyone else people, may_have_left=deed.does == "follow")
        found = [name for name in found if name not in self._bodiless or deed.does == "address"]
        if not found:
            raise NotActedError(_UNCLEAR)
        if deed.does not in ("follow", "bring_in"):
            for name in found:
                if name not in self.presence.seen and name not in self._bodiless and not self.presence.is_heard(name):
                    self._bring_on(name)
                    self._manner["there"].add(name)
            if deed.does != "address" and not self.room.present.keys() >= set(found):
                raise NotActedError(_ABSENT)
        return found

    def _do_on_stage(self, deed: Deed, clause: Clause, people: list[str], others: list[str]) -> None:
        for name in people:
            if name not in self.presence.seen or (clause.names_subject and clause.subject.words.startswith("@")):
                self._bring_on(name)
        if not self.room.present.keys() >= {*people, *others}:
            raise NotActedError(_ABSENT)
        if deed.does == "escort":
            deed, people, others = replace(deed, does="go"), [*others, *people], []
        for who in people[:1] if deed.does in TOUCHES else people:
            other = next((name for name in others if name != who), None)
            if other or not others:
                for message in actions.messages_for(deed, who, other, self.room):
                    self._add(message, is_a_state=deed.does != "go" or any(w.startswith("stand") for w in clause.words))

    def _enter(self, deed: Deed, people: list[str]) -> None:
        for name in people:
            self._going.pop(name, None)
            if name not in self.room.present:
                self._join(name)
                continue
            self.presence.note_second_entrance(name, is_sure=deed.does != "open_door")
            if deed.does == "open_door":
                raise NotActedError(NOT_UNDERSTOOD)
        self._has_just_left = False

    def _bring_on(self, name: str) -> None:
        if not self.presence.find_there(name):
            self._join(name)

    def _join(self, name: str) -> None:
        self.presence.add(name)
        steps = self._steps
        if steps is self._beat.during and self._source.word == 0:
            self._steps = self._beat.before
        self._add({"type": "join", "character": name})
        self._steps = steps

    def _follow(self, clause: Clause, people: list[str], others: list[str]) -> None:
        if others and all(name in self.room.present and name not in self._going for name in others):
            self._do_on_stage(Deed("go"), clause, people, others)
        elif self._has_just_left or self._going or (others and self.presence.seen >= set(others)):
            self._leave(Deed("leave"), clause, people, [])
        else:
            raise NotActedError(_UNCLEAR)

    def _leave(self, deed: Deed, clause: Clause, people: list[str], later: list[Deed]) -> None:
        presence, is_in_line = self.presence, self._references.is_in_line
        following, is_under_way = presence.turn + is_in_line, self._steps is self._beat.during
        if deed.does == "slip_away":
            stays = any(each.does in ("go", "sit", "look", *TOUCHES) for each in later) or is_under_way
            if stays or any(presence.speaks_soon(name, following) is not None for name in people):
                raise NotActedError("may not mean that anyone leaves")
        is_while_talking = is_under_way and self._source.word == 0
        if clause.subject.words in ("they", "we") and is_while_talking and self._references.addressee:
            people = [self._references.speaker, self._references.addressee]
        elif len(people) > 1 and not clause.subject.words.startswith("@") and not is_while_talking:
            people = [name for name in people if presence.speaks_soon(name, following) is None]
        for name in people:
            if not presence.find_there(name):
                presence.seen.add(name)
            elif is_under_way and (is_while_talking or name == self._references.speaker):
                last = presence.last_turn_while_going(name) if is_while_talking else presence.turn
                self._going[name] = last, self._source
            else:
                self._walk_off(name)

    def _walk_off(self, name: str) -> None:
        self._going.pop(name, None)
        self.room.remove(name)
        self._has_just_left = True
        self._add({"type": "leave", "character": name})

    def _pause(self) -> None:
        """Someone looks at someone for that long. Within a line there is no room for one."""
        turn = self._turns[self.presence.turn]
        who = turn.speaker if turn.speaker in self.room.present else next(iter(self.room.present), None)
        if who and (self._steps is not self._beat.during or self._source.word == 0):
            target = next(iter(self._references.partner([who])), _AHEAD)
            look = {"type": "look", "character": who, "target": target, "seconds": _PAUSE_SECONDS}
            steps = self._beat.before if self._steps is self._beat.during else self._steps
            steps.append(replace(self._source, message=look, is_pause=True))

    def _add(self, message: Message, is_a_state: bool = False) -> None:
        who, step = message["character"], replace(self._source, message=message)
        is_opening = self.presence.turn == 0 and not self._references.is_in_line and who in self.presence.opening
        is_opening &= is_a_state and who not in self._has_acted and message["type"] in ("posture", "move", "hold")
        (self._found.arranging if is_opening else self._steps).append(step)
        if message["type"] not in ("hold", "emotion", "look"):
            self._has_acted.add(who)


def _remark(passage: Passage, clauses: list[Clause], reason: str) -> Remark:
    """Clauses that stand together are quoted together."""
    text, spans, order = passage.direction.text, list[list[int]](), [id(clause) for clause, _ in passage.clauses]
    missed = set(map(id, clauses))
    for place, (clause, deeds) in enumerate(passage.clauses):
        if id(clause) in missed and place and order[place - 1] in missed:
            spans[-1][1] = clause.end
        elif id(clause) in missed:
            spans.append([clause.start, clause.end])
        elif spans and order[place - 1] in missed and deeds == [Deed(NOTHING)]:
            missed.add(id(clause))
    return Remark(passage.direction.line, " ... ".join(text[start:end] for start, end in spans), reason)
