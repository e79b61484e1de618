"""VRM 0.x and 1.0, read into one form."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from pydantic import Field, model_validator

from greenroom.base import limits
from greenroom.formats.gltf.reader import item
from greenroom.formats.gltf.schema import Document, Index, Label, Part, Real, Vector2, Vector4, fits, label
from greenroom.motion.body.eye_ranges import DOWN, EYE_LIMITS, OUTWARD, UP

_OLD_PRESETS = {"joy": "happy", "sorrow": "sad", "fun": "relaxed", "a": "aa", "i": "ih", "u": "ou", "e": "ee"} | {
    "o": "oh",
    "blink_l": "blinkleft",
    "blink_r": "blinkright",
    "surprise": "surprised",
}
_OLD_THUMB = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
_OLD_COLOURS = {"_Color": "color", "_ShadeColor": "shadeColor", "_EmissionColor": "emissionColor"}
_OLD_COLOURS |= {"_RimColor": "rimColor", "_OutlineColor": "outlineColor"}
_SHORT = Field(max_length=limits.AVATAR_PARTS)


class _MorphBind(Part):
    node: int = -1  # in 1.0
    mesh: int = -1  # in 0.x
    index: int
    weight: Real = 0


class ColourBind(Part):
    """A colour of a material that an expression changes."""

    material: Index
    type: str
    target_value: Vector4


class PlaceBind(Part):
    """The scale and offset to which an expression moves a material's texture."""

    material: Index
    scale: Vector2 = (1, 1)
    offset: Vector2 = (0, 0)


class Expression(Part):
    """A VRM expression, in version 1.0's form: what it changes, and what it overrides."""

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
    range_map_horizontal_inner: _Range = _Range()
    range_map_vertical_down: _Range = _Range()
    range_map_vertical_up: _Range = _Range()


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
    look_at_horizontal_inner: _Range = _Range()
    look_at_vertical_down: _Range = _Range()
    look_at_vertical_up: _Range = _Range()


class _UnityMaterial(Part):
    shader: str = ""
    render_queue: int = 0
    float_properties: dict[str, Real] = Field(default_factory=dict)
    vector_properties: dict[str, tuple[Real, ...]] = Field(default_factory=dict)
    texture_properties: dict[str, int] = Field(default_factory=dict)


class OldMaterial(_UnityMaterial):
    """A material as VRM 0.x gives it: the name and properties of a Unity shader."""

    faults: tuple[str, ...] = ()  # the properties that were left out, because they are not what Unity writes

    @model_validator(mode="before")
    @classmethod
    def _without_faults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {"faults": ["materialProperties"]}
        kept, faults = dict(given), []
        for key, value in given.items():
            if fits(_UnityMaterial, {key: value}):
                continue
            if key.endswith("Properties") and isinstance(value, dict):
                kept[key] = {name: each for name, each in value.items() if fits(_UnityMaterial, {key: {name: each}})}
                faults += [label(name) for name in value if name not in kept[key]]
            else:
                del kept[key]
                faults.append(key)
        return kept | {"faults": faults}


class _Old(Part):
    meta: dict[str, Any] = Field(default_factory=dict)
    humanoid: _Humanoid = _Humanoid()
    blend_shape_master: _Master = _Master()
    first_person: _FirstPerson = _FirstPerson()
    material_properties: tuple[OldMaterial, ...] = ()


@dataclass(frozen=True, slots=True)
class Vrm:
    """What a file's VRM extension says about its bones, expressions and eyes. It is empty for any other file."""

    version: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    bones: dict[str, int] = field(default_factory=dict)
    # By 1.0's name in lower case. Each morph bind has a mesh, and a weight from 0 to 1.
    expressions: dict[str, Expression] = field(default_factory=dict)
    eyes_by_bone: bool = True
    # As in motion.body.eye_ranges. Where the eyes move by expression, the second of each pair is a weight.
    eye_ranges: tuple[tuple[float, float], ...] = ()
    old_materials: tuple[OldMaterial, ...] = ()

    def gaze_reach(self, way: int) -> float:
        """At the rig's widest glance that way: degrees, or an expression's weight."""
        widest, most = self.eye_ranges[way]
        return most * min(float(np.degrees(EYE_LIMITS[0 if way in (DOWN, UP) else 1])) / widest, 1)

    @property
    def eye_share(self) -> float:
        """Of the rig's widest glance outward, how much the eye bones make."""
        if not self.eye_ranges:
            return 1.0
        return min(self.gaze_reach(OUTWARD) / float(np.degrees(EYE_LIMITS[1])), 1.0) if self.eyes_by_bone else 0.0


def read_vrm(document: Document) -> Vrm:
    if new := document.extension("VRMC_vrm", _New):
        named = {**new.expressions.custom, **new.expressions.preset}
        expressions = {name.lower(): _by_mesh(document, each) for name, each in named.items()}
        look = new.look_at
        by_bone = look.type != "expression"
        across = look.range_map_horizontal_outer, look.range_map_horizontal_inner
        ranges = _ranges((*across, look.range_map_vertical_down, look.range_map_vertical_up), by_bone)
        return Vrm(new.spec_version, new.meta, _bones(document, new.humanoid), expressions, by_bone, ranges)
    if old := document.extension("VRM", _Old):
        bones = {_renamed(name): node for name, node in _bones(document, old.humanoid).items()}
        expressions = {}
        for group in sorted(old.blend_shape_master.blend_shape_groups, key=lambda each: bool(each.binds)):
            name = (group.name if group.preset_name.lower() in ("", "unknown") else group.preset_name).lower()
            expressions[_OLD_PRESETS.get(name, name)] = _upgraded(document, group)
        view = old.first_person
        by_bone = view.look_at_type_name != "BlendShape"
        across = view.look_at_horizontal_outer, view.look_at_horizontal_inner
        ranges = _ranges((*across, view.look_at_vertical_down, view.look_at_vertical_up), by_bone)
        return Vrm("0.x", old.meta, bones, expressions, by_bone, ranges, old.material_properties)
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


def _ranges(maps: tuple[_Range, ...], by_bone: bool) -> tuple[tuple[float, float], ...]:
    def pair(given: _Range) -> tuple[float, float]:
        most = next((each for each in (given.output_scale, given.y_range) if each is not None), 10 if by_bone else 1)
        return min(max(given.x_range or given.input_max_value, 1), 180), min(max(most, 0), 180)

    return tuple(map(pair, maps))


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
