import numpy as np
import pytest

from box_avatars import Rig
from greenroom import GreenroomError, Stage
from greenroom.content.animation.faces import FACE
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from greenroom.motion.body.soles import ankle_height
from greenroom.stage.live import LiveStage
from greenroom.stage.sources import open_source
from motion_files import ARMS_DOWN, bvh, playing, stage_with, standing, waving
from outside_data import data_file
from pose_measures import fastest, foot_drift, standing_heights
from staging import degrees_off, feel, film, look, of, send

PARTS = ("head", "torso", "arms", "legs")


def elevation(stage):
    """Of the left upper arm, in degrees."""
    at = stage.pose().positions[0]
    return np.degrees(np.arcsin(q.unit(at[JOINT["leftLowerArm"]] - at[JOINT["leftUpperArm"]])[1]))


def clearance(stage, positions, rotations):
    """Of the first character's lower sole in each frame, in metres."""
    anatomy = stage._performance.simulation.model.motion.anatomy
    feet = zip(*(rotations[:, 0, both(bone)].reshape(-1, 4) for bone in ("Foot", "Toes")), strict=True)
    soles = np.reshape([ankle_height(*each, anatomy.rest[0]) for each in feet], (-1, 2)) * anatomy.scale[0]
    return (positions[:, 0, both("Foot"), 1] - soles).min(1)


def squatting(time):
    bend = 45 * np.sin(np.pi * time / 3) ** 2
    legs = {"UpLeg": (-bend, 0, 0), "Leg": (2 * bend, 0, 0), "Foot": (-bend, 0, 0)}
    hips = (0, 12 + 86 * np.cos(np.radians(bend)), -2 * np.sin(np.radians(bend)))
    return hips, ARMS_DOWN | {side + bone: turn for bone, turn in legs.items() for side in ("Left", "Right")}


def spinning(time):
    return (0, 98, 0), ARMS_DOWN | {"Hips": (0, 140 * time, 0)}


def test_a_gesture_plays_from_its_start_once_and_hands_back(tmp_path):
    stage = playing(tmp_path, bvh())
    assert of(stage, "a")["clips"] == dict.fromkeys(PARTS, "mine")
    for expected in (0, 60):
        stage.step(1)
        assert elevation(stage) == pytest.approx(expected, abs=4)
    stage.step(2.5)
    assert "mine" not in of(stage, "a")["clips"].values()
    assert elevation(stage) < 0


def test_trimming_keeps_the_piece_between_start_and_end(tmp_path):
    stage = playing(tmp_path, bvh(), "start = 0.5\nend = 1.5")
    stage.step(0.7)
    assert elevation(stage) == pytest.approx(12, abs=4)
    stage.step(0.4)
    assert of(stage, "a")["clips"]["arms"] != "mine"


def test_parts_that_are_left_out_carry_on_as_before(tmp_path):
    stage, alone = playing(tmp_path, bvh(squatting), 'parts = ["arms"]'), stage_with(tmp_path, bvh(squatting))
    stage.step(1.5)
    alone.step(1.6)
    assert [part for part, clip in of(stage, "a")["clips"].items() if clip == "mine"] == ["arms"]
    assert np.allclose(
        stage.pose().positions[0, both("LowerLeg")], alone.pose().positions[0, both("LowerLeg")], atol=0.01
    )
    assert elevation(stage) == pytest.approx(-75, abs=6)


@pytest.mark.slow
@pytest.mark.parametrize("pose", [waving, spinning])
def test_loops_and_cross_fades_have_no_jump_and_stay_on_the_floor(tmp_path, pose):
    stage = stage_with(tmp_path, bvh(pose, 2.1), 'emotions = ["odd"]\n[emotions.odd]\nfamily = "fear"')
    takes = []
    for emotion, seconds in (("odd", 4.5), ("anger", 0.3), ("odd", 1.2), ("neutral", 1.5)):
        feel(stage, "a", emotion)
        takes.append(film(stage, seconds))
    positions, rotations = map(np.concatenate, zip(*takes, strict=True))
    trunk, limb = fastest(rotations)
    assert trunk[0] < 12, trunk
    assert limb[0] < 20, limb
    assert q.length(np.diff(positions, axis=0)).max() < 0.09
    assert np.abs(clearance(stage, positions, rotations)).max() < 0.015


