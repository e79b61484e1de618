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
    texture = unity_texture(material, old, "_MainTex")
    mode = _MODE_OF_SHADER.get(old.shader) or _MODE_OF_NUMBER.get(numbers.get("_BlendMode", -1), material.alpha_mode)
    changes = {
        "pbr_metallic_roughness": surface.model_copy(update={"base_color_factor": tint, "base_color_texture": texture}),
        "alpha_mode": mode,
        "alpha_cutoff": numbers.get("_Cutoff", material.alpha_cutoff),
        "double_sided": material.double_sided or numbers.get("_CullMode") == 0,
    }
    return material.model_copy(update=changes)


def unity_texture(material: Material, old: OldMaterial, name: str) -> TextureUse | None:
    """A tool that packs a file renumbers only glTF's own textures, so those are the ones to trust."""
    index, main = (old.texture_properties.get(each, -1) for each in (name, "_MainTex"))
    if (
        (own := material.pbr_metallic_roughness.base_color_texture)
        and index == main
        and (name == "_MainTex" or main >= 0)
    ):
        return own
    if index < 0 or name in stale_textures(material, old):
        return None
    moved = {}
    if len(tiling := old.vector_properties.get("_MainTex", ())) == 4:
        left, bottom, width, height = tiling  # Unity counts V from the bottom.
        moved = {"offset": (left, 1 - bottom - height), "scale": (width, height)}
    return TextureUse.model_construct(index=index, extensions={"KHR_texture_transform": moved})


def stale_textures(material: Material, old: OldMaterial) -> list[str]:
    """The properties whose textures cannot be found, because the main one shows that all have been renumbered."""
    own, main = material.pbr_metallic_roughness.base_color_texture, old.texture_properties.get("_MainTex", -1)
    if own is None or main in (-1, own.index):
        return []
    return [name for name, index in old.texture_properties.items() if index >= 0 and index != main]
