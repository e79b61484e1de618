"""All that a line's own words tell. This is the slow part of reading, and it needs no history."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.language import networks
from greenroom.language.encoder_input import encoder_input
from greenroom.language.heads import COLUMNS
from greenroom.language.rules.rule_book import Cue, find_cues
from greenroom.language.words.cast import Cast
from greenroom.language.words.normalising import Line, normalise

_READ_AT_EACH_END = 200  # characters. With the encoder's limit, this bounds the time that a line takes.


@dataclass(frozen=True, slots=True)
class Analysis:
    """A line's plain words, the rules that match them, and the encoder's answers."""

    line: Line
    cues: list[Cue]
    chances: dict[str, Floats]  # by head
    roles: Floats  # (mentions, roles): the chance that each name plays each role

    @classmethod
    def of(cls, line: Line, scores: Floats, roles: Floats) -> "Analysis":
        odds = np.exp(scores.astype(np.float32))
        chances = {head: odds[columns] / odds[columns].sum() for head, columns in COLUMNS.items()}
        return cls(line, find_cues(line), chances, np.nan_to_num(1 / (1 + np.exp(-roles.astype(np.float32)))))


@lru_cache(maxsize=1024)
def analyse(text: str, cast: Cast) -> Analysis:
    """Any thread may call it ahead of time, and the reader then finds it done."""
    line = plain_line(text, cast)
    return Analysis.of(line, *networks.encode(*encoder_input(line)))


def plain_line(text: str, cast: Cast) -> Line:
    if len(text) > 2 * _READ_AT_EACH_END:
        start, end = text[:_READ_AT_EACH_END], text[-_READ_AT_EACH_END:]
        text = f"{start.rsplit(' ', 1)[0]}\n{end.split(' ', 1)[-1]}"
    return normalise(text, cast)
