"""Imported arms, and an avatar's, keep out of the head and the table, and do so smoothly."""

import numpy as np
import pytest

from box_avatars import Rig
from greenroom.content.scenes.furniture import TABLE_HEIGHT
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from motion_files import ARMS_DOWN, bvh, playing
from pose_measures import fastest
from staging import film, send, stage_of

HANDS = [*both("Hand"), *both("MiddleProximal"), *both("MiddleDistal")]


def big_headed(folder):
    """Its head is a ball of 0.3 m, about a point 0.25 m above the joint."""
    around, down = np.mgrid[:24, :13].reshape(2, -1) * np.pi / 12
    ball = 0.3 * np.column_stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])
    quads = np.arange(24 * 13).reshape(24, 13)[:, :-1].reshape(-1, 1) + np.array([0, 13, 1, 1, 13, 14])
    rig = Rig()
    rig.hang("head", ball + np.array([0, 1.8, 0]), quads.ravel() % len(ball))
    rig.save(folder / "big.glb")
    return "avatar = 'big.glb'\nlook = { height = 2.1 }"


def overhead(time):
    lift = 175 * np.sin(time * np.pi / 3) - 75
    return (0, 98, 0), {"LeftArm": (0, 0, lift), "RightArm": (0, 0, -lift)}


@pytest.mark.slow
@pytest.mark.parametrize("clip", ["mine", "hand_to_brow"])
def test_hands_go_round_an_avatar_s_large_head(tmp_path, clip):
    stage = playing(tmp_path, bvh(overhead), cast=big_headed(tmp_path))
    send(stage, "gesture", "a", clip=clip)
    positions, rotations = film(stage, 2.5)
    centre = positions[:, 0, JOINT["head"]] + q.rotate(rotations[:, 0, JOINT["head"]], 0.25 * q.Y)
    assert 0.29 < q.length(positions[:, 0, HANDS + both("LowerArm")] - centre[:, None]).min() < 0.34
    assert fastest(rotations)[1][0] < 15


@pytest.mark.slow
def test_an_imported_hand_stops_at_a_generated_head(tmp_path):
    def patting(time):
        return (0, 98, 0), ARMS_DOWN | {"LeftArm": (0, 0, 40), "LeftForeArm": (0, 0, min(time, 1.5) * 90)}

    stage = playing(tmp_path, bvh(patting))
    positions, rotations = film(stage, 2)
    eyes = positions[-1, 0, both("Eye")].mean(0)
    centre = eyes - q.rotate(rotations[-1, 0, JOINT["head"]], 0.07 * q.Z)
    assert 0.09 < q.length(positions[-1, 0, HANDS] - centre).min() < 0.17
    assert fastest(rotations)[1][0] < 15


@pytest.mark.slow
@pytest.mark.parametrize("avatar", [False, True])
def test_at_a_table_a_lowered_hand_rests_on_it_and_a_raised_one_follows_the_clip(tmp_path, avatar):
    def reaching(time):
        """The left arm swings forward and up at once, through where the table is."""
        return (0, 98, 0), ARMS_DOWN | {"LeftArm": (0, -70, 0) if time > 1.5 else (0, 0, -75)}

    (tmp_path / "mine.bvh").write_text(bvh(reaching))
    body = f"avatar = '{Rig().save(tmp_path / 'a.glb')}'" if avatar else ""
    stage = stage_of(f"table = true\n[cast.a]\n{body}\n[clips.mine]\nfile = '{tmp_path / 'mine.bvh'}'")
    send(stage, "gesture", "a", clip="mine")
    positions, rotations = film(stage, 2.5)
    hands = positions[:, 0, HANDS]
    assert hands[..., 1].min() > TABLE_HEIGHT
    left, right = hands[-1, :2, 1] - TABLE_HEIGHT
    assert (left > 0.2, right < 0.08) == (True, True)
    assert fastest(rotations)[1][0] < 10
