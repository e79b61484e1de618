"""Matching a transcript's people with a scene's cast."""

import re
from collections import defaultdict

from greenroom.content.scenes.scene import Roster, Scene
from greenroom.content.transcripts.clues.words import person_words
from greenroom.content.transcripts.cues import Transcript
from greenroom.content.transcripts.people import Person, is_script, people_in

_OWNED = re.compile(r"\b(?:[Hh]is|[Hh]er|[Tt]heir|[Mm]y) $")
_BEFORE_A_CALL = re.compile(r"^$|[,.:;!?] $")
_NUMBERED = re.compile(r"(?:first|second|third|fourth|fifth|1st|2nd|3rd|\dth) (\w+)|(\w+) #?\d")
_LONGEST_OWNER = len("their ")


class Names:
    """Everyone is known here by their name in the scene, and in a clause by their number."""

    def __init__(self, transcript: Transcript, scene: Scene) -> None:
        self.all = [member.name for member in scene.everyone()]
        self.unseen = {member.name for member in scene.everyone() if member.unseen}
        self._numbers = {name: number for number, name in enumerate(self.all)}
        self._roster, self._people = Roster(self.all), people_in(transcript)
        self.is_script = is_script(transcript)
        self._cast_as: dict[Person, str] = {}
        for person in self._people:
            if name := next((each for each in (*person.labels, *person.aliases) if each in self._roster), None):
                self._cast_as[person] = self._roster.find(name)
        self._persons = {name: self._people.find(name) for name in self.all}
        self._persons |= {name: person for person, name in self._cast_as.items()}
        self.silent = [name for name, person in self._persons.items() if person is None]
        self._groups = _groups(self.all)
        self._silent = re.compile(rf"\b(?:{'|'.join(map(re.escape, self.silent))})\b".replace("_", "[_ ]"), re.I)

    def __contains__(self, name: str) -> bool:
        return name in self._numbers

    def find(self, label: str) -> str | None:
        if label in self._roster:
            return self._roster.find(label)
        person = self._people.find(label)
        return self._cast_as.get(person) if person else None

    def numbered(self, words: str) -> list[str]:
        """Those of a token such as "@0+2"."""
        return [self.all[int(number)] for number in re.findall(r"\d+", words)]

    def pronoun(self, name: str) -> str | None:
        person = self._persons[name]
        return person.pronoun if person else None

    def kin(self, name: str, to: str) -> str | None:
        person, other = self._persons[name], self._persons[to]
        return person.kin_to(other) if person and other else None

    def mentions(self, text: str, line: int) -> list[tuple[int, int, int]]:
        """The start, end and number of each. "Her mother" is left to be worked out, even if a speaker is called so."""
        # People who type a chat often give a name no capital.
        written = text if self.is_script else re.sub(r"(?<![\w'\u2019])[a-z]", lambda it: it[0].upper(), text)
        found = [(start, end, self._cast_as.get(who)) for start, end, who in self._people.mentions(written, line)]
        for each in self._silent.finditer(written) if self.silent else ():
            if not each[0].islower():
                found.append((*each.span(), self.find(each[0]) or self.find(each[0].replace(" ", "_"))))
        words = list(re.finditer(r"\w+", text)) if self._groups else []
        for before, word in zip([None, *words], words, strict=False):
            if group := self._groups.get(word[0].casefold()):
                group = group[: person_words().numbers.get(before[0].casefold()) if before else None]
                found = [each for each in found if each[1] != word.end()] + [(*word.span(), name) for name in group]
        return [
            (start, end, self._numbers[name])
            for start, end, name in found
            if name and not self._is_relative(text, start, end)
        ]

    def called(self, speech: str, line: int) -> list[str]:
        """Those whom a speech calls by name, and does not merely speak of."""
        return [
            self.all[number]
            for start, end, number in self.mentions(speech, line)
            if _BEFORE_A_CALL.search(speech[max(0, start - 2) : start]) and speech[end : end + 1] in ",.:;!?"
        ]

    def _is_relative(self, text: str, start: int, end: int) -> bool:
        is_owned = _OWNED.search(text, max(0, start - _LONGEST_OWNER), start) is not None
        return is_owned and text[start:end].casefold() in person_words().kin


def _groups(names: list[str]) -> dict[str, list[str]]:
    """First Witch and Second Witch are "witches"."""
    groups = defaultdict[str, list[str]](list)
    for name in names:
        if found := _NUMBERED.fullmatch(name.casefold()):
            noun = found[1] or found[2]
            ending = "es" if noun.endswith(("ch", "s")) else "s"
            groups[noun[:-2] + "en" if noun.endswith("man") else noun + ending].append(name)
    return dict(groups)
