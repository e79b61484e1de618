"""A line as the encoder is shown it. Names and words for who someone is are hidden, so neither can sway it."""

import re
import unicodedata
from itertools import groupby

from greenroom.language.words.lexicon import NAME, lexicon
from greenroom.language.words.normalising import Line
from greenroom.language.words.sentences import COMMA

# The starting model already knows that the first two are names.
IN_CAST, OUTSIDER, MAYBE_IN_CAST, IDENTITY, FACE, SHOUTED = "sam", "john", "@", "%", "#", "^"
_MOST_FACES, _MOST_FACE_WORDS = 3, 3
_EMPTY_FACE_WORDS = frozenset({"face", "with", "and", "of", "sign", "the", "on", "symbol", "heavy", "black", "white"})
_MOST_REPEATS = 2
_LONGEST_WORD = 20


def encoder_input(line: Line) -> tuple[list[str], list[int]]:
    """Its words, and the place among them of each of the line's mentions.

    Commas and a last full stop are left out: chat has none, and in XED they tell which file a row came from.
    """
    mentions = {(each.sentence, each.at): each for each in line.mentions}
    words, places = [SHOUTED] * ("capitals" in line.stresses), []
    for number, sentence in enumerate(line.sentences):
        for at, word in enumerate(sentence.words):
            if mention := mentions.get((number, at)):
                places.append(len(words))
                words += [IN_CAST] if mention.is_sure else [MAYBE_IN_CAST, word]
            elif word != COMMA and words[-_MOST_REPEATS:] != [word] * _MOST_REPEATS:
                plain = IDENTITY if sentence.has(at, "<identity>") else word[:_LONGEST_WORD]
                words.append(OUTSIDER if word in (NAME, IN_CAST) else plain)
        words += [mark for mark, _ in groupby(sorted(sentence.ending.replace("\n", ".")))]
    if words[-1:] == ["."]:
        words.pop()
    for face in list(dict.fromkeys(line.faces))[:_MOST_FACES]:
        words += [FACE, *_face_words(face)]
    return words, places


def _face_words(face: str) -> list[str]:
    name = lexicon().faces[face] if len(face) > 1 else unicodedata.name(face, "").lower()
    return [word for word in re.findall("[a-z]+", name) if word not in _EMPTY_FACE_WORDS][:_MOST_FACE_WORDS]
