"""The film camera keeps the rules, and each rule catches a camera that breaks it."""

import numpy as np
import pytest

import film_rules as rules
from film_rules import Picture, broken_rules, shots_of
from filming import PERFORMANCES, SQUARE, UPRIGHT, WIDE, filmed, source_of
from greenroom.stage.cameras.camera import Camera

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "seed", "size"),
    [
        ("two", 2, UPRIGHT),
        ("family", 1, WIDE),
        ("table", 1, SQUARE),
        ("comings_and_goings", 2, UPRIGHT),
        ("avatar", 1, SQUARE),
        ("monologue", 1, WIDE),
        ("unseen", 2, WIDE),
    ],
)
def test_a_film_breaks_no_rule(tmp_path, name, seed, size):
    pictures = filmed(source_of(tmp_path, *PERFORMANCES[name](seed)), size)
    assert broken_rules(pictures) == {}
    assert sum(bool(each.subject) for each in pictures) > len(pictures) / 5, "or the rules judge little"


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    scene, lines = PERFORMANCES["two"](2)
    events = [
        *lines[:6],
        {"at": 20, "type": "join", "character": "cy"},
        {"at": 27, "type": "emotion", "character": "cy", "emotion": "joy"},
    ]
    return filmed(source_of(tmp_path_factory.mktemp("two"), scene, events), WIDE)


def test_the_film_that_is_spoilt_below_is_sound(two):
    assert broken_rules(two) == {}


def through(picture, eye=None, target=None, fov=None):
    camera = picture.camera
    eye, target = camera.eye if eye is None else eye, camera.target if target is None else target
    return Picture(picture.frame, Camera(tuple(eye), tuple(target), fov or camera.fov, ()), picture.size)


def eyes(picture, name):
    return picture.eyes[picture.rows[name]]


def on_ann(picture, number):
    return through(picture, (0.9, 1.4, 1.5), (-0.6, 1.3, 0), 22)


def behind_the_listener(picture, number):
    speaker = picture.speakers[0].name if picture.speakers else "ann"
    face, other = eyes(picture, speaker), eyes(picture, "bob" if speaker == "ann" else "ann")
    return through(picture, other + (other - face), face)


def mirrored_every_other_shot(picture, number):
    flip = (1, 1, -1 if number % 2 else 1)
    return through(picture, picture.lens * flip, np.multiply(picture.camera.target, flip))


def nudged(picture, number):
    return through(picture, np.add(picture.lens, (0.1 * (picture.time // 1.6 % 2), 0, 0)))


def tilted_up(picture, number):
    return through(picture, target=np.add(picture.camera.target, (0, 0.55, 0)))


def looking_out(picture, number):
    right = picture.camera.axes()[0]
    beside = right @ (eyes(picture, picture.subject) - picture.camera.target) if picture.subject else 0
    return through(picture, target=picture.camera.target + 2 * beside * right)


def handheld(picture, number):
    return through(picture, target=np.add(picture.camera.target, (0, 0.06 * np.sin(9 * picture.time), 0)))


def in_a_tree(picture, number):
    solid = max((each for prop in rules.scenery("park")[0] for each in prop), key=lambda each: each.centre[1])
    return through(picture, solid.centre)


@pytest.mark.parametrize(
    ("rule", "spoil"),
    [
        (rules.unestablished_sets, on_ann),
        (rules.unestablished_changes, on_ann),
        (rules.unseen_speakers, on_ann),
        (rules.bad_lengths, on_ann),
        (rules.bad_lengths, lambda picture, _: through(picture, fov=20 + 10 * (picture.time // 0.9 % 2))),
        (rules.hidden_speakers, behind_the_listener),
        (rules.buried_lenses, lambda picture, _: through(picture, eyes(picture, "bob"))),
        (rules.buried_lenses, in_a_tree),
        (rules.crossed_lines, mirrored_every_other_shot),
        (rules.jump_cuts, nudged),
        (rules.bad_compositions, tilted_up),
        (rules.bad_compositions, looking_out),
        (rules.faces_under_subtitles, tilted_up),
        (rules.shakes, handheld),
    ],
)
def test_a_rule_catches_a_camera_that_breaks_it(two, rule, spoil):
    assert rule([spoil(picture, number) for number, shot in enumerate(shots_of(two)) for picture in shot])
