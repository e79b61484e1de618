"""Which labels are the same person. They are joined only where the text makes it plain."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from greenroom.base.errors import quote
from greenroom.base.schema import fold
from greenroom.content.transcripts.clues.aliases import add_fuller_names
from greenroom.content.transcripts.clues.labels import is_role, label_words, split_title
from greenroom.content.transcripts.clues.mentions import Alias, NameIndex
from greenroom.content.transcripts.clues.persons import Clue, Person
from greenroom.content.transcripts.clues.words import WORD, name_words, person_words, words_of
from greenroom.content.transcripts.cues import Cue, Transcript

_LAST_TURNS = 2  # A script changes someone's label just after they give their name.
_ASKS_NAME = re.compile(r"(?i)\b(?:who are you|your name)\b")
_GIVES_NAME = re.compile(r"(?i)\b(?:I am|I['\u2019]m|my name is|my name['\u2019]s|call me) (?:\w+\.? )?$")
_IT_IS = re.compile(r"(?i)\bit(?: is|['\u2019]s) $")
_DAUGHTER = re.compile(r"(?i)\bmy daughter,? $")
_IS_THE = re.compile(r" (?:is|are) the ([\w -]{1,60})")
_OF_SEVERAL = ("several", "generally", "all", "both", "some", "other", "two", "three", "the")


@dataclass(slots=True)
class Label:
    """A speaker as the file writes them, and the indices of their cues."""

    text: str
    cues: list[int]


def labels_in(cues: list[Cue]) -> dict[str, Label]:
    """By folded name, in order of first line."""
    written: dict[str, list[int]] = {}
    for index, cue in enumerate(cues):
        written.setdefault(cue.speaker, []).append(index)
    labels: dict[str, Label] = {}
    for text, indices in written.items():
        label = labels.setdefault(fold(text), Label(text, []))
        label.cues = sorted(label.cues + indices)
    return labels


def same_people(transcript: Transcript, labels: list[Label]) -> Iterator[tuple[Label, Label, Clue]]:
    """Pairs of labels in a play or screenplay. The first of each gives way to the second."""
    index, label_of = NameIndex(), dict[Person, Label]()
    for label in sorted(labels, key=lambda each: -len(each.cues)):
        if (known := index.aliases.get(name_words(label.text))) is not None:
            yield label, label_of[known.person], Clue(label.text, "the labels differ only in a small word or mark")
        else:
            label_of[person := Person(label.text, ())] = label
            index.add(name_words(label.text), Alias(person, is_role(label.text)))
    add_fuller_names(index, label_of, [(each.line, each.text) for each in transcript.directions])
    for label in label_of.values():
        if (other := _stands_for(label, index)) is not None:
            yield label, label_of[other], Clue(label.text, "one of them speaks for the rest")
        elif (words := name_words(label.text))[1:] == ("one",):
            fuller = [each for key, each in index.aliases.items() if key[0] == words[0] and key != words]
            if len(fuller) == 1:
                yield label, label_of[fuller[0].person], Clue(label.text, "no other label begins so")
    found = (*_introduced(transcript.cues, index, label_of), *_pointed_out(transcript, index, label_of))
    for old, new, clue in found:
        overlap = sum(number > new.cues[0] for number in old.cues)
        if overlap <= (len(old.cues) > _LAST_TURNS):  # Two people would speak by turns.
            yield old, new, clue
    yield from _recognised(transcript.cues, index, label_of)


def _stands_for(label: Label, index: NameIndex) -> Person | None:
    """The first of "JACK and ALGERNON", or the one bystander among "SEVERAL BYSTANDERS"."""
    first, *others = re.split(r"(?i) and | ?[&/] ?|, ", label.text)
    if others and all(map(index.find, others)):
        return index.find(first)
    words = [word for word in words_of(label.text) if word not in _OF_SEVERAL]
    if not words or len(words) == len(words_of(label.text)):
        return None
    singular = re.sub("men$", "man", words[-1]).removesuffix("s")
    return index.find(" ".join([*words[:-1], singular])) if singular != words[-1] else None


def _introduced(
    cues: list[Cue], index: NameIndex, label_of: dict[Person, Label]
) -> Iterator[tuple[Label, Label, Clue]]:
    for label in label_of.values():
        title, surname = split_title(label.text)
        for number in label.cues[-_LAST_TURNS:] if is_role(label.text) else ():
            cue, was_asked = cues[number], number > 0 and _ASKS_NAME.search(cues[number - 1].text)
            for start, _, person in index.mentions(cue.text):
                answers = was_asked and len(WORD.findall(cue.text, 0, start)) <= 1
                if (answers or _GIVES_NAME.search(cue.text[:start])) and not is_role(person.name):
                    yield label, label_of[person], Clue(label.text, "gives that name", cue.line)
                    break
        miss = index.aliases.get(("miss", *surname)) if title in ("mr", "mrs", "lady", "lord") else None
        for cue in (cues[number] for number in label.cues if miss and "daughter" in cues[number].text):
            for start, end, person in index.mentions(cue.text):
                if miss and _DAUGHTER.search(cue.text[:start]) and len(label_words(person.name)) == 1:
                    reason = f"{label.text} says {quote('my daughter ' + cue.text[start:end])}"
                    yield label_of[miss.person], label_of[person], Clue(miss.person.name, reason, cue.line)


def _recognised(
    cues: list[Cue], index: NameIndex, label_of: dict[Person, Label]
) -> Iterator[tuple[Label, Label, Clue]]:
    """A VEILED LADY speaks, someone cries "It's Ann!", and the label is not used again."""
    for label in (each for each in label_of.values() if is_role(each.text) and len(each.cues) <= _LAST_TURNS):
        for cue in cues[label.cues[-1] + 1 : label.cues[-1] + 2]:
            for start, end, person in index.mentions(cue.text):
                if _IT_IS.search(cue.text[:start]) and cue.text[end : end + 1] == "!" and not is_role(person.name):
                    known = label_of[person]
                    if not any(label.cues[0] < number <= label.cues[-1] + 1 for number in known.cues):
                        yield label, known, Clue(label.text, f"is recognised by {cue.speaker}", cue.line)


def _pointed_out(
    transcript: Transcript, index: NameIndex, label_of: dict[Person, Label]
) -> Iterator[tuple[Label, Label, Clue]]:
    """As in "Mrs. and Miss Hill are the mother and daughter who sheltered from the rain"."""
    for direction in transcript.directions:
        for found in _IS_THE.finditer(direction.text):
            before = direction.text[max(0, found.start() - 80) : found.start()]
            named = [each for each in index.mentions(before) if not is_role(each.person.name)]
            roles = [each for each in index.mentions(found[1]) if is_role(each.person.name)]
            count = min(len(named), len(roles), 2 if found[0].startswith(" are") else 1)
            if not count or named[-1].end != len(before) or roles[0].start:
                continue
            if found[1][roles[count - 1].end :].split()[:1] != ["of"]:
                for name, role in zip(named[-count:], roles, strict=False):
                    clue = Clue(role.person.name, "a direction says so", direction.line)
                    yield label_of[role.person], label_of[name.person], clue


def is_voice(label: str) -> bool:
    words, known = name_words(label), person_words()
    return words[-1] in known.voices or (len(words) <= 2 and all(word in known.everyone for word in words))
