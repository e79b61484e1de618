import numpy as np
import pytest

from greenroom.mind import kd_tree, neighbours


def scattered(count, side, knot=0):
    """The first `knot` of them lie within a centimetre."""
    places = np.random.default_rng(count).random((count, 2)) @ (1, 1j) * side
    places[:knot] *= 0.01 / side
    return places.astype(np.complex64)


def plain_order(points, members, low, high):
    """The sliding midpoint rule, with Hoare's partition."""
    if len(members) <= 24:
        return members
    axis = int(np.argmax(high - low))
    values = points[axis]
    split = np.clip((low + high)[axis] / 2, np.nextafter(values[members].min(), np.inf), values[members].max())
    left, right = 0, len(members) - 1
    while left <= right:
        if values[members[left]] < split:
            left += 1
        elif values[members[right]] >= split:
            right -= 1
        else:
            members[left], members[right] = members[right], members[left]
    cut = np.arange(2) == axis
    lower = plain_order(points, members[:left], low, np.where(cut, split, high))
    return lower + plain_order(points, members[left:], np.where(cut, split, low), high)


def test_the_tree_s_order_is_that_of_a_plain_one():
    points = np.random.default_rng(1).random((2, 900)) ** 6
    expected = plain_order(points, list(range(900)), points.min(1), points.max(1))
    tree, _ = kd_tree.build(points.copy())
    assert tree.order.tolist() == expected
    assert (tree.points == points[:, expected]).all()


@pytest.mark.parametrize("both_ways", [False, True])
@pytest.mark.parametrize(
    ("count", "side", "knot"),
    [(1, 1, 0), (400, 45, 0), (400, 12, 0), (900, 30, 600)],
    ids=["alone", "sparse", "dense", "knot"],
)
def test_neighbours_are_those_that_comparing_every_pair_gives(count, side, knot, both_ways):
    places, most = scattered(count, side, knot), 8
    nudged = places + neighbours._nudges(count) @ (1, 1j)
    distance = np.abs(nudged[:, None] - nudged) + np.diag(np.full(count, np.inf))
    counts = (distance <= 3) & (distance.argsort(1).argsort(1) < most)
    near = neighbours.nearest(places, 3.0, most, both_ways=both_ways)
    listed, leads = np.zeros((2, count, count), int)
    np.add.at(listed, (near.person, near.other), 1)
    assert (listed == counts | (counts.T & both_ways)).all()
    assert (near.person == np.repeat(np.arange(count), np.diff(near.starts))).all()
    assert ((distance <= near.reach[:, None]) == counts).all()
    if both_ways:
        leads[near.person, near.other] = near.leads
        assert (leads + leads.T == listed).all()
