"""Children and elders, and the clothes that hang over other clothes or hide the legs."""

import numpy as np
import pytest

from greenroom.bodies.cache import load_figure
from greenroom.bodies.shader_inputs import bind_pose, dual_quaternions
from greenroom.content.appearance.crowd_wardrobe import crowd_wardrobe
from greenroom.content.appearance.looks import Look, look_for
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINT, both
from staging import send, stage_of
from touching import PAIR, interact, until_touching


def alone(look, more=""):
    return stage_of(f"[cast.a]\nposition = [0, 0]\nfacing = 0\n{more}\nlook = {{ {look} }}\n")


def skinned(look, mesh, pose):
    """As the vertex shader does it, before any cloth settles or swings."""
    skin = dual_quaternions(*bind_pose(look), pose.positions[0], pose.rotations[0])[mesh["joints"].astype(int)]
    signs = np.sign(np.vecdot(skin[..., :4], skin[:, :1, :4]))
    blended = np.einsum("vi,vij->vj", mesh["weights"] * signs, skin)
    real, dual = np.split(blended / q.length(blended[:, :4])[:, None], 2, axis=1)
    return q.rotate(real, mesh["position"][:, :3]) + 2 * q.multiply(dual, q.inverse(real))[:, :3]


def test_no_name_or_crowd_is_given_a_new_age_a_hat_or_overwear():
    looks = [*crowd_wardrobe().bodies, *(look_for(f"person {number}") for number in range(100))]
    assert {(look.age, look.hat, look.overwear) for look in looks} == {("teen", "none", "none")}


def test_an_elder_stoops_and_walks_more_slowly():
    ahead, walked = [], []
    for age in ("adult", "elder"):
        stage = alone(f'age = "{age}", height = 1.7')
        joints = stage.pose().positions[0]
        ahead.append(joints[JOINT["head"], 2] - joints[JOINT["hips"], 2])
        send(stage, "move", "a", to=[4, 0])
        stage.step(2.5)
        walked.append(stage.state()["characters"]["a"]["position"][0])
    assert 0.03 < ahead[1] - ahead[0] < 0.12
    assert walked[1] < 0.9 * walked[0]


def test_a_seated_childs_feet_dangle_from_legs_that_keep_their_length():
    body, joints = physique("child", "average"), alone('age = "child"', "seated = true").pose().positions[0]
    hips, knees, ankles = (both(bone) for bone in ("UpperLeg", "LowerLeg", "Foot"))
    assert joints[ankles, 1].min() > body.rest[ankles[0], 1] * body.scale + 0.04
    assert joints[hips, 1] == pytest.approx(0.45, abs=0.02)
    assert q.length(joints[knees] - joints[ankles]) == pytest.approx(0.345 * body.scale)


def test_a_hugged_childs_head_rests_on_the_chest_and_not_in_it():
    stage = stage_of(PAIR.replace("[cast.b]", 'look = { age = "adult" }\n[cast.b]') + 'look = { age = "child" }')
    interact(stage, "hug")
    until_touching(stage)
    stage.step(2)
    pose, child = stage.pose(), physique("child", "average")
    above = (child.head_centre - child.rest[JOINT["head"]]) * child.scale
    head = pose.positions[1, JOINT["head"]] + q.rotate(pose.rotations[1, JOINT["head"]], above)
    spine = pose.positions[0, [JOINT["spine"], JOINT["chest"], JOINT["upperChest"]]]
    assert 0.19 < q.length(spine - head).min() < 0.3


@pytest.mark.slow
@pytest.mark.parametrize("bottom", ["gown", "floor_skirt"])
def test_a_skirt_to_the_floor_keeps_round_the_ankles_in_a_walk_and_on_a_chair(bottom):
    stage = alone(f'age = "adult", build = "average", bottom = "{bottom}", shoes = "boots"', "seated = true")
    look = stage._performance.simulation.model.scene.cast[0].look
    mesh = load_figure(look, "light")["body"]
    x, y, z = mesh["position"][:, :3].T
    hem = {name: values[(y < 0.2) & (np.hypot(x, z) > 0.19)] for name, values in mesh.items() if name != "triangles"}
    send(stage, "move", "a", to=[3, 1])
    for _ in range(36):
        pose = stage.pose()
        cloth = skinned(look, hem, pose)
        for ankle in pose.positions[0, both("Foot")]:
            bearings = np.sort(np.arctan2(*(cloth - ankle)[:, ::2].T))
            assert np.diff(bearings, append=bearings[0] + 2 * np.pi).max() < np.pi
        stage.step(0.13)


@pytest.mark.slow
def test_a_hat_holds_the_tallest_hair_and_a_turban_takes_its_place():
    def highest(material, **look):
        return load_figure(Look(**look), "light")[material]["position"][:, 1].max()

    assert highest("hair", hair="updo", hat="boater") < highest("body", hair="updo", hat="boater") - 0.02
    assert highest("body", hair="turban", hat="top_hat") == highest("body", hair="turban")
