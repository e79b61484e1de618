"""Relationships: a PAD point and a familiarity toward everything met (Stertz 2017, sections 4.1.4 and 4.2.3)."""

import heapq
from collections.abc import Container, Iterable

from greenroom.base import limits
from greenroom.base.schema import fold
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.mind.mimetic import pad
from greenroom.mind.mimetic.psyche import LIKED, Bond, Feeling

_MOST_FAMILIARITY = 30.0  # Minutes. Familiarity past this slows learning no more, so no opinion is ever final.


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
    share = max(weight for _, weight in weighted) / (2 + min(bond.familiarity, _MOST_FAMILIARITY))
    bond.pad = pad.add(bond.pad, pad.add(pad.condense(weighted)[0], bond.pad, -1), share)


def forget_surplus(bonds: dict[str, Bond], present: Container[str]) -> None:
    """The least felt and least familiar go first. Those present, authored or named last of all go last."""
    if (surplus := len(bonds) - limits.BONDS) <= 0:
        return
    latest = max(bond.last_named or 0 for bond in bonds.values())

    def importance(key: str) -> tuple[bool, bool, bool, float]:
        bond = bonds[key]
        weight = abs(bond.liking) + bond.familiarity / _MOST_FAMILIARITY
        return bond.name in present, any(bond.authored), bond.last_named == latest, weight

    for key in heapq.nsmallest(surplus, bonds, key=importance):
        del bonds[key]
