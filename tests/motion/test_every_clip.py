"""Each clip is played on each build, in an emotion that uses it, by someone looking well to one side."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from greenroom.bodies.cache import load_figure
from greenroom.bodies.shader_inputs import bind_pose
from greenroom.content.animation.clips import PARTS, built_in_clips, clip_sets
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import Look
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, both
from pose_measures import assert_natural
from staging import feel, film, look, send, stage_of

BUILDS = [*product(("teen", "adult"), builds().builds), ("child", "average"), ("elder", "average")]
PLAIN = {"top": "sweater", "bottom": "jeans"}
BY_PART = {part: [name for name, clip in built_in_clips().items() if clip.part == part] for part in PARTS}
ARMS = sorted(BY_PART["arms"], key=lambda name: built_in_clips()[name].seconds)
HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2)}  # There are more clips than a cast may have members.
DEEPEST = 0.015  # Cloth and cheeks give this much.


def emotion_using(clip):
    return next((label for label, each in clip_sets().emotions.items() if clip in each.arms), "neutral")


def performing(age, build, clips, setting=""):
    """One character for each of these arms clips, all on one spot, and someone for them to look at."""
    keys = ", ".join(f'{key} = "{value}"' for key, value in (PLAIN | {"age": age, "build": build}).items())
    text = "".join(f"[cast.{name}]\nposition = [0, 0]\nfacing = 0\n{setting}\nlook = {{ {keys} }}\n" for name in clips)
    stage = stage_of(text + "[cast.left]\nposition = [1.2, 0.6]\n[cast.right]\nposition = [-0.8, 1]\n")
    for number, name in enumerate(clips):
        look(stage, name, ("left", "right")[(number + BUILDS.index((age, build))) % 2])
        feel(stage, name, emotion_using(name), 1)
    stage.step(1)
    for name in clips:
        send(stage, "gesture", name, clip=name)
    return stage


@pytest.mark.slow
@pytest.mark.parametrize(("age", "build"), BUILDS)
@pytest.mark.parametrize("half", HALVES)
@pytest.mark.thorough
def test_every_clip_keeps_the_limits_of_motion(age, build, half):
    clips = ARMS[HALVES[half]]
    stage = performing(age, build, clips)
    for part in ("head", "torso", "legs"):
        for name, clip in zip(clips, BY_PART[part][HALVES[half]], strict=False):
            send(stage, "gesture", name, clip=clip)
    assert_natural(stage, *film(stage, max(clip.seconds for clip in built_in_clips().values()) + 0.5))


class Skin:
    """Some vertices of a generated mesh, posed by blending their joints' transforms."""

    def __init__(self, look, mesh, chosen):
        self.bind_positions, self.bind_rotations = bind_pose(look)
        self.points, self.normals = mesh["position"][chosen, :3], mesh["normal"][chosen]
        self.weights = np.zeros((len(self.points), len(JOINTS)))
        rows = np.arange(len(self.points))[:, None]
        np.add.at(self.weights, (rows, mesh["joints"][chosen].astype(int)), mesh["weights"][chosen])

    def posed(self, positions, rotations):
        turns = q.multiply(rotations, q.inverse(self.bind_rotations))
        matrices = q.rotate(turns[:, None], np.eye(3))
        shifts = positions - q.rotate(turns, self.bind_positions)
        blended = (self.weights @ matrices.reshape(-1, 9)).reshape(-1, 3, 3)
        points, normals = (np.einsum("vi,vij->vj", each, blended) for each in (self.points, self.normals))
        return points + self.weights @ shifts, q.unit(normals)


