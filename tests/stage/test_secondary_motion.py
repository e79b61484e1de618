"""Hair and cloth in a stage's frames."""

from copy import copy

import numpy as np
import pytest

from greenroom import Stage
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import clothes, hair_styles
from greenroom.content.scenes.scene import Member, Scene
from greenroom.content.scenes.switches import Switches
from greenroom.motion.body import quaternions as q
from greenroom.motion.springs.solver import TURN
from greenroom.stage.frames.secondary_motion import SecondaryMotion
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import following
from greenroom.stage.recordings.recording import Recording

SCENE = Scene(
    cast=(
        Member(name="ann", look=Look(hair="ponytail", bottom="skirt"), position=(0, 0), facing=0),
        Member(name="bo", look=Look(hair="short"), position=(3, -1)),
        Member(name="cy", look=Look(hair="long"), position=(-3, -1)),
    )
)


@pytest.fixture(scope="module")
def recording():
    """Ann turns sharply at 3 s, and Bo leaves just after."""
    performance, recording = Performance.of(SCENE, ()), Recording(SCENE)
    with following(performance, recording.add):
        performance.send({"type": "look", "character": "ann", "target": "bo", "seconds": 9})
        performance.send({"type": "look", "character": "ann", "target": "cy", "seconds": 9, "at": 3})
        performance.send({"type": "leave", "character": "bo", "at": 3.3})
        performance.step(4)
    return recording


def played(recording, times):
    playback = Playback(recording)
    for time in times:
        playback.seek(time)
        frame = playback.frame()
    return frame.springs


def degrees_apart(a, b):
    return np.degrees(2 * np.arccos(np.minimum(np.abs(q.dot(a[:, TURN], b[:, TURN])), 1))).max()


def test_springs_are_the_same_at_any_frame_rate(recording):
    slow, fast = (played(recording, np.linspace(2.8, 3.72, frames)) for frames in (2, 37))
    assert list(slow) == ["ann", "cy"]
    np.testing.assert_equal(slow, fast)


def test_a_seek_either_way_shows_what_playing_would(recording):
    through = played(recording, [0, 1, 2, 3, 3.72])["ann"]
    assert degrees_apart(through, played(recording, [3.72])["ann"]) < 0.5
    assert degrees_apart(through, played(recording, [3.79, 3.72])["ann"]) < 0.5


def test_hair_lags_in_a_turn_and_then_settles(recording):
    playback, apart = Playback(recording), []
    for time in (3.72, 6.5):
        playback.seek(time)
        frame = playback.frame()
        hanging = SecondaryMotion(playback.simulation).moves(0, frame.pose)
        apart.append(degrees_apart(frame.springs["ann"], hanging["ann"]))
    assert apart[0] > 10 > 4 > apart[1]


def test_a_seated_skirt_stays_on_the_lap():
    sitter = Member(name="ann", look=Look(hair="short", bottom="skirt"), seated=True)
    panels = Performance.of(Scene(cast=(sitter,)), ()).frame().springs["ann"]
    assert degrees_apart(panels, np.array([[q.IDENTITY]])) < 10


def test_the_switch_takes_springs_away_and_changes_no_joint():
    on, off = (
        Performance.of(SCENE.model_copy(update={"models": Switches(springs=each)}), ()) for each in (True, False)
    )
    assert on.frame().springs
    assert not off.frame().springs
    np.testing.assert_equal(on.frame().pose.rotations, off.frame().pose.rotations)


def test_a_change_of_colour_does_not_stop_a_swing(recording):
    ann = SCENE.cast[0]
    dyed = ann.model_copy(update={"look": ann.look.model_copy(update={"hair_colour": "#ff0000"})})
    edited = copy(recording)
    edited.edits = {36: [SCENE.model_copy(update={"cast": (dyed, *SCENE.cast[1:])})]}
    assert degrees_apart(*(played(each, [3.72])["ann"] for each in (recording, edited))) < 0.5


def test_stepping_and_posing_a_stage_do_no_work_for_springs(monkeypatch):
    monkeypatch.delattr(SecondaryMotion, "keep_tick")
    monkeypatch.delattr(SecondaryMotion, "moves")
    stage = Stage.load("school_gate")
    stage.pose()
    stage.step(0.3)
    assert len(stage.pose().joints) == 55


def test_every_style_and_skirt_has_sound_springs_and_an_edit_may_change_them():
    performance = Performance.of(SCENE, ())
    skirts = [name for name, bottom in clothes().bottoms.items() if bottom.skirt]
    for hair in (name for name, style in hair_styles().styles.items() if style.chains):
        cast = [Member(name=skirt, look=Look(hair=hair, bottom=skirt, build="heavy")) for skirt in skirts]
        performance.revise(Scene(cast=tuple(cast)))
        springs = performance.frame().springs
        assert all(np.isfinite(springs[skirt]).all() for skirt in skirts)
