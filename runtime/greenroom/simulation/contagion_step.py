"""The step of a tick in which emotion spreads: decay, rounds among acquaintances, and the crowd with the cast in it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, some
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Stimulus, WearMask
from greenroom.content.psychology.vocabulary import NEUTRAL, NEUTRAL_INDEX
from greenroom.mind import attention, contagion, emotion, levels, masking
from greenroom.motion.crowd import crowd_motion
from greenroom.motion.model import NO_BODY
from greenroom.simulation import contagion_model
from greenroom.simulation.crowd import census, destinations, feeling, storage, walking
from greenroom.simulation.crowd.feeling import CastInCrowd
from greenroom.simulation.crowd.population import Population, obstacles
from greenroom.simulation.crowd.state import TALLY_TICKS, CrowdState, blank
from greenroom.simulation.liking import Liking
from greenroom.simulation.model import Model
from greenroom.simulation.state import State

ITERATION_TICKS = TICKS_PER_SECOND
_NOTEWORTHY = 0.01  # A smaller rise from the crowd is not noted as a catch.


@dataclass(frozen=True, slots=True)
class Catch:
    """An emotion that a character has caught from someone else, as it is reported to users."""

    source: str | None  # None for the crowd, or for someone who has gone
    emotion: str
    intensity: float  # as received
    time: float

    def message(self) -> dict[str, Any]:
        return {"from": self.source, "emotion": self.emotion, "intensity": self.intensity, "time": self.time}


def catches(state: State, model: Model) -> dict[int, Catch]:
    """The latest catch of each who is present, while any of it is left."""
    found = state.feelings.levels
    return {
        number: Catch(
            None if found.source[number] == NOBODY else model.names[found.source[number]],
            model.vocabulary.names[found.label[number]],
            float(found.amount[number]),
            int(found.tick[number]) / TICKS_PER_SECOND,
        )
        for number in np.flatnonzero(found.label != NEUTRAL_INDEX).tolist()
        if found.caught[number, found.label[number]] > 0 and model.names[number] in model.index
    }


def masks_on(state: State, model: Model) -> dict[int, tuple[str, float]]:
    """The label and intensity of each mask that someone present wears."""
    worn = emotion.masks_worn(state.feelings, model.temperament)
    return {
        number: (model.vocabulary.names[worn.label[number]], float(worn.intensity[number]))
        for number in np.flatnonzero(worn.mode).tolist()
        if model.names[number] in model.index
    }


def wear(event: WearMask, state: State, model: Model) -> None:
    mode = masking.BARE if event.emotion is None else masking.MODES[event.mode]
    label = model.vocabulary.index[event.emotion or NEUTRAL]
    emotion.set_mask(state.feelings, model.index[event.character], mode, label, event.intensity)


def reached_by(event: Stimulus, state: State, model: Model) -> list[str]:
    distance = np.hypot(*(state.acting.footwork.root[:, :2] - event.position).T)
    return [name for name, number in model.index.items() if distance[number] <= event.radius + 1e-9]


def spread_among_cast(state: State, model: Model, fresh: Bools, liking: Liking | None, tick: int, clock: int) -> None:
    """`clock` leaves out the idle ticks, so that they change neither when a round comes nor how it goes."""
    ties, feelings = model.ties, state.feelings
    if not ties.any_tied:
        return
    if clock % ties.round_ticks == 0 and not contagion.skip_round(state.chances, ties, feelings.label):
        shown, base = (feelings.label, feelings.intensity), model.temperament.base
        if liking:
            ties = replace(ties, gain=ties.gain * liking.sympathy(feelings.label))
        streams = model.motion.streams
        catchers = contagion.run_round(state.chances, feelings.levels, ties, base, shown, streams, tick, clock)
        if model.scene.glances:
            state.attention.owed[catchers, feelings.levels.source[catchers]] = attention.GLANCE
    if some(fresh):
        contagion.earn(state.chances, fresh & (feelings.own != NEUTRAL_INDEX), tick)


def initial_crowd(model: Model) -> CrowdState | None:
    if model.crowd is None:
        return None
    crowd = blank(model.crowd)
    feeling.begin(crowd, model.crowd, model.temperament.mask_weights)
    census.extend_tally(crowd, model.crowd)
    destinations.decide(crowd, model.crowd, 0)
    crowd.acting = crowd_motion.initial(model.crowd.streams, crowd.cues())
    return crowd


def carry_over_crowd(crowd: CrowdState | None, was: Model, model: Model) -> CrowdState | None:
    """The crowd after a join, a leave or an edit of the scene."""
    if crowd is None or was.crowd is None or model.crowd is None:
        return initial_crowd(model)
    if model.crowd is was.crowd:
        for looks in (crowd.focus, crowd.noticed):
            looks[looks >= model.crowd.count] = NOBODY
    else:
        old, crowd = crowd, initial_crowd(model)
        assert crowd
        storage.carry_over(
            old, was.crowd, storage.label_moves(was.vocabulary.labels, model.vocabulary), crowd, model.crowd
        )
    feeling.display(crowd, model.crowd, model.temperament.mask_weights)
    return crowd


def decay_and_step_crowd(
    crowd: CrowdState | None, state: State, model: Model, stimuli: list[Stimulus], tick: int, idle: bool
) -> None:
    """Decay comes first, so that a catch shows in full. A stimulus comes after the iteration, which reads last tick."""
    if not idle:
        levels.decay(state.feelings.levels, model.ties.curve, model.ties.decay_ticks)
    population = model.crowd
    if not (crowd and population and population.count):
        return
    if due := tick % ITERATION_TICKS == 0 and not idle:
        _iterate(crowd, population, state, model, tick)
    for event in stimuli:
        label = model.vocabulary.index[event.emotion]
        feeling.apply_stimulus(crowd, complex(*event.position), event.radius, label, event.intensity)
    if due or stimuli:
        feeling.display(crowd, population, model.temperament.mask_weights)
    if tick % TALLY_TICKS == 0:
        census.extend_tally(crowd, population)
    destinations.decide(crowd, population, tick)
    footwork = state.acting.footwork
    in_the_way = obstacles(footwork.root, model.motion.seating.table)
    for who in model.unseen:
        in_the_way[who, 2] = NO_BODY
    walking.walk(crowd, population, in_the_way, footwork.velocity[:, :2] @ (1, 1j), tick)
    crowd.acting = crowd_motion.update(crowd.acting, population.streams, crowd.cues(), tick)


def _iterate(crowd: CrowdState, population: Population, state: State, model: Model, tick: int) -> None:
    feelings, roots = state.feelings, state.acting.footwork.root
    cast = CastInCrowd(
        roots[:, :2] @ (1, 1j),
        roots[:, 2],
        feelings.felt_label,
        feelings.label,
        feelings.intensity,
        contagion_model.channel_weights(model.scene),
        model.motion.streams,
    )
    links = feeling.sense(crowd, population, cast)
    feeling.notice(crowd, links, cast)
    if model.scene.models.contagion:
        change = feeling.iterate(crowd, population, cast, links, tick // ITERATION_TICKS)
        levels.stimulate(feelings.levels, model.temperament.base, change)
        rise = change.max(1)
        levels.note(feelings.levels, rise >= _NOTEWORTHY, change.argmax(1), np.full(len(rise), NOBODY), rise, tick)
