"""Looking into the lens of whichever camera is in use, and looking away from it now and then."""

import numpy as np
import pytest

from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import EYES
from greenroom.stage.cameras.eye_contact import meet_lens
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.cameras.shots import Orbit
from staging import cast, look, of, send, stage_of

USER = "[cast.you]\nunseen = true\n"
LINE = "Well, the train leaves at nine, but get there early, because the gates close before that. Shall I book it?"


def degrees_from_lens(stage, camera_name, orbit):
    frame = stage._performance.frame_without_springs()
    camera = orbit.camera(ShotChooser(camera_name).shot(frame, (640, 360)))
    pose = meet_lens(frame, camera).pose
    way = q.unit(np.array(camera.eye) - pose.positions[0, list(EYES)].mean(0))
    return np.degrees(np.arccos(q.dot(q.rotate(pose.rotations[0, EYES[0]], q.Z), way)))


def looks_at_user(stage, speaker, **fields):
    """For each tick of a line."""
    send(stage, "say", speaker, text=LINE, **fields)
    looks = []
    while stage.step(0.1) or of(stage, speaker)["speaking"]:
        looks.append(of(stage, "ana")["focus"] == "you")
    return looks


@pytest.mark.parametrize("target", ["camera", "you"])
@pytest.mark.parametrize("camera", ["tableau", "closeup:ana"])
@pytest.mark.parametrize("orbit", [Orbit(), Orbit(-60, 20, 0.5)])
def test_eyes_meet_the_lens_of_the_camera_in_use(target, camera, orbit):
    stage = stage_of(cast("ana", "b", "c") + USER)
    look(stage, "ana", target)
    for _ in range(5):
        stage.step(0.87)
        assert degrees_from_lens(stage, camera, orbit) < 4


def test_a_player_with_a_position_is_looked_at_there():
    stage = stage_of(cast("ana") + USER + "position = [2, 1]\n")
    look(stage, "ana", "you")
    stage.step(2)
    assert degrees_from_lens(stage, "tableau", Orbit()) > 45


@pytest.mark.parametrize("staging", ["tableau", "natural"])
def test_a_lone_speaker_looks_away_to_begin_and_back_to_end_and_a_listener_looks_more(staging):
    stage = stage_of(f"staging = '{staging}'\n" + cast("ana") + USER)
    speaking, listening = [], []
    for _ in range(4):
        speaking.append(looks_at_user(stage, "ana"))
        listening.append(looks_at_user(stage, "you"))
    assert all(not looks[0] and all(looks[-10:]) for looks in speaking)
    assert 0.6 < np.mean(speaking) < np.mean(listening) < 0.98


def test_in_company_only_a_line_that_names_the_user_is_for_them():
    stage = stage_of(cast("ana", "b") + USER)
    assert np.mean(looks_at_user(stage, "ana", to="you")) > 0.6 > np.mean(looks_at_user(stage, "ana", to="b"))


def test_a_user_who_joins_is_met_with_a_look():
    stage = stage_of(cast("ana"))
    stage.step(30)
    send(stage, "join", "you", unseen=True)
    assert all(stage.step(0.1) or of(stage, "ana")["focus"] == "you" for _ in range(20))


def test_a_look_event_wins_over_the_user():
    stage = stage_of(cast("ana") + USER)
    look(stage, "ana", [3, 0])
    assert not any(looks_at_user(stage, "you"))
