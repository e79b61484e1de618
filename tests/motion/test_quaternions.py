import numpy as np

from greenroom.motion.body import quaternions as q


def test_a_quarter_turn_about_y_takes_forward_to_left():
    assert np.allclose(q.rotate(q.about(q.Y, np.pi / 2), q.Z), q.X)


def test_a_product_applies_its_right_factor_first():
    a, b = q.unit(np.random.default_rng(1).normal(size=(2, 50, 4)))
    assert np.allclose(q.rotate(q.multiply(a, b), q.Z), q.rotate(a, q.rotate(b, q.Z)))


def test_between_takes_one_direction_to_the_other():
    start, end = q.unit(np.random.default_rng(2).normal(size=(2, 50, 3)))
    assert np.allclose(q.rotate(q.between(start, end), start), end)


def test_a_blend_goes_the_short_way_whatever_the_sign():
    halfway = q.blend(q.IDENTITY, -q.about(q.X, 1.0), 0.5)
    assert q.angle_between(halfway, q.about(q.X, 0.5)) < 1e-6
