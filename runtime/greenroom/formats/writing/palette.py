"""Moving a mesh's colours from its vertices to a small texture.

Some programs ignore the colours of vertices, as Panda3D's plain lighting does, and would draw a white figure with a
blank face. The vertices keep only what the texture cannot say, such as soft edges.
"""

from io import BytesIO

import numpy as np
from PIL import Image

from greenroom.base.arrays import AnyArray, Floats
from greenroom.formats.writing.glb import NEAREST, Glb, Table

_STEP = 5  # of 255. Coarser steps cut a gradient into fewer pieces.
_SWATCH = 4  # texels wide, so that block compression keeps each colour apart
_SHADES = np.arange(_STEP, 256, _STEP)
_LINEAR = np.where(_SHADES > 10, ((_SHADES / 255 + 0.055) / 1.055) ** 2.4, _SHADES / 255 / 12.92)


def with_palette(glb: Glb, mesh: dict[str, AnyArray], flat: Floats) -> tuple[dict[str, AnyArray], Table]:
    """The mesh with a uv, and its texture, from `flat`, which is each vertex's colour before any shading.

    A vertex is repeated where triangles of different colours meet.
    """
    triangles = mesh["triangles"].astype(np.int64)
    brightest = np.minimum(_LINEAR.searchsorted(flat[triangles].max(1)), len(_SHADES) - 1)
    shades, swatches = np.unique(brightest, axis=0, return_inverse=True)
    pairs, corners = np.unique(triangles * len(shades) + swatches[:, None], return_inverse=True)
    vertex, swatch = np.divmod(pairs, len(shades))
    side = 2 ** int(np.ceil(np.log2(len(shades)) / 2))  # Panda3D would resample any other size.
    made = {name: corners if name == "triangles" else values[vertex] for name, values in mesh.items()}
    made["colour"] = made["colour"] / _LINEAR[shades[swatch]]
    made["uv"] = (np.stack([swatch % side, swatch // side], 1) + 0.5) / side
    pixels = np.resize(_SHADES[shades].astype(np.uint8), (side, side, 3))
    Image.fromarray(pixels.repeat(_SWATCH, 0).repeat(_SWATCH, 1)).save(picture := BytesIO(), "PNG")
    return made, {"index": glb.texture(picture.getvalue(), {"magFilter": NEAREST, "minFilter": NEAREST})}
