"""An avatar that holds a row of balls, each with one feature of MToon."""

import numpy as np
from PIL import Image

from box_avatars import Rig, png

RADIUS, LEVEL, AHEAD = 0.1, 1.65, 0.4  # metres
WORLD_WIDTH, SCREEN_WIDTH = 0.03, 0.02
FEATURES = (
    "plain",
    "shade",
    "shift",
    "rim",
    "masked rim",
    "matcap",
    "world",
    "screen",
    "masked outline",
    "lit outline",
)
PLACES = dict(zip(FEATURES, np.linspace(-1.35, 1.35, len(FEATURES)), strict=True))


def halves(top, bottom):
    picture = Image.new("RGB", (16, 16), top)
    picture.paste(bottom, (0, 8, 16, 16))
    return png(picture)


def ball(rig, x, material):
    """The top of its texture is at its top."""
    across, down = np.meshgrid(np.linspace(0, 1, 33), np.linspace(0, 1, 17))
    around, lowered = 2 * np.pi * across.ravel(), np.pi * down.ravel()
    normals = np.column_stack([np.sin(lowered) * np.sin(around), np.cos(lowered), np.sin(lowered) * np.cos(around)])
    corners = np.arange(across.size).reshape(across.shape)[:-1, :-1].reshape(-1, 1) + np.array([0, 33, 34, 0, 34, 1])
    attributes = {
        "POSITION": rig.accessor(RADIUS * normals + (x, LEVEL, AHEAD)),
        "NORMAL": rig.accessor(normals),
        "TEXCOORD_0": rig.accessor(np.column_stack([across.ravel(), 0.1 + 0.8 * down.ravel()])),
    }
    primitive = {"attributes": attributes, "indices": rig.accessor(corners.ravel(), "u2"), "material": material}
    rig.add("nodes", mesh=rig.add("meshes", primitives=[primitive]))


def toon_balls():
    rig = Rig()
    colours, mask = ({"index": rig.texture(halves(*each))} for each in (("red", "blue"), ("white", "black")))
    dark = {"shadeColorFactor": [0, 0, 0], "shadingShiftFactor": -2}
    rim = dark | {
        "parametricRimColorFactor": [0, 1, 0],
        "parametricRimFresnelPowerFactor": 1,
        "rimLightingMixFactor": 0,
    }
    outline = {"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": WORLD_WIDTH}
    outline |= {"outlineColorFactor": [1, 0, 1], "outlineLightingMixFactor": 0}
    settings = {
        "plain": {"shadeColorFactor": [0.2, 0.2, 0.5]},
        "shade": {"shadingShiftFactor": -2, "shadeMultiplyTexture": colours},
        "shift": dark | {"shadingShiftTexture": mask | {"scale": 4}},
        "rim": rim,
        "masked rim": rim | {"rimMultiplyTexture": mask},
        "matcap": dark | {"matcapTexture": colours, "rimLightingMixFactor": 0},
        "world": dark | outline,
        "screen": dark | outline | {"outlineWidthMode": "screenCoordinates", "outlineWidthFactor": SCREEN_WIDTH},
        "masked outline": dark | outline | {"outlineWidthMultiplyTexture": mask},
        "lit outline": outline | dark | {"shadeColorFactor": [1, 1, 0], "outlineLightingMixFactor": 1},
    }
    for name, x in PLACES.items():
        extensions = {"VRMC_materials_mtoon": settings[name]}
        ball(rig, x, rig.add("materials", name=name, doubleSided=name == "masked outline", extensions=extensions))
    return rig.vrm()