def test_a_clip_in_an_emotion_s_set_is_drawn_with_its_parts_in_step(tmp_path):
    stage = stage_with(tmp_path, bvh(), 'emotions = ["joy"]')
    feel(stage, "a", "joy")
    counts = set()
    for _ in range(120):
        stage.step(0.5)
        counts.add(list(of(stage, "a")["clips"].values()).count("mine"))
    assert counts == {0, 4}


@pytest.mark.slow
@pytest.mark.parametrize("avatar", [None, "KayKit_Rogue.glb"])
def test_planted_feet_stay_put_on_a_body_of_other_proportions(tmp_path, avatar):
    cast = f"avatar = '{data_file('avatars', avatar)}'" if avatar else 'look = { build = "heavy", height = 1.3 }'
    stage = playing(tmp_path, bvh(squatting), cast=cast)
    stage.step(0.75)
    positions, rotations = film(stage, 2.1, 30)
    assert np.ptp(positions[:, 0, JOINT["hips"], 1]) > 0.2 * positions[0, 0, 0, 1] - 0.03
    assert foot_drift(positions, standing_heights(stage)) < 0.005
    assert np.abs(clearance(stage, positions, rotations)).max() < 0.003


def test_a_hop_leaves_the_floor_but_a_platform_and_a_journey_are_taken_out(tmp_path):
    def hopping(time):
        return (300, 98 + 50 + max(30 - 490 * (time - 1.5) ** 2, 0), 200 * min(max(time - 1.25, 0), 0.5)), ARMS_DOWN

    stage = playing(tmp_path, bvh(hopping))
    positions, rotations = film(stage, 3, 30)
    lift = clearance(stage, positions, rotations)
    assert lift.max() == pytest.approx(0.3 * standing_heights(stage)[0, JOINT["leftUpperLeg"]] / 0.94, rel=0.15)
    assert np.abs(lift[[30, 70]]).max() < 0.003
    assert q.length(positions[:, 0, 0, ::2]).max() < 0.4


def test_gaze_and_speech_carry_on(tmp_path):
    stage = playing(tmp_path, bvh(standing, 4), cast="[cast.b]\nposition = [1.5, 1]")
    look(stage, "a", "b")
    send(stage, "say", "a", text="Ah, what a marvellous afternoon!", emotion="neutral", seconds=3)
    mouths = []
    for _ in range(25):
        stage.step(0.1)
        mouths.append(stage._performance.frame().faces[0, FACE["mouth_open"]])
    assert of(stage, "a")["clips"] == dict.fromkeys(PARTS, "mine")
    assert degrees_off(stage.pose(), "head", 0, 1) < 25
    assert np.ptp(mouths) > 0.3


def test_someone_seated_stays_seated(tmp_path):
    stage = playing(tmp_path, bvh(), cast="seated = true")
    before = stage.pose().positions[0, 0]
    stage.step(2)
    assert stage.pose().positions[0, 0] == pytest.approx(before, abs=0.04)
    assert elevation(stage) > 50


def test_a_snapshot_continues_identically_and_names_its_motion(tmp_path):
    stage = playing(tmp_path, bvh(spinning))
    stage.step(1.23)
    stored = stage.snapshot()
    twin = Stage.restore(stored)
    assert np.array_equal(film(stage, 3, 5)[0], film(twin, 3, 5)[0])
    (tmp_path / "mine.bvh").write_text(bvh(standing))
    with pytest.raises(GreenroomError, match=r"^(?!.*damaged).*mine\.bvh: this motion file has changed"):
        Stage.restore(stored)
    (tmp_path / "mine.bvh").unlink()
    with pytest.raises(GreenroomError, match=r"mine\.bvh: this motion file is missing"):
        Stage.restore(stored)


