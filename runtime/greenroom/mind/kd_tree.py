"""A k-d tree of places on the floor, split by the sliding midpoint rule (Maneewongvatana and Mount 1999)."""

from typing import NamedTuple

import numpy as np

from greenroom.base import recycling
from greenroom.base.arrays import Floats1, Floats2, Indices1, Indices2, Ints1
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.base.compiling.threads import in_parallel

FIRST, STOP, CHILD, AFTER = range(4)  # The columns of `Tree.nodes`.
NO_NODE = 0  # This is the root, which is no node's child and comes after none.
TOO_MANY = -1
_LEAF_SIZE = 24
_BRANCHES, _SMALLEST_BRANCH = 6, 8192  # A large tree is cut into at least this many branches, for threads to share.


class Tree(NamedTuple):
    """Points, reordered so that those of each node lie together. A point's index in that order is its rank."""

    points: Floats2  # (2, n), x and z by rank
    order: Indices1  # (n,), who has each rank
    # Each node's range of ranks, the first of its two children, and the node that follows all its descendants.
    nodes: Indices2  # (nodes, 4), with gaps between the branches
    boxes: Floats2  # (nodes, 4), the least x and z of each node, and then the greatest


def build(points: Floats2) -> tuple[Tree, Ints1]:
    """Reorders the points (2, n). Also gives the branches: nodes that cover them all, for threads to share out."""
    count = points.shape[1]
    nodes, boxes = (recycling.empty((4 * count + 1, 4), kind) for kind in (np.uint32, float))
    nodes[0], boxes[0, :2], boxes[0, 2:] = (0, count, NO_NODE, NO_NODE), points.min(1), points.max(1)
    tree, spare = Tree(points, np.arange(count, dtype=np.uint32), nodes, boxes), recycling.empty(count, np.uint32)
    trunk = _grow(tree, 0, 1, max(count // _BRANCHES, _SMALLEST_BRANCH), spare)
    branches = np.flatnonzero(nodes[:trunk, CHILD] == NO_NODE)

    def grow(first: int, stop: int) -> None:
        for branch in branches[first:stop].tolist():  # A branch has under twice as many nodes as points.
            _grow(tree, branch, trunk + 2 * int(nodes[branch, FIRST]), _LEAF_SIZE, spare)

    in_parallel(grow, len(branches), 1)
    return tree, branches


@kernel_for(CROWDS)
def _grow(tree: Tree, node: int, free: int, largest: int, strays: Indices1) -> int:
    """Splits a node until no part has more than `largest`. New nodes begin at `free`, and the next free is returned."""
    points, order, nodes, boxes = tree
    last = nodes[node, AFTER]
    while True:
        first, stop = nodes[node, FIRST], nodes[node, STOP]
        if stop - first > largest:
            axis = 1 if boxes[node, 3] - boxes[node, 1] > boxes[node, 2] - boxes[node, 0] else 0
            split, middle = _split(points[axis], first, stop, (boxes[node, 2 + axis] + boxes[node, axis]) / 2)
            if first < middle < stop:
                # Hoare's exchanges are listed before they are made, so that no branch depends on a value.
                lows, highs = np.uint64(first), np.uint64(middle)
                for rank in range(lows, highs):
                    strays[lows] = rank
                    lows += np.uint64(points[axis, rank] >= split)
                for rank in range(highs, np.uint64(stop)):
                    strays[highs] = rank
                    highs += np.uint64(points[axis, rank] < split)
                for each in range(np.uint64(first), lows):
                    highs -= np.uint64(1)
                    low, high = strays[each], strays[highs]
                    points[0, low], points[0, high] = points[0, high], points[0, low]
                    points[1, low], points[1, high] = points[1, high], points[1, low]
                    order[low], order[high] = order[high], order[low]

                for column in range(4):
                    nodes[free, column] = nodes[free + 1, column] = nodes[node, column]
                    boxes[free, column] = boxes[free + 1, column] = boxes[node, column]
                nodes[free, STOP] = nodes[free + 1, FIRST] = middle
                boxes[free, 2 + axis] = boxes[free + 1, axis] = split
                nodes[node, CHILD], nodes[free, AFTER] = free, free + 1
                node, free = free, free + 2
                continue
        node = nodes[node, AFTER]
        if node == last:
            return free


@compiled
def _split(values: Floats1, first: np.uint32, stop: np.uint32, split: float) -> tuple[float, np.uint32]:
    """Slides the split until it has values on both sides. Gives it with the rank at which the upper part will begin."""
    slid = False
    while True:
        middle = np.int64(first)
        for rank in range(first, stop):
            middle += values[rank] < split
        if slid or first < middle < stop:
            return split, np.uint32(middle)
        split, slid = values[first], True
        for rank in range(first, stop):
            if (values[rank] > split) == (middle == stop):
                split = values[rank]
        if middle == first:
            split = np.nextafter(split, np.inf)


@compiled
def gather(tree: Tree, box: tuple[float, float, float, float], margin: float, ranks: Indices1) -> int:
    """Lists the points within `margin` of a box in rising order. Returns their number, or TOO_MANY for `ranks`."""
    points, _, nodes, boxes = tree
    middle_x, half_x = (box[0] + box[2]) / 2, (box[2] - box[0]) / 2
    middle_z, half_z = (box[1] + box[3]) / 2, (box[3] - box[1]) / 2
    left, back, right, front = box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
    node, count = np.uint32(0), 0
    while True:
        apart_x = max(boxes[node, 0] - right, left - boxes[node, 2])
        if max(apart_x, max(boxes[node, 1] - front, back - boxes[node, 3])) <= 0:
            if nodes[node, CHILD] != NO_NODE:
                node = nodes[node, CHILD]
                continue
            if count + nodes[node, STOP] - nodes[node, FIRST] > len(ranks):
                return TOO_MANY
            for rank in range(np.uint64(nodes[node, FIRST]), np.uint64(nodes[node, STOP])):
                x, z = abs(points[0, rank] - middle_x) - half_x, abs(points[1, rank] - middle_z) - half_z
                x, z = x + abs(x), z + abs(z)  # Twice the way out of the box, with no branch.
                ranks[np.uint64(count)] = rank
                count += x * x + z * z <= 4 * margin * margin
        node = nodes[node, AFTER]
        if node == NO_NODE:
            return count
