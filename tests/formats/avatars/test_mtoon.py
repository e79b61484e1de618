"""Reading MToon's settings from VRM 0.x and 1.0, however faulty they are."""

import numpy as np
import pytest

from box_avatars import HEIGHT, Rig, png
from greenroom.base import limits
from greenroom.bodies.avatar_model import MATERIAL_ROWS, OUTLINE, PLACE, RIM, WIDTH
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.avatars.converting import convert_file

MAIN = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
OUTLINED = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.004}


def panel(material):
    """Textures 0 to 3 are sound, 4 is no picture and 5 is cut short."""
    rig = Rig()
    for data in (*map(png, ("red", "green", "blue", "white")), b"no picture", png("red", (64, 64))[:-60]):
        rig.texture(data)
    rig.panel(0, {"name": "coat", **material})
    return rig


def new(settings, material=MAIN, **expressions):
    return panel(material | {"extensions": {"VRMC_materials_mtoon": settings}}).vrm(expressions)


def old(numbers=(), vectors=(), textures=(), **more):
    given = {"floatProperties": dict(numbers), "vectorProperties": dict(vectors), "textureProperties": dict(textures)}
    return panel(MAIN).old_vrm(materialProperties=[{"shader": "VRM/MToon", **given, **more}])


@pytest.fixture
def read(tmp_path):
    def coat_and_warnings(rig):
        summary, model = convert_file(rig.save(tmp_path / "a.vrm"), Adjustments(), [])
        return next(each for each in model.scaled(HEIGHT).pieces if each.name == "coat"), " ".join(summary.warnings)

    return coat_and_warnings


def test_both_versions_give_the_same_material(read):
    numbers = {"_ShadeShift": -0.2, "_ShadeToony": 0.5, "_IndirectLightIntensity": 0.25, "_RimLift": 0.1}
    numbers |= {"_RimFresnelPower": 3, "_RimLightingMix": 0.5, "_OutlineWidthMode": 1, "_OutlineWidth": 0.4}
    numbers |= {"_OutlineColorMode": 1, "_OutlineLightingMix": 0.75, "_OutlineScaledMaxDistance": 1000}
    vectors = {"_ShadeColor": [0.5, 0, 1, 1], "_RimColor": [0, 0.5, 0, 1], "_OutlineColor": [0, 0, 0.5, 1]}
    textures = {"_MainTex": 0, "_ShadeTexture": 1, "_RimTexture": 2, "_SphereAdd": 3, "_OutlineWidthTexture": 2}
    half = 0.5**2.2
    settings = OUTLINED | {
        "shadingShiftFactor": -0.1,
        "shadingToonyFactor": 0.7,
        "giEqualizationFactor": 0.75,
        "parametricRimLiftFactor": 0.1,
        "parametricRimFresnelPowerFactor": 3,
        "rimLightingMixFactor": 0.5,
        "outlineLightingMixFactor": 0.75,
        "shadeColorFactor": [half, 0, 1],
        "parametricRimColorFactor": [0, half, 0],
        "outlineColorFactor": [0, 0, half],
        "shadeMultiplyTexture": {"index": 1},
        "rimMultiplyTexture": {"index": 2},
        "matcapTexture": {"index": 3},
        "outlineWidthMultiplyTexture": {"index": 2},
    }
    (first, first_warnings), (second, second_warnings) = read(old(numbers, vectors, textures)), read(new(settings))
    assert first.material == pytest.approx(second.material)
    assert (first.samplers, first.passes()) == (second.samplers, second.passes())
    assert (len(first.samplers), list(first.passes())) == (5, ["solid", "outline"])
    assert first_warnings == second_warnings == ""


def test_an_outline_in_metres_grows_with_the_avatar(read):
    coat, _ = read(new(OUTLINED))
    assert (coat.material[WIDTH, 0], coat.scaled(2).material[WIDTH, 0]) == pytest.approx((0.004, 0.008), rel=0.01)


def test_an_old_outline_on_the_screen_is_in_hundredths_of_half_its_height(read):
    coat, _ = read(old({"_OutlineWidthMode": 2, "_OutlineWidth": 0.5, "_OutlineScaledMaxDistance": 2}))
    assert coat.material[WIDTH, :3] == pytest.approx((0, 0.0025, 2))


