"""The camera in a character's place."""

from dataclasses import replace
from math import dist

import numpy as np
import pytest

from greenroom.content.scenes.scenarios import load_scenario
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.cameras.viewpoint import seen_by
from greenroom.stage.performance import Performance

SIZE = 1600, 900


@pytest.fixture(scope="module")
def frame():
    return Performance.of(load_scenario("school_bullying").scene).frame()


def standing(frame, **places):
    figures = (replace(each, place=places.get(each.name, (9, 9)), passing=None) for each in frame.figures)
    return replace(frame, figures=tuple(figures))


def across_the_picture(camera, x, z):
    (pixel, _), scale = camera.project(np.array([x, 1.4, z]), SIZE)
    assert scale > 0
    return pixel / SIZE[0]


def test_it_stands_in_their_place_and_faces_whom_they_watch(frame):
    seen = seen_by(standing(frame, Lisa=(1, 0), Mayid=(-2, 1)), "Lisa", "Mayid")
    camera = ShotChooser().shot(seen, SIZE).camera()
    assert dist(camera.eye[::2], (1, 0)) < 0.4
    assert across_the_picture(camera, -2, 1) == pytest.approx(0.5, abs=0.01)
    assert seen.pose.characters == tuple(each.name for each in seen.figures) == ("Dave", "Mayid", "Elise", "Mrs Parton")
    assert np.array_equal(seen.pose.positions[1], frame.pose.positions[2])
    assert seen_by(frame, "Someone who has left", None) is frame


def test_it_steps_aside_to_see_past_someone(frame):
    seen = seen_by(standing(frame, Lisa=(2, 0), Dave=(1, 0), Mayid=(-2, 0)), "Lisa", "Mayid")
    camera = ShotChooser().shot(seen, SIZE).camera()
    assert abs(across_the_picture(camera, 1, 0) - across_the_picture(camera, -2, 0)) > 0.2


def test_it_turns_the_shorter_way(frame):
    chooser, placed = ShotChooser(), standing(frame, Lisa=(0, 0), Dave=(1, 2), Mayid=(-1, 2))
    first, second = (chooser.shot(seen_by(placed, "Lisa", each), SIZE).yaw for each in ("Dave", "Mayid"))
    assert abs(first - second) < 60
