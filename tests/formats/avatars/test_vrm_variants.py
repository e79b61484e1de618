"""VRM and VRMA files as the specifications allow them, and as exporters have written them."""

import numpy as np
import pytest

from box_avatars import BODY, HEIGHT, Rig, png
from greenroom.base.errors import GreenroomError
from greenroom.bodies.avatar_model import GLOW, PLACE, TINT, TURN
from greenroom.content.animation.faces import FACE
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file
from greenroom.formats.motion.report import describe
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS
from motion_files import playing, stage_with

BACKWARDS = q.about(q.Y, np.pi)
KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(68)


@pytest.fixture
def convert(tmp_path):
    return lambda rig: convert_file(rig.save(tmp_path / "a.vrm"), Adjustments(), [])


def piece(model, name):
    return next(each for each in model.pieces if each.name == name)


def without(rig, *joints):
    """Their nodes stay, between the bones of the map."""
    for joint in joints:
        del rig.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][joint]
    return rig


def under_a_scaled_root():
    rig = Rig(unit=0.01).vrm()
    root = rig.add("nodes", children=[0], scale=[0.01] * 3, translation=[0, 0, 0.4])
    rig.add("scenes", nodes=[])
    rig.json["scene"] = rig.add("scenes", nodes=[root, len(BODY)])
    return rig


def with_every_key_written():
    """Some serialisers write null or -1 for whatever is not there."""
    rig = Rig(turn=BACKWARDS).shapes("x")
    unused = {"name": None, "presetName": "unknown", "binds": None, "materialValues": None, "isBinary": None}
    rig.old_vrm([unused], firstPerson=None, materialProperties=[{"shader": None, "floatProperties": None}])
    rig.json["extensions"]["VRM"]["humanoid"]["humanBones"].append({"bone": "jaw", "node": -1})
    rig.json["nodes"] = [{"mesh": -1, "skin": -1, "children": None} | node for node in rig.json["nodes"]]
    rig.json["accessors"][-1]["bufferView"] = -1
    rig.add("textures", source=rig.add("images", bufferView=rig.view(png("red")), uri=""), sampler=-1)
    surface = {"baseColorTexture": {"index": 0}}
    material = rig.add("materials", pbrMetallicRoughness=surface, emissiveTexture={"index": -1}, alphaMode=None)
    primitive = rig.json["meshes"][0]["primitives"][0]
    primitive["material"] = material
    primitive["targets"][0] |= {"TANGENT": -1, "extra": {"name": "x"}}
    return rig


def with_all_that_is_not_drawn():
    rig = Rig().vrm(firstPerson={"meshAnnotations": [{"node": len(BODY), "type": "auto"}]})
    rig.json["extensions"]["VRMC_springBone"] = {"specVersion": "1.0", "springs": [{"joints": [{"node": 5}]}]}
    rig.json["extensionsRequired"] = ["VRMC_vrm", "VRMC_springBone", "VRMC_materials_mtoon", "KHR_materials_unlit"]
    return rig


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: without(Rig().vrm(), "chest", "upperChest", "neck", "leftShoulder"), id="few bones"),
        under_a_scaled_root,
        with_every_key_written,
        with_all_that_is_not_drawn,
    ],
)
def test_the_same_body_comes_out(convert, make):
    summary, _ = convert(make())
    joints = ("head", "leftHand", "rightLowerArm", "leftLowerLeg", "rightFoot")
    rest = np.array(summary.measures.rest)[[JOINT[joint] for joint in joints]]
    assert rest * summary.height == pytest.approx(np.array([BODY[joint][1] for joint in joints]), abs=0.004)
    assert (summary.height, summary.warnings) == (pytest.approx(HEIGHT, abs=0.003), ())


@pytest.mark.parametrize(
    ("parent", "place", "kind", "source", "weight", "moves_with"),
    [
        ("leftShoulder", "leftUpperArm", "aim", "leftLowerArm", 1, "leftUpperArm"),
        ("hips", "rightUpperLeg", "aim", "rightLowerLeg", 1, "rightUpperLeg"),
        ("hips", "leftUpperLeg", "rotation", "leftUpperLeg", 1, "leftUpperLeg"),
        ("hips", "leftUpperLeg", "rotation", "leftUpperLeg", 0.3, "hips"),
        ("hips", "leftUpperLeg", "rotation", "leftUpperArm", 1, "hips"),
        ("hips", "leftUpperLeg", "aim", None, 1, "hips"),
        ("leftUpperArm", "leftLowerArm", "roll", "leftLowerArm", 1, "leftUpperArm"),
    ],
)
def test_a_sleeve_that_is_constrained_to_a_limb_moves_with_it(convert, parent, place, kind, source, weight, moves_with):
    at = np.array(BODY[place][1])
    rig = Rig(body=BODY | {"helper": (parent, at), "sleeve": ("helper", at)})
    rig.hang("sleeve", at + 0.05 * np.eye(3), [0, 1, 2], material=rig.add("materials", name="sleeve"))
    constraint = {kind: {"source": rig.joints.index(source) if source else -1, "weight": weight}}
    rig.json["nodes"][len(BODY)]["extensions"] = {"VRMC_node_constraint": {"constraint": constraint}}
    _, model = convert(without(rig.vrm(), "helper", "sleeve"))
    assert {JOINTS[int(joint)] for joint in piece(model, "sleeve").mesh["joints"][:, 0]} == {moves_with}


