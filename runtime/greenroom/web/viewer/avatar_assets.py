"""An imported avatar for static/viewer/webgl/avatar.js.

It carries its own shaders, so a stage without one compiles none.
"""

from base64 import b64encode

import numpy as np

from greenroom.bodies.avatar_model import AVATAR_DEFINES, AvatarModel, Piece
from greenroom.bodies.shader_inputs import DEFINES
from greenroom.bodies.shading import shader_source


def avatar_facts(model: AvatarModel) -> dict[str, object]:
    passes: list[tuple[str, ...]] = [(), ("SHEER",)] if any(piece.blended for piece in model.pieces) else [()]
    files, texels, face = ("avatar.vert.glsl", "avatar.frag.glsl"), model.morph_texels(), model.face
    return {
        "shaders": [
            [shader_source(file, "300 es", DEFINES + AVATAR_DEFINES + more) for file in files] for more in passes
        ],
        "pieces": list(map(_piece, model.pieces)),
        "pictures": [{"data": _text(each.data), "wrap": each.wrap, "smooth": each.smooth} for each in model.pictures],
        "morphs": {"data": _text(texels.astype("<f2").tobytes()), "width": texels.shape[1], "height": len(texels)},
        "face": {"signals": face.signals, "binary": face.binary, "blends": face.blends, "blocks": face.blocks},
    }


def _piece(piece: Piece) -> dict[str, object]:
    return {
        "material": piece.material.ravel(),
        "changes": [(number, np.ravel(change)) for number, change in enumerate(piece.changes) if change.any()],
        "pictures": (piece.picture, piece.glow_picture),
        "blended": piece.blended,
        "doubleSided": piece.double_sided,
    }


def _text(data: bytes) -> str:
    return b64encode(data).decode()
