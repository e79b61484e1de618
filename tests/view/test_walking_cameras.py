"""Cameras, furniture and tags, with people who walk."""

from dataclasses import replace

import numpy as np
import pytest
from pythonosc.osc_bundle import OscBundle

from displays import changed_share
from greenroom.motion.body.rig import JOINT
from greenroom.net import vmc
from greenroom.stage.cameras.reframing import Reframer
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.cameras.sightlines import in_the_way
from greenroom.stage.cameras.tableau import tableau
from greenroom.stage.frames.furniture_placement import FurniturePlacer
from greenroom.stage.performance import Performance
from greenroom.view.offscreen.renderer import Renderer

SIZE = (1280, 720)
TRIO = "[cast.lisa]\n[cast.dave]\n[cast.amina]\n"


def perform(tmp_path, text, *events):
    (tmp_path / "scene.toml").write_text(text)
    performance = Performance.load(tmp_path / "scene.toml")
    for event in events:
        performance.send(event)
    return performance


def move(character, to, **more):
    return {"type": "move", "character": character, "to": to, **more}


def filmed(performance, seconds, camera=None, fps=20):
    chooser, reframer, takes = ShotChooser(camera), Reframer(), []
    for _ in range(seconds * fps + 1):
        frame = performance.frame()
        takes.append((frame, reframer.follow(chooser.shot(frame, SIZE), 1 / fps, SIZE)))
        performance.step(1 / fps)
    return takes


def seen(frame, shot, joint="head"):
    return shot.camera().project(frame.pose.positions[:, JOINT[joint]], SIZE)[0] / SIZE


@pytest.mark.parametrize("manner", ["walk", "run"])
def test_the_tableau_keeps_a_walker_in_view_and_settles_without_hunting(tmp_path, manner):
    takes = filmed(perform(tmp_path, TRIO, move("lisa", [-6, 1], manner=manner, at=0.5)), 14)
    points = np.array([seen(*take, joint) for take in takes for joint in ("head", "leftFoot")])
    assert points.min() > 0.01
    assert points.max() < 0.99
    eyes = np.array([shot.camera().eye for _, shot in takes])
    assert np.abs(np.diff(eyes, 2, axis=0)).max() < 0.06, "it eases in and out"
    pans = np.diff(eyes[:, 0])
    assert np.count_nonzero(np.diff(np.sign(pans[np.abs(pans) > 1e-3]))) <= 1
    assert takes[-1][1] == tableau(takes[-1][0].figures, SIZE)


def test_the_camera_takes_one_path_at_any_frame_rate(tmp_path):
    def eyes(fps):
        takes = filmed(perform(tmp_path, TRIO, move("lisa", [-3.5, 1], at=0.5)), 6, fps=fps)
        return np.array([shot.camera().eye for _, shot in takes[::fps]])

    assert np.abs(eyes(12) - eyes(50)).max() < 0.15


def test_a_body_that_a_host_drives_never_leaves_the_picture(tmp_path):
    events = [{"type": "place", "character": "lisa", "position": [-1 - n / 4, 0], "at": n / 10} for n in range(30)]
    assert min(seen(*take)[0, 0] for take in filmed(perform(tmp_path, TRIO, *events), 4)) > 0


@pytest.mark.parametrize("staging", ["tableau", "natural"])
def test_the_camera_does_not_look_into_the_wings(tmp_path, staging):
    performance = perform(tmp_path, f"staging = '{staging}'\n{TRIO}", {"type": "join", "character": "kenji"})
    performance.step(0.3)
    frame = performance.frame()
    assert not 0 < seen(frame, tableau(frame.figures, SIZE))[3, 0] < 1


def test_a_close_up_travels_with_a_walker(tmp_path):
    takes = filmed(perform(tmp_path, TRIO, move("lisa", [-5, 1], at=0.5)), 8, "closeup:lisa")
    heads = np.array([seen(*take)[0] for take in takes])
    assert heads.min() > 0.05
    assert heads.max() < 0.95


def test_cuts_show_a_crossing_in_the_tableau(tmp_path):
    line = {"type": "say", "character": "dave", "text": "And another thing, while I am on the subject. " * 4}
    takes = filmed(perform(tmp_path, TRIO, line, move("lisa", [-5, 1], at=3)), 4, "cuts")
    assert (takes[50][1].subjects, takes[-1][1].subjects) == (("dave",), ())


def test_cuts_do_not_part_two_who_stand_close(tmp_path):
    cast = "[cast.lisa]\nposition = [0, 0]\n[cast.dave]\nposition = [0.55, 0]\n"
    line = {"type": "say", "character": "dave", "text": "It will be all right, you know. It really will."}
    assert filmed(perform(tmp_path, cast, line), 3, "cuts")[-1][1].subjects == ("lisa", "dave")


def test_a_chair_and_its_place_setting_stay_when_their_owner_sits_elsewhere(tmp_path):
    performance, placer = perform(tmp_path, f"table = true\n{TRIO}", move("lisa", [-3, 1])), FurniturePlacer()
    before = placer.furnish(performance.frame())
    performance.step(9)
    left = placer.furnish(performance.frame())
    performance.send({"type": "posture", "character": "lisa", "posture": "sit", "on": "floor"})
    performance.step(4)
    assert placer.furnish(performance.frame()) == left
    assert left.diners == before.diners
    assert np.linalg.norm(np.subtract(left.chairs["lisa"].place, before.chairs["lisa"].place)) == pytest.approx(0.5)


def test_furniture_that_is_in_use_is_not_hidden(tmp_path):
    camera = tableau(perform(tmp_path, "[cast.lisa]").frame().figures, SIZE).camera()
    sofa, wall_behind = ((-1, 0, -0.6), (1, 0.95, 0.3)), ((-1, 0, -0.4), (1, 2, -0.1))
    screen = (-1, 0, 1), (1, 2, 1.2)
    assert in_the_way(np.array([sofa, wall_behind, screen]), camera, [(0, 0)]).tolist() == [False, False, True]


def test_vmc_s_root_travels_with_a_walker(tmp_path):
    performance = perform(tmp_path, TRIO, move("lisa", [-5, 1]))
    performance.step(2)
    frame = performance.frame()
    bundle = OscBundle(next(vmc.bundles(frame, vmc.parse_targets(["lisa=39539"], ["lisa"])[0])))
    _, x, _, z, *_ = next(each.params for each in bundle if each.address.endswith("Root/Pos"))
    assert -4.5 < -x < -1.2
    assert np.linalg.norm(frame.pose.positions[0, JOINT["hips"], ::2] - (-x, z)) < 0.2


@pytest.mark.graphics
def test_obstacles_are_drawn(tmp_path):
    frame = perform(tmp_path, f"obstacles = [{{ at = [0, 1], size = [2, 0.3] }}]\n{TRIO}").frame()
    with Renderer((320, 180)) as renderer:
        assert changed_share(renderer.draw(frame), renderer.draw(replace(frame, obstacles=()))) > 0.03
