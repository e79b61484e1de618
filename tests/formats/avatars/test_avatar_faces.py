"""Which of an avatar's shapes move, and how far."""

import numpy as np
import pytest

from box_avatars import BODY, HEIGHT, Rig
from greenroom.base.errors import GreenroomError
from greenroom.content.animation.faces import FACE_CHANNELS, faces
from greenroom.content.appearance.avatars import Adjustments, face_signals
from greenroom.formats.avatars.converting import convert_file
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.face_signals import vrm_weights
from greenroom.motion.body.rig import JOINT

VOWELS = ("aa", "ih", "ou", "ee", "oh")


def face(*names, **channels):
    known = faces().emotions | faces().visemes
    return np.array(
        [sum(getattr(known[name], each) for name in names) + channels.get(each, 0) for each in FACE_CHANNELS]
    )


@pytest.fixture
def convert(tmp_path):
    return lambda rig, **keys: convert_file(rig.save(tmp_path / "a.glb"), Adjustments(**keys), [])


def shown(model, values):
    weights = dict(zip(model.face.names, model.face.weights(values).tolist(), strict=True))
    return {name: round(weight, 2) for name, weight in weights.items() if weight}


def centimetres(model, values):
    """How far the one corner that `Rig.shapes` moves has come forward."""
    shifts = model.morphs[:, 0]
    return 100 * HEIGHT * float(model.face.weights(values)[shifts[:, 3].astype(int)] @ shifts[:, 2])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        *zip(
            ("joy", "sadness", "anger", "surprise", "love"),
            ("happy", "sad", "angry", "surprised", "relaxed"),
            strict=True,
        ),
        *zip(VOWELS, VOWELS, strict=True),
    ],
)
def test_each_emotion_and_vowel_leads_with_its_own_vrm_expression(ours, theirs):
    group = face_signals().vrm[theirs].group
    weights = {name: each for name, each in vrm_weights(face(ours)).items() if face_signals().vrm[name].group == group}
    assert weights.pop(theirs) > max(0.29, *weights.values())


def test_both_versions_of_vrm_move_the_same_shape_forward(convert):
    new = Rig().shapes("x", "y")
    new.vrm({"sad": {"morphTargetBinds": [{"node": len(new.joints), "index": 1, "weight": 0.5}]}})
    old = Rig(turn=q.about(q.Y, np.pi)).shapes("x", "y")
    old.old_vrm([{"presetName": "Sorrow", "binds": [{"mesh": 0, "index": 1, "weight": 50}]}])
    for rig in (new, old):
        _, model = convert(rig)
        assert [centimetres(model, face(each)) for each in ("sadness", "joy")] == pytest.approx([1, 0], abs=0.01)


def test_binary_expressions_switch_and_overrides_block_or_blend(convert):
    rig = Rig().shapes(*"abcd")
    happy, angry = (
        rig.bind(0, isBinary=True, overrideBlink="blend"),
        rig.bind(1, overrideMouth="block", overrideBlink="blend"),
    )
    _, model = convert(rig.vrm({"happy": happy, "angry": angry, "blink": rig.bind(2), "aa": rig.bind(3)}))
    assert shown(model, face(smile=0.45, blink=1)) == {"blink": 1}
    assert shown(model, face(smile=0.55, blink=1, mouth_open=1)) == {"happy": 1, "aa": 1}
    assert shown(model, face(brow_inner=-0.5, blink=1, mouth_open=1)) == {"angry": 0.3, "blink": 0.7}


def test_a_full_smile_leaves_part_of_an_open_vowel(convert):
    groups = [
        {"presetName": name, "binds": [{"mesh": 0, "index": n, "weight": 100}]} for n, name in enumerate(["joy", "a"])
    ]
    _, model = convert(Rig().shapes("x", "y").old_vrm(groups))
    assert shown(model, face(smile=1, mouth_open=1)) == {"happy": 1, "aa": 0.65}


def test_eyes_follow_the_files_range_by_bone_or_by_expression(convert):
    def looking(kind, scale):
        rig = Rig().shapes("x")
        ranges = {"type": kind, "rangeMapHorizontalOuter": {"inputMaxValue": 70, "outputScale": scale}}
        summary, model = convert(rig.vrm({"lookLeft": rig.bind(0)}, lookAt=ranges))
        return summary.measures.eye_share, shown(model, face(gaze_x=1))

    assert looking("bone", 14) == (pytest.approx(0.2), {})
    assert looking("expression", 1) == (0, {"lookLeft": 0.5})


@pytest.mark.parametrize(
    "spell", [str, lambda name: "blendShape1." + name.replace("Left", "_L").replace("Right", "_R"), str.upper]
)
def test_arkit_shapes_are_found_however_they_are_spelt(convert, spell):
    _, model = convert(Rig().shapes(*map(spell, face_signals().arkit)))
    assert set(model.face.names) == set(face_signals().arkit)
    assert {"browInnerUp", "mouthFrownLeft"} <= set(shown(model, face("sadness")))
    assert shown(model, face(gaze_x=1)) == {"eyeLookOutLeft": 1, "eyeLookInRight": 1}


