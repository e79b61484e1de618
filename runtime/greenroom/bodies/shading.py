"""The GLSL in shaders/, made ready for a desktop context or for WebGL2. Only the preamble differs."""

import re
from pathlib import Path
from typing import Literal

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.scenes.sets import Light

Dialect = Literal["150", "300 es"]

GAMMA = 2.2

_FOLDER = Path(__file__).with_name("shaders")
_INCLUDE = re.compile(r'^#include "([\w.]+)"$', re.MULTILINE)
_PREAMBLES = {
    "150": "#version 150\n",
    "300 es": "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n",
}


def shader_source(file_name: str, dialect: Dialect = "150", defines: tuple[str, ...] = ()) -> str:
    """A whole shader. Each `#include "name.glsl"` is expanded once; `defines` are "NAME" or "NAME value"."""
    included: set[str] = set()

    def expand(name: str) -> str:
        if name in included:
            return ""
        included.add(name)
        return _INCLUDE.sub(lambda found: expand(found[1]), (_FOLDER / name).read_text(encoding="utf-8"))

    return _PREAMBLES[dialect] + "".join(f"#define {define}\n" for define in defines) + expand(file_name)


def linear(colour: str) -> Floats:
    """A colour such as "#2f9c95" as linear RGB, in which light is added."""
    return np.asarray((np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255) ** GAMMA)


def light_uniforms(light: Light) -> dict[str, Floats]:
    """The values of the uniforms in lighting.glsl."""
    return {
        "key_direction": np.divide(light.direction, np.linalg.norm(light.direction)),
        "key_colour": linear(light.key) * light.key_strength,
        "sky_colour": linear(light.sky),
        "ground_colour": linear(light.ground),
        "rim_colour": linear(light.rim),
    }
