"""Cutting a direction into clauses, each with its subject. It knows nothing of who is on stage."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from greenroom.content.animation.tags import is_action
from greenroom.content.transcripts.clues.words import ARTICLES, person_words
from greenroom.content.transcripts.directions.words import PEOPLE, direction_words, form_of

UNKNOWN, IMPLIED = "?", ""  # A subject that is none of the cast, and one that is left out.
CALLS = ("enter", "re-enter", "reenter", "exit", "exeunt")  # They come before their subjects.
_TOKEN = re.compile(
    r"""[^\W_]+(?:['\u2019-][^\W_]+)*|"[^"]*"|\u201c[^\u201d]*\u201d|\([^()]*\)|--|[,;:.!?\u2014\u2026]"""
)
_STOPS, _PAUSES = frozenset(".!?\u2026"), frozenset([";", ":", "--", "\u2014"])
_JOINS = frozenset([",", "and", "but", "then", "as", "while", "whilst", "when", "where", "who", "or"])
_UNREAL_JOINS = frozenset(["without", "which", "whom", "whose", "or", "before", "because"])
_SUBORDINATES = frozenset(["as", "while", "whilst", "where", "when"])
_PRONOUNS = ("he", "she", "they", "i", "we")
_GROUPS = (
    r"they|we|all(?: the (?:others|rest)| of them| three| four| five| six)?|both|everyone|everybody"
    r"|the (?:others|rest|(?:two )?(?:men|women|ladies)|two)"
)
_SINGULAR = re.compile(r"he|she|@\d+|everyone|everybody|(?:his|her|their|my|@\S+) \w+")
_EXCEPTIONS = ("except", "save")
_MOST_ADJECTIVES = 3


class Token(NamedTuple):
    """A word in lower case, a mark, or the numbers of some people."""

    text: str
    start: int
    end: int


@dataclass(eq=False, slots=True)
class Subject:
    """Clauses that share one share this object, so that a pronoun is resolved once."""

    words: str
    excepted: str = ""


@dataclass(slots=True)
class Clause:
    """What one subject does, is or feels."""

    subject: Subject
    words: list[str]  # from the verb on, without adverbs
    start: int
    end: int
    adverbs: list[str] = field(default_factory=list)
    names_subject: bool = False  # Otherwise it carries on from an earlier clause.
    is_real: bool = True  # It is not denied, supposed or habitual.
    takes_plain_verb: bool = False  # As "they sit" does, and "he tries to rise and go" does not.


def clauses_of(text: str, mentions: Sequence[tuple[int, int, int]]) -> list[Clause]:
    """Each mention is a start, an end and a person's number."""
    clauses, subject = list[Clause](), Subject(IMPLIED)
    for sentence in _sentences(_with_lists(list(_tokens(text, mentions)))):
        found = _Sentence(sentence, subject).read()
        clauses += found
        subject = found[-1].subject if found else subject
    return clauses


def _tokens(text: str, mentions: Sequence[tuple[int, int, int]]) -> Iterator[Token]:
    named, titles, reached, last = defaultdict[int, list[tuple[int, int]]](list), person_words().titles, 0, ""
    for start, end, number in mentions:
        named[start].append((end, number))
    for found in _TOKEN.finditer(text):
        word = found[0].casefold().replace("\u2019", "'")
        if found.start() in named and found.start() >= reached:
            reached = max(named[found.start()])[0]
            numbers = "+".join(str(number) for end, number in named[found.start()] if end == reached)
            is_owner = text[reached : reached + 2].casefold() in ("'s", "\u2019s")
            yield Token(f"@{numbers}" + "'s" * is_owner, found.start(), reached + 2 * is_owner)
        elif found.start() >= reached and word[0] not in '"\u201c(':
            is_abbreviation = word == "." and last.isalpha() and (len(last) == 1 or _is_short_title(last, titles))
            if not is_abbreviation or (len(last) == 1 and text[found.end() + 1 : found.end() + 3].istitle()):
                yield Token(word, found.start(), found.end())
        last = found[0]


def _is_short_title(word: str, titles: frozenset[str]) -> bool:
    return word.casefold() in titles and word[0].isupper() and len(word) <= len("Prof")


def _with_lists(tokens: list[Token]) -> list[Token]:
    """Each name takes in its article, and "A, B and C" becomes one token."""
    merged: list[Token] = []
    for place, token in enumerate(tokens):
        if token.text[0] == "@" and merged and merged[-1].text in person_words().numbers:
            token = token._replace(start=merged.pop().start)
        if token.text[0] == "@" and merged and merged[-1].text in ARTICLES:
            token = token._replace(start=merged.pop().start)
        following = tokens[place + 1].text if place + 1 < len(tokens) else ""
        if _is_people(token.text) and form_of(following) != "singular" and merged and merged[-1].text == "and":
            back = 3 if [each.text for each in merged[-4:-1:2]] == [",", ","] else 2  # as in "A, B, and C"
            while len(merged) >= back and _is_people(merged[-back].text):
                token = Token(f"{merged[-back].text}+{token.text[1:]}", merged[-back].start, token.end)
                del merged[-back:]
                if [each.text for each in merged[-1:]] != [","]:
                    break
                back = 2
        merged.append(token)
    return merged


def _is_people(word: str) -> bool:
    return re.fullmatch(PEOPLE, word) is not None


def _sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    for token in [*tokens, Token(".", 0, 0)]:
        if token.text not in _STOPS:
            sentence.append(token)
        elif sentence:
            yield sentence
            sentence = []


class _Sentence:
    """Follows the subject through the parts between a sentence's commas and conjunctions."""

    def __init__(self, tokens: list[Token], subject: Subject) -> None:
        self._known, self._tokens = direction_words(), tokens
        self._main = self._subject = subject
        self._clauses: list[Clause] = []
        self._is_supposed = self._has_infinitive = False
        self._has_subject, self._call = False, ""

    def read(self) -> list[Clause]:
        for joins, part in self._parts():
            self._read_part(joins, part)
        if not self._known.lists["habits"].isdisjoint(token.text for token in self._tokens):
            for clause in self._clauses:
                clause.is_real = False
        return self._clauses

    def _parts(self) -> Iterator[tuple[list[str], list[Token]]]:
        """Each with the words and marks that join it on."""
        joins, part = list[str](), list[Token]()
        words = [token.text for token in self._tokens]
        for place, token in enumerate(self._tokens):
            word, following = token.text, "".join(words[place + 1 : place + 2])
            begins_clause = following in _PRONOUNS or form_of(following) == "participle"
            is_join = word in _JOINS or word in _PAUSES or word in _EXCEPTIONS
            is_join |= word in self._known.lists["suppositions"] and bool(following)
            is_join |= word in _UNREAL_JOINS and bool(following) and (word != "before" or begins_clause)
            is_join |= (word in ("that", "so") and following in _PRONOUNS) or (
                word in ("after", "by") and begins_clause
            )
            is_join &= not (word == "and" and part and part[-1].text.endswith("ly") and following.endswith("ly"))
            if _SUBORDINATES.intersection(joins) and len(part) > 1 and self._begins_main_clause(words, place):
                yield joins, part
                joins, part = [","], []
            if not is_join:
                part.append(token)
                continue
            if part:
                yield joins, part
                joins, part = [], []
            joins.append(word)
        if part:
            yield joins, part

    def _begins_main_clause(self, words: list[str], place: int) -> bool:
        """No comma need end "As she goes to the door Ana comes in"."""
        following = "".join(words[place + 1 : place + 2])
        has_verb = (following in self._known.rules or is_action(following)) and form_of(following) == "singular"
        return _is_people(words[place]) and has_verb and words[place - 1] not in self._known.lists["prepositions"]

    def _read_part(self, joins: list[str], part: list[Token]) -> None:
        lists, last = self._known.lists, self._clauses[-1] if self._clauses else None
        words = [token.text for token in part]
        if last and _is_people(words[0]) and self._is_exception(joins, words, last):
            last.subject.excepted, words = last.subject.excepted + words[0], words[1:]
            self._call = ""
        if _PAUSES.intersection(joins) or joins[:2] in ([",", "and"], [",", "but"], [",", "then"]):
            self._subject, self._is_supposed = self._main, self._is_supposed and "if" in self._first_words()
            self._has_infinitive = False
        if joins[-1:] == ["that"] and self._is_result(part):
            joins, self._is_supposed, self._has_infinitive = [";"], False, False
        self._is_supposed |= not lists["suppositions"].isdisjoint(joins) or "which" in joins
        if "who" in joins and last and (last.words or not last.names_subject or last.subject.excepted):
            self._subject = Subject(self._object_of(last.words))
        adverbs = [word for word in words if self._known.is_adverb(word)]
        subject, words = self._split_subject(words, last)
        if subject is not None:
            self._take(Subject(subject), is_main=not (self._is_supposed or _SUBORDINATES.intersection(joins[-1:])))
        words = [word for word in words if not self._known.is_adverb(word) and word != "and"]
        is_denied = any(word in lists["denials"] or word.endswith("n't") for word in words)
        is_real = not (self._is_supposed or is_denied or _UNREAL_JOINS.intersection(joins))
        is_real &= not (joins[-1:] == ["as"] and subject is None)
        is_real &= not (
            joins == [","] and last and _ends_with_a_person(last) and words[:1] in (["sitting"], ["standing"])
        )
        is_plural = not _SINGULAR.fullmatch(self._subject.words) and not self._has_infinitive
        takes_plain = is_plural and (self._subject.words != IMPLIED or last is None)
        self._has_infinitive |= is_denied or ("to" in words[:-1] and words[words.index("to") + 1] in self._known.rules)
        self._has_infinitive |= not lists["auxiliaries"].isdisjoint(words)
        names_subject = subject is not None
        span = part[0].start, part[-1].end
        self._clauses.append(Clause(self._subject, words, *span, adverbs, names_subject, is_real, takes_plain))

    def _is_result(self, part: list[Token]) -> bool:
        """What follows "so loudly that" or "such a noise that" does happen, unless all of it is supposed."""
        before = [token.text for token in self._tokens if token.start < part[0].start][:-2]
        return not {"so", "such"}.isdisjoint(before) and not self._is_supposed

    def _first_words(self) -> list[str]:
        return [token.text for token in self._tokens[:1]]

    def _is_exception(self, joins: list[str], words: list[str], last: Clause) -> bool:
        is_group = re.fullmatch(_GROUPS, last.subject.words) is not None
        if last.subject.excepted and not last.words and len(words) == 1:
            return True
        return joins[-1] in _EXCEPTIONS or (joins[-1] == "but" and is_group and (len(words) == 1 or not last.words))

    def _take(self, subject: Subject, is_main: bool) -> None:
        """In "Rising, Ana goes out", the first clause is hers too."""
        if not self._has_subject and is_main and subject.words != UNKNOWN:
            for clause in self._clauses:
                if clause.words and form_of(clause.words[0]) == "participle" and self._tokens[0].text != "to":
                    clause.subject = subject if self._follows_a_comma(clause) else clause.subject
        self._subject, self._has_subject = subject, True
        self._main = subject if is_main or not self._clauses else self._main

    def _follows_a_comma(self, clause: Clause) -> bool:
        between = [token.text for token in self._tokens if token.start >= self._clauses[-1].end]
        return between[0] == "," and between[1] not in _JOINS and clause.subject is self._subject

    def _object_of(self, words: list[str]) -> str:
        if re.fullmatch(self._known.patterns["kin"], kin := " ".join(words[-2:])):
            return kin
        return words[-1] if words and _is_people(words[-1]) else UNKNOWN

    def _split_subject(self, words: list[str], last: Clause | None) -> tuple[str | None, list[str]]:
        """None if the last subject goes on."""
        known, lists = self._known, self._known.lists
        while len(words) > 1 and known.is_adverb(words[0]) and words[0] not in ("all", "both"):
            words = words[1:]
        if not words:
            return None, words
        if words[0] in CALLS:
            self._call = words[0]
            return self._called(words)
        if found := self._subject_at(words, 0):
            subject, rest = found
            if self._call and _is_people(subject) and not self._has_verb(rest[:1]):
                return subject, [self._call]  # as in "Enter Ana, in black, and Ben with a torch"
            self._call = ""
            is_object = last is not None and self._has_subject and bool(last.words) and not self._has_verb(rest)
            return (None, words) if is_object and subject not in _PRONOUNS else (subject, self._from_verb(rest))
        if words[0] in lists["prepositions"]:
            return self._after_phrase(words)
        is_verb = words[0] in known.rules or is_action(words[0]) or words[0] in lists["auxiliaries"]
        is_verb |= form_of(words[0]) == "participle" or words[0] in lists["denials"] - {"nobody", "no"}
        is_verb |= form_of(words[0]) == "singular" and words[0] not in lists["determiners"] and self._has_subject
        if is_verb or (last and last.names_subject and not last.words):  # The second is "Ana, a woman in glasses,".
            return None, words
        is_first = last is None and self._subject.words != IMPLIED
        is_noun = words[0] in lists["determiners"] or words[0].endswith("'s") or words[0] in ("it", "there")
        is_manner = len(words) > 1 and words[1] in ("little", "bit")
        begins = not self._has_subject and not is_manner and (is_noun or (is_first and not words[0].endswith("ed")))
        return UNKNOWN if begins or self._has_verb(words[1:]) else None, words

    def _called(self, words: list[str]) -> tuple[str | None, list[str]]:
        if found := self._subject_at(words, 1):
            return found[0], [words[0], *found[1]]
        if len(words) > 1 and not any(
            each.match(" ".join(words[1:])) for each in self._known.rules["exit"][0].patterns
        ):
            is_own = self._has_subject and not self._clauses[-1].words
            return None if is_own or self._known.is_adverb(words[1]) else UNKNOWN, words
        return "all" if words[0] == "exeunt" else None, words

    def _subject_at(self, words: list[str], place: int) -> tuple[str, list[str]] | None:
        text = " ".join(words[place:])
        not_adjective = "|".join(self._known.lists["prepositions"])
        adjectives = rf"(?:(?:the|an?) (?:(?!(?:{not_adjective}) )[\w-]+(?<![^s]s) ){{1,{_MOST_ADJECTIVES}}})?"
        kin = self._known.patterns["kin"].pattern
        found = re.match(rf"(?:{adjectives}({PEOPLE})|(he|she|i|{kin}|they all|they both|{_GROUPS}))(?= |$)", text)
        if not found or (found[2] == "all" and words[place + 1 :] and form_of(words[place + 1]) == "singular"):
            return None  # "All smiles" is one person.
        return found[1] or found[2], text[found.end() :].split()

    def _after_phrase(self, words: list[str]) -> tuple[str | None, list[str]]:
        """The subject of "After a moment Ana enters", "In the corner Ana," or "At the table sits Ana"."""
        for place in range(2, len(words)) if not self._has_subject else ():
            found = self._subject_at(words, place)
            if found and words[place - 1] not in self._known.lists["prepositions"] | {"among", "including"}:
                if words[place - 1] in ("sit", "sits", "stand", "stands"):
                    return found[0], [words[place - 1], *words[: place - 1]]
                if words[0] != "to" and (not found[1] or self._has_verb(found[1][:2])):
                    return found
        is_other = any(word in self._known.lists["auxiliaries"] for word in words)
        is_other |= not self._has_subject and any(word in self._known.rules and word[-1] == "s" for word in words[2:])
        return UNKNOWN if is_other else None, words

    def _from_verb(self, words: list[str]) -> list[str]:
        """Without the "in a grey coat" of "Ana in a grey coat enters"."""
        if words[:1] in (["of"], ["in"], ["with"]):
            verbs = (place for place, word in enumerate(words) if word in self._known.rules and word.endswith("s"))
            place = next(verbs, 0)
            return words[place:] if words[place - 1] not in self._known.lists["determiners"] else words
        return words

    def _has_verb(self, words: list[str]) -> bool:
        """It errs toward yes, since a plural looks like a verb."""
        lists = self._known.lists
        return any(
            word in lists["auxiliaries"]
            or (place == 0 and (word in self._known.rules or is_action(word)) and form_of(word) == "plain")
            or (form_of(word) == "singular" and word not in lists["determiners"] | lists["prepositions"])
            for place, word in enumerate(word for word in words if not self._known.is_adverb(word))
        )


def _ends_with_a_person(clause: Clause) -> bool:
    return bool(clause.words) and (_is_people(clause.words[-1]) or clause.words[-1] in ("him", "her", "them"))
