"""What people's own words say about themselves and each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from greenroom.base.errors import quote
from greenroom.content.transcripts.clues.descriptions import note_kin
from greenroom.content.transcripts.clues.labels import label_words
from greenroom.content.transcripts.clues.mentions import NameIndex
from greenroom.content.transcripts.clues.persons import DESCRIBED, FIRM, WEAK, Clue, Person
from greenroom.content.transcripts.clues.phrases import years_in
from greenroom.content.transcripts.clues.words import person_words
from greenroom.content.transcripts.cues import Cue

_OWN_AGE = re.compile(r"(?i)\bI(?: am|['\u2019]?m) (?:only |nearly |almost )?([\w-]+(?: years old|(?=[.!,]?$|[.!,] )))")
_MY = re.compile(r"(?i)\bmy (?:\w+ )?(\w+),? $")
_IS_MY = re.compile(r"(?i)(?: is|['\u2019]s|,) my (?:\w+ )??(\w+)(?=[.,!]|$)")
_YOUR = re.compile(r"(?i)\bI(?: am|['\u2019]m) your (?:own )?(\w+)\b(?!['\u2019])")
_NEARBY_TURNS = 3
_TURNS_TO_A_JOKE = 50  # Friends say "OK, mum" now and then.


class _Call(NamedTuple):
    line: int
    word: str
    hearers: list[Person]  # the likeliest first


def read_talk(index: NameIndex, cues: list[Cue], person_of: Callable[[str], Person | None]) -> None:
    known = person_words()
    speakers = [person_of(cue.speaker) for cue in cues]
    calls = defaultdict[tuple[Person, str, str], list[_Call]](list)
    for number, (cue, speaker) in enumerate(zip(cues, speakers, strict=True)):
        if speaker is None:
            continue
        found, was_asked = _OWN_AGE.search(cue.text), "how old" in cues[number - 1].text.casefold()
        if found and (was_asked or found[1].endswith("old")) and (aged := years_in(found[1].casefold())):
            speaker.note("years", Clue(aged[0], f"says {quote(found[0])}", cue.line, FIRM))
        before, after = speakers[max(0, number - _NEARBY_TURNS) : number], speakers[number + 1 : number + 2]
        written = person_of(cue.fields["to"]) if isinstance(cue.fields.get("to"), str) else None
        hearers = [each for each in (written, *reversed(before), *after) if each and each is not speaker]
        for found in _called().finditer(cue.text):
            word = re.sub("['\u2019]", "", (found[1] or found[2]).casefold())
            if word in known.kin and speaker.value("job") not in ("maid", "butler"):  # Their "mum" is "ma'am".
                calls[speaker, known.kin[word], known.addressed_as[word]].append(_Call(cue.line, word, hearers))
            elif word in known.addressed_as and hearers:
                weight = FIRM if len(set(hearers)) == 1 else WEAK / 2
                hearers[0].note("pronoun", Clue(known.addressed_as[word], f"is called {quote(word)}", cue.line, weight))
        if (found := _YOUR.search(cue.text)) and found[1].casefold() in known.kin and hearers:
            note_kin(speaker, hearers[0], found[1].casefold(), f"{speaker.name} says {quote(found[0])}", cue.line, FIRM)
        for start, end, person in index.mentions(cue.text, cue.line) if "my " in cue.text.casefold() else ():
            owned = _MY.search(cue.text[max(0, start - 40) : start])
            word = owned[1] if owned else ""
            if not word and (found := _IS_MY.match(cue.text, end)):
                word = found[1]
            if word and word.casefold() in known.kin and person is not speaker:
                reason = f"{speaker.name} calls {person.name} {quote('my ' + word)}"
                note_kin(person, speaker, word.casefold(), reason, cue.line, DESCRIBED)
    turns = Counter(speakers)
    for (speaker, _, _), theirs in calls.items():
        _note_elder(index, speaker, theirs, is_habit=len(theirs) > turns[speaker] // _TURNS_TO_A_JOKE)


@cache
def _called() -> re.Pattern[str]:
    """A word of address stands apart from its sentence, or after a greeting."""
    words, start = "|".join([*person_words().addressed_as, "ma['\u2019]am"]), r"(?:^|[.!?] )"
    greeting = rf"{start}(?:hi|hey|hello|thanks|thank you|love you|ok|okay|yes|no|sorry|night|bye|oh) "
    ending = rf"(?:, |{greeting})({words})(?= ?[^\w\s'\u2019-]| x+$|$)"
    return re.compile(rf"(?i){ending}|{start}({words})(?=[,!?]| (?:can|could|i|please)\b)")


def _note_elder(index: NameIndex, speaker: Person, calls: list[_Call], is_habit: bool) -> None:
    """Someone has one mother: she whom the text names as that, or else whoever was most often there to be called so."""
    known, word = person_words(), calls[0].word
    kind, pronoun = known.kin[word], known.addressed_as[word]
    if any(each.pronoun == pronoun and each.kin_to(speaker) == kind for each in speaker.kin):
        return
    votes = Counter[Person]()
    for call in calls:
        votes.update([*call.hearers[:1], *dict.fromkeys(call.hearers)])

    def is_labelled(person: Person) -> bool:
        return known.kin.get(label_words(person.name)[-1]) == kind

    def fit(person: Person) -> tuple[bool, bool, int]:
        surname = speaker.value("surname")
        return is_labelled(person), surname is not None and person.value("surname") == surname, votes[person]

    labelled = [each for each in map(index.find, {call.word for call in calls}) if each and each is not speaker]
    elder = max((each for each in (*labelled, *votes) if each.pronoun in (None, pronoun)), key=fit, default=None)
    first = next((call for call in calls if call.hearers[:1] == [elder]), calls[0])
    if elder and (any(fit(elder)[:2]) or (is_habit and first.hearers[:1] == [elder])):
        note_kin(
            elder, speaker, first.word, f"{speaker.name} says {quote(first.word)} to {elder.name}", first.line, FIRM
        )
