"""Where speech bubbles go: near their speakers, clear of faces and of each other, and still once placed.

Everything is in pixels from the top left. A box is left, top, right, bottom.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Bools, Floats

Box = tuple[float, float, float, float]
Point = tuple[float, float]

# Costs are in gaps of distance from the ideal place.
_LESSER_SHAPE = 5.0
_MOVED = 14.0
_CROSSING = 40.0
_NOT_ABOVE = 150.0
_LEFT_OUT = 1000.0
_GRID = (41, 25)
_TAIL = 3.2  # gaps between a head and its bubble
_ALONG_TAIL = np.linspace(0.15, 0.85, 5)


@dataclass(frozen=True, slots=True)
class Request:
    """A speech bubble that needs a place on the screen."""

    key: object  # the same for as long as the same line is spoken
    anchor: Point  # the top of the speaker's head
    shapes: tuple[tuple[int, int], ...]  # the widths and heights that the bubble can take, best first


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a speech bubble was put, which of its shapes it took, and the point that its tail leads to."""

    box: Box
    shape: int
    anchor: Point


def place_bubbles(
    requests: Sequence[Request], obstacles: Sequence[Box], bounds: Box, gap: float, before: Mapping[object, Placement]
) -> dict[object, Placement]:
    """A bubble with no room in any shape is left out; earlier requests are served first.

    `before` is the last result. A bubble rides with its anchor until it touches something. New places keep `gap`
    clear all round, so a swaying head does not push a bubble about.
    """
    solid = np.array(obstacles, float).reshape(-1, 4)
    kept: dict[object, Placement] = {}
    for request in requests:
        if request.key in before and (riding := _ride(request, before[request.key], bounds)):
            others = np.array([*solid, *(each.box for each in kept.values())]).reshape(-1, 4)
            if not overlaps(np.array(riding.box), others).any():
                kept[request.key] = riding
    if len(kept) == len(requests):
        return kept

    # Either fit the newcomers around the rest, or start again with everyone at most so wide.
    plans = [_fill(requests, solid, bounds, gap, kept, 0)]
    if len(requests) > 1:
        for widest in range(max(len(request.shapes) for request in requests)):
            cost, plan = _fill(requests, solid, bounds, gap, {}, widest)
            plans.append((cost + _MOVED * sum(plan.get(key) != kept[key] for key in kept), plan))
        if len(requests) == 2:
            # One who has walked up to another may have brought a bubble into the only good place for theirs.
            cost, plan = _fill(requests[::-1], solid, bounds, gap, {}, 0)
            if len(plan) == 2:
                plans.append((cost + _MOVED * (1 + sum(plan[key] != kept[key] for key in kept)), plan))
    return min(plans, key=lambda plan: plan[0])[1]


def overlaps(boxes: Floats, others: Floats) -> Bools:
    """(..., others): whether each box shares any area with each of the others."""
    box = boxes[..., None, :]
    across = (box[..., 0] < others[:, 2]) & (others[:, 0] < box[..., 2])
    return np.asarray(across & (box[..., 1] < others[:, 3]) & (others[:, 1] < box[..., 3]))


def tail_root(boxes: Floats, anchor: Point, inset: float) -> Floats:
    """Where a tail leaves each box: the point nearest the anchor that is `inset` inside."""
    low, high = boxes[..., :2], boxes[..., 2:]
    margin = np.minimum(inset, (high - low) / 2)
    return np.asarray(np.clip(anchor, low + margin, high - margin))


def _ride(request: Request, earlier: Placement, bounds: Box) -> Placement | None:
    left, top, right, bottom = earlier.box
    if earlier.shape >= len(request.shapes):
        return None
    width, height = request.shapes[earlier.shape]
    if not np.allclose((width, height), (right - left, bottom - top)):  # It grows upward, and to both sides.
        left, top = (left + right - width) / 2, bottom - height
    left = min(max(left + (request.anchor[0] - earlier.anchor[0]), bounds[0]), bounds[2] - width)
    top = min(max(top + (request.anchor[1] - earlier.anchor[1]), bounds[1]), bounds[3] - height)
    if left < bounds[0] or top < bounds[1]:
        return None
    return Placement((left, top, left + width, top + height), earlier.shape, request.anchor)


