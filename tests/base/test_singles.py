import numpy as np
import pytest

from greenroom.base import singles

POINTS = np.append(np.random.default_rng(1).normal(size=(500, 2)) @ (1, 1j), [0, 1, -1, 1j, -1j]).astype(np.complex64)


def test_lengths_and_products_are_those_of_complex_numbers():
    by = np.complex64(0.6 - 0.8j)
    assert [singles.length(each) for each in POINTS] == pytest.approx(np.abs(POINTS), abs=1e-6)
    assert [singles.turned(each, by) for each in POINTS] == pytest.approx(POINTS * by, abs=1e-6)
    assert [singles.dot(each, by) for each in POINTS] == pytest.approx((POINTS * by.conjugate()).real, abs=1e-6)


def test_a_rough_bearing_is_within_a_millionth_of_a_radian():
    found = np.array([singles.rough_bearing(each.real, each.imag) for each in POINTS])
    assert np.abs(np.exp(1j * found) - np.exp(1j * np.arctan2(POINTS.real, POINTS.imag))).max() < 1e-6
