"""Turns chat into plain words, and notes how it was stressed (Zhang et al. 2009, section A)."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from greenroom.language.words import spelling
from greenroom.language.words.cast import Cast, NameIndex, name_index, names_that_are_words, titles_in_use
from greenroom.language.words.lexicon import NAME, lexicon
from greenroom.language.words.sentences import COMMA, Sentence

_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'")
    | dict.fromkeys("\u2013\u2014", ",")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\ufe0f\u00ad", "")
)
_CLITICS = {"m": "am", "re": "are", "ll": "will", "ve": "have", "d": "would"}
_TAKES_IS = frozenset({"he", "she", "it", "that", "this", "what", "who", "where", "there", "here", "how", "everybody"})
_AFTER_IS = frozenset({"a", "an", "the", "so", "such", "not", "just", "too", "really", "going", "being", "my", "all"})
_ONLY_AFTER_YOU_ARE = frozenset({"as", "getting", "about", "nothing", "never", "always", "still", "like", "asking"})
_SAID_OF_PEOPLE = ("<stupid>", "<lovely>", "<unkind>", "<feeling>", "<jibe>")
_POSSESSIVE = "'s"
_OWNERS = frozenset({"my", "your", "ur", "his", "her", "our", "their", "a", "any"})  # "My dad" calls on nobody.
_NOBODY = Cast()


class Mention(NamedTuple):
    """A word that names someone in the cast, or may."""

    sentence: int
    at: int
    names: tuple[str, ...]  # All whom it could be.
    is_sure: bool  # False for a title, or a name that may be an everyday word.


@dataclass(slots=True)
class Line:
    """A line of chat after normalising: its sentences, its emoticons, and the ways in which it was stressed."""

    sentences: list[Sentence] = field(default_factory=list)
    faces: list[str] = field(default_factory=list)  # emoticons and emoji
    stresses: set[str] = field(default_factory=set)
    mentions: list[Mention] = field(default_factory=list)

    def is_set_off(self, mention: Mention) -> bool:
        """As in "Lisa, come here" and "well, Lisa, no", but not in a list of names."""
        keys, at = self.sentences[mention.sentence].keys, mention.at
        neighbours = {*keys[max(at - 1, 0) : at], *keys[at + 1 : at + 2]}
        is_listed = NAME in (*keys[max(at - 2, 0) : at], *keys[at + 1 : at + 3])
        return neighbours == {COMMA} and not is_listed


@cache
def _token() -> re.Pattern[str]:
    faces = sorted((face for face in lexicon().faces if len(face) > 1), key=lambda face: (-len(face), face))
    emoticons = "|".join((r"(?<!\w)" if face[0].isalpha() else "") + re.escape(face) for face in faces)
    return re.compile(
        r"(?P<link>(?:https?://|www\.)\S+)"
        r"|(?P<blank>\[[A-Z]{2,12}\])"  # A name that was blanked out, as in published transcripts.
        rf"|(?P<face>{emoticons})(?:(?<=[DP])[DP]{{1,9}})?(?![^\W_])"
        r"|(?P<word>&|[^\W_]++(?:(?:['$@]|\*++)[^\W_]++)*+(?:\*\*++)?)"
        r"|(?P<end>[.!?\n][.!?]*+)"
        r"|(?P<pause>[,;:()]|(?<= )-(?= ))"
        r"|(?P<sign>[^\x00-\x7f])"
    )


def normalise(text: str, cast: Cast = _NOBODY) -> Line:
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    line = Line()
    typed: list[str] = []

    def end_sentence(ending: str) -> None:
        if typed:
            line.sentences.append(_sentence(typed, ending, name_index(cast), line))
            typed.clear()

    for token in _token().finditer(text):
        kind = token.lastgroup
        if kind == "word":
            if text[token.start() - 1 : token.start()] == "@":  # It calls on someone as plainly as commas do.
                end_sentence("")
                typed += [token[0], COMMA]
            else:
                typed.append(token[0])
        elif kind == "blank":
            typed.append(NAME)
        elif kind == "pause" and typed and typed[-1] != COMMA:
            typed.append(COMMA)
        elif kind == "end" and not (token[0] == "." and typed and typed[-1].lower() in ("mr", "mrs", "ms", "dr")):
            end_sentence(token[0])
            if "!" in token[0]:
                line.stresses.add("exclamation")
            if token[0].count("!") + token[0].count("?") > 1:
                line.stresses.add("repeated punctuation")
        elif kind == "face" or (kind == "sign" and unicodedata.category(token[0]) == "So"):
            line.faces.append(token[kind])
            end_sentence("")
    end_sentence("")
    if len(set(line.faces)) < len(line.faces):
        line.stresses.add("repetition")
    return line


def _sentence(typed: list[str], ending: str, cast: NameIndex, line: Line) -> Sentence:
    words: list[str] = []
    guessed_names: dict[int, str] = {}
    mentions: dict[int, tuple[tuple[str, ...], bool]] = {}
    stresses = line.stresses
    for index, token in enumerate(typed):
        if token in (COMMA, NAME):
            words.append(token)
            continue
        folded = token.casefold()
        stem, clitic = (folded, ()) if cast.exactly(folded) else _split_contraction(folded)
        if not cast.exactly(stem) and stem.endswith("s") and cast.exactly(stem[:-1]) and not _is_everyday(stem[:-1]):
            stem, clitic = stem[:-1], (_POSSESSIVE,)
        is_anyones = stem in titles_in_use() and index > 0 and typed[index - 1].casefold() in _OWNERS
        names = () if is_anyones else cast.exactly(stem) or cast.loosely(stem)
        # The word before may be a part of the same name, or its title.
        both = tuple(name for name in mentions.get(len(words) - 1, ((), False))[0] if name in names)
        if both and stem not in titles_in_use():
            mentions[len(words) - 1], words[-1] = (both, True), NAME
        elif names and _is_used_as_name(typed, index, stem):
            mentions[len(words)] = names, True
            words.append(NAME)
        elif names and stem in titles_in_use():
            mentions[len(words)] = names, False
            guessed_names |= {len(words): stem} if _stands_apart(typed, index) else {}
            words.append(stem)
        else:
            mentions |= {len(words): (names, False)} if names else {}
            titled = token[0].isupper() and token[1:2].islower()
            word, stretched = spelling.repaired(stem, not (titled and index))
            if stretched:
                stresses.add("stretched letters")
            if token.isupper() and len(token) > 2 and word not in lexicon().spellings and spelling.is_known(word):
                stresses.add("capitals")
            if index and folded == typed[index - 1].casefold():
                stresses.add("repetition")
            if (titled or not cast) and _looks_like_name(word, titled, index):
                guessed_names[len(words)] = word
            words.extend(lexicon().spellings.get(word, (word,)))
        words.extend(clitic)
    keys = [NAME if index in guessed_names else word for index, word in enumerate(words)]
    meant: list[tuple[str, str]] = []
    for index, key in enumerate(keys):
        if index in mentions:
            line.mentions.append(Mention(len(line.sentences), len(meant), *mentions[index]))
        meant += [(each, key) for each in ((words[index],) if index in mentions else _in_context(words, keys, index))]
    return Sentence([word for word, _ in meant], [key if key == NAME else word for word, key in meant], ending)


def _split_contraction(word: str) -> tuple[str, tuple[str, ...]]:
    if "'" not in word or word in lexicon().spellings:
        return word, ()
    if word.endswith("n't") and word != "n't":
        return word[:-3], ("not",)
    stem, _, clitic = word.partition("'")
    if clitic == "s":
        return stem, ("is" if stem in _TAKES_IS else _POSSESSIVE,)
    return (stem, (_CLITICS[clitic],)) if clitic in _CLITICS else (word.replace("'", ""), ())


def _is_used_as_name(typed: list[str], index: int, name: str) -> bool:
    """Tells Will and Joy from will and joy, where that is plain."""
    if name in titles_in_use():
        return False
    if not _is_everyday(name):
        return True
    return _stands_apart(typed, index) if _opens_clause(typed, index) else typed[index].istitle()


def _opens_clause(typed: list[str], index: int) -> bool:
    before = typed[index - 1].casefold() if index else COMMA
    return before in (COMMA, "thanks", "sorry", "bye") or before in lexicon().members("<opener>")


def _is_everyday(word: str) -> bool:
    return word in lexicon().own_words or word in names_that_are_words() or word in titles_in_use()


def _stands_apart(typed: list[str], index: int) -> bool:
    after = typed[index + 1].casefold() if index + 1 < len(typed) else COMMA
    return _opens_clause(typed, index) and (after in (COMMA, "is", "was", "has", "and") or "'" in typed[index])


def _looks_like_name(word: str, titled: bool, index: int) -> bool:
    if word in lexicon().own_words or word in lexicon().spellings or word == "ur" or not word.isalpha():
        return False
    if not spelling.is_known(word):
        return True
    return titled and word not in lexicon().members("<animal>") and (index > 0 or word.title() in spelling.dictionary())


def _in_context(words: list[str], keys: list[str], index: int) -> tuple[str, ...]:
    """The words for one whose meaning depends on its neighbours."""
    word = words[index]
    if word not in ("ur", "your", _POSSESSIVE, "ill", "were", "2", "4", "no", "one", "1"):
        return (word,)
    before = keys[index - 1] if index else COMMA
    after, later = [*keys[index + 1 : index + 3], COMMA, COMMA][:2]
    members = lexicon().members
    if word in ("ur", "your", _POSSESSIVE):
        adjective = any(after in members(each) for each in _SAID_OF_PEOPLE)
        last = later in (COMMA, NAME, "and", "af", "as", "meat", "after") or later in members("<tail>")
        only = word != _POSSESSIVE and (after in _ONLY_AFTER_YOU_ARE or (word, after) == ("ur", "in"))
        swearing = after == "fucking" and later in members("<stupid>")
        adverb = after.endswith("ly") and after in members("<adverb>") and later not in members("<lovely>")
        if (
            after in _AFTER_IS
            or only
            or adverb
            or swearing
            or (last and before != "do" and (adjective or after in ("dead", "welcome", "trash")))
        ):
            return ("is",) if word == _POSSESSIVE else ("you", "are")
        return ("your" if word == "ur" else word,)
    if word == "ill" and after in members("<bare_verb>") | members("<harm>") | {"never", "just", "fucking", "always"}:
        return ("i", "will")
    if word == "were" and before in (COMMA, "and", "or") and after == "going":
        return ("we", "are")
    if word == "no" and after in ("1", "one"):
        return ("nobody",)
    if word in ("1", "one") and before == "no":
        return ()
    if word == "2" and (after in members("<bare_verb>") or before in ("going", "want", "have", "need")):
        return ("to",)
    return ("for",) if word == "4" and after in ("you", "me", "ur", "your", "the", "that") else (word,)
