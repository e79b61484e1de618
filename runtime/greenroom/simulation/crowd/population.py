"""A [crowd] table compiled to arrays: everything about each agent that a tick leaves alone."""

import math
from dataclasses import dataclass

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import AnyArray, Bools, Complexes, Floats, Ints
from greenroom.content.psychology.vocabulary import NEUTRAL, NEUTRAL_INDEX, Vocabulary
from greenroom.content.scenes.crowds import Crowd, Group
from greenroom.content.scenes.furniture import Table
from greenroom.content.scenes.scene import Scene
from greenroom.mind import channels, masking
from greenroom.mind.masking import Masks
from greenroom.simulation.obstacle_map import CELL, ObstacleMap, obstacle_maps

BODY = 0.5  # metres between the centres of two who touch
FURNITURE_GAP = (BODY + CELL) / 2  # The same between a body and a furnished cell.
WALKS = ("wander", "commute", "stand")
_CAST_RADIUS = 0.5  # They need room to gesture.
_SPARE_PLACES = 1.3


@dataclass(frozen=True, slots=True)
class Population:
    """Everything about a crowd that a tick leaves alone: its area, its groups and each agent's settings."""

    table: Crowd
    count: int
    bounds: Floats  # (2, 2), the least and the greatest x and z, in metres
    ground: ObstacleMap | None  # None with no furniture in the way
    screens: ObstacleMap | None  # the part of it that nobody sees or hears through
    group_names: tuple[str, ...]  # The last is "", for the rest.
    group_bounds: Floats  # (groups, 2, 2), the same for each group
    walkable: Floats  # (groups, 2, 2), the part of those in which a whole body fits
    group: Ints  # (agents,), in rising order
    streams: Ints  # (agents,), by group and number in it, so that changing one group leaves the others alone
    home: Complexes  # (agents,), x + iz at the start, clear of the cast as they stood when this was compiled
    heading: Floats  # (agents,), radians at the start
    feels: Ints  # (agents,), the label at the start
    feels_intensity: Floats  # (agents,), 0..1
    masks: Masks
    weights: Floats  # (channels, agents), 0..1
    presence: Floats  # (agents,), a factor on what others take in from each
    walk: Ints  # (agents,), in WALKS
    pace: Floats  # (agents,), metres a second
    flees: Bools  # (agents,), whether fear makes each run
    transitions: Ints  # (emotions + 1, emotions + 1), from channels.transition_table
    families: tuple[str, ...]  # by label, with neutral last
    fearful: Bools  # (emotions + 1,), whether each label is a kind of fear


def obstacles(roots: Floats, table: Table | None) -> Floats:
    """(k, 3): the x, z and radius of each cast member, in order, and then of their table."""
    found = np.column_stack([roots[:, :2], np.full(len(roots), _CAST_RADIUS)])
    return np.vstack([found, [*table.centre, table.radius]]) if table else found


def compile_crowd(scene: Scene, vocabulary: Vocabulary, obstacles: Floats) -> Population:
    table = scene.crowd
    assert table
    groups = table.everyone()
    roots = randomness.streams(scene.seed, (f"crowd/{name}" for name in groups))
    drawn = [_draw(each, root, vocabulary) for root, each in zip(roots, groups.values(), strict=True)]
    columns = {key: np.concatenate([each[key] for each in drawn], -1) for key in drawn[0]}
    bounds = np.array([_bounds(each) for each in groups.values()])
    ground, screens = obstacle_maps(scene.scenery(), bounds[-1])
    home: Complexes = np.zeros(0, np.complex64)
    for root, each, box in zip(roots, groups.values(), bounds, strict=True):
        home = np.concatenate([home, _scatter(each.count, box, root, home, obstacles, ground)])
    mask_mode = columns.pop("mask_mode") * scene.models.masking
    families = tuple(map(vocabulary.family, vocabulary.names))
    return Population(
        table=table,
        count=table.count,
        bounds=bounds[-1],
        ground=ground,
        screens=screens,
        group_names=tuple(groups),
        group_bounds=bounds,
        walkable=_inset(bounds),
        group=np.repeat(np.arange(len(groups)), [each.count for each in groups.values()]),
        home=home,
        masks=Masks(mask_mode, columns.pop("mask_label"), columns.pop("mask_intensity")),
        transitions=channels.transition_table(vocabulary),
        families=families,
        fearful=np.array(families) == "fear",
        **columns,
    )


