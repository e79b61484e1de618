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
from greenroom.simulation.crowd.state import NOWHERE, CrowdState, bring_into_play

_PLAIN_FACE = 0.15  # How striking a neighbour is who shows nothing, beside an intensity.
_Array = TypeVar("_Array", Floats, Ints, Complexes)


@dataclass(frozen=True, slots=True)
class CastInCrowd:
    """The cast, as a crowd meets them."""

    places: Complexes  # (n,), x + iz
    heading: Floats
    felt: Ints
    shown: Ints
    shown_intensity: Floats
    weights: Floats  # (channels, n)
    streams: Ints

    @classmethod
    def none(cls) -> "CastInCrowd":
        empty: AnyArray = np.zeros(0)
        return cls(empty, empty, empty, empty, empty, np.zeros((len(channels.CHANNELS), 0)), empty)


def begin(state: CrowdState, population: Population, mask_weights: Floats) -> None:
    bring_into_play(state, np.unique(population.feels))
    state.level[:] = (state.labels[:, None] == population.feels) * population.feels_intensity
    display(state, population, mask_weights)


def strike(state: CrowdState, centre: complex, radius: float, label: int, intensity: float) -> None:
    """Everyone within the radius feels this above all else. Neutral calms them."""
    struck = np.abs(state.places - centre) <= radius
    if label == NEUTRAL_INDEX:
        np.copyto(state.level, 0, where=struck)
        return
    bring_into_play(state, np.array([label]))
    level = state.level[np.searchsorted(state.labels, label)]
    raised = np.maximum(level, intensity)
    if intensity >= NEUTRAL_BELOW:
        np.minimum(state.level, raised / 2, out=state.level, where=struck)
    np.copyto(level, raised, where=struck)
    state.threat[struck], state.safe[struck] = centre, 0


def sense(state: CrowdState, population: Population, guests: CastInCrowd) -> Links:
    places, heading = _joined(state.places, guests.places), _joined(state.heading, guests.heading)
    links = channels.link(places, heading, population.table, population.count)
    if population.screens is None:
        return links
    return links.among(~population.screens.between(places, links.receiver, links.sender, links.distance))


def iterate(state: CrowdState, population: Population, guests: CastInCrowd, links: Links, iteration: int) -> Floats:
    """Change the crowd's levels, and return the change (n, emotions) to the guests'."""
    rules, count = population.table, population.count
    delivered = channels.deliver(
        links,
        _joined(state.felt, guests.felt),
        (
            _joined(state.shown, guests.shown),
            _joined(state.shown_intensity * population.presence, guests.shown_intensity),
        ),
        _joined(population.weights, guests.weights),
        population.transitions,
        rules.transition,
        _joined(population.streams, guests.streams),
        iteration,
    )
    bring_into_play(state, np.flatnonzero(np.bincount(delivered.bin + 1)) - 1)
    rise, fall = channels.changes(delivered, state.labels, count + len(guests.places), rules)
    np.clip(state.level + (rise[:, :count] - fall[:count]), 0, 1, out=state.level)
    if population.fearful[state.labels].any():
        _pass_on_threats(state, population, delivered, _joined(state.places, guests.places))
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


def notice(state: CrowdState, links: Links, guests: CastInCrowd) -> None:
    """Each agent picks out the neighbour in view who is nearest and shows most."""
    count, label = len(state.noticed), _joined(state.shown, guests.shown)
    vivid = _joined(state.shown_intensity, guests.shown_intensity) * (label != NEUTRAL_INDEX) + _PLAIN_FACE
    seen = np.flatnonzero(links.open[0] & (links.receiver < count))
    receiver, sender = links.receiver[seen], links.sender[seen]
    striking, most = vivid[sender] / (1 + links.distance[seen]), np.zeros(count, np.float32)
    np.maximum.at(most, receiver, striking)
    best = striking == most[receiver]
    state.noticed[:] = NOBODY
    state.noticed[receiver[best]] = sender[best]


def _joined(agents: _Array, guests: _Array) -> _Array:
    return np.concatenate([agents, guests.astype(agents.dtype)], -1)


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
