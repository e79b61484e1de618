"""The feelings that a line ascribes to others, by name."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.language.analysis import Analysis
from greenroom.language.emotions import NEUTRAL
from greenroom.language.heads import EMOTIONS
from greenroom.language.networks import likeliest
from greenroom.language.rules.ascriptions import ascriptions_in

_POSSIBLE, _FAIRLY_SURE = 0.2, 0.7


def others_feelings(
    analysis: Analysis, people: list[str | None], to: str | None, about: str | None, whose: Floats
) -> dict[str, str]:
    """What the rules find, or else what the encoder is fairly sure of."""
    chance_of, found = dict(zip(people, whose.tolist(), strict=True)), {}
    for each in ascriptions_in(analysis.line):
        if each.whose == "hearer":
            candidates = [to]
        elif each.whose == "another":
            candidates = [name for name in people[1:] if name != to and (name == about or chance_of[name] > _POSSIBLE)]
        else:
            candidates = [name for name in each.whose if name in chance_of]
        if name := max(candidates, key=chance_of.__getitem__, default=None):
            found[name] = each.emotion
    ascribed = analysis.chances["ascribed"]
    name, chance = likeliest(people, whose)
    is_ruled_on = found or any(cue.discount for cue in analysis.cues)  # Then it is denied, or only asked about.
    if not is_ruled_on and name and chance * (1 - ascribed[EMOTIONS.index(NEUTRAL)]) > _FAIRLY_SURE:
        found[name] = likeliest(EMOTIONS, ascribed * (np.array(EMOTIONS) != NEUTRAL))[0]
    return found
