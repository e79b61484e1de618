"""Whatever its maker's habits, the same body comes out the same."""

import numpy as np
import pytest

from box_avatars import BODY, HEIGHT, Rig, named, skinned
from greenroom.base.errors import GreenroomError
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file
from greenroom.formats.humanoid.bones import Bones
from greenroom.formats.humanoid.finder import find_humanoid
from greenroom.formats.matrices import compose
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, finger_joints

_MIXAMO = "Hips,Spine,Spine1,Spine2,Neck,Head", "UpLeg,Leg,Foot,ToeBase,Shoulder,Arm,ForeArm,Hand"
MAKERS = {
    "mixamo": named(*_MIXAMO, "Left{}", "Right{}"),
    "unreal": named(
        "pelvis,spine_01,spine_02,spine_03,neck_01,head",
        "thigh,calf,foot,ball,clavicle,upperarm,lowerarm,hand",
        "{}_l",
        "{}_r",
    ),
    "rigify": named(
        "DEF-spine,DEF-spine.001,DEF-spine.002,DEF-spine.003,DEF-spine.004,DEF-spine.006",
        "thigh,shin,foot,toe,shoulder,upper_arm,forearm,hand",
        "DEF-{}.L",
        "DEF-{}.R",
    ),
    "daz": named(
        "hip,abdomenLower,chestLower,chestUpper,neckLower,head",
        "ThighBend,Shin,Foot,Toe,Collar,ShldrBend,ForearmBend,Hand",
        "l{}",
        "r{}",
    ),
    "biped": named(
        "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Spine2,Bip01 Neck,Bip01 Head",
        "Thigh,Calf,Foot,Toe0,Clavicle,UpperArm,Forearm,Hand",
        "Bip01 L {}",
        "Bip01 R {}",
    ),
    "max": named(
        "Hips,lowerback,Chest,Chest2,Neck,Head", "Hip,Knee,Ankle,Toe,Collar,Shoulder,Elbow,Wrist", "Left{}", "Right{}"
    ),
    "makehuman": named(
        "root,spine05,spine03,spine01,neck01,head",
        "upperleg01,lowerleg01,foot,toe1-1,clavicle,upperarm01,lowerarm01,wrist",
        "{}.L",
        "{}.R",
    ),
    "smpl": named(
        "pelvis,spine1,spine2,spine3,neck,head",
        "hip,knee,ankle,foot,collar,shoulder,elbow,wrist",
        "left_{}",
        "right_{}",
    ),
    "capitals": named(*(each.upper() for each in _MIXAMO), "LEFT{}", "RIGHT{}"),
}
Z_UP, BACKWARDS = q.about(q.X, np.pi / 2), q.about(q.Y, np.pi)
PLACES = np.array([place for _, place in BODY.values()])


def bones_of(names, body=BODY):
    parents = [list(body).index(parent) if parent else -1 for parent, _ in body.values()]
    return Bones([names.get(joint, joint) for joint in body], parents, [place for _, place in body.values()])


def found_in(body, humanoid):
    return {joint: list(body)[bone] for joint, bone in zip(JOINTS, humanoid.bones, strict=True) if bone >= 0}


def in_t_pose(rig, path, **adjustments):
    """Its vertices in metres, in an order that no maker's habits change."""
    summary, model = convert_file(rig.save(path), Adjustments(**adjustments), [])
    rest = np.array(summary.measures.rest)
    assert rest[[JOINT[joint] for joint in BODY]][1:] * HEIGHT == pytest.approx(PLACES[1:], abs=0.003)
    return summary, np.sort(skinned(model, rest, np.tile(q.IDENTITY, (len(JOINTS), 1))) * HEIGHT, axis=0)


@pytest.mark.parametrize("dressing", ["{}", "mixamorig:{}", "Left_Hand_Guy_{}", "rig|{}_023", "{}_Armature"])
@pytest.mark.parametrize("maker", MAKERS)
def test_joints_are_found_by_each_makers_names_with_any_prefix(maker, dressing):
    humanoid = find_humanoid(bones_of({joint: dressing.format(name) for joint, name in MAKERS[maker].items()}))
    assert humanoid.method == "names"
    assert found_in(BODY, humanoid) == {joint: joint for joint in BODY}


def cluttered():
    """With twist bones, fingers, long bunches of hair, a skirt and controls."""
    body = dict(BODY)
    for side, x in (("left", 1), ("right", -1)):
        body[f"{side}ForeArmTwist"] = f"{side}LowerArm", (0.575 * x, 1.42, 0)
        body[f"{side}Hand"] = f"{side}ForeArmTwist", BODY[f"{side}Hand"][1]
        body[f"{side}HandIK"] = "hips", BODY[f"{side}Hand"][1]
        body[f"{side}Wristband"] = f"{side}ForeArmTwist", (0.68 * x, 1.42, 0)
        chains = {
            ("head", f"{side}Hair"): [(0.1 * x + 0.03 * x * n, 1.7 - 0.2 * n, -0.1) for n in range(5)],
            ("hips", f"{side}Skirt"): [(0.15 * x + 0.03 * x * n, 0.9 - 0.15 * n, 0) for n in range(4)],
        }
        for (parent, name), places in chains.items():
            for number, place in enumerate(places):
                body[f"{name}{number}"] = f"{name}{number - 1}" if number else parent, place
        for number, finger in enumerate(("Thumb", "Index", "Middle", "Ring", "Little")):
            joints = [f"{side}Hand", *finger_joints(side, finger)]
            for along in range(3):
                reach = (0.78 if number else 0.72) + 0.03 * along
                body[joints[along + 1]] = joints[along], (reach * x, 1.42, 0.05 - 0.02 * number)
    return body


