"""From a simulation's crowd to the `CrowdFrame` that viewers draw, and to names and joints for `Stage.pose`."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import finalize

import numpy as np

from greenroom.base.schema import fold
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import Pose
from greenroom.simulation.crowd.population import Population
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.crowd.crowd_frame import KINDS, CrowdFrame
from greenroom.stage.frames.crowd.outfits import Outfits

_TALLY_SECONDS = 5 * TICK
_outfits_by_population: dict[int, Outfits] = {}  # for as long as each population lives


def crowd_frame(simulation: Simulation, through: float) -> CrowdFrame | None:
    """It shares nothing that a tick changes, so it can be drawn while the stage goes on."""
    population, state = simulation.model.crowd, simulation.crowd
    if population is None or state is None or not population.count:
        return None
    kind = np.array(list(map(KINDS.index, population.families)), np.uint8)[np.stack([state.felt, state.shown])]
    counts = np.array([np.bincount(side, minlength=len(KINDS)) for side in kind])
    earlier = state.tally[:-1]
    return CrowdFrame(
        area=population.table.area,
        centre=population.table.centre,
        motion=state.acting,
        through=through,
        clip_library=simulation.model.motion.clip_library,
        outfits=_outfits(population),
        kind=kind,
        intensity=np.stack([state.felt_intensity, state.shown_intensity]),
        history=np.concatenate([earlier[earlier[:, 0].sum(1) > 0], counts[None]]),
        history_seconds=_TALLY_SECONDS,
    )


def with_crowd(cast: Pose, crowd: CrowdFrame) -> Pose:
    posed = crowd.pose()
    return Pose(
        _names(cast.characters, crowd.count),
        cast.joints,
        np.concatenate([cast.positions, posed.positions]) if cast.characters else posed.positions,
        np.concatenate([cast.rotations, posed.rotations]) if cast.characters else posed.rotations,
        (*cast._face_channels, posed.faces),
    )


@lru_cache(maxsize=1)
def _names(cast: Sequence[str], count: int) -> tuple[str, ...]:
    stem = "crowd_"
    while any(fold(name).startswith(stem) and name[len(stem) :].isdigit() for name in cast):
        stem += "_"
    return (*cast, *(f"{stem}{number}" for number in range(count)))


def _outfits(population: Population) -> Outfits:
    if (key := id(population.home)) not in _outfits_by_population:
        tops = [group.colour for group in population.table.everyone().values()]
        _outfits_by_population[key] = Outfits(population.streams, population.group, tops)
        finalize(population.home, _outfits_by_population.pop, key)
    return _outfits_by_population[key]
