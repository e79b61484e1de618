"""glTF's and VRM's materials as the rows of numbers that the avatar shader reads."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.avatar_model import (
    GLOW,
    LIT,
    MATCAP,
    MATERIAL_ROWS,
    OUTLINE,
    PLACE,
    RIM,
    SHADE,
    STYLE,
    TINT,
    TOON,
    TURN,
    UNLIT,
)
from greenroom.formats.avatars.mtoon import read_toon
from greenroom.formats.avatars.unity_materials import with_unity_properties
from greenroom.formats.avatars.vrm import Expression, OldMaterial, Vrm
from greenroom.formats.gltf.reader import item
from greenroom.formats.gltf.schema import Document, Index, Material, Part, Real, TextureUse, Vector2, Vector4, fits

_SOLID_ENOUGH = 0.97  # A blended surface hides what is behind it where it is this opaque, so needs no sorting there.
_COLOUR_ROWS = {"color": (TINT, 4), "shadeColor": (SHADE, 3), "emissionColor": (GLOW, 3)}
_COLOUR_ROWS |= {"rimColor": (RIM, 3), "matcapColor": (MATCAP, 3), "outlineColor": (OUTLINE, 3)}


class _Transform(Part):
    offset: Vector2 = (0, 0)
    rotation: Real = 0
    scale: Vector2 = (1, 1)
    tex_coord: Index | None = None


class _Glossy(Part):
    diffuse_factor: Vector4 = (1, 1, 1, 1)
    diffuse_texture: TextureUse | None = None


@dataclass(frozen=True, slots=True)
class Finish:
    """One of a file's materials, in the form that the avatar shader uses."""

    name: str
    rows: Floats  # (MATERIAL_ROWS, 4), or (TOON_ROWS, 4)
    texture: int | None  # the file's numbers
    glow_texture: int | None
    toon_textures: dict[str, int]  # by the shaders' names for them
    uv_set: int
    alpha_mode: str
    double_sided: bool
    order: int  # of drawing
    faults: tuple[str, ...]  # the file's names for the settings that could not be used

    @property
    def toon(self) -> bool:
        """MToon ignores vertex colours."""
        return bool(self.rows[STYLE, 0] == TOON)


def read_finish(document: Document, vrm: Vrm, index: int) -> Finish:
    """`index` is -1 for the default material."""
    material = Material() if index < 0 else item(document.materials, index, "material")
    old = vrm.old_materials[index] if 0 <= index < len(vrm.old_materials) else OldMaterial()
    toon = read_toon(material, old)
    material = with_unity_properties(material, old)
    surface = material.pbr_metallic_roughness
    tint, texture = surface.base_color_factor, surface.base_color_texture
    if texture is None and (glossy := material.extension("KHR_materials_pbrSpecularGlossiness", _Glossy)):
        tint, texture = glossy.diffuse_factor, glossy.diffuse_texture
    glow = material.emissive_texture if any(material.emissive_factor) else None
    toon_textures = {name: use for name, use in toon.textures().items() if use} if toon else {}
    # All of a material's textures lie where the first of them does.
    mapped = texture or glow or next((use for name, use in toon_textures.items() if _is_placed(name, use)), None)
    moved = (mapped and mapped.extension("KHR_texture_transform", _Transform)) or _Transform()
    cutoff = {"OPAQUE": -1, "MASK": material.alpha_cutoff, "BLEND": _SOLID_ENOUGH}[material.alpha_mode]
    rows: Floats = np.zeros((MATERIAL_ROWS, 4))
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
    if toon:
        rows = toon.rows(rows)
        order += toon.blended_order() * (material.alpha_mode == "BLEND")
    elif old.shader.startswith("VRM/Unlit"):
        rows[STYLE, 0] = UNLIT
    uv_set = moved.tex_coord if moved.tex_coord is not None else mapped.tex_coord if mapped else 0
    return Finish(
        name=material.name or f"material {index}",
        rows=rows,
        texture=texture.index if texture else None,
        glow_texture=glow.index if glow else None,
        toon_textures={name: use.index for name, use in toon_textures.items()},
        uv_set=uv_set,
        alpha_mode=material.alpha_mode,
        double_sided=material.double_sided,
        order=order,
        faults=old.faults + (toon.faults if toon else ()),
    )


def _is_placed(sampler: str, use: TextureUse) -> bool:
    """A matcap is looked up by the normal, and has no place on the mesh."""
    return sampler != "matcap_picture" and fits(_Transform, (use.extensions or {}).get("KHR_texture_transform", {}))


def material_changes(finish: Finish, index: int, expression: Expression) -> Floats:
    """What an expression at full weight adds to a material's rows."""
    changes = np.zeros_like(finish.rows)
    for colour in expression.material_color_binds:
        if colour.material == index and colour.type in _COLOUR_ROWS:
            row, width = _COLOUR_ROWS[colour.type]
            if row < len(changes):
                changes[row, :width] = (colour.target_value - finish.rows[row])[:width]
    for place in expression.texture_transform_binds:
        if place.material == index:
            changes[PLACE] = (*place.scale, *place.offset) - finish.rows[PLACE]
    return changes
