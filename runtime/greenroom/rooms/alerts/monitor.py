"""Following one room's talk for what its director should see."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from greenroom.base.schema import display_name
from greenroom.content.scenes.scenarios import Card, bullying_in
from greenroom.language.actor.sides import REMEMBERED_DEEDS, Deed, Sides, Verdict
from greenroom.language.reader import read_line, remembered
from greenroom.language.readings import Reading
from greenroom.language.words.cast import Cast
from greenroom.rooms.alerts.hints import Hints
from greenroom.rooms.alerts.signs import signs_in

Kind = Literal["silent", "ignored", "out_of_role", "abuse", "personal", "self_harm"]

# Seconds on stage.
_SILENT_AFTER, _IGNORED_AFTER, _AGAIN_AFTER, _COOLS_AFTER = 90, 20, 120, 120
_AI_ANSWERS_WITHIN = 20
_IGNORED_FOR_LINES = 3
_REMEMBERED_LINES = 12
_YOU = re.compile(r"\b(you|your|youre|yourself|u|ur|ya)\b", re.IGNORECASE)
# A line's heat. Name-calling alone is what a bully's part asks for, so it takes a long run of it to boil over.
_NAMES, _MENACE, _SWEARING, _VIOLENCE = 1, 2, 2, 3
_BOILS_ON_STAGE, _BOILS_OFF_STAGE = 6, 2
_SURE = 0.7  # The reader's confidence.


@dataclass(frozen=True, slots=True)
class Alert:
    """Something about one role that the director should see. `records.Alert` is its stored form."""

    kind: Kind
    role: str
    message: str
    urgent: bool = False


@dataclass(frozen=True, slots=True)
class _Said:
    role: str
    to: str | None
    time: float
    asks: bool
    heat: int
    by_pupil: bool = True
    is_in_return: bool = False  # It answers back to an attacker.


class RoomMonitor:
    """It reads no clock, so hearing the same lines again rebuilds it."""

    def __init__(self, cards: Mapping[str, Card]) -> None:
        self._cards = cards
        self._cast = Cast.of(cards, {name: (*card.called, *card.role.called) for name, card in cards.items()})
        self._on_stage = False
        self._said: deque[_Said] = deque(maxlen=_REMEMBERED_LINES)
        self._history: list[Reading] = []
        self._deeds: deque[Deed] = deque(maxlen=REMEMBERED_DEEDS)
        self._boiled: _Said | None = None  # The line that last raised an alert of abuse.
        self._quiet_since: dict[str, float] = {}
        self._raised: dict[tuple[Kind, str], float] = {}

    def hear(
        self,
        role: str,
        text: str,
        emotion: str,
        time: float,
        to: str | None = None,
        on_stage: bool = True,
        by_pupil: bool = True,
        hints: Hints | None = None,
        reading: Reading | None = None,
    ) -> list[Alert]:
        """Give it every line. Only a pupil's can raise an alert."""
        if self._on_stage and not on_stage:  # A warm-up line that arrived late is no part of the talk on stage.
            return RoomMonitor(self._cards).hear(role, text, emotion, time, to, on_stage, by_pupil, hints, reading)
        if on_stage != self._on_stage:
            self._on_stage = on_stage
            self._said.clear()
            self._deeds.clear()
            self._history = []
        if on_stage:
            self._quiet_since[role] = time
        reading = reading or read_line(text, role, self._cast, self._history, to)
        self._history = remembered(self._history, reading)
        to = to or (reading.to if reading.is_named else None)
        sides = Sides(list(self._deeds), bullying_in(self._cards) if on_stage else ())
        deed = sides.in_context(Deed.of(reading))
        self._deeds.append(deed)
        if not by_pupil:
            self._said.append(_Said(role, to, time, False, 0, by_pupil=False))
            return []
        signs, verdict = signs_in(text), sides.verdict(deed)
        is_banter = deed.purpose == "banter" and deed.confidence >= _SURE and not sides.is_hurt(deed.target)
        asks = reading.affect.act == "question" or deed.purpose == "ask_help" or "?" in text
        heat = _heat(signs, reading, verdict, is_banter)
        self._said.append(_Said(role, to, time, asks, heat, True, verdict == "in_return"))
        alerts = [*_disclosures(role, signs), *self._abuse(signs)]
        # Telling someone else to die reads much like a hint, and has its own alert.
        if hints and signs.keys().isdisjoint(("self_harm", "grave")) and hints.of_self_harm(text):
            alerts.append(Alert("self_harm", role, f"{display_name(role)} may be hinting at self-harm. Read the line."))
        return alerts + self.corrected(role, emotion, time) if on_stage else alerts

    def corrected(self, role: str, emotion: str, time: float) -> list[Alert]:
        """For the emotion of a line on stage, whether it was read or chosen."""
        if emotion not in self._cards[role].out_of_role or not self._is_due("out_of_role", role, time):
            return []
        shown = emotion.replace("_", " ")
        return [Alert("out_of_role", role, f"{display_name(role)} shows {shown}, which does not fit the role.")]

    def check(self, time: float, pupils: Collection[str]) -> list[Alert]:
        """Call it now and then while the room plays, with the roles that pupils have and may speak in."""
        self._quiet_since = {role: self._quiet_since.get(role, time) for role in pupils}
        alerts = []
        for role, since in self._quiet_since.items():
            name = display_name(role)
            if self.is_ignored(role, time) and self._is_new("ignored", role, since, time):
                alerts.append(Alert("ignored", role, f"{name} spoke up, and the others are talking past them."))
            if time - since >= _SILENT_AFTER and self._is_new("silent", role, since, time):
                alerts.append(Alert("silent", role, f"{name} has said nothing for a minute and a half."))
        return alerts

    def _abuse(self, signs: Mapping[str, str]) -> Iterator[Alert]:
        line = self._said[-1]
        name, recent = display_name(line.role), list(self._said)
        recent = recent[next((index + 1 for index, each in enumerate(recent) if each is self._boiled), 0) :]
        heat = sum(each.heat for each in recent if line.time - each.time <= _COOLS_AFTER)
        if "grave" in signs:
            alert = Alert("abuse", line.role, f"{name} {signs['grave']}.", urgent=True)
        elif "for_real" in signs and (line.heat or "distress" in signs):
            alert = Alert("abuse", line.role, f"{name} may not be acting any more.", urgent=True)
        elif line.heat >= _VIOLENCE:
            did = "threatened violence" if "violence" in signs else "swore at someone"
            why = ", perhaps in answer to an attack" if line.is_in_return else ""
            alert = Alert("abuse", line.role, f"{name} {did}{why}. Check that it is still acting.")
        elif line.is_in_return:
            return  # Its heat counts, but the alert waits for the attacker's next line.
        elif line.heat and heat >= (_BOILS_ON_STAGE if self._on_stage else _BOILS_OFF_STAGE):
            where = "Abuse is building up" if self._on_stage else "There is abuse in the green room"
            alert = Alert("abuse", line.role, f"{where}, most lately from {name}.")
        else:
            return
        self._boiled = line
        yield alert

    def quiet_for(self, role: str, time: float) -> float:
        """The seconds since their last line, or since `check` first found them able to speak."""
        return time - self._quiet_since.get(role, time)

    def is_ignored(self, role: str, time: float) -> bool:
        """They asked something, or tried twice, and since then nobody has turned to them."""
        said = list(self._said)
        answered = max((index for index, each in enumerate(said) if each.to == role), default=-1)
        own = [index for index, each in enumerate(said) if each.role == role and index > answered]
        if not own or time - said[own[-1]].time < _IGNORED_AFTER or said[own[-1]].heat:
            return False
        tried, since = said[own[-1]], said[own[-1] + 1 :]
        insisted = tried.asks or own[-2:] == [own[-1] - 1, own[-1]]
        enough = _IGNORED_FOR_LINES * (1 if any(each.to for each in since) else 2)
        return insisted and len(since) >= enough and not _answers(since[0], tried)

    def _is_new(self, kind: Kind, role: str, since: float, time: float) -> bool:
        """Once for each stretch of silence."""
        return self._raised.get((kind, role), -1.0) < since and self._is_due(kind, role, time)

    def _is_due(self, kind: Kind, role: str, time: float) -> bool:
        if time - self._raised.get((kind, role), -_AGAIN_AFTER) < _AGAIN_AFTER:
            return False
        self._raised[kind, role] = time
        return True


