"""An imported avatar's pieces, textures and expressions as Panda3D objects."""

import logging
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from panda3d.core import CullFaceAttrib, NodePath, SamplerState, Texture, TransparencyAttrib
from PIL import Image

from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.bodies.avatar_model import (
    EXPRESSION_VECTORS,
    AvatarModel,
    Picture,
    Piece,
    load_avatar,
)
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.view.gl.geoms import load_shader, mesh_node, table_texture, uniform_array

log = logging.getLogger("greenroom")

_WRAPS: dict[int, Any] = {10497: SamplerState.WM_repeat, 33071: SamplerState.WM_clamp, 33648: SamplerState.WM_mirror}
_AFTER_SHADOWS = 1


@dataclass(frozen=True, slots=True)
class Unpacked:
    """An avatar with its textures decoded, ready to hand to the graphics card."""

    model: AvatarModel
    images: list[tuple[tuple[int, int], bytes]]  # each picture's size, and its pixels as BGRA


def unpack(look: ImportedLook, light: bool) -> Unpacked | None:
    """The slow part, which may run on another thread. None if the file is needed again, and has changed or gone."""
    try:
        model = load_avatar(look, light)
    except GreenroomError as error:
        log.warning("%s\nThe stage is drawn without it.", error)
        return None
    images = (Image.open(BytesIO(picture.data)).convert("RGBA") for picture in model.pictures)
    return Unpacked(model, [(image.size, image.tobytes("raw", "BGRA")) for image in images])


class AvatarMeshes:
    """Draws one imported avatar. Its meshes hang from `node`, which must give them the uniform `skin`."""

    def __init__(self, node: NodePath, unpacked: Unpacked, defines: tuple[str, ...]) -> None:
        self._defines = defines
        self._face = unpacked.model.face
        # (EXPRESSION_VECTORS, 4), weights from 0 to 1
        self._expressions = uniform_array(node, "expressions", EXPRESSION_VECTORS)
        self._changing: list[tuple[Piece, Floats]] = []
        morphs = _morph_table(unpacked.model.morph_texels())
        node.set_shader_inputs(morph_table=morphs, picture=morphs, glow_picture=morphs)  # A sampler needs some texture.
        pictures = zip(unpacked.model.pictures, unpacked.images, strict=True)
        textures = [_texture(picture, *image) for picture, image in pictures]
        for piece in unpacked.model.pieces:
            self._add(node.attach_new_node(piece.name), piece, textures)

    def show(self, face: Floats) -> None:
        weights = self._face.weights(face)
        self._expressions.flat[: len(weights)] = weights
        for piece, material in self._changing:
            material[:] = piece.material_at(weights)

    def _add(self, node: NodePath, piece: Piece, textures: list[Texture]) -> None:
        material = uniform_array(node, "material", len(piece.material))
        material[:] = piece.material
        if piece.changes.any():
            self._changing.append((piece, material))
        for name, number in piece.samplers.items():
            node.set_shader_input(name, textures[number])
        node.set_two_sided(piece.double_sided)
        mesh = mesh_node(
            {name: each for name, each in piece.mesh.items() if name != "triangles"}, piece.mesh["triangles"]
        )
        for name, defines in piece.passes().items():
            drawn = mesh.copy_to(node)
            drawn.set_shader(load_shader("avatar.vert.glsl", "avatar.frag.glsl", (*self._defines, *defines)))
            if name == "outline":
                drawn.set_attrib(CullFaceAttrib.make(CullFaceAttrib.M_cull_counter_clockwise))
            elif name == "sheer":
                drawn.set_transparency(TransparencyAttrib.M_alpha)
                drawn.set_depth_write(False)
                drawn.set_bin("fixed", _AFTER_SHADOWS)


def _texture(picture: Picture, size: tuple[int, int], pixels: bytes) -> Texture:
    """Its top row comes first, where glTF's V is 0."""
    texture = Texture("picture")
    texture.setup_2d_texture(*size, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(pixels)
    texture.minfilter = SamplerState.FT_linear_mipmap_linear
    texture.magfilter = SamplerState.FT_linear if picture.smooth else SamplerState.FT_nearest
    texture.wrap_u, texture.wrap_v = (_WRAPS[each] for each in picture.wrap)
    return texture


def _morph_table(texels: Floats) -> Texture:
    texture = table_texture("morphs")
    texture.setup_2d_texture(texels.shape[1], texels.shape[0], Texture.T_float, Texture.F_rgba32)
    texture.set_ram_image(np.take(texels, [2, 1, 0, 3], axis=-1).tobytes())
    return texture
