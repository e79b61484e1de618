"""Each person's body and colours, which follow from their random stream. A colour is one integer, 0xRRGGBB."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Bools, Ints
from greenroom.content.appearance.crowd_wardrobe import DYES, crowd_wardrobe
from greenroom.content.appearance.wardrobe import colours
from greenroom.motion.crowd.baking import BUILDS


def packed(colour: str) -> int:
    return int(colour[1:], 16)


class Outfits:
    """The body and the colours of each person in a crowd. Each is drawn at random when it is first asked for."""

    def __init__(self, streams: Ints, group: Ints, top_colours: Sequence[str | None]) -> None:
        """`top_colours` are by group. The last group is everyone who is in no other."""
        self._streams, self._group, self._top_colours = streams, group, top_colours

    @cached_property
    def body(self) -> Ints:
        """(n,), among the wardrobe's."""
        return (randomness.uniform(self._streams, "body") * len(crowd_wardrobe().bodies)).astype(np.int8)

    @cached_property
    def build(self) -> Ints:
        return np.array([BUILDS.index(body.build) for body in crowd_wardrobe().bodies])[self.body]

    @cached_property
    def in_uniform(self) -> Bools:
        return np.array([*(colour is not None for colour in self._top_colours[:-1]), False])[self._group]

    @cached_property
    def dyes(self) -> Ints:
        """(n, DYES)."""
        dyes = np.zeros((len(self._streams), len(DYES)), np.int32)
        self._choose(dyes, "colouring", crowd_wardrobe().colourings)
        self._choose(dyes, "outfit", crowd_wardrobe().outfits)
        for group, colour in enumerate(self._top_colours):
            if colour is not None:
                dyes[self._group == group, DYES.index("top")] = packed(colour)
        return dyes

    def _choose(self, dyes: Ints, purpose: str, entries: Sequence[Mapping[str, Sequence[str]]]) -> None:
        chosen = (randomness.uniform(self._streams, purpose) * len(entries)).astype(int)
        for number, entry in enumerate(entries):
            who = np.flatnonzero(chosen == number)
            for dye, names in entry.items():
                palette = {"skin": colours().skin, "hair": colours().hair}.get(dye, colours().cloth)
                options = np.array([packed(palette.get(name, name)) for name in names])
                dyes[who, DYES.index(dye)] = options[
                    (randomness.uniform(self._streams[who], dye) * len(names)).astype(int)
                ]
