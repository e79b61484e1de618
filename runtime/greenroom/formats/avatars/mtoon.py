"""MToon, the toon material of VRM 0.x and 1.0, read into version 1.0's form.

It only decorates an avatar, so a faulty setting gets its default and a warning, and never refuses the file.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from greenroom.base.arrays import Floats
from greenroom.bodies.avatar_model import (
    GLOW,
    MATCAP,
    MATERIAL_ROWS,
    OUTLINE,
    RAMP,
    RIM,
    SHADE,
    STYLE,
    TOON,
    TOON_ROWS,
    WIDTH,
)
from greenroom.bodies.shading import GAMMA
from greenroom.formats.avatars.unity_materials import stale_textures, unity_texture
from greenroom.formats.avatars.vrm import OldMaterial
from greenroom.formats.gltf.schema import Material, Part, TextureUse, fits

EXTENSION = "VRMC_materials_mtoon"
WIDEST_OUTLINE = 0.05  # in metres, or as a share of the picture's height

_ROUNDING = 1e-3  # by which an exporter may overstep a range
_NARROWEST_RAMP = 0.02  # of the cosine to the light; a sharper edge would be jagged
_LEAST_POWER = 1e-3  # Zero to the power of zero is undefined in GLSL.
_FAR = 1000.0  # metres
_QUEUE_STEPS = 9  # A blended material may move this many places in the order of drawing.
_OLD_OUTLINE_MODES: dict[float, str] = {0: "none", 1: "worldCoordinates", 2: "screenCoordinates"}
_OLD_NUMBERS = {"_RimFresnelPower": ("parametricRimFresnelPowerFactor", 1), "_RimLift": ("parametricRimLiftFactor", 0)}
_OLD_NUMBERS |= {"_RimLightingMix": ("rimLightingMixFactor", 0)}
_OLD_COLOURS = {
    "_ShadeColor": "shadeColorFactor",
    "_RimColor": "parametricRimColorFactor",
    "_OutlineColor": "outlineColorFactor",
}
_OLD_TEXTURES = {
    "_ShadeTexture": "shadeMultiplyTexture",
    "_RimTexture": "rimMultiplyTexture",
    "_SphereAdd": "matcapTexture",
    "_OutlineWidthTexture": "outlineWidthMultiplyTexture",
}

_Share = Annotated[float, Field(ge=-_ROUNDING, le=1 + _ROUNDING), AfterValidator(lambda it: min(max(it, 0), 1))]
_Shift = Annotated[float, Field(ge=-100, le=100)]
_Brightness = Annotated[float, Field(ge=-_ROUNDING, le=1000)]  # Unity lets a colour be brighter than white.
_Colour = tuple[_Brightness, _Brightness, _Brightness]


class _ShiftTexture(TextureUse):
    scale: _Shift = 1


class _Settings(Part):
    transparent_with_z_write: bool = False
    render_queue_offset_number: Annotated[int, Field(ge=-_QUEUE_STEPS, le=_QUEUE_STEPS)] = 0
    shade_color_factor: _Colour = (1, 1, 1)
    shade_multiply_texture: TextureUse | None = None
    shading_shift_factor: _Shift = 0
    shading_shift_texture: _ShiftTexture | None = None
    shading_toony_factor: _Share = 0.9
    gi_equalization_factor: _Share = 0.9
    matcap_factor: _Colour = (1, 1, 1)
    matcap_texture: TextureUse | None = None
    parametric_rim_color_factor: _Colour = (0, 0, 0)
    parametric_rim_fresnel_power_factor: Annotated[float, Field(ge=0, le=1000)] = 5
    parametric_rim_lift_factor: _Shift = 0
    rim_multiply_texture: TextureUse | None = None
    rim_lighting_mix_factor: _Share = 1
    outline_width_mode: Literal["none", "worldCoordinates", "screenCoordinates"] = "none"
    outline_width_factor: Annotated[float, Field(ge=0, le=WIDEST_OUTLINE)] = 0
    outline_width_multiply_texture: TextureUse | None = None
    outline_color_factor: _Colour = (0, 0, 0)
    outline_lighting_mix_factor: _Share = 1


@dataclass(frozen=True, slots=True)
class Toon:
    """A material's MToon settings, and the names of those that were faulty."""

    settings: _Settings
    faults: tuple[str, ...]
    outline_distance: float = _FAR  # Beyond this, an outline that is measured on the screen grows thinner.

    def rows(self, plain: Floats) -> Floats:
        """(TOON_ROWS, 4), from the (MATERIAL_ROWS, 4) that any material has. Lengths are in the file's units."""
        given, rows = self.settings, np.zeros((TOON_ROWS, 4))
        rows[:MATERIAL_ROWS] = plain
        edge, shift = 1 - given.shading_toony_factor, given.shading_shift_factor
        rows[STYLE, 0] = TOON
        rows[SHADE] = *np.clip(given.shade_color_factor, 0, 1), -edge - shift
        rows[GLOW, 3] = rows[SHADE, 3] + max(2 * edge, _NARROWEST_RAMP)
        rows[RAMP, 0] = given.shading_shift_texture.scale if given.shading_shift_texture else 0
        rows[RAMP, 1:3] = given.gi_equalization_factor, given.rim_lighting_mix_factor
        rows[RIM] = *given.parametric_rim_color_factor, max(given.parametric_rim_fresnel_power_factor, _LEAST_POWER)
        rows[MATCAP] = *given.matcap_factor, given.parametric_rim_lift_factor
        rows[OUTLINE] = *np.clip(given.outline_color_factor, 0, 1), given.outline_lighting_mix_factor
        rows[WIDTH, 0] = given.outline_width_factor * (given.outline_width_mode == "worldCoordinates")
        rows[WIDTH, 1] = given.outline_width_factor * (given.outline_width_mode == "screenCoordinates")
        rows[WIDTH, 2] = self.outline_distance
        return rows

    def textures(self) -> dict[str, TextureUse | None]:
        """By the shader's names for them."""
        given = self.settings
        outlined = given.outline_width_mode != "none" and given.outline_width_factor > 0
        return {
            "shade_picture": given.shade_multiply_texture,
            "shift_picture": given.shading_shift_texture,
            "rim_picture": given.rim_multiply_texture,
            "width_picture": given.outline_width_multiply_texture if outlined else None,
            "matcap_picture": given.matcap_texture,
        }

    def blended_order(self) -> int:
        """Its place among blended materials. All those that ask to write depth come first."""
        given = self.settings
        return given.render_queue_offset_number - (2 * _QUEUE_STEPS + 1) * given.transparent_with_z_write


