"""Reading VRM 0.x materials, which are given in Unity's terms.

The glTF material beside each is a fallback, and may say less.
"""

import numpy as np

from greenroom.bodies.shading import GAMMA
from greenroom.formats.avatars.vrm import OldMaterial
from greenroom.formats.gltf.schema import Material, TextureUse

_MODE_OF_SHADER = {"VRM/UnlitCutout": "MASK", "VRM/UnlitTransparent": "BLEND", "VRM/UnlitTransparentZWrite": "BLEND"}
_MODE_OF_NUMBER: dict[float, str] = {0: "OPAQUE", 1: "MASK", 2: "BLEND", 3: "BLEND"}


def with_unity_properties(material: Material, old: OldMaterial) -> Material:
    if not old.shader.startswith("VRM/"):
        return material
    numbers, surface = old.float_properties, material.pbr_metallic_roughness
    tint = surface.base_color_factor
    if len(colour := old.vector_properties.get("_Color", ())) == 4:
        red, green, blue = np.clip(colour[:3], 0, 1) ** GAMMA
        tint = red, green, blue, colour[3]
    # A tool that packs a file renumbers only glTF's own textures, so those are the ones to trust.
    texture = surface.base_color_texture or _main_texture(old)
    mode = _MODE_OF_SHADER.get(old.shader) or _MODE_OF_NUMBER.get(numbers.get("_BlendMode", -1), material.alpha_mode)
    changes = {
        "pbr_metallic_roughness": surface.model_copy(update={"base_color_factor": tint, "base_color_texture": texture}),
        "alpha_mode": mode,
        "alpha_cutoff": numbers.get("_Cutoff", material.alpha_cutoff),
        "double_sided": material.double_sided or numbers.get("_CullMode") == 0,
    }
    return material.model_copy(update=changes)


def _main_texture(old: OldMaterial) -> TextureUse | None:
    if (index := old.texture_properties.get("_MainTex", -1)) < 0:
        return None
    moved = {}
    if len(tiling := old.vector_properties.get("_MainTex", ())) == 4:
        left, bottom, width, height = tiling  # Unity counts V from the bottom.
        moved = {"offset": (left, 1 - bottom - height), "scale": (width, height)}
    return TextureUse.model_construct(index=index, extensions={"KHR_texture_transform": moved})
