"""What a crowd feels and shows: its first emotions, a stimulus, and one iteration of contagion with the cast in it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from greenroom.base.arrays import (
    NOBODY,
    AnyArray,
    Complexes,
    Floats,
    Floats3,
    Ints,
    Ints1,
    People1,
    Singles1,
    Singles2,
    SmallInts1,
)
from greenroom.base.compiling.kernels import CROWDS, kernel_for
from greenroom.base.compiling.threads import in_parallel
from greenroom.base.singles import ONE, ZERO, Single
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.mind import channels, masking
from greenroom.mind.channels import BODY, LEAST_ROWS, Links
from greenroom.mind.emotion import NEUTRAL_BELOW
from greenroom.simulation.crowd.population import Population
from greenroom.simulation.crowd.state import NOWHERE, CrowdState, add_labels
from greenroom.simulation.obstacle_map import screen

_PLAIN_FACE = Single(0.15)  # How striking a neighbour is who shows nothing, beside an intensity.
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


class _Faces(NamedTuple):
    """The labels and intensities that agents feel, put on and show, each (agents,)."""

    felt: SmallInts1
    felt_intensity: Singles1
    mask_mode: SmallInts1
    mask: SmallInts1
    mask_intensity: Singles1
    shown: SmallInts1
    shown_intensity: Singles1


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
    if population.screens:
        in_parallel(screen, len(links.sender), LEAST_ROWS, population.screens, places, links)
    return links


def iterate(state: CrowdState, population: Population, cast: CastInCrowd, links: Links, iteration: int) -> Floats:
    """Change the crowd's levels, and return the change (n, emotions) to the cast's."""
    senders = channels.Senders(
        _joined(state.felt, cast.felt),
        _joined(state.shown, cast.shown),
        _joined(state.shown_intensity * population.presence, cast.shown_intensity),
        _joined(population.weights, cast.weights),
        _joined(population.streams, cast.streams),
    )
    outcome = _deliver(state, population, links, senders, iteration)
    if outcome.unplaced.any():  # An emotion is new to the crowd, which seldom happens.
        add_labels(state, np.flatnonzero(outcome.unplaced))
        outcome = _deliver(state, population, links, senders, iteration)
    state.level = outcome.level
    if population.fearful[state.labels].any():
        _pass_on_threats(state, population, outcome.informant[: population.count], cast)
    change = np.tile(outcome.change[:, -1:], len(population.families) - 1)
    change[:, state.labels] = outcome.change[:, :-1]
    return change


def _deliver(
    state: CrowdState, population: Population, links: Links, senders: channels.Senders, iteration: int
) -> channels.Outcome:
    bins = channels.bins_for(state.labels, population.transitions, population.fearful, population.table)
    everyone, rows = len(senders.felt), len(state.labels)
    change, unplaced = np.empty((everyone - population.count, rows + 1)), np.zeros(len(bins.row_of), bool)
    outcome = channels.Outcome(np.empty_like(state.level), change, np.empty(everyone, np.int32), unplaced)

    def deliver(first: int, stop: int) -> None:
        channels.deliver(first, stop, links, senders, bins, state.level, iteration, outcome, np.empty(rows + 1))

    in_parallel(deliver, everyone, LEAST_ROWS)
    return outcome


def display(state: CrowdState, population: Population, mask_weights: Floats) -> None:
    """From levels to what is felt and shown: the plain maximum, with a tie left to the present label."""
    count, masks = population.count, population.masks
    (felt, shown), (strength, intensity) = np.empty((2, count), np.int8), np.empty((2, count), Single)
    faces = _Faces(felt, strength, masks.mode, masks.label, masks.intensity, shown, intensity)
    in_parallel(_display, count, LEAST_ROWS, state.labels, state.level, state.felt, mask_weights, faces)
    state.felt, state.felt_intensity, state.shown, state.shown_intensity = felt, strength, shown, intensity


@kernel_for(CROWDS)
def _display(
    first: int, stop: int, labels: Ints1, level: Singles2, present: SmallInts1, weights: Floats3, faces: _Faces
) -> None:
    for who in range(np.uint64(first), np.uint64(stop)):
        label, strength = NEUTRAL_INDEX, ZERO
        for row in range(len(labels)):
            takes_over = (level[row, who] > strength) | ((level[row, who] == strength) & (label != present[who]))
            label, strength = (labels[row] if takes_over else label), (level[row, who] if takes_over else strength)
        if strength < Single(NEUTRAL_BELOW):
            label, strength = NEUTRAL_INDEX, ZERO
        mode, mask = faces.mask_mode[who], faces.mask[who]
        felt: Any = strength
        shown, intensity = masking.seen(label, felt, mode, mask, faces.mask_intensity[who], weights[mode, label, mask])
        faces.felt[who], faces.felt_intensity[who] = label, strength
        faces.shown[who], faces.shown_intensity[who] = shown, intensity


def notice(state: CrowdState, links: Links, cast: CastInCrowd) -> None:
    """Each agent picks out the neighbour in view who is nearest and shows most."""
    shown = _joined(state.shown_intensity, cast.shown_intensity) * (_joined(state.shown, cast.shown) != NEUTRAL_INDEX)
    in_parallel(_notice, len(state.noticed), LEAST_ROWS, links, shown, state.noticed)


@kernel_for(CROWDS)
def _notice(first: int, stop: int, links: Links, shown: Singles1, noticed: People1) -> None:
    for who in range(np.uint32(first), np.uint32(stop)):
        best, most, led = NOBODY, ZERO, True
        for at in range(links.starts[who], links.starts[who + 1]):
            striking = (shown[links.sender[at]] + _PLAIN_FACE) / (ONE + links.distance[at])
            wins_tie = led | (not links.leads[at])  # The last in the order of `Neighbours` does.
            better = (links.open[at] & BODY != 0) & ((striking > most) | ((striking == most) & wins_tie))
            led = links.leads[at] if better else led
            best, most = (links.sender[at] if better else best), (striking if better else most)
        noticed[who] = best


def _joined(agents: _Array, cast: _Array) -> _Array:
    return np.concatenate([agents, cast.astype(agents.dtype)], -1) if cast.size else agents


def _pass_on_threats(state: CrowdState, population: Population, informant: Ints, cast: CastInCrowd) -> None:
    """Someone who catches fear runs from what the sender runs from, or else from the sender."""
    state.threat[~state.level[population.fearful[state.labels]].any(0)] = NOWHERE
    unaware = np.isnan(state.threat)
    told = np.flatnonzero(unaware & (informant != NOBODY))
    sources: Complexes = np.where(unaware, state.places, state.threat)
    state.threat[told] = _joined(sources, cast.places)[informant[told]]