def test_other_shapes_are_guessed_from_their_names_and_reported(convert):
    summary, model = convert(Rig().shapes("Smile", "Blink.L", "Blink.R", "Mouth_Open", "Belly"))
    assert centimetres(model, face(smile=1)) == pytest.approx(0.85, abs=0.01)
    assert centimetres(model, face(blink=1)) == pytest.approx(2 + 3, abs=0.01)
    assert "Face, mouth: shapes guessed by name: jawOpen = Mouth_Open." in summary.sentences
    assert "Shapes not used, which `face` can map: Belly." in summary.sentences


def test_an_empty_shape_is_not_reported_as_working(convert):
    rig = Rig().shapes("Mouth_Open")
    del rig.json["accessors"][-1]["sparse"]
    summary, _ = convert(rig)
    assert summary.warnings == ("its shapes for jawOpen are empty, and move nothing",)
    assert "the face's mouth" in next(each for each in summary.sentences if each.startswith("Missing"))


def test_a_scenes_map_adds_replaces_and_removes(convert):
    rig = Rig().shapes("Smile", "Blink", "Grr")
    _, model = convert(rig, face={"Angry": {"Grr": 0.5, "Smile": -1}, "eyeBlinkLeft": "", "eyeBlinkRight": ""})
    assert model.face.names == ("angry",)
    assert centimetres(model, face("anger")) == pytest.approx(0.5, abs=0.01)
    for wrong, words in (({"angy": "Grr"}, "face.angy: .*'angry'"), ({"angry": "Grrr"}, "face.angry: .*'Grr'")):
        with pytest.raises(GreenroomError, match=words):
            convert(rig, face=wrong)


VISEMES = ("viseme_aa", "viseme_E", "viseme_I", "viseme_O", "viseme_U")


def emptied(rig, *names):
    mesh = rig.json["meshes"][0]
    for name in names:
        target = mesh["primitives"][0]["targets"][mesh["extras"]["targetNames"].index(name)]
        del rig.json["accessors"][target["POSITION"]]["sparse"]
    return rig


@pytest.mark.parametrize(
    "make",
    [
        lambda: emptied(Rig().shapes(*face_signals().arkit, *VISEMES), "jawOpen"),
        lambda: Rig().shapes(*(name for name in face_signals().arkit if name != "jawOpen"), *VISEMES),
        lambda: (rig := emptied(Rig().shapes("x", *VISEMES), "x")).vrm({"aa": rig.bind(0)}),
        lambda: emptied(Rig().shapes("A", *VISEMES), "A"),
    ],
    ids=["an empty jawOpen", "no jawOpen", "an empty VRM vowel", "an empty shape with a plainer name"],
)
def test_visemes_move_a_mouth_that_nothing_else_opens(convert, make):
    summary, model = convert(make())
    assert centimetres(model, face("aa")) > 1
    assert "aa = viseme_aa" in next(each for each in summary.sentences if each.startswith("Face, mouth"))
    assert summary.warnings == ()


def test_empty_blinks_and_emotions_give_way_and_are_named(convert):
    rig = emptied(Rig().shapes("x", "left", "right", "Smile"), "x")
    presets = {"blink": rig.bind(0), "happy": rig.bind(0), "blinkLeft": rig.bind(1), "blinkRight": rig.bind(2)}
    summary, model = convert(rig.vrm(presets))
    assert centimetres(model, face(blink=1)) == pytest.approx(2 + 3, abs=0.01)
    assert centimetres(model, face(smile=1)) > 3
    summary, _ = convert(emptied(Rig().shapes(*face_signals().arkit, *VISEMES), "jawOpen"))
    assert "Shapes that are empty, and were passed over: jawOpen." in summary.sentences


def test_jaw_and_eye_bones_move_where_their_shapes_are_empty(convert):
    bones = {"jaw": (0, 1.57, 0.05), "leftEye": (0.03, 1.68, 0.08), "rightEye": (-0.03, 1.68, 0.08)}
    rig = Rig(body=BODY | {joint: ("head", place) for joint, place in bones.items()}).shapes(*face_signals().arkit)
    _, model = convert(emptied(rig, "jawOpen", *(name for name in face_signals().arkit if "Look" in name)).vrm())
    assert {JOINT[joint] for joint in bones} <= set(model.pieces[0].mesh["joints"][:, 0])


def test_gaze_expressions_take_the_range_of_their_own_direction(convert):
    rig = Rig().shapes("x")
    ranges = {"type": "expression", "rangeMapVerticalUp": {"inputMaxValue": 48, "outputScale": 1}}
    _, model = convert(rig.vrm({"lookUp": rig.bind(0)}, lookAt=ranges))
    assert shown(model, face(gaze_y=1)) == {"lookUp": 0.5}
