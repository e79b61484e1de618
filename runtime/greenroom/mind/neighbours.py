"""Finding who is near whom. Each has a limited number of neighbours, so a dense crowd costs no more for each person."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from greenroom.base import randomness, recycling
from greenroom.base.arrays import Bools1, Floats1, Floats2, Indices1, Points1
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.base.compiling.threads import in_parallel
from greenroom.mind import kd_tree
from greenroom.mind.kd_tree import AFTER, CHILD, FIRST, NO_NODE, STOP, TOO_MANY, Tree

_APART = 1e-7  # metres. Nudges break ties, and a tree of equal points would be searched one by one.
_MOST_SHARING, _MOST_CANDIDATES = 32, 384  # people to one search of the tree, and whom it may find
_WIDER, _HALVINGS = 1.25, 64  # A search for one person begins this far beyond the last reach, with this many tries.
_DENSE = 1.1  # A crowd is dense if the mean number within the radius is over this many times the most that count.
_SLOTS, _SCATTER = 8, 2654435761  # The size for each person, and the multiplier, of a hash table of squares.
_AFTER_THE_LED = 1e9  # More than any rank or squared distance.
_WORD = 64
_BITS = 1 << np.arange(_WORD)
_FRACTION_BITS, _EXPONENT_MASK, _EXPONENT_BIAS = 52, 0x7FF, 1023  # of a 64-bit float
_LEAST_ROWS = 8192
_SMALLEST_SQUARE = 1e-3  # metres


class Neighbours(NamedTuple):
    """Each person's neighbours, as entries that lie together.

    One of every pair leads it. Users take the pairs that a person leads and then the rest, each in the order given.
    That order decides how sums are rounded and whose word is last, so traces depend on it. The lower number leads,
    and entries are in the tree's order. In a dense crowd, though, whoever alone counts the other leads, led pairs are
    in order of distance, and the rest in order of number.
    """

    starts: Indices1  # (n + 1,), where each person's entries begin
    person: Indices1  # (entries,), whose entry it is
    other: Indices1  # (entries,), their neighbour
    leads: Bools1  # (entries,)
    reach: Floats1  # (n,), metres within which each counts everyone


class _Found(NamedTuple):
    """Each person's nearest, in the tree's order."""

    people: Indices1  # with gaps between the branches
    begins: Indices1  # (n,), where each one's part of `people` begins
    counts: Indices1  # (n,)
    ranks: Indices1  # (n,), each one's own
    reach: Floats1  # (n,)


class _Candidates(NamedTuple):
    """Those who may be near the people of a small node."""

    people: Indices1
    x: Floats1
    z: Floats1
    close: Indices1  # the places in this list of those who are within one person's radius
    least: Floats1  # the least of their squared distances, in order


def nearest(places: Points1, radius: float, most: int, *, both_ways: bool = False) -> Neighbours:
    """The `most` nearest within the radius. With `both_ways`, also everyone who has the person among their own."""
    count = len(places)
    points, heads = recycling.empty((2, count), float), recycling.empty(_SLOTS * count + 1, np.uint32)
    heads.fill(0)
    dense = _survey(places, _nudges(count), max(radius, _SMALLEST_SQUARE), points, heads) > _DENSE * most
    tree, branches = kd_tree.build(points)
    people, columns = recycling.empty(count * (most + 1), np.uint32), recycling.empty((3, count), np.uint32)
    found = _Found(people, columns[0], columns[1], columns[2], recycling.empty(count, float))

    def find(first: int, stop: int) -> None:
        (people, close), (x, z, least) = np.empty((2, _MOST_CANDIDATES), np.uint32), np.zeros((3, _MOST_CANDIDATES))
        for branch in branches[first:stop].tolist():
            _find(tree, branch, radius, most, found, _Candidates(people, x, z, close, least))

    in_parallel(find, len(branches), 1)

    counts, starts = found.counts, np.zeros(count + 1, np.uint32)
    if one_sided := both_ways and found.reach.min() < radius:
        counts = counts.copy()
        _add_one_sided(points, found, counts, counts[:0])
    np.cumsum(counts, out=starts[1:])
    person, other = recycling.empty((2, int(starts[-1])), np.uint32)
    listed = Neighbours(starts, person, other, recycling.empty(len(other), bool), found.reach)
    if one_sided:
        _add_one_sided(points, found, starts[:-1] + found.counts, other)
    longest = int(counts.max())

    def arrange(first: int, stop: int) -> None:
        _arrange(first, stop, points, found, dense, listed, np.empty(longest))

    in_parallel(arrange, count, _LEAST_ROWS)
    return listed


@lru_cache(maxsize=2)
def _nudges(count: int) -> Floats2:
    return _APART * randomness.uniform(randomness.spawn(np.zeros(1, np.uint64), 2 * count), "nudge").reshape(count, 2)


@kernel_for(CROWDS)
def _survey(places: Points1, nudges: Floats2, radius: float, points: Floats2, heads: Indices1) -> float:
    """Fills the points. Returns about how many others are within `radius` of someone, from squares of that side."""
    pairs = 0
    for who in range(len(places)):
        x = points[0, who] = places[who].real + nudges[who, 0]
        z = points[1, who] = places[who].imag + nudges[who, 1]
        slot = np.uint64((math.floor(x / radius) * _SCATTER + math.floor(z / radius)) % len(heads))
        pairs += heads[slot]
        heads[slot] += 1
    return math.pi * 2 * pairs / len(places)


@kernel_for(CROWDS)
def _find(tree: Tree, branch: int, radius: float, most: int, found: _Found, candidates: _Candidates) -> None:
    """The people of a small node share one search of the tree. If that finds too many, each has a search of their own.

    Such a search looks for a circle that holds the person, their nearest and one more, and is not too full to list.
    """
    points, order, nodes, boxes = tree
    people, xs, zs, close, least = candidates
    node, free, reach = branch, np.int64(nodes[branch, FIRST]) * (most + 1), radius
    while True:
        while nodes[node, CHILD] != NO_NODE and nodes[node, STOP] - nodes[node, FIRST] > _MOST_SHARING:
            node = nodes[node, CHILD]
        box = boxes[node, 0], boxes[node, 1], boxes[node, 2], boxes[node, 3]
        count = kd_tree.gather(tree, box, radius, people)
        shared = count != TOO_MANY
        for rank in range(nodes[node, FIRST], nodes[node, STOP]):
            who, x, z = order[rank], points[0, rank], points[1, rank]
            guess, too_small, too_large = _WIDER * reach, 0.0, math.inf
            for _ in range(0 if shared else _HALVINGS):
                guess = guess if guess < radius else radius
                count = kd_tree.gather(tree, (x, z, x, z), guess, people)
                if count == TOO_MANY:
                    too_large = guess
                elif count < most + 2 and guess < radius:
                    too_small = guess
                else:
                    break
                guess = (too_small + too_large) / 2 if too_large < math.inf else 2 * guess + _APART
            if not shared or rank == nodes[node, FIRST]:
                for at in range(count):  # From ranks to people.
                    xs[at], zs[at], people[at] = points[0, people[at]], points[1, people[at]], order[people[at]]
            within = _within(xs, zs, count, x, z, radius, close)
            begin, reach = free, radius
            if within > most + 1:
                reach = _keep_nearest(xs, zs, x, z, close, within, most, least)
                within = most + 1
            for at in range(within):
                found.people[np.uint64(free)] = people[close[at]]
                free += (people[close[at]] != who) & (free - begin < most)
            found.begins[who], found.counts[who], found.ranks[who], found.reach[who] = begin, free - begin, rank, reach
        node = nodes[node, AFTER]
        if node == nodes[branch, AFTER]:
            return


@compiled
def _within(xs: Floats1, zs: Floats1, count: int, x: float, z: float, radius: float, close: Indices1) -> int:
    """Lists those within a circle, and returns their number. A word's bits let the processor test many at once."""
    listed = 0
    for first in range(0, count, _WORD):
        word = 0
        for bit in range(_WORD if count - first > _WORD // 2 else _WORD // 2):
            at = np.uint64(first + bit)
            inside = (xs[at] - x) * (xs[at] - x) + (zs[at] - z) * (zs[at] - z) <= radius * radius
            word |= _BITS[bit] * inside
        if count - first < _WORD:
            word &= ~(-1 << (count - first))
        while word:
            lowest = word & -word  # Its number is its exponent as a float.
            exponent = np.float64(lowest).view(np.int64) >> _FRACTION_BITS & _EXPONENT_MASK
            close[np.uint64(listed)] = first + exponent - _EXPONENT_BIAS
            word, listed = word ^ lowest, listed + 1
    return listed


@compiled
def _keep_nearest(
    xs: Floats1, zs: Floats1, x: float, z: float, close: Indices1, count: int, most: int, least: Floats1
) -> float:
    """Cuts `close` to the person and their nearest. Returns the reach: halfway from the last of those to the next."""
    for each in range(count):
        square = (xs[close[each]] - x) * (xs[close[each]] - x) + (zs[close[each]] - z) * (zs[close[each]] - z)
        for at in range(most + 2):  # An insertion into a sorted list, with no branch.
            held = least[at] if at < each else math.inf
            least[at] = square if square < held else held
            square = held if held > square else square
    kept = np.uint64(0)
    for each in range(count):
        close[kept] = near = close[each]
        kept += np.uint64((xs[near] - x) * (xs[near] - x) + (zs[near] - z) * (zs[near] - z) <= least[most])
    return (math.sqrt(least[most]) + math.sqrt(least[most + 1])) / 2


@compiled
def _square(points: Floats2, first: np.uint32, second: np.uint32) -> float:
    """The squared distance between two ranks."""
    x, z = points[0, second] - points[0, first], points[1, second] - points[1, first]
    return float(x * x + z * z)


@kernel_for(CROWDS)
def _add_one_sided(points: Floats2, found: _Found, ends: Indices1, others: Indices1) -> None:
    """Adds each person to the entries of those who do not count them in return. With no `others`, it only counts."""
    for who in range(len(ends)):
        for at in range(found.counts[who]):
            other = found.people[found.begins[who] + at]
            if _square(points, found.ranks[who], found.ranks[other]) > found.reach[other] * found.reach[other]:
                if len(others):
                    others[ends[other]] = who
                ends[other] += 1


@kernel_for(CROWDS)
def _arrange(
    first: int, stop: int, points: Floats2, found: _Found, dense: bool, listed: Neighbours, keys: Floats1
) -> None:
    """Copies a range of people's nearest into their entries, and sorts those that are not yet in order."""
    starts, person, others, leads, reach = listed
    for who in range(np.uint32(first), np.uint32(stop)):
        start, begin, own = starts[who], found.begins[who], found.counts[who]
        if not dense and starts[who + 1] - start == own:
            for at in range(own):
                other = others[start + at] = found.people[begin + at]
                person[start + at], leads[start + at] = who, other > who
            continue
        for each in range(starts[who + 1] - start):
            other = found.people[begin + each] if each < own else others[start + each]
            key = found.ranks[other] + _AFTER_THE_LED * (other < who)
            if dense:
                square = _square(points, found.ranks[who], found.ranks[other])
                led = each < own and (other > who or square > reach[other] * reach[other])
                key = square if led else _AFTER_THE_LED + other
            place = np.int64(each)
            while place and keys[place - 1] > key:
                keys[place], others[start + place] = keys[place - 1], others[start + place - 1]
                place -= 1
            keys[place], others[start + place] = key, other
        for each in range(starts[who + 1] - start):
            person[start + each], leads[start + each] = who, keys[each] < _AFTER_THE_LED
