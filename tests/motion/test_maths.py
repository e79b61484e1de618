"""The arithmetic of compiled code, against SciPy's and NumPy's."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from greenroom.motion.maths import ramps
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v

triples = st.tuples(*[st.floats(-3, 3)] * 3)
turns = triples.map(Rotation.from_rotvec)


def ours(turn):
    return tuple(turn.as_quat().tolist())


def same(found, expected):
    return (Rotation.from_quat(found) * expected.inv()).magnitude() < 1e-6


@given(turns, turns, triples)
def test_rotations_compose_invert_and_turn_vectors(a, b, vector):
    assert same(r.multiply(ours(a), ours(b)), a * b)
    assert same(r.inverse(ours(a)), a.inv())
    assert np.allclose(r.rotate(ours(a), vector), a.apply(vector))


@given(triples)
def test_angles_roll_first_and_yaw_last(angles):
    pitch, yaw, roll = angles
    assert same(r.from_angles(*angles), Rotation.from_euler("zxy", [roll, pitch, yaw]))


@given(turns, turns)
def test_a_blend_is_halfway_by_the_short_way(a, b):
    assume((a * b.inv()).magnitude() < 3)
    assert same(r.blend(ours(a), ours(b), 0.5), Slerp([0, 1], Rotation.concatenate([a, b]))(0.5))


@given(turns, turns)
def test_the_turn_between_directions_takes_one_to_the_other(a, b):
    start, end = a.apply(v.Z), b.apply(v.Z)
    assume(start @ end > -0.99)
    assert np.allclose(r.rotate(r.between(start, end), start), end)
    assert np.allclose(v.cross(start, end), np.cross(start, end))


@given(st.floats(-20, 20))
def test_tables_and_wrapped_angles(value):
    inputs, outputs = np.array([-4.0, 0, 1, 9]), np.array([2.0, -1, 5, 3])
    assert np.isclose(ramps.look_up(value, inputs, outputs), np.interp(value, inputs, outputs))
    assert np.isclose(ramps.read_between(outputs[:, None], value, 0), np.interp(value, np.arange(4), outputs))
    assert np.isclose(np.exp(1j * ramps.wrap(value)), np.exp(1j * value))
    assert abs(ramps.wrap(value)) <= np.pi
