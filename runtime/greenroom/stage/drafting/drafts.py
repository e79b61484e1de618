"""From a transcript to its drafts: a scene and a script for the whole of it, or for each part."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import Name, Schema, display_name, validate
from greenroom.content.protocol.events import Event, characters_in, targets_in
from greenroom.content.protocol.scripts import bare_transcript, directed_events
from greenroom.content.scenes.camera_names import FILM
from greenroom.content.scenes.casting import NO_CHARACTER
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.content.scenes.scene_files import SceneFile, resolve_scene
from greenroom.content.scenes.sets import load_set
from greenroom.content.transcripts.clues.persons import Clue, Person
from greenroom.content.transcripts.cues import Transcript
from greenroom.content.transcripts.directions.script import DirectedScript, directed_script
from greenroom.content.transcripts.names import without_capitals
from greenroom.content.transcripts.people import is_script, people_in
from greenroom.stage.drafting import occasions
from greenroom.stage.drafting.draft_text import SCRIPT_FILE, Table, as_mapping
from greenroom.stage.drafting.families import kin_among
from greenroom.stage.drafting.looks import looks_for
from greenroom.stage.drafting.parts import Part, part_called, parts_of, whole_of
from greenroom.stage.drafting.relationships import relationships_in

_MEETING_ROOM = "meeting_room"


class _Speaker(Schema):
    character: Name


@dataclass(frozen=True, slots=True)
class Draft:
    """A scene file's tables and a script, and the scene and events that those make."""

    part: str  # Such as "act 3", or "" for the whole.
    tables: list[Table]
    script: DirectedScript
    scene: Scene
    events: list[Event]
    casting: list[str]  # The guesses, in brief.


class Drafter:
    """What is guessed once for a whole transcript, so that each person is the same in all its parts."""

    def __init__(self, path: Path, close_gaps: bool = False, is_written: bool = False) -> None:
        self._path, self._close_gaps, self._is_written = path, close_gaps, is_written
        self.transcript = whole = bare_transcript(path)
        _check_speakers(path, whole)
        self._people = people_in(whole)
        self._subtitle_names = _subtitle_names(list(self._people))
        turns = Counter(self._people.find(cue.speaker) for cue in whole.cues)
        leads_first = sorted(self._people, key=lambda person: -turns[person])
        words = occasions.words_by_kind(whole)
        self._occasion, self._period = occasions.occasion_of(whole, words), occasions.period_of(whole, words)
        for cue in whole.cues:
            cue.speaker = self._name_of(cue.speaker)
            cue.fields |= {"to": self._name_of(cue.fields["to"])} if cue.fields.get("to") else {}
        whole.period = self._period.value
        self._title = occasions.title_of(whole, path)
        self._kin = kin_among(leads_first, is_chat=self._occasion.value == "family")
        self._looks = looks_for(
            leads_first, self._kin, self._occasion, self._period, occasions.school_life(whole, words)
        )

    def draft(self, part: str | None = None) -> Draft:
        """Of the part with that name, or else of the whole."""
        try:
            chosen = whole_of(self.transcript) if part is None else part_called(self.transcript, part)
        except GreenroomError as error:
            raise GreenroomError(f"{self._path}: {error}") from None
        return self._draft(chosen)

    def drafts(self) -> Iterator[Draft]:
        """One for each part of a long play, or else one for the whole."""
        return map(self._draft, parts_of(self.transcript))

    def _name_of(self, label: str) -> str:
        person = self._people.find(label)
        return person.name if person else label

    def _draft(self, part: Part) -> Draft:
        transcript = part.transcript
        place = occasions.set_of(part.openings, self._occasion, self._period)
        people = self._named_in(transcript)
        related = relationships_in(transcript, self._kin, [person.name for person in people])
        settings, sitting = self._settings(part, place), _who_sits(transcript, place.value, people)
        relationships = list(_relationship_tables(related, people))
        script = self._directed(transcript, [settings, *self._cast(people, sitting, None), *relationships])
        if sitting and any(each.message["type"] in ("move", "interact") for each in script.messages):
            sitting = []  # A table would be in their way.
            script = self._directed(transcript, [settings, *self._cast(people, sitting, None), *relationships])
        unlisted = replace(script, not_understood=[]) if self._is_written else script  # Its comments list them.
        events = directed_events(self._path, transcript, unlisted, self._close_gaps)
        needed = Roster(script.present)
        for name in (name for event in events for name in (*characters_in(event), *targets_in(event).values())):
            needed.add(name)
        people = [person for person in people if person.name in needed]
        settings.groups.append((["Whether lines wait their turn."], {"take_turns": script.scene.take_turns}))
        tables = [settings, *self._cast(people, sitting, script), *_relationship_tables(related, people)]
        return Draft(part.name, tables, script, _scene_of(tables), events, self._in_brief(place, people))

    def _directed(self, transcript: Transcript, tables: list[Table]) -> DirectedScript:
        scene = _scene_of(tables)
        try:
            return directed_script(transcript, scene, self._close_gaps)
        except GreenroomError as error:
            raise GreenroomError(f"{self._path}, {error}") from None

    def _named_in(self, part: Transcript) -> list[Person]:
        """Those who speak or are spoken to, and those whom its directions name."""
        names = dict.fromkeys(name for cue in part.cues for name in (cue.speaker, cue.fields.get("to")) if name)
        found = dict.fromkeys(filter(None, map(self._people.find, names)))
        for direction in part.directions if part is not self.transcript else ():
            found |= dict.fromkeys(each.person for each in self._people.mentions(direction.text, direction.line))
        return list(found)

    def _settings(self, part: Part, place: Clue) -> Table:
        source = f"{part.name} of {quote(self._path.name)}" if part.name else quote(self._path.name)
        table = Table((), reasons=[f"A draft of {source}. Each guess follows its reason, and any may be changed."])
        table.groups.append(([], {"format": 1, "script": SCRIPT_FILE, "staging": "natural", "camera": FILM}))
        if title := ": ".join(filter(None, (self._title.value if self._title else "", part.name.title()))):
            table.groups.append(([f"Title: {self._title}."] if self._title else [], {"title": title}))
        table.groups.append(([f"Set: {place}."], {"set": place.value}))
        table.groups.append((["For each pair that is not listed below."], {"default_relationship": "acquaintance"}))
        return table

    def _cast(self, people: list[Person], sitting: list[Person], script: DirectedScript | None) -> Iterator[Table]:
        """Before there is a `script`, as many as may be are on stage."""
        present = set(script.present if script else (person.name for person in people[: limits.CAST]))
        for person in people:
            look = self._looks[person]
            table = Table(("cast", person.name), [([], {"character": NO_CHARACTER})])
            table.reasons = [f"{display_name(person.name)}, {'a voice' if person.is_unseen else look.summary}."]
            table.reasons += [f"Also speaks as {clue.value}: {clue}." for clue in person.sameness]
            if shown := self._subtitle_names.get(person):
                table.groups.append((["The file writes its names in capitals."], {"subtitle_name": shown}))
            if person.is_unseen:
                table.groups.append((["Is heard and not seen."], {"unseen": True}))
            if person.name not in present:
                table.groups.append((["Comes on later, by a join in the script."], {"offstage": True}))
            if person in sitting:
                table.groups.append((["Sits at the table, as nothing says otherwise."], {"seated": True}))
            yield table
            yield Table(("cast", person.name, "look"), look.groups)

    def _in_brief(self, place: Clue, people: list[Person]) -> list[str]:
        cast = [
            f"{each.name}, {'unseen' if each.is_unseen else self._looks[each].summary}"
            + (f" (also {', '.join(each.labels[1:])})" if each.labels[1:] else "")
            for each in people
        ]
        return [f"Cast: {'; '.join(cast)}.", f"Set: {place.value}, as {place}."]


