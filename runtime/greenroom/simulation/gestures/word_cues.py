"""Finding the rules that each word of a line calls on."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from greenroom.content.animation.gesture_rules import Cue, Phrase, Rule, gesture_rules
from greenroom.content.scenes.places import Target
from greenroom.simulation.gestures.words import Word

_Named = TypeVar("_Named")
LONGEST_PHRASE = 3
_NEGATED_WITHIN, _DETERMINED_WITHIN, _NAMED_AGAIN_AFTER = 3, 3, 12  # words
_LAST_WORD_WEIGHT = 3  # in letters. The end of a clause is usually its news, and the start what is known already.


class Surroundings(NamedTuple):
    """Whom a line is for and about, and what its words might name."""

    speaker: str
    listener: Target | None
    about: str | None
    people: Mapping[Phrase, str]
    things: Mapping[Phrase, Target]  # places, and the holders of props
    own_prop: str | None
    heard: Container[str]  # the stems of earlier lines' words


class Call(NamedTuple):
    """A rule that a word calls on."""

    word: int
    rule: Rule
    target: Target | None = None
    weight: int = 0  # Among rules of one priority, the heavier goes first.


def calls_in(words: Sequence[Word], first: int, last: int, around: Surroundings) -> Iterator[Call]:
    """Of the words from `first` up to `last`. The rest are their context."""
    book, at = gesture_rules(), max(first - LONGEST_PHRASE + 1, 0)
    while at < last:
        length, rules = _phrase_at(words, at)
        # A phrase's last word carries its meaning.
        for rule in rules if first <= at + length - 1 < last else ():
            target = {"listener": around.listener, "about": around.about, None: None}[rule.target]
            if rule.gesture and _holds(rule, words, at, at + length - 1) and (target or rule.target != "about"):
                yield Call(at + length - 1, rule, target, int(words[at + length - 1].ends_clause))
        at += length
    for at in range(first, last):
        word = words[at]
        if not (word.stem or word.is_capitalised or word.ends_question or word.base in book.words.asking):
            continue
        for cue, target in _cues_at(words, at, around):
            for rule in book.by_cue.get(cue, ()):
                yield Call(at, rule, target, len(word.base) + _LAST_WORD_WEIGHT * word.ends_clause)


def _phrase_at(words: Sequence[Word], at: int) -> tuple[int, Sequence[Rule]]:
    """The length of the longest that begins here, and its rules."""
    book, word = gesture_rules(), words[at]
    for length in range(LONGEST_PHRASE, 1, -1) if word.text in book.phrase_openers else ():
        run = words[at : at + length]
        rules = book.by_phrase.get(tuple(each.text for each in run))
        if rules and not any(each.ends_clause for each in run[:-1]):
            return len(run), [*rules, *_of_other_parts(rules, word)]
    return 1, book.by_phrase.get((word.text,)) or book.by_phrase.get((word.base,), ())


def _of_other_parts(rules: Sequence[Rule], opener: Word) -> list[Rule]:
    """In "no idea" the hands shrug, and the head still shakes."""
    book = gesture_rules()
    is_negative = opener.base in book.words.negations and all(rule.gesture for rule in rules)
    return list(book.by_phrase.get((opener.base,), ())) if is_negative else []


def _holds(rule: Rule, words: Sequence[Word], first: int, last: int) -> bool:
    if rule.where != "anywhere" and not _begins_clause(words, first):
        return False
    if rule.where == "alone" and not (words[last].ends_clause or last == len(words) - 1):
        return False
    return not (rule.affirms and (_is_negated(words, first, last) or words[last].ends_question))


def _begins_clause(words: Sequence[Word], at: int) -> bool:
    return at == 0 or words[at - 1].ends_clause or words[at - 1].base in ("oh", "well", "and", "but", "so")


def _before(words: Sequence[Word], at: int, most: int) -> Iterator[Word]:
    """The nearest first, as far as the start of the clause."""
    for word in reversed(words[max(at - most, 0) : at]):
        if word.ends_clause:
            return
        yield word


def _is_negated(words: Sequence[Word], first: int, last: int) -> bool:
    after = () if words[last].ends_clause else words[last + 1 : last + 2]
    return any(
        each.base in gesture_rules().words.negations for each in (*_before(words, first, _NEGATED_WITHIN), *after)
    )


def _cues_at(words: Sequence[Word], at: int, around: Surroundings) -> Iterator[tuple[Cue, Target | None]]:
    word, classes = words[at], gesture_rules().words
    if word.ends_question:
        yield "question_end", None
    if word.base in classes.asking and _begins_clause(words, at) and _is_question(words, at):
        yield "question_word", None
    if word.is_in_capitals and not all(each.is_in_capitals for each in words[max(at - 1, 0) : at + 2]):
        yield "capitals", None
    if (person := _person_named(words, at, around.people)) and person != around.speaker:
        yield ("listener_named" if person == around.listener else "named"), person
    if not word.stem:
        return
    earlier = [each.stem for each in words[:at]]
    if word.stem not in earlier[-_NAMED_AGAIN_AFTER:]:
        yield from _things_named(words, at, around)
    is_theme = not word.ends_clause and (at == 0 or words[at - 1].ends_clause)
    if not is_theme and word.stem not in around.heard and word.stem not in earlier:
        yield "new", None


def _is_question(words: Sequence[Word], at: int) -> bool:
    """Where its end has not come, or has no mark, the order of its words tells."""
    if end := next((each for each in words[at:] if each.ends_sentence), None):
        return end.ends_question
    auxiliaries = gesture_rules().words.auxiliaries
    return words[at].text != words[at].base or any(each.base in auxiliaries for each in words[at + 1 : at + 2])


def _ending_here(words: Sequence[Word], at: int, names: Mapping[Phrase, _Named]) -> _Named | None:
    """What the longest name that ends with this word stands for."""
    run: Phrase = ()
    found = None
    for word in reversed(words[max(at - LONGEST_PHRASE + 1, 0) : at + 1]):
        run = (word.base, *run)
        found = names.get(run, found)
    return found


def _person_named(words: Sequence[Word], at: int, people: Mapping[Phrase, str]) -> str | None:
    """A name such as Will or A needs a capital that its place in the sentence does not explain."""
    word = words[at]
    if not word.stem and (not word.is_capitalised or at == 0 or words[at - 1].ends_sentence):
        return None
    if at and words[at - 1].base in ("the", "a") and not word.is_capitalised and not words[at - 1].ends_clause:
        return people.get((word.base,)) if words[at - 1].base == "the" else None
    return _ending_here(words, at, people)


def _things_named(words: Sequence[Word], at: int, around: Surroundings) -> Iterator[tuple[Cue, Target | None]]:
    """A determiner tells a thing from a verb, as in "book a table"."""
    word, classes = words[at], gesture_rules().words
    target = _ending_here(words, at, around.things)
    if target is None and word.base != around.own_prop:
        return
    is_ambiguous = word.base in classes.ambiguous_places
    before = (each.base for each in _before(words, at, 1 if is_ambiguous else _DETERMINED_WITHIN))
    determiner = next((each for each in before if each in classes.determiners), None)
    if determiner and word.base == around.own_prop and (determiner != "your" or target is None):
        yield "own_prop", None
    elif determiner not in (None, "a", "an") and (word.ends_clause or not is_ambiguous):
        yield "named", target
