"""An imported avatar in glTF's terms, on our rig. Toon shading becomes unlit, and expressions keep their shapes."""

from functools import cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.avatar_model import GLOW, LIT, PLACE, STYLE, TINT, TURN, AvatarModel, Piece, load_avatar
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.formats.writing.bodies import Body, matte, only, primitive
from greenroom.formats.writing.glb import NEAREST, Glb, Table


def imported_body(glb: Glb, look: ImportedLook, faces: Floats) -> Body:
    model = load_avatar(look)
    body = Body(model.bind_positions, model.bind_rotations, [])

    @cache
    def texture(number: int) -> Table:
        picture = model.pictures[number]
        sampler = {"wrapS": picture.wrap[0], "wrapT": picture.wrap[1]}
        return {"index": glb.texture(picture.data, sampler | ({} if picture.smooth else {"magFilter": NEAREST}))}

    for piece in model.pieces:
        material = _material(glb, piece)
        if piece.picture >= 0:
            material["pbrMetallicRoughness"]["baseColorTexture"] = texture(piece.picture)
        if piece.glow_picture >= 0 and "emissiveFactor" in material:
            material["emissiveTexture"] = texture(piece.glow_picture)
        mesh = {name: values for name, values in piece.mesh.items() if name != "uv"}
        if piece.picture >= 0 or "emissiveTexture" in material:
            mesh["uv"] = _placed(piece.mesh["uv"], piece.material)
        # A morph target holds every vertex of its primitive, so triangles that never move go in another.
        moving = (piece.mesh["morphs"][mesh["triangles"], 1] > 0).any(1)
        if not moving.all():
            body.primitives.append(primitive(glb, only(mesh, ~moving), material))
        if moving.any():
            face = only(mesh, moving)
            body.face_primitives.append(primitive(glb, face | {"shifts": _shifts(model, face["morphs"])}, material))
    if body.face_primitives:
        body.weights.update(zip(model.face.names, np.array(list(map(model.face.weights, faces))).T, strict=True))
    return body


def _material(glb: Glb, piece: Piece) -> Table:
    rows = np.clip(piece.material, 0, 1)
    material = matte(piece.name, float(1 - rows[TURN, 3]), baseColorFactor=rows[TINT].tolist())
    material["doubleSided"] = bool(piece.double_sided)
    if piece.blended:
        material["alphaMode"] = "BLEND"
    elif piece.material[TURN, 2] >= 0:
        material |= {"alphaMode": "MASK", "alphaCutoff": float(rows[TURN, 2])}
    if piece.material[STYLE, 0] != LIT:
        material["extensions"] = {glb.uses("KHR_materials_unlit"): {}}
    elif rows[GLOW, :3].any():
        material["emissiveFactor"] = rows[GLOW, :3].tolist()
    return material


def _placed(uv: Floats, material: Floats) -> Floats:
    cosine, sine = material[TURN, :2]
    return np.asarray(material[PLACE, 2:] + (uv * material[PLACE, :2]) @ [[cosine, -sine], [sine, cosine]])


def _shifts(model: AvatarModel, morphs: Floats) -> Floats:
    """(vertices, expressions, 3), from where each vertex's entries in the model begin and how many it has."""
    first, count = np.rint(morphs).astype(int).T
    vertex = np.repeat(np.arange(len(count)), count)
    entries = model.morphs[np.repeat(first - np.cumsum(count) + count, count) + np.arange(len(vertex)), 0]
    shifts = np.zeros((len(count), len(model.face.names), 3), np.float32)
    np.add.at(shifts, (vertex, np.rint(entries[:, 3]).astype(int)), entries[:, :3])
    return shifts
