"""How people respond to each other, from their kinship and from how they treat each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from greenroom.content.transcripts.clues.persons import Clue, Person
from greenroom.content.transcripts.cues import Transcript
from greenroom.content.transcripts.people import people_in
from greenroom.language.heads import AIMED_PURPOSES
from greenroom.language.reader import read_line, remembered
from greenroom.language.readings import Reading
from greenroom.language.words.cast import Cast
from greenroom.stage.drafting.families import Kin

_MOST_LINES, _MOST_CHARACTERS = 200, 300  # Reading takes milliseconds a line, on every load.
_LEAST_LINES, _LEAST_TO_BULLY = 2, 3
_LEAST_SHARE = 0.2  # of all that one says to the other
_KIND_OF_KIN = {"grandparent": "parent", "grandchild": "child"}
_Manner = Literal["hostile", "warm", "protective", "plain"]
_MANNERS: dict[str, _Manner] = {"attack": "hostile", "banter": "warm", "defend": "protective", "comfort": "protective"}
_LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class _Treatment:
    line: int
    speaker: str
    target: str
    manner: _Manner


def relationships_in(part: Transcript, kin: Kin, names: list[str]) -> dict[tuple[str, str], Clue]:
    """What the first of each pair is to the second, where that is more than an acquaintance."""
    lines, totals = defaultdict[tuple[str, str, str], list[int]](list), Counter[tuple[str, str]]()
    for each in _treatments(part, names):
        lines[each.speaker, each.target, each.manner].append(each.line)
        totals[each.speaker, each.target] += 1

    def habit(one: str, other: str, manner: str) -> list[int]:
        found = lines.get((one, other, manner), [])
        return found if len(found) >= max(_LEAST_LINES, _LEAST_SHARE * totals[one, other]) else []

    found: dict[tuple[str, str], Clue] = {}
    for one, other in totals:
        attacks, kindnesses = habit(one, other, "hostile"), habit(one, other, "warm")
        if len(attacks) > len(kindnesses):
            reason = f"{one} attacks {other} in {len(attacks)} lines"
            is_one_sided = len(attacks) >= _LEAST_TO_BULLY and not habit(other, one, "hostile")
            found[one, other] = Clue("bully" if is_one_sided else "rival", reason, attacks[0])
            found[other, one] = Clue("victim" if is_one_sided else "rival", reason, attacks[0])
        elif defences := habit(one, other, "protective"):
            reason = f"{one} defends or comforts {other} in {len(defences)} lines"
            found.setdefault((one, other), Clue("protector", reason, defences[0]))
        elif kindnesses:
            clue = Clue("friend", f"{one} is warm to {other} in {len(kindnesses)} lines", kindnesses[0])
            found.setdefault((one, other), clue)
            found.setdefault((other, one), clue)
    here = set(names)
    for (first, second), clue in kin.items():
        if first.name in here and second.name in here and clue.value != "relative":
            found[first.name, second.name] = Clue(_KIND_OF_KIN.get(clue.value, clue.value), clue.reason, clue.line)
    return found


def _treatments(part: Transcript, names: list[str]) -> Iterator[_Treatment]:
    """How each of the first lines treats the person whom it is for, or about."""
    people, cast, history = people_in(part), Cast.of(names), list[Reading]()
    for cue in part.cues[:_MOST_LINES]:
        person: Person | None = people.find(cue.speaker)
        if person is None or not cue.text:
            continue
        written = people.find(cue.fields.get("to") or "")
        reading = read_line(cue.text[:_MOST_CHARACTERS], person.name, cast, history, written.name if written else None)
        history = remembered(history, reading)
        if target := reading.about if reading.purpose in AIMED_PURPOSES else reading.to:
            yield _Treatment(cue.line, person.name, target, _manner(reading))


def _manner(reading: Reading) -> _Manner:
    if reading.affect.act in ("insult", "threat") and reading.purpose in ("attack", "protest"):
        return "hostile"
    if reading.purpose in _MANNERS and reading.purpose_confidence >= _LIKELY:
        return _MANNERS[reading.purpose]
    return "warm" if reading.affect.act in ("affection", "encouragement") else "plain"