def test_an_old_material_may_be_described_only_in_unity_s_terms(convert):
    rig = Rig(turn=BACKWARDS)
    texture = rig.texture(png("red"))
    for name in ("hair", "veil", "plain"):
        rig.panel(0, {"name": name})
    hair = {
        "shader": "VRM/MToon",
        "floatProperties": {"_BlendMode": 1, "_Cutoff": 0.25, "_CullMode": 0},
        "vectorProperties": {"_Color": [1, 0.5, 0, 1], "_MainTex": [0.1, 0.2, 2, 0.5]},
        "textureProperties": {"_MainTex": texture},
    }
    others = [{"shader": "VRM/UnlitTransparent"}, hair | {"shader": "VRM_USE_GLTFSHADER"}]
    _, model = convert(rig.old_vrm(materialProperties=[hair, *others]))
    hair, veil, plain = (piece(model, name) for name in ("hair", "veil", "plain"))
    assert (hair.picture, hair.double_sided, hair.material[TURN, 2], veil.blended) == (0, True, 0.25, True)
    assert hair.material[[TINT, PLACE]] == pytest.approx(np.array([(1, 0.218, 0, 1), (2, 0.5, 0.1, 0.3)]), abs=0.001)
    assert (plain.picture, plain.double_sided, plain.material[TINT, 1]) == (-1, False, 1)


@pytest.mark.parametrize("source", [None, "the same", "a fallback"])
def test_ktx2_with_no_fallback_leaves_plain_colour_and_a_warning(convert, source):
    rig = Rig().vrm()
    images = [rig.add("images", bufferView=rig.view(data)) for data in (KTX2, png("red"))]
    fallback = {"source": images[source == "a fallback"]} if source else {}
    use = {"index": rig.add("textures", extensions={"KHR_texture_basisu": {"source": 0}}, **fallback)}
    surface = {"baseColorTexture": use, "baseColorFactor": [0, 1, 0, 1]}
    rig.panel(0, {"name": "badge", "pbrMetallicRoughness": surface, "emissiveTexture": use, "emissiveFactor": [1] * 3})
    rig.json["extensionsRequired"] = ["KHR_texture_basisu"]
    summary, model = convert(rig)
    read, rows = source == "a fallback", piece(model, "badge").material
    assert (len(model.pictures), "KTX2" in str(summary.warnings)) == (read, not read)
    assert (*rows[TINT, :3], *rows[GLOW, :3]) == (0, 1, 0, read, read, read)


def vrma(path, *takes, humanoid=True, rig=None):
    """Each take holds a value for 3 s: by a preset's name its weight, and by a joint's its turn from rest."""
    rig = rig or Rig()
    extension = {"humanoid": rig.vrm().json["extensions"]["VRMC_vrm"]["humanoid"]} if humanoid else {}
    if not humanoid:
        rig.json = {"asset": rig.json["asset"]}
    presets = {}
    for take in takes:
        samplers, channels = [], []
        for name, value in take.items():
            if name in BODY:
                target, value = {"node": rig.joints.index(name), "path": "rotation"}, rig.turned(name, value)
            else:
                presets[name] = {"node": rig.add("nodes")}
                target, value = presets[name] | {"path": "translation"}, (value, 0, 0)
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": rig.accessor([0, 3]), "output": rig.accessor([value, value])})
        rig.add("animations", samplers=samplers, channels=channels)
    rig.json["extensions"] = {"VRMC_vrm_animation": extension | {"expressions": {"preset": presets}}}
    return rig.save(path / "a.vrma")


def face_of(stage):
    return stage._performance.frame().faces[0]


@pytest.mark.parametrize("humanoid", [False, True])
def test_an_animation_of_the_face_alone_leaves_the_body_to_act(tmp_path, humanoid):
    file = vrma(tmp_path, {"happy": 1.5, "blinkLeft": 1, "blinkRight": 1}, humanoid=humanoid)
    stage, idle = playing(tmp_path, file), stage_with(tmp_path, file)
    stage.step(1)
    idle.step(1.1)
    assert face_of(stage)[[FACE["smile"], FACE["blink"]]] == pytest.approx(1, abs=0.1)
    assert q.length(stage.pose().positions - idle.pose().positions).max() < 0.02
    assert "Expressions: happy, blinkLeft, blinkRight." in describe(file).sentences
    with pytest.raises(GreenroomError, match="moves only the face"):
        stage_with(tmp_path, file, "parts = ['arms']")


@pytest.mark.parametrize("unit", [1, 0.01])
def test_the_first_of_several_animations_plays_unless_another_is_named(tmp_path, unit):
    takes = ({"leftUpperArm": q.about(q.Z, angle)} for angle in (0.8, -0.8))
    file = vrma(tmp_path, *takes, rig=Rig(unit=unit))
    for keys, rise in (("", 0.8), ("animation = '2'", -0.8)):
        stage = playing(tmp_path, file, keys)
        stage.step(1)
        shoulder, hand = stage.pose().positions[0, [JOINT["leftUpperArm"], JOINT["leftHand"]]]
        assert np.arcsin(q.unit(hand - shoulder)[1]) == pytest.approx(rise, abs=0.1)


@pytest.mark.parametrize("meta", [{}, {"name": "Ada", "allowExcessivelyViolentUsage": None}])
def test_every_term_that_a_licence_leaves_out_is_given_its_default(convert, meta):
    summary, _ = convert(Rig().vrm(meta=meta))
    assert summary.sentences[-1].partition("VRM's defaults: ")[2].rstrip(".").split("; ") == [
        "who may act as it: onlyAuthor",
        "commercial use: personalNonProfit",
        "credit: required",
        "redistribution: not allowed",
        "modification: prohibited",
        "very violent use: not allowed",
        "very sexual use: not allowed",
        "political or religious use: not allowed",
        "antisocial or hateful use: not allowed",
    ]
