"""Emotion passed between strangers by body, face and voice (Balint and Allbeck, equations 1 to 4).

docs/models/crowds.md gives the reason for each departure from the paper.
"""

import math
from dataclasses import dataclass

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Bools, Complexes, Floats, Ints
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.content.scenes.crowds import Rules
from greenroom.mind import neighbours

CHANNELS = ("body", "face", "voice")
_BINS = 5  # The paper's n: happiness, anger, confusion, sadness and neutral.
_FAMILIES = {"H": "happiness", "A": "anger", "C": "confusion", "S": "sadness", "N": NEUTRAL}
# The paper's Figure 2. Rows are what the receiver feels, and columns what it sees, both in the order above.
_TRANSITIONS = ("HCCCN", "CAAAN", "ACCCN", "ASSSN", "HACSN")


@dataclass(frozen=True, slots=True)
class Links:
    """Who can sense whom in a crowd. A link runs one way, from a sender to a receiver."""

    receiver: Ints  # (links,), an agent
    sender: Ints  # (links,), an agent
    distance: Floats  # (links,), metres
    open: Bools  # (CHANNELS, links), whether the receiver senses the sender by that channel

    def among(self, kept: Bools) -> "Links":
        return Links(self.receiver[kept], self.sender[kept], self.distance[kept], self.open.compress(kept, 1))


@dataclass(frozen=True, slots=True)
class Deliveries:
    """The emotion that arrives in one iteration, with an entry for each link and channel that carried any."""

    receiver: Ints  # (deliveries,), an agent
    sender: Ints  # (deliveries,), an agent
    bin: Ints  # (deliveries,), the label that it counts toward
    amount: Floats  # (deliveries,), the sender's intensity times the receiver's weight for the channel


def transition_table(vocabulary: Vocabulary) -> Ints:
    """(emotions + 1, emotions + 1): the likely bin, by felt and seen label. Love and fear pass unchanged."""
    families = np.array([vocabulary.family(label) for label in vocabulary.names])
    table = np.tile([vocabulary.index[label] for label in vocabulary.names], (len(families), 1))
    for feels, row in zip(_FAMILIES.values(), _TRANSITIONS, strict=True):
        for sees, letter in zip(_FAMILIES.values(), row, strict=True):
            if _FAMILIES[letter] != sees:
                head = vocabulary.label(_FAMILIES[letter])
                table[(families == feels)[:, None] & (families == sees)] = vocabulary.index[head]
    return table


def facing(heading: Floats) -> Complexes:
    """Unit vectors x + iz, from radians about Y with 0 toward +Z."""
    forward = np.empty(len(heading), np.complex64)
    forward.real, forward.imag = np.sin(heading), np.cos(heading)
    return forward


def link(places: Complexes, heading: Floats, rules: Rules, strangers: int) -> Links:
    """The first `strangers` are the crowd. The others are cast, who have no links with one another."""
    pairs = neighbours.nearest(places, max(rules.sight, rules.earshot), rules.neighbours)
    ends, forward = np.stack([pairs.first, pairs.second]), facing(heading).conj()
    offset = places[pairs.second] - places[pairs.first]
    distance = np.abs(offset)
    edge = np.float32(math.cos(math.radians(rules.view))) * distance
    ahead = np.stack([(offset * forward[pairs.first]).real, -(offset * forward[pairs.second]).real])
    body = (ahead >= edge) & (distance < rules.sight)
    voice = distance < rules.earshot
    linked = pairs.counts & (body | voice) & ((pairs.first < strangers) | (pairs.second < strangers))
    kept = np.flatnonzero(linked)
    pair = kept - (kept >= len(distance)) * len(distance)
    opened = np.stack([body.take(kept), (body[0] & body[1])[pair], voice[pair]])
    return Links(ends.take(kept), ends[::-1].take(kept), distance[pair], opened)


def deliver(
    links: Links,
    felt: Ints,
    shown: tuple[Ints, Floats],
    weights: Floats,
    table: Ints,
    transition: float,
    streams: Ints,
    iteration: int,
) -> Deliveries:
    """Equation 3, and the choice of bin. `weights` is (channels, n)."""
    label, intensity = shown
    telling = (intensity > 0)[links.sender]
    by_channel = [np.flatnonzero(opened & telling) for opened in links.open]
    channel = np.repeat(np.arange(len(CHANNELS)), list(map(len, by_channel)))
    each = np.concatenate(by_channel)
    receiver, sender = links.receiver[each], links.sender[each]
    bins = label[sender]
    likely = table[felt[receiver], bins]
    open_question = np.flatnonzero(likely != bins)
    pair = randomness.paired(streams[receiver[open_question]], streams[sender[open_question]])
    draws = randomness.uniform(pair, "transition", iteration * len(CHANNELS) + channel[open_question])
    turned = open_question[draws < transition]
    bins[turned] = likely[turned]
    return Deliveries(receiver, sender, bins, intensity[sender] * weights[channel, receiver])


def changes(deliveries: Deliveries, labels: Ints, count: int, rules: Rules) -> tuple[Floats, Floats]:
    """Equation 4. A level rises by its label's row of the first, (labels, count), and falls by the second, (count,).

    `labels` holds every bin but neutral, which only calms.
    """
    row_of = np.full(labels.max(initial=0) + 2, len(labels))
    row_of[labels] = np.arange(len(labels))
    cell = row_of[deliveries.bin] * count + deliveries.receiver
    bins = np.bincount(cell, deliveries.amount, (len(labels) + 1) * count).reshape(len(labels) + 1, count)
    return rules.rate * bins[:-1], rules.rate * rules.calming / _BINS * bins.sum(0)
