"""glTF's and VRM's materials as the rows of numbers that the avatar shader reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.avatar_model import GLOW, LIT, MATERIAL_ROWS, PLACE, SHADE, STYLE, TINT, TOON, TURN, UNLIT
from greenroom.bodies.shading import GAMMA
from greenroom.formats.avatars.unity_materials import with_unity_properties
from greenroom.formats.avatars.vrm import Expression, OldMaterial, Vrm
from greenroom.formats.gltf.reader import item
from greenroom.formats.gltf.schema import Document, Index, Material, Part, Real, TextureUse, Vector2, Vector3, Vector4

_SOLID_ENOUGH = 0.97  # A blended surface hides what is behind it where it is this opaque, so needs no sorting there.
_COLOUR_ROWS = {"color": (TINT, 4), "shadeColor": (SHADE, 3), "emissionColor": (GLOW, 3)}


class _Transform(Part):
    offset: Vector2 = (0, 0)
    rotation: Real = 0
    scale: Vector2 = (1, 1)
    tex_coord: Index | None = None


class _Toon(Part):
    shade_color_factor: Vector3 = (1, 1, 1)
    shading_shift_factor: Real = 0
    shading_toony_factor: Real = 0.9
    render_queue_offset_number: int = 0


class _Glossy(Part):
    diffuse_factor: Vector4 = (1, 1, 1, 1)
    diffuse_texture: TextureUse | None = None


@dataclass(frozen=True, slots=True)
class Finish:
    """One of a file's materials, in the form that the avatar shader uses."""

    name: str
    rows: Floats  # (MATERIAL_ROWS, 4)
    texture: int | None  # the file's numbers
    glow_texture: int | None
    uv_set: int
    alpha_mode: str
    double_sided: bool
    order: int  # of drawing

    @property
    def toon(self) -> bool:
        """MToon ignores vertex colours."""
        return bool(self.rows[STYLE, 0] == TOON)


def read_finish(document: Document, vrm: Vrm, index: int) -> Finish:
    """`index` is -1 for the default material."""
    material = Material() if index < 0 else item(document.materials, index, "material")
    old = vrm.old_materials[index] if 0 <= index < len(vrm.old_materials) else OldMaterial()
    material = with_unity_properties(material, old)
    surface = material.pbr_metallic_roughness
    tint, texture = surface.base_color_factor, surface.base_color_texture
    if texture is None and (glossy := material.extension("KHR_materials_pbrSpecularGlossiness", _Glossy)):
        tint, texture = glossy.diffuse_factor, glossy.diffuse_texture
    glow = material.emissive_texture if any(material.emissive_factor) else None
    mapped = texture or glow
    moved = (mapped and mapped.extension("KHR_texture_transform", _Transform)) or _Transform()
    cutoff = {"OPAQUE": -1, "MASK": material.alpha_cutoff, "BLEND": _SOLID_ENOUGH}[material.alpha_mode]
    rows = np.zeros((MATERIAL_ROWS, 4))
    rows[TINT], rows[GLOW, :3] = np.clip(tint, 0, 1), np.clip(material.emissive_factor, 0, 1)
    rows[PLACE] = *moved.scale, *moved.offset
    rows[TURN] = (
        np.cos(moved.rotation),
        np.sin(moved.rotation),
        cutoff,
        0.6 * np.clip(1 - surface.roughness_factor, 0, 1),
    )
    rows[STYLE, 0] = UNLIT if "KHR_materials_unlit" in (material.extensions or {}) else LIT
    order = old.render_queue
    if toon := material.extension("VRMC_materials_mtoon", _Toon):
        edge, order = 1 - np.clip(toon.shading_toony_factor, 0, 1), toon.render_queue_offset_number
        _make_toon(rows, toon.shade_color_factor, -edge - toon.shading_shift_factor, edge - toon.shading_shift_factor)
    elif old.shader == "VRM/MToon":
        shift, toony = old.float_properties.get("_ShadeShift", 0), old.float_properties.get("_ShadeToony", 0.9)
        shade = np.resize(old.vector_properties.get("_ShadeColor") or (1, 1, 1), 3)
        _make_toon(rows, np.clip(shade, 0, 1) ** GAMMA, shift, 1 + (shift - 1) * toony)
    elif old.shader.startswith("VRM/Unlit"):
        rows[STYLE, 0] = UNLIT
    uv_set = moved.tex_coord if moved.tex_coord is not None else mapped.tex_coord if mapped else 0
    textures = (None if each is None else each.index for each in (texture, glow))
    name = material.name or f"material {index}"
    return Finish(name, rows, next(textures), next(textures), uv_set, material.alpha_mode, material.double_sided, order)


def _make_toon(rows: Floats, shade: Any, dark: float, lit: float) -> None:
    rows[STYLE, 0], rows[SHADE, :3] = TOON, np.clip(shade, 0, 1)
    rows[SHADE, 3], rows[GLOW, 3] = dark, max(lit, dark + 0.02)


def material_changes(finish: Finish, index: int, expression: Expression) -> Floats:
    """What an expression at full weight adds to a material's rows."""
    changes = np.zeros_like(finish.rows)
    for colour in expression.material_color_binds:
        if colour.material == index and colour.type in _COLOUR_ROWS:
            row, width = _COLOUR_ROWS[colour.type]
            changes[row, :width] = (colour.target_value - finish.rows[row])[:width]
    for place in expression.texture_transform_binds:
        if place.material == index:
            changes[PLACE] = (*place.scale, *place.offset) - finish.rows[PLACE]
    return changes