def _subtitle_names(people: list[Person]) -> dict[Person, str]:
    """Capitals are a habit of the file if most names have them. One NASA among other names is spelt so."""
    if sum(person.name.isupper() for person in people) * 2 <= len(people):
        return {}
    return {person: name for person in people if (name := without_capitals(person.name)) != person.name}


def _who_sits(part: Transcript, place: str, people: list[Person]) -> list[Person]:
    """A play's directions say that themselves. In a meeting with too few seats, those who say least stand."""
    seats = {seat.at for each in load_set(place).places.values() for seat in each.seats if seat.at_table}
    seen, turns = [person for person in people if not person.is_unseen], Counter(cue.speaker for cue in part.cues)
    is_directed = occasions.is_acted(part) and any(each.offset is None for each in part.directions[1:])
    if len(seen) < 2 or is_directed or (len(seen) > len(seats) and place != _MEETING_ROOM):
        return []
    return sorted(seen, key=lambda person: -turns[person.name])[: len(seats)]


def _check_speakers(path: Path, transcript: Transcript) -> None:
    """A play may have more than fit on the stage at once."""
    seen, most = Roster([]), limits.CAST_WITH_OFFSTAGE if is_script(transcript) else limits.CAST
    for cue in transcript.cues:
        for name in (each for each in (cue.speaker, cue.fields.get("to") or cue.speaker) if each not in seen):
            if len(seen) == most:
                raise GreenroomError(f"{path}, line {cue.line}: has more than the limit of {most:,} speakers")
            try:
                seen.add(validate(_Speaker, {"character": name}).character)
            except GreenroomError as error:
                raise GreenroomError(f"{path}, line {cue.line}: {error}") from None
    if not any(cue.text or "emotion" in cue.fields for cue in transcript.cues):
        raise GreenroomError(f'{path}: nobody speaks in it; write each line as "Name: what they say"')


def _relationship_tables(related: dict[tuple[str, str], Clue], people: list[Person]) -> Iterator[Table]:
    names = {person.name for person in people}
    for (one, other), clue in sorted(related.items(), key=lambda each: each[0]):
        if one in names and other in names:
            yield Table(("relationships", one, other), [([], {"kind": clue.value})], [f"Because {clue}."])


def _scene_of(tables: list[Table]) -> Scene:
    return resolve_scene(validate(SceneFile, as_mapping(tables)), Path(), []).scene
