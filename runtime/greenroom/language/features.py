"""What the model sees of a line, as hashes that are the same on every machine."""

from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from greenroom.language.words.lexicon import NAME, lexicon
from greenroom.language.words.normalising import Line
from greenroom.language.words.sentences import COMMA

Place = tuple[int, int]  # a sentence, and a word in it

_NEGATION_REACH = 3
_PIECE_LENGTHS = (4, 5)
_LONGEST_WORD = 20


def features(line: Line, hidden: Collection[Place] = ()) -> tuple[set[int], set[int]]:
    """Hashes of words, pairs and classes; and of pieces of words.

    Commas, full stops and the cast's names are left out: in XED they tell which file a row came from.
    So are words for who someone is, from which the model would learn the data's prejudices.
    """
    found = {f"face {lexicon().faces[face]}" for face in line.faces} | {f"stress {each}" for each in line.stresses}
    pieces: set[int] = set()
    for number, sentence in enumerate(line.sentences):
        words, negated_until = ["^"], -1
        for at, word in enumerate(sentence.words):
            if word in (COMMA, NAME) or (number, at) in hidden or sentence.has(at, "<identity>"):
                continue
            mark = "not " if at <= negated_until else ""
            words.append(word)
            found.add(mark + word)
            pieces.update(_pieces(word[:_LONGEST_WORD]))
            for symbol, _ in sentence.symbols[at]:
                if symbol[0] == "<" and symbol != NAME:
                    found.add(mark + symbol)
                    if "." in symbol:
                        found.add(mark + symbol.partition(".")[2])
                    elif symbol == "<negator>" or symbol == "<not>":
                        negated_until = at + _NEGATION_REACH
        words.append("?" if "?" in sentence.ending else "!" if "!" in sentence.ending else "$")
        found.add(words[-1])
        found.update(f"{first}+{second}" for first, second in pairwise(words))
    return {_hash(each) for each in found}, pieces


@lru_cache(maxsize=4096)
def _pieces(word: str) -> tuple[int, ...]:
    padded = f"[{word}]"
    return tuple(_hash("#" + padded[at : at + size]) for size in _PIECE_LENGTHS for at in range(len(padded) - size + 1))


def _hash(feature: str) -> int:
    return crc32(feature.encode("utf-8", "replace"))