def _bounds(group: Group) -> Floats:
    return np.asarray(np.array(group.centre) + np.outer([-0.5, 0.5], np.array(group.area)))


def _inset(bounds: Floats) -> Floats:
    margin = np.minimum(BODY / 2, (bounds[:, 1] - bounds[:, 0]) / 4)
    return np.stack([bounds[:, 0] + margin, bounds[:, 1] - margin], 1)


def _draw(group: Group, root: Ints, vocabulary: Vocabulary) -> dict[str, AnyArray]:
    def within(span: tuple[float, float], purpose: str) -> Floats:
        return randomness.between(*span, streams, purpose).astype(np.float32)

    count, mask, streams = group.count, group.mask, randomness.spawn(root, group.count)
    emotions = group.emotions or {NEUTRAL: (0.0, 0.0)}
    chosen = (randomness.uniform(streams, "first emotion") * len(emotions)).astype(int)
    least, most = np.array(list(emotions.values()))[chosen].T
    facing = (-math.pi, math.pi) if group.facing is None else (math.radians(group.facing),) * 2
    return {
        "streams": streams,
        "heading": within(facing, "first heading"),
        "feels": np.array([vocabulary.index[each] for each in emotions])[chosen],
        "feels_intensity": least + (most - least) * within((0, 1), "first intensity"),
        "mask_mode": np.full(count, masking.MODES[mask.mode] if mask else masking.BARE, np.int8),
        "mask_label": np.full(count, vocabulary.index[mask.emotion] if mask else NEUTRAL_INDEX, np.int8),
        "mask_intensity": within(mask.intensity if mask else (0, 0), "mask"),
        "weights": np.stack([within(getattr(group.channels, name), name) for name in channels.CHANNELS]),
        "presence": np.full(count, group.presence, np.float32),
        "walk": np.full(count, WALKS.index(group.walk), np.int8),
        "pace": within(group.pace, "pace"),
        "flees": np.full(count, group.flees),
    }


def _open_share(bounds: Floats, ground: ObstacleMap | None) -> float:
    if ground is None:
        return 1.0
    x, z = np.linspace(bounds[0], bounds[1], 50).T
    return max(float((ground.clearance(x[:, None] + 1j * z) >= FURNITURE_GAP).mean()), 0.1)


def _scatter(
    count: int, bounds: Floats, root: Ints, placed: Complexes, obstacles: Floats, ground: ObstacleMap | None
) -> Complexes:
    """Free places on a shaken lattice, so that nobody overlaps while there is room.

    They come row by row, which keeps neighbours close in memory.
    """
    if not count:
        return np.zeros(0, np.complex64)
    size, others = bounds[1] - bounds[0], np.stack([placed.real, placed.imag], 1)
    others = others[((others > bounds[0] - BODY) & (others < bounds[1] + BODY)).all(1)]
    reach = obstacles[:, 2:] + BODY / 2
    obstacles = obstacles[((obstacles[:, :2] > bounds[0] - reach) & (obstacles[:, :2] < bounds[1] + reach)).all(1)]
    wanted = _SPARE_PLACES * (count + 2 * len(others) + 6 * len(obstacles)) / _open_share(bounds, ground)
    across = min(max(round(math.sqrt(wanted * size[0] / size[1])), 1), math.ceil(wanted))
    shape = np.array([across, math.ceil(wanted / across)])
    cells = np.arange(shape.prod())
    lots, side = randomness.spawn(root, len(cells)), size / shape
    room = np.where(side > BODY, side - BODY, side / 2)
    shake = np.stack([randomness.uniform(lots, "across"), randomness.uniform(lots, "along")], 1) - 0.5
    points = bounds[0] + (np.stack([cells % across, cells // across], 1) + 0.5) * side + shake * room
    reluctance = randomness.uniform(lots, "taken")
    for x, z, radius in obstacles.tolist():
        reluctance += 2 * (np.hypot(points[:, 0] - x, points[:, 1] - z) < radius + BODY / 2)
    if ground:
        reluctance += 4 * (ground.clearance(points @ (1, 1j)) < FURNITURE_GAP)
    if len(others):
        from scipy.spatial import KDTree

        reluctance += np.isfinite(KDTree(others).query(points, distance_upper_bound=BODY)[0])
    chosen = np.sort(np.argsort(reluctance, kind="stable")[:count])
    return np.asarray(points[chosen].astype(np.float32).view(np.complex64)[:, 0])
