"""An imported avatar for static/viewer/webgl/avatar.js.

It carries its own shaders, so a stage without one compiles none.
"""

from base64 import b64encode

import numpy as np

from greenroom.bodies.avatar_model import TOON_SAMPLERS, AvatarModel, Piece
from greenroom.bodies.shader_inputs import DEFINES
from greenroom.bodies.shading import shader_source

_SAMPLERS = ("picture", "glow_picture", *TOON_SAMPLERS)


def avatar_facts(model: AvatarModel) -> dict[str, object]:
    variants = list(dict.fromkeys(defines for piece in model.pieces for defines in piece.passes().values()))
    files, texels, face = ("avatar.vert.glsl", "avatar.frag.glsl"), model.morph_texels(), model.face
    return {
        "shaders": [[shader_source(file, "300 es", DEFINES + defines) for file in files] for defines in variants],
        "samplers": _SAMPLERS,
        "pieces": [_piece(piece, variants) for piece in model.pieces],
        "pictures": [{"data": _text(each.data), "wrap": each.wrap, "smooth": each.smooth} for each in model.pictures],
        "morphs": {"data": _text(texels.astype("<f2").tobytes()), "width": texels.shape[1], "height": len(texels)},
        "face": {"signals": face.signals, "binary": face.binary, "blends": face.blends, "blocks": face.blocks},
    }


def _piece(piece: Piece, variants: list[tuple[str, ...]]) -> dict[str, object]:
    return {
        "material": piece.material.ravel(),
        "changes": [(number, np.ravel(change)) for number, change in enumerate(piece.changes) if change.any()],
        "pictures": [piece.samplers.get(name, -1) for name in _SAMPLERS[: None if piece.toon else -len(TOON_SAMPLERS)]],
        "passes": {name: variants.index(defines) for name, defines in piece.passes().items()},
        "doubleSided": piece.double_sided,
    }


def _text(data: bytes) -> str:
    return b64encode(data).decode()
