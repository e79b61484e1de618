"""Motion whose skeleton does not stand straight at rest."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from box_avatars import BODY, Rig
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.motion.bvh import Bvh
from greenroom.formats.motion.gltf_tracks import GltfTracks, animation_number
from greenroom.formats.motion.retargeting import REST, Retargeter
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from motion_files import ARMS_DOWN, bvh, playing
from outside_data import data_file
from reaxed_motion import X, Y, Z, along, reaxed

TIMES = np.linspace(0, 1, 6)
TRUNK = [JOINT[name] for name in ("hips", "spine", "chest", "neck", "head")]
STOOP = ARMS_DOWN | {"Spine": (20, 0, 0), "Chest": (20, 0, 0)}
POSES = {
    "stoop": STOOP,
    "deep bow": ARMS_DOWN | {"Hips": (70, 0, 0), "LeftUpLeg": (-70, 0, 0), "RightUpLeg": (-70, 0, 0)},
    "sideways, looking away": ARMS_DOWN | {"Spine": (0, 15, 20), "Head": (20, 45, 0), "LeftForeArm": (0, -70, 0)},
    "sitting": STOOP
    | {side + bone: (x, 0, 0) for side in ("Left", "Right") for bone, x in (("UpLeg", -85), ("Leg", 85))},
}


def degrees_apart(first, second, joints, times=TIMES):
    rotations = (Retargeter(each, {}).at(times).rotations[:, joints] for each in (first, second))
    return np.degrees(q.angle_between(*rotations))


def held(pose):
    return Bvh(bvh(lambda time: ((0, 98, 0), pose), 1))


def test_a_stoop_plays_alike_with_bones_along_x_and_from_a_t_pose(tmp_path):
    leans = []
    for name in ("stoop_bones_along_x.bvh", "stoop_tpose_rest.bvh"):
        stage = playing(tmp_path, Path(__file__).with_name(name))
        stage.step(1.5)
        hips, head = stage.pose().positions[0, [JOINT["hips"], JOINT["head"]]]
        leans.append(np.degrees(np.arccos(q.unit(head - hips)[1])))
    assert leans[0] == pytest.approx(leans[1], abs=1)
    assert leans[0] > 20


@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize(
    ("axes", "world_turn"),
    [
        (along(X), None),
        (along(Y, X), None),
        (along(-Z, Y), Rotation.from_euler("x", 90, True)),
        (along(X, backward=("right",)), None),
        (along(X, backward=("Leg", "Foot", "Toes")), None),
    ],
    ids=["x", "y", "z up", "mirrored sides", "legs backward"],
)
def test_a_pose_is_kept_whatever_the_bones_axes(pose, axes, world_turn):
    motion = held(POSES[pose])
    written = Bvh(reaxed(motion, axes, TIMES, world_turn))
    assert degrees_apart(motion, written, [*TRUNK, *both("Foot"), *both("LowerLeg")]).max() < 2


@pytest.mark.parametrize("axes", [along(Y, X, rolls=np.random.default_rng(1)), None], ids=["any rolls", "in offsets"])
def test_a_stoop_is_kept_where_the_axes_say_nothing(axes):
    motion = held(STOOP)
    assert degrees_apart(motion, Bvh(reaxed(motion, axes, TIMES)), TRUNK).max() < 2


def test_a_bent_elbow_shows_how_the_arm_is_twisted():
    motion = held(STOOP | {"LeftArm": (50, 0, -60), "LeftForeArm": (0, -80, 0)})
    arm = [JOINT["leftUpperArm"], JOINT["leftLowerArm"]]
    assert degrees_apart(motion, Bvh(reaxed(motion, along(X), TIMES)), arm).max() < 2


def test_gltf_nodes_that_were_left_stooping_are_measured_from_the_bind_pose(tmp_path):
    rig, bend = Rig(names={joint: joint for joint in BODY}), q.about(q.X, np.radians(12))
    spine, turned = rig.joints.index("spine"), rig.turned("spine", bend)
    node = rig.json["nodes"][spine]
    node |= {"translation": node.pop("matrix")[12:15], "rotation": turned.tolist()}
    sampler = {"input": rig.accessor([0, 1]), "output": rig.accessor([turned, turned])}
    rig.add("animations", samplers=[sampler], channels=[{"sampler": 0, "target": {"node": spine, "path": "rotation"}}])
    rotations = Retargeter(GltfTracks(Gltf(rig.save(tmp_path / "a.glb")), 0), {}).at(TIMES).rotations
    assert np.degrees(q.angle_between(rotations[:, JOINT["head"]], bend)).max() < 1


@pytest.mark.parametrize(
    ("file", "animation"),
    [("cmu_131_03_hop_max.bvh", None), ("human-addon-animations.glb", "Shivering")],
)
def test_real_motion_leans_alike_with_its_bones_along_x(file, animation):
    path = data_file("motion", file)
    motion = GltfTracks(gltf := Gltf(path), animation_number(gltf, animation)) if animation else Bvh.read(path)
    times = np.linspace(0, motion.seconds, 24)
    retargeted = (Retargeter(each, {}).at(times) for each in (motion, Bvh(reaxed(motion, along(X), times))))
    spine = np.diff(REST[: JOINT["head"] + 1], axis=0)
    leans = [np.arccos(q.unit(q.rotate(each.rotations[:, : len(spine)], spine).sum(1))[:, 1]) for each in retargeted]
    assert np.degrees(np.abs(leans[0] - leans[1])).mean() < 5
