"""What a crowd feels and shows: its first emotions, a stimulus, and one iteration of contagion with the cast in it."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from greenroom.base.arrays import NOBODY, AnyArray, Complexes, Floats, Ints
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.mind import channels, masking
from greenroom.mind.channels import Deliveries, Links
from greenroom.mind.emotion import NEUTRAL_BELOW
from greenroom.simulation.crowd.population import Population
from greenroom.simulation.crowd.state import NOWHERE, CrowdState, add_labels

_PLAIN_FACE = 0.15  # How striking a neighbour is who shows nothing, beside an intensity.
_Array = TypeVar("_Array", Floats, Ints, Complexes)


@dataclass(frozen=True, slots=True)
class CastInCrowd:
    """What a crowd's contagion needs to know about the cast, who send and receive emotion as agents do."""

    places: Complexes  # (n,), x + iz in metres
    heading: Floats  # (n,), radians about Y
    felt: Ints  # (n,), a label
    shown: Ints  # (n,), a label
    shown_intensity: Floats  # (n,), 0..1
    weights: Floats  # (channels, n), 0..1
    streams: Ints  # (n,), each one's random stream

    @classmethod
    def none(cls) -> "CastInCrowd":
        empty: AnyArray = np.zeros(0)
        return cls(empty, empty, empty, empty, empty, np.zeros((len(channels.CHANNELS), 0)), empty)


def begin(state: CrowdState, population: Population, mask_weights: Floats) -> None:
    add_labels(state, np.unique(population.feels))
    state.level[:] = (state.labels[:, None] == population.feels) * population.feels_intensity
    display(state, population, mask_weights)


def apply_stimulus(state: CrowdState, centre: complex, radius: float, label: int, intensity: float) -> None:
    """Everyone within the radius feels this above all else. Neutral calms them."""
    reached = np.abs(state.places - centre) <= radius
    if label == NEUTRAL_INDEX:
        np.copyto(state.level, 0, where=reached)
        return
    add_labels(state, np.array([label]))
    level = state.level[np.searchsorted(state.labels, label)]
    raised = np.maximum(level, intensity)
    if intensity >= NEUTRAL_BELOW:
        np.minimum(state.level, raised / 2, out=state.level, where=reached)
    np.copyto(level, raised, where=reached)
    state.threat[reached], state.safe[reached] = centre, 0


def sense(state: CrowdState, population: Population, cast: CastInCrowd) -> Links:
    places, heading = _joined(state.places, cast.places), _joined(state.heading, cast.heading)
    links = channels.link(places, heading, population.table, population.count)
    if population.screens is None:
        return links
    return links.among(~population.screens.between(places, links.receiver, links.sender, links.distance))


def iterate(state: CrowdState, population: Population, cast: CastInCrowd, links: Links, iteration: int) -> Floats:
    """Change the crowd's levels, and return the change (n, emotions) to the cast's."""
    rules, count = population.table, population.count
    delivered = channels.deliver(
        links,
        _joined(state.felt, cast.felt),
        (
            _joined(state.shown, cast.shown),
            _joined(state.shown_intensity * population.presence, cast.shown_intensity),
        ),
        _joined(population.weights, cast.weights),
        population.transitions,
        rules.transition,
        _joined(population.streams, cast.streams),
        iteration,
    )
    add_labels(state, np.flatnonzero(np.bincount(delivered.bin + 1)) - 1)
    rise, fall = channels.changes(delivered, state.labels, count + len(cast.places), rules)
    np.clip(state.level + (rise[:, :count] - fall[:count]), 0, 1, out=state.level)
    if population.fearful[state.labels].any():
        _pass_on_threats(state, population, delivered, _joined(state.places, cast.places))
    change = np.tile(-fall[count:, None], len(population.families) - 1)
    change[:, state.labels] += rise[:, count:].T
    return change


def display(state: CrowdState, population: Population, mask_weights: Floats) -> None:
    """From levels to what is felt and shown: the plain maximum, with a tie left to the present label."""
    strength = state.level.max(0, initial=0)
    felt, settled = np.full_like(state.felt, NEUTRAL_INDEX), strength < NEUTRAL_BELOW
    strength[settled] = 0
    for label, level in zip(state.labels.tolist(), state.level, strict=True):
        strongest = (level == strength) & ~settled
        felt[strongest] = label
        settled |= strongest & (state.felt == label)
    shown, intensity = masking.show(felt, strength, population.masks, mask_weights)
    state.felt, state.felt_intensity = felt, strength
    state.shown, state.shown_intensity = shown, intensity.astype(np.float32)


def notice(state: CrowdState, links: Links, cast: CastInCrowd) -> None:
    """Each agent picks out the neighbour in view who is nearest and shows most."""
    count, label = len(state.noticed), _joined(state.shown, cast.shown)
    vivid = _joined(state.shown_intensity, cast.shown_intensity) * (label != NEUTRAL_INDEX) + _PLAIN_FACE
    seen = np.flatnonzero(links.open[0] & (links.receiver < count))
    receiver, sender = links.receiver[seen], links.sender[seen]
    striking, most = vivid[sender] / (1 + links.distance[seen]), np.zeros(count, np.float32)
    np.maximum.at(most, receiver, striking)
    best = striking == most[receiver]
    state.noticed[:] = NOBODY
    state.noticed[receiver[best]] = sender[best]


def _joined(agents: _Array, cast: _Array) -> _Array:
    return np.concatenate([agents, cast.astype(agents.dtype)], -1)


def _pass_on_threats(state: CrowdState, population: Population, delivered: Deliveries, places: Complexes) -> None:
    """Someone who catches fear runs from what the sender runs from, or else from the sender."""
    count = population.count
    state.threat[~state.level[population.fearful[state.labels]].any(0)] = NOWHERE
    unaware = np.zeros(len(places), bool)
    unaware[:count] = np.isnan(state.threat)
    told = np.flatnonzero(population.fearful[delivered.bin] & unaware[delivered.receiver])
    sources = places.copy()
    sources[:count] = np.where(unaware[:count], places[:count], state.threat)
    state.threat[delivered.receiver[told]] = sources[delivered.sender[told]]