def test_a_recording_replays_its_motion_or_says_that_it_is_missing(tmp_path):
    stage_with(tmp_path, bvh())
    live = LiveStage(tmp_path)
    with live.recording(tmp_path / "r.jsonl"):
        live.send({"type": "gesture", "character": "a", "clip": "mine"})
        live._performance.step(2)
    playback = open_source(str(tmp_path / "r.jsonl")).start()
    playback.seek(2)
    assert playback.state()["characters"]["a"]["clips"]["arms"] == "mine"
    assert np.allclose(playback.frame().pose.positions, live.frame().pose.positions, atol=1e-3)
    (tmp_path / "mine.bvh").unlink()
    with pytest.raises(GreenroomError, match=r"mine\.bvh: this motion file is missing"):
        open_source(str(tmp_path / "r.jsonl")).start()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "animation", "flies"),
    [
        ("cmu_14_19_laugh.bvh", None, False),
        ("cmu_05_20_dance_mb.bvh", None, True),
        ("cmu_131_03_hop_max.bvh", None, True),
        ("makehuman_tpose.bvh", None, False),
        ("three_vrm_test.vrma", None, False),
        ("human-addon-animations.glb", "greeting", False),
        ("AnimationLibrary_Godot_Standard.gltf", "Idle_Talking_Loop", False),
    ],
)
@pytest.mark.thorough
def test_other_makers_motion_stands_on_the_floor(tmp_path, file, animation, flies):
    stage = playing(tmp_path, data_file("motion", file), f"animation = '{animation}'" if animation else "")
    positions, rotations = film(stage, 8 if "cmu" in file else 2, 12)
    lift = clearance(stage, positions, rotations)
    assert (lift.min() > -0.005, np.median(lift) < 0.005, lift.max() > 0.08) == (True, True, flies)
    assert (positions[:, 0, JOINT["head"], 1] > positions[:, 0, 0, 1]).all()
    assert q.length(positions[:, 0, 0, ::2]).max() < 0.45


def test_a_single_frame_with_z_up_gives_its_t_pose(tmp_path):
    stage = playing(tmp_path, data_file("motion", "makehuman_tpose.bvh"))
    stage.step(1.5)
    assert elevation(stage) == pytest.approx(0, abs=8)
    assert stage.pose().positions[0, JOINT["leftHand"], 0] > 0.4


def test_a_vrm_animation_moves_the_right_arm_and_then_smiles(tmp_path):
    stage = playing(tmp_path, data_file("motion", "three_vrm_test.vrma"))
    stage.step(0.5)
    left, right = stage.pose().positions[0, both("Hand"), 1]
    assert left - right > 0.3
    stage.step(1)
    assert stage._performance.frame().faces[0, FACE["smile"]] > 0.9


def test_a_walk_cycle_made_on_the_spot_marks_time(tmp_path):
    def walking(time):
        turns = dict(ARMS_DOWN)
        for side, phase in (("Left", 2 * np.pi * time), ("Right", 2 * np.pi * time + np.pi)):
            thigh, knee = -20 * np.sin(phase), 35 * max(np.cos(phase), 0)
            legs = {"UpLeg": thigh - knee, "Leg": 2 * knee, "Foot": -thigh - knee}
            turns |= {side + bone: (angle, 0, 0) for bone, angle in legs.items()}
        return (0, 12 + 86 * np.cos(np.radians(thigh)), 0), turns

    stage = playing(tmp_path, bvh(walking, seconds=4))
    stage.step(1)
    positions, _ = film(stage, 2, 30)
    assert foot_drift(positions, standing_heights(stage)) < 0.01
    assert np.ptp(positions[:, 0, both("Foot"), 1], axis=0).min() > 0.08


def test_a_vrm_animation_s_gaze_turns_the_eyes(tmp_path):
    rig = Rig().vrm()
    look = rig.add("nodes")
    turn = q.multiply(q.about(q.Y, np.radians(20)), q.about(q.X, np.radians(10)))
    keys = {"input": rig.accessor([0, 3]), "output": rig.accessor([turn, turn])}
    rig.add("animations", samplers=[keys], channels=[{"sampler": 0, "target": {"node": look, "path": "rotation"}}])
    rig.json["extensions"] = {"VRMC_vrm_animation": rig.json["extensions"]["VRMC_vrm"] | {"lookAt": {"node": look}}}
    stage = playing(tmp_path, rig.save(tmp_path / "a.vrma"))
    stage.step(1)
    head, eye = stage.pose().rotations[0, [JOINT["head"], JOINT["leftEye"]]]
    assert q.angle_between(q.multiply(head, turn), eye) < np.radians(0.5)
