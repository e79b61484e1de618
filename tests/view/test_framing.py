import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.content.appearance.looks import Look
from greenroom.stage.cameras.shots import Orbit
from greenroom.stage.cameras.tableau import tableau
from greenroom.stage.frames.frame import Figure

ARC = [(-1.7, 0.6), (-0.9, -0.3), (0, -0.6), (0.9, -0.3), (1.7, 0.6)]
sizes = st.tuples(st.integers(100, 4000), st.integers(100, 4000))


def cast(places, height=1.6):
    return [
        Figure("x", Look(height=height), place, 0, None, None, ("neutral", 0), "neutral", (0, 0, 0)) for place in places
    ]


def feet_and_heads(places, size, height=1.6):
    camera = Orbit().camera(tableau(cast(places, height), size))
    pixels, scale = camera.project(np.array([[(x, y, z) for x, z in places] for y in (0, height)]), size)
    assert (scale > 0).all()
    return pixels / size


@given(
    st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), min_size=1, max_size=20),
    st.sampled_from([1, 10, 1000]),
    st.floats(1.2, 2.2),
    sizes,
)
def test_everyone_is_in_the_picture_with_room_above_for_bubbles(places, spread, height, size):
    seen = feet_and_heads([(x * spread, z * spread) for x, z in places], size, height)
    assert ((seen > 0) & (seen < 1)).all()
    assert seen[1, :, 1].min() > 0.23


def test_five_fill_a_wide_picture():
    feet, heads = feet_and_heads(ARC, (1280, 720))
    assert np.ptp(feet[:, 0]) > 0.65
    assert (feet[:, 1] - heads[:, 1]).min() > 0.45


def test_an_empty_stage_has_a_camera():
    assert np.isfinite(Orbit().camera(tableau([], (640, 360))).view_projection((640, 360))).all()


@pytest.mark.parametrize("direction", [-1, 1])
def test_orbit_and_zoom_stop_short_of_the_floor_the_pole_and_the_cast(direction):
    shot, orbit = tableau(cast(ARC), (1280, 720)), Orbit()
    for _ in range(200):
        orbit.turn(shot, 7, 4 * direction)
        orbit.approach(shot, 1.2**direction)
    camera = orbit.camera(shot)
    assert camera.eye[1] > 0.5
    assert 1.1 < np.linalg.norm(np.subtract(camera.eye, camera.target)) < 40
    assert np.allclose(camera.axes() @ camera.axes().T, np.eye(3))


def test_a_reset_turns_back_the_short_way_and_arrives_exactly():
    orbit = Orbit(yaw=350).blend(Orbit(), 0.5)
    assert orbit.yaw == 355
    for _ in range(30):
        orbit = orbit.blend(Orbit(), 0.5)
    assert orbit == Orbit()