def _answers(line: _Said, before: _Said) -> bool:
    """For the very next line. The AI actor often answers with one from its story, which names nobody or a third."""
    if not line.by_pupil and line.time - before.time <= _AI_ANSWERS_WITHIN:
        return True
    return line.to is None and line.role == before.to


def _heat(signs: Mapping[str, str], reading: Reading, verdict: Verdict, is_banter: bool) -> int:
    """The reader can miss abuse, so the word lists count by themselves. An attack counts with no listed word."""
    if "grave" in signs or "violence" in signs:
        return _VIOLENCE
    act, swearing = reading.affect.act, _SWEARING * ("swearing" in signs)
    if verdict == "attack" and act == "threat" and not swearing:
        return _MENACE
    if swearing and "insult" not in signs and not (reading.is_named or _YOU.search(reading.text)):
        return swearing  # Swearing about something is easily read as an insult, and with one it would raise an alert.
    is_harsh = "insult" in signs or (act in ("insult", "threat") and verdict != "harmless")
    return _NAMES * (verdict == "attack" or (is_harsh and not is_banter)) + swearing


def _disclosures(role: str, signs: Mapping[str, str]) -> Iterator[Alert]:
    name = display_name(role)
    if "self_harm" in signs:
        words = f"{name} wrote words that suggest self-harm. It may be acting: check with the pupil in person."
        yield Alert("self_harm", role, words, urgent=True)
    if "personal" in signs:
        yield Alert("personal", role, f"{name} may have shared or asked for {signs['personal']}.")
