"""Relationships: a PAD point and a familiarity toward everything met (Stertz 2017, sections 4.1.4 and 4.2.3)."""

from collections.abc import Container, Iterable

from greenroom.content import limits
from greenroom.content.schema import fold
from greenroom.content.vocabulary import Vocabulary
from greenroom.mind.mimetic import pad
from greenroom.mind.mimetic.psyche import LIKED, Bond, Feeling

_SET_IN_ITS_WAYS = 30.0  # Minutes. Familiarity past this slows learning no more, so no opinion is ever final.


def meet(bonds: dict[str, Bond], name: str) -> Bond:
    key = fold(name)
    if key not in bonds:
        bonds[key] = Bond(name)
    return bonds[key]


def begin_at(bond: Bond, liking: float, familiarity: float) -> None:
    """Set what is authored, keeping what has been learned on top of it."""
    was_liked, was_known = bond.authored
    bond.pad = (pad.clip(bond.pad[0] + LIKED * (liking - was_liked)), *bond.pad[1:])
    bond.familiarity = max(bond.familiarity + (familiarity - was_known), 0.0)
    bond.authored = (liking, familiarity)


def learned(bond: Bond) -> float:
    """How much better or worse it thinks of the other than it did at first, in units of liking."""
    return bond.pad[0] / LIKED - bond.authored[0]


def impress(bond: Bond, feelings: Iterable[Feeling], vocabulary: Vocabulary) -> None:
    """First impressions weigh most."""
    weighted = [(vocabulary.pad(feeling.emotion), feeling.intensity) for feeling in feelings]
    share = max(weight for _, weight in weighted) / (2 + min(bond.familiarity, _SET_IN_ITS_WAYS))
    bond.pad = pad.add(bond.pad, pad.add(pad.condense(weighted)[0], bond.pad, -1), share)


def forget_surplus(bonds: dict[str, Bond], kept: Container[str]) -> None:
    """The least felt and least familiar go first. `kept` are names that never do."""
    if (surplus := len(bonds) - limits.BONDS) > 0:
        spare = [key for key, bond in bonds.items() if bond.name not in kept and bond.authored == (0.0, 0.0)]
        spare.sort(key=lambda key: abs(bonds[key].liking) + bonds[key].familiarity / _SET_IN_ITS_WAYS)
        for key in [*spare, *(key for key in bonds if key not in spare and bonds[key].name not in kept)][:surplus]:
            del bonds[key]