def read_toon(material: Material, old: OldMaterial) -> Toon | None:
    """None unless the material is MToon. `material` is as glTF gives it, without Unity's properties."""
    if (given := (material.extensions or {}).get(EXTENSION)) is not None:
        return Toon(*_checked(given)) if isinstance(given, dict) else Toon(_Settings(), (EXTENSION,))
    if old.shader != "VRM/MToon":
        return None
    upgraded = _upgraded(material, old)
    settings, faults = _checked(dict(upgraded.values()))
    names = tuple(name for name, (key, _) in upgraded.items() if key in faults)
    names += tuple(name for name in stale_textures(material, old) if name in _OLD_TEXTURES)
    distance = old.float_properties.get("_OutlineScaledMaxDistance", 1)
    return Toon(settings, names, min(max(distance, 0), _FAR))


def _checked(given: Mapping[str, Any]) -> tuple[_Settings, tuple[str, ...]]:
    known = [field.alias for field in _Settings.model_fields.values()]
    if given.get("outlineWidthMode", "none") == "none":
        known.remove("outlineWidthFactor")
    offered = {key: value for key, value in given.items() if key in known and value is not None}
    faults = tuple(key for key, value in offered.items() if not fits(_Settings, {key: value}))
    return _Settings.model_validate({key: offered[key] for key in offered if key not in faults}), faults


def _upgraded(material: Material, old: OldMaterial) -> dict[str, tuple[str, Any]]:
    """For each of Unity's properties, the key and value that VRM 1.0 would have."""
    numbers = old.float_properties
    found: dict[str, tuple[str, Any]] = {
        name: (key, numbers.get(name, default)) for name, (key, default) in _OLD_NUMBERS.items()
    }
    for name, key in _OLD_COLOURS.items():
        if colour := old.vector_properties.get(name):
            found[name] = key, (np.sign(colour[:3]) * np.abs(colour[:3]) ** GAMMA).tolist()
    found |= {name: (key, unity_texture(material, old, name)) for name, key in _OLD_TEXTURES.items()}
    if found["_ShadeTexture"][1] is None:  # Unity lights the shade so that the main texture shows through it.
        found["_ShadeTexture"] = _OLD_TEXTURES["_ShadeTexture"], unity_texture(material, old, "_MainTex")

    # The old ramp starts at the shift, and its toony says how far short of 1 it ends.
    dark, toony = numbers.get("_ShadeShift", 0), numbers.get("_ShadeToony", 0.9)
    edge = (1 - min(max(dark, -1), 1)) * (1 - min(max(toony, 0), 1)) / 2
    found["_ShadeShift"] = "shadingShiftFactor", -dark - edge
    found["_ShadeToony"] = "shadingToonyFactor", 1 - edge if 0 <= toony <= 1 else toony
    found["_IndirectLightIntensity"] = "giEqualizationFactor", 1 - numbers.get("_IndirectLightIntensity", 0.1)

    mode = _OLD_OUTLINE_MODES.get(numbers.get("_OutlineWidthMode", 0), "unknown")
    unit = 0.005 if mode == "screenCoordinates" else 0.01  # a hundredth of half the picture's height, or of a metre
    lit = numbers.get("_OutlineLightingMix", 1) if numbers.get("_OutlineColorMode") == 1 else 0
    found["_OutlineWidthMode"] = "outlineWidthMode", mode
    found["_OutlineWidth"] = "outlineWidthFactor", unit * numbers.get("_OutlineWidth", 0)
    found["_OutlineLightingMix"] = "outlineLightingMixFactor", lit
    return found
