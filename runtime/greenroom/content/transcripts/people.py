"""The people of a transcript: who they are, and by what names its text calls them."""

from collections.abc import Iterator
from itertools import dropwhile, islice

from greenroom.base.schema import fold
from greenroom.content.transcripts.clues import aliases
from greenroom.content.transcripts.clues.descriptions import read_description, read_list_of_characters
from greenroom.content.transcripts.clues.identities import Label, is_voice, labels_in, same_people
from greenroom.content.transcripts.clues.labels import is_role, read_label
from greenroom.content.transcripts.clues.mentions import ALL_LINES, Alias, Mention, NameIndex
from greenroom.content.transcripts.clues.persons import Person, Pronoun
from greenroom.content.transcripts.clues.talk import read_talk
from greenroom.content.transcripts.clues.words import name_words
from greenroom.content.transcripts.cues import FRONT_MATTER, Transcript
from greenroom.content.transcripts.names import CAST_LIST

__all__ = ["Mention", "People", "Person", "Pronoun", "is_script", "people_in"]

# Evidence is taken from this much of a file, which is more than the longest plays have.
_MOST_CUES, _MOST_DIRECTIONS, _MOST_LISTED = 5000, 5000, 100
_NEARBY_TURNS = 15


class People:
    """Everyone who speaks in a transcript, in order of their first lines."""

    def __init__(self, by_label: dict[str, Person], index: NameIndex) -> None:
        self._by_label, self._index = by_label, index

    def __iter__(self) -> Iterator[Person]:
        return iter(dict.fromkeys(self._by_label.values()))

    def find(self, name: str) -> Person | None:
        """By a label or an alias, in any case, with or without its article and full stops."""
        return self._by_label.get(fold(name)) or self._index.find(name)

    def mentions(self, text: str, line: int = 0) -> list[Mention]:
        """Give the text's `line`, so that "the mother" is nobody once the play has given her a name."""
        return self._index.mentions(text, line)


def people_in(transcript: Transcript) -> People:
    """They are worked out once. A part of a play has those of the whole."""
    if transcript.people is None:
        transcript.people = _read_people(transcript)
    return transcript.people


def is_script(transcript: Transcript) -> bool:
    """Whether an author wrote it, as against a record of people who chose their own names."""
    return transcript.layout in ("a printed play", "a screenplay") or any(d.is_heading for d in transcript.directions)


def _read_people(transcript: Transcript) -> People:
    labels = labels_in(transcript.cues)
    by_label = _persons(transcript, labels)
    for index_of_cue, cue in enumerate(transcript.cues):  # Someone may be spoken to, and say nothing.
        if (to := cue.fields.get("to")) and fold(to) not in labels:
            labels[fold(to)], by_label[fold(to)] = Label(to, [index_of_cue]), Person(to, (to,))
    index, everyone = NameIndex(), list(dict.fromkeys(by_label.values()))
    people = People(by_label, index)
    nearby = {label.text: _lines_around(transcript, label) for label in labels.values()}
    for key, person in by_label.items():
        text = labels[key].text
        is_dropped = is_role(text) and not is_role(person.name)
        lines = range(nearby[text].stop) if is_dropped else ALL_LINES
        index.add(name_words(text), Alias(person, is_role(text) or text.islower(), lines))
        read_label(person, text)
    cues, directions = transcript.cues[:_MOST_CUES], transcript.directions[:_MOST_DIRECTIONS]
    listed = _list_of_characters(transcript)
    described = [*listed, *((each.line, each.text) for each in directions)]
    aliases.add_short_names(index, everyone, nearby)
    if is_script(transcript):
        aliases.add_fuller_names(index, everyone, described)
    aliases.add_names_in_use(index, described, [(cue.line, cue.text) for cue in cues])
    read_list_of_characters(index, listed)
    for each in directions:
        speaker = None if each.offset is None else people.find(transcript.cues[each.cue].speaker)
        read_description(index, each.line, each.text, speaker, each.offset == 0)
    read_talk(index, cues, people.find)
    aliases.add_family_names(index, everyone)
    for words, alias in sorted(index.aliases.items(), key=lambda each: -len(" ".join(each[0]))):
        alias.person.aliases += (" ".join(words),)
    return people


def _persons(transcript: Transcript, labels: dict[str, Label]) -> dict[str, Person]:
    """By each label, folded."""
    by_label = {key: Person(label.text, (label.text,), is_unseen=is_voice(label.text)) for key, label in labels.items()}
    for old, new, clue in same_people(transcript, list(labels.values())) if is_script(transcript) else ():
        dropped, kept = by_label[fold(old.text)], by_label[fold(new.text)]
        if dropped is not kept and dropped.name == old.text:
            kept.labels += dropped.labels
            kept.sameness += [clue, *dropped.sameness]
            by_label |= {fold(label): kept for label in dropped.labels}
    return by_label


def _lines_around(transcript: Transcript, label: Label) -> range:
    first, last = label.cues[0] - _NEARBY_TURNS, label.cues[-1] + _NEARBY_TURNS
    start = transcript.cues[first].line if first >= 0 else 0
    return range(start, transcript.cues[last].line if last < len(transcript.cues) else ALL_LINES.stop)


def _list_of_characters(transcript: Transcript) -> list[tuple[int, str]]:
    front = sorted((each.line, each.text) for each in transcript.skipped if each.reason == FRONT_MATTER)
    return list(islice(dropwhile(lambda each: not CAST_LIST.match(each[1]), front), _MOST_LISTED))
