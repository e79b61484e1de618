import numpy as np
import pytest

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.furniture import SEAT_HEIGHT, TABLE_HEIGHT
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from pose_measures import assert_natural
from staging import FIVE, cast, feel, film, send, stage_of


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["", "table = true\n"])
def test_a_newcomer_walks_in_from_the_wings_without_sliding_or_bumping(setting):
    stage = stage_of(setting + cast(*FIVE[:4]))
    stage.step(1)
    send(stage, "join", "e")
    stage.step(0.1)
    positions, rotations = film(stage, 12)
    assert_natural(stage, positions, rotations)
    hips = positions[:, :, 0, ::2]
    assert hips[0, 4, 0] > 3
    assert setting or (positions[:, :, 0, 1] / positions[-1, :, 0, 1]).min() > 0.9, "nobody lunges"
    assert q.length(hips[:, :4] - hips[:, 4:]).min() > 0.45
    settled = stage_of(setting + cast(*FIVE)).pose().positions[:, 0]
    assert np.allclose(positions[-1, :, 0], settled, atol=0.1)


def test_someone_who_leaves_is_gone_from_the_state_at_once_and_from_the_picture_after_walking_off():
    stage = stage_of(cast(*FIVE))
    send(stage, "leave", "c")
    stage.step(0.1)
    assert "c" not in stage.state()["characters"]
    assert stage.pose().characters == ("a", "b", "d", "e")
    path = []
    while len((frame := stage._performance.frame()).figures) == 5 and frame.time < 20:
        assert all(figure.focus != "c" for figure in frame.figures)
        path.append(frame.pose.positions[:, 0, ::2])
        stage.step(0.1)
    hips = np.array(path)
    assert frame.time < 12
    assert hips[-1, 2, 0] > 3.5
    assert q.length(hips[:, [0, 1, 3, 4]] - hips[:, 2:3]).min() > 0.4


def test_a_walk_crosses_a_line_of_people_to_a_far_mark():
    line = "".join(f"[cast.p{x}]\nposition = [{x - 2}, 0]\n" for x in range(5))
    stage = stage_of(line)
    stage.step(1)
    send(stage, "join", "walker", position=[-3.2, 0.0], facing=180)
    stage.step(0.1)
    send(stage, "join", "other", position=[0.5, 1.0])
    stage.step(15)
    assert np.allclose(stage.pose().positions[5:, 0, ::2], [(-3.2, 0), (0.5, 1)], atol=0.08)


@pytest.mark.slow
@pytest.mark.parametrize("height", [1.4, 1.9])
def test_diners_sit_on_their_chairs_with_feet_down_and_hands_above_the_table(height):
    stage = stage_of("table = true\n" + "".join(f"[cast.{name}]\nlook = {{ height = {height} }}\n" for name in FIVE))
    table = stage._performance.frame().table
    labels = Vocabulary().names
    for first in range(0, len(labels), 2):
        for number, name in enumerate(FIVE):
            feel(stage, name, labels[(first + number) % len(labels)])
        positions, _ = film(stage, 3, rate=4)
        assert np.allclose(positions[:, :, JOINT["leftUpperLeg"], 1], SEAT_HEIGHT + 0.07, atol=0.04)
        assert np.median(positions[:, :, both("Toes"), 1]) < 0.03
        hands = positions[:, :, both("Hand") + both("MiddleProximal")]
        over_table = q.length(hands[..., ::2] - table.centre) < table.radius - 0.02
        assert over_table.any()
        assert hands[over_table][:, 1].min() > TABLE_HEIGHT - 0.005


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["table = true\n" + cast(*FIVE), cast(*FIVE).replace("]", "]\nseated = true")])
def test_the_others_keep_their_seats_when_one_leaves_and_a_newcomer_takes_the_empty_chair(setting):
    stage = stage_of(setting)
    seats = stage.pose().positions[:, 0]
    send(stage, "leave", "b")
    stage.step(1)
    send(stage, "join", "new", seated=True)
    for _ in range(20):
        stage.step(1)
        assert np.allclose(stage.pose().positions[:4, 0], seats[[0, 2, 3, 4]], atol=0.05)
    assert np.allclose(stage.pose().positions[4, 0], seats[1], atol=0.05)


def test_a_swap_at_the_very_start_puts_nobody_inside_anybody():
    stage = stage_of(cast(*FIVE))
    send(stage, "leave", "a")
    send(stage, "join", "z")
    for _ in range(40):
        stage.step(0.2)
        hips = stage._performance.frame().pose.positions[:, 0, ::2]
        assert (q.length(hips[:, None] - hips) + np.eye(len(hips))).min() > 0.4


def test_the_tallest_diners_knees_stay_under_the_table():
    stage = stage_of('table = true\n[cast.tall]\nlook = { age = "adult", height = 2.2 }\n[cast.b]')
    assert film(stage, 4, rate=2)[0][:, 0, both("LowerLeg"), 1].max() < TABLE_HEIGHT - 0.07
