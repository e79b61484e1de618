"""Emotion passed between strangers by body, face and voice (Balint and Allbeck, equations 1 to 4).

docs/models/crowds.md gives the reason for each departure from the paper.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from greenroom.base import randomness, recycling
from greenroom.base.arrays import (
    NOBODY,
    Bools1,
    Floats1,
    Floats2,
    Indices1,
    Ints,
    Ints1,
    Ints2,
    Layout,
    People1,
    Points1,
    Singles1,
    Singles2,
    SmallInts1,
    Streams,
)
from greenroom.base.compiling.kernels import CROWDS, kernel_for
from greenroom.base.compiling.threads import in_parallel
from greenroom.base.singles import Point, Single, dot, length
from greenroom.content.psychology.vocabulary import NEUTRAL, NEUTRAL_INDEX, Vocabulary
from greenroom.content.scenes.crowds import Rules
from greenroom.mind import neighbours

CHANNELS = ("body", "face", "voice")
BODY, FACE, VOICE = 1, 2, 4  # Their bits in `Links.open`.
NO_ROW = -1
LEAST_ROWS = 8192
_CHANNEL_COUNT, _TRANSITION = len(CHANNELS), randomness.purpose("transition")
_BINS = 5  # The paper's n: happiness, anger, confusion, sadness and neutral.
_FAMILIES = {"H": "happiness", "A": "anger", "C": "confusion", "S": "sadness", "N": NEUTRAL}
# The paper's Figure 2. Rows are what the receiver feels, and columns what it sees, both in the order above.
_TRANSITIONS = ("HCCCN", "CAAAN", "ACCCN", "ASSSN", "HACSN")


class Links(NamedTuple):
    """Who can sense whom in a crowd. A link runs one way, to a receiver from one of their neighbours."""

    starts: Indices1  # (n + 1,), where each receiver's links begin
    receiver: Indices1  # (links,)
    sender: Indices1  # (links,)
    leads: Bools1  # (links,), see `Neighbours`
    distance: Singles1  # (links,), metres
    open: Annotated[Ints, Layout("uint8", 1)]  # (links,), a bit for each channel by which the sender is sensed


class Senders(NamedTuple):
    """What everyone in an iteration feels and shows, and how much they take in."""

    felt: SmallInts1  # (n,), a label
    shown: SmallInts1  # (n,), a label
    intensity: Singles1  # (n,), of what is shown, times their presence
    weights: Singles2  # (CHANNELS, n), 0..1
    streams: Streams  # (n,)


class Bins(NamedTuple):
    """How deliveries are counted. A bin is a row of the levels, and neutral has one more, which only calms."""

    transitions: Ints2  # from `transition_table`
    chance: float  # that a delivery follows that table
    row_of: Ints1  # (emotions + 1,), each label's bin, or NO_ROW
    rise: float  # the paper's eta
    fall: float  # eta times alpha over n
    fearful: Bools1  # (emotions + 1,), whether each label is a kind of fear


class Outcome(NamedTuple):
    """What `deliver` fills."""

    level: Singles2  # (rows, agents), 0..1
    change: Floats2  # (cast, rows + 1), with the fall that every level has last
    informant: People1  # (n,), the last who sent each of them fear, or NOBODY
    unplaced: Bools1  # (emotions + 1,), set for a label that arrived and has no bin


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


def bins_for(labels: Ints, transitions: Ints, fearful: Bools1, rules: Rules) -> Bins:
    """`labels` are those of the levels' rows."""
    row_of = np.full(len(transitions), NO_ROW)
    row_of[labels], row_of[NEUTRAL_INDEX] = np.arange(len(labels)), len(labels)
    return Bins(
        transitions, float(rules.transition), row_of, float(rules.rate), rules.rate * rules.calming / _BINS, fearful
    )


def link(places: Points1, heading: Singles1, rules: Rules, strangers: int) -> Links:
    """The first `strangers` are the crowd. The others are cast, who sense nothing of one another."""
    near = neighbours.nearest(places, float(max(rules.sight, rules.earshot)), rules.neighbours)
    count, forward = len(near.other), np.empty(len(heading), Point)
    forward.real, forward.imag = np.sin(heading), np.cos(heading)
    links = Links(
        near.starts,
        near.person,
        near.other,
        near.leads,
        recycling.empty(count, Single),
        recycling.empty(count, np.uint8),
    )
    senses = float(rules.sight), float(rules.earshot), math.cos(math.radians(rules.view))
    in_parallel(_open, count, 4 * LEAST_ROWS, links, places, forward, senses, strangers)
    return links


@kernel_for(CROWDS)
def _open(
    first: int,
    stop: int,
    links: Links,
    places: Points1,
    forward: Points1,
    senses: tuple[float, float, float],
    strangers: int,
) -> None:
    sight, earshot, view = Single(senses[0]), Single(senses[1]), Single(senses[2])
    for at in range(np.uint64(first), np.uint64(stop)):
        receiver, sender = links.receiver[at], links.sender[at]
        offset = places[sender] - places[receiver]
        distance = links.distance[at] = length(offset)
        sees = (dot(offset, forward[receiver]) >= view * distance) & (distance < sight)
        is_seen = -dot(offset, forward[sender]) >= view * distance
        opened = BODY * sees + FACE * (sees & is_seen) + VOICE * (distance < earshot)
        links.open[at] = opened * ((receiver < strangers) | (sender < strangers))


@kernel_for(CROWDS)
def deliver(
    first: int,
    stop: int,
    links: Links,
    senders: Senders,
    bins: Bins,
    level: Singles2,
    iteration: int,
    outcome: Outcome,
    totals: Floats1,
) -> None:
    """Equations 3 and 4, for a range of receivers. `totals` is room for each bin's."""
    rows, agents = level.shape
    for who in range(np.uint32(first), np.uint32(stop)):
        for row in range(rows + 1):
            totals[row] = 0
        informant, latest = NOBODY, -1  # Deliveries come by channel, and within that in the order of `Neighbours`.
        for at in range(links.starts[who], links.starts[who + 1]):
            sender, opened = links.sender[at], links.open[at]
            if not (opened != 0) & (senders.intensity[sender] > 0):
                continue
            seen = senders.shown[sender]
            likely = bins.transitions[senders.felt[who], seen]
            pair: Any = randomness.paired(senders.streams[who], senders.streams[sender])
            for channel in range(_CHANNEL_COUNT):
                is_open, label = opened >> channel & 1, seen
                if likely != seen:
                    turns = randomness.draw(pair, _TRANSITION, iteration * _CHANNEL_COUNT + channel) < bins.chance
                    label = likely if turns else seen
                if bins.row_of[label] != NO_ROW:
                    totals[bins.row_of[label]] += is_open * (senders.intensity[sender] * senders.weights[channel, who])
                elif is_open:
                    outcome.unplaced[label] = True
                if bins.fearful[label] and is_open and 2 * channel - links.leads[at] >= latest:
                    informant, latest = sender, 2 * channel - links.leads[at]
        outcome.informant[who], everything = informant, 0.0
        for row in range(rows + 1):
            everything += totals[row]
        for row in range(rows):
            change = bins.rise * totals[row] - bins.fall * everything
            if who < agents:
                raised = level[row, who] + change
                outcome.level[row, who] = 0.0 if raised < 0 else 1.0 if raised > 1 else raised
            else:
                outcome.change[who - agents, row] = change
        if who >= agents:
            outcome.change[who - agents, rows] = -bins.fall * everything
