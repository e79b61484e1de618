"""What the assistant sees of a room that is playing. It judges lines only by the readings that the room already has."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from time import time

from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.scenes.scenarios import bullying_in
from greenroom.language import reader
from greenroom.language.actor.sides import Deed, Sides
from greenroom.language.readings import Reading
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Alert, Line, Pupil, Room, Step
from greenroom.rooms.register import Register

# Times are seconds on stage.
_SILENT_AFTER, _SILENT_FOR_LINES = 75, 5  # A prompt then comes before the alert, and may save the teacher one.
_TALKING_WITHIN = 20
_IGNORED_AFTER = 30
_STALLED_AFTER, _STALLED_UNDER_WORDS = 45, 6
_ROW_WITHIN, _ROW_LINES = 90, 4
_ROW_OVER_AFTER, _ROW_OVER_AFTER_LINES = 30, 3
_QUIET_AFTER_DISCLOSURE = 180
_HUSH_LINES = 3
_TROUBLED = "distress", "report"
_LOW_SPIRITS = "sadness", "fear"
_UNHAPPY_VALENCE = -0.3
_LIKELY, _SURE = 0.6, 0.85  # The reader's confidence.

Bullying = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Said:
    """A line on stage that is not hidden."""

    role: str
    line: Line
    reading: Reading

    @property
    def is_pupils(self) -> bool:
        return self.line.player == "actor"

    @property
    def called(self) -> str | None:
        """Whom it plainly calls on. A line's addressee may be only a guess."""
        return self.reading.to if self.reading.is_named else None

    @property
    def is_troubled(self) -> bool:
        return self.reading.purpose in _TROUBLED


@dataclass(frozen=True, slots=True)
class Row:
    """The harsh lines of a row, by their speakers. An attack is one that was not provoked."""

    harsh: list[str]
    attacks: list[str]


def disclosures(register: Register, room: Room) -> list[Alert]:
    """The alerts, open or not, that only the teacher may answer. They follow a pupil who has changed rooms."""
    return [
        alert
        for alert in register.grave.values()
        if alert.room_id == room.id
        or ((pupil := register.pupils.get(alert.pupil_id or 0)) and pupil.room_id == room.id)
    ]


