"""Whom "she", "him", "they" and "her mother" mean. Where that is in doubt, they mean nobody."""

from collections import deque
from collections.abc import Collection, Sequence

from greenroom.content.transcripts.clues.words import person_words
from greenroom.content.transcripts.cues import Cue
from greenroom.content.transcripts.directions.clauses import IMPLIED, UNKNOWN
from greenroom.content.transcripts.directions.names import Names

_PRONOUNS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_BY_SEX = {"men": "he", "women": "she", "ladies": "she"}
_PAIRS = ("they", "we", "both", "they both", "the two")
_RECENT = 3  # people


class References:
    """Remembers who has lately spoken, acted or been named."""

    def __init__(self, names: Names, present: Collection[str]) -> None:
        """`present` is those with a body on stage, and changes as they come and go."""
        self._names, self._present = names, present
        self._recent: dict[str, None] = {}  # the latest last
        self.speaker = ""  # of the line that a direction is in, or else of the last line
        self.addressee: str | None = None
        self.group: list[str] = []  # the last several people whom this turn's directions named together
        self.is_in_line = False
        self._lines = deque[tuple[str, str, int]](maxlen=_RECENT)  # Each is a speaker, their words and a line's number.

    def begin_line(self, speaker: str, cue: Cue) -> None:
        self.is_in_line, self.speaker, self.group = True, speaker, []
        self.addressee = self._names.find(str(cue.fields.get("to", "")))
        self._lines.append((speaker, cue.text, cue.line))
        self.note([speaker] if self._names.find(speaker) else [])

    def end_line(self) -> None:
        self.is_in_line, self.group = False, []

    def note(self, people: Sequence[str]) -> None:
        for name in reversed(people) if len(people) <= _RECENT else ():
            self._recent.pop(name, None)
            self._recent[name] = None

    def subject(self, words: str, takes_everyone: bool, objects: Sequence[str]) -> list[str]:
        """With `takes_everyone`, a "they" that follows no names is all who are there, and not the two in talk."""
        if words == UNKNOWN or (words == "we" and self._names.is_script):  # There it is the audience.
            return []
        if words == "i" or (words == IMPLIED and self.is_in_line):
            return [self.speaker] if self.is_in_line else []
        if words == IMPLIED:
            return self._latest()[:1]
        if words in _PAIRS:
            is_any_number = words in ("they", "we")
            if self.group and (is_any_number or len(self.group) == 2):
                return self.group
            if (takes_everyone and is_any_number) or len(self._present) == 2:
                return list(self._present)
            if not self.is_in_line and len({line[0] for line in list(self._lines)[-2:]}) < 2:
                return []
            first = (
                [self.speaker] if self.is_in_line else [each for each in self._latest() if each in self._present][:1]
            )
            return [*first, *other] if first and (other := self.partner(first)) else []
        if sex := _BY_SEX.get(words.rpartition(" ")[2]):
            return [name for name in self._present if self._names.pronoun(name) == sex]
        if words.endswith(("others", "rest")):
            return [name for name in self._present if name != next(iter(self._latest()), None)]
        if words in ("all", "they all", "everyone", "everybody") or words.startswith("all "):
            return list(self._present)
        if words in _PRONOUNS:
            return self._by_pronoun(_PRONOUNS[words], objects, may_have_left=True)
        return self.object(words, [])

    def object(self, words: str, subjects: Sequence[str], may_have_left: bool = False) -> list[str]:
        if " " in words and words.rpartition(" ")[2] in person_words().kin:
            return self._relative(words, subjects)
        if words.startswith("@"):
            return [name for name in self._names.numbered(words) if name not in subjects]
        if words in ("you", "your"):
            return self.partner(subjects)
        if words == "them":
            return [name for name in self.group if name not in subjects]  # Otherwise it may well be things.
        return self._by_pronoun(_PRONOUNS[words], subjects, may_have_left) if words in _PRONOUNS else []

    def partner(self, subjects: Sequence[str]) -> list[str]:
        """Whom they are talking with."""
        others = [name for name in self._present if name not in subjects]
        if len(others) < 2 or self.addressee in others:
            return [self.addressee] if self.addressee in others else others
        last = [name for name in self._latest()[:_RECENT] if name in others][:1]
        if self.is_in_line and self._lines and self.speaker in subjects:
            if called := [name for name in self._names.called(*self._lines[-1][1:]) if name in others]:
                return called[-1:]
            # If they were lately talking to one, and another has put in a word, it could be either.
            own = [line[1:] for line in list(self._lines)[:-1] if line[0] == self.speaker]
            called = [name for line in own for name in self._names.called(*line) if name in others]
            if called and called[-1:] != last and self.speaker not in self._names.called(*self._lines[-2][1:]):
                return []
        return last

    def _latest(self) -> list[str]:
        return list(reversed(self._recent))

    def _by_pronoun(self, pronoun: str, apart_from: Sequence[str], may_have_left: bool) -> list[str]:
        of = self._names.pronoun
        recent = [name for name in self._latest() if name not in apart_from][:_RECENT]
        if self.is_in_line and self.addressee and self.addressee not in apart_from:
            recent.insert(self.speaker not in apart_from, self.addressee)
        recent = [name for name in recent if may_have_left or name in self._present]
        here = [name for name in self._present if name not in apart_from]
        known = [name for name in here if of(name) == pronoun]
        fits = [name for name in recent if of(name) == pronoun or (of(name) is None and not known)]
        fits = [name for name in fits if name in self._present or name == recent[0]] + fits * (not known)
        possible = known or [name for name in here if of(name) is None]
        return fits[:1] or (possible if len(possible) == 1 else [])

    def _relative(self, words: str, subjects: Sequence[str]) -> list[str]:
        (owner, _, noun), known, names = words.rpartition(" "), person_words(), self._names
        if owner.startswith("@"):
            owners = names.numbered(owner)
        else:
            likely = dict.fromkeys([*subjects, *self._latest(), *self._present])
            owners = [
                name for name in likely if owner not in _PRONOUNS or names.pronoun(name) in (None, _PRONOUNS[owner])
            ]
        fitting = [
            name for name in names.all if names.pronoun(name) in (None, known.pronoun.get(noun, names.pronoun(name)))
        ]
        for name in owners:
            if relatives := [each for each in fitting if names.kin(each, name) == known.kin[noun]]:
                relatives = [each for each in relatives if each in self._present] or relatives
                return relatives if len(relatives) == 1 else []
        return [name for name in [names.find(noun)] if name and name not in subjects]
