from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from greenroom.base.errors import GreenroomError
from greenroom.motion.body.rig import JOINT
from greenroom.stage.cameras.shot_chooser import SHORTEST_SHOT, ShotChooser
from greenroom.stage.cameras.tableau import tableau
from greenroom.stage.performance import Performance
from places import TABLEAUX

SIZE = (1280, 720)


@pytest.fixture(scope="module")
def demo():
    performance = Performance.load(TABLEAUX / "school_gate.toml")
    return [performance.step(0.2) or performance.frame() for _ in range(230)]


def perform(tmp_path, text):
    (tmp_path / "scene.toml").write_text(text)
    return Performance.load(tmp_path / "scene.toml")


def edit(frames):
    director = ShotChooser("cuts")
    return [director.shot(frame, SIZE) for frame in frames]


def head_in(shot, frame, name, size=SIZE):
    head = frame.pose.positions[frame.pose.characters.index(name), JOINT["head"]]
    pixels, scale = shot.camera().project(head, size)
    return pixels / size, scale / size[1]


@pytest.mark.slow
def test_cuts_are_held_repeatable_and_from_the_audience_side(demo):
    shots = edit(demo)
    assert shots == edit(demo)
    takes = [(subjects, list(run)) for subjects, run in groupby(shots, lambda shot: shot.subjects)]
    assert {len(subjects) for subjects, _ in takes} == {0, 1, 2}
    assert shots[0].subjects == ()
    assert sum(not subjects for subjects, _ in takes) >= 3, "it keeps returning to the tableau"
    assert min(len(run) for _, run in takes[:-1]) * 0.2 >= SHORTEST_SHOT - 1e-6
    assert all(len(set(run)) == 1 for _, run in takes), "acting never moves the camera"
    assert max(abs(shot.yaw) for shot in shots) < 50


@pytest.mark.slow
def test_cuts_are_held_while_people_move_about():
    performance = Performance.load("school_gate")
    shots = edit(performance.step(0.2) or performance.frame() for _ in range(200))
    lengths = [len(list(run)) for _, run in groupby(shots, lambda shot: shot.subjects)]
    assert len(lengths) > 4
    assert min(lengths[:-1]) * 0.2 >= SHORTEST_SHOT - 1e-6


def test_cuts_mostly_show_the_speaker_and_sometimes_a_listener(demo):
    showing = [
        any(figure.speech and figure.name in shot.subjects for figure in frame.figures)
        for frame, shot in zip(demo, edit(demo), strict=True)
        if shot.subjects and any(figure.speech for figure in frame.figures)
    ]
    assert 0.7 < np.mean(showing) < 1


def test_a_lone_frame_and_a_seek_show_whoever_is_speaking(demo):
    dave_speaks = demo[72]
    assert edit([dave_speaks])[0].subjects == ("dave",)
    assert edit([*demo[100:120], dave_speaks])[-1] == edit([dave_speaks])[0]


@pytest.mark.parametrize(("seconds", "cut"), [(0.2, False), (3, True)])
def test_a_strong_reaction_earns_a_cut_only_if_it_lasts(demo, seconds, cut):
    calm = demo[0]
    shaken = replace(calm.figures[1], shown=("fear", 0.9), family="fear", terms=(0, 0, 0.9))
    frames = [
        replace(calm, time=time, figures=(calm.figures[0], shaken, *calm.figures[2:]))
        if 3 <= time < 3 + seconds
        else replace(calm, time=time)
        for time in np.arange(0, 9, 0.1)
    ]
    assert {shot.subjects for shot in edit(frames)} == ({(), (shaken.name,)} if cut else {()})


@pytest.mark.parametrize("size", [SIZE, (400, 900)])
@pytest.mark.parametrize("table", ["false", "true"])
def test_a_close_up_has_the_head_large_and_central_with_room_above(tmp_path, table, size):
    frame = perform(tmp_path, f"table = {table}\n[cast.lisa]\n[cast.dave]\n[cast.mrs_parton]\n").frame()
    for figure in frame.figures:
        shot = ShotChooser(f"Close-up:{figure.name.upper()}").shot(frame, size)
        (x, y), per_metre = head_in(shot, frame, figure.name, size)
        assert 0.35 < x < 0.65
        assert 0.4 < y < 0.65
        assert per_metre > 1.5 * head_in(tableau(frame.figures, size), frame, figure.name, size)[1]
        assert shot.yaw * figure.place[0] <= 0, "from the side that they face"


def test_a_close_up_looks_round_someone_in_front(tmp_path):
    frame = perform(tmp_path, "[cast.lisa]\nposition = [0, 0]\n[cast.dave]\nposition = [0, 1]\n").frame()
    shot = ShotChooser("closeup:lisa").shot(frame, SIZE)
    assert abs(head_in(shot, frame, "lisa")[0][0] - head_in(shot, frame, "dave")[0][0]) > 0.25


@pytest.mark.parametrize("camera", ["closeup:lisa", "cuts"])
def test_the_camera_goes_back_to_the_tableau_when_its_subject_leaves(tmp_path, camera):
    performance, director = perform(tmp_path, "[cast.lisa]\n[cast.dave]\n"), ShotChooser(camera)
    performance.send({"type": "say", "character": "lisa", "text": "I have had quite enough of this."})
    performance.step(0.3)
    assert director.shot(performance.frame(), SIZE).subjects == ("lisa",)
    performance.send({"type": "leave", "character": "lisa"})
    performance.step(0.3)
    assert director.shot(performance.frame(), SIZE).subjects == ()


@pytest.mark.parametrize(("written", "message"), [("cut", "did you mean 'cuts'"), ("closeup:", "character")])
def test_an_unknown_camera_is_refused(written, message):
    with pytest.raises(GreenroomError, match=message):
        ShotChooser(written)


def test_cuts_leave_the_tableau_when_it_would_hide_a_walking_speaker(tmp_path):
    performance = perform(tmp_path, "[cast.lisa]\nposition = [0, -2.4]\n[cast.dave]\nposition = [0, 0.6]\n")
    performance.send({"type": "move", "character": "lisa", "to": [0, -0.6]})
    performance.send({"type": "say", "character": "lisa", "text": "That is quite enough of that, thank you."})
    performance.step(0.6)
    frame = performance.frame()
    (shot,) = edit([frame])
    assert shot.subjects == ("lisa",)
    assert abs(head_in(shot, frame, "lisa")[0][0] - head_in(shot, frame, "dave")[0][0]) > 0.25
