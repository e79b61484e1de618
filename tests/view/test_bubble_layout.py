from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.view.overlay.bubble_layout import Request, place_bubbles

BOUNDS = (9, 9, 1271, 711)
SHAPES = ((510, 115), (330, 141), (242, 141), (182, 141), (182, 89))
GAP = 9


def touch(a, b):
    return min(a[2], b[2]) - max(a[0], b[0]) > 1e-6 and min(a[3], b[3]) - max(a[1], b[1]) > 1e-6


def face(x, y, radius=45):
    return x - radius, y, x + radius, y + 2 * radius


def arc(sway=(0, 0)):
    tops = [(170, 215), (415, 235), (640, 240), (865, 235), (1110, 190)]
    return [Request(n, top, SHAPES) for n, top in enumerate(tops)], [face(x + sway[0], y + sway[1]) for x, y in tops]


heads = st.tuples(st.floats(-50, 1330), st.floats(-50, 770), st.floats(3, 200), st.booleans())
shapes = st.lists(st.tuples(st.integers(30, 1400), st.integers(30, 300)), min_size=1, max_size=3).map(tuple)


@given(st.lists(st.lists(heads, max_size=8), min_size=1, max_size=3), shapes)
def test_bubbles_stay_on_screen_and_cover_no_face_or_other_bubble(moments, sizes):
    placed = {}
    for cast in moments:
        faces = [face(x, y, radius) for x, y, radius, _ in cast]
        requests = [Request(n, (x, y), sizes) for n, (x, y, _, speaks) in enumerate(cast) if speaks]
        placed = place_bubbles(requests, faces, BOUNDS, GAP, placed)
        assert set(placed) <= {request.key for request in requests}
        for each in placed.values():
            left, top, right, bottom = each.box
            assert np.allclose((right - left, bottom - top), sizes[each.shape])
            assert min(left - BOUNDS[0], top - BOUNDS[1], BOUNDS[2] - right, BOUNDS[3] - bottom) >= -1e-6
            assert not any(touch(each.box, other) for other in faces)
        assert not any(touch(a.box, b.box) for a, b in combinations(placed.values(), 2))


@pytest.mark.slow
@given(st.permutations(range(5)))
def test_five_who_start_speaking_in_any_order_each_get_a_bubble_above_their_own_head(order):
    requests, faces = arc()
    placed = {}
    for count in range(1, 6):
        placed = place_bubbles([requests[n] for n in order[:count]], faces, BOUNDS, GAP, placed)
        assert len(placed) == count
    for request in requests:
        left, _, right, bottom = placed[request.key].box
        assert left - 60 < request.anchor[0] < right + 60
        assert bottom < request.anchor[1]


def test_a_lone_bubble_is_centred_above_its_speaker_in_its_widest_shape():
    requests, faces = arc()
    placement = place_bubbles([requests[2]], faces, BOUNDS, GAP, {})[2]
    assert placement.shape == 0
    assert (placement.box[0] + placement.box[2]) / 2 == 640
    assert 200 < placement.box[3] < 240


def test_swaying_heads_do_not_move_bubbles():
    placed = first = place_bubbles(*arc(), BOUNDS, GAP, {})
    for sway in np.random.default_rng(1).uniform(-GAP, GAP, (50, 2)):
        placed = place_bubbles(*arc(sway), BOUNDS, GAP, placed)
        assert placed == first


def test_a_bubble_rides_with_its_speaker_when_the_camera_moves():
    before = place_bubbles([Request(0, (600, 300), SHAPES)], [face(600, 300)], BOUNDS, GAP, {})
    after = place_bubbles([Request(0, (630, 310), SHAPES)], [face(630, 310)], BOUNDS, GAP, before)
    assert np.allclose(np.subtract(after[0].box, before[0].box), (30, 10, 30, 10))


def test_a_head_at_the_top_of_the_picture_gets_its_bubble_beside_or_below_it():
    placed = place_bubbles([Request(0, (640, 5), SHAPES)], [face(640, 5, 150)], BOUNDS, GAP, {})
    assert not touch(placed[0].box, face(640, 5, 150))