@pytest.mark.parametrize("method", ["names", "shape"])
def test_extra_bones_are_not_taken_for_joints(method):
    body = cluttered()
    humanoid = find_humanoid(bones_of(dict.fromkeys(body, "") if method == "shape" else {}, body))
    assert humanoid.method == method
    assert found_in(body, humanoid) == {joint: joint for joint in body if joint in JOINT}


def test_rigify_limbs_may_hang_from_the_root():
    loose = ("UpperLeg", "Shoulder", "UpperArm")
    body = {"root": (None, (0, 0, 0))}
    body |= {joint: ("root" if joint.endswith(loose) or not up else up, at) for joint, (up, at) in BODY.items()}
    assert found_in(body, find_humanoid(bones_of(MAKERS["rigify"], body))) == {joint: joint for joint in BODY}


def test_a_mirrored_skeleton_faces_the_way_its_feet_point():
    body = {joint: (parent, (-x, y, z)) for joint, (parent, (x, y, z)) in BODY.items()}
    humanoid = find_humanoid(bones_of({}, body))
    assert q.angle_between(humanoid.upright, q.IDENTITY) < 1e-6
    assert found_in(body, humanoid)["leftHand"] == "rightHand"


def test_a_quadruped_is_refused_whatever_its_bones_are_called():
    def on_all_fours(joint, x, y, z):
        if "Leg" in joint or joint.endswith(("Foot", "Toes")):
            return x, y, z
        return (np.sign(x) * 0.1, 1.0 - 1.3 * abs(x), 0.9) if x else (0, 0.95, 2 * (y - 0.95))

    body = {joint: (parent, on_all_fours(joint, *place)) for joint, (parent, place) in BODY.items()}
    for names in ({}, dict.fromkeys(body, "")):
        with pytest.raises(GreenroomError, match="is not a humanoid"):
            find_humanoid(bones_of(names, body))


def in_mid_stride():
    rig = Rig(MAKERS["unreal"])
    for joint in ("hips", "chest", "leftUpperLeg", "rightLowerArm"):
        node = rig.json["nodes"][rig.joints.index(joint)]
        bent = np.reshape(node["matrix"], (4, 4)).T @ compose(np.zeros(3), q.about(q.X, 0.3), np.ones(3))
        node["matrix"] = bent.T.ravel().tolist()
    return rig


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: Rig(), id="no names"),
        pytest.param(lambda: Rig(MAKERS["daz"], Z_UP, unit=0.01), id="Z up in centimetres"),
        pytest.param(lambda: Rig(MAKERS["biped"], BACKWARDS, unit=0.0254, arms=45), id="backwards A-pose in inches"),
        pytest.param(lambda: Rig(None, q.multiply(Z_UP, q.about(q.Y, np.pi / 2)), 100, 70), id="nameless and odd"),
        pytest.param(lambda: Rig(MAKERS["mixamo"], skins=2), id="two skins"),
        pytest.param(lambda: Rig(MAKERS["mixamo"], skins=0), id="no skin"),
        pytest.param(lambda: Rig().vrm(), id="VRM 1.0"),
        pytest.param(lambda: Rig(turn=BACKWARDS).old_vrm(), id="VRM 0.x"),
        pytest.param(in_mid_stride, id="nodes left in mid-stride"),
    ],
)
def test_units_axes_facing_and_rest_pose_are_absorbed(make, tmp_path):
    summary, vertices = in_t_pose(make(), tmp_path / "odd.glb")
    assert summary.height == pytest.approx(HEIGHT, abs=0.003)
    assert vertices == pytest.approx(in_t_pose(Rig(MAKERS["mixamo"]), tmp_path / "plain.glb")[1], abs=0.004)
    assert (vertices[0, 1], vertices[-1, 0], vertices[-1, 2]) == pytest.approx((0, 0.85, 0.19), abs=0.004)


def test_a_scene_corrects_the_map_by_name_or_number(tmp_path):
    swapped = MAKERS["mixamo"] | {"leftLowerArm": "LeftHand", "leftHand": "LeftForeArm"}
    in_t_pose(
        Rig(swapped), tmp_path / "a.glb", bones={"leftLowerArm": "LeftHand", "leftHand": list(BODY).index("leftHand")}
    )
    without = find_humanoid(bones_of({}), corrections={"leftToes": "", "neck": ""})
    assert set(BODY) - set(found_in(BODY, without)) == {"leftToes", "neck"}
    with pytest.raises(GreenroomError, match=r"bones.head: unknown bone 'haed'; did you mean 'head'"):
        find_humanoid(bones_of({}), corrections={"head": "haed"})