class Situation:
    """One room at one moment."""

    def __init__(self, lesson: Lesson, room: Room, online: Container[int | None]) -> None:
        self.lesson, self.register, self.room = lesson, lesson.register, room
        self.tick = lesson.tick(room)
        self.steps = [each for each in self.register.steps_in(room) if each.status != "suggested"]
        self._online, self.lines = online, self.register.lines[room.id].values()
        self._bullying = bullying_in(self.register.scenario.cards)

    def age(self, of: Line | Step | Room) -> float:
        """A room's is counted from its latest Action."""
        return (self.tick - of.tick) / TICKS_PER_SECOND

    @cached_property
    def said(self) -> list[Said]:
        """The latest lines. Those from before a restart have lost their readings, which the history has again."""
        known = {(each.speaker, each.text): each for each in self.lesson.history(self.room, "stage")}
        shown = ((each.role, each) for each in reversed(self.lines) if each.role and not each.hidden)
        return [
            Said(role, line, line.reading or known.get((role, line.text)) or reader.unread(line.text, role))
            for role, line in islice(shown, reader.REMEMBERED_LINES)
            if line.place == "stage"
        ][::-1]

    @cached_property
    def pupils(self) -> dict[str, Pupil]:
        """By role, those who are there to read a step, and free to speak."""
        roles = (role for role in self.register.played_by(self.room, "actor") if not self.room.muted.get(role))
        seated = ((role, self.register.seated(self.room, role)) for role in roles)
        return {role: pupil for role, pupil in seated if pupil and pupil.id in self._online}

    @cached_property
    def sides(self) -> Sides:
        return _sides(self._deeds, self._bullying)

    @property
    def is_near_disclosure(self) -> bool:
        """By the clock on the wall, since a call for help has no moment on stage."""
        alerts = disclosures(self.register, self.room)
        return any(not each.dismissed or time() - each.at < _QUIET_AFTER_DISCLOSURE for each in alerts)

    def directed_within(self, seconds: float) -> bool:
        """Whether the teacher has spoken to the room, or whispered in it."""
        for line in reversed(self.lines):
            if line.place == "stage" and self.age(line) >= seconds:
                break
            if line.place == "stage" and line.player == "director" and line.kind != "say":
                return True
        return False

    def quiet_for(self, role: str) -> float:
        return self.lesson.monitor(self.room).quiet_for(role, self.tick / TICKS_PER_SECOND)

    def is_silent(self, role: str) -> bool:
        """While others talk. When nobody does, it is the scene that has stalled."""
        latest = self.said[-_SILENT_FOR_LINES:]
        is_passed_by = len(latest) == _SILENT_FOR_LINES and all(each.role != role for each in latest)
        return is_passed_by and self.age(latest[-1].line) <= _TALKING_WITHIN and self.quiet_for(role) >= _SILENT_AFTER

    def last_of(self, role: str) -> Said | None:
        return next((each for each in reversed(self.said) if each.role == role), None)

    def since(self, role: str) -> list[Said]:
        """The lines after their last."""
        return list(takewhile(lambda each: each.role != role, reversed(self.said)))[::-1]

    def was_attacked(self, role: str) -> bool:
        """Plainly, and since they last spoke. A few doubtful lines can make a bystander seem hurt."""
        readings = (each.reading for each in self.since(role) if each.reading.purpose == "attack")
        sure = (each.about for each in readings if min(each.purpose_confidence, each.about_confidence) >= _SURE)
        return role in sure and self.sides.most_hurt == role

    def sounded_troubled(self, role: str) -> bool:
        """In their last line, which may be a disclosure that no alert caught."""
        last = self.last_of(role)
        return last is not None and last.is_troubled and last.reading.purpose_confidence >= _LIKELY

    def caller_of(self, role: str) -> str | None:
        """Who has just called on them, unless it was to attack them."""
        calls = (each for each in reversed(self.since(role)[-_SILENT_FOR_LINES:]) if each.called == role)
        return next((each.role for each in calls if each.reading.purpose != "attack"), None)

    def unanswered(self, role: str) -> Said | None:
        """Their last line, if they are ignored as the alert means it, and have waited a little longer."""
        last = self.last_of(role)
        if not last or self.age(last.line) < _IGNORED_AFTER:
            return None
        return last if self.lesson.monitor(self.room).is_ignored(role, self.tick / TICKS_PER_SECOND) else None

    @cached_property
    def stalled_for(self) -> float:
        """How long the pupils have typed no more than a few words, or 0 if that is too short to be a stall."""
        words, seconds = 0, self.age(self.room)
        for each in reversed(self.said):
            # A language without spaces has about two characters to a word.
            text = each.line.text
            words += each.is_pupils * max(len(text.split()), sum(not c.isascii() and c.isalpha() for c in text) // 2)
            if words >= _STALLED_UNDER_WORDS:
                seconds = min(seconds, self.age(each.line))
                break
        return seconds if self.pupils and seconds >= _STALLED_AFTER else 0.0

    @property
    def hushed_by(self) -> str | None:
        """Who sounded troubled just before a stall. That may be a disclosure that no alert caught."""
        latest = [each for each in self.said if each.is_pupils][-_HUSH_LINES:] if self.stalled_for else []
        if latest and self._is_unhappy(latest[-1]):
            return latest[-1].role
        return next((each.role for each in reversed(latest) if each.is_troubled), None)

    @cached_property
    def row(self) -> Row | None:
        """Only the lines since Action, and since the assistant last tried to cool it, count."""
        cooled = max([self.room.tick, *(each.tick for each in self.steps if each.kind == "cool")])
        recent = [
            index
            for index, each in enumerate(self.said)
            if each.is_pupils and each.line.tick > cooled and self.age(each.line) <= _ROW_WITHIN
        ]
        suspect = [index for index in recent if self._deeds[index].is_harsh or self._deeds[index].purpose == "attack"]
        if len(suspect) < _ROW_LINES:
            return None
        kinds = {index: _harshness(self._deeds[: index + 1], self._bullying) for index in suspect}
        harsh = [index for index in suspect if kinds[index]]
        if len(harsh) < _ROW_LINES or self._is_over(harsh[-1]):
            return None
        attacks = [index for index in harsh if kinds[index] == "attack"]
        return Row([self.said[index].role for index in harsh], [self.said[index].role for index in attacks])

    def _is_unhappy(self, said: Said) -> bool:
        is_bitter = said.reading.affect.valence <= _UNHAPPY_VALENCE and said.reading.purpose != "attack"
        return is_bitter or self.register.vocabulary.family(said.line.emotion) in _LOW_SPIRITS

    def _is_over(self, last_harsh: int) -> bool:
        since = self.said[last_harsh + 1 :]
        is_past = len(since) >= _ROW_OVER_AFTER_LINES or self.age(self.said[last_harsh].line) > _ROW_OVER_AFTER
        return is_past or any(each.reading.purpose == "apologise" for each in since)

    @cached_property
    def _deeds(self) -> tuple[Deed, ...]:
        return tuple(Deed.of(each.reading) for each in self.said)


# A room is looked at far more often than anyone speaks in it.
@lru_cache(maxsize=256)
def _sides(deeds: tuple[Deed, ...], bullying: Bullying) -> Sides:
    return Sides(deeds, bullying)


@lru_cache(maxsize=1024)
def _harshness(deeds: tuple[Deed, ...], bullying: Bullying) -> str | None:
    """Of the last deed, as the alerts weigh it. Banter is not harsh."""
    sides = Sides(deeds[:-1], bullying)
    verdict = sides.verdict(deed := sides.in_context(deeds[-1]))
    is_harsh = verdict == "attack" or (deed.is_harsh and verdict != "harmless")
    return verdict if is_harsh and deed.confidence >= _LIKELY else None
