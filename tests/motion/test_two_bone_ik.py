import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.motion.body.two_bone_ik import HARD, NO_POLE, Limb, Reach, solve
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v

UPPER, LOWER = 0.4, 0.3
LEG = Limb((0.0, -UPPER, 0.0), (0.0, -LOWER, 0.0), v.X)
ANY = Reach(UPPER - LOWER + 0.01, HARD, UPPER + LOWER - 0.001, HARD)
downward = st.tuples(st.floats(-1, 1), st.floats(-1, -0.2), st.floats(-1, 1)).map(v.unit)


def joints(solution):
    middle = np.array(r.rotate(solution.upper, LEG.upper))
    return middle, middle + r.rotate(solution.lower, LEG.lower)


@given(downward, st.floats(0.15, 0.69), st.sampled_from([v.X, v.Z, (-1.0, 0.0, 0.0)]))
def test_a_target_in_reach_is_met_with_the_middle_joint_toward_the_pole(way, distance, pole):
    target = v.scale(way, distance)
    solution = solve(LEG, target, pole, 1.0, ANY)
    middle, end = joints(solution)
    assert solution.reached
    assert np.allclose([end, solution.end], target)
    across = [np.array(each) - np.dot(each, way) * np.array(way) for each in (middle, pole)]
    assert np.allclose(*(each / np.linalg.norm(each) for each in across), atol=1e-6)


@given(downward, st.sampled_from([0.02, 0.8, 50.0]))
def test_a_target_out_of_reach_is_approached_along_its_line_and_reported(way, distance):
    solution = solve(LEG, v.scale(way, distance), v.Z, 1.0, ANY)
    assert not solution.reached
    assert np.allclose(joints(solution)[1], v.scale(way, np.clip(distance, ANY.nearest, ANY.farthest)))


def test_a_weight_takes_the_end_that_share_of_the_way():
    start, target = np.add(LEG.upper, LEG.lower), (0.2, -0.3, 0.2)
    assert np.allclose(solve(LEG, target, v.Z, 0.0, ANY)[:2], r.IDENTITY, atol=1e-6)
    half = solve(LEG, target, v.Z, 0.5, ANY)
    assert np.allclose(joints(half)[1], (start + target) / 2)
    assert not half.reached


@pytest.mark.parametrize("pole", [NO_POLE, v.DOWN])
def test_with_no_useful_pole_the_limb_folds_in_its_own_plane(pole):
    middle, end = joints(solve(LEG, (0.0, -0.5, 0.0), pole, 1.0, ANY))
    assert np.allclose([middle[0], *end], [0, 0, -0.5, 0])