def _fill(
    requests: Sequence[Request], solid: Floats, bounds: Box, gap: float, kept: Mapping[object, Placement], widest: int
) -> tuple[float, dict[object, Placement]]:
    plan, total = dict(kept), 0.0
    for request in requests:
        others = [each for key, each in plan.items() if key != request.key]
        taken = np.array([*solid, *(each.box for each in others)]).reshape(-1, 4)
        tails = np.array([_tails(np.array([each.box]), each.anchor, gap)[0] for each in others]).reshape(-1, 4)
        best = _LEFT_OUT
        for shape in [kept[request.key].shape] if request.key in kept else range(widest, len(request.shapes)):
            if best <= shape * _LESSER_SHAPE:
                break
            if request.key in kept:
                boxes = np.array([kept[request.key].box])
            else:
                boxes = _free_boxes(request.anchor, request.shapes[shape], taken, bounds, gap)
            if len(boxes):
                cost, box = _cheapest(boxes, request.anchor, taken, tails, gap)
                if request.key in kept or cost + shape * _LESSER_SHAPE < best:
                    best, plan[request.key] = cost + shape * _LESSER_SHAPE, Placement(box, shape, request.anchor)
        total += best
    return total, plan


def _free_boxes(anchor: Point, size: tuple[int, int], taken: Floats, bounds: Box, gap: float) -> Floats:
    ideal = anchor[0] - size[0] / 2, anchor[1] - _TAIL * gap - size[1]
    nearest = taken[np.argsort(np.abs(taken[:, 0] + taken[:, 2] - 2 * anchor[0]))[:10]]
    starts = []
    for axis in (0, 1):
        low, high = np.ceil(bounds[axis]), np.floor(bounds[axis + 2] - size[axis])
        if high < low:
            return np.empty((0, 4))
        beside = [*(nearest[:, axis] - gap - size[axis] - 1), *(nearest[:, axis + 2] + gap + 1)]
        starts.append(
            np.unique(np.clip(np.round([ideal[axis], *beside, *np.linspace(low, high, _GRID[axis])]), low, high))
        )
    # A box meets an obstacle if both its column and its row do, which one matrix product tells for the whole grid.
    columns, rows = (
        (start[:, None] - gap < taken[:, axis + 2]) & (taken[:, axis] < start[:, None] + size[axis] + gap)
        for axis, start in enumerate(starts)
    )
    column, row = np.nonzero(~(columns @ rows.T))
    corners = np.column_stack([starts[0][column], starts[1][row]])
    return np.hstack([corners, corners + size])


def _cheapest(boxes: Floats, anchor: Point, taken: Floats, tails: Floats, gap: float) -> tuple[float, Box]:
    off_centre = np.abs((boxes[:, 0] + boxes[:, 2]) / 2 - anchor[0])
    beyond = np.abs(tail_root(boxes, anchor, 3 * gap)[:, 0] - anchor[0])
    lower = boxes[:, 3] - (anchor[1] - _TAIL * gap)
    cost = (0.2 * off_centre + beyond + np.where(lower > 0, 1.5, 0.7) * np.abs(lower)) / gap
    cost += _NOT_ABOVE * (boxes[:, 3] > anchor[1])
    shortlist = np.argsort(cost, kind="stable")[:150]
    boxes, cost = boxes[shortlist], cost[shortlist]
    own_head = overlaps(np.array([*anchor, *anchor]) + np.array([-1, -1, 1, 1]) * gap, taken)
    crossed = overlaps(_tails(boxes, anchor, gap), taken[~own_head]).any(axis=1).sum(axis=1)
    cost = np.minimum(cost + _CROSSING * (crossed + overlaps(boxes, tails).any(axis=1)), _LEFT_OUT / 2)
    best = int(np.argmin(cost))
    left, top, right, bottom = boxes[best].tolist()
    return float(cost[best]), (left, top, right, bottom)


def _tails(boxes: Floats, anchor: Point, gap: float) -> Floats:
    """(boxes, samples, 4): small boxes along each tail."""
    roots = tail_root(boxes, anchor, 2 * gap)[:, None]
    points = roots + (np.array(anchor) - roots) * _ALONG_TAIL[:, None]
    return np.concatenate([points - gap / 2, points + gap / 2], axis=-1)
