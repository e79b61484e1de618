"""VRM 0.x and 1.0, read into one form."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from greenroom.content import limits
from greenroom.formats.gltf.reader import item
from greenroom.formats.gltf.schema import Document, Index, Label, Part, Real, Vector2, Vector4
from greenroom.motion.head import EYE_LIMITS

_OLD_PRESETS = {"joy": "happy", "sorrow": "sad", "fun": "relaxed", "a": "aa", "i": "ih", "u": "ou", "e": "ee"} | {
    "o": "oh",
    "blink_l": "blinkleft",
    "blink_r": "blinkright",
    "surprise": "surprised",
}
_OLD_THUMB = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
_OLD_COLOURS = {"_Color": "color", "_ShadeColor": "shadeColor", "_EmissionColor": "emissionColor"}
_SHORT = Field(max_length=limits.AVATAR_PARTS)


class _MorphBind(Part):
    node: int = -1  # in 1.0
    mesh: int = -1  # in 0.x
    index: int
    weight: Real = 0


class ColourBind(Part):
    material: Index
    type: str
    target_value: Vector4


class PlaceBind(Part):
    material: Index
    scale: Vector2 = (1, 1)
    offset: Vector2 = (0, 0)


class Expression(Part):
    morph_target_binds: Annotated[tuple[_MorphBind, ...], _SHORT] = ()
    material_color_binds: Annotated[tuple[ColourBind, ...], _SHORT] = ()
    texture_transform_binds: Annotated[tuple[PlaceBind, ...], _SHORT] = ()
    is_binary: bool = False
    override_blink: str | None = None
    override_look_at: str | None = None
    override_mouth: str | None = None


class _Expressions(Part):
    preset: dict[Label, Expression] = Field(default_factory=dict)
    custom: Annotated[dict[Label, Expression], _SHORT] = Field(default_factory=dict)


class _Bone(Part):
    node: int = -1
    bone: str = ""  # in 0.x


class _Humanoid(Part):
    human_bones: dict[str, _Bone] | tuple[_Bone, ...] = ()


class _Range(Part):
    input_max_value: Real = 90
    output_scale: Real | None = None
    x_range: Real | None = None  # in 0.x, as is the next
    y_range: Real | None = None


class _LookAt(Part):
    type: str = "bone"
    range_map_horizontal_outer: _Range = _Range()


class _New(Part):
    spec_version: Label = "1.0"
    meta: dict[str, Any] = Field(default_factory=dict)
    humanoid: _Humanoid = _Humanoid()
    expressions: _Expressions = _Expressions()
    look_at: _LookAt = _LookAt()


class _MaterialValue(Part):
    material_name: Label = ""
    property_name: str = ""
    target_value: tuple[Real, ...] = ()


class _Group(Part):
    name: Label = ""
    preset_name: Label = ""
    binds: Annotated[tuple[_MorphBind, ...], _SHORT] = ()
    material_values: Annotated[tuple[_MaterialValue, ...], _SHORT] = ()
    is_binary: bool = False


class _Master(Part):
    blend_shape_groups: Annotated[tuple[_Group, ...], _SHORT] = ()


class _FirstPerson(Part):
    look_at_type_name: str = "Bone"
    look_at_horizontal_outer: _Range = _Range()


class OldMaterial(Part):
    shader: str = ""
    render_queue: int = 0
    float_properties: dict[str, Real] = Field(default_factory=dict)
    vector_properties: dict[str, tuple[Real, ...]] = Field(default_factory=dict)
    texture_properties: dict[str, int] = Field(default_factory=dict)


class _Old(Part):
    meta: dict[str, Any] = Field(default_factory=dict)
    humanoid: _Humanoid = _Humanoid()
    blend_shape_master: _Master = _Master()
    first_person: _FirstPerson = _FirstPerson()
    material_properties: tuple[OldMaterial, ...] = ()


@dataclass(frozen=True, slots=True)
class Vrm:
    """Empty for a file that is not VRM."""

    version: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    bones: dict[str, int] = field(default_factory=dict)
    # By 1.0's name in lower case. Each morph bind has a mesh, and a weight from 0 to 1.
    expressions: dict[str, Expression] = field(default_factory=dict)
    eyes_by_bone: bool = True
    gaze_reach: float = np.degrees(EYE_LIMITS[1])  # at the rig's widest glance: degrees, or an expression's weight
    old_materials: tuple[OldMaterial, ...] = ()


def read_vrm(document: Document) -> Vrm:
    if new := document.extension("VRMC_vrm", _New):
        named = {**new.expressions.custom, **new.expressions.preset}
        expressions = {name.lower(): _by_mesh(document, each) for name, each in named.items()}
        by_bone = new.look_at.type != "expression"
        reach = _reach(new.look_at.range_map_horizontal_outer, by_bone)
        return Vrm(new.spec_version, new.meta, _bones(document, new.humanoid), expressions, by_bone, reach)
    if old := document.extension("VRM", _Old):
        bones = {_renamed(name): node for name, node in _bones(document, old.humanoid).items()}
        expressions = {}
        for group in sorted(old.blend_shape_master.blend_shape_groups, key=lambda each: bool(each.binds)):
            name = (group.name if group.preset_name.lower() in ("", "unknown") else group.preset_name).lower()
            expressions[_OLD_PRESETS.get(name, name)] = _upgraded(document, group)
        by_bone = old.first_person.look_at_type_name != "BlendShape"
        reach = _reach(old.first_person.look_at_horizontal_outer, by_bone)
        return Vrm("0.x", old.meta, bones, expressions, by_bone, reach, old.material_properties)
    return Vrm()


def _bones(document: Document, humanoid: _Humanoid) -> dict[str, int]:
    given = humanoid.human_bones
    pairs = list(given.items()) if isinstance(given, dict) else [(each.bone, each) for each in given]
    bones = {name: each.node for name, each in pairs if each.node >= 0}
    for node in bones.values():
        item(document.nodes, node, "node")
    return bones


def _renamed(bone: str) -> str:
    return next((bone.replace(old, new) for old, new in _OLD_THUMB.items() if bone.endswith(old)), bone)


def _reach(mapping: _Range, by_bone: bool) -> float:
    most = next((each for each in (mapping.output_scale, mapping.y_range) if each is not None), 10 if by_bone else 1)
    return float(max(most, 0) * min(np.degrees(EYE_LIMITS[1]) / max(mapping.x_range or mapping.input_max_value, 1), 1))


def _by_mesh(document: Document, expression: Expression) -> Expression:
    meshes = [(item(document.nodes, bind.node, "node").mesh, bind) for bind in expression.morph_target_binds]
    binds = tuple(bind.model_copy(update={"mesh": mesh}) for mesh, bind in meshes if mesh is not None)
    return expression.model_copy(update={"morph_target_binds": binds})


def _upgraded(document: Document, group: _Group) -> Expression:
    numbers = {material.name: number for number, material in enumerate(document.materials)}
    colours, places = [], []
    for value in group.material_values:
        if value.material_name in numbers and len(value.target_value) == 4:
            material, (a, b, c, d) = numbers[value.material_name], value.target_value
            if value.property_name in _OLD_COLOURS:
                red, green, blue = np.clip([a, b, c], 0, 1) ** 2.2
                kind = _OLD_COLOURS[value.property_name]
                colours.append(
                    ColourBind.model_construct(material=material, type=kind, target_value=(red, green, blue, d))
                )
            elif value.property_name == "_MainTex_ST":  # Unity counts V from the bottom.
                places.append(PlaceBind.model_construct(material=material, scale=(a, b), offset=(c, 1 - d - b)))
    return Expression.model_construct(
        morph_target_binds=tuple(bind.model_copy(update={"weight": bind.weight / 100}) for bind in group.binds),
        material_color_binds=tuple(colours),
        texture_transform_binds=tuple(places),
        is_binary=group.is_binary,
    )