def test_only_an_old_material_shades_its_main_texture_unasked(read):
    assert read(old())[0].samplers == {"picture": 0, "shade_picture": 0}
    assert read(new({}))[0].samplers == {"picture": 0}


def test_a_shade_texture_is_placed_by_its_own_transform_if_there_is_no_main_one(read):
    texture = {"index": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}
    assert read(new({"shadeMultiplyTexture": texture}, {}))[0].material[PLACE] == pytest.approx((2, 3, 0, 0))


def test_an_expression_recolours_the_rim_and_outline_of_a_toon_material_alone(read):
    binds = [{"material": 0, "type": each, "targetValue": [1, 0, 0, 1]} for each in ("rimColor", "outlineColor")]
    happy = {"materialColorBinds": binds}
    toon, plain = read(new(OUTLINED, happy=happy))[0], read(panel(MAIN).vrm({"happy": happy}))[0]
    assert toon.material_at(np.ones(1))[[RIM, OUTLINE], :3].tolist() == [[1, 0, 0]] * 2
    assert (len(plain.material), plain.changes.any(), list(plain.passes())) == (MATERIAL_ROWS, False, ["solid"])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("outlineWidthFactor", 1e30),
        ("outlineWidthFactor", -1),
        ("outlineWidthMode", "thick"),
        ("parametricRimFresnelPowerFactor", -3),
        ("parametricRimColorFactor", [1, 1]),
        ("shadingToonyFactor", "very"),
        ("shadingShiftFactor", float("nan")),
        ("shadingShiftTexture", {"index": 1, "scale": 1e300}),
        ("matcapTexture", 3),
    ],
)
def test_a_faulty_setting_gets_its_default_and_a_warning(read, key, value):
    coat, warnings = read(new(OUTLINED | {key: value}))
    usual, _ = read(new({name: each for name, each in OUTLINED.items() if name != key}))
    assert (coat.material.tolist(), coat.samplers) == (usual.material.tolist(), usual.samplers)
    assert f"{key} " in warnings
    assert "in coat" in warnings


@pytest.mark.parametrize(
    ("rig", "named"),
    [
        (lambda: new("toon"), "VRMC_materials_mtoon"),
        (lambda: old({"_OutlineWidthMode": 1, "_OutlineWidth": 1e9}), "_OutlineWidth"),
        (lambda: old({"_OutlineWidthMode": 7, "_OutlineWidth": 1}), "_OutlineWidthMode"),
        (lambda: old({"_RimLift": "high"}), "_RimLift"),
        (lambda: old({"_ShadeToony": 1e300}), "_ShadeToony"),
        (lambda: old(vectors={"_RimColor": [1e9, 0, 0, 1]}), "_RimColor"),
        (lambda: old(vectors={"_ShadeColor": 1}), "_ShadeColor"),
        (lambda: old(textures={"_MainTex": 3, "_SphereAdd": 1}), "_SphereAdd"),
        (lambda: old(floatProperties=[]), "floatProperties"),
    ],
)
def test_a_warning_names_the_fault_as_the_file_does(read, rig, named):
    coat, warnings = read(rig())
    assert named in warnings.split()
    assert (coat.toon, list(coat.passes()), "matcap_picture" in coat.samplers) == (True, ["solid"], False)
    assert np.abs(coat.material).max() <= 1000


@pytest.mark.parametrize("index", [4, 5, 99], ids=["no picture", "cut short", "missing"])
def test_a_lost_texture_is_done_without(read, index):
    lost = {key: {"index": index} for key in ("shadeMultiplyTexture", "rimMultiplyTexture", "matcapTexture")}
    coat, warnings = read(new(lost | {"parametricRimColorFactor": [1, 1, 1]}))
    assert (coat.samplers, coat.material[RIM, :3].any()) == ({"picture": 0, "shade_picture": 0}, False)
    assert "the shade texture of coat, the rim texture of coat, the matcap texture of coat" in warnings


def test_toon_textures_do_not_take_an_avatar_over_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "AVATAR_TEXTURE_PIXELS", 20)
    coat, warnings = read(new({"matcapTexture": {"index": 1}}))
    assert (coat.samplers, "the matcap texture of coat" in warnings) == ({"picture": 0}, True)