@cache
def skins(age, build):
    """The hands, and the outward faces of the trunk and head."""
    look = Look(age=age, build=build, **PLAIN)
    meshes = load_figure(look, "light")
    body, face = meshes["body"], meshes["face"]
    owner = body["joints"][:, 0].astype(int)
    in_hand = np.array(
        [any(word in name for word in ("Hand", "Proximal", "Intermediate", "Distal")) for name in JOINTS]
    )
    hands = np.flatnonzero(in_hand[owner])
    outward = q.dot(body["normal"], q.unit(body["position"][:, :3] * (1, 0, 1))) > 0.6
    trunk = np.isin(owner, [JOINT[name] for name in ("hips", "spine", "chest", "upperChest")]) & outward
    return (
        Skin(look, body, hands[:: len(hands) // 150]),
        [Skin(look, body, trunk), Skin(look, face, np.arange(0, len(face["position"]), 2))],
    )


def depth_inside(points, surface, normals):
    """How far the deepest point lies behind the surface nearest to it."""
    # The squares of the distances, less a constant for each point, as one product.
    nearest = (np.c_[-2 * points, np.ones(len(points))] @ np.c_[surface, q.dot(surface, surface)].T).argmin(1)
    away = points - surface[nearest]
    depth = -q.dot(away, normals[nearest])
    return np.where(depth > 0.7 * q.length(away), depth, 0).max()


def sinking(age, build, positions, rotations):
    hands, solids = skins(age, build)
    elbows, wrists = positions[both("LowerArm")], positions[both("Hand")]
    bones = np.concatenate([elbows + (wrists - elbows) * share for share in np.linspace(0, 1, 5)])
    points = np.concatenate([hands.posed(positions, rotations)[0], bones])
    return max(depth_inside(points, *solid.posed(positions, rotations)) for solid in solids)


@pytest.mark.slow
@pytest.mark.parametrize(("age", "build"), BUILDS)
@pytest.mark.parametrize("half", HALVES)
@pytest.mark.thorough
def test_hands_and_forearms_stay_out_of_the_head_and_torso(age, build, half):
    clips = ARMS[HALVES[half]]
    stage = performing(age, build, clips)
    sunk = {}
    for _ in range(5):
        stage.step(0.47)
        pose = stage.pose()
        for name, positions, rotations in zip(clips, pose.positions, pose.rotations, strict=False):
            sunk[name] = max(sunk.get(name, 0), sinking(age, build, positions, rotations))
    assert {name: round(depth, 3) for name, depth in sunk.items() if depth > DEEPEST} == {}


@pytest.mark.parametrize("joint", ["chest", "leftEye"])
def test_the_measure_finds_a_hand_that_has_sunk_in(joint):
    pose = performing("teen", "average", ARMS[:1]).pose()
    positions = pose.positions[0].copy()
    hand = slice(JOINT["leftHand"], JOINT["leftLittleDistal"] + 1)
    positions[hand] += positions[JOINT[joint]] - positions[JOINT["leftMiddleProximal"]]
    assert sinking("teen", "average", positions, pose.rotations[0]) > 2 * DEEPEST


@pytest.mark.slow
@pytest.mark.parametrize(("age", "build"), BUILDS)
def test_hands_meet_the_face_the_hips_and_each_other(age, build):
    hands, (trunk, head) = skins(age, build)
    touching = {"face_in_hands": head, "stroke_chin": head, "hand_to_brow": head, "wipe_tear": head}
    touching |= {"akimbo": trunk, "hand_on_heart": trunk, "palms_together": None, "clasp_high": None}
    clips = list(touching)
    stage = performing(age, build, clips)
    stage.step(1.5)
    pose = stage.pose()

    def gap(clip, solid):
        posed = pose.positions[clips.index(clip)], pose.rotations[clips.index(clip)]
        points, left = hands.posed(*posed)[0], hands.points[:, 0] > 0
        if solid is None:
            return q.length(points[left, None] - points[~left]).min()
        surface, normals = solid.posed(*posed)
        point, vertex = np.unravel_index(q.length(points[:, None] - surface).argmin(), (len(points), len(surface)))
        return abs(q.dot(points[point] - surface[vertex], normals[vertex]))

    assert {clip: round(gap(clip, solid), 3) for clip, solid in touching.items() if gap(clip, solid) > 0.015} == {}
